"""What the columns of a table mean: long or wide facts, memberships, a hierarchy, labels."""

import re
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import LABEL
from ontoloki.read.collector import Tally
from ontoloki.read.curies import IDENTIFIER
from ontoloki.read.tables.grids import EXPECTED, Grid

Rows = NDArray[np.intp]

_MARK = re.compile(r"[|;,]")
_NO_LIST = re.compile(r"://|&#?\w+;")
"""A link, or text with an HTML entity."""
_MAX_WORDS = 6
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Column:
    """The filled cells of one property. Subjects and values are positions in `Layout.texts`."""

    name: str
    meaning: str | None
    """TYPE, SUBCLASS_OF or LABEL; None for a fact."""
    subjects: NDArray[np.int32]
    values: NDArray[np.int32]
    lines: NDArray[np.int32]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Layout:
    path: Path
    tally: Tally
    format: str
    sheet: str
    heading: str | None
    """What heads the identifier column, where nothing shows that the first row is a header."""
    texts: list[str]
    subjects: NDArray[np.int32]
    """Distinct."""
    is_hierarchy: bool
    columns: list[Column]

    def having(self, meaning: str | None) -> list[Column]:
        return [column for column in self.columns if column.meaning == meaning]

    def error(self, reason: str, text: str | None = None) -> InputError:
        """An error at the first line that has this cell."""
        number = self.texts.index(text) if text in self.texts else -1
        found = [c.lines[(c.values == number) | (c.subjects == number)] for c in self.columns]
        line = min((int(lines[0]) for lines in found if len(lines)), default=None)
        return InputError(
            f"sheet {self.sheet!r}: {reason}" if self.sheet else reason, self.path, line
        )


def lay_out(grid: Grid) -> Layout:
    titles = [" ".join(row.cells)[:60] for row in grid.table.titles]
    grid.tally.note("skipped", "title rows", *titles, count=len(titles))
    rows = _named_rows(grid)
    columns = _long_columns(grid, rows) if grid.long else _wide_columns(grid, rows)
    columns = [column for column in columns if len(column.values)]
    if grid.is_hierarchy:
        subjects = [grid.cells[rows, grid.subject]]
    elif not (subjects := [column.subjects for column in columns]):
        raise grid.error(f"the table has no values; {EXPECTED}")
    return Layout(
        path=grid.path,
        tally=grid.tally,
        format=grid.table.format,
        sheet=grid.table.sheet,
        heading=None if grid.has_known_heading else grid.header[grid.subject],
        texts=grid.texts,
        subjects=np.unique(np.concatenate(subjects)),
        is_hierarchy=grid.is_hierarchy,
        columns=columns,
    )


def _named_rows(grid: Grid) -> Rows:
    names = grid.cells[:, grid.subject]
    rows = _keep(grid, np.arange(len(names)), names > 0, "rows with no identifier")
    if len(rows) > 1 and not grid.is_hierarchy and _TOTAL.fullmatch(grid.texts[names[rows[-1]]]):
        return _keep(grid, rows, rows != rows[-1], "rows of totals")
    return rows


def _long_columns(grid: Grid, rows: Rows) -> list[Column]:
    key, value = grid.long
    _note_unused(grid, grid.long)
    stated = (grid.cells[rows, key] > 0) & (grid.cells[rows, value] > 0)
    rows = _keep(grid, rows, stated, "rows with no property or no value")
    rows = rows[np.argsort(grid.cells[rows, key], kind="stable")]
    keys, starts = np.unique(grid.cells[rows, key], return_index=True)
    return [
        _column(grid, "rdf:type" if grid.texts[name] == "a" else grid.texts[name], value, group)
        for name, group in zip(keys, np.split(rows, starts)[1:], strict=True)
    ]


def _wide_columns(grid: Grid, rows: Rows) -> list[Column]:
    structure_only = grid.is_hierarchy and grid.parents
    used = [
        position
        # Row numbers would give away the classes that the rows are sorted by.
        for position, name in list(enumerate(grid.names))[grid.is_numbered :]
        if name and position != grid.subject and (grid.meaning(name) or not structure_only)
    ]
    _note_unused(grid, used)
    return [_column(grid, grid.header[position], position, rows) for position in used]


def _column(grid: Grid, name: str, position: int, rows: Rows) -> Column:
    rows = rows[grid.cells[rows, position] > 0]
    subjects, values = grid.cells[rows, grid.subject], grid.cells[rows, position]
    whole = Column(name, grid.meaning(name), subjects, values, grid.lines[rows])
    return whole if whole.meaning == LABEL else _one_value_each(whole, grid)


def _keep(grid: Grid, rows: Rows, kept: NDArray[np.bool_], others: str) -> Rows:
    lines = grid.lines[rows[~kept]]
    grid.tally.note("skipped", others, *(f"line {n}" for n in lines[:3]), count=len(lines))
    return rows[kept]


def _note_unused(grid: Grid, used: list[int]) -> None:
    for position, name in enumerate(grid.header):
        if position != grid.subject and position not in used and grid.cells[:, position].any():
            what = "columns that are no part of this kind of table"
            grid.tally.note("skipped", what, name or f"column {position + 1}")


def _items(cell: str, are_classes: bool) -> list[str]:
    """What a cell lists. A comma may be part of a name, and a semicolon part of a sentence."""
    if all(map(IDENTIFIER.fullmatch, items := _split(cell, "|;,"))):
        return items
    if are_classes:
        return _split(cell, "|")
    if IDENTIFIER.fullmatch(cell) or _NO_LIST.search(cell):
        return [cell]
    items = _split(cell, "|;")
    return items if all(len(item.split()) <= _MAX_WORDS for item in items) else [cell]


def _split(cell: str, marks: str) -> list[str]:
    return [item.strip() for item in re.split(f"[{marks}]", cell) if item.strip()] or [cell]


def _one_value_each(column: Column, grid: Grid) -> Column:
    """Split the cells that list several values, adding the parts to the texts."""
    lists, texts = {}, grid.texts
    for position in np.unique(column.values).tolist():
        cell = texts[position]
        if _MARK.search(cell) and (items := _items(cell, bool(column.meaning))) != [cell]:
            lists[position] = range(len(texts), len(texts) + len(items))
            texts.extend(items)
    if not lists:
        return column
    count = int(np.isin(column.values, list(lists)).sum())
    grid.tally.note("info", "cells read as lists", texts[min(lists)][:60], count=count)
    values = [lists.get(position, (position,)) for position in column.values.tolist()]
    counts = list(map(len, values))
    return replace(
        column,
        subjects=column.subjects.repeat(counts),
        values=np.fromiter(chain.from_iterable(values), dtype=np.int32),
        lines=column.lines.repeat(counts),
    )
