"""What a learner sees: matrices and flags, with no names and no hierarchy."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

MAY_HOLD = 1
MAY_NEGATE = 2


class Matrix(NamedTuple):
    """Rows of features: yes-or-no *flags*, stored by row and by column, then *measures*.

    Columns are numbered flags first. A condition on a measure is always ``value >= cut``, so an
    upper bound is a second measure that holds the negated values. Between conditions that are
    equally good, learners take the earlier column.
    """

    row_starts: NDArray[np.int64]
    row_columns: NDArray[np.int32]
    column_starts: NDArray[np.int64]
    column_rows: NDArray[np.int32]
    measures: NDArray[np.float64]
    """Measures by rows, NaN where a row has no value."""
    surcharges: NDArray[np.float32] = np.empty(0, np.float32)
    """For each column, the nats that it must earn beyond a plain one. Empty if all are plain."""

    @property
    def row_count(self) -> int:
        return len(self.row_starts) - 1

    @property
    def flag_count(self) -> int:
        return len(self.column_starts) - 1


def matrix_of(flags: csr_array, measures: NDArray[np.float64]) -> Matrix:
    by_column = flags.tocsc()
    by_row = flags if flags.has_sorted_indices else by_column.tocsr()
    return Matrix(
        by_row.indptr.astype(np.int64),
        by_row.indices.astype(np.int32, copy=False),
        by_column.indptr.astype(np.int64),
        by_column.indices.astype(np.int32, copy=False),
        np.ascontiguousarray(measures, dtype=np.float64),
    )


class Condition(NamedTuple):
    """A flag, or a measure at or above `cut`; or the opposite of either."""

    column: int
    negated: bool = False
    cut: float = 0.0


Clauses = tuple[tuple[Condition, ...], ...]
"""A rule: it holds for a row if all the conditions of some clause do."""
