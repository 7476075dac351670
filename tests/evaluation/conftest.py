"""Generated faces: each person is a smooth random pattern, and each image adds noise to it."""

import os
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


def _draw(person: str, shot: int, size: tuple[int, int] = (48, 56)) -> Image.Image:
    seed = zlib.crc32(person.encode())
    pattern = np.random.default_rng(seed).uniform(40, 215, (12, 12)).astype(np.float32)
    face = np.asarray(Image.fromarray(pattern).resize(size))
    noise = np.random.default_rng([seed, shot]).normal(0, 2, face.shape)
    return Image.fromarray((face + noise).clip(0, 255).astype(np.uint8))


@pytest.fixture
def draw() -> Callable[..., Image.Image]:
    return _draw


@pytest.fixture
def lay_out(tmp_path: Path) -> Callable[..., Path]:
    """Makes tmp_path/NAME/PERSON/SHOT.png."""

    def make(name: str, people: list[str] | str, shots: list[int] | range) -> Path:
        for person in people:
            (tmp_path / name / person).mkdir(parents=True, exist_ok=True)
            for shot in shots:
                _draw(person, shot).save(tmp_path / name / person / f"{shot}.png")
        return tmp_path / name

    return make


@pytest.fixture
def gallery(lay_out: Callable[..., Path]) -> Path:
    return lay_out("gallery", "abcd", [0])


@pytest.fixture
def probes(lay_out: Callable[..., Path]) -> Path:
    return lay_out("probes", "abcd", [1, 2])


@pytest.fixture
def real_faces() -> Path:
    if "LGLG_FACES" not in os.environ:
        pytest.skip("LGLG_FACES does not name a folder with orl/ and yaleb/")
    return Path(os.environ["LGLG_FACES"])
