"""The built extension gives exactly what lglg's Python functions give. See .ci/embedding."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import geometry
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import lglg
from lglg import spd


@pytest.fixture(params=[np.float32, np.float64])
def matrices(request):
    samples = np.random.default_rng(0).normal(size=(20, 6, 30))
    return (samples @ samples.swapaxes(1, 2) / 30).astype(request.param)


@pytest.mark.parametrize("block", [15, 22])
def test_descriptor(block):
    paths = sorted(Path(os.environ["LGLG_FACES"], "orl", "s1").glob("*.pgm"))
    faces = np.array([Image.open(path) for path in paths], np.float32)
    assert_array_equal(geometry.describe(faces, block), lglg.GLG(block=block).fit_transform(faces))


def test_matrix_functions(matrices):
    mean = spd.expm(spd.logm(matrices).mean(axis=0))
    assert_array_equal(geometry.log_euclidean_mean(matrices), mean, strict=True)
    assert_array_equal(geometry.roots(matrices), spd.sqrtm(matrices), strict=True)


def test_embedding(matrices):
    gaussians = matrices[:, 0].copy(), matrices, 0.1
    assert_array_equal(geometry.embed(*gaussians), spd.embed_gaussian(*gaussians), strict=True)


@pytest.mark.parametrize("metric", ["riemann", "logeuclid"])
def test_distances(matrices, metric):
    a, b = matrices[:7], matrices[7:]
    expected = spd.pairwise_distance(a, b, metric)
    assert_array_equal(geometry.distances(a, b, metric == "riemann"), expected, strict=True)


def test_bad_parameters_come_back_as_a_code_and_a_message():
    with pytest.raises(ValueError, match="block"):
        geometry.describe(np.ones((1, 20, 20), np.float32), block=40)


def test_each_thread_gets_its_own_message(matrices):
    def fail_at(index):
        spoilt = matrices.copy()
        spoilt[index] *= -1
        with pytest.raises(ValueError, match=rf"\b{index}\b.*positive definite"):
            geometry.roots(spoilt)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fail_at, 10 * list(range(len(matrices)))))
