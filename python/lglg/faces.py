"""From images to the faces in them, cropped for a method."""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lglg import _core
from lglg.deep import Network, face_chip
from lglg.errors import ImageError
from lglg.images import Picture, describe_source, read_picture
from lglg.landmarks import Landmarker, read_landmarks
from lglg.methods import Method
from lglg.sources import Source
from lglg.spreading import Client, spread

if TYPE_CHECKING:
    from lglg.detection import Detector

Box = tuple[int, int, int, int]
Which = Literal["largest", "only", "all"]

# A large JPEG is decoded at a reduced scale that keeps this many pixels on its shorter side.
_ENOUGH_PIXELS = 700

_TASK_SIZE = 32  # images in one task of a cluster

# When enrolling, a second face this wide, relative to the largest, could be the one that is meant.
_RIVAL_WIDTH = 0.7


class Found(NamedTuple):
    face: _core.Face
    box: Box | None
    eyes: NDArray[np.float64] | None


class Outcome(NamedTuple):
    """The faces of one image, or the reason why there are none."""

    name: str
    found: list[Found]
    error: ImageError | None = None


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
    encode_for: Method | None = None
    """Also computes this method's templates, to take that work off the gallery's machine."""

    def find(self, source: Source, which: Which = "largest") -> list[Found]:
        """At least one face, largest first, or ImageError with the image's name and the cause."""
        try:
            return self._find(source, which)
        except ImageError as error:
            cause = str(error).removeprefix(f"{describe_source(source.image, 0)}: ")
            raise ImageError(f"{source.name}: {cause}") from error

    def attempt(self, source: Source, which: Which = "largest") -> Outcome:
        """`find`, with a failure as a value."""
        try:
            return Outcome(source.name, self.find(source, which))
        except ImageError as error:
            # A new error, because the traceback of this one would keep the pixels alive.
            return Outcome(source.name, [], ImageError(str(error)))

    def attempt_each(
        self, sources: Iterable[Source], which: Which, threads: int, client: Client | None = None
    ) -> Iterator[Outcome]:
        if client is not None:  # workers have their own working folders
            sources = map(Source.with_absolute_paths, sources)
        return spread(partial(self.attempt, which=which), sources, threads, client, _TASK_SIZE)

    def _find(self, source: Source, which: Which) -> list[Found]:
        at_least = _ENOUGH_PIXELS if _can_be_read_again(source.image) else None
        picture = read_picture(source.image, bgr=self.bgr, at_least=at_least)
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
        return [
            Found(self._cut(picture, place, landmarks, source.embeddings), place.box, place.eyes)
            for place in places
        ]

    def _given_landmarks(self, source: Source) -> NDArray[np.float64] | None:
        if source.landmarks is not None:
            return read_landmarks(source.landmarks)
        if self.keypoints and isinstance(source.image, str | os.PathLike):
            beside = Path(source.image).with_suffix(".pts")
            return read_landmarks(beside) if beside.exists() else None
        return None

    def _detect(self, picture: Picture, which: Which) -> list[_Place]:
        from lglg.detection import CascadeDetector

        faces = (self.detector or CascadeDetector(small_faces=which == "all"))(picture.pixels)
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
        if self.encode_for is not None:
            self.encode_for.engine.encode(face)
        return face


def _can_be_read_again(image: Any) -> bool:
    if isinstance(image, str | os.PathLike):
        return Path(image).is_file()
    return hasattr(image, "seekable") and bool(image.seekable())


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
