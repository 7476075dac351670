import numpy as np
import pytest

import lglg
import reference


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float64, 1e-13)])
@pytest.mark.parametrize("seed", range(12))
def test_matches_reference(seed, dtype, tolerance):
    rng = np.random.default_rng(seed)
    count, block, stride = rng.integers(1, 14), rng.integers(1, 20), rng.integers(1, 25)
    channels = rng.normal(size=(count, *(block + rng.integers(0, 30, 2)))).astype(dtype)
    found = lglg.block_moments(channels, block, stride)
    for ours, expected in zip(found, reference.block_moments(channels, block, stride), strict=True):
        assert ours.dtype == dtype
        np.testing.assert_allclose(ours, expected, atol=tolerance)


def test_leftover_pixels_are_split_into_margins():
    columns = np.arange(13.0)[None, None, :].repeat(5, axis=1)
    mean, _ = lglg.block_moments(columns, 5)
    np.testing.assert_allclose(mean[:, 0], [3, 8])


def test_a_large_offset_does_not_cancel():
    channels = (np.random.default_rng(0).normal(size=(4, 15, 15)) + 1e4).astype(np.float32)
    _, expected = reference.block_moments(channels, 15)
    np.testing.assert_allclose(lglg.block_moments(channels)[1], expected, atol=1e-4)


def test_bad_stacks():
    with pytest.raises(lglg.InputError, match="smaller than a block"):
        lglg.block_moments(np.ones((2, 14, 30)))
    with pytest.raises(lglg.InputError, match="stack 0 holds NaN"):
        lglg.block_moments(np.full((2, 15, 15), np.nan))
