"""scikit-learn estimators over the learners in `lglg.learning.subspace`."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from lglg.errors import InputError
from lglg.learning import subspace
from lglg.learning.projection import Array, Projection, as_samples, check_finite


class _Projector(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    projection_: Projection
    n_components_: int
    n_features_in_: int

    @abstractmethod
    def _learn(self, X: Array, y: Any) -> Projection: ...

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn from samples `X` (n, D), real or complex, and for an LDA the labels `y` (n,)."""
        self.projection_ = self._learn(self._validated(X, y, reset=True), y)
        self.n_components_ = self.projection_.n_components
        return self

    @property
    def mean_(self) -> Array:
        return self.projection_.mean

    @property
    def components_(self) -> Array:
        """`transform` works without it, so a large one is only formed when it is first read."""
        return self.projection_.components

    def transform(self, X: ArrayLike) -> Array:
        """Map (n, D) samples to (n, n_components_): (X - mean_) @ components_.conj().T."""
        check_is_fitted(self)
        return self._project(self._validated(X, "no_validation", reset=False))

    def _project(self, X: Array) -> Array:
        return self.projection_.apply(X)

    def _validated(self, X: ArrayLike, y: Any, *, reset: bool) -> Array:
        # scikit-learn refuses complex data, so it checks the real part. Our own passes find NaN.
        complex_data = np.asarray(X).dtype.kind == "c"
        checked = validate_data(
            self,
            np.asarray(X).real if complex_data else X,
            None if y is None else "no_validation",
            reset=reset,
            ensure_all_finite=False,
        )
        return as_samples(X if complex_data else checked)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_ or self.n_features_in_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class _SupervisedProjector(_Projector):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class PCA(_Projector):
    """Principal component analysis of real or complex data.

    With the centred data X - mean = U diag(s) V^H, y = (x - mean) V.

    Parameters
    ----------
    n_components : int, optional
        The most components to keep. There are never more than n - 1, or than the data's rank.

    Attributes
    ----------
    mean_ : (D,)
    components_ : (n_components_, D)
        Orthonormal rows, by falling variance.
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def _learn(self, X: Array, y: Any) -> Projection:
        return subspace.fit_pca(X, self.n_components)

    def inverse_transform(self, X: ArrayLike) -> Array:
        """Rebuild (n, D) samples from their (n, n_components_) projections."""
        check_is_fitted(self)
        X = as_samples(X)
        if X.shape[1] != self.n_components_:
            raise InputError(f"X has {X.shape[1]} components, but the fit has {self.n_components_}")
        check_finite(X, summary=X)
        return np.asarray(X @ self.components_ + self.mean_)


class WPCA(_Projector):
    """Whitening PCA, as in the LGLG paper. Compare its outputs by Euclidean distance.

    With the centred data X - mean = U diag(s) V^H, y = sqrt(n - 1) (x - mean) V / s, and then
    z = (y - mean(y)) / std(y) across the components of each y (Eq. 14). Below 32 components,
    z = y / |y| instead. Fitted on one sample, or on copies of one, it has no components and
    `transform` returns its input.

    Parameters
    ----------
    n_components : int, optional
        The most components to keep. There are never more than n - 1, or than the data's rank.
    standardize : bool
        Whether `transform` returns z, or else y, whose components have unit variance.

    Attributes
    ----------
    mean_ : (D,)
    components_ : (n_components_, D)
        Orthogonal rows, whitening included.
    """

    def __init__(self, n_components: int | None = None, *, standardize: bool = True) -> None:
        self.n_components = n_components
        self.standardize = standardize

    def _learn(self, X: Array, y: Any) -> Projection:
        return subspace.fit_wpca(X, self.n_components)

    def _project(self, X: Array) -> Array:
        if self.n_components_ == 0:
            check_finite(X, summary=X)
            return X.copy()
        whitened = super()._project(X)
        return subspace.standardize(whitened) if self.standardize else whitened


class FisherLDA(_SupervisedProjector):
    """Fisher's discriminant analysis after PCA (Fisherfaces), for real or complex data.

    On the leading principal axes it solves Sb w = mu Sw w, for the between-class and within-class
    scatter matrices. It needs c >= 2 classes, and one with two samples or more.

    Parameters
    ----------
    n_components : int, optional
        The most discriminants to keep. There are never more than c - 1.
    n_principal : int, optional
        Principal axes to keep first, at most n - c. The default is (n - c) / 2, or c - 1 if that
        is more: close to n - c, Sw is mostly noise.

    Attributes
    ----------
    mean_ : (D,)
    components_ : (n_components_, D)
        By falling mu, scaled to unit variance within classes.
    """

    def __init__(self, n_components: int | None = None, *, n_principal: int | None = None) -> None:
        self.n_components = n_components
        self.n_principal = n_principal

    def _learn(self, X: Array, y: Any) -> Projection:
        return subspace.fit_fisher_lda(X, y, self.n_components, self.n_principal)


class RegularizedLDA(_SupervisedProjector):
    """Discriminant analysis with a ridge on the within-class scatter, for real or complex data.

    It solves Sb w = mu (Sw + ridge I) w and needs c >= 2 classes. With one sample a class, Sw is
    zero and the directions are PCA's.

    Parameters
    ----------
    n_components : int, optional
        The most discriminants to keep. There are never more than c - 1.
    alpha : float
        ridge = alpha trace(Sb + Sw) / min(n - 1, D), so it does not depend on the data's scale.

    Attributes
    ----------
    mean_ : (D,)
    components_ : (n_components_, D)
        By falling mu, scaled so that w^H (Sw + ridge I) w = max(n - c, 1).
    """

    def __init__(
        self, n_components: int | None = None, *, alpha: float = subspace.RLDA_ALPHA
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha

    def _learn(self, X: Array, y: Any) -> Projection:
        return subspace.fit_regularized_lda(X, y, self.n_components, self.alpha)


class SRLDA(_SupervisedProjector):
    """Spectral regression discriminant analysis (Cai, He & Han), for real or complex data.

    With A the centred data, it minimises |A W - R|^2 + ridge |W|^2. The columns of R are c - 1
    orthonormal responses, constant within each class and orthogonal to the ones vector. It needs
    c >= 2 classes; one sample a class is enough.

    Parameters
    ----------
    alpha : float
        ridge = alpha |A|^2 / min(n - 1, D), so it does not depend on the data's scale.

    Attributes
    ----------
    mean_ : (D,)
    components_ : (c - 1, D)
        W^H, up to each row's sign or phase.
    """

    def __init__(self, alpha: float = subspace.SRLDA_ALPHA) -> None:
        self.alpha = alpha

    def _learn(self, X: Array, y: Any) -> Projection:
        return subspace.fit_srlda(X, y, self.alpha)
