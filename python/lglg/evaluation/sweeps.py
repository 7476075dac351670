"""Variants of a method, labelled by their parameters, to pass to `evaluate`."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lglg.errors import InputError
from lglg.methods import Method

Setting = Mapping[str, Any]

# window, sigma / pi, scales, block; every row has eight orientations.
# fmt: off
_LGLG_TABLE_1 = [
    (11, 2.0, 5, 13), (11, 1.8, 5, 13), (11, 1.4, 5, 13), (11, 1.2, 5, 13), (11, 1.2, 4, 13),
    (9, 2.0, 5, 13), (9, 1.4, 5, 13), (9, 1.0, 5, 13), (9, 1.2, 5, 13),
    (9, 1.8, 5, 11), (9, 1.2, 5, 11), (9, 1.2, 4, 11),
    (9, 1.8, 5, 15), (9, 1.4, 5, 15), (9, 1.2, 5, 15), (9, 1.0, 5, 15),
    (9, 1.8, 4, 15), (9, 1.6, 4, 15), (9, 1.2, 4, 15), (9, 1.0, 4, 15),
    (7, 2.0, 5, 13), (7, 1.4, 5, 13), (7, 1.2, 5, 13), (7, 1.0, 5, 13), (7, 0.8, 5, 13),
]
_LGLG_TABLE_2 = [
    (11, 2.0, 5, 26), (11, 1.8, 5, 26), (11, 1.2, 5, 26),
    (9, 1.2, 5, 26), (9, 1.8, 5, 26), (9, 2.0, 5, 26),
    (9, 1.8, 5, 22), (9, 1.2, 5, 22), (9, 1.2, 4, 22),
    (9, 1.8, 5, 30), (9, 1.8, 4, 30), (9, 1.6, 4, 30), (9, 1.2, 4, 30), (9, 1.0, 4, 30),
    (7, 2.0, 5, 26), (7, 1.5, 5, 26), (7, 1.2, 5, 26), (7, 1.0, 5, 26), (7, 0.8, 5, 26),
]
# fmt: on


def _lglg_rows(table: Iterable[tuple[int, float, int, int]]) -> list[Setting]:
    return [
        {"window": window, "sigma": sigma * math.pi, "scales": scales, "block": block}
        for window, sigma, scales, block in table
    ]


PRESETS: dict[str, tuple[str, list[Setting]]] = {
    "lglg-table-1": ("lglg-wpca", _lglg_rows(_LGLG_TABLE_1)),
    "lglg-table-2": ("lglg-kp-wpca", _lglg_rows(_LGLG_TABLE_2)),
    "phase-figure-5": ("gp-srlda", [{"scales": 5, "channels": [number]} for number in range(40)]),
}
"""The papers' sweeps: the method, and its settings."""


def grid(**values: Sequence[Any]) -> list[Setting]:
    """Every combination of the values: `grid(block=[13, 15], scales=[4, 5])` gives four."""
    return [dict(zip(values, row, strict=True)) for row in itertools.product(*values.values())]


def variants(names: Iterable[str], settings: Sequence[Setting]) -> dict[str, Method]:
    """Each method with each setting, under a label such as "lglg-wpca block=13"."""
    return {
        " ".join([name, *(f"{key}={_spell(key, value)}" for key, value in setting.items())]): (
            Method(name, **setting)
        )
        for name in names
        for setting in settings
    }


def plan(
    names: Sequence[str], texts: Iterable[str], preset: str | None = None
) -> dict[str, Method]:
    """The variants for a preset, if any, crossed with the values that `parse_values` reads."""
    if preset and preset not in PRESETS:
        raise InputError(f"there is no preset {preset!r}; choose from {', '.join(PRESETS)}")
    usual, rows = PRESETS[preset] if preset else ("lglg-wpca", [{}])
    varied = grid(**parse_values(texts))
    return variants(names or [usual], [{**row, **extra} for row in rows for extra in varied])


def configured(name: str, texts: Iterable[str]) -> Method:
    """One method, with the values that `parse_values` reads."""
    method, *others = plan([name], texts).values()
    if others:
        raise InputError("give each parameter one value")
    return method


def parse_values(texts: Iterable[str]) -> dict[str, list[Any]]:
    """Values by parameter, from texts such as "block=13,15", "sigma=1.2pi" or "channels=8+9,16"."""
    values: dict[str, list[Any]] = {}
    for text in texts:
        name, _, listed = text.partition("=")
        try:
            parsed = [_parse(name.strip(), word.strip()) for word in listed.split(",")]
        except ValueError:
            raise InputError(
                f"cannot read {text!r}: write it like block=13, sigma=1.2pi or channels=8+9"
            ) from None
        values.setdefault(name.strip(), []).extend(parsed)
    return values


def _parse(name: str, word: str) -> Any:
    if name == "channels":
        return [int(number) for number in word.split("+")]
    if multiple := re.fullmatch(r"(.*?)\*?(?:pi|π)", word):
        return float(multiple[1] or 1) * math.pi
    return int(word) if word.isdecimal() else float(word)


def _spell(name: str, value: Any) -> str:
    """The value as `_parse` reads it."""
    if name == "channels":
        return "+".join(map(str, value))
    if name == "sigma" and math.isclose(value, round(value / math.pi, 3) * math.pi):
        return f"{value / math.pi:g}pi"
    return str(value)
