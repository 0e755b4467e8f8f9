"""Look up many cells of one sparse matrix."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.kb.relations import Numbers, holds_at, tidy
from ontoloki.numeric.compiled import compiled

_LARGE = 300_000
"""SciPy reads the whole matrix at each call, or else all of each row."""


class Cells:
    def __init__(self, matrix: csr_array) -> None:
        self._matrix = tidy(matrix)

    def __call__(self, rows: NDArray, columns: NDArray) -> NDArray:
        matrix, shape = self._matrix, np.broadcast_shapes(np.shape(rows), np.shape(columns))
        rows, columns = np.broadcast_to(rows, shape), np.broadcast_to(columns, shape)
        if matrix.nnz < _LARGE:
            return holds_at(matrix, rows, columns)
        starts, indices = (
            each.astype(np.int32, copy=False) for each in (matrix.indptr, matrix.indices)
        )
        places = columns.astype(np.int32)
        _find(starts, indices, rows.astype(np.int32), places)
        return matrix.data.take(places) * (places >= 0)


@compiled
def _find(starts: Numbers, indices: Numbers, rows: Numbers, columns: Numbers) -> None:
    """Replace each column with the place of its cell, or with -1."""
    for asked in range(len(rows)):
        place, column = np.int64(starts[rows[asked]]), columns[asked]
        room = starts[rows[asked] + 1] - place
        # With no branch to guess wrong, the searches for several cells overlap.
        while room > 1:
            half = room >> 1
            place += half * (indices[np.uint64(place + half)] <= column)
            room -= half
        columns[asked] = place if room > 0 and indices[place] == column else -1
