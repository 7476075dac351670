"""The learners against textbook formulas in double precision."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
import scipy.linalg
import scipy.stats
import sklearn.decomposition
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from lglg.errors import InputError
from lglg.learning import subspace
from lglg.learning.estimators import PCA, SRLDA, WPCA, FisherLDA, RegularizedLDA
from lglg.learning.subspace import LEARNERS

ESTIMATORS = [WPCA(), PCA(), FisherLDA(), RegularizedLDA(), SRLDA()]
SUPERVISED = ["flda", "rlda", "srlda"]
every_learner = pytest.mark.parametrize("name", LEARNERS)


def classes(n, features, dtype=np.float64, count=4):
    """Classes of unequal size, in no order, away from the origin."""
    rng = np.random.default_rng(0)

    def normal(*shape):
        real, imaginary = rng.normal(size=(2, *shape))
        return real + 1j * imaginary if np.dtype(dtype).kind == "c" else real

    y = rng.permutation(np.r_[np.arange(count), rng.integers(0, count, n - count)])
    return (normal(count, features)[y] + normal(n, features) + 3).astype(dtype), y


@pytest.fixture(params=[(24, 60), (60, 9)], ids=["wide", "tall"])
def shape(request):
    return request.param


@pytest.fixture(params=[np.float32, np.float64, np.complex64, np.complex128])
def data(request, shape):
    return classes(*shape, request.param)


def centred(X):
    X = X.astype(np.result_type(X, np.float64))
    return X - X.mean(axis=0)


def scatter_matrices(A, y):
    means = np.array([A[y == label].mean(axis=0) for label in y])
    return means.conj().T @ means, (A - means).conj().T @ (A - means)


def ridge_for(A, alpha):
    return alpha * np.linalg.norm(A) ** 2 / min(len(A) - 1, A.shape[1])


def assert_components(projection, expected, X):
    """Equal to the rows of `expected`, once each one's product with a cosine is positive."""
    products = expected @ np.cos(np.arange(X.shape[1]))[:, None]
    peaks = np.abs(expected).max(axis=1, keepdims=True) * products / abs(products)
    tolerance = 2e-4 if X.dtype.char in "fF" else 1e-9
    actual = projection.components
    assert actual.dtype == projection.mean.dtype == X.dtype
    assert actual.flags.c_contiguous
    assert_allclose(projection.mean, X.mean(axis=0), atol=tolerance)
    assert_allclose(actual / abs(peaks), expected / peaks, atol=tolerance)


class TestFormulas:
    def test_pca_and_wpca(self, data):
        X, _ = data
        _, s, Vh = np.linalg.svd(centred(X), full_matrices=False)
        rank = min(len(X) - 1, X.shape[1])
        whitened = Vh[:rank] / s[:rank, None] * np.sqrt(len(X) - 1)
        assert_components(subspace.fit_pca(X), Vh[:rank], X)
        assert_components(subspace.fit_wpca(X), whitened, X)
        assert_components(subspace.fit_wpca(X, 5), whitened[:5], X)

    def test_fisher_lda(self, data):
        X, y = data
        V = np.linalg.svd(centred(X)).Vh[:8].conj().T
        W = scipy.linalg.eigh(*scatter_matrices(centred(X) @ V, y))[1][:, :-4:-1]
        expected = (V @ W).conj().T * np.sqrt(len(X) - 4)
        assert_components(subspace.fit_fisher_lda(X, y, n_principal=8), expected, X)

    def test_regularized_lda(self, data):
        X, y = data
        between, within = scatter_matrices(centred(X), y)
        within += ridge_for(centred(X), 0.3) * np.eye(X.shape[1])
        expected = scipy.linalg.eigh(between, within)[1][:, :-3:-1].conj().T * np.sqrt(len(X) - 4)
        assert_components(subspace.fit_regularized_lda(X, y, 2, alpha=0.3), expected, X)

    @pytest.mark.parametrize("alpha", [0, 0.3])
    def test_srlda(self, data, alpha):
        X, y = data
        A = centred(X)
        responses = np.linalg.qr(np.c_[np.ones(len(y)), y[:, None] == range(3)]).Q[:, 1:]
        normal_matrix = A.conj().T @ A + ridge_for(A, alpha) * np.eye(A.shape[1])
        W = np.linalg.pinv(normal_matrix, 1e-10) @ A.conj().T @ responses
        assert_components(subspace.fit_srlda(X, y, alpha), W.conj().T, X)

    @pytest.mark.parametrize("size", [(12, 9000), (9000, 12)])
    @pytest.mark.parametrize("dtype", [np.float64, np.complex128])
    def test_data_of_several_chunks(self, size, dtype):
        X, _ = classes(*size, dtype)
        projection = subspace.fit_pca(X, 6)
        assert_components(projection, np.linalg.svd(centred(X), full_matrices=False).Vh[:6], X)
        assert_allclose(projection.apply(X), centred(X) @ projection.components.conj().T, atol=1e-9)

    def test_wpca_is_scikit_learns_whitening(self, shape):
        X, _ = classes(*shape)
        expected = sklearn.decomposition.PCA(8, whiten=True).fit_transform(X)
        actual = WPCA(8, standardize=False).fit_transform(X)
        assert_allclose(actual * np.sign(actual[0] * expected[0]), expected, atol=1e-9)

    def test_transform_agrees_with_components_that_it_never_formed(self, data):
        X, _ = data
        pca = PCA().fit(X[::2])
        assert_allclose(pca.transform(X), (X - pca.mean_) @ pca.components_.conj().T, atol=1e-4)

    def test_fisher_lda_of_tall_data_is_scikit_learns(self):
        X, y = classes(80, 6)
        ours = pdist(FisherLDA().fit_transform(X, y))
        theirs = pdist(LinearDiscriminantAnalysis().fit_transform(X, y))
        assert_allclose(ours / ours.mean(), theirs / theirs.mean())

    @pytest.mark.parametrize("n", [2, 3, 32, 33])
    def test_eq_14_gives_way_to_unit_length_below_32_components(self, n):
        X, _ = classes(40, 60)
        whitened = WPCA(standardize=False).fit(X[:n]).transform(X)
        unit = whitened / np.linalg.norm(whitened, axis=1, keepdims=True)
        expected = scipy.stats.zscore(whitened, axis=1) if n > 32 else unit
        wpca = WPCA().fit(X[:n])
        assert_allclose(wpca.transform(X), expected, atol=1e-12)
        assert_array_equal(wpca.transform([wpca.mean_]), 0)

    def test_pca_rebuilds_its_training_data(self, data):
        X, _ = data
        pca = PCA().fit(X)
        assert_allclose(pca.inverse_transform(pca.transform(X)), X, atol=1e-4)
        with pytest.raises(InputError, match="2 components"):
            pca.inverse_transform(X[:, :2])


class TestHardData:
    @every_learner
    @pytest.mark.parametrize("scale", [1, 1e-24, 1e24])
    def test_order_and_scale_do_not_matter(self, name, shape, scale):
        X, y = classes(*shape, np.float32)
        expected = LEARNERS[name](X, y).apply(X)
        actual = LEARNERS[name](X[::-1] * scale, y[::-1]).apply(X * scale)
        assert_allclose(actual / abs(actual).max(), expected / abs(expected).max(), atol=1e-3)

    @pytest.mark.parametrize("size", [(40, 500), (500, 39)])
    @pytest.mark.parametrize("condition", [1e2, 3e2, 1e3, 1e5])
    def test_ill_conditioned_float32_is_whitened(self, size, condition):
        U, _, Vh = np.linalg.svd(centred(classes(*size)[0]), full_matrices=False)
        X = (U[:, :39] * np.geomspace(1, 1 / condition, 39) @ Vh[:39]).astype(np.float32)
        whitened = WPCA(standardize=False).fit_transform(X)
        assert_allclose(np.cov(whitened.T), np.eye(39), atol=3e-3)

    def test_rounding_noise_is_not_a_component(self, data):
        X, _ = data
        mixtures = np.random.default_rng(1).normal(size=(len(X), 5))
        low_rank = (mixtures @ centred(X)[:5] + 1000).astype(X.dtype)
        assert WPCA().fit(low_rank).n_components_ == 5

    @every_learner
    def test_duplicated_rows_still_separate(self, name):
        X, _ = classes(4, 30, np.float32)
        projected = LEARNERS[name](np.tile(X, (3, 1)), list("abcd") * 3).apply(X)
        assert projected.shape == (4, 3)
        assert pdist(projected).min() > 0.5 * pdist(projected).max() > 0

    @pytest.mark.parametrize("copies", [1, 7])
    @pytest.mark.parametrize("dtype", [np.float32, np.float64])
    def test_one_sample(self, copies, dtype):
        X, _ = classes(5, 30, dtype)
        same = np.tile(X[0], (copies, 1))
        assert subspace.fit_wpca(same).components.shape == (0, 30)
        assert_array_equal(WPCA().fit(same).transform(X), X)
        with pytest.raises(InputError, match="two different samples"):
            subspace.fit_pca(same)

    def test_one_image_a_class(self):
        X, y = classes(6, 30, count=6)
        assert_allclose(pdist(SRLDA(alpha=0).fit_transform(X, y)), np.sqrt(2))
        ratios = pdist(RegularizedLDA().fit_transform(X, y)) / pdist(X)
        assert_allclose(ratios, ratios[0])
        with pytest.raises(InputError, match="every class has one"):
            FisherLDA().fit(X, y)

    @pytest.mark.parametrize("name", SUPERVISED)
    @pytest.mark.parametrize(
        ("y", "cause"),
        [(["ada"] * 4, "two classes"), ([0, 1], "each of 4"), ([0, 0, 1, np.nan], "NaN")],
    )
    def test_bad_labels(self, name, y, cause):
        with pytest.raises(InputError, match=cause):
            LEARNERS[name](np.eye(4), y)

    @every_learner
    @pytest.mark.parametrize("value", [np.nan, np.inf])
    def test_bad_sample_is_named(self, name, value):
        X, y = classes(12, 30)
        projection = LEARNERS[name](X, y)
        X[7, 3] = value
        with pytest.raises(InputError, match="sample 7"):
            LEARNERS[name](X, y)
        with pytest.raises(InputError, match="sample 7"):
            projection.apply(X)

    @pytest.mark.parametrize(
        ("X", "cause"),
        [
            (np.ones(3), "shape"),
            (np.ones((0, 3)), "shape"),
            ([["a"]], "numbers"),
            (1e200 * np.eye(3), "too large"),
        ],
    )
    def test_bad_matrix(self, X, cause):
        with pytest.raises(InputError, match=cause):
            subspace.fit_wpca(X)

    @pytest.mark.parametrize(
        "estimator", [PCA(0), WPCA(0.9), FisherLDA(n_principal=-1), SRLDA(-1), SRLDA(np.nan)]
    )
    def test_bad_parameter(self, estimator):
        with pytest.raises(InputError, match="must be"):
            estimator.fit(*classes(12, 30))


@every_learner
@pytest.mark.parametrize(("size", "allowance"), [((60, 50_000), 1.3), ((100_000, 30), 0.6)])
def test_memory_beside_the_input(name, size, allowance):
    X, y = classes(*size, np.float32)
    tracemalloc.start()
    LEARNERS[name](X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < allowance * X.nbytes


def test_functions_import_only_numpy():
    code = "import sys, lglg.learning.subspace; assert not {'scipy', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


class TestConventions:
    @parametrize_with_checks(
        ESTIMATORS, expected_failed_checks=lambda _: {"check_complex_data": "it is supported"}
    )
    def test_scikit_learns_checks(self, estimator, check):
        check(estimator)

    @pytest.mark.parametrize(("name", "estimator"), list(zip(LEARNERS, ESTIMATORS, strict=True)))
    def test_estimator_is_its_function_and_survives_pickling(self, name, estimator, data):
        X, y = data
        fitted = clone(estimator).fit(X, y)
        assert_array_equal(fitted.components_, LEARNERS[name](X, y).components)
        projected = pickle.loads(pickle.dumps(fitted)).transform(X)
        assert_array_equal(projected, fitted.transform(X), strict=True)
        assert projected.dtype == X.dtype
        assert len(fitted.get_feature_names_out()) == projected.shape[1]

    def test_grid_search(self):
        pipeline = make_pipeline(RegularizedLDA(), KNeighborsClassifier(1))
        search = GridSearchCV(pipeline, {"regularizedlda__n_components": [1, 3]}, cv=3)
        search.fit(*classes(60, 40))
        assert (search.best_params_, search.best_score_) == ({"regularizedlda__n_components": 3}, 1)
