import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from ontoloki.results.records import Confusion, Verdict
from ontoloki.scoring import statistics
from ontoloki.scoring.verdicts import verdict_of


def confusion(hits, misses, false_hits, rejected):
    return Confusion(
        members_matched=hits,
        members_missed=misses,
        others_matched=false_hits,
        others_rejected=rejected,
    )


cells = st.tuples(*[st.integers(0, 300)] * 4).filter(lambda c: c[0] + c[1] and c[2] + c[3])


@given(cells)
def test_metrics_agree_with_scikit_learn(counts):
    truth, predicted = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    table = confusion(*counts)

    assert statistics.kappa(table) == pytest.approx(metrics.cohen_kappa_score(truth, predicted))
    assert statistics.f1(table) == pytest.approx(metrics.f1_score(truth, predicted))
    assert statistics.accuracy(table) == pytest.approx(metrics.accuracy_score(truth, predicted))
    low, high = statistics.kappa_interval(table)
    assert -1 <= low <= statistics.kappa(table) + 1e-12
    assert statistics.kappa(table) - 1e-12 <= high <= 1


@given(cells.filter(lambda c: c[0] * c[3] > c[1] * c[2]))
def test_the_p_value_is_fishers_made_more_cautious(counts):
    exact = stats.fisher_exact(np.reshape(counts, (2, 2)), alternative="greater").pvalue

    assert statistics.fisher_tail(confusion(*counts)) == pytest.approx(exact, rel=1e-6)
    assert statistics.p_value(confusion(*counts)) >= min(exact, 0.5)


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40))
def test_the_correction_agrees_with_scipy(p_values):
    assert statistics.q_values(p_values) == pytest.approx(stats.false_discovery_control(p_values))


@pytest.mark.parametrize(
    ("members", "others", "recall", "rate"), [(20, 80, 0.8, 0.1), (50, 5000, 0.3, 0.01)]
)
def test_the_interval_covers_the_true_kappa(members, others, recall, rate):
    def table(hits, false_hits):
        return confusion(hits, members - hits, false_hits, others - false_hits)

    truth = statistics.kappa(table(recall * members, rate * others))
    draws = np.random.default_rng(0).binomial([members, others], [recall, rate], (2000, 2))
    intervals = [statistics.kappa_interval(table(*draw)) for draw in draws.tolist()]

    # These draws are independent, which cross-validated ones are not, so coverage errs high.
    assert 0.95 <= np.mean([low <= truth <= high for low, high in intervals]) < 1


@given(st.floats(-1, 1), st.booleans())
def test_no_significant_class_is_said_to_have_no_pattern(score, significant):
    verdict = verdict_of(score, significant)

    assert not (significant and verdict is Verdict.NO_PATTERN)
    assert (verdict is Verdict.TOO_WEAK) == (significant and not verdict.has_pattern)


@pytest.mark.parametrize("members", [10, 20, 50, 100])
def test_the_interval_covers_a_rare_class_whose_members_were_swapped(members):
    swapped = np.random.default_rng(0).binomial(members, 0.1, 2000).tolist()
    intervals = [statistics.kappa_interval(confusion(members - n, n, n, 10**6)) for n in swapped]

    assert np.mean([low <= 0.9 <= high for low, high in intervals]) >= 0.93
