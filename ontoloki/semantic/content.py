"""Measures built on the information content of the most informative common ancestor."""

from functools import cached_property

import numpy as np

from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.information import Information
from ontoloki.semantic.measure import Items, Scores
from ontoloki.semantic.overlap import Meet, Shared
from ontoloki.semantic.paths import closeness


class Contents:
    """Each method takes two sides and is a formula."""

    def __init__(self, hierarchy: RootedHierarchy, information: Information) -> None:
        self._hierarchy, self._content = hierarchy, information.content
        self._halves = np.maximum(self._content / 2, np.finfo(float).tiny)
        self.resnik = Meet(hierarchy, information.content)
        # Probability falls as content rises, so the same ancestor is the best by both.
        self._improbability = Meet(hierarchy, 1 - information.probability)

    def lin(self, a: Items, b: Items) -> Scores:
        # Where both classes say nothing, 0/0 is 0 unless they are one class.
        scores = self.resnik(a, b)
        scores /= self._halves[a] + self._halves[b]
        if isinstance(a, int):
            return 1.0 if a == b else scores
        if not self._content[a].all():
            scores[a == b] = 1
        return scores

    def jiang_conrath(self, a: Items, b: Items) -> Scores:
        return closeness(self._content[a] + self._content[b] - 2 * self.resnik(a, b))

    def simrel(self, a: Items, b: Items) -> Scores:
        return self.lin(a, b) * self._improbability(a, b)

    def phenodigm(self, a: Items, b: Items) -> Scores:
        """The geometric mean of Resnik's measure and the Jaccard index of the ancestors."""
        common, totals = self._ancestors(a, b) / 2, self._ancestors.totals
        return np.sqrt(self.resnik(a, b) * common / (totals[a] + totals[b] - common))

    @cached_property
    def _ancestors(self) -> Shared:
        return Shared(self._hierarchy.ancestors[:, : self._hierarchy.class_count])
