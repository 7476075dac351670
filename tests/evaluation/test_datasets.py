import bz2
import io
from collections import Counter

import numpy as np
import pytest

from lglg.errors import ImageError, InputError
from lglg.evaluation import datasets
from lglg.evaluation.datasets.files import unwrap
from lglg.images import read_image

FERET_LISTS = {
    "nist": {"fa": "gallery.names", "fb": "probe_fafb_expression.names"},
    "csu": {"fa": "feret_gallery.srt", "fb": "fafb.srt"},
}


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def feret_names(pose, people=range(1, 9)):
    return [f"{person:05}{pose}001d_931230" for person in people]


@pytest.fixture
def feret_tree(tmp_path):
    for pose in ("fa", "fb", "ba", "hl"):
        for name in feret_names(pose):
            write(tmp_path / "cd1/images" / f"{name}.tif.bz2")
    return tmp_path


@pytest.fixture
def ar_tree(tmp_path):
    for shot in range(1, 27):
        for number in range(1, 5):
            write(tmp_path / f"M-{number:03}-{shot:02}.bmp")
        for number in range(1, 3):
            write(tmp_path / "dbf" / f"w-{number:03}-{shot}.raw")
    write(tmp_path / "M-009-01.bmp")  # came to one sitting only
    return tmp_path


@pytest.mark.parametrize("source", FERET_LISTS)
def test_feret_lists(feret_tree, source):
    for pose, name in FERET_LISTS[source].items():
        write(feret_tree / "lists" / name, "".join(f"{n}.sfi\n" for n in feret_names(pose)))
    write(feret_tree / "probe_dup_1_temporal.names", "00001ba001d_931230\n00002fa999_990101\n")
    write(feret_tree / "dup2.srt", " ".join(feret_names("ba", [1, 2])))
    protocol = datasets.feret(feret_tree)
    assert protocol.people == [f"{person:05}" for person in range(1, 9)]
    assert {name: len(probes) for name, probes in protocol.probes.items()} == {
        "fb": 8,
        "dup1": 2,
        "dup2": 2,
    }
    assert protocol.probes["fb"][1].path == feret_tree / "cd1/images/00002fb001d_931230.tif.bz2"
    assert [probe.path.exists() for probe in protocol.probes["dup1"]] == [True, False]


def test_feret_eyes_come_image_left_first_from_either_source(feret_tree):
    first, second, _ = names = feret_names("fa", [1, 2, 3])
    write(feret_tree / "gallery.names", "\n".join(names))
    write(feret_tree / "fafb.srt", "\n".join(feret_names("fb", [1])))
    write(feret_tree / f"{first}.gnd", "left_eye_coords= 160 181\nright_eye_coords= 95 180\n")
    write(feret_tree / "coords.3368", f"{second} 90 170 155 172 120 200 121 240\n")
    eyes = [sample.eyes for sample in datasets.feret(feret_tree).gallery]
    assert eyes == [((95, 180), (160, 181)), ((90, 170), (155, 172)), None]


def test_feret_lists_that_disagree_are_refused(feret_tree):
    write(feret_tree / "gallery.names", "\n".join(feret_names("fa")))
    write(feret_tree / "feret_gallery.srt", "\n".join(feret_names("fb")))
    with pytest.raises(InputError, match="keep only one"):
        datasets.feret(feret_tree)


@pytest.mark.parametrize(("setting", "occluded"), [(1, [0, 0, 8]), (2, [6, 0, 4])])
def test_feret_occlusion_settings(feret_tree, setting, occluded):
    protocol = datasets.feret_occlusion(feret_tree, setting)
    roles = protocol.train, protocol.gallery, protocol.probes["probes"]
    assert [len(samples) for samples in roles] == [12, 4, 8]
    assert [sum(bool(sample.occlusion) for sample in samples) for samples in roles] == occluded
    assert {sample.person for sample in protocol.train}.isdisjoint(protocol.people)


@pytest.mark.parametrize(
    ("setting", "trained", "probed"),
    [
        (1, [*range(1, 8), *range(14, 21)], [8, 9, 10, 11, 12, 13, 21, 22, 23, 24, 25, 26]),
        (2, range(1, 27), range(2, 27)),
    ],
)
def test_ar_settings(ar_tree, setting, trained, probed):
    def shots(samples):
        return Counter(int(sample.path.stem.split("-")[2]) for sample in samples)

    protocol = datasets.ar(ar_tree, setting)
    assert [person[0] for person in protocol.people] == ["M", "M", "W"]
    assert shots(protocol.gallery) == {1: 3}
    assert shots(protocol.train) == dict.fromkeys(trained, 3)
    assert shots(protocol.probes["probes"]) == dict.fromkeys(probed, 3)
    assert {sample.person for sample in protocol.train}.isdisjoint(protocol.people)


def test_eyes_from_a_table(ar_tree):
    protocol = datasets.ar(ar_tree, 1)
    write(ar_tree / "eyes.txt", f"{protocol.gallery[0].path.name} 300 270 400 272\n")
    located = datasets.with_eyes(protocol, ar_tree / "eyes.txt")
    assert [sample.eyes for sample in located.gallery] == [((300, 270), (400, 272)), None, None]


def test_raw_is_planar_rgb(tmp_path):
    planes = np.random.default_rng(0).integers(0, 256, (3, 576, 768), np.uint8)
    planes.tofile(tmp_path / "m-001-1.raw")
    assert np.array_equal(read_image(unwrap(tmp_path / "m-001-1.raw")), np.dstack(planes))


def test_bz2_is_unpacked(tmp_path, draw):
    draw("a", 0).save(buffer := io.BytesIO(), "TIFF", compression="tiff_lzw")
    (tmp_path / "a.tif.bz2").write_bytes(bz2.compress(buffer.getvalue()))
    assert np.array_equal(read_image(unwrap(tmp_path / "a.tif.bz2")), draw("a", 0))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("short.raw", b"123"),
        ("foreign.tif.bz2", b"123"),
        ("cut.tif.bz2", bz2.compress(b"123")[:-5]),
        ("text.tif.bz2", bz2.compress(b"123")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_wrappers_are_named(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ImageError, match=name):
        read_image(unwrap(tmp_path / name))


def test_orl_counts_shots_as_numbers(lay_out):
    protocol = datasets.orl(lay_out("orl", ["s1", "s2"], [1, 2, 10]), enrolled=2)
    assert [sample.path.stem for sample in protocol.gallery] == ["1", "2", "1", "2"]


def test_yaleb_subsets(tmp_path):
    lights = ["+000E+00", "+005E-10", "-025E+00", "+050E+00", "-070E+45", "+130E+20"]
    for light in lights:
        write(tmp_path / f"yaleB01/yaleB01_P00A{light}.pgm")
    write(tmp_path / "yaleB01/yaleB01_P00_Ambient.pgm")
    protocol = datasets.yaleb(tmp_path)
    assert [*protocol.probes] == ["light1", "light2", "light3", "light4", "light5"]
    assert [sample.path.stem[-8:] for sample in protocol.samples] == lights


@pytest.mark.parametrize("read", [datasets.orl, datasets.yaleb, datasets.feret])
def test_the_wrong_folder_is_told_what_to_hold(tmp_path, read):
    with pytest.raises(InputError, match="such as"):
        read(tmp_path)


def test_real_yaleb_has_the_published_subsets(real_faces):
    protocol = datasets.yaleb(real_faces / "yaleb")
    assert len(protocol.gallery) == 38
    assert [len(probes) for probes in protocol.probes.values()] == [225, 456, 455, 526, 714]
