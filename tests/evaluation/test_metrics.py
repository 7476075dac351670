import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from lglg.errors import InputError
from lglg.evaluation import Scores
from lglg.evaluation.metrics import FAILED, wilson


def random_scores(seed=0, people=20, each=6, decimals=9):
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(people), each)
    is_own = truth[:, None] == np.arange(people)
    values = (rng.normal(size=is_own.shape) + 2 * is_own).round(decimals).astype(np.float32)
    return Scores(values, [str(i) for i in truth], [str(i) for i in range(people)]), is_own


@pytest.fixture
def worked():
    values = [
        [0.9, 0.2, 0.1],  # a: right
        [0.6, 0.5, 0.3],  # b: second
        [0.4, 0.1, 0.7],  # c: right
        [FAILED, FAILED, FAILED],  # a: unusable
        [0.8, 0.1, 0.1],  # a stranger
        [0.2, 0.3, 0.1],  # another
    ]
    return Scores(values, list("abcaxy"), list("abc"))


def test_closed_set_by_hand(worked):
    assert worked.ranks.tolist() == [1, 2, 1, np.inf, np.inf, np.inf]
    assert worked.cmc().tolist() == [0.5, 0.75, 0.75]
    assert [worked.rank(k).value for k in (1, 2, 99)] == [0.5, 0.75, 0.75]


def test_verification_by_hand(worked):
    claims = worked.verification()
    assert (claims.genuine_trials, claims.impostor_trials) == (4, 12)
    rates = [claims.true_accepts_at(rate).value for rate in (0, 1 / 12, 2 / 12, 1)]
    assert rates == [0.25, 0.5, 0.75, 0.75]
    assert claims.equal_error_rate().value == pytest.approx(0.25)


def test_open_set_by_hand(worked):
    watch = worked.open_set()
    assert (watch.genuine_trials, watch.impostor_trials) == (4, 2)
    assert [watch.true_accepts_at(rate).value for rate in (0, 0.5, 1)] == [0.25, 0.5, 0.5]


def test_equal_scores_name_nobody():
    scores = Scores(np.zeros((3, 3)), list("abc"), list("abc"))
    assert scores.rank(1).value == 0
    assert scores.verification().equal_error_rate().value == pytest.approx(0.5)


def test_nan_is_a_miss_and_not_a_stranger():
    scores = Scores([[np.nan, 0], [0, 1]], ["a", "b"], ["a", "b"])
    assert scores.rank(1).value == 0.5
    assert scores.verification().true_accepts_at(1).value == 0.5


def test_cmc_equals_scikit_learn():
    scores, is_own = random_scores()
    truth = is_own.argmax(axis=1)
    expected = [metrics.top_k_accuracy_score(truth, scores.values, k=k) for k in range(1, 20)]
    assert scores.cmc()[:-1] == pytest.approx(expected)


@pytest.mark.parametrize("decimals", [9, 1], ids=["distinct", "tied"])
def test_roc_equals_scikit_learn(decimals):
    scores, is_own = random_scores(decimals=decimals)
    trials = is_own.ravel(), scores.values.ravel()
    false, true, _ = metrics.roc_curve(*trials, drop_intermediate=False)
    curve = scores.verification()
    assert {*zip(curve.false_accepts, curve.true_accepts, strict=True)} <= {
        *zip(false, true, strict=True)
    }
    assert curve.area().value == pytest.approx(metrics.roc_auc_score(*trials))
    for rate in (0, 0.001, 0.01, 0.1):
        assert curve.true_accepts_at(rate).value == true[false <= rate].max()
    false, rejects, _ = metrics.det_curve(*trials)
    crossing = np.interp(0, rejects - false, false)
    assert curve.equal_error_rate().value == pytest.approx(crossing)


def test_grouping_many_people_keeps_the_curve():
    scores, is_own = random_scores(people=300, each=1)
    expected = metrics.roc_auc_score(is_own.ravel(), scores.values.ravel())
    assert scores.verification().area().value == pytest.approx(expected)


def test_thresholds_give_their_rates():
    scores, is_own = random_scores(decimals=1)
    curve = scores.verification()
    accepted = scores.values.astype(float) >= curve.thresholds[:, None, None]
    assert accepted[:, is_own].mean(axis=1) == pytest.approx(curve.true_accepts)
    assert accepted[:, ~is_own].mean(axis=1) == pytest.approx(curve.false_accepts)


@pytest.mark.parametrize(("hits", "trials"), [(0, 10), (7, 10), (360, 360)])
def test_wilson_equals_scipy(hits, trials):
    rate = wilson(hits / trials, trials)
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(tuple(expected))


def test_a_perfect_result_is_not_certain():
    rate = Scores(np.eye(10), list("abcdefghij"), list("abcdefghij")).rank(1)
    assert (rate.low, rate.value, rate.high) == pytest.approx((0.7225, 1, 1), abs=1e-4)


def test_intervals_cover_the_truth_when_people_differ():
    rng = np.random.default_rng(1)
    people = [str(i) for i in range(40)]
    truth = np.repeat(np.arange(40), 20)
    by_person = by_probe = 0
    for _ in range(100):
        hit = rng.random(800) < rng.beta(1.5, 0.5, 40)[truth]  # 0.75 on average
        values = np.eye(40)[np.where(hit, truth, truth - 1)]
        rate = Scores(values, [people[i] for i in truth], people).rank(1)
        naive = wilson(rate.value, 800)
        by_person += rate.low <= 0.75 <= rate.high
        by_probe += naive.low <= 0.75 <= naive.high
    assert by_person >= 88
    assert by_probe < 70


def test_measures_that_the_data_cannot_give():
    assert random_scores()[0].open_set() is None
    assert Scores([[1.0]], ["a"], ["a"]).verification() is None


@pytest.mark.parametrize(
    ("truth", "people", "cause"),
    [("ab", "ab", "shape"), ("a", "aa", "more than one"), ("x", "ab", "no probe")],
)
def test_bad_scores_are_refused(truth, people, cause):
    with pytest.raises(InputError, match=cause):
        Scores([[1.0, 0.0]], list(truth), list(people))
