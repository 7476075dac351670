import numpy as np
import pytest

import lglg
import reference


def worst_block_error(image, **parameters):
    maths = {k: v for k, v in parameters.items() if k not in ("convolution", "solver")}
    expected = reference.glg_blocks(image, **maths)
    found = lglg.GLG(**parameters).fit_transform(image[None])
    return reference.worst_error(found.reshape(expected.shape), expected)


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"solver": "eigen"},
        {"convolution": "fft"},
        {"scales": 5, "block": 13},
        {"block": 12, "stride": 5, "orientations": 6},
        {"block": 9, "stride": 14, "window": 31, "scales": 2},
        {"block": 20, "ridge": 0.0},
        {"block": 4, "ridge": 1e-4},
    ],
)
@pytest.mark.parametrize("shape", [(47, 38), (21, 420), (290, 20)])
def test_matches_reference(shape, parameters):
    assert worst_block_error(reference.texture(0, *shape), **parameters) < 1e-3


@pytest.mark.parametrize(
    "image",
    [
        np.zeros((30, 30)),
        np.indices((45, 45)).sum(axis=0) % 2 * 255.0,
        np.tile(np.repeat([0.0, 255.0], 2), (45, 12)),
        np.pad(np.full((9, 9), 255.0), 25),
    ],
    ids=["black", "checks", "stripes", "spot"],
)
def test_extreme_images(image):
    assert worst_block_error(image) < 1e-3


def test_a_result_depends_on_neither_batch_nor_threads():
    images = np.array([reference.texture(seed) for seed in range(7)])
    alone = [lglg.GLG().transform(image) for image in images]
    assert np.array_equal(lglg.GLG(n_jobs=3).transform(images), alone)


def test_dimension():
    assert lglg.GLG().transform(np.ones((2, 150, 150))).shape == (2, 56_100)
    assert lglg.GLG().transform(np.ones((0, 30, 15))).shape == (0, 2 * 561)


def test_errors_name_the_item_and_the_cause():
    images = np.array([reference.texture(0), np.zeros((48, 40))])
    with pytest.raises(lglg.ImageError, match=r"image 1: .*block 0 .*larger ridge"):
        lglg.GLG(ridge=0).transform(images)
    with pytest.raises(lglg.ImageError, match="40x14 pixels is smaller than a block of 15x15"):
        lglg.GLG().transform(images[:, :14])
    with pytest.raises(lglg.InputError, match="ridge"):
        lglg.GLG(ridge=-1).transform(images)
