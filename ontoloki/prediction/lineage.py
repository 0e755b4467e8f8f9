"""Pass values up and down the hierarchy, for many instances at once.

Values move one link at a time. To send each straight to every ancestor takes cubic time where most
classes are related.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Numbers, gather, pairs_of, relation, tidy
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.semantic.hierarchy import longest_routes


class Lineage:
    """Some pairs of a node and a class, with all the pairs that they imply."""

    def __init__(self, taxonomy: Taxonomy, nodes: Numbers, classes: Numbers) -> None:
        self._width = np.int64(nodes.max(initial=0) + 1)
        given = relation(nodes, classes, (int(self._width), len(taxonomy)))
        implied = (given > given @ taxonomy.parents) @ taxonomy.ancestors
        depths = longest_routes(taxonomy.parents)
        order = np.argsort(depths, kind="stable").astype(np.int32)
        self._ranks = np.argsort(order)
        by_class = tidy(implied.T.tocsr()[order])
        ranks, self.nodes = pairs_of(by_class)
        self.classes, self._keys = order[ranks], ranks * self._width + self.nodes
        self._layers: list[tuple[Numbers, Numbers]] = []
        """From the top down, the places of the pairs at the lower and upper end of each link."""
        for start, end in pairwise(by_class.indptr[np.bincount(depths).cumsum()].tolist()):
            lower, parents = gather(taxonomy.parents, self.classes[start:end])
            lower = (lower + start).astype(np.int32)
            self._layers.append((lower, self.places(self.nodes[lower], parents)))

    def places(self, nodes: Numbers, classes: Numbers) -> Numbers:
        """Where these pairs stand. All must be present."""
        return self._keys.searchsorted(self._ranks[classes] * self._width + nodes).astype(np.int32)

    def pass_up(self, values: NDArray) -> None:
        """Give each pair the greatest value at or below it."""
        for lower, upper in reversed(self._layers):
            np.maximum.at(values, upper, values[lower])

    def pass_down(self, values: NDArray) -> None:
        """Give each pair the least value at or above it."""
        for lower, upper in self._layers:
            np.minimum.at(values, lower, values[upper])
