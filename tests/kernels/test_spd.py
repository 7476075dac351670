import numpy as np
import pytest

import lglg
import reference
from lglg import spd
from reference import random_spd, worst_error

MATRIX = (-2, -1)
TOLERANCE = {np.float32: 1e-4, np.float64: 1e-11}
FUNCTIONS = {spd.logm: np.log, spd.sqrtm: np.sqrt, spd.expm: np.exp}

each_dtype = pytest.mark.parametrize("dtype", TOLERANCE)
each_solver = pytest.mark.parametrize("solver", ["auto", "eigen"])
each_function = pytest.mark.parametrize("function", FUNCTIONS)
each_metric = pytest.mark.parametrize("metric", ["riemann", "logeuclid"])


@each_dtype
@each_solver
@each_function
@pytest.mark.parametrize("d", [1, 2, 3, 4, 7, 16, 33, 48, 70])
def test_matches_reference(d, function, solver, dtype):
    S = random_spd(np.random.default_rng(d), 19, d)
    S = (reference.matrix_function(np.log, S) if function is spd.expm else S).astype(dtype)
    found = function(S, solver=solver)
    assert found.dtype == dtype
    assert np.array_equal(found, found.transpose(0, 2, 1))
    expected = reference.matrix_function(FUNCTIONS[function], S)
    assert worst_error(found, expected, MATRIX) < TOLERANCE[dtype]


@each_solver
@pytest.mark.parametrize("d", [2, 5, 33])
@pytest.mark.parametrize("condition", [1, 1.001, 10, 1e3, 1e4, 1e5, 1e6])
@pytest.mark.parametrize("function", [spd.logm, spd.sqrtm])
def test_float32_stays_accurate_when_ill_conditioned(function, condition, d, solver):
    S = random_spd(np.random.default_rng(0), 40, d, condition, np.float32)
    expected = reference.matrix_function(FUNCTIONS[function], S)
    assert worst_error(function(S, solver=solver), expected, MATRIX) < 2e-4


@pytest.mark.parametrize("condition", [1e6, 1e10, 1e14])
def test_float64_loses_no_more_than_the_conditioning(condition):
    S = random_spd(np.random.default_rng(0), 9, 12, condition)
    expected = reference.matrix_function(np.log, S)
    assert worst_error(spd.logm(S), expected, MATRIX) < 1e-16 * condition


@each_dtype
@pytest.mark.parametrize("scale", [1e-30, 1e-12, 1, 1e12, 1e30])
def test_diagonal_matrices_at_any_scale(scale, dtype):
    values = (np.array([1, 4, 4, 9, 0.5]) * scale).astype(dtype)
    tolerance = TOLERANCE[dtype] / 10
    for function in (spd.logm, spd.sqrtm):
        expected = np.diag(FUNCTIONS[function](values))
        assert worst_error(function(np.diag(values)), expected, MATRIX) < tolerance


@each_dtype
def test_log_of_identity_is_zero(dtype):
    assert np.abs(spd.logm(np.eye(33, dtype=dtype))).max() < 4 * np.finfo(dtype).eps


@each_dtype
@pytest.mark.parametrize("spread", [0.01, 3, 25, 80])
def test_expm_of_indefinite_matrices(spread, dtype):
    S = np.random.default_rng(0).normal(size=(9, 8, 8))
    S = S + S.transpose(0, 2, 1)
    S = (S * spread / np.linalg.norm(S, 2, MATRIX, keepdims=True)).astype(dtype)
    expected = reference.matrix_function(np.exp, S)
    assert worst_error(spd.expm(S), expected, MATRIX) < TOLERANCE[dtype]


@each_dtype
def test_inverses(dtype):
    S = random_spd(np.random.default_rng(1), 10, 9, dtype=dtype)
    root = spd.sqrtm(S)
    assert worst_error(root @ root, S, MATRIX) < TOLERANCE[dtype]
    assert worst_error(spd.expm(spd.logm(S)), S, MATRIX) < TOLERANCE[dtype]


@each_dtype
@each_function
def test_a_result_depends_on_neither_batch_nor_threads(function, dtype):
    rng = np.random.default_rng(2)
    S = np.concatenate([random_spd(rng, 1, 20, 10 ** rng.uniform(0, 6)) for _ in range(150)])
    S = (reference.matrix_function(np.log, S) if function is spd.expm else S).astype(dtype)
    assert np.array_equal(function(S, n_jobs=3), [function(matrix) for matrix in S])


@each_dtype
@each_solver
@pytest.mark.parametrize("d", [1, 2, 32])
@pytest.mark.parametrize("mean_scale", [0, 1, 30])
def test_embed_gaussian(mean_scale, d, solver, dtype):
    rng = np.random.default_rng(3)
    mean = (rng.normal(size=(2, 5, d)) * mean_scale).astype(dtype)
    cov = random_spd(rng, 10, d, dtype=dtype).reshape(2, 5, d, d)
    found = spd.embed_gaussian(mean, cov, 0.1, solver=solver)
    error = worst_error(found, reference.embed_gaussian(mean, cov, 0.1), MATRIX)
    assert error < max(TOLERANCE[dtype], 1e-8)


def test_a_ridge_makes_a_zero_covariance_usable():
    mean, cov = np.zeros(2), np.zeros((2, 2))
    np.testing.assert_allclose(spd.embed_gaussian(mean, cov, np.e**2), np.diag([1, 1, 0]), 0, 1e-12)
    with pytest.raises(lglg.InputError, match="covariance 0 is not positive definite"):
        spd.embed_gaussian(mean, cov)


@each_dtype
@pytest.mark.parametrize(("d", "condition"), [(1, 1), (3, 10), (7, 1e5), (40, 100), (40, 1e4)])
def test_distances_match_reference(d, condition, dtype):
    rng = np.random.default_rng(4)
    A, B = random_spd(rng, 5, d, condition, dtype), random_spd(rng, 19, d, condition, dtype)
    rtol = 1e-4 if dtype is np.float32 else 1e-7
    np.testing.assert_allclose(spd.pairwise_distance(A, B), reference.riemann(A, B), rtol)
    logs = [reference.matrix_function(np.log, S) for S in (A, B)]
    expected = np.linalg.norm(logs[0][:, None] - logs[1][None], axis=MATRIX)
    np.testing.assert_allclose(spd.pairwise_distance(A, B, "logeuclid"), expected, rtol)


def test_riemann_between_far_apart_matrices():
    A = np.diag([1e-7, 1.0, 1e7])[None]
    expected = np.sqrt(2) * np.log(1e14)
    np.testing.assert_allclose(spd.pairwise_distance(A, np.linalg.inv(A)), [[expected]])


@each_dtype
@each_metric
def test_distances_are_a_metric(metric, dtype):
    S = random_spd(np.random.default_rng(5), 70, 12, 1e4, dtype)
    D = spd.pairwise_distance(S, metric=metric, n_jobs=2)
    assert np.diag(D).max() < TOLERANCE[dtype]
    np.testing.assert_allclose(D, D.T, 1e-4, TOLERANCE[dtype])
    assert (D[:, None, :] <= D[:, :, None] + D[None] + 1e-3).all()
    assert np.array_equal(D[51:52, 7:20], spd.pairwise_distance(S[51:52], S[7:20], metric))


def test_riemann_is_affine_invariant():
    rng = np.random.default_rng(6)
    S, W = random_spd(rng, 6, 5), rng.normal(size=(5, 5))
    np.testing.assert_allclose(
        spd.pairwise_distance(W @ S @ W.T), spd.pairwise_distance(S), 0, 1e-9
    )


@each_dtype
@pytest.mark.parametrize(
    "function",
    [spd.logm, spd.sqrtm, lambda S: spd.logm(S, solver="eigen"), spd.pairwise_distance],
)
@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[1, 2], [2, 1]], "not positive definite"),
        ([[1, 1], [1, 1]], "not positive definite"),
        ([[0, 0], [0, 0]], "not positive definite"),
        ([[2, 1], [0, 2]], "not symmetric"),
        ([[1, np.nan], [0, 1]], "NaN"),
        ([[np.inf, 0], [0, 1]], "infinity"),
    ],
)
def test_a_bad_matrix_is_named(matrix, cause, function, dtype):
    S = np.tile(np.eye(2, dtype=dtype), (30, 1, 1))
    S[21] = matrix
    with pytest.raises(lglg.InputError, match=f"matrix 21 .*{cause}"):
        function(S)


def test_expm_refuses_what_it_cannot_represent():
    with pytest.raises(lglg.InputError, match="too large"):
        spd.expm(np.eye(2, dtype=np.float32) * 100)
    with pytest.raises(lglg.InputError, match="NaN"):
        spd.expm([[0, 0], [np.nan, 0]])


def test_shapes():
    assert spd.logm(np.empty((0, 3, 3))).shape == (0, 3, 3)
    assert spd.pairwise_distance(np.empty((0, 3, 3)), np.eye(3)[None]).shape == (0, 1)
    for bad in (np.ones(3), np.ones((2, 3)), np.ones((0, 0))):
        with pytest.raises(lglg.InputError, match=r"shape|square"):
            spd.logm(bad)
    with pytest.raises(lglg.InputError, match="size 2 cannot be compared with size 3"):
        spd.pairwise_distance(np.eye(2)[None], np.eye(3)[None])
    with pytest.raises(lglg.InputError, match="disagree"):
        spd.embed_gaussian(np.ones(3), np.eye(2))
