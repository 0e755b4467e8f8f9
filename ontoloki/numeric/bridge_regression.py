"""Variational bridge regression (Armagan 2009): a linear model in which few weights matter.

The targets are a weighted sum of the features plus Gaussian noise, and each weight has the prior
density ``exp(-penalty * |weight| ** exponent)``. Exponent 2 is ridge regression and 1 is the
lasso's prior; lower ones favour fewer, larger weights. The penalty is learned with the weights.
No weight becomes exactly zero, so a last step drops those that chance could explain.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf, dtrtri

Floats = NDArray[np.float64]

EXPONENT = 0.5
_VAGUE = 1e-6
"""Shape and rate of the Gamma prior on the precision of the noise."""
_LEAST_NOISE = 1e-4
"""As a share of the targets' deviation. A perfect fit would leave the algebra singular."""


class Posterior(NamedTuple):
    weights: Floats
    """The means of the weights that count, given that the others are zero."""
    mean: Floats
    deviation: Floats
    noise: float
    """The standard deviation of the noise."""
    bounds: list[float]
    """The variational bound after each round, up to a constant. It never falls."""
    converged: bool


class _Step(NamedTuple):
    mean: Floats
    variance: Floats
    log_determinant: float
    residual: float


def fit_moments(
    gram: Floats,
    moments: Floats,
    rows: float,
    *,
    exponent: float = EXPONENT,
    noise: float | None = None,
    rounds: int = 500,
    tolerance: float = 1e-5,
) -> Posterior:
    """Fit from ``X'X`` and ``X'y`` of standardised features and targets, however many the rows."""
    step = partial(_step_by_features, gram, moments, rows)
    return _ascend(step, rows, len(moments), exponent, noise, rounds, tolerance)


def fit_table(
    table: Floats,
    targets: Floats,
    *,
    exponent: float = EXPONENT,
    noise: float | None = None,
    rounds: int = 500,
    tolerance: float = 1e-5,
) -> Posterior:
    """Fit standardised features and targets, in whichever form is smaller."""
    rows, features = table.shape
    if noise is None and 2 * features > rows:
        # So many features can explain the noise away, and its estimate would sink to nothing.
        noise = _noise_after_selection(table, targets)
    if features > rows:
        step = partial(_step_by_rows, table, targets)
    else:
        energy = float(targets @ targets)
        step = partial(_step_by_features, table.T @ table, table.T @ targets, energy)
    return _ascend(step, rows, features, exponent, noise, rounds, tolerance)


def standardised_moments(gram: Floats, sums: Floats, rows: float) -> tuple[Floats, Floats, Floats]:
    """The arguments of `fit_moments` from raw products and sums, with the targets as last column.

    The third value turns the fitted weights back into the units of the raw columns.
    """
    centred = gram - np.outer(sums, sums) / rows
    deviation = np.sqrt(np.maximum(centred.diagonal() / rows, 0))
    scale = np.divide(1, deviation, out=np.zeros(len(sums)), where=deviation > 1e-7)
    centred *= np.outer(scale, scale)
    return centred[:-1, :-1], centred[-1, :-1], deviation[-1] * scale[:-1]


def _ascend(
    step: Callable[[float, Floats], _Step],
    rows: float,
    features: int,
    exponent: float,
    noise: float | None,
    rounds: int,
    tolerance: float,
) -> Posterior:
    precision = 1.0 if noise is None else max(noise, _LEAST_NOISE) ** -2
    shrinkage, previous = np.ones(features), np.full(features, np.inf)
    bounds: list[float] = []
    for _ in range(rounds):
        mean, variance, log_determinant, residual = step(precision, shrinkage)
        misfit = (residual + (features - float(shrinkage @ variance)) / precision) / 2
        if noise is None:
            shape, rate = _VAGUE + rows / 2, _VAGUE + rows * _LEAST_NOISE**2 / 2 + misfit
            precision, likelihood = shape / rate, -shape * math.log(rate)
        else:
            likelihood = -precision * misfit
        squares = mean * mean + variance
        powers = squares ** (exponent / 2)
        penalty = features / (exponent * powers.sum())
        shrinkage = penalty * exponent * powers / squares
        bounds.append(likelihood + features / exponent * math.log(penalty) + log_determinant / 2)
        if converged := bool(np.abs(mean - previous).max() <= tolerance * np.abs(mean).max()):
            break
        previous = mean
    weights = _eliminate(partial(step, precision), shrinkage, precision * rows)
    return Posterior(weights, mean, np.sqrt(variance), precision**-0.5, bounds, converged)


def _eliminate(solve: Callable[[Floats], _Step], shrinkage: Floats, information: float) -> Floats:
    """Drop weights that the largest of as many idle ones would match, and refit the rest."""
    least = 2 * math.log(len(shrinkage) + 1)
    kept = np.ones(len(shrinkage), dtype=bool)
    while True:
        mean, variance, _, _ = solve(np.where(kept, shrinkage, 1e30))
        strength = np.where(kept, mean * mean / variance, np.inf)
        if strength.min() >= least:
            return np.where(kept, mean, 0.0)
        # Copies of a decisive feature all look dispensable, so they must go one at a time. Those
        # that are weak even with the other weights held still can go together.
        kept &= mean * mean * (information + shrinkage) >= least
        kept[strength.argmin()] = False


def _step_by_features(
    gram: Floats, moments: Floats, energy: float, precision: float, shrinkage: Floats
) -> _Step:
    root, log_determinant = _inverse_root(precision * gram, shrinkage)
    mean = precision * (root @ moments) @ root
    residual = max(energy - float(mean @ (2 * moments - gram @ mean)), 0.0)
    return _Step(mean, np.einsum("ij,ij->j", root, root), log_determinant, residual)


def _step_by_rows(table: Floats, targets: Floats, precision: float, shrinkage: Floats) -> _Step:
    """The same through the Woodbury identity, which inverts a matrix of rows by rows."""
    scaled = table / shrinkage
    root, log_determinant = _inverse_root(scaled @ table.T, 1 / precision)
    whitened = root @ scaled
    mean = (root @ targets) @ whitened
    variance = 1 / shrinkage - np.einsum("ij,ij->j", whitened, whitened)
    log_determinant -= np.log(shrinkage).sum() + len(targets) * math.log(precision)
    errors = targets - table @ mean
    return _Step(mean, np.maximum(variance, 1e-300), log_determinant, float(errors @ errors))


def _inverse_root(matrix: Floats, diagonal: Floats | float) -> tuple[Floats, float]:
    """R such that R'R inverts the matrix plus the diagonal, and that inverse's log determinant."""
    matrix.flat[:: len(matrix) + 1] += diagonal
    # LAPACK directly: the learner solves millions of small systems, and checks would dominate.
    factor, failed = dpotrf(matrix, lower=True)
    if failed:
        raise np.linalg.LinAlgError("the features' covariance is not positive definite")
    root, _ = dtrtri(factor, lower=True, overwrite_c=True)
    return root, 2 * float(np.log(root.diagonal()).sum())


def _noise_after_selection(table: Floats, targets: Floats) -> float:
    """What forward selection leaves unexplained, at the size that the extended BIC prefers."""
    rows, features = table.shape
    remaining, errors = table.copy(), targets.copy()
    best, noise = math.inf, 1.0
    for size in range(min(features, int(rows / math.log(rows + 2))) + 1):
        residual = max(errors @ errors, rows * _LEAST_NOISE**2)
        choices = math.log(math.comb(features, size))
        criterion = rows * math.log(residual) + size * math.log(rows) + 2 * choices
        if criterion < best:
            best, noise = criterion, math.sqrt(residual / max(rows - size - 1, 1))
        lengths = np.sqrt(np.einsum("ij,ij->j", remaining, remaining)).clip(min=1e-6)
        column = np.argmax(np.abs(errors @ remaining) / lengths)
        direction = remaining[:, column] / lengths[column]
        errors -= direction * (direction @ errors)
        remaining -= np.outer(direction, direction @ remaining)
    return noise
