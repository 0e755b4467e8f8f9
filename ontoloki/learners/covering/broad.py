"""Add broad clauses to a rule while they raise its kappa, then prune the whole of it."""

from ontoloki.learners.covering.bits import Bits
from ontoloki.learners.covering.clause import best_clause
from ontoloki.learners.covering.pool import (
    ALWAYS,
    MOST_CLAUSES,
    MOST_CONDITIONS,
    NEVER,
    Fold,
    Scratch,
    Slots,
    counted,
    cover,
    tally,
    tally_conditions,
)
from ontoloki.learners.covering.quality import TIE, break_even, kappa, standard_error
from ontoloki.numeric.compiled import borrowing, inlined

NEARLY_DONE = 0.8
"""The kappa from which a class is consistent."""
FINISHING_SHARE = 0.25
"""Of the usual support. What finishes a good rule may add few members, and yet make earlier
clauses needless."""
PRUNING = 0.2
"""The share of kappa's standard error that a condition must be worth. Well under 1, since a rule
and its pruned form make mostly the same errors."""
FEWEST_MEMBERS = 2.0
"""One member is no pattern for a clause that was searched for."""


@borrowing
def broad_rule(fold: Fold, work: Scratch, least: float, support: float, rival: float) -> int:
    """Fill `work.clauses` with clauses that improve on a kappa of `rival`, and count them."""
    members, others, count = fold.totals.members, fold.totals.others, 0
    while count < MOST_CLAUSES:
        cover(fold.bits, work.clauses[:count], work.rows)
        hits, false_hits, _ = tally(fold, work.rows)
        score = kappa(hits, false_hits, members, others)
        floor = break_even(max(rival, score), members / (members + others))
        new = (
            max(FEWEST_MEMBERS, support, FINISHING_SHARE * least) if score > NEARLY_DONE else least
        )
        for word in range(len(work.rows)):
            work.uncovered[word] = ~work.rows[word]
        if members - hits < new or not best_clause(fold, work, new, floor, work.clauses[count]):
            break
        count += 1
    _prune(fold, work.clauses[:count], work.rows)
    return count


@borrowing
def _prune(fold: Fold, clauses: Slots, rows: Bits) -> None:
    """Drop conditions and clauses, the least useful first, while kappa barely falls."""
    while len(clauses):
        score = _score(fold, clauses, rows)
        price = PRUNING * standard_error(score, fold.totals.members, fold.totals.others) + TIE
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
            return
        clauses[best_clause, best_slot] = best_change


@inlined
def _score(fold: Fold, clauses: Slots, rows: Bits) -> float:
    cover(fold.bits, clauses, rows)
    hits, false_hits, _ = tally(fold, rows)
    return kappa(hits, false_hits, fold.totals.members, fold.totals.others)


@borrowing
def best_single(fold: Fold, work: Scratch) -> int:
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
        if fold.usable[condition] and score > best + TIE:
            best, room[0, 0] = score, condition
    return 1
