import numpy as np
import pytest

import lglg
import reference

BANKS = [
    {},
    {"orientations": 1, "scales": 1, "window": 1},
    {"orientations": 5, "scales": 2, "window": 8},
    {"orientations": 6, "scales": 3, "window": 11, "sigma": 0.8 * np.pi, "kmax": 1.1},
    {"orientations": 4, "scales": 2, "window": 49, "sigma": 2 * np.pi},
]


@pytest.mark.parametrize("bank", BANKS)
def test_kernels_match_the_formula(bank):
    expected = reference.gabor_kernels(**bank)
    np.testing.assert_allclose(lglg.GaborBank(**bank).kernels(), expected, atol=1e-14)


@pytest.mark.parametrize("convolution", ["auto", "direct", "fft"])
@pytest.mark.parametrize("shape", [(37, 50), (3, 7), (210, 19)])
@pytest.mark.parametrize("bank", BANKS)
def test_responses_match_reference(bank, shape, convolution):
    image = np.random.default_rng(0).normal(size=shape)
    found = lglg.GaborBank(**bank, convolution=convolution).transform(image)
    expected = reference.gabor(image, **bank)
    assert found.dtype == np.complex64
    np.testing.assert_allclose(found, expected, atol=2e-5 * max(np.abs(expected).max(), 0.1))


def test_an_impulse_gives_the_kernels_unflipped():
    image = np.zeros((21, 21))
    image[10, 10] = 1
    bank = lglg.GaborBank()
    np.testing.assert_allclose(bank.transform(image)[:, 6:15, 6:15], bank.kernels(), atol=1e-7)


def test_keeps_leading_axes():
    assert lglg.GaborBank(2, 3).transform(np.ones((2, 5, 8, 9))).shape == (2, 5, 6, 8, 9)


@pytest.mark.parametrize(
    "bad",
    [
        {"window": 0},
        {"window": 2.5},
        {"window": 5000},
        {"scales": -1},
        {"sigma": 0},
        {"sigma": np.nan},
        {"convolution": "fast"},
    ],
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(lglg.InputError, match=next(iter(bad))):
        lglg.GaborBank(**bad).transform(np.ones((9, 9)))
