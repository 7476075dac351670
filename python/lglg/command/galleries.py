"""The commands that make and look after a gallery."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

import lglg
from lglg.command.console import (
    SOME_IMAGES_UNUSABLE,
    DetectorOption,
    FramingOption,
    GalleryArgument,
    JobsOption,
    JsonOption,
    RateOption,
    SchedulerOption,
    counted,
    print_json,
    progress,
    warn,
)
from lglg.command.inputs import ImagesArgument, LandmarksOption, gallery_options, image_paths
from lglg.errors import GalleryChangedError, ImageError, InputError
from lglg.text import printable

if TYPE_CHECKING:
    from lglg.gallery import Gallery

Result = TypeVar("Result")


def enroll(
    path: GalleryArgument,
    images: Annotated[
        list[Path],
        typer.Argument(metavar="FOLDER...", help="FOLDER/PERSON/*, or any images with --person."),
    ],
    person: Annotated[str | None, typer.Option(help="Who all the images show.")] = None,
    method: Annotated[
        str | None, typer.Option("--method", "-m", help="For a new gallery: see `lglg methods`.")
    ] = None,
    crops: FramingOption = None,
    train: Annotated[
        Path | None, typer.Option(help="FOLDER/PERSON/* to fit the method on, but not to enrol.")
    ] = None,
    network: Annotated[
        str | None, typer.Option(help="For a new gallery: an ONNX file or hub name to fuse with.")
    ] = None,
    pixel_range: Annotated[
        tuple[float, float], typer.Option(help="What the network expects for black and white.")
    ] = (0, 255),
    rate: RateOption = None,
    detector: DetectorOption = "cascade",
    landmarks: LandmarksOption = None,
    json: JsonOption = False,
    jobs: JobsOption = -1,
    scheduler: SchedulerOption = None,
) -> None:
    """Add people to a gallery, which is created if need be."""
    from lglg.deep import OnnxNetwork
    from lglg.methods import DEFAULT_METHOD
    from lglg.spreading import connect

    options = {**gallery_options(detector, landmarks, jobs), "client": connect(scheduler)}
    fused = OnnxNetwork(network, pixel_range) if network else None
    skipped: dict[str, None] = {}

    def skip(error: ImageError) -> None:
        if str(error) not in skipped:  # a retry meets the same images again
            skipped[str(error)] = None
            warn(error)

    def open_gallery() -> "Gallery":
        if not path.exists():
            return lglg.Gallery(
                method or DEFAULT_METHOD, crops=bool(crops), network=fused, **options
            )
        gallery = lglg.Gallery.load(path, **options)
        if method not in (None, gallery.method.name):
            raise InputError(f"{path} uses {gallery.method.name}, not {method}: enrol a new file")
        if fused and fused != gallery.network:
            raise InputError(f"{path} is not fused with {network}: enrol a new file")
        return gallery

    def add(gallery: "Gallery") -> tuple[int, "Gallery"]:
        if rate is not None:
            gallery.false_accept_rate = rate
        if train:
            gallery.train(*_columns([train], None, "Training"), on_error=skip, crops=crops)
        added = gallery.enroll(*_columns(images, person, "Enrolling"), on_error=skip, crops=crops)
        if len(gallery) == 0:
            raise InputError("no image was usable, so nothing was saved")
        return added, gallery

    added, gallery = _update(path, open_gallery, add)
    if json:
        people, faces = len(gallery.people), len(gallery)
        print_json({"added": added, "people": people, "faces": faces, "errors": list(skipped)})
    else:
        print(f"Added {counted(added, 'face')}. {_summary(path, gallery)}")
    if skipped:
        raise typer.Exit(SOME_IMAGES_UNUSABLE)


def list_people(path: GalleryArgument, json: JsonOption = False) -> None:
    """List the people in a gallery, with the number of faces of each."""
    for person, faces in lglg.Gallery.load(path).face_counts.items():
        if json:
            print_json({"person": person, "faces": faces})
        else:
            print(f"{printable(person)}\t{faces}")


def remove(
    path: GalleryArgument,
    person: Annotated[str, typer.Argument(help="Their name, as `lglg list` shows it.")],
    json: JsonOption = False,
    jobs: JobsOption = -1,
) -> None:
    """Forget a person: name, crops, and their part in the fitted model."""

    def forget(gallery: "Gallery") -> "Gallery":
        gallery.remove(person)
        return gallery

    gallery = _update(path, lambda: lglg.Gallery.load(path, n_jobs=jobs), forget)
    if json:
        print_json({"removed": person, "people": len(gallery.people), "faces": len(gallery)})
    else:
        print(f"Removed {printable(person)}. {_summary(path, gallery)}")


def calibrate(
    path: GalleryArgument,
    strangers: ImagesArgument,
    rate: RateOption = None,
    crops: FramingOption = None,
    detector: DetectorOption = "cascade",
    landmarks: LandmarksOption = None,
    jobs: JobsOption = -1,
) -> None:
    """Set a gallery's threshold from images of people who are not in it."""
    options = gallery_options(detector, landmarks, jobs)

    def adjust(gallery: "Gallery") -> str:
        if rate is not None:
            gallery.false_accept_rate = rate
        before = gallery.threshold
        after = gallery.calibrate(progress(image_paths(strangers), "Calibrating"), crops=crops)
        return f"The threshold moved from {before:.3f} to {after:.3f}."

    print(_update(path, lambda: lglg.Gallery.load(path, **options), adjust))


def check(path: GalleryArgument, json: JsonOption = False) -> None:
    """Verify every checksum of a gallery file."""
    gallery = lglg.Gallery.load(path)
    gallery.check()
    if json:
        print_json({"ok": True, "people": len(gallery.people), "faces": len(gallery)})
    else:
        print(f"OK. {_summary(path, gallery)}")


def methods(json: JsonOption = False) -> None:
    """List the recognition methods. The first is the default."""
    from lglg.methods import methods

    for method in methods():
        if json:
            print_json(
                {"name": method.name, "summary": method.summary, "parameters": method.parameters}
            )
        else:
            print(f"{method.name:<14}{method.summary}")


def _update(
    path: Path, open_gallery: Callable[[], "Gallery"], change: Callable[["Gallery"], Result]
) -> Result:
    """Open, change and save. If another command saved in between, start again from its result."""
    while True:
        gallery = open_gallery()
        result = change(gallery)
        try:
            gallery.save(path, replace=False)
        except GalleryChangedError:
            continue
        return result


def _columns(
    arguments: list[Path], person: str | None, task: str
) -> tuple[Iterator[Path], Iterator[str]]:
    """The paths and the names, as two streams."""
    paths, people = itertools.tee(progress(_labelled(arguments, person), task))
    return (path for path, _ in paths), (name for _, name in people)


def _labelled(arguments: list[Path], person: str | None) -> Iterator[tuple[Path, str]]:
    from lglg.images import labelled_images

    if person is not None:
        yield from zip(image_paths(arguments), itertools.repeat(person))
        return
    for folder in arguments:
        if folder.is_file():
            raise InputError(f"{folder}: say who this is with --person NAME")
        found = labelled_images(folder)
        first = next(found, None)
        if first is None:
            raise InputError(
                f"{folder}: no images in folders named after people, as FOLDER/PERSON/*"
            )
        yield first
        yield from found


def _summary(path: Path, gallery: "Gallery") -> str:
    people = counted(len(gallery.people), "person", "people")
    return f"{printable(path)} holds {people} in {counted(len(gallery), 'face')}."
