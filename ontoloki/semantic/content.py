"""Measures built on the information content of the most informative common ancestor."""

import numpy as np

from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.information import Information
from ontoloki.semantic.measure import Items, Scores
from ontoloki.semantic.overlap import Meet
from ontoloki.semantic.paths import closeness


class Contents:
    """Each method takes two sides and is a formula."""

    def __init__(self, hierarchy: RootedHierarchy, information: Information) -> None:
        self._content = information.content
        self.resnik = Meet(hierarchy, information.content)
        # Probability falls as content rises, so the same ancestor is the best by both.
        self._improbability = Meet(hierarchy, 1 - information.probability)

    def lin(self, a: Items, b: Items) -> Scores:
        # Where both classes say nothing, 0/0 is 0 unless they are one class.
        halves = [np.maximum(self._content[side] / 2, np.finfo(float).tiny) for side in (a, b)]
        scores = self.resnik(a, b)
        scores /= halves[0] + halves[1]
        if not self._content[a].all():
            scores[a == b] = 1
        return scores

    def jiang_conrath(self, a: Items, b: Items) -> Scores:
        return closeness(self._content[a] + self._content[b] - 2 * self.resnik(a, b))

    def simrel(self, a: Items, b: Items) -> Scores:
        return self.lin(a, b) * self._improbability(a, b)
