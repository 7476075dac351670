"""The principal axes of a data set, in which every learner here is a small problem.

With A the centred (n, D) data and A = U diag(s) V^H, only the smaller of A A^H and A^H A is
formed.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lglg.learning.projection import Array, Projection, as_samples, check_finite, chunks

# Single-precision products are twice as fast. They blur eigenvalues by about 1e-8 of the largest,
# and underflow near 1e-38; data with eigenvalues below these bounds is redone in double precision.
_SINGLE_LEAST_RATIO = 1e-5
_SINGLE_LEAST_VALUE = 1e-25


class PrincipalAxes:
    """The axes along which the samples `X` vary by more than rounding error, widest first.

    Parameters
    ----------
    X
        (n, D), real or complex. It is kept, not copied.
    limit
        The most axes to keep.
    alpha
        The ridge that the caller will add to `scatter`, as a share of its mean.

    Attributes
    ----------
    scatter
        (r,) float64: s^2, the samples' sum of squares along each axis.
    ridge
        `alpha` in the units of `scatter`.
    """

    def __init__(self, X: ArrayLike, *, limit: int | None = None, alpha: float = 0.0) -> None:
        self._X = X = as_samples(X)
        self.n_samples = len(X)
        self._wide = len(X) <= X.shape[1]
        self._double = np.result_type(X, np.float64)
        with np.errstate(invalid="ignore", over="ignore"):
            self._mean = X.mean(axis=0, dtype=self._double)
        check_finite(X, summary=self._mean)

        full_rank = min(len(X) - 1, X.shape[1])
        for precision in dict.fromkeys((X.dtype, self._double)):
            self._precision = precision
            gram = self._gram()
            if not np.isfinite(gram).all():
                continue
            self._total_scatter = float(gram.trace().real)
            self.ridge = alpha * self._total_scatter / max(full_rank, 1)
            values, vectors = np.linalg.eigh(gram)
            scatter = values[::-1][:full_rank][:limit]
            if _single_precision_resolves(scatter + self.ridge):
                break
        check_finite(X, summary=gram)

        self.scatter: NDArray[np.float64] = scatter[scatter > self._noise(values)]
        self._vectors = vectors[:, ::-1][:, : len(self.scatter)]  # U if wide, else V

    def class_sums(self, labels: NDArray[np.intp]) -> Array:
        """(c, r): the sum of each class's coordinates A V, for labels 0 to c - 1."""
        members = (labels == label for label in range(labels.max() + 1))
        if self._wide:
            sums = np.array([self._vectors[rows].sum(axis=0) for rows in members])
            return np.asarray(sums * np.sqrt(self.scatter))
        sums = np.array([self._X[rows].sum(axis=0, dtype=self._double) for rows in members])
        return np.asarray((sums - np.outer(np.bincount(labels), self._mean)) @ self._vectors)

    def projection(self, weights: Array) -> Projection:
        """The projection whose components are `weights` (k, r) @ V^H, in the type of `X`.

        Each is turned so that its product with (cos 0, cos 1, ...) is real and positive.
        """
        X, mean = self._X, self._mean.astype(self._X.dtype)
        wave = np.cos(np.arange(X.shape[1])).astype(self._precision)
        if not self._wide:
            components = _turned(weights @ self._vectors.conj().T, wave)
            return Projection(mean, np.ascontiguousarray(components, X.dtype))

        products = sum(centred @ wave[columns] for columns, centred in self._centred_columns())
        mixture = _turned((weights / np.sqrt(self.scatter)) @ self._vectors.conj().T, products)
        mixture = mixture.astype(self._precision, copy=False)
        # Multiplying this many out would triple the time of a fit, and save little later.
        if 2 * len(mixture) > len(X) and self._precision == X.dtype:
            return Projection(mean, np.subtract(X, mean, order="C"), mixture)
        components = np.empty((len(mixture), X.shape[1]), X.dtype)
        for columns, centred in self._centred_columns():
            np.matmul(mixture, centred, out=components[:, columns])
        return Projection(mean, components)

    def _centred_columns(self) -> Iterator[tuple[slice, Array]]:
        mean = self._mean.astype(self._precision)
        for columns in chunks(len(mean)):
            yield columns, self._X[:, columns] - mean[columns]

    def _gram(self) -> Array:
        """A A^H if the data is wide, else A^H A, accumulated in double precision."""
        if self._wide:
            pieces = (centred for _, centred in self._centred_columns())
        else:
            mean = self._mean.astype(self._precision)
            pieces = ((self._X[rows] - mean).conj().T for rows in chunks(self.n_samples))
        gram = np.zeros((min(self._X.shape),) * 2, self._double)
        with np.errstate(invalid="ignore", over="ignore"):
            for piece in pieces:
                _add_self_product(gram, piece)
        return gram

    def _noise(self, eigenvalues: NDArray[np.float64]) -> float:
        """The scatter that rounding can fake: in the decomposition, and in the data as given."""
        decomposition = max(len(eigenvalues), 16) * np.finfo(np.float64).eps * eigenvalues[-1]
        energy = self._total_scatter + self.n_samples * np.vdot(self._mean, self._mean).real
        return float(max(decomposition, float(np.finfo(self._X.dtype).eps) ** 2 * energy))


def _turned(rows: Array, vector: ArrayLike) -> Array:
    """The rows, each times the unit number that makes its product with `vector` positive."""
    products = rows @ vector
    products[products == 0] = 1
    return np.asarray(rows * (np.abs(products) / products)[:, None])


def _single_precision_resolves(descending: NDArray[np.float64]) -> bool:
    least = max(_SINGLE_LEAST_RATIO * descending.max(initial=0), _SINGLE_LEAST_VALUE)
    return bool((descending > least).all())


def _add_self_product(gram: Array, piece: Array) -> None:
    """gram += piece @ piece^H, in half the multiplications of a general product."""
    if piece.dtype.kind != "c":
        gram += piece @ piece.T  # NumPy sees the transpose and calls syrk
        return
    real, imaginary = piece.real.copy(), piece.imag.copy()  # NumPy never calls herk
    cross = imaginary @ real.T
    gram.real += real @ real.T + imaginary @ imaginary.T
    gram.imag += cross - cross.T
