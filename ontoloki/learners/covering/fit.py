"""Fit a rule to each training sample of a class, in one compiled call."""

import math

import numpy as np
from numpy.typing import NDArray

from ontoloki.compiled import borrowing, compiled, inlined, variable
from ontoloki.learners.covering.broad import (
    MOST_CLAUSES,
    MOST_CONDITIONS,
    NEARLY_DONE,
    Slots,
    best_single,
    broad_rule,
    cover,
    scratch_for,
)
from ontoloki.learners.covering.cuts import place_cuts, settle_cuts, signed_measures
from ontoloki.learners.covering.layout import MEMBERS, empty_census, lay_out, recount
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
from ontoloki.problem import Problem, Samples

MOST_FLAGS = 1000
BROAD_SHARE = 0.06
"""The least share of the members that a broad clause covers."""
BREVITY = 0.002
MOST_BREVITY = 0.02
"""The kappa that is given up to save one clause, and to save any number."""


def fit_rules(problem: Problem, samples: Samples) -> PackedRules:
    return _fit(problem, samples, False)


def fit_oner(problem: Problem, samples: Samples) -> PackedRules:
    return _fit(problem, samples, True)


@compiled
def _fit(problem: Problem, samples: Samples, single: bool) -> PackedRules:
    """For each sample: broad clauses and then narrow ones, or narrow ones alone if those do better.

    The narrow ones alone come first, for all samples, since those tell which bitsets are needed.
    """
    matrix, count, support = problem.matrix, len(samples.bounds), float(problem.min_support)
    layout = lay_out(matrix, samples)
    census, flags = empty_census(matrix, layout), len(matrix.column_starts) - 1
    members = 0
    for is_member in problem.is_member:
        members += is_member
    uses = np.empty((count, flags), np.uint8)
    narrow = np.empty((count, min(flags, members)), np.int32)
    lengths, rivals = np.zeros(count, np.int32), np.empty(count, np.float64)
    marks = np.empty(len(problem.is_member), np.uint8)
    shortlist = Shortlist(np.empty(2 * flags, np.int32), np.empty(2 * flags), marks)
    leasts = np.empty(count, np.float64)
    for index in range(count):
        totals = totals_of(samples, index)
        leasts[index] = max(2.0, support, 0.0 if single else BROAD_SHARE * totals.members)
        recount(matrix, layout, layout.strata[index], census)
        choose_flags(problem, census, totals, leasts[index], variable(MOST_FLAGS), uses[index])
        if not single:
            alone = flags_alone(problem, census, totals, samples.folds, index, shortlist)
            lengths[index], rivals[index] = alone
            for position in range(lengths[index]):
                narrow[index, position] = shortlist.flags[position]

    pool = build_pool(problem, layout, uses)
    signed, work = signed_measures(problem, layout, pool), scratch_for(pool.bits)
    usable, counts = np.empty(len(pool.cuts), np.bool_), np.empty((3, len(pool.cuts)), np.int32)
    room = np.empty((2 * MOST_CLAUSES, MOST_CONDITIONS), np.int32)
    packed, size = np.empty((count * (room.size + narrow.shape[1]), FIELDS)), variable(0)
    for index in range(count):
        totals, strata = totals_of(samples, index), layout.strata[index]
        choices = 2 + mark_usable(pool, uses[index], usable)
        if len(signed):
            choices += place_cuts(signed, strata[MEMBERS][: layout.member_words], pool, usable)
        fold = Fold(
            pool.bits,
            pool.negated,
            pool.first_cut,
            usable,
            math.log(choices),
            strata,
            layout.member_words,
            totals,
            counts,
        )
        if single:
            best_single(fold, work, room)
            first, end = 0, 1
        else:
            first, end = broad_rule(fold, work, leasts[index], support, rivals[index], room)
        clauses = room[first:end]
        if len(signed):
            settle_cuts(signed, pool, fold, clauses)
        taken = narrow[index][: lengths[index]]
        cover(pool.bits, clauses, work.rows)
        hits, false_hits, _ = tally(fold, work.rows)
        if not single and 2 * hits < totals.members and _only_flags(pool, clauses):
            clauses = clauses[:0]
        elif not single:
            for stratum in range(3):
                for word in range(len(work.rows)):
                    strata[stratum, word] &= ~work.rows[word]
            recount(matrix, layout, strata, census)
            after, score = flags_beside(problem, census, totals, hits, false_hits, shortlist)
            saved = max(0, len(taken) - after - len(clauses)) * (support > 1)
            slack = MOST_BREVITY if score > NEARLY_DONE else min(BREVITY * saved, MOST_BREVITY)
            if score + slack >= rivals[index]:
                taken = shortlist.flags[:after]
            else:
                clauses = clauses[:0]
        size = _pack(pool, clauses, taken, index, packed, size)
    return packed[:size]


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
