"""Variational bridge regression as a scikit-learn estimator."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from ontoloki.numeric.bridge_regression import EXPONENT, Floats, fit_table


class BridgeRegression(RegressorMixin, BaseEstimator):
    """A linear model that learns how sparse to be, with no penalty to tune.

    `exponent` lies in (0, 2], and lower is sparser. `noise` is the standard deviation of the
    noise in the targets, if it is known.

    After `fit`: `coef_` (zero outside `support_`), `intercept_`, `posterior_mean_` and
    `posterior_std_` of every weight, `noise_`, and `bounds_`, the variational bound by round.
    """

    def __init__(
        self,
        exponent: float = EXPONENT,
        *,
        noise: float | None = None,
        max_iter: int = 1000,
        tol: float = 1e-5,
    ) -> None:
        self.exponent = exponent
        self.noise = noise
        self.max_iter = max_iter
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if not 0 < self.exponent <= 2:
            raise ValueError(f"exponent must lie in (0, 2], not {self.exponent}")
        if self.noise is not None and not self.noise > 0:
            raise ValueError(f"noise must be positive, not {self.noise}")
        if self.max_iter < 1:
            raise ValueError(f"max_iter must be at least 1, not {self.max_iter}")
        table, targets = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        spread, target_spread = _spread(table), float(_spread(targets))
        posterior = fit_table(
            (table - table.mean(axis=0)) / spread,
            (targets - targets.mean()) / target_spread,
            exponent=self.exponent,
            noise=None if self.noise is None else self.noise / target_spread,
            rounds=self.max_iter,
            tolerance=self.tol,
        )
        if not posterior.converged:
            message = f"The weights were still moving after {self.max_iter} rounds."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.posterior_mean_ = posterior.mean * target_spread / spread
        self.posterior_std_ = posterior.deviation * target_spread / spread
        self.support_ = posterior.weights != 0
        self.coef_ = posterior.weights * target_spread / spread
        self.intercept_ = float(targets.mean() - table.mean(axis=0) @ self.coef_)
        self.noise_ = posterior.noise * target_spread
        self.bounds_ = np.array(posterior.bounds)
        self.n_iter_ = len(posterior.bounds)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_ + self.intercept_


def _spread(values: Floats) -> Any:
    return np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1.0)
