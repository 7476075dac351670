import numpy as np
import pytest

import lglg
import reference


@pytest.mark.parametrize("shape", [(48, 40), (33, 17), (5, 70), (2, 3)])
def test_matches_reference(shape):
    image = reference.texture(0, *shape)
    np.testing.assert_allclose(lglg.tan_triggs(image), reference.tan_triggs(image), atol=1e-3)


def test_flat_areas_do_not_set_the_scale():
    image = np.full((60, 60), 200.0)
    image[:20, :20] = reference.texture(1, 20, 20)
    np.testing.assert_allclose(lglg.tan_triggs(image), reference.tan_triggs(image), atol=5e-3)


@pytest.mark.parametrize("level", [0, 1, 255])
def test_even_images_give_zeros(level):
    assert np.abs(lglg.tan_triggs(np.full((20, 21), level))).max() < 1e-6


@pytest.mark.parametrize("gain", [1e-9, 1 / 255, 257, 1e9])
def test_ignores_gain(gain):
    image = reference.texture(2)
    np.testing.assert_allclose(lglg.tan_triggs(image * gain), lglg.tan_triggs(image), atol=1e-3)


@pytest.mark.parametrize("leading", [(), (0,), (3,), (2, 3)])
def test_keeps_leading_axes(leading):
    images = np.random.default_rng(0).integers(0, 256, (*leading, 12, 10))
    assert lglg.tan_triggs(images).shape == images.shape


@pytest.mark.parametrize(
    ("value", "cause"), [(np.nan, "NaN"), (np.inf, "infinity"), (-1, "negative"), (1e30, "limit")]
)
def test_bad_pixels_name_their_image(value, cause):
    images = np.ones((4, 9, 9))
    images[2, 8, 8] = value
    with pytest.raises(lglg.ImageError, match=f"image 2.*{cause}"):
        lglg.tan_triggs(images, n_jobs=2)


@pytest.mark.parametrize(
    ("images", "cause"),
    [
        (np.ones(5), "shape"),
        (np.ones((3, 0)), "empty"),
        (np.ones((40, 40, 3)), "colour"),
        (np.ones((4, 4), complex), "real"),
        ([np.ones((4, 4)), np.ones((5, 4))], "one shape"),
    ],
)
def test_bad_arrays(images, cause):
    with pytest.raises(lglg.InputError, match=cause):
        lglg.tan_triggs(images)
