"""From samples to face crops."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lglg import _core
from lglg._arguments import threads
from lglg.crops import Eyes
from lglg.errors import ImageError
from lglg.evaluation.datasets.files import unwrap
from lglg.evaluation.occlusion import Crop
from lglg.evaluation.progress import Progress, quietly
from lglg.evaluation.protocol import Protocol, Sample
from lglg.faces import FaceFinder, Found
from lglg.methods import Method
from lglg.sources import Source
from lglg.spreading import Client, spread

if TYPE_CHECKING:
    from lglg.detection import Detector

Size = tuple[int, int]


def clear_crop(sample: Sample, size: Size) -> Crop:
    """The sample's face before any occlusion. Raises ImageError if there is none to be had."""
    finder = FaceFinder(size, sample.is_crop)
    return finder.find(Source(unwrap(sample.path), str(sample.path), sample.eyes))[0].face.crop


def with_detected_eyes(
    protocols: Sequence[Protocol],
    detector: "Detector | None",
    n_jobs: int | None,
    client: Client | None,
    progress: Progress,
) -> list[Protocol]:
    """The protocols with eye positions for their photos, each of which is searched only once."""
    samples = (sample for protocol in protocols for sample in protocol.samples)
    photos = {s.path: s for s in samples if not (s.eyes or s.is_crop)}
    if not photos:
        return list(protocols)
    finder = FaceFinder(Method().size, crops=False, detector=detector)
    places = (replace(s, path=s.path.absolute()) for s in photos.values())
    found = spread(partial(_detect, finder), places, threads(n_jobs), client, task_size=16)
    eyes = dict(zip(progress(list(photos), "Finding faces"), found, strict=True))

    def located(sample: Sample) -> Sample:
        return sample if sample.eyes or sample.is_crop else replace(sample, eyes=eyes[sample.path])

    return [protocol.map(located) for protocol in protocols]


def _detect(finder: FaceFinder, sample: Sample) -> Eyes | None:
    found = _attempt(finder, sample)
    if isinstance(found, str) or found.eyes is None:
        return None
    (x1, y1), (x2, y2) = found.eyes.tolist()
    return (x1, y1), (x2, y2)


def _attempt(finder: FaceFinder, sample: Sample) -> Found | str:
    """The sample's largest face, or a message that names the file and the cause."""
    try:
        source = Source(unwrap(sample.path), str(sample.path), sample.eyes)
        return replace(finder, crops=sample.is_crop).find(source)[0]
    except ImageError as error:
        return str(error)


class Faces:
    """The crops of some samples at one size.

    Attributes:
        unusable: for each sample that gave no crop, a message naming the file and the cause.
        digests: for each other sample, a hash of its clear crop, to find identical images by.
    """

    def __init__(
        self,
        samples: Sequence[Sample],
        size: Size,
        n_jobs: int | None = None,
        progress: Progress = quietly,
        *,
        detector: "Detector | None" = None,
        keypoints: bool = False,
    ) -> None:
        finder = FaceFinder(size, crops=False, detector=detector, keypoints=keypoints)
        self.unusable: dict[Sample, str] = {}
        self.digests: dict[Sample, bytes] = {}
        self._faces: dict[Sample, _core.Face] = {}
        attempts = spread(partial(_attempt, finder), samples, threads(n_jobs))
        for sample, found in zip(progress(samples, "Reading images"), attempts, strict=True):
            if isinstance(found, str):
                self.unusable[sample] = found
            else:
                self._add(sample, found.face)

    def _add(self, sample: Sample, face: _core.Face) -> None:
        self.digests[sample] = hashlib.sha256(face.crop.tobytes()).digest()
        self._faces[sample] = face
        if sample.occlusion:
            self._faces[sample] = _core.Face(sample.occlusion.apply(face.crop))
            self._faces[sample].keypoints = face.keypoints

    def __contains__(self, sample: Sample) -> bool:
        return sample in self._faces

    def __getitem__(self, sample: Sample) -> Crop:
        return self._faces[sample].crop

    def usable(self, samples: Iterable[Sample]) -> list[Sample]:
        """Those of the samples that have a crop."""
        return [sample for sample in samples if sample in self]

    def with_keypoints(self, samples: Iterable[Sample]) -> list[_core.Face]:
        """The faces of usable samples, as `Method.describe` takes them."""
        return [self._faces[sample] for sample in samples]

    def stack(self, samples: Iterable[Sample]) -> Crop:
        """The crops of usable samples, as (n, height, width)."""
        return np.stack([self[sample] for sample in samples])
