"""The conditions that broad clauses are made of, each as a bitset over the rows of a layout."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.bits import Bits, ones
from ontoloki.learners.covering.layout import FAR, MEMBERS, NEAR, NO_ROW, Census, RowBits
from ontoloki.numeric.compiled import borrowing, inlined, inner, variable
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE
from ontoloki.numeric.problem import Problem, Samples, Totals
from ontoloki.numeric.sorting import sort_falling

# The first two conditions of every pool. A clause is padded with one, and struck out by the other.
ALWAYS = 0
NEVER = 1

CUTS = 12
"""For each measure, and for its negation."""


class Pool(NamedTuple):
    """Flags that some sample may use, then their negations, then room for one sample's cuts."""

    bits: Bits
    """Words by conditions, so that one word is counted for many conditions at once."""
    columns: NDArray[np.int32]
    negated: NDArray[np.bool_]
    cuts: NDArray[np.float64]
    """0 for a flag."""
    first_cut: int


class Fold(NamedTuple):
    """What one sample sees of a pool."""

    bits: Bits
    negated: NDArray[np.bool_]
    first_cut: int
    usable: NDArray[np.bool_]
    luck: float
    """The nats that the best of this many conditions reaches by chance."""
    strata: Bits
    member_words: int
    totals: Totals
    counts: NDArray[np.int32]
    """Scratch space: strata by conditions."""


@inlined
def totals_of(samples: Samples, index: int) -> Totals:
    members, near = samples.bounds[index, 1], samples.bounds[index, 2]
    far = samples.bounds[index, 3] - samples.bounds[index, 0] - members - near
    near_weight, far_weight = samples.weights[index, 0], samples.weights[index, 1]
    return Totals(float(members), near * near_weight + far * far_weight, near_weight, far_weight)


@inlined
def tally(fold: Fold, rows: Bits) -> tuple[float, float, float]:
    """The sample's members among these rows, the weight of its others, and their number."""
    members = near = far = 0
    for word in range(len(rows)):
        members += ones(rows[word] & fold.strata[MEMBERS, word])
        near += ones(rows[word] & fold.strata[NEAR, word])
        far += ones(rows[word] & fold.strata[FAR, word])
    others = near * fold.totals.near_weight + far * fold.totals.far_weight
    return float(members), others, float(near + far)


@inlined
def tally_conditions(fold: Fold, rows: Bits) -> None:
    """Count, into `fold.counts`, how many of the sample's rows among these meet each condition."""
    bits, counts = fold.bits, fold.counts
    counts[:] = 0
    for stratum in range(3):
        first, end = (fold.member_words, len(rows)) if stratum else (0, fold.member_words)
        for word in range(first, end):
            mask = rows[word] & fold.strata[stratum, word]
            if mask:
                for condition in range(len(fold.usable)):
                    counts[stratum, condition] += ones(bits[word, condition] & mask)


@inlined
def counted(counts: NDArray[np.int32], at: int, totals: Totals) -> tuple[float, float]:
    """The members, and the weight of the others, in one column of counts by strata."""
    others = counts[NEAR, at] * totals.near_weight + counts[FAR, at] * totals.far_weight
    return float(counts[MEMBERS, at]), others


@borrowing
def choose_flags(
    problem: Problem,
    census: Census,
    totals: Totals,
    least: float,
    most: int,
    uses: NDArray[np.uint8],
) -> None:
    """Mark the flags, and the negations, that at least `least` members of a sample meet."""
    members, others, counts = totals.members, totals.others, census.counts
    # A negation must exclude a few rows and hold for a good part of the class. Otherwise it would
    # turn the members about which nothing is known into a pattern.
    least_excluded, most_hits = max(3.0, least), members - max(least, members / 4)
    size = variable(0)
    for column in range(len(uses)):
        hits, false_hits = counted(counts, column, totals)
        holds = (hits >= least) & (false_hits < others)
        excludes = (false_hits >= least_excluded) & (hits <= most_hits)
        excludes &= counts[NEAR, column] + counts[FAR, column] >= 3
        use = (holds * MAY_HOLD | excludes * MAY_NEGATE) & problem.allowed[column]
        uses[column] = use
        size += use != 0
    if size > most:
        _keep_strongest(counts, totals, most, uses)


@inner
def _keep_strongest(
    counts: NDArray[np.int32], totals: Totals, most: int, uses: NDArray[np.uint8]
) -> None:
    keys, ranked, size = np.empty(2 * len(uses)), np.empty(2 * len(uses), np.int32), variable(0)
    for column in range(len(uses)):
        if uses[column]:
            hits, false_hits = counted(counts, column, totals)
            inside, outside = hits / totals.members, false_hits / totals.others
            chi_squared = (inside - outside) ** 2 / (inside + outside) / (2.001 - inside - outside)
            keys[size], ranked[size] = chi_squared, column
            size += 1
    sort_falling(keys, ranked, size)
    for position in range(most, size):
        uses[ranked[position]] = 0


@inner
def build_pool(problem: Problem, layout: RowBits, uses: NDArray[np.uint8]) -> Pool:
    """The bitsets for what `choose_flags` marked in any of these samples."""
    matrix, flags, words = problem.matrix, uses.shape[1], len(layout.rows) // 64
    used, first_cut = np.zeros(flags, np.uint8), variable(2)
    for index in range(len(uses)):
        for column in range(flags):
            used[column] |= uses[index, column]
    for column in range(flags):
        first_cut += used[column] - (used[column] >> 1)
    room = first_cut
    for column in range(flags, flags + len(matrix.measures)):
        room += CUTS * (problem.allowed[column] - (problem.allowed[column] >> 1))
    # Whole vectors of conditions are counted faster than a few left over.
    room = (room + 16) & -16
    bits = np.zeros((words, room), np.uint64)
    columns = np.zeros(room, np.int32)
    negated = np.zeros(room, np.bool_)

    slots, count, negations = np.full(flags, ALWAYS, np.int32), 2, 2
    for use in (MAY_HOLD, MAY_NEGATE):
        negations = count
        for column in range(flags):
            columns[count], negated[count] = column, use == MAY_NEGATE
            count += (used[column] & use) != 0
    for condition in range(count - 1, 1, -1):
        slots[columns[condition]] = condition
    for word in range(words):
        line = bits[word]
        for shift in range(64):
            row, bit = layout.rows[64 * word + shift], np.uint64(1) << np.uint64(shift)
            if row != NO_ROW:
                for entry in range(matrix.row_starts[row], matrix.row_starts[row + 1]):
                    line[np.uint32(slots[np.uint32(matrix.row_columns[np.uint64(entry)])])] |= bit
        line[ALWAYS] = ~np.uint64(0)
        for condition in range(negations, count):
            line[condition] = ~line[np.uint32(slots[np.uint32(columns[condition])])]
    return Pool(bits, columns, negated, np.zeros(room), first_cut)


@borrowing
def mark_usable(pool: Pool, uses: NDArray[np.uint8], usable: NDArray[np.bool_]) -> int:
    """Mark the flags and negations of the pool that one sample chose, and count them."""
    usable[:] = False
    count = 0
    for condition in range(2, pool.first_cut):
        use = MAY_NEGATE if pool.negated[condition] else MAY_HOLD
        usable[condition] = is_usable = (uses[np.uint32(pool.columns[condition])] & use) != 0
        count += is_usable
    return count
