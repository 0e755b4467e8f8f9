"""Whole matrices and nearest neighbours for any measure, one tile at a time."""

from collections.abc import Iterator

import numpy as np

from ontoloki.semantic import kernels
from ontoloki.semantic.measure import DECIMALS, Items, Measure, Scores

_TILE = 4000
"""Larger tiles repeat less work; one this size takes 128 MB."""


def matrix(measure: Measure, down: Items, across: Items) -> Scores:
    scores = np.empty((len(down), len(across)))
    for rows, columns, tile in _tiles(measure, down, across):
        if tile.shape == scores.shape:
            return tile
        scores[rows, columns] = tile
    return scores


def best_places(scores: Scores, k: int) -> Items:
    """Where the `k` greatest values stand, best first, ties by place."""
    places = np.flatnonzero(~np.isnan(scores))
    if len(places) > k:
        places = places[scores[places] >= np.partition(scores[places], -k)[-k]]
    return places[np.argsort(-scores[places], kind="stable")[:k]].astype(np.int32)


def nearest(measure: Measure, queries: Items, candidates: Items, k: int) -> tuple[Items, Scores]:
    """Each query's `k` best other candidates, ties by number; -1 and NaN where they run out."""
    items = np.full((len(queries), k), -1, np.int32)
    scores = np.full(items.shape, -np.inf)
    for rows, columns, tile in _tiles(measure, queries, candidates):
        kernels.keep_nearest(tile, queries[rows], candidates[columns], items[rows], scores[rows])
    scores[items < 0] = np.nan
    return items, scores


def _tiles(measure: Measure, rows: Items, columns: Items) -> Iterator[tuple[slice, slice, Scores]]:
    mirrored = measure.symmetric and np.array_equal(rows, columns)
    for top in range(0, len(rows), _TILE):
        for left in range(top if mirrored else 0, len(columns), _TILE):
            down, across = slice(top, top + _TILE), slice(left, left + _TILE)
            tile = measure.block(rows[down], columns[across])
            tile.round(DECIMALS, out=tile)
            yield down, across, tile
            if mirrored and left != top:
                yield across, down, tile.T
