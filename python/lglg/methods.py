"""The recognition methods, each made of a descriptor, a learner and a score."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lglg import _core
from lglg._arguments import threads
from lglg.errors import InputError
from lglg.learning.subspace import LEARNERS, Projection, fit_wpca

DEFAULT_METHOD: str = _core.DEFAULT_METHOD

Features = NDArray[np.float32] | NDArray[np.complex64]

# The LGLG paper keeps this many whitened components of the deep network's output.
_EMBEDDING_COMPONENTS = 480


class Model(NamedTuple):
    """What a learner found for the descriptor, and for a fused network's embedding."""

    descriptor: Projection
    embedding: Projection | None = None


class Method:
    """A method of `methods()`, by name, with any of its `parameters` changed.

    `Gallery` is the usual way to run one. For experiments, its stages are `describe`, `fit`,
    `project` and `compare`.

    >>> Method("lglg-wpca", block=13, scales=5).parameters["block"]
    13
    """

    def __init__(self, name: str = DEFAULT_METHOD, /, **parameters: Any) -> None:
        changes = {key: np.asarray(value).tolist() for key, value in parameters.items()}
        self.engine = _core.Method(name, json.dumps(changes))

    @classmethod
    def of(cls, engine: _core.Method) -> Self:
        method = cls.__new__(cls)
        method.engine = engine
        return method

    @property
    def name(self) -> str:
        return self.engine.name

    @property
    def summary(self) -> str:
        return self.engine.summary

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(json.loads(self.engine.parameters()))

    @property
    def size(self) -> tuple[int, int]:
        """The (height, width) that faces are brought to."""
        return self.engine.height, self.engine.width

    @property
    def learner(self) -> str | None:
        return self.engine.learner or None

    @property
    def supervised(self) -> bool:
        """Whether the learner uses people's names."""
        return self.engine.learner.endswith("lda")

    @property
    def descriptor_key(self) -> str:
        """Equal for methods that can share their crops and features."""
        parameters = self.parameters
        if not parameters.get("embedding"):
            parameters.pop("embedding", None)
        return f"{self.engine.descriptor} {parameters}"

    def describe(
        self, faces: NDArray[np.uint8] | Iterable[_core.Face], n_jobs: int | None = None
    ) -> Features:
        """Crops (n, height, width) to features (n, D), complex for phase and orientation."""
        floats = self.engine.describe([_as_face(face) for face in faces], threads(n_jobs))
        return self._features(floats)

    def fit(self, features: Features, people: Sequence[str]) -> Model | None:
        """Run the learner on (n, D) features; None if the method has none."""
        if self.learner is None:
            return None
        own = features.shape[1] - self.engine.embedding
        descriptor = LEARNERS[self.learner](features[:, :own], people)
        if not self.engine.embedding:
            return Model(descriptor)
        return Model(descriptor, fit_wpca(features[:, own:], _EMBEDDING_COMPONENTS))

    def project(
        self, features: Features, model: Model | None, n_jobs: int | None = None
    ) -> NDArray[np.float32]:
        """Features (n, D) to templates (n, T)."""
        return self.engine.project(_floats(features), engine_model(model), threads(n_jobs))

    def compare(
        self, probes: NDArray[np.float32], enrolled: NDArray[np.float32], n_jobs: int | None = None
    ) -> NDArray[np.float32]:
        """The (probes, enrolled) scores of two sets of templates. Higher is more alike."""
        return self.engine.compare(_floats(probes), _floats(enrolled), threads(n_jobs))

    def learn(self, floats: NDArray[np.float32], people: Sequence[str]) -> _core.Model:
        """`fit`, as the engine calls it."""
        return engine_model(self.fit(self._features(floats), people))

    def _features(self, floats: NDArray[np.float32]) -> Features:
        return floats.view(np.complex64) if self.engine.is_complex() else floats

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Method) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_parameters, (self.name, self.parameters)

    def __repr__(self) -> str:
        defaults = Method(self.name).parameters
        changes = (f", {k}={v!r}" for k, v in self.parameters.items() if v != defaults[k])
        return f"Method({self.name!r}{''.join(changes)})"


def methods() -> list[Method]:
    """Every method, with its default parameters."""
    return [Method.of(method) for method in _core.Method.all()]


def from_parameters(name: str, parameters: dict[str, Any]) -> Method:
    return Method(name, **parameters)


def engine_model(model: Model | None) -> _core.Model:
    """The model as the engine takes it, sharing its memory."""
    parts = model or (None, None)
    arrays = (None if p is None else (_floats(p.mean), _floats(p.components)) for p in parts)
    return _core.Model(*arrays)


def _as_face(face: NDArray[np.uint8] | _core.Face) -> _core.Face:
    if isinstance(face, _core.Face):
        return face
    if face.dtype != np.uint8 or face.ndim != 2:
        raise InputError(f"a crop is 2-D uint8, not {face.ndim}-D {face.dtype}: see lglg.crops")
    return _core.Face(np.ascontiguousarray(face))


def _floats(values: NDArray[Any]) -> NDArray[np.float32]:
    """Dense float32, with each complex number as a pair."""
    dtype = np.complex64 if np.iscomplexobj(values) else np.float32
    return np.ascontiguousarray(values, dtype).view(np.float32)
