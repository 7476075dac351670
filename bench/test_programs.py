"""Whole processes: the command, and a C++ app."""

import json
import statistics
import subprocess
import sys
import timeit
from pathlib import Path

import cv2
import pytest

import lglg
import peers
from faces import faces, names

ENROLLED = 1196
COMMAND = Path(sys.executable).with_name("lglg")


def run(*words):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout


def python(script):
    return lambda: run(sys.executable, "-c", script)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """people/, both libraries' galleries of them, and a probe."""
    folder, images = tmp_path_factory.mktemp("programs"), faces(ENROLLED)
    for name, image in zip(names(ENROLLED), images, strict=True):
        (folder / "people" / name).mkdir(parents=True)
        cv2.imwrite(str(folder / "people" / name / "face.png"), image)
    run(COMMAND, "enroll", folder / "g.lglg", folder / "people", "--crops")
    peers.lbph(images).write(str(folder / "g.yml"))
    (probe,) = faces(1, first=10**6)
    cv2.imwrite(str(folder / "probe.png"), probe)
    probe.tofile(folder / "probe.raw")
    return folder


def test_help(race):
    race(
        "lglg --help",
        lambda: run(COMMAND, "--help"),
        python("import numpy"),
        "import numpy",
        "0.5x",
    )


@pytest.mark.parametrize("name", ["identify", "verify", "list", "check"])
def test_short_commands(race, name, folder):
    gallery, probe = folder / "g.lglg", folder / "probe.png"
    arguments = {"identify": [gallery, probe], "verify": [probe, probe, "--crops"]}.get(
        name, [gallery]
    )
    what = f"lglg {name}" if name == "verify" else f"lglg {name}, {ENROLLED:,} enrolled"
    target = "0.25x" if name == "identify" else ""
    race(
        what, lambda: run(COMMAND, name, *arguments), python("import numpy"), "import numpy", target
    )


def test_enroll_command(race, folder):
    def ours():
        (folder / "new.lglg").unlink(missing_ok=True)
        run(COMMAND, "enroll", folder / "new.lglg", folder / "people", "--crops", "-j", 1)

    theirs = python(
        "import cv2, glob, numpy as np\n"
        f"images = [cv2.imread(path, 0) for path in glob.glob('{folder}/people/*/*')]\n"
        "lbph = cv2.face.LBPHFaceRecognizer_create()\n"
        "lbph.train(images, np.arange(len(images)))\n"
        f"lbph.write('{folder}/new.yml')"
    )
    race(f"lglg enroll, {ENROLLED:,} files", ours, theirs, "an LBPH script", "2x", rounds=3)


def test_cpp_app(record, folder):
    package = run(COMMAND, "--cmake-dir").strip()
    source, build = Path(__file__).parent / "cpp", folder / "build"
    run("cmake", "-S", source, "-B", build, f"-Dlglg_DIR={package}", "-DCMAKE_BUILD_TYPE=Release")
    run("cmake", "--build", build)
    probe, gallery = cv2.imread(str(folder / "probe.png"), 0), lglg.Gallery.load(folder / "g.lglg")
    gallery.n_jobs, descriptor = 1, lglg.GLG()

    def lbph_from_cold():
        lbph = cv2.face.LBPHFaceRecognizer_create()
        lbph.read(str(folder / "g.yml"))
        lbph.predict(probe)

    others = {
        "load and first identify": (lbph_from_cold, 1, "LBPH", "20x"),
        "identify": (lambda: gallery.identify([probe]), 50, "Python", "1x"),
        "GLG": (lambda: descriptor.transform(probe), 50, "Python", "1x"),
    }
    rounds = [
        (
            json.loads(run(build / "timing", folder / "g.lglg", folder / "probe.raw")),
            {key: timeit.timeit(f, number=n) / n for key, (f, n, *_) in others.items()},
        )
        for _ in range(11)
    ]
    for key, (_, _, against, target) in others.items():
        ours, theirs = (
            statistics.median(times[key] for times in side) for side in zip(*rounds, strict=True)
        )
        record(f"C++: {key}", ours, theirs, against, target)
