"""Images laid out as FOLDER/PERSON/*."""

from pathlib import Path

from lglg.errors import InputError
from lglg.evaluation.protocol import ALL_PROBES, Protocol, Sample
from lglg.images import find_images, labelled_images


def read_folder(folder: Path | str) -> list[Sample]:
    """Every image of FOLDER/PERSON/*."""
    samples = [Sample(path, person) for path, person in labelled_images(Path(folder))]
    if not samples:
        raise InputError(f"{folder}: no images laid out as FOLDER/PERSON/IMAGE")
    return samples


def read_person(folder: Path | str) -> list[Sample]:
    """Every image under a folder of one person's face crops."""
    return [Sample(path, Path(folder).name, is_crop=True) for path in find_images(folder)]


def from_folders(
    gallery: Path | str, probes: Path | str, train: Path | str | None = None
) -> Protocol:
    """The protocol with one folder for each role."""
    return Protocol(
        read_folder(gallery), {ALL_PROBES: read_folder(probes)}, read_folder(train) if train else ()
    )
