"""The AR faces (Martinez & Benavente 1998): M-001-01.bmp or m-001-1.raw."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Literal

from lglg.errors import InputError
from lglg.evaluation.datasets.files import IMAGE_SUFFIX, find_named
from lglg.evaluation.protocol import ALL_PROBES, Protocol, Sample, choose_people

_NAME = rf"([mw])-(\d+)-(\d+){IMAGE_SUFFIX}"
_SHOTS = range(1, 27)
_CLEAR = (*range(1, 8), *range(14, 21))
_OCCLUDED = (*range(8, 14), *range(21, 27))  # three in sunglasses, three in a scarf, twice


def ar(root: Path | str, setting: Literal[1, 2], seed: int = 0) -> Protocol:
    """The phase paper's Table 3, on the people who have all 26 shots.

    Half of the men and half of the women train. The others enrol their first shot. Setting 1
    trains on the clear shots and probes with the occluded; setting 2 uses every shot for both.
    """
    shots = _complete_people(Path(root))
    rng = Random(f"training {seed}")
    sexes = ([person for person in shots if person[0] == sex] for sex in "MW")
    trained = {name for sex in sexes if len(sex) > 1 for name in choose_people(sex, 0.5, rng)}
    if not trained:
        raise InputError(f"{root}: too few people have all 26 shots to set half aside for training")
    tested = shots.keys() - trained

    def take(people: set[str], numbers: Iterable[int]) -> list[Sample]:
        return [Sample(shots[name][n], name) for name in sorted(people) for n in numbers]

    train, probes = {1: (_CLEAR, _OCCLUDED), 2: (_SHOTS, _SHOTS[1:])}[setting]
    return Protocol(take(tested, [1]), {ALL_PROBES: take(tested, probes)}, take(trained, train))


def _complete_people(root: Path) -> dict[str, dict[int, Path]]:
    shots: dict[str, dict[int, Path]] = defaultdict(dict)
    for path, match in find_named(root, _NAME):
        shots[f"{match[1].upper()}-{int(match[2]):03}"].setdefault(int(match[3]), path)
    if not shots:
        raise InputError(f"{root}: no AR images, such as M-001-01.bmp or m-001-1.raw")
    return {person: shots[person] for person in sorted(shots) if shots[person].keys() >= {*_SHOTS}}
