"""Grey FERET (Phillips, Moon, Rizvi & Rauss 2000): 00002fa001d_931230.tif, often as .bz2.

Images, lists and eye positions are found by name, at any depth under the root.
"""

import re
from pathlib import Path
from typing import Literal

from lglg.crops import Eyes
from lglg.errors import InputError
from lglg.evaluation.datasets.eyes import parse_eyes, read_eye_table
from lglg.evaluation.datasets.files import IMAGE_SUFFIX, bare_name, find_named, read_text
from lglg.evaluation.occlusion import Occlusion
from lglg.evaluation.protocol import Protocol, Sample, split

_STEM = r"\d{5}[a-z]{2}\w*"  # the person, the pose, then flags and the date
_PERSON, _POSE = slice(0, 5), slice(5, 7)
_FRONTAL_POSES = {"fa", "fb", "ba", "bj", "bk"}
_GALLERY_LIST = r"(feret_)?gallery\.(names|srt)"
_PROBE_LISTS = {
    "fb": r"probe_(fa)?fb.*\.names|fafb\.srt",
    "fc": r"probe_(fa)?fc.*\.names|fafc\.srt",
    "dup1": r"probe_dup_?1.*\.names|dup1\.srt",
    "dup2": r"probe_dup_?2.*\.names|dup2\.srt",
}


def feret(root: Path | str) -> Protocol:
    """The standard gallery, and those of fb, fc, dup1 and dup2 whose lists are present."""
    root = Path(root)
    images = _images(root)

    def listed(pattern: str) -> list[Sample]:
        # A listed image that is missing stays in, to be named and counted as a miss.
        return [
            images.get(name) or Sample(root / name, name[_PERSON])
            for name in _read_names(root, pattern)
        ]

    gallery = listed(_GALLERY_LIST)
    if not gallery:
        raise InputError(f"{root}: no gallery list, gallery.names or feret_gallery.srt")
    probes = {name: found for name, pattern in _PROBE_LISTS.items() if (found := listed(pattern))}
    if not probes:
        raise InputError(f"{root}: no probe list, such as probe_dup_1_*.names or dup1.srt")
    return Protocol(gallery, probes)


def feret_occlusion(root: Path | str, setting: Literal[1, 2], seed: int = 0) -> Protocol:
    """The phase paper's Table 2, on the frontal images.

    Half of the people train, and the others enrol one image. Setting 1 occludes every probe;
    setting 2 occludes half of the probes and half of the training images.
    """
    frontal = [s for name, s in _images(Path(root)).items() if name[_POSE] in _FRONTAL_POSES]
    located = [sample for sample in frontal if sample.eyes]
    protocol = split(located or frontal, seed=seed).with_training_people(0.5, seed)
    wearable = Occlusion("wearable", seed)
    if setting == 1:
        return protocol.with_occluded_probes(wearable)
    return protocol.with_occluded_probes(wearable, 0.5).with_occluded_training(wearable, 0.5)


def _images(root: Path) -> dict[str, Sample]:
    paths = {bare_name(path.name): path for path, _ in find_named(root, _STEM + IMAGE_SUFFIX)}
    if not paths:
        raise InputError(f"{root}: no FERET images, such as 00002fa001d_931230.tif")
    eyes = _eyes(root)
    return {name: Sample(paths[name], name[_PERSON], eyes.get(name)) for name in sorted(paths)}


def _eyes(root: Path) -> dict[str, Eyes]:
    eyes = {}
    for path, _ in find_named(root, rf"{_STEM}\.gnd"):
        points = re.findall(r"(?:left|right)_eye_coords=[ \t]*(\d+)[ \t]+(\d+)", read_text(path))
        if len(points) == 2:
            eyes[bare_name(path.name)] = parse_eyes([*points[0], *points[1]], str(path))
    for path, _ in find_named(root, r"coords\.3368(\.txt)?"):
        eyes |= read_eye_table(path)
    return eyes


def _read_names(root: Path, pattern: str) -> list[str]:
    """The bare image names in the list that matches `pattern`; none if there is no such list."""
    lists = {
        path: sorted({bare_name(word) for word in read_text(path).split()})
        for path, _ in find_named(root, pattern)
    }
    first = next(iter(lists.values()), [])
    if any(names != first for names in lists.values()):
        raise InputError(f"{' and '.join(map(str, lists))} list different images: keep only one")
    return first
