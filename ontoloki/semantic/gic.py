"""simGIC (Pesquita et al. 2008), which compares two sets of classes whole, with no combiner."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.measure import Items, Scores
from ontoloki.semantic.overlap import Formula, Shared


class SimGic:
    """The information content of the ancestors that both have, over that of those either has."""

    symmetric = True

    def __init__(self, hierarchy: RootedHierarchy, content: Scores, asserted: csr_array) -> None:
        count = hierarchy.class_count
        self._above, self._content = hierarchy.ancestors[:count, :count], content[:count]
        self._asserted = asserted
        self.classes = _jaccard(self._weighted(self._above))

    def pairs(self, first: Items, second: Items) -> Scores:
        return self._items.pairs(first, second)

    def block(self, rows: Items, columns: Items) -> Scores:
        return self._items.block(rows, columns)

    def against(self, candidates: Items) -> Callable[[Items], Scores]:
        weights = self._weighted(self._closures[candidates])
        totals = weights.sum(axis=1)

        def score(query: Items) -> Scores:
            held = np.zeros(len(self._content))
            held[self._above[query].indices] = 1
            return _share(weights @ held, totals + self._content @ held)

        return score

    @cached_property
    def _closures(self) -> csr_array:
        return vstack([self._above, self._asserted @ self._above], format="csr")

    @cached_property
    def _items(self) -> Formula:
        return _jaccard(self._weighted(self._closures))

    def _weighted(self, sets: csr_array) -> csr_array:
        return csr_array((self._content[sets.indices], sets.indices, sets.indptr), sets.shape)


def _jaccard(weights: csr_array) -> Formula:
    shared = Shared(weights)
    return Formula(lambda a, b: _share(shared(a, b) / 2, shared.totals[a] + shared.totals[b]))


def _share(common: Scores, both: Scores) -> Scores:
    return common / np.maximum(both - common, np.finfo(float).tiny)
