"""Reading images and finding them in folders. Pillow is imported only when it is needed."""

from lglg.images.arrays import MAX_PIXELS, Pixels
from lglg.images.folders import find_images, labelled_images
from lglg.images.reading import (
    ImageLike,
    Picture,
    describe_source,
    read_image,
    read_picture,
)

__all__ = [
    "MAX_PIXELS",
    "ImageLike",
    "Picture",
    "Pixels",
    "describe_source",
    "find_images",
    "labelled_images",
    "read_image",
    "read_picture",
]
