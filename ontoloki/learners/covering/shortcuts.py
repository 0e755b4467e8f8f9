"""What the search for a clause leaves untried, to save time.

`mark_hopeful` and `could_gain` are exact: they pass over only what could not have won. The choice
of seeds and the patience with them are bets, which seldom change a rule.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.layout import FAR, MEMBERS, NEAR
from ontoloki.learners.covering.pool import Fold, Scratch, counted, tally_conditions
from ontoloki.numeric.compiled import borrowing, inlined
from ontoloki.numeric.sorting import sort_falling

MOST_SEEDS = 16
FRUITLESS_SEEDS = 2
WIDE = 0.5
"""A condition or a clause is wide if it covers this share of the members that are left."""
COMMONEST_SEED = 0.95
COMMONEST_NEGATED_SEED = 0.85
"""The share of the non-members that a seed may let through. Most negations let through more."""
_FLOAT32_ERROR = 1e-3


@borrowing
def choose_seeds(fold: Fold, work: Scratch, least: float, members: float, others: float) -> int:
    """List in `work.seeds`, best first, the conditions to grow a clause from, and count them.

    They are the two with the best gain, and any plain wide one, which may be half of a pair.
    """
    seeds, gains, is_hopeful = work.seeds, work.keys, work.is_hopeful
    tally_conditions(fold, work.uncovered)
    for condition in range(len(is_hopeful)):
        hits, false_hits = counted(fold.counts, condition, fold.totals)
        commonest = COMMONEST_NEGATED_SEED if fold.negated[condition] else COMMONEST_SEED
        is_rare = false_hits <= commonest * others
        is_hopeful[condition] = fold.usable[condition] & (hits >= least) & is_rare
    first, second, size = 0.0, 0.0, 0
    for condition in range(len(is_hopeful)):
        if not is_hopeful[condition]:
            continue
        hits, false_hits = counted(fold.counts, condition, fold.totals)
        lift = hits / (hits + false_hits) * (members + others) / members
        is_wide = hits >= WIDE * members and not fold.extras[condition]
        if is_wide or hits * (lift - 1) > second:
            gain = hits * math.log(lift) - float(fold.extras[condition])
            if is_wide or gain > second:
                first, second = max(first, gain), max(second, min(first, gain))
                gains[size], seeds[size], work.reach[condition] = gain, condition, hits
                size += 1
    sort_falling(gains, seeds, size)
    # Wide conditions with the same gain are most likely the same rows under another name.
    kept, last = 0, math.nan
    for position in range(size):
        seed, gain = seeds[position], gains[position]
        if gain >= second or (work.reach[seed] >= WIDE * members and gain != last):
            seeds[kept], kept, last = seed, kept + 1, gain
    return kept


@inlined
def patience_at_first(has_rival: bool) -> int:
    """How many seeds to try. Beside a rival rule, few, unless they yield something."""
    return FRUITLESS_SEEDS if has_rival else MOST_SEEDS


@inlined
def patience_after(patience: int, tried: int, coverage: float) -> int:
    """The same, once a seed has given the best clause so far."""
    return MOST_SEEDS if coverage >= WIDE else max(patience, tried + FRUITLESS_SEEDS)


@inlined
def mark_hopeful(
    fold: Fold,
    members: float,
    other_rows: float,
    least: float,
    is_telling: bool,
    is_hopeful: NDArray[np.bool_],
) -> bool:
    """Mark the conditions whose `fold.counts` could be beyond chance; say whether any is.

    Chi-squared is never below the evidence, and rules out most without a logarithm or a branch.
    """
    counts, usable, negated = fold.counts, fold.usable, fold.negated
    ours, theirs = np.float32(members), np.float32(other_rows)
    needed, is_any = np.float32(least - _FLOAT32_ERROR), False
    bar = np.float32(fold.luck * members * other_rows / (members + other_rows))
    for condition in range(len(usable)):
        met = np.float32(counts[MEMBERS, condition])
        strays = np.float32(counts[NEAR, condition] + counts[FAR, condition])
        gap = met * theirs - strays * ours
        is_strong = gap * abs(gap) > bar * (met + strays) * (ours + theirs - met - strays)
        is_shared = is_telling & (met == ours) & (strays < theirs) & (not negated[condition])
        is_hopeful[condition] = usable[condition] & (met >= needed) & (is_strong | is_shared)
        is_any |= is_hopeful[condition]
    return is_any


@inlined
def could_gain(hits: float, lift: float) -> float:
    """A bound on the FOIL gain of a lift over 1, which needs no logarithm."""
    return hits * (lift - 1) / math.sqrt(lift)
