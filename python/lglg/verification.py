"""Comparing two images, with no gallery."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from lglg import _core
from lglg.faces import FaceFinder, Found, sources
from lglg.images import ImageLike
from lglg.methods import Method
from lglg.results import Verification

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
    first, second = find_pair(a, b, FaceFinder(Method().size, crops, detector, bgr), eyes)
    return Verification(*_core.verify(first.face, second.face, false_accept_rate))


def find_pair(
    a: ImageLike, b: ImageLike, finder: FaceFinder, eyes: Sequence[ArrayLike | None] | None = None
) -> list[Found]:
    return [finder.find(source)[0] for source in sources([a, b], eyes=eyes)]
