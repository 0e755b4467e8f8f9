"""A problem with only the flags that its samples have, so that the others cost no time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import inlined, inner
from ontoloki.numeric.problem import Problem

NO_ROW = -1
FLAGS_PER_ROW = 2
"""With fewer flags than this for each row drawn, few are unused, and all are kept."""


class Excerpt(NamedTuple):
    """Columns are numbered anew, in the same order. Rows keep their numbers."""

    row_starts: NDArray[np.int64]
    row_flags: NDArray[np.int32]
    """Filled in only for the rows drawn."""
    flag_count: int
    columns: NDArray[np.int32]
    """The number that each column has in the matrix."""
    allowed: NDArray[np.uint8]
    surcharges: NDArray[np.float32]
    column_starts: NDArray[np.int64]
    column_rows: NDArray[np.int32]
    """As in the matrix, with all its rows. See `holders_of`."""
    min_support: int


@inner
def excerpt_of(problem: Problem, rows: NDArray[np.int32]) -> Excerpt:
    """For these rows, among which NO_ROW is passed over."""
    matrix, width = problem.matrix, len(problem.allowed)
    starts, cells, flags = matrix.row_starts, matrix.row_columns, len(matrix.column_starts) - 1
    is_wide = flags > FLAGS_PER_ROW * len(rows)
    is_drawn = zeros(width, np.bool_)
    for row in rows[: len(rows) * is_wide]:
        if row != NO_ROW:
            for entry in range(starts[row], starts[row + 1]):
                is_drawn[np.uint32(cells[np.uint64(entry)])] = True
    columns, count = empty(width, np.int32), 0
    for column in range(width):
        columns[np.uint64(count)] = column
        count += is_drawn[column] | (column >= flags) | (not is_wide)
    allowed, surcharges = empty(count, np.uint8), zeros(count, np.float32)
    slots = empty(width, np.int32)
    for slot in range(count):
        kept = np.uint32(columns[slot])
        allowed[slot], slots[kept] = problem.allowed[kept], slot
        if len(matrix.surcharges):
            surcharges[slot] = matrix.surcharges[kept]
    row_flags = empty(len(cells), np.int32) if is_wide else cells
    for row in rows[: len(rows) * is_wide]:
        if row != NO_ROW:
            for entry in range(starts[row], starts[row + 1]):
                row_flags[np.uint64(entry)] = slots[np.uint32(cells[np.uint64(entry)])]
    return Excerpt(
        starts,
        row_flags,
        count - (width - flags),
        columns,
        allowed,
        surcharges,
        matrix.column_starts,
        matrix.column_rows,
        problem.min_support,
    )


@inlined
def holders_of(excerpt: Excerpt, flag: int) -> tuple[int, int]:
    """Where the rows that have a flag start in `column_rows`, and where they end."""
    column = np.uint32(excerpt.columns[np.uint64(flag)])
    return excerpt.column_starts[column], excerpt.column_starts[column + np.uint32(1)]
