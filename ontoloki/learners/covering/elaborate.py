"""Elaborate conditions must earn their place: a rule with them has to beat one without.

Columns with the same surcharge are one *kind*, such as second hops, and negations are another.
Each kind that a rule uses is barred in turn, the dearest first, and the rule is learned again.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.learners.covering.excerpt import Excerpt
from ontoloki.learners.covering.pool import Pool
from ontoloki.learners.covering.quality import TIE, standard_error
from ontoloki.learners.packed import COLUMN, NEGATED, PackedRules
from ontoloki.numeric.compiled import borrowing, inlined
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE
from ontoloki.numeric.problem import Totals

EVERY_KIND = math.inf
NEGATIONS = 0.0
NO_KIND = -1.0
"""Any other kind is known by its surcharge."""
GAP = 0.5
NEGATION_GAP = 0.2
"""The standard error of the gap between two such rules, as a share of that of either's kappa. They
make mostly the same errors; the more so with a negation, which only trims a clause."""
SUMMARY_FROM = 0.5
"""The kappa from which a rule may win by saying the same at half the length."""
NEGATION_LENGTH = 2
"""In conditions. Between two siblings, lacking the other's mark is often the shortest rule, but it
says nothing of the class itself, and a reasoner cannot use it."""


class Attempt(NamedTuple):
    score: float
    """The kappa to expect."""
    length: int
    negations: int


@inlined
def attempt_of(rule: PackedRules, score: float) -> Attempt:
    negations = 0
    for line in range(len(rule)):
        negations += rule[line, NEGATED] != 0
    return Attempt(score, len(rule), negations)


@borrowing
def next_kind(excerpt: Excerpt, rule: PackedRules, last: float) -> float:
    """The dearest kind in a rule that is cheaper than the last."""
    kind = NO_KIND
    for line in range(len(rule) if last > NEGATIONS else 0):
        surcharge = float(excerpt.surcharges[int(rule[line, COLUMN])])
        if 0 < surcharge < last:
            kind = max(kind, surcharge)
        elif rule[line, NEGATED]:
            kind = max(kind, NEGATIONS)
    return kind


@borrowing
def bar(excerpt: Excerpt, kind: float) -> None:
    """Take one kind out of the excerpt's `allowed`."""
    for column in range(len(excerpt.allowed)):
        if kind == NEGATIONS:
            excerpt.allowed[column] &= MAY_HOLD
        elif float(excerpt.surcharges[column]) == kind:
            excerpt.allowed[column] = 0


@borrowing
def readmit(excerpt: Excerpt, kind: float, given: NDArray[np.uint8]) -> None:
    """Undo `bar`. Negations come last, and need no undoing."""
    for column in range(len(given)):
        if float(excerpt.surcharges[column]) == kind:
            excerpt.allowed[column] = given[column]


@borrowing
def restrict(
    pool: Pool, offered: NDArray[np.bool_], allowed: NDArray[np.uint8], usable: NDArray[np.bool_]
) -> int:
    """Make usable those of the conditions offered that are allowed; count those that were lost."""
    lost = 0
    for condition in range(len(usable)):
        use = MAY_NEGATE if pool.negated[condition] else MAY_HOLD
        is_usable = offered[condition] and allowed[np.uint32(pool.columns[condition])] & use != 0
        lost += usable[condition] and not is_usable
        usable[condition] = is_usable
    return lost


@inlined
def earns_its_place(
    elaborate: Attempt, plain: Attempt, kind: float, lost: int, totals: Totals
) -> bool:
    """Whether the elaborate rule leads by more than the best of so many conditions would by luck.

    One that is as good, and at most half as long, sums up what the plain one only lists.
    """
    length = 2 * elaborate.length + (NEGATION_LENGTH if kind == NEGATIONS else 0)
    plain_length = plain.length + NEGATION_LENGTH * max(0, plain.negations - elaborate.negations)
    if plain_length >= length and elaborate.score >= max(plain.score - TIE, SUMMARY_FROM):
        return True
    nats, share = (math.log(1 + lost), NEGATION_GAP) if kind == NEGATIONS else (kind, GAP)
    error = standard_error((plain.score + elaborate.score) / 2, totals.members, totals.others)
    return elaborate.score > plain.score + math.sqrt(2 * nats) * share * error + TIE
