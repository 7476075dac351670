"""Cropped Extended Yale B (Georghiades, Belhumeur & Kriegman 2001; Lee, Ho & Kriegman 2005)."""

import math
from collections import defaultdict
from pathlib import Path

from lglg.errors import InputError
from lglg.evaluation.datasets.files import IMAGE_SUFFIX, find_named
from lglg.evaluation.protocol import Protocol, Sample

_NAME = rf"(yaleB\d+)_P00A([+-]\d+)E([+-]\d+){IMAGE_SUFFIX}"
_SUBSET_EDGES = (0, 12.5, 25.5, 51.5, 77.5)  # degrees between the light and the camera's axis


def yaleb(root: Path | str) -> Protocol:
    """Enrol each person under frontal light, and probe with the subsets light1 to light5."""
    subsets = defaultdict(list)
    for path, match in find_named(Path(root), _NAME):
        subset = light_subset(azimuth=int(match[2]), elevation=int(match[3]))
        subsets[subset].append(Sample(path, match[1], is_crop=True))
    gallery = subsets.pop(0, None)
    if not gallery:
        raise InputError(f"{root}: no frontally lit images, such as yaleB01_P00A+000E+00.pgm")
    return Protocol(gallery, {f"light{number}": subsets[number] for number in sorted(subsets)})


def light_subset(azimuth: float, elevation: float) -> int:
    """The subset, 1 to 5, of a light at these angles in degrees; 0 for the frontal light."""
    cosine = math.cos(math.radians(azimuth)) * math.cos(math.radians(elevation))
    return sum(math.degrees(math.acos(cosine)) > edge for edge in _SUBSET_EDGES)
