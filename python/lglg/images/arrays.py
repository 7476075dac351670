"""The one layout of pixels that the rest of the package takes, and the limit on their number."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lglg.errors import ImageError

Pixels: TypeAlias = NDArray[np.uint8 | np.uint16 | np.float32]
"""Grey (H, W) or RGB (H, W, 3), with any strides and any gain."""

MAX_PIXELS = 210_000_000
"""The most pixels an image may have: room for 200-megapixel phones, which decode in 1.5 GB."""


def check_size(width: int, height: int) -> None:
    """Refuse an image that is empty or has more than `MAX_PIXELS`."""
    if width == 0 or height == 0:
        raise ImageError(f"the image is empty ({width} x {height} pixels)")
    if width * height > MAX_PIXELS:
        raise ImageError(f"{width} x {height} pixels is over the limit of {MAX_PIXELS:,}")


def as_pixels(array: NDArray[Any], *, bgr: bool = False) -> Pixels:
    """View `array` as `Pixels`, without its alpha channel. Only a change of type copies."""
    if array.dtype.kind not in "buif":
        raise ImageError(f"pixels must be real numbers, not {array.dtype}")
    if array.ndim != 2 and not (array.ndim == 3 and 1 <= array.shape[2] <= 4):
        raise ImageError(
            "expected the shape (height, width) or (height, width, channels) with 1 to 4 "
            f"channels, not {array.shape}"
        )
    check_size(array.shape[1], array.shape[0])

    if array.ndim == 3 and array.shape[2] < 3:
        array = array[..., 0]
    elif array.ndim == 3:
        array = array[..., 2::-1] if bgr else array[..., :3]
    dtype = array.dtype.type if array.dtype.type in (np.uint8, np.uint16) else np.float32
    with np.errstate(over="ignore"):  # the engine names infinite pixels
        return np.require(array, dtype, ["ALIGNED", "ENSUREARRAY"])
