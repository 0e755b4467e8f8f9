import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import BayesianRidge
from sklearn.utils.estimator_checks import parametrize_with_checks

from ontoloki.embeddings.estimator import BridgeRegression
from ontoloki.numeric import bridge_regression as bridge

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

PLANTED = np.array([3, -2, 1.5, -1, 2.5])


def planted(rows, features, seed):
    random = np.random.default_rng(seed)
    table = random.normal(size=(rows, features))
    weights = np.r_[PLANTED, np.zeros(features - len(PLANTED))]
    return table, table @ weights + random.normal(scale=0.5, size=rows), weights


def test_the_worked_example():
    table, targets = np.array([[1.0, 0], [0, 1], [1, 1], [1, -1]]), np.array([2.1, 0.1, 1.9, 2])

    posterior = bridge.fit_table(table, targets)

    assert posterior.mean == pytest.approx([1.99625, 0], abs=1e-4)
    assert posterior.noise == pytest.approx(0.1146, abs=1e-4)


@given(
    rows=st.integers(3, 60),
    features=st.integers(5, 80),
    exponent=st.floats(0.1, 2),
    noise=st.none() | st.floats(0.1, 3),
    seed=st.integers(0, 1000),
)
def test_the_bound_never_falls(rows, features, exponent, noise, seed):
    table, targets, _ = planted(rows, features, seed)

    model = BridgeRegression(exponent, noise=noise, max_iter=60).fit(table, targets)

    assert np.diff(model.bounds_).min() > -1e-6


@pytest.mark.parametrize(("rows", "features"), [(100, 50), (60, 120), (60, 400)])
@pytest.mark.parametrize("seed", range(3))
def test_planted_weights_are_recovered(rows, features, seed):
    table, targets, weights = planted(rows, features, seed)

    model = BridgeRegression().fit(table, targets)

    assert set(np.argsort(-np.abs(model.coef_))[:5]) == set(range(5))
    assert np.linalg.norm(model.coef_ - weights) < 0.1 * np.linalg.norm(weights)
    assert model.support_.sum() <= 8
    assert 0.25 < model.noise_ < 0.75


def test_the_woodbury_form_gives_the_same_posterior():
    table, targets, _ = planted(20, 40, 0)
    targets /= targets.std() * np.sqrt(1 + (targets.mean() / targets.std()) ** 2)

    by_rows = bridge.fit_table(table, targets, noise=0.2)
    by_features = bridge.fit_moments(table.T @ table, table.T @ targets, 20, noise=0.2)

    assert by_rows.mean == pytest.approx(by_features.mean)
    assert by_rows.bounds == pytest.approx(by_features.bounds)


def test_exponent_two_is_bayesian_ridge_regression():
    table, targets, _ = planted(80, 20, 0)
    table /= table.std(axis=0)

    ours = BridgeRegression(2).fit(table, targets)

    assert ours.posterior_mean_ == pytest.approx(BayesianRidge().fit(table, targets).coef_, 1e-3)


def test_copies_of_a_decisive_feature_do_not_hide_it():
    table, targets, _ = planted(100, 6, 0)
    tripled = np.tile(table, 3)

    assert BridgeRegression().fit(tripled, targets).score(tripled, targets) > 0.98


@parametrize_with_checks([BridgeRegression()])
def test_scikit_learn_accepts_the_estimator(estimator, check):
    check(estimator)
