"""Finding and opening the files of public data sets, which come in wrappers of their own."""

import bz2
import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lglg.errors import ImageError, InputError

IMAGE_SUFFIX = r"\.(?:tiff?|p[gp]m|png|jpe?g|bmp|raw)(?:\.bz2)?"

_MAX_UNPACKED_BYTES = 64 << 20


def find_named(root: Path, pattern: str) -> Iterator[tuple[Path, re.Match[str]]]:
    """The files at any depth whose whole name matches `pattern` in either case, sorted."""
    if not root.is_dir():
        raise InputError(f"{root}: not a folder")
    for path in sorted(root.rglob("*")):
        if match := re.fullmatch(pattern, path.name, re.IGNORECASE):
            yield path, match


def bare_name(file: str) -> str:
    """A file's name without folders or suffixes, by which lists refer to it in any format."""
    return Path(file).name.partition(".")[0].lower()


def read_text(path: Path) -> str:
    """The text of a UTF-8 file."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(
            f'{path}: not UTF-8 text; save it as UTF-8 ("CSV UTF-8" in a spreadsheet)'
        ) from error


def unwrap(path: Path) -> Path | io.BytesIO:
    """FERET's .bz2 or AR's .raw file as a plain image in memory. Any other path is returned."""
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if suffixes[-1:] not in ([".bz2"], [".raw"]):
        return path
    try:
        with bz2.open(path) if suffixes[-1] == ".bz2" else path.open("rb") as file:
            data = file.read(_MAX_UNPACKED_BYTES + 1)
    except (OSError, EOFError) as error:
        raise ImageError(f"{path}: cannot be unpacked ({error})") from error
    if len(data) > _MAX_UNPACKED_BYTES:
        raise ImageError(f"{path}: holds more than {_MAX_UNPACKED_BYTES >> 20} MB")
    image = io.BytesIO(_raw_as_ppm(data, path) if ".raw" in suffixes else data)
    image.name = str(path)  # for the reader's messages
    return image


def _raw_as_ppm(data: bytes, path: Path) -> bytes:
    if len(data) != 3 * 768 * 576:
        raise ImageError(f"{path}: {len(data)} bytes are not AR's 768 x 576 planar RGB")
    return b"P6 768 576 255\n" + np.frombuffer(data, np.uint8).reshape(3, -1).T.tobytes()
