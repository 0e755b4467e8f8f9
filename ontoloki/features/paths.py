"""Paths of links that lead away from the instances, each as a chain of compact matrices."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from ontoloki.kb.relations import Numbers, distinct

MAX_WALKS_CHECKED = 20_000_000
"""A path with more partial walks than this is assumed to come back, without a look."""


class Step(NamedTuple):
    property: str
    inverse: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Walk:
    """Where one path of steps leads. The empty path leads each instance to itself."""

    steps: tuple[Step, ...]
    starts: Numbers
    """The instances that can take the first step."""
    hops: tuple[csr_array, ...]
    """One matrix a step, from the nodes reached so far to those reached next."""
    ends: Numbers

    @cached_property
    def arrivals(self) -> NDArray[np.float64]:
        """For each end, in how many ways it is reached."""
        ways = np.ones(len(self.starts))
        for hop in self.hops:
            ways = ways @ hop
        return ways

    @cached_property
    def can_return(self) -> bool:
        """Whether some instance reaches itself."""
        both, rows, columns = np.intersect1d(
            self.starts, self.ends, assume_unique=True, return_indices=True
        )
        if not (len(both) and self.hops):
            return bool(len(both))
        outward = self.hops[0][rows]
        if len(self.hops) == 1:
            return bool(outward[:, columns].diagonal().any())
        for hop in self.hops[1:-1]:
            if np.diff(hop.indptr)[outward.indices].sum() > MAX_WALKS_CHECKED:
                return True
            outward = outward @ hop
        return bool(outward.multiply(self.hops[-1][:, columns].T).count_nonzero())

    def counts(self, tests: csr_array) -> csr_array:
        """Given ends by tests: for each start, how many of its first steps lead to a pass."""
        for hop in self.hops[:0:-1]:
            tests = hop @ tests
        return self.hops[0].astype(np.int32) @ tests if self.hops else tests

    def greatest(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Given a value or NaN for each end: for each start, the greatest that it reaches."""
        for hop in reversed(self.hops):
            values = row_maxima(hop, values)
        return values


class Links:
    """The steps that paths may take. Of two that link the same pairs, the inverse is dropped."""

    def __init__(self, links: Mapping[str, csr_array], *, inverses: bool) -> None:
        self._matrices = {Step(property): links[property] for property in sorted(links)}
        self.left_out: list[tuple[Step, ...]] = []
        """The nested paths that `walks` had no room for, the most travelled first."""
        sources = {s: np.flatnonzero(np.diff(m.indptr)) for s, m in self._matrices.items()}
        by_size: dict[int, list[Step]] = {}
        for step, matrix in self._matrices.items():
            by_size.setdefault(matrix.nnz, []).append(step)
        self._back: dict[Step, set[Step]] = {}
        for step, matrix in self._matrices.items():
            entered = np.flatnonzero(np.bincount(matrix.indices))
            self._back[step] = {
                other
                for other in by_size[matrix.nnz]
                if np.array_equal(entered, sources[other])
                and self._matrices[other].multiply(matrix.T).count_nonzero() == matrix.nnz
            }
            if inverses and not self._back[step]:
                inverse = step._replace(inverse=True)
                sources[inverse] = entered
                self._back[step], self._back[inverse] = {inverse}, {step}
            elif (np.diff(matrix.indptr) > 1).any():
                # A symmetric property is its own way back, yet leads on to friends of friends.
                self._back[step].discard(step)
        self._sources = {step: nodes.astype(np.int32) for step, nodes in sources.items()}

    def walks(self, instance_count: int, length: int, least: int, most: int) -> Iterator[Walk]:
        """The paths of up to this many steps that instances can follow, shortest first.

        Of the nested ones, the `most` that are travelled most often, and at least `least` times.
        """
        instances = np.arange(instance_count, dtype=np.int32)
        yield Walk(steps=(), starts=instances, hops=(), ends=instances)
        layer = []
        for step, sources in self._sources.items():
            if len(starts := sources[: sources.searchsorted(instance_count)]):
                hop, ends = used_columns(self._matrix(step)[starts])
                yield (walk := Walk(steps=(step,), starts=starts, hops=(hop,), ends=ends))
                layer += [walk] * (length > 1)
        for remaining in reversed(range(length - 1)):
            onward, layer = self._most_travelled(layer, least, most), []
            most -= len(onward)
            for walk, step in onward:
                hop, ends = used_columns(self._matrix(step)[walk.ends])
                steps, hops = (*walk.steps, step), (*walk.hops, hop)
                yield (longer := Walk(steps=steps, starts=walk.starts, hops=hops, ends=ends))
                layer += [longer] * (remaining > 0)

    def _most_travelled(self, walks: list[Walk], least: int, most: int) -> list[tuple[Walk, Step]]:
        """The ways on from these walks, in the order of the walks and then of the steps."""
        steps, onward, travellers = list(self._sources), [], []
        for walk in walks:
            ways = np.minimum(walk.arrivals @ self._exits[walk.ends], len(walk.starts))
            for number in np.flatnonzero(ways >= least).tolist():
                # A step straight back only restates the step out, at the cost of all at a hub.
                if steps[number] not in self._back[walk.steps[-1]]:
                    onward.append((walk, steps[number]))
                    travellers.append(ways[number])
        ranked = np.argsort(np.negative(travellers), kind="stable").tolist()
        self.left_out += [(*onward[at][0].steps, onward[at][1]) for at in ranked[most:]]
        return [onward[at] for at in sorted(ranked[:most])]

    @cached_property
    def _exits(self) -> csr_array:
        """Nodes by steps: which can be taken from where."""
        sources, size = list(self._sources.values()), next(iter(self._matrices.values())).shape[0]
        nodes, starts = np.concatenate(sources), np.cumsum([0, *map(len, sources)])
        exits = (np.ones(len(nodes), dtype=bool), nodes, starts)
        return csc_array(exits, shape=(size, len(sources))).tocsr()

    def _matrix(self, step: Step) -> csr_array:
        if step not in self._matrices:
            self._matrices[step] = self._matrices[Step(step.property)].T.tocsr()
        return self._matrices[step]


def used_columns(matrix: csr_array) -> tuple[csr_array, Numbers]:
    """The matrix without its empty columns, and the numbers that the others had."""
    indices: NDArray[np.integer]
    if matrix.shape[1] > 32 * matrix.nnz:
        columns = distinct(matrix.indices)
        indices = np.searchsorted(columns, matrix.indices)
    else:
        used = np.zeros(matrix.shape[1], dtype=bool)
        used[matrix.indices] = True
        columns = np.flatnonzero(used)
        indices = (np.cumsum(used, dtype=np.int32) - 1)[matrix.indices]
    compact = (matrix.data, indices.astype(np.int32, copy=False), matrix.indptr)
    return csr_array(compact, shape=(matrix.shape[0], len(columns))), columns.astype(np.int32)


def row_maxima(matrix: csr_array, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row, the greatest value among its columns; NaN if there is none."""
    maxima = np.full(matrix.shape[0], np.nan)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    maxima[filled] = np.fmax.reduceat(values[matrix.indices], matrix.indptr[filled])
    return maxima
