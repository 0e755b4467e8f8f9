"""Search for one broad clause: seeds, each grown while the evidence pays for a further condition.

The search is `best_clause` and `_best_condition`. Whatever only saves time is in `shortcuts`.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.bits import Bits, ones
from ontoloki.learners.covering.layout import FAR, NEAR
from ontoloki.learners.covering.pool import (
    ALWAYS,
    MOST_CONDITIONS,
    Fold,
    Scratch,
    Slots,
    counted,
    matched_by,
    tally,
    tally_conditions,
)
from ontoloki.learners.covering.quality import TIE, evidence, expected_precision
from ontoloki.learners.covering.shortcuts import (
    MOST_SEEDS,
    choose_seeds,
    could_gain,
    mark_hopeful,
    patience_after,
    patience_at_first,
)
from ontoloki.numeric.compiled import borrowing, inlined

CLAUSE_PRICE = 0.6
"""What a clause must earn for each condition, as a share of the cost of naming one. Under 1, since
conditions overlap, so that there are fewer real choices than columns."""
LONE_CLAUSE_PRICE = 0.5
"""In conditions: what a first clause must earn besides, with no sign of a pattern beside it."""
CAUTION = 8.0
"""The m of a broad clause's m-estimate: it was searched for, so it flatters itself."""
TELLING_MEMBERS = 8
SHARED_BY_LUCK = 0.01
"""A flag that all of so many members have needs no more evidence, if luck would give such a flag
this seldom. Curators write what all members have, though only one near miss may lack it."""


@borrowing
def best_clause(fold: Fold, work: Scratch, least: float, floor: float, best: Slots) -> bool:
    """Fill `best` with the clause that says most for its length, if any is precise enough.

    It matches at least `least` of the members in `work.uncovered`, with a precision over `floor`.
    """
    share = fold.totals.members / (fold.totals.members + fold.totals.others)
    members, others, _ = tally(fold, work.uncovered)
    price, has_rival = CLAUSE_PRICE * fold.luck, floor > share
    best_worth = least_worth = 0.0 if has_rival else LONE_CLAUSE_PRICE * price
    tried, patience = 0, patience_at_first(has_rival)
    for seed in work.seeds[: choose_seeds(fold, work, least, members, others)]:
        if tried >= min(patience, MOST_SEEDS):
            break
        # Even with no false hit left, this seed could not beat the best clause.
        if evidence(work.reach[seed], 0.0, members, others) - price <= best_worth:
            continue
        tried += 1
        hits, false_hits, cost = _grow(fold, work, seed, least)
        worth = evidence(hits, false_hits, members, others) - cost
        if (
            worth > best_worth + TIE
            and expected_precision(hits, false_hits, share, CAUTION) > floor
        ):
            best_worth, patience = worth, patience_after(patience, tried, hits / members)
            for slot in range(MOST_CONDITIONS):
                best[slot] = work.clause[slot]
    return best_worth > least_worth


@borrowing
def _grow(fold: Fold, work: Scratch, seed: int, least: float) -> tuple[float, float, float]:
    """Grow `work.clause` from a seed. Returns its members, its others, and its price in nats."""
    clause, length, cost = work.clause, 1, 0.0
    for slot in range(MOST_CONDITIONS):
        clause[slot] = ALWAYS if slot else seed
    while length < MOST_CONDITIONS and _choose(fold, work, length, least):
        length += 1
    # Each earlier choice is made again in the light of the later ones, and may fall away.
    for slot in range(length - 1):
        _choose(fold, work, slot, least)
    for chosen in clause:
        if chosen != ALWAYS:
            cost += CLAUSE_PRICE * fold.luck + float(fold.extras[chosen])
    _narrow(fold.bits, clause, work.uncovered, work.rows)
    hits, false_hits, _ = tally(fold, work.rows)
    return hits, false_hits, cost


@inlined
def _choose(fold: Fold, work: Scratch, slot: int, least: float) -> bool:
    """Put in one slot of the clause what goes best with the rest, if anything does."""
    work.clause[slot] = ALWAYS
    _narrow(fold.bits, work.clause, work.uncovered, work.rows)
    work.clause[slot] = chosen = _best_condition(fold, work.rows, least, work.is_hopeful)
    return chosen != ALWAYS


@inlined
def _narrow(bits: Bits, clause: Slots, within: Bits, out: Bits) -> None:
    for word in range(len(out)):
        out[word] = within[word] & matched_by(bits, word, clause)


@borrowing
def _best_condition(fold: Fold, rows: Bits, least: float, is_hopeful: NDArray[np.bool_]) -> int:
    """What narrows these rows with the best FOIL gain, if that is beyond chance; else ALWAYS.

    Evidence counts rows, not weights: one heavy row is still one observation.
    """
    members, others, other_rows = tally(fold, rows)
    is_telling = members >= TELLING_MEMBERS
    if not other_rows or not (
        is_telling or evidence(members, 0.0, members, other_rows) > fold.luck
    ):
        return ALWAYS
    tally_conditions(fold, rows)
    if not mark_hopeful(fold, members, other_rows, least, is_telling, is_hopeful):
        return ALWAYS
    best, best_gain, before = ALWAYS, 0.0, members / (members + others)
    for condition in range(len(is_hopeful)):
        if not is_hopeful[condition]:
            continue
        hits, false_hits = counted(fold.counts, condition, fold.totals)
        extra, lift = float(fold.extras[condition]), hits / (hits + false_hits) / before
        if hits < least or could_gain(hits, lift) - extra <= best_gain:
            continue
        gain = hits * math.log(lift) - extra
        inside = float(fold.counts[NEAR, condition] + fold.counts[FAR, condition])
        is_shared = is_telling and hits == members and not extra and condition < fold.first_cut
        if gain > best_gain + TIE and (
            (is_shared and _is_shared_beyond_luck(fold, condition, members))
            or evidence(hits, inside, members, other_rows) > fold.luck + extra
        ):
            best, best_gain = condition, gain
    return best


@inlined
def _is_shared_beyond_luck(fold: Fold, condition: int, members: float) -> bool:
    """Whether so many rows would seldom all meet it, by how common it is in all non-members."""
    near = far = 0
    for word in range(fold.member_words, len(fold.bits)):
        near += ones(fold.bits[word, condition] & fold.strata[NEAR, word])
        far += ones(fold.bits[word, condition] & fold.strata[FAR, word])
    holders = near * fold.totals.near_weight + far * fold.totals.far_weight
    return (holders / fold.totals.others) ** members < SHARED_BY_LUCK * math.exp(-fold.luck)
