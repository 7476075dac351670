"""From samples to face crops."""

import hashlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from lglg._arguments import threads
from lglg.crops import crop
from lglg.errors import ImageError
from lglg.evaluation.datasets.files import unwrap
from lglg.evaluation.occlusion import Crop
from lglg.evaluation.progress import Progress, quietly
from lglg.evaluation.protocol import Sample

Size = tuple[int, int]


def clear_crop(sample: Sample, size: Size) -> Crop:
    """The sample's face before any occlusion. Raises ImageError if there is none to be had."""
    return crop(unwrap(sample.path), size, sample.eyes)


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
    ) -> None:
        self.unusable: dict[Sample, str] = {}
        self.digests: dict[Sample, bytes] = {}
        self._crops: dict[Sample, Crop] = {}
        pool = ThreadPoolExecutor(threads(n_jobs))
        try:
            jobs = [(sample, pool.submit(clear_crop, sample, size)) for sample in samples]
            for sample, job in progress(jobs, "Reading images"):
                if isinstance(error := job.exception(), ImageError):
                    self.unusable[sample] = str(error)
                else:
                    self._add(sample, job.result())
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for the queue

    def _add(self, sample: Sample, face: Crop) -> None:
        self.digests[sample] = hashlib.sha256(face.tobytes()).digest()
        self._crops[sample] = sample.occlusion.apply(face) if sample.occlusion else face

    def __contains__(self, sample: Sample) -> bool:
        return sample in self._crops

    def __getitem__(self, sample: Sample) -> Crop:
        return self._crops[sample]

    def usable(self, samples: Iterable[Sample]) -> list[Sample]:
        """Those of the samples that have a crop."""
        return [sample for sample in samples if sample in self]

    def stack(self, samples: Iterable[Sample]) -> Crop:
        """The crops of usable samples, as (n, height, width)."""
        return np.stack([self[sample] for sample in samples])
