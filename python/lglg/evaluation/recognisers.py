"""What can be evaluated: lglg's methods, and a user's own scikit-learn transformer."""

import fnmatch
import pkgutil
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.metrics import pairwise_distances

from lglg.crops import pixels
from lglg.errors import InputError
from lglg.evaluation.faces import Size
from lglg.evaluation.occlusion import Crop
from lglg.methods import Method, methods

Array = NDArray[Any]


class Recogniser(typing.Protocol):
    """The part of `Method` that an evaluation uses."""

    @property
    def name(self) -> str: ...
    @property
    def parameters(self) -> Mapping[str, Any]: ...
    @property
    def size(self) -> Size: ...
    @property
    def learner(self) -> str | None: ...
    @property
    def descriptor_key(self) -> str: ...

    def describe(self, crops: Crop, /, n_jobs: int | None = None) -> Array: ...
    def fit(self, features: Array, people: Sequence[str], /) -> Any: ...
    def project(self, features: Array, model: Any, /, n_jobs: int | None = None) -> Array: ...
    def compare(self, probes: Array, enrolled: Array, /, n_jobs: int | None = None) -> Array: ...


@dataclass(frozen=True)
class Transformer:
    """A scikit-learn transformer, to be evaluated beside lglg's methods.

    A clone is fitted to the training features and people, and its outputs are compared.

    Attributes:
        features: the method whose features it takes, extracted once for both. With None it takes
            rows of grey pixels in 0-255, from crops of `pixel_size`.
        metric: any distance of `sklearn.metrics.pairwise_distances`. The score is its negative.
    """

    name: str
    estimator: Any
    features: Method | None = None
    metric: str = "cosine"
    pixel_size: Size = (64, 64)

    @classmethod
    def imported(cls, name: str) -> Self:
        """The transformer at "module:attribute", or the one that calling that attribute makes."""
        try:
            found = pkgutil.resolve_name(name)
            estimator = found() if callable(found) else found
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise InputError(f"cannot load the transformer {name!r}: {error}") from error
        if not (hasattr(estimator, "fit") and hasattr(estimator, "transform")):
            raise InputError(f"{name!r} is not a transformer: it needs fit and transform")
        return cls(name, estimator)

    @property
    def parameters(self) -> dict[str, Any]:
        source = self.features.name if self.features else "pixels"
        return {"estimator": repr(self.estimator), "features": source, "metric": self.metric}

    @property
    def size(self) -> Size:
        return self.features.size if self.features else self.pixel_size

    @property
    def learner(self) -> str:
        return type(self.estimator).__name__

    @property
    def descriptor_key(self) -> str:
        return self.features.descriptor_key if self.features else f"pixels {self.size}"

    def describe(self, crops: Crop, n_jobs: int | None = None) -> Array:
        if self.features:
            return self.features.describe(crops, n_jobs=n_jobs)
        return pixels(crops).reshape(len(crops), -1)

    def fit(self, features: Array, people: Sequence[str]) -> Any:
        try:
            # A copy, because other methods share the features and an estimator may work in place.
            return clone(self.estimator, safe=False).fit(features.copy(), np.array(people))
        except ValueError as error:
            raise InputError(str(error)) from error

    def project(self, features: Array, model: Any, n_jobs: int | None = None) -> Array:
        return np.asarray(model.transform(features.copy()))

    def compare(self, probes: Array, enrolled: Array, n_jobs: int | None = None) -> Array:
        return -np.asarray(pairwise_distances(_real(probes), _real(enrolled), self.metric))


def matching(patterns: Iterable[str]) -> list[str]:
    """The names of the methods that match shell patterns such as "gp-*", each once."""
    known = [method.name for method in methods()]
    # A pattern that matches nothing stays, for Method to refuse in its own words.
    found = (name for pattern in patterns for name in fnmatch.filter(known, pattern) or [pattern])
    return list(dict.fromkeys(found))


def _real(templates: Array) -> Array:
    """Real vectors at the same Euclidean and cosine distances as the possibly complex ones."""
    return np.hstack([templates.real, templates.imag]) if np.iscomplexobj(templates) else templates
