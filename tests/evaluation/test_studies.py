import numpy as np
import pytest

from lglg.errors import InputError
from lglg.evaluation import datasets, occlusion_effect, reconstruct
from lglg.evaluation.studies import relative_change


def test_equation_4_by_hand():
    first = np.exp(1j * np.array([[0.5, 1, 1.5, 2]]))
    second = first * np.exp(1j * np.array([0, np.pi / 3, 0, 0]))  # the cosines sum to 3.5
    assert relative_change(first, second, second * [1, 1, 0, 0]) == pytest.approx([2 / 3.5])


def test_hiding_half_of_near_twins_halves_their_similarity(probes):
    effect = occlusion_effect(datasets.read_folder(probes, crops=True))
    assert effect.pairs == 4
    assert len(effect.means) == 9
    assert effect.means["gradient orientation"] == pytest.approx(0.5, abs=0.05)


def test_all_components_rebuild_the_occluded_faces_and_one_rebuilds_the_clear(lay_out):
    samples = datasets.read_person(lay_out("one", "a", range(12)))
    for stages in reconstruct(samples, occluded=6, components=11).representations.values():
        assert np.abs(stages.rebuilt - stages.occluded).max() < 1e-3 * np.abs(stages.clear).max()
    errors = reconstruct(samples, occluded=6, components=1).representations["magnitude"].errors
    assert errors["rebuilt"] < errors["occluded"]


def test_too_few_images_are_refused(gallery):
    with pytest.raises(InputError, match="pair"):
        occlusion_effect(datasets.read_folder(gallery, crops=True))
    with pytest.raises(InputError, match="too few"):
        reconstruct(datasets.read_person(gallery))
