"""The cosine of two items' vectors."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ontoloki.semantic.measure import Items, Scores

_AT_ONCE = 1 << 12


class Cosine:
    symmetric = True

    def __init__(self, vectors: Callable[[Items], NDArray]) -> None:
        self._vectors = vectors

    def pairs(self, first: Items, second: Items) -> Scores:
        scores = np.empty(len(first))
        for start in range(0, len(first), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            scores[part] = np.vecdot(self._unit(first[part]), self._unit(second[part]))
        return scores

    def block(self, rows: Items, columns: Items) -> Scores:
        scores, across = np.empty((len(rows), len(columns))), self._unit(columns).T
        for start in range(0, len(rows), _AT_ONCE):
            scores[start : start + _AT_ONCE] = self._unit(rows[start : start + _AT_ONCE]) @ across
        return scores

    def _unit(self, items: Items) -> Scores:
        return unit_rows(self._vectors(items).astype(np.float64))


def unit_rows(vectors: NDArray) -> NDArray:
    """Rows of zeros stay as they are."""
    return vectors / np.sqrt(np.vecdot(vectors, vectors)).clip(min=1e-18)[:, None]
