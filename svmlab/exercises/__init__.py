"""Feedback on the lessons' exercises, and their solutions."""

from svmlab.exercises.feedback import check, solution

__all__ = ["check", "solution"]
