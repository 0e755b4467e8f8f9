"""Learned vectors, and the similarity that they define."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.notices import Notice
from ontoloki.kb.model import KnowledgeBase
from ontoloki.semantic.cosine import Cosine
from ontoloki.semantic.items import ItemNames
from ontoloki.semantic.measure import Items, Measure
from ontoloki.semantic.options import Combiner
from ontoloki.semantic.overlap import Formula
from ontoloki.semantic.paths import closeness
from ontoloki.semantic.sets import ItemMeasure

Rows = NDArray[np.float32]

DECIMALS = 5
"""Vectors are rounded to this at once, so that saved ones give the same results as fresh ones."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Vectors:
    """``vectors["nucleus"]`` is one row; any name of a class or instance will do."""

    kb: KnowledgeBase
    names: ItemNames
    values: Rows
    """The classes, then the instances. NaN for one that has no vector."""
    weights: tuple[tuple[str, float], ...] = ()
    """Of sparse vectors: the features that count, each with its weight."""
    notices: tuple[Notice, ...] = ()

    def __getitem__(self, name: str) -> Rows:
        return self.values[self.names.number(name)]

    @cached_property
    def present(self) -> Items:
        """The items that have a vector."""
        return np.flatnonzero(~np.isnan(self.values[:, 0])).astype(np.int32)

    @property
    def is_score(self) -> bool:
        """Whether each vector is one number, as in sparse vector learning."""
        return self.values.shape[1] == 1

    def measure(self, combiner: Combiner = "best-match-average") -> Measure:
        """The cosine; or for scores their closeness, with instances as sets of classes."""
        if not self.is_score:
            return Cosine(self.values.__getitem__)
        scores = self.values[:, 0].astype(np.float64)
        classes = Formula(lambda a, b: closeness(np.abs(scores[a] - scores[b])))
        return ItemMeasure(classes, self.kb.asserted, combiner)
