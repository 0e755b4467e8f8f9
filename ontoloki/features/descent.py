"""Compiled walks down the links among some rows, for `branches`.

Each follows direct links only. Pairing every member with all above it would cost, over all the
classes, the square of the hierarchy's depth. `rows` has the class of each row, and `places` the row
of each class, or -1. Links run from `lower` to `upper`, and are listed from the top down.
"""

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Flags, Numbers
from ontoloki.numeric.compiled import borrowing, compiled

Lines = tuple[Numbers, Numbers]
"""The starts and the indices of a sparse matrix, in order within each line."""
Holders = tuple[Numbers, Numbers, Numbers, NDArray[np.uint8]]
"""The classes of each column as lines; and where its bits start among all bits, if it has any."""

# A line of the tally: the last row to bring the column in, three sums, and the branch it is from.
# A source has its row and its part in those, and then the class that it draws on.
ROW, BY_HEADS, BY_MEMBERS, BY_SPLIT, BRANCH, COLUMN = range(6)
OWNER = COLUMN
FIELDS = 6
SEVERAL = -1
"""In place of a branch."""
_STEPS_A_SEARCH = 32


@borrowing
def _has(starts: Numbers, indices: Numbers, line: int, index: int) -> bool:
    low, high = starts[line], starts[line + 1]
    while low < high:
        middle = (low + high) >> 1
        if indices[middle] == index:
            return True
        low, high = (middle + 1, high) if indices[middle] < index else (low, middle)
    return False


@compiled
def list_links(
    parents: Lines, rows: Numbers, places: Numbers, order: Numbers, links: Numbers
) -> None:
    """Fill in, for each link from these rows: the row, the parent's row or -1, and the parent."""
    starts, above = parents
    size = 0
    for row in order:
        for link in range(starts[rows[row]], starts[rows[row] + 1]):
            links[0, size], links[1, size], links[2, size] = row, places[above[link]], above[link]
            size += 1


@compiled
def find_heads(lower: Numbers, upper: Numbers, rows: Numbers, heads: Numbers) -> None:
    """Hand heads down these links. Of several, a row takes the last class.

    `heads` comes with each row that hands something down as its own head, and -1 for the rest.
    """
    for link in range(len(lower)):
        row, offered = lower[link], heads[upper[link]]
        if offered >= 0 and (
            heads[row] < 0 or heads[row] == row or rows[offered] > rows[heads[row]]
        ):
            heads[row] = offered


@compiled
def count_heirs(lower: Numbers, upper: Numbers, heirs: Numbers) -> None:
    """Add each row's count to its parents', along links that are listed from the top down."""
    for link in range(len(lower) - 1, -1, -1):
        heirs[upper[link]] = min(heirs[upper[link]] + heirs[lower[link]], len(heirs))


@compiled
def tally_columns(
    stated: Lines, held: Lines, rows: Numbers, sources: Numbers, slots: Numbers, table: Numbers
) -> int:
    """Fill a line of the table for each column that the sources bring in, and count the lines.

    The sources of one row are together. `slots` comes with 1 for the columns that the target has,
    and keeps each column's line above that bit.
    """
    size = 0
    for source in range(sources.shape[1]):
        row, owner, branch = sources[ROW, source], sources[OWNER, source], sources[BRANCH, source]
        for is_inherited in range(1 if owner == rows[row] else 2):
            starts, indices = held if is_inherited else stated
            for entry in range(starts[owner], starts[owner + 1]):
                column = indices[entry]
                if is_inherited & slots[column]:
                    continue
                if slots[column] < 2:
                    table[size, ROW], table[size, BRANCH], table[size, COLUMN] = -1, branch, column
                    size += 1
                    slots[column] += 2 * size
                line = (slots[column] >> 1) - 1
                if table[line, ROW] != row:
                    table[line, ROW] = row
                    for field in range(BY_HEADS, BRANCH):
                        table[line, field] += sources[field, source]
                    if table[line, BRANCH] != branch:
                        table[line, BRANCH] = SEVERAL
    return size


@borrowing
def _mark(
    holders: Holders, column: int, rows: Numbers, places: Numbers, among: Flags, has: Flags
) -> None:
    starts, classes, firsts, bits = holders
    first, count = firsts[column], starts[column + 1] - starts[column]
    if first >= 0 and count > len(rows):
        for row in range(len(rows)):
            byte = bits[np.uint64(first + (rows[row] >> 3))]
            has[row] |= among[row] & (byte >> (rows[row] & 7) & 1 > 0)
    elif count < _STEPS_A_SEARCH * len(rows):
        for entry in range(starts[column], starts[column + 1]):
            row = places[np.uint32(classes[np.uint64(entry)])]
            if row >= 0:
                has[row] |= among[row]
    else:
        for row in range(len(rows)):
            if among[row] and _has(starts, classes, column, rows[row]):
                has[row] = True


@compiled
def fill_columns(
    staters: Holders,
    holders: Holders,
    rows: Numbers,
    places: Numbers,
    sides: tuple[Flags, Flags, Flags],
    links: tuple[Numbers, Numbers, Numbers, Numbers],
    target: int,
    columns: Numbers,
    starts: NDArray[np.int64],
    cells: Numbers,
) -> None:
    """List the rows of each column: others that hold it, and members that have it by their branch.

    `sides` flags the members and the others, and then has room to work in. `links` has the two
    ends of those within branches; then heads, each with a foreign parent.
    """
    is_member, is_other, has = sides
    lower, upper, adopted, foreign = links
    size = 0
    for position in range(len(columns)):
        column = columns[position]
        _mark(staters, column, rows, places, is_member, has)
        _mark(holders, column, rows, places, is_other, has)
        lines, classes, _, _ = staters if _has(holders[0], holders[1], column, target) else holders
        for link in range(len(adopted)):
            if not has[adopted[link]]:
                has[adopted[link]] = _has(lines, classes, column, foreign[link])
        for link in range(len(lower)):
            has[np.uint32(lower[link])] |= has[np.uint32(upper[link])]
        for row in range(len(rows)):
            cells[np.uint64(size)] = row
            size += has[row]
            has[row] = False
        starts[position + 1] = size


@compiled
def transpose(
    starts: NDArray[np.int64], cells: Numbers, row_starts: NDArray[np.int64], row_cells: Numbers
) -> None:
    """From the rows of each column to the columns of each row. `row_starts` comes with zeros."""
    for row in cells:
        row_starts[np.uint32(row)] += 1
    for row in range(1, len(row_starts)):
        row_starts[row] += row_starts[row - 1]
    for column in range(len(starts) - 2, -1, -1):
        for entry in range(starts[column], starts[column + 1]):
            row = np.uint32(cells[np.uint64(entry)])
            row_starts[row] -= 1
            row_cells[np.uint64(row_starts[row])] = column
