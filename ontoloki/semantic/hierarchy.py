"""The hierarchy as the measures see it: one root, and depths by the longest route."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.vocabulary import OBO
from ontoloki.kb.relations import components, reflexive_closure, relation
from ontoloki.kb.taxonomy import Taxonomy


def links_of(taxonomy: Taxonomy, part_of: bool | None = None) -> csr_array:
    """Each class's parents. Unless told, part_of counts in GO and where memberships follow it."""
    if part_of is False:
        return taxonomy.is_a + taxonomy.stated
    parts, wholes = taxonomy.part_of.nonzero()
    if part_of is None:
        in_go = np.array([taxonomy.iris[part].startswith(OBO + "GO_") for part in parts], bool)
        parts, wholes = parts[in_go], wholes[in_go]
    # A stated link counts as a step even where others lead there too.
    shape, parents = taxonomy.parents.shape, taxonomy.parents + taxonomy.stated
    # A part may be a kind of its own whole's part; such links would leave depth undefined.
    knot = components(parents + relation(parts, wholes, shape), strong=True)
    acyclic = knot[parts] != knot[wholes]
    return (parents + relation(parts[acyclic], wholes[acyclic], shape)).tocsr()


def longest_routes(links: csr_array) -> NDArray[np.int32]:
    """For each row of an acyclic matrix, the most links that can be followed from it."""
    arriving = links.T.tocsr()
    open_links = np.diff(links.indptr)
    lengths = np.zeros(links.shape[0], np.int32)
    settled, length = np.flatnonzero(open_links == 0), 0
    while len(settled):
        lengths[settled] = length
        reached, times = np.unique(arriving[settled].indices, return_counts=True)
        open_links[reached] -= times
        settled, length = reached[open_links[reached] == 0], length + 1
    return lengths


class RootedHierarchy:
    """Classes keep their numbers. Where there are several roots, one more node stands above."""

    def __init__(self, links: csr_array) -> None:
        self.class_count: int = links.shape[0]
        roots = np.flatnonzero(np.diff(links.indptr) == 0)
        self.root = int(roots[0]) if len(roots) == 1 else self.class_count
        self.size = max(self.class_count, self.root + 1)
        below, above = links.nonzero()
        tops = roots[roots != self.root]
        self.parents = relation(
            np.r_[below, tops], np.r_[above, np.full(len(tops), self.root)], (self.size, self.size)
        )

    @cached_property
    def ancestors(self) -> csr_array:
        """A row lists a node and all above it."""
        return reflexive_closure(self.parents)

    @cached_property
    def depth(self) -> NDArray[np.int32]:
        """Counts nodes, so the root has 1. Only the longest route keeps a child below a parent."""
        return longest_routes(self.parents) + 1

    @cached_property
    def greatest_depth(self) -> int:
        return int(self.depth.max())

    @cached_property
    def downward(self) -> NDArray[np.int32]:
        """All nodes, each after its parents."""
        return np.argsort(self.depth, kind="stable").astype(np.int32)
