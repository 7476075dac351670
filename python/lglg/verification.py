"""Comparing two images, with no gallery."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from lglg import _core
from lglg.faces import FaceFinder
from lglg.images import ImageLike
from lglg.methods import Method
from lglg.results import Explanation, Verification
from lglg.sources import sources

if TYPE_CHECKING:
    from lglg.detection import Detector


def verify(
    a: ImageLike,
    b: ImageLike,
    *,
    crops: bool = False,
    false_accept_rate: float = _core.DEFAULT_FALSE_ACCEPT_RATE,
    eyes: Sequence[ArrayLike | None] | None = None,
    detector: "Detector | None" = None,
    bgr: bool = False,
) -> Verification:
    """Whether the largest faces of two images show one person.

    The options are those of `Gallery`; `eyes` has an item for each image. An unusable image raises
    `ImageError`.
    """
    first, second = _faces(a, b, crops, eyes, detector, bgr)
    return Verification(*_core.verify(first, second, false_accept_rate))


def explain(
    a: ImageLike,
    b: ImageLike,
    *,
    crops: bool = False,
    false_accept_rate: float = _core.DEFAULT_FALSE_ACCEPT_RATE,
    eyes: Sequence[ArrayLike | None] | None = None,
    detector: "Detector | None" = None,
    bgr: bool = False,
) -> Explanation:
    """`verify`, with a map of the regions of `a` that are found again in `b`."""
    first, second = _faces(a, b, crops, eyes, detector, bgr)
    verification = Verification(*_core.verify(first, second, false_accept_rate))
    return Explanation(verification, (first.crop, second.crop), _core.agreement(first, second))


def _faces(
    a: ImageLike,
    b: ImageLike,
    crops: bool,
    eyes: Sequence[ArrayLike | None] | None,
    detector: "Detector | None",
    bgr: bool,
) -> list[_core.Face]:
    finder = FaceFinder(Method().size, crops, detector, bgr)
    return [finder.find(source)[0].face for source in sources([a, b], eyes=eyes)]
