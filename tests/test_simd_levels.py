"""The instruction set is fixed for the life of a process, so each one gets a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import lglg


def run(level, *arguments):
    environment = {**os.environ, "LGLG_SIMD": level}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=False
    )


@pytest.mark.parametrize(
    "level", [name for name in lglg.simd_levels() if name != lglg.simd_level()]
)
def test_the_kernels_pass_at_every_other_level(level):
    assert run(level, "-c", "import lglg; print(lglg.simd_level())").stdout.strip() == level
    result = run(level, "-m", "pytest", "-q", "-x", str(Path(__file__).parent / "kernels"))
    assert result.returncode == 0, result.stdout


def test_an_unknown_level_is_an_error():
    result = run("avx3", "-c", "import lglg; lglg.simd_level()")
    assert "LGLG_SIMD is 'avx3'" in result.stderr
