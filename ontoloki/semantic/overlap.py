"""The two things that formulas ask about a pair: where its classes meet, and what they share.

Both come for a list of pairs or for a block, and neither keeps a table of all against all.
A formula is written once for both, as a function of *sides*: two equally long lists, or a
column and a row, which numpy broadcasts. Some formulas also take two plain numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.memo import Memo
from ontoloki.kb.taxonomy import row_of
from ontoloki.semantic import kernels
from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.measure import Items, Scores, through_arrays

Sides = Callable[[Items, Items], Scores]

_WORD = 63
LANES = 64
"""Columns filled at once: enough for vector instructions, and few enough to stay in cache."""


@dataclass(frozen=True, slots=True)
class Formula:
    """A measure of classes."""

    score: Sides
    symmetric: bool = True
    takes_numbers: bool = False

    def pair(self, first: int, second: int) -> float:
        if self.takes_numbers:
            return float(cast(Any, self.score)(first, second))
        return through_arrays(self, first, second)

    def pairs(self, first: Items, second: Items) -> Scores:
        return self.score(first, second)

    def block(self, rows: Items, columns: Items) -> Scores:
        return self.score(rows[:, None], columns[None, :])


def climbs(hierarchy: RootedHierarchy, link_costs: Scores) -> Scores:
    """Beside `hierarchy.ancestors.indices`, the least cost of climbing to each ancestor."""
    links, above = hierarchy.parents, hierarchy.ancestors
    costs = np.empty(above.nnz)
    kernels.cheapest_climbs(
        hierarchy.downward,
        *(links.indptr, links.indices, link_costs),
        *(above.indptr, above.indices, costs),
    )
    return costs


class Meet:
    """The most that a shared ancestor is worth, less `step` for each link climbed to reach it."""

    symmetric = True

    def __init__(self, hierarchy: RootedHierarchy, worth: Scores, step: float = 0.0) -> None:
        above = hierarchy.ancestors
        self._hierarchy, self._step = hierarchy, step
        steps = np.full(hierarchy.parents.nnz, step)
        costs = climbs(hierarchy, steps) if step else np.zeros(above.nnz)
        self._offers = above.indptr, above.indices, costs, worth
        self._last_rows: tuple[Items, Callable[[Items, Items], Scores]] | None = None
        self._climbs, self._ranks_above = Memo(self._climbs_from), Memo(self._ranks_of_ancestors)

    def __call__(self, first: Items, second: Items) -> Scores:
        if isinstance(first, int):
            return self.pair(first, second)
        if first.ndim == 1:
            return self.pairs(first, second)
        return self.block(first.ravel(), second.ravel())

    def pair(self, first: int, second: int) -> float:
        if not self._step:
            ranks = self._ranks_above
            return self._ranking[1][min(ranks[first] & ranks[second])]
        offers, costs = self._climbs[first], self._climbs[second]
        worth = self._offers[-1]
        return max(worth[node] - offers[node] - costs[node] for node in offers.keys() & costs)

    def _climbs_from(self, node: int) -> dict[int, float]:
        starts, columns, costs, _ = self._offers
        cells = slice(starts[node], starts[node + 1])
        return dict(zip(columns[cells].tolist(), costs[cells].tolist(), strict=True))

    def _ranks_of_ancestors(self, node: int) -> frozenset[int]:
        above = row_of(self._hierarchy.ancestors, node).tolist()
        return frozenset(map(self._ranking[0].__getitem__, above))

    @cached_property
    def _ranking(self) -> tuple[list[int], list[float]]:
        """Each node's rank, the worthiest first, and the worth of each rank."""
        worth = self._offers[-1]
        order = np.argsort(-worth, kind="stable")
        return np.argsort(order).tolist(), worth[order].tolist()

    def pairs(self, first: Items, second: Items) -> Scores:
        return kernels.meet_pairs(*self._offers, *self._summit, first, second)

    def block(self, rows: Items, columns: Items) -> Scores:
        return self.best_matches(rows, np.arange(len(columns) + 1, dtype=np.int32), columns)

    def best_matches(self, rows: Items, starts: Items, nodes: Items) -> Scores:
        """Rows by sets of nodes: each row's best score with any node of the set."""
        last = self._last_rows
        # Sets are compared strip by strip against the same rows, whose links are worth keeping.
        if last is None or not np.array_equal(last[0], rows):
            last = self._last_rows = rows.copy(), self._against(rows)
        return last[1](starts, nodes)

    def _against(self, rows: Items) -> Callable[[Items, Items], Scores]:
        needed = np.zeros(self._hierarchy.size, bool)
        needed[self._hierarchy.ancestors[rows].indices] = True
        slots = np.where(needed, np.cumsum(needed, dtype=np.int32) - 1, -1)
        children, parents = self._links_downward
        flows = slots[children[needed[children]]], slots[parents[needed[children]]]
        wanted, height = slots[rows], np.count_nonzero(needed)

        def fill(starts: Items, nodes: Items) -> Scores:
            strips = []
            for lane in range(0, max(len(starts) - 1, 1), LANES):
                lanes = starts[lane : lane + LANES + 1]
                table = np.empty((height, len(lanes) - 1))
                kernels.meet_lanes(*self._offers, slots, lanes, nodes, *flows, self._step, table)
                strips.append(table.take(wanted, axis=0))
            return strips[0] if len(strips) == 1 else np.hstack(strips)

        return fill

    @cached_property
    def _summit(self) -> tuple[NDArray[np.int64], Scores]:
        """Most pairs meet among the few largest classes, which two words a node can settle.

        The first word has a bit for each of those ancestors, the worthiest lowest. The second
        hashes the branches by which the node leaves them: with none in common, they meet there.
        """
        above, size = self._hierarchy.ancestors, self._hierarchy.size
        worth_by_bit = np.zeros(kernels.BIT_MODULUS)
        if self._step:
            return np.ones((size, 2), np.int64), worth_by_bit
        worth = self._offers[-1]
        largest = np.argsort(-np.bincount(above.indices), kind="stable")[:_WORD]
        largest = largest[np.argsort(-worth[largest], kind="stable")]
        bits = np.zeros((2, size), np.int64)
        bits[0, largest] = 1 << np.arange(len(largest))
        worth_by_bit[bits[0, largest] % kernels.BIT_MODULUS] = worth[largest]
        outside = bits[0] == 0
        branches = np.flatnonzero(outside & ~(self._hierarchy.parents @ outside))
        bits[1, branches] = 1 << np.arange(len(branches)) % _WORD
        words = [np.bitwise_or.reduceat(word[above.indices], above.indptr[:-1]) for word in bits]
        return np.column_stack(words), worth_by_bit

    @cached_property
    def _links_downward(self) -> tuple[Items, Items]:
        order = self._hierarchy.downward
        links = self._hierarchy.parents[order]
        return np.repeat(order, np.diff(links.indptr)), links.indices


class Shared:
    """The weight that two classes give to the features they share, both sides summed."""

    def __init__(self, weights: csr_array) -> None:
        self._weights = weights.astype(np.float64)
        self.totals: Scores = self._weights.sum(axis=1)

    def __call__(self, first: Items, second: Items) -> Scores:
        weights = self._weights
        if isinstance(first, int):
            return self(np.array([first], np.int32), np.array([second], np.int32))[0]
        if first.ndim == 1:
            arrays = weights.indptr, weights.indices, weights.data
            return kernels.shared_pairs(*arrays, weights.shape[1], first, second)
        rows, columns = weights[first.ravel()], weights[second.ravel()]
        scores = np.empty((first.size, second.size))
        for lane in range(0, second.size, LANES):
            strip = columns[lane : lane + LANES]
            used = np.unique(strip.indices)
            left, right = rows[:, used], strip[:, used].T.toarray(order="C")
            scores[:, lane : lane + LANES] = left @ np.sign(right) + left.sign() @ right
        return scores
