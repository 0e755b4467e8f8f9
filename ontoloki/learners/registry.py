"""The learners by name. Each loads when asked for, so the default needs no scikit-learn."""

import importlib
from collections.abc import Callable
from functools import cache

from ontoloki.base.settings import LearnerName
from ontoloki.learners.packed import PackedRules
from ontoloki.numeric.problem import Problem, Samples

Learner = Callable[[Problem, Samples], PackedRules]
"""Fits one rule to each sample, looking at the labels of that sample's rows only."""

_HOMES: dict[LearnerName, str] = {
    "rules": "covering.fit",
    "oner": "covering.fit",
    "majority": "majority",
    "tree": "tree",
    "sparse": "sparse",
}


@cache
def learner_named(name: LearnerName) -> Learner:
    return getattr(importlib.import_module(f"ontoloki.learners.{_HOMES[name]}"), f"fit_{name}")
