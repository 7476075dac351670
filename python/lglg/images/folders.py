"""Finding the images in folders as people keep them."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from lglg.errors import InputError
from lglg.images.formats import SUFFIXES, sniff_format

# Archivers, NAS boxes and Windows fill these with thumbnails and deleted pictures.
_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})


def find_images(folder: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield the images under `folder`, sorted by name, listing one folder at a time.

    A file counts if its first bytes or its suffix are an image's, so a damaged image is yielded
    and reading can name it. Hidden files and folders are skipped. Links are followed.
    """
    return _walk(Path(folder), ancestors=frozenset())


def labelled_images(folder: str | os.PathLike[str]) -> Iterator[tuple[Path, str]]:
    """Yield (path, person) for the images under FOLDER/PERSON/, with names in Unicode NFC.

    An image that lies directly in `folder` raises `InputError` before anything is yielded.
    """
    folder = Path(folder)
    entries = _entries(folder)
    if stray := next(filter(_is_image, entries), None):
        raise InputError(
            f"{stray} belongs to nobody: put each person's images in a folder with their name, "
            f"such as {folder / 'NAME' / stray.name}"
        )
    for person in filter(Path.is_dir, entries):
        for path in _walk(person, ancestors=frozenset({folder.resolve()})):
            yield path, _composed_name(person)


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    target = folder.resolve()
    if target in ancestors:  # a link that leads back up
        return
    for path in _entries(folder):
        if path.is_dir():
            yield from _walk(path, ancestors | {target})
        elif _is_image(path):
            yield path


def _entries(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (_composed_name(path), path.name))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}") from error
    return [p for p in paths if not p.name.startswith(".") and p.name not in _SYSTEM_FOLDERS]


def _composed_name(path: Path) -> str:
    return unicodedata.normalize("NFC", path.name)


def _is_image(path: Path) -> bool:
    has_suffix = path.suffix.lower() in SUFFIXES
    if not path.is_file():
        return has_suffix and not path.exists()  # a broken link is named; a pipe is never opened
    if has_suffix:
        return True
    try:
        with path.open("rb") as file:
            return sniff_format(file) is not None
    except OSError:
        return False
