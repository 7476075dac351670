"""A call's images, each paired with what the caller knows of it."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lglg.errors import InputError
from lglg.images import ImageLike, describe_source
from lglg.landmarks import Landmarks


class Source(NamedTuple):
    """An image, with whatever else the caller knows of its face."""

    image: ImageLike
    name: str
    eyes: ArrayLike | None = None
    landmarks: Landmarks | None = None
    embeddings: ArrayLike | None = None

    def with_absolute_paths(self) -> "Source":
        def absolute(item: Any) -> Any:
            return Path(item).absolute() if isinstance(item, str | os.PathLike) else item

        return self._replace(image=absolute(self.image), landmarks=absolute(self.landmarks))


def sources(images: Any, **known: Iterable[Any] | None) -> Iterator[Source]:
    """Pair each image, or a single one, with its item of each list that names a `Source` field."""
    lists = {field: items for field, items in known.items() if items is not None}
    rows = in_step(_as_list(images), **lists)
    for index, (image, *items) in enumerate(rows):
        yield Source(image, describe_source(image, index), **dict(zip(lists, items, strict=True)))


def _as_list(images: Any) -> Iterable[Any]:
    """One image as a list of one. (H, W, 3) is a colour image, and (n, H, W) a batch."""
    if isinstance(images, np.ndarray):
        numeric = images.dtype.kind in "biuf"
        single = numeric and (images.ndim < 3 or (images.ndim == 3 and images.shape[2] <= 4))
    else:
        single = isinstance(images, str | bytes) or hasattr(images, "read")
    return [images] if single or not isinstance(images, Iterable) else images


def in_step(images: Iterable[Any], **lists: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    """Like zip, with an error that names the list which does not have one item an image."""
    missing = object()
    for row in itertools.zip_longest(images, *lists.values(), fillvalue=missing):
        for name, item in zip(lists, row[1:], strict=True):
            if (item is missing) != (row[0] is missing):
                raise InputError(f"{name} must have one item for each image")
        yield row
