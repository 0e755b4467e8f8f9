"""Fit a rule to each training sample of a class, in one compiled call."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.bits import Bits
from ontoloki.learners.covering.broad import FEWEST_MEMBERS, NEARLY_DONE, best_single, broad_rule
from ontoloki.learners.covering.cuts import Floats, place_cuts, settle_cuts, signed_measures
from ontoloki.learners.covering.elaborate import (
    EVERY_KIND,
    NO_KIND,
    Attempt,
    attempt_of,
    bar,
    earns_its_place,
    next_kind,
    readmit,
    restrict,
)
from ontoloki.learners.covering.excerpt import Excerpt, excerpt_of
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
    FIXED_CONDITIONS,
    MOST_CONDITIONS,
    NEVER,
    Fold,
    Pool,
    Scratch,
    Slots,
    build_pool,
    choose_flags,
    cover,
    mark_usable,
    scratch_for,
    tally,
    totals_of,
)
from ontoloki.learners.packed import CLAUSE, COLUMN, CUT, FIELDS, NEGATED, RULE, PackedRules
from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import borrowing, compiled, inlined, inner
from ontoloki.numeric.problem import Problem, Samples, Totals

MOST_FLAGS = 1000
"""That a broad clause may choose from. It bounds the time, and the strongest flags are kept."""
BROAD_SHARE = 0.06
"""The least share of the members that a broad clause covers. Less is left to narrow ones."""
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


class _Narrow(NamedTuple):
    """What narrow clauses are chosen with, and for each sample the rule of flags alone."""

    is_member: NDArray[np.bool_]
    folds: NDArray[np.int8]
    layout: RowBits
    census: Census
    shortlist: Shortlist
    left: Bits
    """Strata by words: the rows that broad clauses leave uncovered."""
    flags: NDArray[np.int32]
    lengths: NDArray[np.int32]
    scores: NDArray[np.float64]


@compiled
def _fit(problem: Problem, samples: Samples, single: bool, measures: Floats | None) -> PackedRules:
    """First what the counts of each sample say; then the bitsets, once; then each sample's rule."""
    count, layout = len(samples.bounds), lay_out(samples)
    excerpt = excerpt_of(problem, layout.rows)
    narrow = _narrow_for(excerpt, problem.is_member, samples, layout)
    uses = empty((count, narrow.census.counts.shape[1]), np.uint8)
    for index in range(count):
        totals = totals_of(samples, index)
        recount(excerpt, layout, layout.strata[index], narrow.census)
        least = _least(excerpt, totals.members, single)
        choose_flags(excerpt, narrow.census, totals, least, MOST_FLAGS, uses[index])
        if not single:
            _plan_narrow(excerpt, totals, index, narrow)

    pool = build_pool(excerpt, layout, uses)
    work, size = scratch_for(excerpt, pool), 0
    packed = empty(((count + 1) * (work.clauses.size + narrow.flags.shape[1]), FIELDS), np.float64)
    signed: Any = None if measures is None else signed_measures(excerpt, measures, layout, pool)
    for index in range(count):
        strata, choices = layout.strata[index], mark_usable(pool, uses[index], work.offered)
        if measures is not None:
            members = strata[MEMBERS][: layout.member_words]
            choices += place_cuts(signed, members, pool, work.offered)
        fold = Fold(
            pool.bits,
            pool.negated,
            pool.extras,
            pool.first_cut,
            work.usable,
            math.log(FIXED_CONDITIONS + choices),
            strata,
            layout.member_words,
            totals_of(samples, index),
            work.counts,
        )
        out = packed[size:]
        size += _plainest_rule(excerpt, pool, fold, index, single, signed, work, narrow, out)
    for line in range(size):
        packed[line, COLUMN] = excerpt.columns[int(packed[line, COLUMN])]
    return packed[:size]


@borrowing
def _plainest_rule(
    excerpt: Excerpt,
    pool: Pool,
    fold: Fold,
    index: int,
    single: bool,
    signed: Floats | None,
    work: Scratch,
    narrow: _Narrow,
    out: PackedRules,
) -> int:
    """Pack the rule of sample number `index`, and return its length.

    It is learned once with every condition, and again without each elaborate kind that it uses.
    """
    for column in range(len(work.allowed)):
        work.allowed[column] = excerpt.allowed[column]
    least, support = _least(excerpt, fold.totals.members, single), float(excerpt.min_support)
    kind, kept, is_stale = EVERY_KIND, Attempt(0.0, 0, 0), False
    while kind != NO_KIND:
        lost = restrict(pool, work.offered, excerpt.allowed, fold.usable)
        for position in range(narrow.lengths[index]):
            is_stale |= not excerpt.allowed[narrow.flags[index, position]]
        if is_stale:
            recount(excerpt, narrow.layout, fold.strata, narrow.census)
            _plan_narrow(excerpt, fold.totals, index, narrow)
        rival = narrow.scores[index]
        count = best_single(fold, work) if single else broad_rule(fold, work, least, support, rival)
        if signed is not None:
            settle_cuts(signed, pool, fold, work.clauses[:count])
        flags, score = narrow.flags[index][:0], 0.0
        if not single:
            count, flags, score = _completed(excerpt, fold, work, count, narrow, index)
        length = _pack(pool, work.clauses[:count], flags, index, out[kept.length :])
        attempt = attempt_of(out[kept.length : kept.length + length], score)

        if kind != EVERY_KIND and earns_its_place(kept, attempt, kind, lost, fold.totals):
            readmit(excerpt, kind, work.allowed)
        else:
            for line in range(attempt.length if kept.length else 0):
                for field in range(FIELDS):
                    out[line, field] = out[kept.length + line, field]
            kept = attempt
        kind = NO_KIND if single else next_kind(excerpt, out[: kept.length], kind)
        if kind != NO_KIND:
            bar(excerpt, kind)
    for column in range(len(work.allowed)):
        excerpt.allowed[column] = work.allowed[column]
    return kept.length


@inner
def _narrow_for(
    excerpt: Excerpt, is_member: NDArray[np.bool_], samples: Samples, layout: RowBits
) -> _Narrow:
    census, count = empty_census(excerpt, layout), len(layout.strata)
    flags, rows, members = excerpt.flag_count, len(is_member), 0
    for row in range(rows):
        members += is_member[row]
    return _Narrow(
        is_member,
        samples.folds,
        layout,
        census,
        Shortlist(empty(2 * flags, np.int32), empty(2 * flags, np.float64), empty(rows, np.uint8)),
        empty(census.counted.shape, np.uint64),
        empty((count, min(flags, members)), np.int32),
        zeros(count, np.int32),
        zeros(count, np.float64),
    )


@inlined
def _least(excerpt: Excerpt, members: float, single: bool) -> float:
    return max(FEWEST_MEMBERS, float(excerpt.min_support), 0.0 if single else BROAD_SHARE * members)


@borrowing
def _plan_narrow(excerpt: Excerpt, totals: Totals, index: int, narrow: _Narrow) -> None:
    """Note the rule of flags alone for the sample that the census is of."""
    shortlist = narrow.shortlist
    length, score = flags_alone(
        excerpt, narrow.census, totals, narrow.is_member, narrow.folds, index, shortlist
    )
    narrow.lengths[index], narrow.scores[index] = length, score
    for position in range(length):
        narrow.flags[index, position] = shortlist.flags[position]


@borrowing
def _completed(
    excerpt: Excerpt, fold: Fold, work: Scratch, count: int, narrow: _Narrow, index: int
) -> tuple[int, NDArray[np.int32], float]:
    """Add narrow clauses to `count` broad ones, or take narrow ones alone where those do better.

    Returns how many broad clauses stay, the flags, and the kappa to expect.
    """
    alone, rival = narrow.flags[index][: narrow.lengths[index]], narrow.scores[index]
    cover(fold.bits, work.clauses[:count], work.rows)
    hits, false_hits, _ = tally(fold, work.rows)
    after, score = 0, -math.inf
    if 2 * hits >= fold.totals.members or not _only_flags(fold, work.clauses[:count]):
        for stratum in range(3):
            for word in range(len(work.rows)):
                narrow.left[stratum, word] = fold.strata[stratum, word] & ~work.rows[word]
        census, shortlist = narrow.census, narrow.shortlist
        recount(excerpt, narrow.layout, narrow.left, census)
        after, score = flags_beside(excerpt, census, fold.totals, hits, false_hits, shortlist)
    saved = max(0, len(alone) - after - count) * (excerpt.min_support > 1)
    slack = MOST_BREVITY if score > NEARLY_DONE else min(BREVITY * saved, MOST_BREVITY)
    is_joint = score + slack >= rival
    return (count, narrow.shortlist.flags[:after], score) if is_joint else (0, alone, rival)


@inlined
def _only_flags(fold: Fold, clauses: Slots) -> bool:
    """Whether these clauses say nothing that narrow ones cannot."""
    for clause in range(len(clauses)):
        length = 0
        for slot in range(MOST_CONDITIONS if clauses[clause, 0] != NEVER else 0):
            condition = clauses[clause, slot]
            length += condition != ALWAYS
            if length > 1 or fold.extras[condition] or condition >= fold.first_cut:
                return False
    return True


@borrowing
def _pack(
    pool: Pool, clauses: Slots, narrow: NDArray[np.int32], rule: int, out: PackedRules
) -> int:
    size = 0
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
