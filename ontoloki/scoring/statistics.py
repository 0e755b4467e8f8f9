"""Kappa, its interval and its significance, from held-out confusion counts.

Fisher's test and the correction are written out, and tested against SciPy's. Importing
`scipy.stats` takes half a second, and its test takes 25 times as long for each class.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

from ontoloki.results.records import Confusion

_NORMAL = NormalDist()
_Z_95 = _NORMAL.inv_cdf(0.975)

# Two instances that share a feature each help to predict the other, so every coincidence counts
# twice in cross-validation. That doubles the variance of chance results; shuffles ask a bit more.
_DESIGN_EFFECT = 2.5


def kappa(counts: Confusion) -> float:
    return _kappa_at(*_rates(counts))


def f1(counts: Confusion) -> float:
    hits = counts.members_matched
    return 2 * hits / (hits + counts.others_matched + counts.members)


def accuracy(counts: Confusion) -> float:
    return (counts.members_matched + counts.others_rejected) / (counts.members + counts.others)


def kappa_interval(counts: Confusion, observations: Confusion | None = None) -> tuple[float, float]:
    """A 95% interval: Wilson intervals on the two error rates, combined by Zou's MOVER.

    The rates come from `counts`, and how many trials they rest on from `observations`.
    """
    trials = observations or counts
    recall, false_rate, share = _rates(counts)
    score = _kappa_at(recall, false_rate, share)
    # A strong rule is the same in every fold, so its predictions are independent after all. Its
    # two kinds of error may not be: where members were swapped, each miss is a false match too.
    strength = max(score, 0) ** 2
    effect = _DESIGN_EFFECT - (_DESIGN_EFFECT - 1) * strength
    recalls = _wilson(recall, trials.members / effect)
    false_rates = _wilson(false_rate, trials.others / effect)
    below, above = (
        _combined(
            _kappa_at(other_recall, false_rate, share) - score,
            _kappa_at(recall, other_false_rate, share) - score,
            correlation=strength,
        )
        for other_recall, other_false_rate in zip(recalls, reversed(false_rates), strict=True)
    )
    return max(-1.0, score - below), min(1.0, score + above)


def p_value(counts: Confusion) -> float:
    """The chance of agreement this good without a pattern: Fisher's test, tempered."""
    if kappa(counts) <= 0:
        return 1.0
    z = _NORMAL.inv_cdf(min(max(fisher_tail(counts), 1e-300), 1 - 1e-12))
    return math.erfc(-z / math.sqrt(2 * _DESIGN_EFFECT)) / 2


def fisher_tail(counts: Confusion) -> float:
    """The one-sided exact p-value, for counts that agree better than chance."""
    hits, misses = counts.members_matched, counts.members_missed
    false_hits, rejected = counts.others_matched, counts.others_rejected
    first = (
        _log_choose(counts.members, hits)
        + _log_choose(counts.others, false_hits)
        - _log_choose(counts.members + counts.others, hits + false_hits)
    )
    term = total = 1.0
    for step in range(min(misses, false_hits)):
        term *= (misses - step) * (false_hits - step) / ((hits + step + 1) * (rejected + step + 1))
        total += term
        if term < 1e-12 * total:
            break
    return math.exp(first) * total


def q_values(p_values: Sequence[float]) -> list[float]:
    """The Benjamini-Hochberg correction."""
    corrected, least = [1.0] * len(p_values), 1.0
    ranked = sorted(range(len(p_values)), key=p_values.__getitem__)
    for rank, position in reversed(list(enumerate(ranked, start=1))):
        least = corrected[position] = min(least, p_values[position] * len(p_values) / rank)
    return corrected


def _rates(counts: Confusion) -> tuple[float, float, float]:
    """The recall, the false-match rate, and the members' share of the rows."""
    members, others = counts.members, counts.others
    share = members / (members + others)
    return counts.members_matched / members, counts.others_matched / others, share


def _kappa_at(recall: float, false_rate: float, share: float) -> float:
    matched = share * recall + (1 - share) * false_rate
    return 2 * share * (1 - share) * (recall - false_rate) / (share + matched * (1 - 2 * share))


def _combined(one: float, other: float, *, correlation: float) -> float:
    return math.sqrt(one**2 + other**2 + 2 * correlation * abs(one * other))


def _wilson(rate: float, trials: float) -> tuple[float, float]:
    pull = _Z_95**2 / trials
    spread = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    return (rate + pull / 2 - spread) / (1 + pull), (rate + pull / 2 + spread) / (1 + pull)


def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
