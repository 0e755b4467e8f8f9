"""The conditions that broad clauses are made of, each as a bitset over the rows of a layout."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.bits import Bits, ones
from ontoloki.learners.covering.excerpt import NO_ROW, Excerpt
from ontoloki.learners.covering.layout import FAR, MEMBERS, NEAR, Census, RowBits
from ontoloki.learners.covering.quality import TIE
from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import borrowing, inlined, inner
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE
from ontoloki.numeric.problem import Samples, Totals
from ontoloki.numeric.sorting import sort_falling

# The first two conditions of every pool. A clause is padded with one, and struck out by the other.
ALWAYS = 0
NEVER = 1
FIXED_CONDITIONS = 2

CUTS = 12
"""For each measure, and for its negation."""
MOST_CLAUSES = 24
MOST_CONDITIONS = 6
"""In the broad part of a rule, and in one clause."""
ELABORATION_PRICE = 1.0
"""Nats that a negation or a surcharged column pays in the search, so that plain ones win ties."""
FEWEST_EXCLUDED = 3
NEGATION_SHARE = 0.25
"""A negation must exclude a few rows, and hold for this share of the class. Otherwise it would
turn the members about which nothing is known into a pattern."""
_VECTOR = 16
"""Whole vectors of conditions are counted faster than a few left over."""

Slots = NDArray[np.int32]
"""A clause as positions in the pool, padded with ALWAYS; or a table of such clauses."""


class Pool(NamedTuple):
    """Flags that some sample may use, then their negations, then room for one sample's cuts."""

    bits: Bits
    """Words by conditions, so that one word is counted for many conditions at once."""
    columns: NDArray[np.int32]
    negated: NDArray[np.bool_]
    extras: NDArray[np.float32]
    """The nats that each pays in the search, beyond a plain condition."""
    cuts: NDArray[np.float64]
    """0 for a flag."""
    first_cut: int


class Fold(NamedTuple):
    """What one sample sees of a pool."""

    bits: Bits
    negated: NDArray[np.bool_]
    extras: NDArray[np.float32]
    first_cut: int
    usable: NDArray[np.bool_]
    luck: float
    """The nats that the best of this many conditions reaches by chance."""
    strata: Bits
    member_words: int
    totals: Totals
    counts: NDArray[np.int32]
    """Scratch space: strata by conditions."""


class Scratch(NamedTuple):
    """Working arrays, which for a small class would take longer to make than to use."""

    rows: Bits
    uncovered: Bits
    clause: Slots
    is_hopeful: NDArray[np.bool_]
    seeds: NDArray[np.int32]
    keys: NDArray[np.float64]
    reach: NDArray[np.float64]
    clauses: Slots
    counts: NDArray[np.int32]
    offered: NDArray[np.bool_]
    """The conditions that one sample chose."""
    usable: NDArray[np.bool_]
    """Those conditions, less the kinds that are barred for now."""
    allowed: NDArray[np.uint8]
    """The excerpt's `allowed`, as it was before any kind was barred."""


@inner
def scratch_for(excerpt: Excerpt, pool: Pool) -> Scratch:
    words, conditions = pool.bits.shape
    return Scratch(
        empty(words, np.uint64),
        empty(words, np.uint64),
        empty(MOST_CONDITIONS, np.int32),
        empty(conditions, np.bool_),
        empty(2 * conditions, np.int32),
        empty(2 * conditions, np.float64),
        empty(conditions, np.float64),
        empty((MOST_CLAUSES, MOST_CONDITIONS), np.int32),
        empty((3, conditions), np.int32),
        empty(conditions, np.bool_),
        empty(conditions, np.bool_),
        empty(len(excerpt.allowed), np.uint8),
    )


@inlined
def matched_by(bits: Bits, word: int, clause: Slots) -> np.uint64:
    matched = ~np.uint64(0)
    for slot in range(MOST_CONDITIONS):
        matched &= bits[word, np.uint32(clause[slot])]
    return matched


@borrowing
def cover(bits: Bits, clauses: Slots, out: Bits) -> None:
    """The rows that some clause matches."""
    for word in range(len(out)):
        out[word] = 0
        for clause in range(len(clauses)):
            out[word] |= matched_by(bits, word, clauses[clause])


@inlined
def extra_of(excerpt: Excerpt, column: int, negated: bool) -> float:
    return ELABORATION_PRICE * (int(excerpt.surcharges[column] > 0) + int(negated))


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
    excerpt: Excerpt,
    census: Census,
    totals: Totals,
    least: float,
    most: int,
    uses: NDArray[np.uint8],
) -> None:
    """Mark the flags, and the negations, that at least `least` members of a sample meet."""
    members, others, counts = totals.members, totals.others, census.counts
    least_excluded = max(float(FEWEST_EXCLUDED), least)
    most_hits = members - max(least, NEGATION_SHARE * members)
    size = 0
    for column in range(len(uses)):
        hits, false_hits = counted(counts, column, totals)
        holds = (hits >= least) & (false_hits < others)
        excludes = (false_hits >= least_excluded) & (hits <= most_hits)
        excludes &= counts[NEAR, column] + counts[FAR, column] >= FEWEST_EXCLUDED
        use = (holds * MAY_HOLD | excludes * MAY_NEGATE) & excerpt.allowed[column]
        uses[column] = use
        size += use != 0
    if size > most:
        _keep_strongest(counts, totals, most, uses)


@inner
def _keep_strongest(
    counts: NDArray[np.int32], totals: Totals, most: int, uses: NDArray[np.uint8]
) -> None:
    keys, ranked, size = empty(2 * len(uses), np.float64), empty(2 * len(uses), np.int32), 0
    for column in range(len(uses)):
        if uses[column]:
            hits, false_hits = counted(counts, column, totals)
            inside, outside = hits / totals.members, false_hits / totals.others
            spread = (inside + outside) * (2 - inside - outside)
            chi_squared = (inside - outside) ** 2 / max(spread, TIE)
            keys[size], ranked[size] = chi_squared, column
            size += 1
    sort_falling(keys, ranked, size)
    for position in range(most, size):
        uses[ranked[position]] = 0


@inner
def build_pool(excerpt: Excerpt, layout: RowBits, uses: NDArray[np.uint8]) -> Pool:
    """The bitsets for what `choose_flags` marked in any of these samples."""
    flags, words = uses.shape[1], len(layout.rows) // 64
    used, first_cut = zeros(flags, np.uint8), FIXED_CONDITIONS
    for index in range(len(uses)):
        for column in range(flags):
            used[column] |= uses[index, column]
    for column in range(flags):
        first_cut += int(used[column] - (used[column] >> 1))
    room = first_cut
    for column in range(flags, len(excerpt.allowed)):
        room += CUTS * int(excerpt.allowed[column] - (excerpt.allowed[column] >> 1))
    room = (room + _VECTOR) & -_VECTOR
    bits = zeros((words, room), np.uint64)
    columns = zeros(room, np.int32)
    negated, extras = zeros(room, np.bool_), zeros(room, np.float32)

    slots = zeros(flags, np.int32)
    count = negations = FIXED_CONDITIONS
    for use in (MAY_HOLD, MAY_NEGATE):
        negations = count
        for column in range(flags):
            columns[count], negated[count] = column, use == MAY_NEGATE
            count += (used[column] & use) != 0
    for condition in range(count - 1, NEVER, -1):
        slots[columns[condition]] = condition
        extras[condition] = extra_of(excerpt, columns[condition], negated[condition])
    for word in range(words):
        line = bits[word]
        for shift in range(64):
            row, bit = layout.rows[64 * word + shift], np.uint64(1) << np.uint64(shift)
            if row != NO_ROW:
                for entry in range(excerpt.row_starts[row], excerpt.row_starts[row + 1]):
                    line[np.uint32(slots[np.uint32(excerpt.row_flags[np.uint64(entry)])])] |= bit
        line[ALWAYS] = ~np.uint64(0)
        for condition in range(negations, count):
            line[condition] = ~line[np.uint32(slots[np.uint32(columns[condition])])]
    return Pool(bits, columns, negated, extras, zeros(room, np.float64), first_cut)


@borrowing
def mark_usable(pool: Pool, uses: NDArray[np.uint8], usable: NDArray[np.bool_]) -> int:
    """Mark the flags and negations of the pool that one sample chose, and count them."""
    usable[:] = False
    count = 0
    for condition in range(FIXED_CONDITIONS, pool.first_cut):
        use = MAY_NEGATE if pool.negated[condition] else MAY_HOLD
        usable[condition] = is_usable = (uses[np.uint32(pool.columns[condition])] & use) != 0
        count += is_usable
    return count
