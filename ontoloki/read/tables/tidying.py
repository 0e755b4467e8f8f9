"""The rows of a table that say something, and an account of the others."""

import re

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import TYPE
from ontoloki.read.tables.cells import is_gap
from ontoloki.read.tables.grids import NUMERAL, Grid

Rows = NDArray[np.intp]

_TOTAL = re.compile(r"(?:(?:UniProtKB|NCBIGene):)?(?:(?:grand )?totals?:?|sum)", re.IGNORECASE)
_ROUNDED = re.compile(r"\d[.,]\d{1,10}E\+\d\d", re.IGNORECASE)


def usable_rows(grid: Grid) -> Rows:
    titles = [" ".join(row.cells)[:60] for row in grid.table.titles]
    grid.tally.note("skipped", "title rows", *titles, count=len(titles))
    comments = [f"line {row.line}" for row in grid.table.left_out]
    grid.tally.note(
        "skipped", "rows that start with '# ', as comments do", *comments, count=len(comments)
    )
    names = grid.cells[:, grid.subject]
    grid.note_rows("skipped", "rows with no identifier", np.flatnonzero(names == 0))
    rows = np.flatnonzero(names)
    if grid.is_hierarchy or len(rows) < 2:
        return rows
    _refuse_rounded(grid, rows)
    if _TOTAL.fullmatch(grid.texts[names[rows[-1]]]):
        grid.note_rows("skipped", "rows of totals", rows[-1:])
        rows = rows[:-1]
    if not grid.long and not grid.profile:
        if _holds_units(grid, rows):
            grid.note_rows("skipped", "rows of units or second headings", rows[:1])
            rows = rows[1:]
        _note_gaps_and_repeats(grid, rows)
    return rows


def _refuse_rounded(grid: Grid, rows: Rows) -> None:
    names = grid.cells[rows, grid.subject]
    for number in np.unique(names).tolist():
        if _ROUNDED.fullmatch(cell := grid.texts[number]):
            raise InputError(
                f"the identifier {cell!r} has been rounded by a spreadsheet, so different ones "
                "read alike; export the table again with that column as text",
                grid.path,
                int(grid.lines[rows[(names == number).argmax()]]),
            )


def _holds_units(grid: Grid, rows: Rows) -> bool:
    """Whether the first row has words in every column of numbers, and a class all its own."""
    first, below = grid.cells[rows[0]], grid.cells[rows[1:200]]
    if len(below) < 2 or any(
        first[n] and first[n] in grid.cells[rows[1:], n] for n in grid.having(TYPE)
    ):
        return False
    tops = []
    for position in set(grid.having(None)) - {grid.subject}:
        cells = [grid.texts[cell] for cell in np.unique(below[:, position]).tolist() if cell]
        if (stated := [c for c in cells if not is_gap(c)]) and all(map(NUMERAL.fullmatch, stated)):
            tops.append(grid.texts[first[position]])
    words = [cell for cell in tops if cell and not is_gap(cell)]
    return bool(words) and not any(re.match(r"\W*\d", cell) for cell in words)


def _note_gaps_and_repeats(grid: Grid, rows: Rows) -> None:
    names, classes = grid.cells[rows, grid.subject], grid.having(TYPE)
    if grid.cells[:, classes].any():
        typed = names[grid.cells[:, classes][rows].any(axis=1)]
        message = "rows with no class; if cells were merged in a spreadsheet, fill them in"
        grid.note_rows("warning", message, rows[~np.isin(names, typed)])
    if len(grid.header) > 2:
        firsts = np.unique(names, return_index=True)[1]
        message = "rows that repeat an identifier, and add to what is known of it"
        grid.note_rows("info", message, np.delete(rows, firsts))
