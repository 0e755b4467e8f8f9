"""Compare sets of classes, and so instances, by combining the scores of their classes."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from ontoloki.kb.relations import distinct, pairs_of
from ontoloki.kb.taxonomy import row_of
from ontoloki.semantic import kernels
from ontoloki.semantic.measure import Items, Measure, Scores, one_by_one, through_arrays
from ontoloki.semantic.options import Combiner
from ontoloki.semantic.overlap import LANES, Meet

_CELLS_AT_ONCE = 1 << 18
_BY_BEST_MATCHES = ("best-match-average", "pooled-best-match-average")


class SetMeasure:
    """A measure whose items are the rows of `sets`. An empty set has no value."""

    def __init__(self, classes: Measure, sets: csr_array, combiner: Combiner) -> None:
        self.symmetric = classes.symmetric
        self._classes, self._combiner = classes, combiner
        self._sets = sets.sorted_indices()
        self._sizes = np.diff(sets.indptr)

    def pair(self, first: int, second: int) -> float:
        rows, columns = row_of(self._sets, first), row_of(self._sets, second)
        if not 0 < len(rows) * len(columns) <= _CELLS_AT_ONCE:
            return through_arrays(self, first, second)
        cells = self._classes.pairs(rows.repeat(len(columns)), np.tile(columns, len(rows)))
        sizes = self._sizes[first : first + 1], self._sizes[second : second + 1]
        score = float(self._combined(cells, *sizes)[0])
        return math.nan if score == -math.inf else score

    def pairs(self, first: Items, second: Items) -> Scores:
        cells = self._sizes[first].astype(np.int64) * self._sizes[second]
        filled = np.flatnonzero(cells)
        batch = np.cumsum(cells[filled]) // _CELLS_AT_ONCE
        scores = np.full(len(first), np.nan)
        for start, stop in pairwise([*np.flatnonzero(np.diff(batch, prepend=-1)), len(filled)]):
            chosen = filled[start:stop]
            scores[chosen] = self._batch(first[chosen], second[chosen])
        return _valued(scores)

    def block(self, rows: Items, columns: Items) -> Scores:
        left, right = self._sets[rows], self._sets[columns]
        scores = self._matched(right, left, swapped=True)
        if self._combiner in _BY_BEST_MATCHES:
            mirrored = self.symmetric and np.array_equal(rows, columns)
            back = (scores if mirrored else self._matched(left, right)).T
            scores = self._mean(scores, back, self._sizes[rows, None], self._sizes[columns])
        scores[self._sizes[rows] == 0] = scores[:, self._sizes[columns] == 0] = np.nan
        return _valued(scores)

    def against(self, candidates: Items) -> Callable[[Items], Scores]:
        """Each query is scored on its own, against every class that a candidate has."""
        filled = self._sizes[candidates] > 0
        sets = self._sets[candidates[filled]]
        offered, places, _ = _memberships(sets)
        places, starts, sizes = places.astype(np.intp), sets.indptr[:-1], np.diff(sets.indptr)

        def combined(query: Items) -> Scores:
            rows = self._rows(query, offered)
            if self._combiner == "average":
                return np.add.reduceat(reduce(np.add, rows)[places], starts) / (len(query) * sizes)
            if self._combiner == "maximum":
                return np.fmax.reduceat(reduce(np.fmax, rows)[places], starts)
            sought, best = np.zeros(len(sizes)), np.full(len(offered), -np.inf)
            for row in (np.fmax(cells, -np.inf) for cells in rows):
                sought += np.maximum.reduceat(row[places], starts)
                np.maximum(best, row, out=best)
            back = np.add.reduceat(best[places], starts)
            return self._mean(sought / len(query), back / sizes, len(query), sizes)

        def score(query: Items) -> Scores:
            scores = np.full(len(candidates), np.nan)
            if len(sizes):
                scores[filled] = combined(query)
            return _valued(scores)

        return score

    def _rows(self, query: Items, offered: Items) -> Iterator[Scores]:
        for start in range(0, len(query), LANES):
            strip = query[start : start + LANES]
            block = self._classes.block
            yield from block(offered, strip).T if self.symmetric else block(strip, offered)

    def _mean(self, forth: Scores, back: Scores, heights: Items | int, widths: Items) -> Scores:
        """Of the mean best match in each direction. Pooled, the larger set weighs more."""
        if self._combiner == "best-match-average":
            total = forth + back
            total /= 2
            return total
        return (forth * heights + back * widths) / np.maximum(heights + widths, 1)

    def _batch(self, first: Items, second: Items) -> Scores:
        heights, widths = self._sizes[first], self._sizes[second]
        sizes = heights.astype(np.int64) * widths
        left, right = np.empty((2, sizes.sum()), np.int32)
        kernels.cross(self._sets.indptr, self._sets.indices, first, second, left, right)
        return self._combined(self._classes.pairs(left, right), heights, widths)

    def _combined(self, cells: Scores, heights: Items, widths: Items) -> Scores:
        if self._combiner in _BY_BEST_MATCHES:
            totals = kernels.best_match_totals(cells, heights, widths)
            return self._mean(totals[0] / heights, totals[1] / widths, heights, widths)
        sizes = heights.astype(np.int64) * widths
        starts = np.cumsum(sizes) - sizes
        if self._combiner == "maximum":
            return np.fmax.reduceat(cells, starts)
        return np.add.reduceat(cells, starts) / sizes

    def _matched(self, offering: csr_array, seeking: csr_array, swapped: bool = False) -> Scores:
        """Seeking sets by offering sets: how well the seeker's classes are matched."""
        best_only = self._combiner == "maximum"
        scores = np.full((seeking.shape[0], offering.shape[0]), -np.inf if best_only else 0.0)
        if isinstance(self._classes, Meet) and self._combiner != "average":
            _pour_whole_sets(self._classes, offering, seeking, scores, best_only)
        else:
            self._pour_classes(offering, seeking, scores, swapped)
        if not best_only:
            scores /= np.maximum(np.diff(seeking.indptr), 1)[:, None]
        if self._combiner == "average":
            scores /= np.maximum(np.diff(offering.indptr), 1)
        return scores

    def _pour_classes(
        self, offering: csr_array, seeking: csr_array, scores: Scores, swapped: bool
    ) -> None:
        offered, offered_at, owners = _memberships(offering)
        sought = distinct(seeking.indices)
        seekers = seeking[:, sought].T.tocsr()
        summed = self._combiner == "average"
        width = max(LANES, _CELLS_AT_ONCE // max(len(offered), offering.shape[0], 1))
        for start in range(0, len(sought), width):
            strip = sought[start : start + width]
            if swapped and not self.symmetric:
                cells = np.ascontiguousarray(self._classes.block(strip, offered).T)
            else:
                cells = self._classes.block(offered, strip)
            matches = np.full((offering.shape[0], len(strip)), 0.0 if summed else -np.inf)
            kernels.pour(cells, offered_at, matches, owners, not summed)
            starts = seekers.indptr[start : start + width + 1]
            lanes = np.repeat(np.arange(len(strip), dtype=np.int32), np.diff(starts))
            holders = seekers.indices[starts[0] : starts[-1]]
            by_class = np.ascontiguousarray(matches.T)
            kernels.pour(by_class, lanes, scores, holders, self._combiner == "maximum")


def _pour_whole_sets(
    meet: Meet, offering: csr_array, seeking: csr_array, scores: Scores, best_only: bool
) -> None:
    """A set's best match costs no more than one class's when only the meeting point counts."""
    sought, sought_at, seekers = _memberships(seeking)
    for start in range(0, offering.shape[0], LANES):
        starts = offering.indptr[start : start + LANES + 1]
        matches = meet.best_matches(sought, starts, offering.indices)
        strip = scores[:, start : start + LANES].copy()
        kernels.pour(matches, sought_at, strip, seekers, best_only)
        scores[:, start : start + LANES] = strip


def _memberships(sets: csr_array) -> tuple[Items, Items, Items]:
    """The classes used; then for each membership, its class's place among them and its set."""
    classes, places = np.unique(sets.indices, return_inverse=True)
    return classes, places.astype(np.int32), pairs_of(sets)[0]


def _valued(scores: Scores) -> Scores:
    scores[scores == -np.inf] = np.nan
    return scores


class ItemMeasure:
    """Classes as they are, and instances as the sets of their asserted classes."""

    def __init__(self, classes: Measure, asserted: csr_array, combiner: Combiner) -> None:
        self.symmetric = classes.symmetric
        self.classes, self._class_count = classes, asserted.shape[1]
        self._class_pair = one_by_one(classes)
        alone = eye_array(self._class_count, dtype=bool, format="csr")
        self._sets = SetMeasure(classes, vstack([alone, asserted], format="csr"), combiner)

    def pair(self, first: int, second: int) -> float:
        if first < self._class_count and second < self._class_count:
            return self._class_pair(first, second)
        return self._sets.pair(first, second)

    def pairs(self, first: Items, second: Items) -> Scores:
        return self._fitting(first, second).pairs(first, second)

    def block(self, rows: Items, columns: Items) -> Scores:
        return self._fitting(rows, columns).block(rows, columns)

    def against(self, candidates: Items) -> Callable[[Items], Scores]:
        return self._sets.against(candidates)

    def _fitting(self, *sides: Items) -> Measure:
        all_classes = all(side.max(initial=-1) < self._class_count for side in sides)
        return self.classes if all_classes else self._sets
