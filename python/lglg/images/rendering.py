"""Pixels of any type as the 8 bits that Pillow, dlib and deep networks take."""

import numpy as np
from numpy.typing import NDArray

from lglg.images.arrays import Pixels


def as_bytes(pixels: Pixels) -> NDArray[np.uint8]:
    """Dense uint8. Other types have no fixed white, so their brightest pixel becomes 255."""
    if pixels.dtype == np.uint8:
        return np.ascontiguousarray(pixels, np.uint8)
    scaled = np.nan_to_num(pixels.astype(np.float32), posinf=0).clip(0)
    return np.ascontiguousarray(np.rint(scaled * (255 / (scaled.max() or 1))), np.uint8)
