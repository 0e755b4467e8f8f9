"""Read and cut matrices in compiled code. On a small class, SciPy's checks cost more than that."""

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import compiled, inlined
from ontoloki.numeric.matrix import Matrix
from ontoloki.numeric.sorting import sort_falling

_Numbers = NDArray[np.int32]
_Starts = NDArray[np.int64]

BLOCK = 256
"""A class may be a tiny part of its context, so blocks of rows without a member are passed over."""


@inlined
def has_any(marks: NDArray[np.bool_]) -> bool:
    found = False
    for row in range(len(marks)):
        found |= marks[row]
    return found


@inlined
def has_flag(matrix: Matrix, row: int, column: int) -> bool:
    low, high, found = matrix.row_starts[row], matrix.row_starts[row + 1], False
    while low < high:
        middle = (low + high) >> 1
        found |= matrix.row_columns[middle] == column
        if matrix.row_columns[middle] < column:
            low = middle + 1
        else:
            high = middle
    return found


@compiled
def count_flags(matrix: Matrix, rows: _Numbers) -> _Numbers:
    """For each flag, how many of these rows have it."""
    counts = zeros(len(matrix.column_starts) - 1, np.int32)
    for row in rows:
        for entry in range(matrix.row_starts[row], matrix.row_starts[row + 1]):
            counts[np.uint32(matrix.row_columns[np.uint64(entry)])] += 1
    return counts


@compiled
def select(
    starts: _Starts, entries: _Numbers, rows: _Numbers, least: int, slots: _Numbers
) -> tuple[tuple[_Starts, _Numbers, _Starts, _Numbers], _Numbers]:
    """Some rows of a CSR table, and the columns that `least` of those have but not all.

    Returns the flags of a `Matrix`, and the numbers that its columns have in the table. `slots`
    is a zero for each column; only those in use are touched, since a table can have millions.
    """
    # Rows lie all over a large table. In loops without a branch, many are fetched at once.
    row_starts, shifts = zeros(len(rows) + 1, np.int64), empty(len(rows), np.int64)
    for place, row in enumerate(rows):
        row_starts[place + 1] = row_starts[place] + starts[row + 1] - starts[row]
        shifts[place] = starts[row] - row_starts[place]
    row_columns = zeros(row_starts[-1] + 1, np.int32)
    for place in range(1, len(rows)):
        row_columns[np.uint64(row_starts[place])] += 1
    place = 0
    for cell in range(row_starts[-1]):
        place += row_columns[cell]
        row_columns[cell] = entries[np.uint64(cell + shifts[np.uint64(place)])]
    columns, found = empty(2 * min(row_starts[-1], len(slots)) + 1, np.int32), 0
    for column in row_columns[:-1]:
        slots[np.uint32(column)] -= 1
        columns[np.uint64(found)] = column
        found += slots[np.uint32(column)] == -least
    keys, count = empty(2 * found, np.float64), 0
    for position in range(found):
        column = columns[count] = columns[position]
        keys[count] = -column
        count += -slots[column] < len(rows)
    sort_falling(keys, columns, count)

    # Until its rows are filled in, a column's end stands where it starts.
    column_starts, size = zeros(count + 1, np.int64), 0
    for position in range(count):
        column_starts[position + 1] = size
        size -= slots[columns[position]]
        slots[columns[position]] = position + 1
    column_rows, size, first = empty(size, np.int32), 0, 0
    for place in range(len(rows)):
        for entry in range(first, row_starts[place + 1]):
            slot = slots[np.uint32(row_columns[np.uint64(entry)])]
            if slot > 0:
                row_columns[np.uint64(size)], size = slot - 1, size + 1
                column_rows[np.uint64(column_starts[slot])] = place
                column_starts[slot] += 1
        first, row_starts[place + 1] = row_starts[place + 1], size
    return (row_starts, row_columns[:size], column_starts, column_rows), columns[:count]
