"""One bit for each row that some training sample has, so that the folds can share their work.

Two samples of a class differ in a fifth of their rows. So counts are moved from one to the next,
and the bitset of a flag is made once for all.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.bits import Bits, ones
from ontoloki.learners.covering.excerpt import NO_ROW, Excerpt
from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import borrowing, inner
from ontoloki.numeric.problem import Samples

MEMBERS, NEAR, FAR = range(3)
"""The strata of a sample. All rows of one have the same weight."""


class RowBits(NamedTuple):
    rows: NDArray[np.int32]
    """The row at each place, or NO_ROW. Members come first, and the others start on a new word."""
    member_words: int
    strata: Bits
    """Samples by strata by words."""


class Census(NamedTuple):
    """How many of some rows have each flag."""

    counts: NDArray[np.int32]
    """Strata by flags."""
    counted: Bits
    """Strata by words."""
    marks: NDArray[np.uint8]
    """For each row of the matrix, a bit for the stratum in which it is counted."""


@inner
def lay_out(samples: Samples) -> RowBits:
    bounds, count = samples.bounds, len(samples.bounds)
    places = empty(len(samples.folds), np.int32)
    places[:] = NO_ROW
    # The members' last word and the others' may both be part empty.
    room = min(len(places), len(samples.rows)) // 64 + 2
    rows = empty(64 * room, np.int32)
    rows[:] = NO_ROW
    found = zeros(count * 3 * room, np.uint64)
    size = member_words = 0
    for stratum in range(3):
        # The sample of the whole context comes last, and has most of every other.
        for index in range(count - 1, -1, -1):
            start, members, near = bounds[index, 0], bounds[index, 1], bounds[index, 2]
            first = start + members * (stratum > MEMBERS) + near * (stratum > NEAR)
            end = bounds[index, 3] if stratum == FAR else start + members + near * stratum
            for position in range(first, end):
                row = np.uint32(samples.rows[np.uint64(position)])
                if places[row] == NO_ROW:
                    places[row], rows[size] = size, row
                    size += 1
                at = np.uint64((3 * index + stratum) * room + (places[row] >> 6))
                found[at] |= np.uint64(1) << np.uint64(places[row] & 63)
        if stratum == MEMBERS:
            member_words = (size + 63) // 64
            size = 64 * member_words
    words = (size + 63) // 64
    strata = empty((count, 3, words), np.uint64)
    for line in range(3 * count):
        for word in range(words):
            strata[line // 3, line % 3, word] = found[line * room + word]
    return RowBits(rows[: 64 * words], member_words, strata)


@inner
def empty_census(excerpt: Excerpt, layout: RowBits) -> Census:
    return Census(
        zeros((3, excerpt.flag_count), np.int32),
        zeros((3, len(layout.rows) // 64), np.uint64),
        zeros(len(excerpt.row_starts) - 1, np.uint8),
    )


@borrowing
def recount(excerpt: Excerpt, layout: RowBits, strata: Bits, census: Census) -> None:
    """Make the census that of these rows, reading only those that come or go."""
    for stratum in range(3):
        counts = census.counts[stratum]
        for word in range(strata.shape[1]):
            wanted = strata[stratum, word]
            changed = wanted ^ census.counted[stratum, word]
            census.counted[stratum, word] = wanted
            while changed:
                lowest = changed & ~(changed - np.uint64(1))
                changed ^= lowest
                row = np.uint32(layout.rows[64 * word + ones(lowest - np.uint64(1))])
                step = 1 if wanted & lowest else -1
                census.marks[row] ^= 1 << stratum
                for entry in range(excerpt.row_starts[row], excerpt.row_starts[row + 1]):
                    counts[np.uint32(excerpt.row_flags[np.uint64(entry)])] += step
