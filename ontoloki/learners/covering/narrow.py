"""Add single flags to a rule, the most precise first, while its expected kappa rises."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.excerpt import Excerpt, holders_of
from ontoloki.learners.covering.layout import FAR, MEMBERS, NEAR, Census
from ontoloki.learners.covering.pool import counted
from ontoloki.learners.covering.quality import break_even, evidence, expected_precision, kappa
from ontoloki.numeric.compiled import borrowing, inlined
from ontoloki.numeric.matrix import MAY_HOLD
from ontoloki.numeric.problem import Totals
from ontoloki.numeric.sorting import sort_falling

LEAST_CLUSTERING = 0.4
"""In standard errors. It keeps noise without a rule. Small families are barely above it."""
SUSPICION = 3.0
LEAST_SHARE = 0.04
"""Beside a perfect rule, a flag needs three times the evidence of luck and 4% of the members, so
that a few wrong members become suspects, and not clauses."""
SUSPICION_POWER = 3
"""Of the rule's kappa. Beside a middling rule, the members that are left are no mistakes."""
CAUTION = 1.0
TRUSTING_CAUTION = 0.1
"""The m of a flag's m-estimate; the second where the user allows clauses of one member."""
CAUTION_PER_NAT = 0.5
"""What a surcharge adds to that m, so that plain flags are taken first."""
CREDULITY = 0.08
"""By how much precision is overrated when one member is believed."""
_FIXED_POINT = 1e9


class Shortlist(NamedTuple):
    """Working arrays: two entries for each flag, and a mark for each row."""

    flags: NDArray[np.int32]
    keys: NDArray[np.float64]
    marks: NDArray[np.uint8]


@borrowing
def _members_cluster(allowed: NDArray[np.uint8], counts: NDArray[np.int32], totals: Totals) -> bool:
    """Whether rows that share a flag agree on membership more often than chance would have it.

    Each flag gives a standard score over its pairs of rows. If together they say nothing, the
    best of them are only the luckiest, and a rule of them would be noise.
    """
    share, total, tests = totals.members / (totals.members + totals.others), 0, 0
    for column in range(counts.shape[1]):
        hits, false_hits = counted(counts, column, totals)
        rows = hits + false_hits
        is_test = (allowed[column] & MAY_HOLD != 0) & (rows >= 2)
        pairs = (hits - rows * share) ** 2 - hits * (1 - share) ** 2 - false_hits * share**2
        # Integers can be summed several at a time, and give the same sum in any order.
        total += is_test * int(_FIXED_POINT * pairs / math.sqrt(max(2 * rows * (rows - 1), 1.0)))
        tests += is_test
    return total >= _FIXED_POINT * LEAST_CLUSTERING * share * (1 - share) * math.sqrt(tests)


@inlined
def _uncovered(
    excerpt: Excerpt, column: int, marks: NDArray[np.uint8], totals: Totals
) -> tuple[float, float]:
    members = near = far = 0
    first, end = holders_of(excerpt, column)
    for entry in range(first, end):
        mark = int(marks[np.uint32(excerpt.column_rows[np.uint64(entry)])])
        members += mark >> MEMBERS & 1
        near += mark >> NEAR & 1
        far += mark >> FAR
    return float(members), near * totals.near_weight + far * totals.far_weight


@borrowing
def _nominate(
    excerpt: Excerpt, counts: NDArray[np.int32], totals: Totals, score: float, work: Shortlist
) -> int:
    """List the flags that by these counts would raise a kappa of `score`, most precise first."""
    columns, keys, found = work.flags, work.keys, 0
    for column in range(counts.shape[1]):
        columns[np.uint64(found)] = column
        is_supported = counts[MEMBERS, column] >= excerpt.min_support
        found += int(excerpt.allowed[column] & MAY_HOLD & is_supported)
    share = totals.members / (totals.members + totals.others)
    size, floor = 0, break_even(score, share)
    for position in range(found):
        column = columns[size] = columns[position]
        hits, false_hits = counted(counts, column, totals)
        keys[size] = _promise(excerpt, hits, false_hits, share, column)
        size += keys[size] > floor
    sort_falling(keys, columns, size)
    return size


@inlined
def _promise(excerpt: Excerpt, hits: float, false_hits: float, share: float, column: int) -> float:
    """Expected precision. An elaborate flag is one of very many, and flatters itself the more."""
    caution = CAUTION if excerpt.min_support > 1 else TRUSTING_CAUTION
    caution += CAUTION_PER_NAT * float(excerpt.surcharges[column])
    return expected_precision(hits, false_hits, share, caution)


@borrowing
def _add_flags(
    excerpt: Excerpt,
    work: Shortlist,
    nominees: int,
    totals: Totals,
    rule_hits: float,
    rule_false_hits: float,
    choices: int,
) -> tuple[int, float]:
    """Move the flags worth adding to the front; return their number, and the kappa to expect.

    `work.marks`, as in a census, are of the rows that the rule leaves uncovered, and are used up.
    """
    members, others = totals.members, totals.others
    share, score = members / (members + others), kappa(rule_hits, rule_false_hits, members, others)
    left, others_left = members - rule_hits, others - rule_false_hits
    # The more that broad clauses explain, the likelier that the members left are mistakes, and
    # the more a flag must prove that it is not the luckiest of many.
    explained, count = max(score, 0.0) ** SUSPICION_POWER * (excerpt.min_support > 1), 0
    # Clauses of one member can cover any class, and so must not make a rule look the better.
    lone_hits = lone_false_hits = 0.0
    price = SUSPICION * explained * math.log(1 + choices)
    least = max(float(excerpt.min_support), LEAST_SHARE * explained * members)
    margin = 0.0 if excerpt.min_support > 1 else CREDULITY
    flags, marks = work.flags, work.marks
    for position in range(nominees):
        column, floor = flags[position], break_even(score, share) + margin
        if work.keys[position] <= floor:
            break
        hits, false_hits = _uncovered(excerpt, column, marks, totals)
        precision = _promise(excerpt, hits, false_hits, share, column)
        if (hits < least) | (precision <= floor):
            continue
        needed = price + float(excerpt.surcharges[column])
        if needed and evidence(hits, false_hits, left, others_left) < needed:
            continue
        rule_hits += (hits + false_hits) * precision
        rule_false_hits += (hits + false_hits) * (1 - precision)
        score = kappa(rule_hits, rule_false_hits, members, others)
        if hits < 2:
            lone_hits += (hits + false_hits) * precision
            lone_false_hits += (hits + false_hits) * (1 - precision)
        flags[count] = column
        count += 1
        first, end = holders_of(excerpt, column)
        for entry in range(first, end):
            marks[np.uint32(excerpt.column_rows[np.uint64(entry)])] = 0
    return count, kappa(rule_hits - lone_hits, rule_false_hits - lone_false_hits, members, others)


@borrowing
def flags_alone(
    excerpt: Excerpt,
    census: Census,
    sampled: Totals,
    is_member: NDArray[np.bool_],
    folds: NDArray[np.int8],
    fold: int,
    work: Shortlist,
) -> tuple[int, float]:
    """Put a rule of flags alone at the front of `work.flags`; return its length and kappa.

    The sample nominates, and the whole training fold decides: a rare flag looks perfect if the
    non-members that have it were not drawn, and its few holders cost little to read.
    """
    if excerpt.min_support > 1 and not _members_cluster(excerpt.allowed, census.counts, sampled):
        return 0, 0.0
    count = _nominate(excerpt, census.counts, sampled, 0.0, work)
    if not count:
        return 0, 0.0
    marks, held_out = work.marks, np.int8(fold)
    for row in range(len(folds)):
        marks[row] = (folds[row] != held_out) << (MEMBERS if is_member[row] else NEAR)
    # The weight of a near row is the share of the members that were drawn.
    members, others = sampled.members / sampled.near_weight, sampled.others / sampled.near_weight
    totals = Totals(np.rint(members), np.rint(others), 1.0, 1.0)
    return _add_flags(excerpt, work, count, totals, 0.0, 0.0, 0)


@borrowing
def flags_beside(
    excerpt: Excerpt,
    census: Census,
    totals: Totals,
    hits: float,
    false_hits: float,
    work: Shortlist,
) -> tuple[int, float]:
    """As `flags_alone`, to add to broad clauses. The census is of what those leave uncovered."""
    score, choices = kappa(hits, false_hits, totals.members, totals.others), 0
    count = _nominate(excerpt, census.counts, totals, score, work)
    if not count:
        return 0, score
    for column in range(census.counts.shape[1]):
        members, others = counted(census.counts, column, totals)
        is_supported = members + others >= excerpt.min_support
        choices += int(excerpt.allowed[column] & MAY_HOLD & is_supported)
    for row in range(len(work.marks)):
        work.marks[row] = census.marks[row]
    return _add_flags(excerpt, work, count, totals, hits, false_hits, choices)
