"""GLG and each of its stages."""

import numpy as np
import pytest

import lglg
import peers
from faces import faces

STACK = "library stack"


@pytest.mark.parametrize(
    ("width", "height", "parameters", "target"),
    [
        (150, 150, {}, "12x"),
        (92, 112, {}, "6x"),
        (168, 192, {}, "6x"),
        (512, 512, {}, "6x"),
        (150, 150, {"scales": 5, "block": 13}, "6x"),
        (47, 61, {}, "2x"),
        (233, 171, {"window": 31}, "2x"),
        (131, 149, {"stride": 5}, "2x"),
        (150, 150, {"scales": 3}, "2x"),
        (150, 150, {"scales": 6}, "2x"),
        (150, 150, {"solver": "eigen"}, ""),
        (150, 150, {"convolution": "fft"}, ""),
    ],
)
def test_glg(race, width, height, parameters, target):
    images, ours = faces(4, height, width), lglg.GLG(**parameters)
    kernels = lglg.GaborBank(scales=ours.scales, window=ours.window).kernels()
    theirs = peers.library_stack(kernels, (height, width), ours.block, ours.stride)
    found, expected = ours.transform(images[0]), theirs(images[0])
    assert np.linalg.norm(found - expected) < 1e-2 * np.linalg.norm(expected)
    changes = "".join(f", {key} {value}" for key, value in parameters.items())
    race(
        f"GLG, 4 calls, {width}x{height}{changes}",
        lambda: [ours.transform(image) for image in images],
        lambda: [theirs(image) for image in images],
        STACK,
        target,
    )


def test_glg_batch(race):
    images = faces(1000)
    theirs = peers.library_stack(lglg.GaborBank().kernels(), images.shape[1:])
    ours = lglg.GLG().transform
    race(
        "GLG, batch of 1,000", lambda: ours(images), lambda: [*map(theirs, images)], STACK, "12x", 3
    )


def test_two_threads(race):
    images = faces(400)
    two, one = (lglg.GLG(n_jobs=jobs).transform for jobs in (2, 1))
    race("GLG, batch of 400, two threads", lambda: two(images), lambda: one(images), "one", "1.7x")


def test_tan_triggs(race):
    (image,) = faces(1)
    race(
        "tan_triggs", lambda: lglg.tan_triggs(image), lambda: peers.tan_triggs(image), "SciPy", "2x"
    )


@pytest.mark.parametrize("convolution", ["direct", "fft"])
@pytest.mark.parametrize("window", [9, 31, 101])
def test_gabor(race, window, convolution):
    image = peers.tan_triggs(faces(1)[0])
    bank = lglg.GaborBank(window=window, convolution=convolution)
    kernels = bank.kernels()
    by_fft = peers.gabor_by_fft(kernels, image.shape)
    peer = (lambda: peers.gabor_by_sgemm(image, kernels)) if window == 9 else lambda: by_fft(image)
    against = "im2col + sgemm" if window == 9 else "scipy.fft"
    race(f"GaborBank, window {window}, {convolution}", lambda: bank.transform(image), peer, against)


def test_block_moments(race):
    channels = np.abs(lglg.GaborBank().transform(faces(1)[0]))
    ours, theirs = lglg.block_moments, peers.block_moments
    race("block_moments", lambda: ours(channels), lambda: theirs(channels, 15), "matmul", "2x")
