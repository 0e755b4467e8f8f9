"""The `sparse` learner: a few weighted conditions, by variational bridge regression.

A row is called a member if its conditions weigh enough. The rule spells that out as the least
combinations of conditions that tell the heavy training rows from the light ones.
"""

from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.cuts import round_between
from ontoloki.learners.covering.quality import TIE, kappa
from ontoloki.learners.packed import PackedRules, pack, truth_table
from ontoloki.numeric.bridge_regression import Floats, Posterior, fit_moments, standardised_moments
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE, Condition
from ontoloki.numeric.problem import Problem, Sample, Samples
from ontoloki.numeric.slicing import count_flags

MOST_CANDIDATES = 48
"""Few enough that a row's pattern of them fits one integer."""
MOST_CLAUSES = 64
LEAST_CHI_SQUARED = 4.0
"""About the 5% level: a first sieve, before the regression chooses."""
ROUNDS = 12
TOLERANCE = 0.01
"""The regression may stop early, since a rule needs only rough weights."""

_Table = NDArray[np.bool_]


class _Model(NamedTuple):
    conditions: list[Condition]
    """Heaviest first. Each is turned so that it speaks for membership."""
    weights: Floats
    table: _Table
    """Conditions by the rows of the sample."""


def fit_sparse(problem: Problem, samples: Samples) -> PackedRules:
    rules = []
    for sample in samples.unpacked():
        model = _fit(problem, sample)
        clauses = _clauses(model, sample, problem.min_support)
        rules.append(tuple(tuple(model.conditions[at] for at in clause) for clause in clauses))
    return pack(rules)


def weighted_conditions(problem: Problem, sample: Sample) -> list[tuple[Condition, float]]:
    """What each condition of the rule adds to the chance of membership, heaviest first."""
    model = _fit(problem, sample)
    used = sorted({at for clause in _clauses(model, sample, problem.min_support) for at in clause})
    if not used:
        return []
    posterior, units = _regress(model.table[used], sample)
    weights = zip(used, (posterior.mean * units).tolist(), strict=True)
    return [(model.conditions[at], w) for at, w in sorted(weights, key=lambda p: -round(p[1], 9))]


def _fit(problem: Problem, sample: Sample) -> _Model:
    weights = sample.weights()
    ranked = sorted(_flags(problem, sample, weights.sum()) + _cuts(problem, sample, weights))
    conditions = [condition for _, condition in ranked[:MOST_CANDIDATES]]
    table = truth_table(problem.matrix, conditions, sample.rows)
    # Of conditions that hold for the same rows, the first takes all the weight.
    distinct = sorted({row.tobytes(): at for at, row in reversed(list(enumerate(table)))}.values())
    if not distinct:
        return _Model([], np.empty(0), table)
    posterior, units = _regress(table[distinct], sample)
    fitted = posterior.weights * units
    heaviest = np.argsort(-fitted.round(9), kind="stable")[: np.count_nonzero(fitted > 0)]
    kept = np.array(distinct)[heaviest]
    return _Model([conditions[at] for at in kept], fitted[heaviest], table[kept])


def _regress(table: _Table, sample: Sample) -> tuple[Posterior, Floats]:
    """Membership on standardised conditions, and what turns the weights into chances."""
    weights = sample.weights()
    columns = np.vstack([table, np.arange(len(weights)) < sample.members], dtype=float)
    gram, moments, units = standardised_moments(
        (columns * weights) @ columns.T, columns @ weights, weights.sum()
    )
    return fit_moments(gram, moments, weights.sum(), rounds=ROUNDS, tolerance=TOLERANCE), units


def _association(hits: Floats, false_hits: Floats, members: float, total: float) -> Floats:
    """Chi-squared, negative for what members tend to lack."""
    holders = hits + false_hits
    excess = hits * total - holders * members
    spread = (holders * (total - holders)).clip(min=1e-3) * members * (total - members) / total
    return (excess * np.abs(excess) / spread).round(6)


def _flags(problem: Problem, sample: Sample, total: float) -> list[tuple[float, Condition]]:
    """The flags that bear most on the class, each after minus its strength."""
    strata = np.split(sample.rows, [sample.members, sample.members + sample.near])
    hits, near, far = (count_flags(problem.matrix, rows).astype(np.float64) for rows in strata)
    false_hits = near * sample.near_weight + far * sample.far_weight
    columns = np.flatnonzero(hits + false_hits >= problem.min_support)
    hits = hits[columns]
    strength = _association(hits, false_hits[columns], sample.members, total)
    usable = _usable(strength, hits, problem.allowed[columns], problem, sample)
    best = np.argsort(-usable, kind="stable")[: min(MOST_CANDIDATES, np.count_nonzero(usable))]
    return [(-usable[at], Condition(int(columns[at]), bool(strength[at] < 0))) for at in best]


def _cuts(problem: Problem, sample: Sample, weights: Floats) -> list[tuple[float, Condition]]:
    """The same for the best cut of each measure."""
    matrix, found = problem.matrix, []
    for measure in np.flatnonzero(problem.allowed[matrix.flag_count :]).tolist():
        column, values = matrix.flag_count + measure, matrix.measures[measure, sample.rows]
        order = np.argsort(-values)[: np.count_nonzero(~np.isnan(values))]
        if not len(order):
            continue
        falling = np.append(values[order], -np.inf)
        ends = np.flatnonzero(falling[:-1] > falling[1:])
        hits = np.cumsum(order < sample.members, dtype=float)[ends]
        false_hits = np.cumsum(weights[order])[ends] - hits
        strength = _association(hits, false_hits, sample.members, weights.sum())
        usable = _usable(strength, hits, problem.allowed[column], problem, sample)
        if usable.any():
            at = usable.argmax()
            cut = round_between(falling[ends[at] + 1], falling[ends[at]])
            found.append((-usable[at], Condition(column, bool(strength[at] < 0), cut)))
    return found


def _usable(
    strength: Floats, hits: Floats, allowed: Any, problem: Problem, sample: Sample
) -> Floats:
    """The size of each strength, or 0 if its condition is masked, weak or rests on too few."""
    lacked = strength < 0
    permitted = allowed & np.where(lacked, MAY_NEGATE, MAY_HOLD) > 0
    supported = np.where(lacked, sample.members - hits, hits) >= problem.min_support
    size = np.abs(strength)
    return size * (permitted & supported & (size >= LEAST_CHI_SQUARED))


def _clauses(model: _Model, sample: Sample, min_support: int) -> list[list[int]]:
    """Positions among the model's conditions. The threshold is the one with the best kappa."""
    if not model.conditions:
        return []
    codes = (1 << np.arange(len(model.conditions))) @ model.table
    _, first, pattern = np.unique(codes, return_index=True, return_inverse=True)
    members = np.bincount(pattern[: sample.members], minlength=len(first)).astype(float)
    others = np.bincount(pattern, sample.weights()) - members
    patterns = model.table[:, first]

    order = np.argsort(-(model.weights @ patterns), kind="stable")
    sums = members[order].cumsum(), others[order].cumsum(), members.sum(), others.sum()
    scores = cast(Any, kappa)(*sums)
    heavy = np.zeros(len(first), dtype=bool)
    heavy[order[: scores.argmax() + 1]] = scores.max() > TIE

    clauses, waiting, light = [], members * heavy, (members + others) * ~heavy
    unmatched = members.copy()
    for _ in range(MOST_CLAUSES):
        if not waiting.any():
            break
        seed = waiting.argmax()
        chosen = _separating(patterns, seed, light)
        matched = patterns[chosen].all(axis=0)
        if unmatched @ matched >= min_support:
            clauses.append(sorted(chosen))
            unmatched[matched] = 0
        waiting[matched] = 0
    return clauses


def _separating(patterns: _Table, seed: np.intp, light: Floats) -> list[int]:
    """A few of the seed's conditions that no light pattern has all of."""
    chosen: list[int] = []
    held = np.flatnonzero(patterns[:, seed])
    # A light pattern lacks one of the seed's conditions, or it would weigh as much.
    while light.any() and len(chosen) < len(held):
        chosen.append(int(held[(patterns[held] @ light).argmin()]))
        light = light * patterns[chosen[-1]]
    return chosen
