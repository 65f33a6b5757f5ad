"""Kernels: functions K(x, v) = φ(x)·φ(v).

Call one on two arrays of points for their Gram matrix. Combine them with `+`, `*` and positive
multiples; either side may be a plain function `k(X, Z)`.

>>> (2 * Linear() + Polynomial(degree=2))([1, 2], [3, 0]).item()
22.0
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from svmlab.arrays import Matrix, Points, Vector, is_text
from svmlab.pairwise import dense, dots, middle, shifted, squared_distances, squared_lengths
from svmlab.parameters import require_integer, require_number, require_positive

__all__ = [
    "RBF",
    "Custom",
    "Kernel",
    "Linear",
    "Polynomial",
    "Sigmoid",
    "Spectrum",
    "WeightedPolynomial",
]

KernelFunction = Callable[[Points, Points], ArrayLike]


class Kernel(ABC):
    """The base of all kernels. A subclass needs only `gram`."""

    # NumPy numbers on the left of `*` must defer to __rmul__.
    __array_ufunc__ = None

    @abstractmethod
    def gram(self, X: Points, Z: Points) -> Matrix:
        """Return K(x, v) for each row x of X and v of Z, with no checks on either."""

    def __call__(self, X: Points, Z: Points = None) -> Matrix:
        """Return the Gram matrix, of shape (len(X), len(Z)). Z defaults to X.

        A 1-D argument is a single point, and its axis is left out of the result.
        """
        if self._takes_text and (isinstance(X, str) or is_text(X)):
            X, Z = (np.array(A, dtype=object) for A in (X, X if Z is None else Z))
            return self.gram(X.ravel(), Z.ravel()).reshape(X.shape + Z.shape)[()]
        X, Z = (A if sparse.issparse(A) else dense(A) for A in (X, X if Z is None else Z))
        if not ({X.ndim, Z.ndim} <= {1, 2} and X.shape[-1] == Z.shape[-1]):
            raise ValueError(
                "A kernel takes two arrays with one point a row and equally many columns; "
                f"got shapes {X.shape} and {Z.shape}."
            )
        K = self.gram(X.reshape(-1, X.shape[-1]), Z.reshape(-1, Z.shape[-1]))
        return K.reshape(X.shape[:-1] + Z.shape[:-1])[()]

    @property
    def _always_valid(self) -> bool:
        """Whether every Gram matrix is known to be semidefinite, so that none needs a test."""
        return False

    @property
    def _takes_text(self) -> bool:
        """Whether its points may be strings, and should reach it as they were given."""
        return False

    def _conditioned(self, X: Points) -> Kernel:
        """Return a kernel that gives the same machine on X, with less rounding.

        The dual coefficients sum to zero, so adding g(x) + g(v) to K changes nothing but b.
        """
        return self

    def __add__(self, other: KernelFunction) -> Kernel:
        return Sum(self, as_kernel(other))

    def __radd__(self, other: KernelFunction | int) -> Kernel:
        # The built-in `sum` starts from 0.
        return self if other == 0 else Sum(as_kernel(other), self)  # type: ignore[arg-type]

    def __mul__(self, other: KernelFunction | float) -> Kernel:
        return Product(self, as_kernel(other)) if callable(other) else Multiple(other, self)

    __rmul__ = __mul__


class _Valid(Kernel):
    """A kernel that is semidefinite on any data."""

    @property
    def _always_valid(self) -> bool:
        return True


@dataclass(frozen=True)
class Linear(_Valid):
    """K(x, v) = x·v."""

    def gram(self, X: Points, Z: Points) -> Matrix:
        return dots(X, Z)

    def _conditioned(self, X: Points) -> Kernel:
        return _LinearFrom(middle(X))


@dataclass(frozen=True)
class Polynomial(Kernel):
    """K(x, v) = (γ x·v + coef0)ᵖ, with p the degree. The defaults give (1 + x·v)ᵖ."""

    degree: int = 3
    gamma: float = 1.0
    coef0: float = 1.0

    def __post_init__(self) -> None:
        require_integer("degree", self.degree, at_least=0)
        require_number("gamma", self.gamma, at_least=0)
        require_number("coef0", self.coef0)

    def gram(self, X: Points, Z: Points) -> Matrix:
        base = self.gamma * dots(X, Z) + self.coef0
        K = np.ones_like(base)
        for bit in f"{self.degree:b}":  # Square and multiply: `**` takes twenty times as long.
            K *= K
            if bit == "1":
                K *= base
        return K

    @property
    def _always_valid(self) -> bool:
        return self.coef0 >= 0

    def _conditioned(self, X: Points) -> Kernel:
        p, coef0 = self.degree, np.float64(self.coef0)
        if p == 1 and self.gamma > 0:
            return self.gamma * Linear()._conditioned(X)
        if p * self.gamma * squared_lengths(X).max() >= abs(coef0):
            return self
        weights = [math.comb(p, i) * coef0 ** (p - i) for i in range(1, p + 1)]
        return _Series(self.gamma, (0.0, *weights))


@dataclass(frozen=True)
class WeightedPolynomial(_Valid):
    """K(x, v) = Σ cⁱ(x·v)ⁱ/i! for i from 0 to the degree. A small c favours the low degrees."""

    degree: int = 3
    c: float = 1.0

    def __post_init__(self) -> None:
        require_integer("degree", self.degree, at_least=0)
        require_positive("c", self.c)

    def gram(self, X: Points, Z: Points) -> Matrix:
        return 1 + self._conditioned(X).gram(X, Z)

    def _conditioned(self, X: Points) -> Kernel:
        return _Series(self.c, (0.0, *(1 / math.factorial(i + 1) for i in range(self.degree))))


@dataclass(frozen=True)
class RBF(_Valid):
    """K(x, v) = exp(−γ‖x − v‖²): a bump of width σ, where γ = 1/(2σ²)."""

    gamma: float = 1.0

    def __post_init__(self) -> None:
        require_number("gamma", self.gamma, at_least=0)

    def gram(self, X: Points, Z: Points) -> Matrix:
        return np.exp(-self.gamma * squared_distances(X, Z))

    def _conditioned(self, X: Points) -> Kernel:
        nearly_constant = self.gram(X, X[:1]).mean() > 0.5
        return _RBFMinusOne(self.gamma) if nearly_constant else self


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """K(x, v) = tanh(γ x·v + coef0). On most data it is not semidefinite, and a fit refuses it."""

    gamma: float = 1.0
    coef0: float = 0.0

    def __post_init__(self) -> None:
        require_number("gamma", self.gamma, at_least=0)
        require_number("coef0", self.coef0)

    def gram(self, X: Points, Z: Points) -> Matrix:
        return np.tanh(self.gamma * dots(X, Z) + self.coef0)


@dataclass(frozen=True)
class Spectrum(_Valid):
    """For strings: the number of pairs of equal runs of `length` letters, one from each string.

    With `normalise`, it is divided by √(K(x, x)K(v, v)), so that long strings count for no more.
    """

    length: int = 3
    normalise: bool = True

    def __post_init__(self) -> None:
        require_integer("length", self.length, at_least=1)

    @property
    def _takes_text(self) -> bool:
        return True

    def gram(self, X: Points, Z: Points) -> Matrix:
        if not (is_text(X) and is_text(Z)):
            raise ValueError("The Spectrum kernel compares strings: pass a list of them as X.")
        k = self.length
        runs = [Counter(s[i : i + k] for i in range(len(s) - k + 1)) for s in [*X, *Z]]
        # The empty run gives the matrix a column even if every string is too short.
        counts = DictVectorizer().fit_transform([{"": 0}, *runs])[1:]
        counts = normalize(counts) if self.normalise else counts
        return dots(counts[: len(X)], counts[len(X) :])


@dataclass(frozen=True)
class Custom(Kernel):
    """Any function `k(X, Z)` that returns the matrix of kernel values, as a kernel object."""

    function: KernelFunction

    @property
    def _takes_text(self) -> bool:
        return True

    def gram(self, X: Points, Z: Points) -> Matrix:
        expected = (X.shape[0], Z.shape[0])
        try:  # Copies, so that a function that works in place cannot spoil the data.
            K = dense(self.function(X.copy(), Z.copy()))
        except (IndexError, TypeError):
            # Whole numbers come as floats, which cannot overflow, but cannot be indices either.
            if not all(isinstance(A, np.ndarray) and A.dtype == float for A in (X, Z)):
                raise
            if (X % 1).any() or (Z % 1).any():
                raise
            K = dense(self.function(X.astype(np.intp), Z.astype(np.intp)))
        if K.shape != expected:
            raise ValueError(
                f"The kernel function returned shape {K.shape}; expected {expected}. It is given "
                "two whole arrays of points, and must return one value for each pair of rows."
            )
        return K


def as_kernel(function: KernelFunction) -> Kernel:
    """Return a kernel object as it is, and wrap any other callable."""
    if isinstance(function, type):
        name = function.__name__
        raise ValueError(f"kernel is the class {name}; make one of them, with {name}().")
    if not callable(function):
        raise ValueError(f"Expected a kernel object or a function k(X, Z); got {function!r}.")
    return function if isinstance(function, Kernel) else Custom(function)


def changed(kernel: Any, path: list[str], value: Any) -> Any:
    """Return a copy of a kernel object with one field changed, such as ["left", "gamma"]."""
    if not path:
        return value
    if path[0] not in getattr(kernel, "__dataclass_fields__", ()):
        raise ValueError(f"The kernel {kernel!r} has no parameter {path[0]!r}.")
    return replace(kernel, **{path[0]: changed(getattr(kernel, path[0]), path[1:], value)})


@dataclass(frozen=True)
class _Pair(Kernel):
    left: Kernel
    right: Kernel

    @property
    def _always_valid(self) -> bool:
        return self.left._always_valid and self.right._always_valid

    @property
    def _takes_text(self) -> bool:
        return self.left._takes_text and self.right._takes_text


class Sum(_Pair):
    """K₁ + K₂: the features of both, side by side."""

    def gram(self, X: Points, Z: Points) -> Matrix:
        return self.left.gram(X, Z) + self.right.gram(X, Z)

    def _conditioned(self, X: Points) -> Kernel:
        return self.left._conditioned(X) + self.right._conditioned(X)


class Product(_Pair):
    """K₁K₂: every feature of one times every feature of the other."""

    def gram(self, X: Points, Z: Points) -> Matrix:
        return self.left.gram(X, Z) * self.right.gram(X, Z)


@dataclass(frozen=True)
class Multiple(Kernel):
    """aK for a > 0: every feature times √a."""

    factor: float
    kernel: Kernel

    def __post_init__(self) -> None:
        require_positive("A kernel's multiplier", self.factor)

    def gram(self, X: Points, Z: Points) -> Matrix:
        return self.factor * self.kernel.gram(X, Z)

    @property
    def _always_valid(self) -> bool:
        return self.kernel._always_valid

    @property
    def _takes_text(self) -> bool:
        return self.kernel._takes_text

    def _conditioned(self, X: Points) -> Kernel:
        return self.factor * self.kernel._conditioned(X)


@dataclass(frozen=True, eq=False)
class _LinearFrom(Kernel):
    """The linear kernel, measured from the middle of the data: time stamps keep their digits."""

    origin: Vector

    def gram(self, X: Points, Z: Points) -> Matrix:
        return dots(shifted(X, self.origin), shifted(Z, self.origin))


@dataclass(frozen=True)
class _RBFMinusOne(Kernel):
    """The RBF kernel less 1, which keeps the digits of values such as 1 − 1e-12."""

    gamma: float

    def gram(self, X: Points, Z: Points) -> Matrix:
        return np.expm1(-self.gamma * squared_distances(X, Z))


@dataclass(frozen=True)
class _Series(Kernel):
    """Σ weightᵢ (scale x·v)ⁱ, so that a polynomial can be had without its constant term."""

    scale: float
    weights: tuple[float, ...]

    def gram(self, X: Points, Z: Points) -> Matrix:
        return dense(polyval(self.scale * dots(X, Z), self.weights))
