import numpy as np
import pytest
from PIL import Image

import lglg
import reference
from lglg.crops import crop, pixels


def scaled(image):
    return image * (255 / image.max())


@pytest.mark.parametrize("size", [(48, 40), (135, 120), (17, 33), (9, 90)])
def test_resizing_is_pillows_bilinear_filter_in_floating_point(size):
    image = reference.texture(0).astype(np.float32)
    expected = np.asarray(Image.fromarray(image).resize(size[::-1], Image.Resampling.BILINEAR))
    np.testing.assert_allclose(crop(image, size), np.sqrt(255 * scaled(expected)), atol=0.51)


def test_deep_shadow_keeps_every_grey_level():
    image = np.tile(np.r_[0:40, 255].astype(np.uint8), (20, 1))
    np.testing.assert_array_equal(np.rint(pixels(crop(image, image.shape))), image)


def test_colour_is_weighted_as_in_bt601():
    rgb = np.dstack([reference.texture(seed) for seed in range(3)])
    difference = crop(rgb, (48, 40)).astype(int) - crop(rgb @ [0.299, 0.587, 0.114], (48, 40))
    assert np.abs(difference).max() <= 1


@pytest.mark.parametrize(("left", "right"), [((60, 70), (110, 70)), ((50, 120), (150, 60))])
def test_alignment_puts_the_eyes_in_one_place(left, right):
    y, x = np.indices((200, 220))
    image = sum(np.exp(-((x - a) ** 2 + (y - b) ** 2) / 18) for a, b in (left, right))
    face = pixels(crop(image, (100, 100), (left, right)))
    rows, columns = np.indices(face.shape)
    for half, expected in ((np.s_[:, :50], (34.5, 45.5)), (np.s_[:, 50:], (64.5, 45.5))):
        centre = [np.average(axis[half], weights=face[half]) for axis in (columns, rows)]
        np.testing.assert_allclose(centre, expected, atol=0.1)


@pytest.mark.parametrize(
    ("eyes", "cause"),
    [
        (((30, 20), (10, 20)), "swapped"),
        (((10, 20), (10, 20)), "apart"),
        (((10, 20), (300, 20)), "outside"),
        (((np.nan, 20), (30, 20)), "outside"),
    ],
)
def test_impossible_eyes(eyes, cause):
    with pytest.raises(lglg.ImageError, match=cause):
        crop(reference.texture(0), (32, 32), eyes)
