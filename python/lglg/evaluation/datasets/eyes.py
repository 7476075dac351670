"""Eye positions, as lists and data sets give them."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lglg.crops import Eyes
from lglg.errors import InputError
from lglg.evaluation.datasets.files import bare_name, read_text
from lglg.evaluation.protocol import Protocol


def parse_eyes(numbers: Sequence[str], where: str) -> Eyes:
    """Two eyes from the texts x, y, x, y.

    Some sources mean the subject's left and others the image's, so the eyes are ordered by x.
    """
    if len(numbers) != 4 or not all(numbers):
        raise InputError(f"{where}: eye positions are four numbers, an x and a y for each eye")
    x1, y1, x2, y2 = (_coordinate(text, where) for text in numbers)
    left, right = sorted([(x1, y1), (x2, y2)])
    if left == right:
        raise InputError(f"{where}: both eyes are at {left}")
    return left, right


def read_eye_table(path: Path) -> dict[str, Eyes]:
    """Eyes by bare image name, from lines of `NAME X Y X Y`, as in FERET's coords.3368."""
    return {
        bare_name(fields[0]): parse_eyes(fields[1:5], f"{path}, line {number}")
        for number, line in enumerate(read_text(path).splitlines(), 1)
        if (fields := line.split()) and not line.startswith("#")
    }


def with_eyes(protocol: Protocol, table: Path) -> Protocol:
    """The protocol with the eye positions of a file that `read_eye_table` reads."""
    eyes = read_eye_table(table)
    named: dict[str, Path] = {}
    for sample in protocol.samples:
        name = bare_name(sample.path.name)
        if name in eyes and named.setdefault(name, sample.path) != sample.path:
            raise InputError(
                f"{table}: {name!r} could be {named[name]} or {sample.path}; use a CSV list instead"
            )
    if not named:
        raise InputError(f"{table}: names none of the images")
    return protocol.map(lambda s: replace(s, eyes=eyes.get(bare_name(s.path.name), s.eyes)))


def _coordinate(text: str, where: str) -> float:
    if re.fullmatch(r"[1-9][.,]\d{3}", text):
        raise InputError(
            f"{where}: {text!r} could be thousands or a fraction; "
            "write it without a thousands separator, or with two decimals"
        )
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise InputError(f"{where}: {text!r} is not a position in pixels")
    return value
