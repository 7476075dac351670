"""Matrix functions and distances, against pyRiemann."""

import numpy as np
import pytest
from pyriemann.geometry import base
from pyriemann.geometry.distance import pairwise_distance

import lglg
import peers
from faces import faces
from lglg import spd

each_dtype = pytest.mark.parametrize("dtype", ["float32", "float64"])


def covariances(count, d, dtype, seed=0):
    samples = np.random.default_rng(seed).normal(size=(count, d, 2 * d))
    return (samples @ samples.transpose(0, 2, 1) / (2 * d)).astype(dtype)


@each_dtype
@pytest.mark.parametrize(
    ("count", "d"), [(1000, 3), (1000, 10), (1, 33), (200, 33), (200, 48), (50, 100), (8, 300)]
)
def test_logm(race, count, d, dtype):
    S = covariances(count, d, dtype)
    target = "8x" if (count, d, dtype) == (200, 33, "float32") else "1x" if d <= 48 else ""
    what = f"logm, {count} of {d}x{d}, {dtype}"
    race(what, lambda: spd.logm(S), lambda: base.logm(S), "pyRiemann", target)


@each_dtype
def test_logm_by_eigen_alone(race, dtype):
    S = covariances(200, 33, dtype)
    what = f"logm, 200 of 33x33, {dtype}, solver eigen"
    race(what, lambda: spd.logm(S, solver="eigen"), lambda: base.logm(S), "pyRiemann")


def test_gaussians_of_a_face(race):
    mean, cov = lglg.block_moments(np.abs(lglg.GaborBank().transform(lglg.tan_triggs(faces(1)[0]))))
    race(
        "embed_gaussian, a face's 100 blocks",
        lambda: spd.embed_gaussian(mean, cov, 0.1),
        lambda: base.logm(peers.gaussian_matrices(mean, cov)),
        "pyRiemann",
        "8x",
    )


@each_dtype
@pytest.mark.parametrize("name", ["sqrtm", "expm"])
def test_other_functions(race, name, dtype):
    S, ours, theirs = covariances(200, 33, dtype), getattr(spd, name), getattr(base, name)
    race(f"{name}, 200 of 33x33, {dtype}", lambda: ours(S), lambda: theirs(S), "pyRiemann", "2x")


@each_dtype
@pytest.mark.parametrize("metric", ["riemann", "logeuclid"])
def test_distances(race, metric, dtype):
    A, B = covariances(200, 40, dtype), covariances(200, 40, dtype, 1)
    expected = pairwise_distance(A[:20].astype(float), B.astype(float), metric=metric)
    tolerance = 1e-3 if dtype == "float32" else 1e-8
    np.testing.assert_allclose(spd.pairwise_distance(A[:20], B, metric), expected, 0, tolerance)
    race(
        f"{metric} distances, 200 x 200 of 40x40, {dtype}",
        lambda: spd.pairwise_distance(A, B, metric),
        lambda: pairwise_distance(A, B, metric=metric),
        "pyRiemann",
        "4x" if (metric, dtype) == ("riemann", "float32") else "2x",
        rounds=3,
    )
