"""What every learner takes and what it returns: a matrix of samples, and a linear map."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lglg.errors import InputError

Array: TypeAlias = NDArray[Any]
"""Real or complex, in single or double precision."""

# Long enough for BLAS to reach full speed, and far smaller than a centred copy of the data.
_CHUNK = 4096


@dataclass(frozen=True)
class Projection:
    """The map y = (x - mean) @ components.conj().T, where components = mixture @ basis."""

    mean: Array
    """(D,)"""
    basis: Array
    """(r, D), C-contiguous."""
    mixture: Array | None = None
    """(k, r), or None if the basis is the components."""

    @property
    def n_components(self) -> int:
        return len(self.basis if self.mixture is None else self.mixture)

    @cached_property
    def components(self) -> Array:
        """(k, D), C-contiguous."""
        return self.basis if self.mixture is None else self.mixture @ self.basis

    def apply(self, X: ArrayLike) -> Array:
        """Project (n, D) samples to (n, k)."""
        X = as_samples(X)
        if X.shape[1] != len(self.mean):
            raise InputError(f"X has {X.shape[1]} features, but the fit had {len(self.mean)}")
        projected = np.zeros((len(X), len(self.basis)), np.result_type(X, self.basis))
        with np.errstate(invalid="ignore", over="ignore"):
            for rows in chunks(len(X)):
                for columns in chunks(X.shape[1]):
                    centred = X[rows, columns] - self.mean[columns]
                    projected[rows] += centred @ self.basis[:, columns].conj().T
            if self.mixture is not None:
                projected = projected @ self.mixture.conj().T
        check_finite(X, summary=projected)
        return projected


def as_samples(X: ArrayLike) -> Array:
    """`X` as a non-empty (n, D) matrix of a type that BLAS takes, copied only if it must be."""
    X = np.asarray(X)
    if X.dtype.kind not in "buifc":
        raise InputError(f"X must hold numbers, not {X.dtype}")
    if X.ndim != 2 or X.size == 0:
        raise InputError(f"X must have the shape (samples, features), not {X.shape}")
    if X.dtype.char in "fdFD":
        return X.astype(X.dtype.char, copy=False)
    return X.astype(np.complex128 if X.dtype.kind == "c" else np.float64)


def check_finite(X: Array, summary: Array) -> None:
    """Name a bad sample of `X` if `summary`, computed from all of it, shows that there is one."""
    if np.isfinite(summary).all():
        return
    for index, sample in enumerate(X):
        if not np.isfinite(sample).all():
            raise InputError(f"sample {index} of X contains NaN or infinity")
    raise InputError(f"the values in X are too large for {X.dtype}")


def chunks(length: int) -> Iterator[slice]:
    """Slices that cover an axis in pieces small enough to copy."""
    return (slice(start, start + _CHUNK) for start in range(0, length, _CHUNK))
