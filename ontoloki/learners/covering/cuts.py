"""Cut measures where a sample's members lie, then move each cut in a rule to its best place."""

import math

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.bits import Bits, at_least, has_place
from ontoloki.learners.covering.excerpt import NO_ROW, Excerpt
from ontoloki.learners.covering.layout import FAR, MEMBERS, NEAR, RowBits
from ontoloki.learners.covering.pool import CUTS, Fold, Pool, Slots, cover, extra_of, tally
from ontoloki.learners.covering.quality import kappa
from ontoloki.numeric.arrays import empty
from ontoloki.numeric.compiled import compiled, inlined, inner
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE
from ontoloki.numeric.sorting import sort_falling

MEMBERS_FOR_CUTS = 48
"""Enough for rough quantiles, which is all that is needed: each cut is moved later."""
_DIGITS = 17
_TINY, _HUGE = 1e-300, 1e300
"""What a float can hold, with room to be scaled by a power of ten."""

Floats = NDArray[np.float64]


@inner
def signed_measures(excerpt: Excerpt, measures: Floats, layout: RowBits, pool: Pool) -> Floats:
    """Each measure and negation that is allowed, by place, turned to hold for greater values.

    Each is given CUTS conditions of the pool, from `first_cut` on.
    """
    flags = excerpt.flag_count
    signed, count = empty((2 * len(measures), len(layout.rows)), np.float64), 0
    for use in (MAY_HOLD, MAY_NEGATE):
        sign = -1.0 if use == MAY_NEGATE else 1.0
        for measure in range(len(measures)):
            if excerpt.allowed[flags + measure] & use:
                for place, row in enumerate(layout.rows):
                    value = math.nan if row == NO_ROW else measures[measure, row]
                    signed[count, place] = sign * (-math.inf if math.isnan(value) else value)
                for condition in range(CUTS * count, CUTS * count + CUTS):
                    pool.columns[pool.first_cut + condition] = flags + measure
                    pool.negated[pool.first_cut + condition] = use == MAY_NEGATE
                    extra = extra_of(excerpt, flags + measure, use == MAY_NEGATE)
                    pool.extras[pool.first_cut + condition] = extra
                count += 1
    return signed[:count]


@inlined
def _mark(bits: Bits, condition: int, values: Floats, cut: float) -> None:
    for word in range(len(bits)):
        bits[word, condition] = at_least(values, word, cut)


@inner
def place_cuts(signed: Floats, members: Bits, pool: Pool, usable: NDArray[np.bool_]) -> int:
    """Cut each measure at quantiles of the members, where a rare class needs it; count the cuts."""
    known, order = empty(2 * MEMBERS_FOR_CUTS, np.float64), empty(2 * MEMBERS_FOR_CUTS, np.int32)
    count = 0
    places, found = empty(64 * len(members), np.int32), 0
    for place in range(len(places)):
        places[found] = place
        found += has_place(members, place)
    for line in range(len(signed)):
        values, first = signed[line], pool.first_cut + CUTS * line
        size, lowest = 0, math.inf
        for position in range(found):
            value = values[np.uint32(places[position])]
            if value > -math.inf:
                lowest = min(lowest, value)
                if size < MEMBERS_FOR_CUTS:
                    known[size], order[size] = value, size
                    size += 1
        sort_falling(known, order, size)
        for step in range(CUTS if size else 0):
            cut = known[size - 1 - step * size // CUTS] if step else lowest
            pool.cuts[first + step] = cut
            if not step or cut > pool.cuts[first + step - 1]:
                _mark(pool.bits, first + step, values, cut)
                usable[first + step] = True
                count += 1
    return count


@compiled
def round_between(low: float, high: float) -> float:
    """The number with fewest digits in the middle half of the gap, or else `high`."""
    middle, margin = low / 2 + high / 2, high / 4 - low / 4
    if not (_TINY < margin < _HUGE):
        return high
    exponent = math.floor(math.log10(max(abs(middle), margin))) + 1
    for digits in range(_DIGITS):
        # Dividing by a power of ten gives the float nearest to the decimal; multiplying does not.
        power = 10.0 ** float(abs(exponent - digits))
        if exponent >= digits:
            cut = np.rint(middle / power) * power
        else:
            cut = np.rint(middle * power) / power
        if abs(cut - middle) <= margin and low < cut < high:
            return cut + 0.0
    return high


@inner
def settle_cuts(signed: Floats, pool: Pool, fold: Fold, clauses: Slots) -> None:
    """Give each cut in these clauses the round number with which the rule does best."""
    bits, strata, totals = pool.bits, fold.strata, fold.totals
    anyway, at_stake = empty(len(bits), np.uint64), empty(len(bits), np.uint64)
    values, places = empty(128 * len(bits), np.float64), empty(128 * len(bits), np.int32)
    for entry in range(clauses.size):
        condition = clauses[entry // clauses.shape[1], entry % clauses.shape[1]]
        if condition < pool.first_cut:
            continue
        measure = signed[(condition - pool.first_cut) // CUTS]

        # The rows at stake are those that the rule matches only if this condition holds.
        for word in range(len(bits)):
            bits[word, condition] = strata[MEMBERS, word] | strata[NEAR, word] | strata[FAR, word]
        cover(bits, clauses, at_stake)
        for word in range(len(bits)):
            bits[word, condition] = 0
        cover(bits, clauses, anyway)
        for word in range(len(bits)):
            at_stake[word] &= ~anyway[word]
        size = 0
        for place in range(len(measure)):
            values[size], places[size] = measure[place], place
            size += has_place(at_stake, place) and measure[place] > -math.inf
        sort_falling(values, places, size)

        hits, false_hits, _ = tally(fold, anyway)
        best, low, high = -math.inf, -math.inf, pool.cuts[condition]
        for at in range(size):
            place = places[at]
            hits += has_place(strata[MEMBERS], place)
            false_hits += has_place(strata[NEAR], place) * totals.near_weight
            false_hits += has_place(strata[FAR], place) * totals.far_weight
            score = kappa(hits, false_hits, totals.members, totals.others)
            below = values[at + 1] if at + 1 < size else -math.inf
            if below < values[at] and score > best:
                best, low, high = score, below, values[at]

        # A negation holds strictly above its signed cut, and anything else from the cut on.
        negated = pool.negated[condition]
        cut = -round_between(-high, -low) if negated else round_between(low, high)
        pool.cuts[condition] = cut
        _mark(bits, condition, measure, np.nextafter(cut, math.inf) if negated else cut)
