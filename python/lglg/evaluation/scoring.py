"""From crops to score matrices, for methods that share a descriptor."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import numpy as np

from lglg.errors import InputError
from lglg.evaluation.faces import Faces
from lglg.evaluation.metrics import FAILED, Scores
from lglg.evaluation.progress import Progress
from lglg.evaluation.protocol import Protocol, Sample
from lglg.evaluation.recognisers import Array, Recogniser
from lglg.evaluation.results import Result, Seconds
from lglg.methods import Method

_BATCH = 256  # probes whose features are in memory at once


@dataclass(frozen=True)
class _Enrolled:
    """A fitted method, and its templates of the gallery."""

    method: Recogniser
    model: Any
    templates: Array
    seconds: Seconds


def score_crops(
    methods: Mapping[str, Recogniser],
    protocol: Protocol,
    faces: Faces,
    n_jobs: int | None,
    progress: Progress,
) -> Iterator[Result]:
    """A result for each method and probe set. Every method must have the same descriptor."""
    gallery = _usable(faces, protocol.gallery, "gallery")
    train = _usable(faces, protocol.train, "training") if protocol.train else None
    enrolled = _enroll(methods, faces, gallery, train, n_jobs)
    descriptor = next(iter(methods.values()))
    people = protocol.people
    columns = np.searchsorted(np.array(people, object), [sample.person for sample in gallery])

    for subset, probes in protocol.probes.items():
        seconds = {label: replace(entry.seconds) for label, entry in enrolled.items()}
        values = {label: np.full((len(probes), len(people)), FAILED, "f4") for label in methods}
        usable = np.flatnonzero([probe in faces for probe in probes])
        batches = [usable[start : start + _BATCH] for start in range(0, len(usable), _BATCH)]
        for rows in progress(batches, f"Scoring {next(iter(methods))}"):
            with _timed("describe", *seconds.values()):
                features = _describe(descriptor, faces, [probes[i] for i in rows], n_jobs)
            for label, entry in enrolled.items():
                with _timed("project", seconds[label]):
                    templates = entry.method.project(features, entry.model, n_jobs=n_jobs)
                with _timed("compare", seconds[label]):
                    by_image = entry.method.compare(templates, entry.templates, n_jobs=n_jobs)
                # A person's score is that of their best image.
                np.fmax.at(values[label], (rows[:, None], columns), by_image)
        truth = [probe.person for probe in probes]
        for label, method in methods.items():
            scores = Scores(values.pop(label), truth, people)
            yield Result(
                label,
                method.parameters,
                method.size,
                subset,
                gallery,
                probes,
                scores,
                seconds[label],
            )


def _enroll(
    methods: Mapping[str, Recogniser],
    faces: Faces,
    gallery: list[Sample],
    train: list[Sample] | None,
    n_jobs: int | None,
) -> dict[str, _Enrolled]:
    descriptor = next(iter(methods.values()))
    seconds = {label: Seconds() for label in methods}
    with _timed("enroll", *seconds.values()):
        features = training = _describe(descriptor, faces, gallery, n_jobs)
    learners = [seconds[label] for label, method in methods.items() if method.learner]
    if train and learners:
        with _timed("fit", *learners):
            training = _describe(descriptor, faces, train, n_jobs)
    people = [sample.person for sample in train or gallery]

    enrolled = {}
    for label, method in methods.items():
        try:
            with _timed("fit", seconds[label]):
                model = method.fit(training, people) if method.learner else None
        except InputError as error:
            raise InputError(f"{label} cannot be fitted: {error}") from error
        with _timed("enroll", seconds[label]):
            templates = method.project(features, model, n_jobs=n_jobs)
        enrolled[label] = _Enrolled(method, model, templates, seconds[label])
    return enrolled


def _describe(method: Recogniser, faces: Faces, samples: list[Sample], n_jobs: int | None) -> Array:
    if isinstance(method, Method):
        return method.describe(faces.with_keypoints(samples), n_jobs=n_jobs)
    return method.describe(faces.stack(samples), n_jobs=n_jobs)


def _usable(faces: Faces, samples: Sequence[Sample], role: str) -> list[Sample]:
    usable = faces.usable(samples)
    if not usable:
        raise InputError(f"no {role} image is usable; the first is {faces.unusable[samples[0]]}")
    return usable


@contextmanager
def _timed(stage: str, *accounts: Seconds) -> Iterator[None]:
    start = perf_counter()
    yield
    elapsed = perf_counter() - start
    for account in accounts:
        setattr(account, stage, getattr(account, stage) + elapsed)
