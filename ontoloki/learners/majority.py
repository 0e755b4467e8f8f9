"""The baseline: always give the commoner answer."""

from ontoloki.learners.packed import PackedRules, pack
from ontoloki.numeric.matrix import Clauses
from ontoloki.numeric.problem import Problem, Samples

_EVERY_ROW: Clauses = ((),)


def fit_majority(problem: Problem, samples: Samples) -> PackedRules:
    return pack(
        [
            _EVERY_ROW if 2 * sample.members > sample.weights().sum() else ()
            for sample in samples.unpacked()
        ]
    )
