from pathlib import Path

import numpy as np
import pytest

from lglg.errors import InputError
from lglg.evaluation import Design, Occlusion, Protocol, Sample, split
from lglg.evaluation.occlusion import KINDS

SAMPLES = [Sample(Path(f"{person}/{shot}.png"), person) for person in "abcdef" for shot in range(4)]
GREY = np.full((100, 80), 160, np.uint8)


def people(samples):
    return {sample.person for sample in samples}


def test_a_split_is_a_seeded_partition():
    protocol = split(SAMPLES, enrolled=3, seed=1)
    assert [sample.person for sample in protocol.gallery] == sorted("abcdef" * 3)
    assert {*protocol.probes["probes"]} == {*SAMPLES} - {*protocol.gallery}
    assert protocol == split(SAMPLES, 3, seed=1) != split(SAMPLES, 3, seed=2)


def test_training_people_are_neither_enrolled_nor_probed():
    protocol = split(SAMPLES).with_training_people(0.5)
    assert len(protocol.train) == 12
    assert people(protocol.gallery) == people(protocol.probes["probes"])
    assert people(protocol.gallery) == {*"abcdef"} - people(protocol.train)


def test_strangers_are_only_probed():
    protocol = Protocol(SAMPLES[::4], {"probes": SAMPLES[1::4]}, SAMPLES[2::4]).with_strangers(
        1 / 3
    )
    assert len(protocol.people) == 4
    assert people(protocol.train) == people(protocol.gallery)
    assert len(protocol.probes["probes"]) == 6


def test_occlusion_leaves_the_gallery_clear():
    protocol = split(SAMPLES, 2).with_occluded_probes(Occlusion("block"))
    protocol = protocol.with_occluded_training(Occlusion("mask"))
    assert not any(sample.occlusion for sample in protocol.gallery)
    assert sum(bool(sample.occlusion) for sample in protocol.train) == 6
    assert len({sample.occlusion.seed for sample in protocol.probes["probes"]}) == 12


def test_both_spellings_of_an_accent_are_one_person():
    assert Sample(Path("x"), "Zoe\u0308").person == "Zo\u00eb"


@pytest.mark.parametrize("kind", KINDS)
def test_occlusion_is_seeded_and_copies(kind):
    occluded = Occlusion(kind, seed=3).apply(GREY)
    assert 0.1 < (occluded != GREY).mean() <= 0.5
    assert np.array_equal(occluded, Occlusion(kind, seed=3).apply(GREY))
    assert kind == "lower-half" or not np.array_equal(occluded, Occlusion(kind, 4).apply(GREY))


@pytest.mark.parametrize("cover", [0.1, 0.4, 0.8])
def test_a_block_hides_its_share_and_the_same_place_at_any_size(cover):
    small, large = (
        Occlusion("block", 5, cover).apply(np.zeros(size, np.uint8)) > 0
        for size in [(100, 80), (200, 160)]
    )
    assert small.mean() == pytest.approx(cover, abs=0.015)
    assert (small == large[::2, ::2]).mean() > 0.97


@pytest.mark.parametrize(
    ("kind", "hidden", "shown"),
    [("hat", 10, 50), ("sunglasses", 35, 70), ("mask", 75, 35), ("lower-half", 50, 49)],
)
def test_each_kind_hides_its_own_rows(kind, hidden, shown):
    column = (Occlusion(kind).apply(GREY) != GREY)[:, 22]
    assert column[hidden]
    assert not column[shown]


def test_repeats_use_consecutive_seeds(lay_out):
    folder = lay_out("all", "abc", range(4))
    first, second = Design(data=folder, seed=7, repeats=2).protocols()
    assert [*first.probes, *second.probes] == ["seed 7", "seed 8"]
    assert second.gallery == Design(data=folder, seed=8).protocols()[0].gallery != first.gallery


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"probes": None}, "both --gallery and --probes"),
        ({"repeats": 2}, "nothing here depends on the seed"),
        ({"enrolled": 2}, "--enrolled has no effect"),
        ({"subsets": ["dup2"]}, "no probe set 'dup2'"),
        ({"occlude": "scarf"}, "choose from block"),
        ({"occlude": "block", "cover": 40}, "such as 0.4"),
        ({"strangers": 25}, "between 0 and 1"),
    ],
)
def test_bad_designs_are_refused(gallery, probes, options, cause):
    with pytest.raises(InputError, match=cause):
        Design(**{"gallery": gallery, "probes": probes} | options).protocols()


def test_unusable_splits_are_refused():
    with pytest.raises(InputError, match="none is left"):
        split(SAMPLES, enrolled=4)
    with pytest.raises(InputError, match="same name on both sides"):
        Protocol(SAMPLES[:4], {"probes": SAMPLES[4:]})
