"""CSV lists of images, as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lglg.errors import InputError
from lglg.evaluation.datasets.eyes import parse_eyes
from lglg.evaluation.datasets.files import read_text
from lglg.evaluation.protocol import ALL_PROBES, Protocol, Sample

_EYE_COLUMNS = ("left_x", "left_y", "right_x", "right_y")
_COLUMNS = ("path", "person", "role", "subset", *_EYE_COLUMNS)


@dataclass
class ImageList:
    """The rows of a CSV list: all of them, and by role if the list has that column."""

    samples: list[Sample] = field(default_factory=list)
    gallery: list[Sample] = field(default_factory=list)
    probes: dict[str, list[Sample]] = field(default_factory=dict)
    train: list[Sample] = field(default_factory=list)

    @property
    def has_roles(self) -> bool:
        return bool(self.gallery or self.probes or self.train)

    def protocol(self) -> Protocol:
        """The protocol that the roles lay down."""
        return Protocol(self.gallery, self.probes, self.train)


def read_list(file: Path | str) -> ImageList:
    """Read a CSV list.

    The columns are `path` (from the list's folder) and `person`, and optionally `role` (gallery,
    probe or train), `subset` (a probe's set) and `left_x`, `left_y`, `right_x`, `right_y` (eyes).
    """
    file = Path(file)
    listed = ImageList()
    for where, row in _rows(file):
        sample = _sample(row, file.parent, where)
        listed.samples.append(sample)
        match row["role"].lower() if "role" in row else None:
            case "gallery":
                listed.gallery.append(sample)
            case "probe" | "probes":
                listed.probes.setdefault(row.get("subset") or ALL_PROBES, []).append(sample)
            case "train" | "training":
                listed.train.append(sample)
            case str(role):
                raise InputError(f"{where}: the role is {role!r}, not gallery, probe or train")
    if not listed.samples:
        raise InputError(f"{file}: lists no images")
    return listed


def _sample(row: dict[str, str], folder: Path, where: str) -> Sample:
    for column in ("path", "person"):
        if not row[column]:
            raise InputError(f"{where}: the {column} is missing")
        if "\n" in row[column]:
            raise InputError(
                f"{where}: a quote or a line break in the {column} joins several lines"
            )
    numbers = [row.get(column, "") for column in _EYE_COLUMNS]
    eyes = parse_eyes(numbers, where) if any(numbers) else None
    person = " ".join(row["person"].split())  # a doubled or no-break space makes no new person
    return Sample(folder / row["path"].replace("\\", "/"), person, eyes)


def _rows(file: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row under the header that is not empty: its place, and its cells by column."""
    text = read_text(file)
    for delimiter in ",;\t|":
        records = _records(text, delimiter, file)
        headers = ([_column_name(cell) for cell in cells] for _, cells in records)
        if header := next((names for names in headers if {"path", "person"} <= {*names}), None):
            break
    else:
        raise InputError(f'{file}: no header row with the columns "path" and "person"')
    _check_header(header, file)
    for where, cells in records:
        if any(cells[len(header) :]):
            raise InputError(f"{where}: more cells than columns; quote any cell with {delimiter!r}")
        if any(cells) and [_column_name(cell) for cell in cells] != header:
            yield where, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))


def _check_header(header: list[str], file: Path) -> None:
    for name in header:
        if name in _COLUMNS and header.count(name) > 1:
            raise InputError(f"{file}: the column {name!r} appears twice")
        # Other columns are ignored, but ignoring these would leave faces unaligned in silence.
        if name not in _COLUMNS and re.fullmatch(r"(left|right|.*eye).*[xy]\d?", name):
            raise InputError(
                f"{file}: name the eye columns {', '.join(_EYE_COLUMNS)}, not {name!r}"
            )


def _records(text: str, delimiter: str, file: Path) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield f"{file}, line {line}", [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{file}, line {line}: {error}") from error


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.lower())
