"""What a similarity measure must do. Pairs, matrices, neighbours and ROC curves rest on it.

A measure scores *items*: the classes in the taxonomy's order, then the instances in theirs, so
that instance ``i`` is item ``len(kb.taxonomy) + i``. Larger means more alike, and NaN no value.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Items = NDArray[np.int32]
Scores = NDArray[np.float64]

DECIMALS = 10
"""Scores are rounded to this, so that sums taken in another order still tie."""


class Measure(Protocol):
    @property
    def symmetric(self) -> bool:
        """Whether swapping two items leaves their score alone."""

    def pairs(self, first: Items, second: Items) -> Scores:
        """One score for each position of two equally long lists."""

    def block(self, rows: Items, columns: Items) -> Scores:
        """Rows by columns. Callers ask for a few thousand of each at most."""


class QueryMeasure(Measure, Protocol):
    """A measure that also scores sets of classes that are no items."""

    @property
    def classes(self) -> Measure:
        """How it scores two classes."""

    def against(self, candidates: Items) -> Callable[[Items], Scores]:
        """A function from a set of classes to its score with each candidate."""


def one_by_one(measure: Measure) -> Callable[[int, int], float]:
    """The score of one pair. A measure may have a `pair` that is spared the cost of arrays."""
    return getattr(measure, "pair", lambda a, b: through_arrays(measure, a, b))


def through_arrays(measure: Measure, first: int, second: int) -> float:
    return float(measure.pairs(np.array([first], np.int32), np.array([second], np.int32))[0])
