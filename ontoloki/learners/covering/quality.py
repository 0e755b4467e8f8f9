"""How good a clause or a rule is, from counts of members and of others."""

import math

from ontoloki.numeric.compiled import inlined

TIE = 1e-9
"""Figures this close differ only by rounding, which must not decide anything."""


@inlined
def kappa(hits: float, false_hits: float, members: float, others: float) -> float:
    chance_errors = (hits + false_hits) * (others - members) + members * (members + others)
    return 2 * (hits * others - false_hits * members) / chance_errors


@inlined
def standard_error(score: float, members: float, others: float) -> float:
    """Of a kappa, with the rule's errors taken as a Poisson count."""
    chance_errors = 2 * members * others / (members + others)
    return math.sqrt(max(1 - score, 0.0) / chance_errors)


@inlined
def break_even(score: float, share: float) -> float:
    """The precision above which one more clause raises a kappa of `score`."""
    return share + score * (0.5 - share)


@inlined
def expected_precision(hits: float, false_hits: float, share: float, m: float) -> float:
    """The m-estimate: the observed precision, drawn toward the class's share of the context."""
    return (hits + m * share) / (hits + false_hits + m)


@inlined
def evidence(hits: float, false_hits: float, members: float, others: float) -> float:
    """The log-likelihood ratio, in nats, that a part is richer in members than the whole."""
    if hits * others <= false_hits * members:
        return 0.0
    inside, total = hits + false_hits, members + others
    nats = 0.0
    for seen, expected in (
        (hits, inside * members),
        (false_hits, inside * others),
        (members - hits, (total - inside) * members),
        (others - false_hits, (total - inside) * others),
    ):
        if seen > TIE:
            nats += seen * math.log(seen * total / expected)
    return nats
