"""From arguments to the objects that the library takes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lglg.errors import InputError

if TYPE_CHECKING:
    from lglg.detection import Detector

ImagesArgument = Annotated[
    list[Path], typer.Argument(metavar="IMAGE_OR_FOLDER...", help="Folders are searched in depth.")
]
LandmarksOption = Annotated[
    Path | None,
    typer.Option("--landmarks", help="For lglg-kp-wpca: a dlib shape-predictor file."),
]


def image_paths(arguments: Iterable[Path]) -> Iterator[Path]:
    from lglg.images import find_images

    for argument in arguments:
        found = find_images(argument) if argument.is_dir() else iter([argument])
        first = next(found, None)
        if first is None:
            raise InputError(f"{argument}: the folder holds no images")
        yield first
        yield from found


def chosen_detector(name: str) -> "Detector | None":
    if name == "cascade":
        return None
    from lglg.detection import YuNetDetector

    return YuNetDetector(None if name == "yunet" else Path(name))


def gallery_options(detector: str, landmarks: Path | None, jobs: int) -> dict[str, Any]:
    from lglg.landmarks import DlibLandmarker

    landmarker = DlibLandmarker(landmarks) if landmarks else None
    return {"detector": chosen_detector(detector), "landmarker": landmarker, "n_jobs": jobs}
