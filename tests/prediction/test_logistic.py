import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from ontoloki.prediction.logistic import fit_logistic


@given(st.integers(0, 1000))
def test_the_coefficients_are_scikit_learns(seed):
    random = np.random.default_rng(seed)
    signs, weights = random.normal(size=(80, 3)) * 4, random.uniform(0.5, 2, 80)
    is_true = signs[:, 0] + random.normal(size=80) > 0
    peer = LogisticRegression(C=2, fit_intercept=False, tol=1e-10, max_iter=999)

    fitted = fit_logistic(signs, is_true, weights, stiffness=0.5)

    assert np.allclose(fitted, peer.fit(signs, is_true, weights).coef_[0], atol=1e-3)
