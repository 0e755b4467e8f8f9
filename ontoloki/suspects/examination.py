"""Find the rows that contradict one class's rule, and weigh what their features say."""

import math
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.model import Expression
from ontoloki.features.subclasses import excused
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers
from ontoloki.numeric.matrix import Clauses, Condition, Matrix
from ontoloki.scoring.rules import MEMBERS, OTHERS
from ontoloki.scoring.trial import Trial
from ontoloki.scoring.verdicts import CONSISTENT_FROM, FALSE_DISCOVERY_RATE
from ontoloki.suspects import weights
from ontoloki.suspects.exceptions import exceptions_to, extreme_odds, hallmarks_lacked

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

RELIABLE_FROM = 0.3
LEAST_LOG_ODDS = -3.8
_CLAUSES_CITED = 3
_CONDITIONS_CITED = 30
_MOST_CLAUSES_READ = 10
_MOST_MEASURE_CELLS = 200_000


class Examination(NamedTuple):
    """The candidates of one class, as parallel arrays from `instances` on."""

    target: int
    context: int | None
    score: float
    clauses: tuple[tuple[Expression, ...], ...]
    """The rule, its broadest clause first."""
    bare: Numbers
    """Members that have no feature in this context."""
    instances: Numbers
    is_member: Flags
    log_odds: Floats
    reasons: NDArray[np.int64]
    """For a member, a bit for each failed condition; for another row, the clause that it meets."""

    def cited(self, is_member: bool, reason: int) -> Iterable[Expression]:
        if not is_member:
            return self.clauses[reason]
        conditions = chain.from_iterable(self.clauses)
        return (condition for bit, condition in enumerate(conditions) if reason >> bit & 1)


def examine(kb: KnowledgeBase, trial: Trial) -> Examination | None:
    target, context, instances, view, problem = trial.task
    clauses, matches, shown = trial.rule.conditions, trial.rule.matches, trial.rule.tests
    if trial.score < RELIABLE_FROM or trial.p_value >= FALSE_DISCOVERY_RATE or not clauses:
        return None
    members = problem.is_member.nonzero()[0].astype(np.int32)
    rates = _Rates(len(members) / len(instances))
    lifts = rates.lift(matches.table[:, MEMBERS], matches.table[:, OTHERS] - 1)
    rows, met = exceptions_to(problem, trial.predicted, matches, lifts)
    inside, by_clause = met < 0, lifts[met]

    described = view.described()
    is_known = described[members]
    # A clause for members that have no features shows nothing about those that have some.
    explained = np.count_nonzero(is_known & trial.predicted[members])
    necessity = math.log((explained + 0.5) / (trial.held_out.members_missed + 0.5))
    best, worst = _strongest_lifts(trial, rates, members, rows)
    # A conjunction says more than any of its parts.
    features = np.where(inside, best, np.maximum(best, by_clause)) + worst
    doubtful, missing = (
        weight.base
        - weight.tightness * math.log(1.02 - trial.score)
        + weight.prevalence * rates.log_odds
        + weight.size * math.log(min(len(members), weights.LARGEST_SIZE))
        + weight.rule * by_rule
        + weight.features * sign * features
        for weight, by_rule, sign in (
            (weights.DOUBTFUL, necessity, -1),
            (weights.MISSING, by_clause, 1),
        )
    )
    log_odds = np.where(inside, doubtful, missing)
    bar = LEAST_LOG_ODDS - weights.HEADROOM * (target not in kb.relations)
    kept = ((log_odds >= bar) & (inside | described[rows])).nonzero()[0]
    kept = kept[~excused(kb, target, shown, instances[rows[kept]])]
    rows, met, inside = rows[kept], met[kept], inside[kept]
    broad = _MOST_CLAUSES_READ if trial.score >= CONSISTENT_FROM else _CLAUSES_CITED
    lacking = hallmarks_lacked(problem, matches, broad, rows, met)
    return Examination(
        target=target,
        context=context,
        score=trial.score,
        clauses=shown,
        bare=instances[members[~is_known]],
        instances=instances[rows],
        is_member=inside,
        log_odds=log_odds[kept] + weights.HALLMARK * lacking,
        reasons=np.where(inside, _failed(problem.matrix, clauses, rows), met),
    )


class _Rates:
    """Shares of members, as log odds relative to their share of the context."""

    def __init__(self, share: float) -> None:
        self.log_odds = math.log(share / (1 - share))
        self.prior = weights.PRIOR_ROWS * share, weights.PRIOR_ROWS * (1 - share)

    def lift(self, members: NDArray, others: NDArray) -> Floats:
        odds = (members + self.prior[0]) / (np.maximum(others, 0) + self.prior[1])
        return np.log(odds) - self.log_odds


def _strongest_lifts(trial: Trial, rates: _Rates, members: Numbers, rows: Numbers) -> Floats:
    """For each row, the lift of its most favourable feature and that of its least."""
    extremes = (
        np.log(extreme_odds(trial.task.problem, members, rows, *rates.prior)) - rates.log_odds
    )
    best, worst = extremes
    for values in _measures_to_read(trial) if len(rows) else ():
        # A measure's features are "at least this much" and "at most this much".
        own = values[rows]
        known, of_members = (np.sort(part[~np.isnan(part)]) for part in (values, values[members]))
        at_most = of_members.searchsorted(own, "right"), known.searchsorted(own, "right")
        at_least = (
            len(of_members) - of_members.searchsorted(own),
            len(known) - known.searchsorted(own),
        )
        for in_class, holders in (at_most, at_least):
            fellows = np.maximum(in_class - trial.task.problem.is_member[rows], 0)
            lifts = rates.lift(fellows, holders - 1 - fellows) * ~np.isnan(own)
            np.maximum(best, lifts, out=best)
            np.minimum(worst, lifts, out=worst)
    return extremes


def _measures_to_read(trial: Trial) -> Floats:
    """One of each pair of twins or, where that is much to sort, only those in the rule."""
    matrix = trial.task.problem.matrix
    if matrix.measures.size <= _MOST_MEASURE_CELLS:
        return matrix.measures[::2]
    used = {test.column - matrix.flag_count for test in chain.from_iterable(trial.rule.conditions)}
    return matrix.measures[[measure for measure in sorted(used) if measure >= 0]]


def _failed(matrix: Matrix, clauses: Clauses, rows: NDArray) -> NDArray[np.int64] | int:
    """For rows that meet no clause, a bit for each condition of the broadest that they fail."""
    failed: NDArray[np.int64] | int = 0
    cited = [(len(clause) == 1, part) for clause in clauses[:_CLAUSES_CITED] for part in clause]
    for bit, (is_alone, condition) in enumerate(cited[:_CONDITIONS_CITED]):
        failed = failed | (1 << bit if is_alone else ~_holds(matrix, condition, rows) * (1 << bit))
    return failed


def _holds(matrix: Matrix, condition: Condition, rows: NDArray) -> Flags:
    column, negated, cut = condition
    if column >= matrix.flag_count:
        return (matrix.measures[column - matrix.flag_count, rows] >= cut) != negated
    holders = matrix.column_rows[matrix.column_starts[column] : matrix.column_starts[column + 1]]
    return (holders.take(holders.searchsorted(rows), mode="clip") == rows) != negated
