"""The ORL faces (Samaria & Harter 1994): s1/1.pgm to s40/10.pgm."""

from pathlib import Path

from lglg.errors import InputError
from lglg.evaluation.datasets.files import IMAGE_SUFFIX, find_named
from lglg.evaluation.protocol import Protocol, Sample, enroll_first


def orl(root: Path | str, enrolled: int = 1) -> Protocol:
    """Enrol each person's first `enrolled` images by number, and probe with the others."""
    found = sorted((int(m[1]), path) for path, m in find_named(Path(root), rf"(\d+){IMAGE_SUFFIX}"))
    if not found:
        raise InputError(f"{root}: no ORL images, such as s1/1.pgm")
    return enroll_first(
        (Sample(path, path.parent.name, is_crop=True) for _, path in found), enrolled
    )
