"""Images laid out as FOLDER/PERSON/*."""

from pathlib import Path

from lglg.errors import InputError
from lglg.evaluation.protocol import ALL_PROBES, Protocol, Sample
from lglg.images import find_images, labelled_images


def read_folder(folder: Path | str, *, crops: bool = False) -> list[Sample]:
    """Every image of FOLDER/PERSON/*. With `crops`, they are face crops already."""
    samples = [
        Sample(path, person, is_crop=crops) for path, person in labelled_images(Path(folder))
    ]
    if not samples:
        raise InputError(f"{folder}: no images laid out as FOLDER/PERSON/IMAGE")
    return samples


def read_person(folder: Path | str) -> list[Sample]:
    """Every image under a folder of one person's face crops."""
    return [Sample(path, Path(folder).name, is_crop=True) for path in find_images(folder)]


def from_folders(
    gallery: Path | str, probes: Path | str, train: Path | str | None = None, *, crops: bool = False
) -> Protocol:
    """The protocol with one folder for each role."""
    return Protocol(
        read_folder(gallery, crops=crops),
        {ALL_PROBES: read_folder(probes, crops=crops)},
        read_folder(train, crops=crops) if train else (),
    )
