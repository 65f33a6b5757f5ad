"""The two ways in which well-formed input can have no support vector machine."""

from collections.abc import Iterable

__all__ = ["NotPSDError", "NotSeparableError"]


class NotSeparableError(ValueError):
    """No hard margin or hard tube fits the data. `rows` are the rows that conflict."""

    def __init__(self, message: str, rows: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.rows = tuple(int(row) for row in rows)


class NotPSDError(ValueError):
    """The Gram matrix is not positive semidefinite. `eigenvalue` is its lowest eigenvalue."""

    def __init__(self, message: str, eigenvalue: float = float("nan")) -> None:
        super().__init__(message)
        self.eigenvalue = eigenvalue
