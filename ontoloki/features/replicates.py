"""Find replicates by their measurements, where these are nearly but not quite the same.

A sample that is measured five times gives five rows that lie far closer to each other than to any
other row. Close rows alone would mean nothing, so it takes that gap, around most of the instances.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ontoloki.features.flags import MAX_CODES
from ontoloki.features.measures import Quantity
from ontoloki.kb.relations import Numbers, components, distinct, relation

MAX_INSTANCES = 200_000
"""Among more, the rows beside an instance in one measurement seldom include its replicates."""
LEAST_MEASURES, MOST_MEASURES = 3, 12
MOST_REPLICATES = 16
AGREEING_SHARE = 2 / 3
"""Of the measurements. The rest may be missing, or be a time or a number of the replicate."""
LEAST_GAP = 5
"""How many times further off the nearest stranger is than the furthest replicate."""
_ORDERS_SEARCHED = 4
_ROWS_TRIED = 200
_ROWS_AT_ONCE = 2000


def replicates_of(measures: Sequence[Quantity], count: int) -> Numbers | None:
    """For each instance, the first of its replicates; None unless most instances have some."""
    if not 2 * MOST_REPLICATES <= count <= MAX_INSTANCES:
        return None
    finely = max(MAX_CODES, count / (2 * MOST_REPLICATES))
    own = (m for m in measures if not m.steps and len(m.instances) > count / 2)
    fine = [m for m in own if len(distinct(m.greatest)) > finely][:MOST_MEASURES]
    if len(fine) < LEAST_MEASURES:
        return None
    search = _Search(fine, count)
    tried = distinct(np.linspace(0, count - 1, _ROWS_TRIED).astype(np.intp))
    if len(distinct(search.pairs(tried)[0])) <= len(tried) / 2:
        return None
    parts = np.array_split(np.arange(count), count // _ROWS_AT_ONCE + 1)
    rows, others = np.hstack([search.pairs(part) for part in parts])
    links = relation(rows, others, (count, count))
    return components(links.multiply(links.T).tocsr())


class _Search:
    """Compares a row with those beside it in the order of each of a few measurements."""

    def __init__(self, measures: Sequence[Quantity], count: int) -> None:
        self._ranks = np.full((count, len(measures)), np.nan, dtype=np.float32)
        for column, measure in enumerate(measures):
            ranks = np.sort(measure.greatest).searchsorted(measure.greatest)
            self._ranks[measure.instances, column] = ranks * count / len(ranks)
        self._orders = self._ranks[:, :_ORDERS_SEARCHED].T.argsort(kind="stable")
        self._places = self._orders.argsort()

    def pairs(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """Two lines: some of these rows, and beside each a replicate of it."""
        ranks, steps = self._ranks, np.arange(-MOST_REPLICATES, MOST_REPLICATES + 1)
        windows = zip(self._orders, self._places, strict=True)
        others = np.hstack([by.take(at[rows, None] + steps, mode="clip") for by, at in windows])
        others.sort()
        agreeing = int(np.ceil(AGREEING_SHARE * ranks.shape[1])) - 1
        apart = np.partition(np.abs(ranks[others] - ranks[rows, None]), agreeing)[..., agreeing] + 1
        apart[np.isnan(apart) | (others == rows[:, None])] = np.inf
        apart[:, 1:][others[:, 1:] == others[:, :-1]] = np.inf
        nearest = np.sort(apart)[:, :MOST_REPLICATES]
        is_gap = (nearest[:, 1:] >= LEAST_GAP * nearest[:, :-1]) & np.isfinite(nearest[:, 1:])
        reach = np.where(is_gap, nearest[:, :-1], 0).max(axis=1)
        row, place = (apart <= reach[:, None]).nonzero()
        return np.array([rows[row], others[row, place]])
