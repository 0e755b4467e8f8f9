"""Logistic regression on a few dense signs, without the second that scikit-learn takes to load."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

_MAX_STEPS = 30
_SETTLED = 1e-5


def chance(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def logit(chances: Floats) -> Floats:
    return np.log(chances / (1 - chances))


def telling_sample(merits: Floats, size: int) -> tuple[NDArray[np.intp], Floats]:
    """About so many rows, drawn in proportion to their merits, and how many each stands for."""
    if len(merits) <= size:
        return np.arange(len(merits)), np.ones(len(merits))
    chances = merits * (size / merits.sum(dtype=np.float64))
    if (is_sure := chances >= 1).any():
        chances *= (size - np.count_nonzero(is_sure)) / chances[~is_sure].sum(dtype=np.float64)
    drawn = np.random.default_rng(0).random(len(merits), dtype=np.float32)
    chosen = np.flatnonzero(drawn < chances)
    return chosen, 1 / np.minimum(chances[chosen], 1)


def fit_logistic(
    signs: Floats,
    is_true: NDArray[np.bool_],
    weights: Floats | None = None,
    *,
    usual: Floats | None = None,
    stiffness: float = 1.0,
) -> NDArray[np.float64]:
    """The coefficients, by Newton's method. For an intercept, give a column of ones.

    Each is drawn towards `usual`, or 0, as by a normal prior whose precision is `stiffness`. They
    are rounded, so that the order in which a processor adds cannot show in a result.
    """
    signs = signs.astype(np.float64, copy=False)
    weights = np.ones(len(signs)) if weights is None else weights
    centre = np.zeros(signs.shape[1]) if usual is None else np.asarray(usual, np.float64)

    def loss(at: Floats) -> float:
        misfit = np.logaddexp(0, np.where(is_true, -1, 1) * (signs @ at))
        return float(weights @ misfit + stiffness * ((at - centre) ** 2).sum() / 2)

    fitted, least = centre, loss(centre)
    for _ in range(_MAX_STEPS):
        expected = chance(signs @ fitted)
        slope = (weights * (expected - is_true)) @ signs + stiffness * (fitted - centre)
        spread = signs * np.sqrt(weights * expected * (1 - expected))[:, None]
        curvature = spread.T @ spread
        step = np.linalg.solve(curvature + stiffness * np.eye(len(fitted)), slope)
        while (reached := loss(fitted - step)) > least and abs(step).max() > _SETTLED:
            step /= 2
        fitted, least = fitted - step, reached
        if abs(step).max() <= _SETTLED:
            break
    return fitted.round(4)
