"""Grow conjunctions while the evidence pays for each condition, then prune the whole rule."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.bits import Bits, ones
from ontoloki.learners.covering.layout import FAR, MEMBERS, NEAR
from ontoloki.learners.covering.pool import ALWAYS, NEVER, Fold, counted, tally, tally_conditions
from ontoloki.learners.covering.quality import break_even, evidence, expected_precision, kappa
from ontoloki.numeric.compiled import borrowing, inlined, inner, pasted, variable
from ontoloki.numeric.sorting import sort_falling

MOST_CLAUSES = 24
MOST_CONDITIONS = 6
MOST_SEEDS = 16
FRUITLESS_SEEDS = 3
TELLING_MEMBERS = 8
NEARLY_DONE = 0.8
CLAUSE_PRICE = 0.6
"""What a clause must earn for each condition, as a share of the cost of naming one."""
NEGATION_PRICE = 1.0
"""Nats that a negation must earn beyond a plain condition, since a reasoner cannot use it."""
CAUTION = 8.0
"""The m of a broad clause's m-estimate: it was searched for, so it flatters itself."""
PRUNING = 0.2
"""The share of kappa's standard error that a condition must be worth."""

Slots = NDArray[np.int32]
"""A clause as positions in the pool, padded with ALWAYS; or a table of such clauses."""


class Scratch(NamedTuple):
    """Working arrays, which for a small class would take longer to make than to use."""

    rows: Bits
    uncovered: Bits
    clause: Slots
    is_hopeful: NDArray[np.bool_]
    seeds: NDArray[np.int32]
    keys: NDArray[np.float64]
    reach: NDArray[np.float64]
    usable: NDArray[np.bool_]
    counts: NDArray[np.int32]
    clauses: Slots
    """Room for two rules."""


@inner
def scratch_for(bits: Bits) -> Scratch:
    words, conditions = bits.shape
    return Scratch(
        np.empty(words, np.uint64),
        np.empty(words, np.uint64),
        np.empty(MOST_CONDITIONS, np.int32),
        np.empty(conditions, np.bool_),
        np.empty(2 * conditions, np.int32),
        np.empty(2 * conditions, np.float64),
        np.empty(conditions, np.float64),
        np.empty(conditions, np.bool_),
        np.empty((3, conditions), np.int32),
        np.empty((2 * MOST_CLAUSES, MOST_CONDITIONS), np.int32),
    )


@inlined
def _matched(bits: Bits, word: int, clause: Slots) -> np.uint64:
    matched = ~np.uint64(0)
    for slot in range(MOST_CONDITIONS):
        matched &= bits[word, np.uint32(clause[slot])]
    return matched


@inlined
def _intersect(bits: Bits, clause: Slots, within: Bits, out: Bits) -> None:
    for word in range(len(out)):
        out[word] = within[word] & _matched(bits, word, clause)


@borrowing
def cover(bits: Bits, clauses: Slots, out: Bits) -> None:
    """The rows that some clause matches."""
    for word in range(len(out)):
        out[word] = 0
        for clause in range(len(clauses)):
            out[word] |= _matched(bits, word, clauses[clause])


@inlined
def _score(fold: Fold, clauses: Slots, rows: Bits) -> float:
    cover(fold.bits, clauses, rows)
    hits, false_hits, _ = tally(fold, rows)
    return kappa(hits, false_hits, fold.totals.members, fold.totals.others)


@inlined
def _commonness(fold: Fold, condition: int) -> float:
    """The share of all the sample's non-members that meet a condition."""
    near = far = 0
    for word in range(fold.member_words, len(fold.bits)):
        near += ones(fold.bits[word, condition] & fold.strata[NEAR, word])
        far += ones(fold.bits[word, condition] & fold.strata[FAR, word])
    return (near * fold.totals.near_weight + far * fold.totals.far_weight) / fold.totals.others


@borrowing
def _best_condition(fold: Fold, rows: Bits, least: float, is_hopeful: NDArray[np.bool_]) -> int:
    """What narrows these rows with the best FOIL gain, if that is beyond chance; else ALWAYS."""
    members, others, other_rows = tally(fold, rows)
    is_telling, price = members >= TELLING_MEMBERS, fold.luck
    if not other_rows or (not is_telling and evidence(members, 0.0, members, other_rows) <= price):
        return ALWAYS
    tally_conditions(fold, rows)
    counts, usable, negated = fold.counts, fold.usable, fold.negated

    # Evidence counts rows, not weights: one heavy row is still one observation. Chi-squared is
    # never below the evidence, and rules out most conditions without a logarithm or a branch.
    ours, theirs, needed = np.float32(members), np.float32(other_rows), np.float32(least - 1e-3)
    bar, hopeful = np.float32(price * members * other_rows / (members + other_rows)), False
    for condition in range(len(usable)):
        met = np.float32(counts[MEMBERS, condition])
        strays = np.float32(counts[NEAR, condition] + counts[FAR, condition])
        gap = met * theirs - strays * ours
        is_strong = gap * abs(gap) > bar * (met + strays) * (ours + theirs - met - strays)
        is_shared = is_telling & (met == ours) & (strays < theirs) & (not negated[condition])
        is_hopeful[condition] = usable[condition] & (met >= needed) & (is_strong | is_shared)
        hopeful |= is_hopeful[condition]

    best, best_gain, before = ALWAYS, 0.0, members / (members + others)
    for condition in range(len(usable) if hopeful else 0):
        if not is_hopeful[condition]:
            continue
        hits, false_hits = counted(counts, condition, fold.totals)
        extra, lift = NEGATION_PRICE * negated[condition], hits / (hits + false_hits) / before
        # A bound on the gain, which spares most of the logarithms.
        if hits < least or hits * (lift - 1) / math.sqrt(lift) - extra <= best_gain:
            continue
        gain = hits * math.log(lift) - extra
        inside = float(counts[NEAR, condition] + counts[FAR, condition])
        # One near miss is enough for a flag that every member has, if luck would not give that.
        is_shared = is_telling and hits == members and not extra and condition < fold.first_cut
        if gain > best_gain + 1e-9 and (
            (is_shared and _commonness(fold, condition) ** members < math.exp(-price) / 100)
            or evidence(hits, inside, members, other_rows) > price + extra
        ):
            best, best_gain = condition, gain
    return best


@pasted
def _best_clause(fold: Fold, work: Scratch, least: float, floor: float, best: Slots) -> bool:
    """Fill `best` with the clause that says most for its length, if any is precise enough."""
    rows, uncovered, clause, is_hopeful = work.rows, work.uncovered, work.clause, work.is_hopeful
    seeds, keys, reach = work.seeds, work.keys, work.reach
    bits, totals, size = fold.bits, fold.totals, variable(0)
    share = totals.members / (totals.members + totals.others)
    members, others, _ = tally(fold, uncovered)
    tally_conditions(fold, uncovered)
    for condition in range(len(fold.usable)):
        hits, false_hits = counted(fold.counts, condition, totals)
        is_rare = false_hits <= (0.85 if fold.negated[condition] else 0.95) * others
        is_hopeful[condition] = fold.usable[condition] & (hits >= least) & is_rare
    first = second = 0.0
    for condition in range(len(fold.usable)):
        if not is_hopeful[condition]:
            continue
        # The two with the best gain are seeds; and any that covers much, as half of a pair.
        hits, false_hits = counted(fold.counts, condition, totals)
        lift = hits / (hits + false_hits) * (members + others) / members
        if 2 * hits >= members or hits * (lift - 1) > second:
            gain = hits * math.log(lift) - NEGATION_PRICE * fold.negated[condition]
            if 2 * hits >= members or gain > second:
                first, second = max(first, gain), max(second, min(first, gain))
                keys[size], seeds[size], reach[condition] = gain, condition, hits
                size += 1
    sort_falling(keys, seeds, size)

    price = CLAUSE_PRICE * fold.luck
    # A clause that would stand alone, with no sign of a pattern beside it, must earn more.
    least_worth = price / 2 if floor <= share else 0.0
    best_worth, tried, last_key = least_worth, 0, math.nan
    # Beside a rival rule, seeds that keep yielding nothing are given up sooner, until a clause
    # turns up that covers half of the members.
    patience = FRUITLESS_SEEDS if floor > share else MOST_SEEDS
    for position in range(size):
        if tried >= min(patience, MOST_SEEDS):
            break
        key, seed, hits = keys[position], seeds[position], reach[seeds[position]]
        if key < second and (2 * hits < members or key == last_key):
            continue
        # Even with no false hit left, this seed could not beat the best clause.
        if evidence(hits, 0.0, members, others) - price <= best_worth:
            continue
        for slot in range(MOST_CONDITIONS):
            clause[slot] = ALWAYS if slot else seed
        tried, last_key, length = tried + 1, key, 1
        while length < MOST_CONDITIONS:
            _intersect(bits, clause, uncovered, rows)
            clause[length] = _best_condition(fold, rows, least, is_hopeful)
            if clause[length] == ALWAYS:
                break
            length += 1
        # Each earlier choice is made again in the light of the later ones, and may fall away.
        for slot in range(length - 1):
            clause[slot] = ALWAYS
            _intersect(bits, clause, uncovered, rows)
            clause[slot] = _best_condition(fold, rows, least, is_hopeful)
        _intersect(bits, clause, uncovered, rows)
        hits, false_hits, _ = tally(fold, rows)
        if expected_precision(hits, false_hits, share, CAUTION) <= floor:
            continue
        worth = evidence(hits, false_hits, members, others)
        for chosen in clause:
            if chosen != ALWAYS:
                worth -= price + NEGATION_PRICE * fold.negated[chosen]
        if worth > best_worth + 1e-9:
            best_worth = worth
            patience = max(patience, tried + FRUITLESS_SEEDS if 2 * hits < members else MOST_SEEDS)
            for slot in range(MOST_CONDITIONS):
                best[slot] = clause[slot]
    return best_worth > least_worth


@borrowing
def _prune_rule(fold: Fold, clauses: Slots, rows: Bits) -> float:
    """Drop conditions and clauses, the least useful first, while kappa barely falls."""
    members, others = fold.totals.members, fold.totals.others
    chance_errors = 2 * members * others / (members + others)
    while True:
        score = _score(fold, clauses, rows)
        price = PRUNING * math.sqrt((1 - score) / chance_errors) + 1e-12
        best_gain, best_clause, best_slot, best_change = 0.0, 0, 0, -1
        for clause in range(len(clauses)):
            length = 0
            for slot in range(MOST_CONDITIONS):
                length += clauses[clause, slot] != ALWAYS
            if clauses[clause, 0] == NEVER:
                continue
            for move in range(MOST_CONDITIONS + 1):
                slot, change, saved = (move - 1, ALWAYS, 1) if move else (0, NEVER, length)
                kept = clauses[clause, slot]
                if move and (kept == ALWAYS or length == 1):
                    continue
                clauses[clause, slot] = change
                gain = _score(fold, clauses, rows) - score + saved * price
                clauses[clause, slot] = kept
                if gain > best_gain:
                    best_gain, best_clause, best_slot, best_change = gain, clause, slot, change
        if best_change < 0:
            return score
        clauses[best_clause, best_slot] = best_change


@borrowing
def _grow_rule(
    fold: Fold, work: Scratch, least: float, support: float, rival: float, clauses: Slots
) -> tuple[int, float]:
    """Fill in clauses that improve on a kappa of `rival`; return their number and their kappa."""
    members, others, count = fold.totals.members, fold.totals.others, 0
    while count < MOST_CLAUSES:
        cover(fold.bits, clauses[:count], work.rows)
        hits, false_hits, _ = tally(fold, work.rows)
        score = kappa(hits, false_hits, members, others)
        floor = break_even(max(rival, score), members / (members + others))
        # What finishes a good rule may add few members, and yet make earlier clauses needless.
        new = max(2.0, support, least / 4) if score > NEARLY_DONE else least
        for word in range(len(work.rows)):
            work.uncovered[word] = ~work.rows[word]
        if members - hits < new or not _best_clause(fold, work, new, floor, clauses[count]):
            break
        count += 1
    return count, _prune_rule(fold, clauses[:count], work.rows)


@inlined
def _sizes(fold: Fold, clauses: Slots) -> tuple[int, int]:
    """A rule's conditions, and how many of those are negations."""
    conditions = negations = 0
    for clause in range(len(clauses)):
        for slot in range(MOST_CONDITIONS if clauses[clause, 0] != NEVER else 0):
            conditions += clauses[clause, slot] != ALWAYS
            negations += fold.negated[clauses[clause, slot]]
    return conditions, negations


@pasted
def broad_rule(
    fold: Fold, work: Scratch, least: float, support: float, rival: float
) -> tuple[int, int]:
    """Grow and prune a rule; one without negation, if that is as good and nearly as short.

    Between two siblings, lacking the other's mark is often the shortest rule, but it says nothing
    of the class itself, and a reasoner cannot use it. Returns its span in `work.clauses`.
    """
    room = work.clauses
    count, score = _grow_rule(fold, work, least, support, rival, room)
    conditions, negations = _sizes(fold, room[:count])
    if not negations or score <= NEARLY_DONE:
        return 0, count
    for condition in range(len(fold.usable)):
        fold.usable[condition] &= not fold.negated[condition]
    plain, plain_score = _grow_rule(fold, work, least, support, rival, room[count:])
    if plain_score >= score and _sizes(fold, room[count : count + plain])[0] <= conditions + 2:
        return count, count + plain
    return 0, count


@borrowing
def best_single(fold: Fold, work: Scratch) -> tuple[int, int]:
    """As `broad_rule`, for the one condition with the best kappa."""
    room = work.clauses
    for slot in range(MOST_CONDITIONS):
        room[0, slot] = ALWAYS
    cover(fold.bits, room[:1], work.rows)
    tally_conditions(fold, work.rows)
    best, room[0, 0] = 0.0, NEVER
    for condition in range(len(fold.usable)):
        hits, false_hits = counted(fold.counts, condition, fold.totals)
        score = kappa(hits, false_hits, fold.totals.members, fold.totals.others)
        if fold.usable[condition] and score > best + 1e-12:
            best, room[0, 0] = score, condition
    return 0, 1
