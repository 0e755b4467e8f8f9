"""Tell a real change of score from the jitter that any edit causes.

Two releases share most of their instances, so their scores differ far less than two independent
samples would. They still differ, because one new instance deals every fold afresh.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist, fmean, stdev

from ontoloki.releases.turnover import Turnover
from ontoloki.results.records import ClassResult

Pair = tuple[ClassResult, ClassResult]
_Test = tuple[str, float, float]
"""A class, its change of score, and the standard error of that."""

_LEAST_CHANGE = 0.05
_LEAST_MEAN_CHANGE = 0.03
_COLLAPSE = 0.2
_EDITED_SHARE = 0.2
_FALSE_ALARMS_AMONG_EDITED = 0.01
_FALSE_ALARMS_AMONG_OTHERS = 0.002
_JITTER = 0.2
"""The variance that dealing the folds afresh adds, as a share of what the intervals imply."""
_WOBBLE = 0.06
"""A greedy search can settle on another rule however large the class, the more so the weaker the
pattern. This is the standard error from that, as a share of the distance to a perfect score."""

# Both are calibrated against scoring.statistics.kappa_interval. If that or the default learner
# changes, run benchmarks/gate.py with GO trials.

_NORMAL = NormalDist()
_Z_95 = _NORMAL.inv_cdf(0.975)


def score_change(before: ClassResult, after: ClassResult) -> float:
    return (after.score or 0) - (before.score or 0)


def beyond_noise(pairs: Sequence[Pair], turnovers: Mapping[str, Turnover]) -> set[str]:
    """The classes whose change of score is unlikely to be chance, given how many were tested.

    Classes whose members were reassigned are corrected for by themselves. A pull request has few
    of them, and an edit to one should not hide among the thousands that it left alone.
    """
    edited: list[_Test] = []
    others: list[_Test] = []
    for before, after in pairs:
        turnover = turnovers.get(after.iri, Turnover())
        test = (after.iri, _change_of_pattern(before, after), _noise(before, after, turnover))
        reassigned = turnover.reassigned >= max(4, _EDITED_SHARE * before.members)
        (edited if reassigned else others).append(test)
    return _standing_out(edited, _FALSE_ALARMS_AMONG_EDITED) | _standing_out(
        others, _FALSE_ALARMS_AMONG_OTHERS
    )


def mean_shift(pairs: Sequence[Pair]) -> float | None:
    """The mean change over the classes, if they moved together by more than chance allows.

    A new context alters a score somewhat, so such classes count only towards a far larger shift.
    """
    alike = [score_change(old, new) for old, new in pairs if old.context == new.context]
    every = [score_change(old, new) for old, new in pairs]
    for changes, least, fewest in ((every, _COLLAPSE, 4), (alike, _LEAST_MEAN_CHANGE, 10)):
        if len(changes) >= fewest:
            # Classes share members and so move together: hence four standard errors, not two.
            shift, noise = fmean(changes), 4 * stdev(changes) / math.sqrt(len(changes))
            if abs(shift) >= max(least, noise):
                return shift
    return None


def _change_of_pattern(before: ClassResult, after: ClassResult) -> float:
    """Below 0 one score is as bad as another, and so are two that both found no pattern."""
    if not (before.verdict.has_pattern or after.verdict.has_pattern):
        return 0
    return max(0, after.score or 0) - max(0, before.score or 0)


def _standing_out(tests: Sequence[_Test], false_alarms: float) -> set[str]:
    bar = -_NORMAL.inv_cdf(false_alarms / max(1, len(tests)))
    return {iri for iri, change, noise in tests if abs(change) >= max(_LEAST_CHANGE, bar * noise)}


def _noise(before: ClassResult, after: ClassResult, turnover: Turnover) -> float:
    """The standard error of the change, from the halves of the intervals that face each other."""
    low, high = sorted((before, after), key=lambda result: result.score or 0)
    assert low.interval and high.interval and low.score is not None and high.score is not None
    independent = math.hypot(low.interval[1] - low.score, high.score - high.interval[0]) / _Z_95
    # Halved, since the intervals are already about twice as wide, in variance, as sampling alone.
    replaced = turnover.total / (before.members + after.members) / 2
    return math.hypot(independent * math.sqrt(_JITTER + replaced), _WOBBLE * (1 - high.score))
