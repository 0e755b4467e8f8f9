"""Fit a rule to each training sample of a class, in one compiled call."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.broad import (
    MOST_CONDITIONS,
    NEARLY_DONE,
    Scratch,
    Slots,
    best_single,
    broad_rule,
    cover,
    scratch_for,
)
from ontoloki.learners.covering.cuts import Floats, place_cuts, settle_cuts, signed_measures
from ontoloki.learners.covering.layout import (
    MEMBERS,
    Census,
    RowBits,
    empty_census,
    lay_out,
    recount,
)
from ontoloki.learners.covering.narrow import Shortlist, flags_alone, flags_beside
from ontoloki.learners.covering.pool import (
    ALWAYS,
    NEVER,
    Fold,
    Pool,
    build_pool,
    choose_flags,
    mark_usable,
    tally,
    totals_of,
)
from ontoloki.learners.packed import CLAUSE, COLUMN, CUT, FIELDS, NEGATED, RULE, PackedRules
from ontoloki.numeric.compiled import borrowing, compiled, inlined, pasted, variable
from ontoloki.numeric.problem import Problem, Samples

MOST_FLAGS = 1000
BROAD_SHARE = 0.06
"""The least share of the members that a broad clause covers."""
BREVITY = 0.002
MOST_BREVITY = 0.02
"""The kappa that is given up to save one clause, and to save any number."""


def fit_rules(problem: Problem, samples: Samples) -> PackedRules:
    return _fit(problem, samples, False, _measures(problem))


def fit_oner(problem: Problem, samples: Samples) -> PackedRules:
    return _fit(problem, samples, True, _measures(problem))


def _measures(problem: Problem) -> Floats | None:
    """Numba leaves out the branches that a None rules out, and most data needs no cuts compiled."""
    return problem.matrix.measures if len(problem.matrix.measures) else None


class _Plans(NamedTuple):
    """What the counts of each sample say, before any bitset is made."""

    uses: NDArray[np.uint8]
    """Samples by flags: how a broad clause may use each."""
    narrow: NDArray[np.int32]
    """For each sample, the rule of flags alone."""
    lengths: NDArray[np.int32]
    scores: NDArray[np.float64]


@compiled
def _fit(problem: Problem, samples: Samples, single: bool, measures: Floats | None) -> PackedRules:
    count, flags, members = len(samples.bounds), len(problem.matrix.column_starts) - 1, 0
    for is_member in problem.is_member:
        members += is_member
    layout = lay_out(problem.matrix, samples)
    census, marks = empty_census(problem.matrix, layout), np.empty(len(samples.folds), np.uint8)
    shortlist = Shortlist(np.empty(2 * flags, np.int32), np.empty(2 * flags), marks)
    uses, longest = np.empty((count, flags), np.uint8), min(flags, members)
    narrow = np.empty((count, longest), np.int32)
    plans = _Plans(uses, narrow, np.zeros(count, np.int32), np.empty(count))
    _plan(problem, samples, single, layout, census, shortlist, plans)

    pool = build_pool(problem, layout, uses)
    work = scratch_for(pool.bits)
    packed = np.empty((count * (work.clauses.size + longest), FIELDS))
    size = _learn(
        problem, samples, single, layout, census, shortlist, plans, pool, measures, work, packed
    )
    return packed[:size]


@inlined
def _least(problem: Problem, members: float, single: bool) -> float:
    return max(2.0, float(problem.min_support), 0.0 if single else BROAD_SHARE * members)


@borrowing
def _plan(
    problem: Problem,
    samples: Samples,
    single: bool,
    layout: RowBits,
    census: Census,
    shortlist: Shortlist,
    plans: _Plans,
) -> None:
    for index in range(len(samples.bounds)):
        totals = totals_of(samples, index)
        recount(problem.matrix, layout, layout.strata[index], census)
        least = _least(problem, totals.members, single)
        choose_flags(problem, census, totals, least, variable(MOST_FLAGS), plans.uses[index])
        if not single:
            length, score = flags_alone(problem, census, totals, samples.folds, index, shortlist)
            plans.lengths[index], plans.scores[index] = length, score
            for position in range(length):
                plans.narrow[index, position] = shortlist.flags[position]


@pasted
def _learn(
    problem: Problem,
    samples: Samples,
    single: bool,
    layout: RowBits,
    census: Census,
    shortlist: Shortlist,
    plans: _Plans,
    pool: Pool,
    measures: Floats | None,
    work: Scratch,
    packed: PackedRules,
) -> int:
    """Pack broad clauses and then narrow ones, or narrow ones alone where those do better."""
    size, support = variable(0), float(problem.min_support)
    if measures is not None:
        signed = signed_measures(problem, layout, pool)
    for index in range(len(samples.bounds)):
        totals, strata, rival = totals_of(samples, index), layout.strata[index], plans.scores[index]
        choices = 2 + mark_usable(pool, plans.uses[index], work.usable)
        if measures is not None:
            choices += place_cuts(signed, strata[MEMBERS][: layout.member_words], pool, work.usable)
        fold = Fold(
            pool.bits,
            pool.negated,
            pool.first_cut,
            work.usable,
            math.log(choices),
            strata,
            layout.member_words,
            totals,
            work.counts,
        )
        if single:
            first, end = best_single(fold, work)
        else:
            least = _least(problem, totals.members, single)
            first, end = broad_rule(fold, work, least, support, rival)
        clauses, narrow = work.clauses[first:end], plans.narrow[index][: plans.lengths[index]]
        if measures is not None:
            settle_cuts(signed, pool, fold, clauses)
        cover(pool.bits, clauses, work.rows)
        hits, false_hits, _ = tally(fold, work.rows)
        if not single and 2 * hits < totals.members and _only_flags(pool, clauses):
            clauses = clauses[:0]
        elif not single:
            for stratum in range(3):
                for word in range(len(work.rows)):
                    strata[stratum, word] &= ~work.rows[word]
            recount(problem.matrix, layout, strata, census)
            after, score = flags_beside(problem, census, totals, hits, false_hits, shortlist)
            saved = max(0, len(narrow) - after - len(clauses)) * (support > 1)
            slack = MOST_BREVITY if score > NEARLY_DONE else min(BREVITY * saved, MOST_BREVITY)
            if score + slack >= rival:
                narrow = shortlist.flags[:after]
            else:
                clauses = clauses[:0]
        size = _pack(pool, clauses, narrow, index, packed, size)
    return size


@inlined
def _only_flags(pool: Pool, clauses: Slots) -> bool:
    """Whether these clauses say nothing that narrow ones cannot."""
    for clause in range(len(clauses)):
        length = 0
        for slot in range(MOST_CONDITIONS if clauses[clause, 0] != NEVER else 0):
            condition = clauses[clause, slot]
            length += condition != ALWAYS
            if length > 1 or pool.negated[condition] or condition >= pool.first_cut:
                return False
    return True


@borrowing
def _pack(
    pool: Pool, clauses: Slots, narrow: NDArray[np.int32], rule: int, out: PackedRules, size: int
) -> int:
    for clause in range(len(clauses) + len(narrow)):
        for slot in range(MOST_CONDITIONS if clause < len(clauses) else 1):
            if clause >= len(clauses):
                column, negated, cut = narrow[clause - len(clauses)], False, 0.0
            elif clauses[clause, 0] == NEVER or clauses[clause, slot] == ALWAYS:
                continue
            else:
                condition = clauses[clause, slot]
                column, negated = pool.columns[condition], pool.negated[condition]
                cut = pool.cuts[condition]
            out[size, RULE], out[size, CLAUSE], out[size, COLUMN] = rule, clause, column
            out[size, NEGATED], out[size, CUT] = negated, 0 - cut if negated else cut
            size += 1
    return size
