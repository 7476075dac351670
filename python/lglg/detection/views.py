"""Shifted, scaled and turned 8-bit views of a photo, as OpenCV's detectors take them.

A point is the complex number x + iy, so that scaling and turning are one multiplication.
"""

import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lglg.detection.opencv import opencv
from lglg.errors import ImageError, InputError
from lglg.images import Pixels

_SMALLEST_RESOLUTION = 64

# Rows and columns are skipped while this many pixels remain for each one that a detector scans.
_OVERSAMPLING = 3


class View(NamedTuple):
    """A grid of pixels laid over the photo."""

    centre: complex
    step: complex
    """The move in the photo for one pixel to the right in the view."""
    width: int
    height: int

    def to_photo(self, points: Any) -> Any:
        return self.centre + self.step * (points - complex(self.width - 1, self.height - 1) / 2)


class Pyramid:
    """A photo at successive half sizes, from which views are cut without aliasing."""

    def __init__(self, pixels: Pixels, resolution: int, *, grey: bool) -> None:
        cv2 = opencv()
        self._stride = max(1, max(pixels.shape) // (_OVERSAMPLING * resolution))
        level = np.ascontiguousarray(pixels[:: self._stride, :: self._stride], dtype=np.float32)
        if not 0 <= level.min() <= level.max() < np.inf:
            raise ImageError("the image has negative, infinite or NaN pixels")
        if grey and level.ndim == 3:
            level = cv2.cvtColor(level, cv2.COLOR_RGB2GRAY)
        self._levels = [level]
        while min(level.shape[:2]) > 1:
            level = cv2.pyrDown(level)
            self._levels.append(level)

    def with_shadows_lifted(self) -> Self:
        """The photo on a logarithmic scale, where a face has the same contrast in any light."""
        darkest = self._levels[0].max() / 255 or 1
        lifted = copy.copy(self)
        lifted._levels = [np.log1p(level / darkest) for level in self._levels]
        return lifted

    def render(self, view: View) -> NDArray[np.uint8]:
        """The view's pixels, with a gain that fills 8 bits. Past the photo, its edge repeats."""
        cv2 = opencv()
        depth = int(np.clip(np.log2(abs(view.step) / self._stride), 0, len(self._levels) - 1))
        reduction = self._stride * 2**depth
        step, origin = view.step / reduction, view.to_photo(0) / reduction
        values = cv2.warpAffine(
            self._levels[depth],
            np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]]),
            (view.width, view.height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(np.rint(values / (values.max() or 1) * 255), dtype=np.uint8)


def whole_view(
    shape: tuple[int, ...], longer_side: int, roll: float = 0, margin: float = 0
) -> View:
    """A view of all of a photo, turned by `roll` radians, with a margin as a share of its size."""
    height, width = shape[:2]
    scale = max(width, height) / longer_side
    cos, sin = abs(np.cos(roll)), abs(np.sin(roll))
    extent = np.array([width * cos + height * sin, width * sin + height * cos])
    columns, rows = np.ceil((extent + 2 * margin * min(width, height)) / scale)
    centre = complex(width - 1, height - 1) / 2
    return View(centre, scale * np.exp(1j * roll), int(columns), int(rows))


def check_resolution(resolution: int) -> None:
    if not resolution >= _SMALLEST_RESOLUTION:
        raise InputError(f"resolution must be at least {_SMALLEST_RESOLUTION}, not {resolution}")
