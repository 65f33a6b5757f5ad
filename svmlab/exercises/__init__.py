"""Feedback on the lessons' exercises, and their solutions."""

from svmlab.exercises.exercise import Exercise
from svmlab.exercises.feedback import check, solution

__all__ = ["Exercise", "check", "solution"]
