"""From images to the faces in them, cropped for a method."""

import itertools
import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lglg import _core
from lglg.deep import Network, face_chip
from lglg.errors import ImageError, InputError
from lglg.images import ImageLike, Picture, describe_source, read_picture
from lglg.landmarks import Landmarker, Landmarks, read_landmarks

if TYPE_CHECKING:
    from lglg.detection import Detector

Box = tuple[int, int, int, int]
Which = Literal["largest", "only", "all"]
Item = TypeVar("Item")
Result = TypeVar("Result")

# A large JPEG is decoded at a reduced scale that keeps this many pixels on its shorter side.
_ENOUGH_PIXELS = 700

# When enrolling, a second face this wide, relative to the largest, could be the one that is meant.
_RIVAL_WIDTH = 0.7


class Source(NamedTuple):
    """An image, with whatever else the caller knows of its face."""

    image: ImageLike
    name: str
    eyes: ArrayLike | None = None
    landmarks: Landmarks | None = None
    embeddings: ArrayLike | None = None


class Found(NamedTuple):
    face: _core.Face
    box: Box | None


class _Place(NamedTuple):
    """Where a face is, in the full-size image. With no eyes, the whole image is the face."""

    eyes: NDArray[np.float64] | None = None
    box: Box | None = None


@dataclass(frozen=True)
class FaceFinder:
    """Reads an image, finds and aligns its faces, and adds their key points and embeddings."""

    size: tuple[int, int]
    crops: bool
    detector: "Detector | None" = None
    bgr: bool = False
    keypoints: bool = False
    landmarker: Landmarker | None = None
    network: Network | None = None

    def find(self, source: Source, which: Which = "largest") -> list[Found]:
        """At least one face, largest first, or ImageError with the image's name and the cause."""
        try:
            return self._find(source, which)
        except ImageError as error:
            named = str(error).startswith(f"{source.name}: ")
            raise ImageError(str(error) if named else f"{source.name}: {error}") from error

    def find_each(
        self, sources: Iterable[Source], which: Which, threads: int
    ) -> Iterator[tuple[Source, list[Found] | ImageError]]:
        """`find` for a stream of images, in order, with each failure as a value."""

        def attempt(source: Source) -> tuple[Source, list[Found] | ImageError]:
            try:
                return source, self.find(source, which)
            except ImageError as error:
                return source, ImageError(str(error))  # a traceback would keep the pixels alive

        return _ordered_map(attempt, sources, threads)

    def _find(self, source: Source, which: Which) -> list[Found]:
        picture = read_picture(source.image, bgr=self.bgr, at_least=_ENOUGH_PIXELS)
        landmarks = self._given_landmarks(source)
        if source.eyes is not None:
            places = [_Place(_as_eyes(source.eyes))]
        elif self.crops:
            places = [_Place()]
        elif landmarks is not None:
            places = [_Place(np.array(_core.eyes_of(landmarks.tolist())))]
        else:
            places = self._detect(picture, which)
        picture = self._sharp_enough(picture, source, places)
        return [Found(self._cut(picture, p, landmarks, source.embeddings), p.box) for p in places]

    def _given_landmarks(self, source: Source) -> NDArray[np.float64] | None:
        if source.landmarks is not None:
            return read_landmarks(source.landmarks)
        if self.keypoints and isinstance(source.image, str | os.PathLike):
            beside = Path(source.image).with_suffix(".pts")
            return read_landmarks(beside) if beside.exists() else None
        return None

    def _detect(self, picture: Picture, which: Which) -> list[_Place]:
        from lglg.detection import CascadeDetector

        faces = (self.detector or CascadeDetector())(picture.pixels)
        if not faces:
            raise ImageError(
                "no face was found; if the image is a face crop, use --crops (crops=True)"
            )
        rivals = sum(face.area >= faces[0].area * _RIVAL_WIDTH**2 for face in faces)
        if which == "only" and rivals > 1:
            raise ImageError(
                f"it shows {rivals} faces of similar size; crop it to the one to enrol, "
                "or give the eye positions"
            )
        places = []
        for face in faces if which == "all" else faces[:1]:
            x, y, width, height = map(round, np.tile(picture.scale, 2) * face.box)
            places.append(_Place(picture.to_full(face.eyes), (x, y, width, height)))
        return places

    def _sharp_enough(self, picture: Picture, source: Source, places: list[_Place]) -> Picture:
        """Decode again if the reduced scale has left a face with fewer pixels than its crop."""
        spans = [math.dist(*place.eyes) for place in places if place.eyes is not None]
        wanted_span = self.size[1] / 3
        if not spans or picture.scale[0] == 1 or min(spans) / picture.scale[0] >= wanted_span:
            return picture
        side = min(picture.full_size) * wanted_span / max(min(spans), wanted_span)
        return read_picture(source.image, at_least=math.ceil(side))

    def _cut(
        self,
        picture: Picture,
        place: _Place,
        landmarks: NDArray[np.float64] | None,
        embedding: ArrayLike | None,
    ) -> _core.Face:
        eyes = None if place.eyes is None else picture.from_full(place.eyes)
        points: NDArray[np.float64] | None = None
        if self.keypoints and landmarks is not None:
            points = picture.from_full(landmarks)
        elif self.keypoints and self.landmarker is not None:
            points = read_landmarks(self.landmarker(picture.pixels, _box_around(eyes, picture)))
        face = _core.crop_face(
            picture.pixels,
            *self.size,
            None if eyes is None else eyes.tolist(),
            [] if points is None else points.tolist(),
        )
        if face.blank():
            raise ImageError("the image is blank")
        if embedding is None and self.network is not None:
            embedding = self.network(face_chip(picture.pixels, eyes))
        if embedding is not None:
            face.embedding = _unit_vector(embedding)
        return face


def sources(images: Any, **known: Iterable[Any] | None) -> Iterator[Source]:
    """Pair each image, or a single one, with its item of each list that names a `Source` field."""
    lists = {field: items for field, items in known.items() if items is not None}
    rows = in_step(as_list(images), **lists)
    for index, (image, *items) in enumerate(rows):
        yield Source(image, describe_source(image, index), **dict(zip(lists, items, strict=True)))


def as_list(images: Any) -> Iterable[Any]:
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


def _as_eyes(eyes: ArrayLike) -> NDArray[np.float64]:
    points = np.asarray(eyes, np.float64)
    if points.shape != (2, 2) or not np.isfinite(points).all():
        raise ImageError(f"eyes must be ((x, y), (x, y)), not {points.tolist()}")
    return points


def _box_around(eyes: NDArray[np.float64] | None, picture: Picture) -> Box:
    if eyes is None:
        return 0, 0, picture.pixels.shape[1], picture.pixels.shape[0]
    (x, y), span = eyes.mean(axis=0), math.dist(*eyes)
    return round(x - 1.15 * span), round(y - 0.7 * span), round(2.3 * span), round(2.3 * span)


def _unit_vector(embedding: ArrayLike) -> list[float]:
    vector = np.asarray(embedding, np.float64).ravel()
    length = np.linalg.norm(vector)
    if not 0 < length < math.inf:
        raise ImageError("its embedding is empty, zero or not finite")
    return list((vector / length).tolist())


def _ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """A threaded `map` that reads only a little ahead. A single item starts no thread."""
    items = iter(items)
    first = list(itertools.islice(items, 2))
    if threads == 1 or len(first) < 2:
        yield from map(function, itertools.chain(first, items))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        waiting: deque[Future[Result]] = deque()
        for item in itertools.chain(first, items):
            waiting.append(pool.submit(function, item))
            if len(waiting) > 4 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
