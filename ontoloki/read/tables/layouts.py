"""What the columns of a table mean: long or wide facts, memberships, a hierarchy, labels."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import LABEL, SUBCLASS_OF, TYPE
from ontoloki.read.collector import Tally, numbering
from ontoloki.read.tables.asides import denying, names_beside
from ontoloki.read.tables.directory import Directory
from ontoloki.read.tables.grids import DEFINITION, EXPECTED, SYNONYM, Grid
from ontoloki.read.tables.lists import lists_among, split
from ontoloki.read.tables.tidying import usable_rows

Rows = NDArray[np.intp]
Cells = NDArray[np.int32]

_MARKS = {LABEL: "", DEFINITION: "", SYNONYM: "|"}


@dataclass(frozen=True, slots=True)
class Column:
    """The filled cells of one property. Subjects and values are positions in `Layout.texts`."""

    name: str
    meaning: str | None
    """TYPE, SUBCLASS_OF, LABEL or another standard property; None for a fact."""
    subjects: Cells
    values: Cells
    rows: Cells

    def without_repeats(self) -> "Column":
        kept = np.unique(self.subjects.astype(np.int64) << 32 | self.values, return_index=True)[1]
        return Column(
            self.name, self.meaning, self.subjects[kept], self.values[kept], self.rows[kept]
        )


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Layout:
    grid: Grid
    tally: Tally
    texts: list[str]
    subjects: Cells
    """Distinct."""
    is_hierarchy: bool
    columns: list[Column]
    has_terms: bool
    """Whether its classes are said to be terms that things are annotated to."""
    asides: dict[str, Cells]
    """By row: the qualifier, the evidence and the source, if the table has them."""
    negated: NDArray[np.bool_]
    unobserved: NDArray[np.bool_]
    """By row: whether it is negated, and whether only by a frequency of nought."""

    def having(self, meaning: str | None) -> list[Column]:
        return [column for column in self.columns if column.meaning == meaning]

    def line_of(self, text: str | None) -> int | None:
        """The first that has this cell."""
        number = self.texts.index(text) if text in self.texts else -1
        found = [c.rows[(c.values == number) | (c.subjects == number)] for c in self.columns]
        return min((int(self.grid.lines[rows[0]]) for rows in found if len(rows)), default=None)

    def error(self, reason: str, text: str | None = None) -> InputError:
        """An error about a cell, which no role for its column would put right."""
        error = self.grid.error(reason)
        return InputError(error.reason, error.path, self.line_of(text))


def lay_out(grid: Grid, known: Directory) -> Layout:
    rows = usable_rows(grid)
    columns = _long_columns(grid, rows) if grid.long else _wide_columns(grid, rows, known)
    columns = [column for column in columns if len(column.values)]
    if grid.is_hierarchy:
        subjects = [grid.cells[rows, grid.subject]]
    elif not (subjects := [column.subjects for column in columns]):
        raise grid.error(f"the table has no values; {EXPECTED}")
    denied, unobserved = np.zeros((2, len(grid.cells)), dtype=bool)
    for role, cells in grid.asides:
        (unobserved if role.role == "frequency" else denied)[denying(grid, role, cells)] = True
    asides = {role.role: cells for role, cells in grid.asides if role.role != "not"}
    if grid.profile and grid.profile.evidence:
        asides["evidence"] = np.full(len(grid.cells), len(grid.texts), dtype=np.int32)
        grid.texts.append(grid.profile.evidence)
    return Layout(
        grid=grid,
        tally=grid.tally,
        texts=grid.texts,
        subjects=np.unique(np.concatenate(subjects)),
        is_hierarchy=grid.is_hierarchy,
        columns=columns,
        has_terms=any(role.role == "term" for role in grid.roles),
        asides=asides,
        negated=denied | unobserved,
        unobserved=unobserved & ~denied,
    )


def _long_columns(grid: Grid, rows: Rows) -> list[Column]:
    key, value = grid.long
    beside = [n for n in range(len(grid.roles)) if n not in (grid.subject, key, value)]
    _note_unused(grid, [*grid.long, *beside])
    wide = [_column(grid, grid.header[n], grid.meanings[n], n, rows) for n in beside]
    stated = (grid.cells[rows, key] > 0) & (grid.cells[rows, value] > 0)
    grid.note_rows("skipped", "rows with no property or no value", rows[~stated])
    rows = rows[stated][np.argsort(grid.cells[rows[stated], key], kind="stable")]
    keys, starts = np.unique(grid.cells[rows, key], return_index=True)
    names = ["rdf:type" if grid.texts[name] == "a" else grid.texts[name] for name in keys]
    groups = zip(names, np.split(rows, starts)[1:], strict=True)
    return wide + [_column(grid, name, grid.meaning(name), value, group) for name, group in groups]


def _wide_columns(grid: Grid, rows: Rows, known: Directory) -> list[Column]:
    structure_only = grid.is_hierarchy and grid.parents and not grid.roles
    meanings = grid.meanings
    used = [
        position
        # Row numbers would give away the classes that the rows are sorted by.
        for position, name in list(enumerate(grid.header))[grid.is_numbered :]
        if name and position != grid.subject and (meanings[position] or not structure_only)
    ]
    _note_unused(grid, used)
    for position, owner in sorted(() if grid.roles else names_beside(grid, known)):
        if position in used:
            used.remove(position)
            grid.named.append((grid.cells[:, owner], grid.cells[:, position]))
            message = "columns that name the terms beside them, and are no facts"
            grid.tally.note("info", message, grid.header[position])
    names = _kept_apart(grid, [n for n in used if not meanings[n] and not grid.roles])
    return [_column(grid, names.get(n, grid.header[n]), meanings[n], n, rows) for n in used]


def _kept_apart(grid: Grid, facts: list[int]) -> dict[int, str]:
    """Names for the columns that repeat a heading, unless they also share values."""
    earlier: dict[str, list[int]] = defaultdict(list)
    names = {}
    for position in facts:
        if namesakes := earlier[grid.names[position]]:
            cells, heading = grid.cells[:, position], grid.header[position]
            how = "as more values of one property"
            if not np.isin(cells[cells > 0], grid.cells[:, namesakes]).any():
                names[position], how = (
                    f"{heading} {len(namesakes) + 1}",
                    "as properties of their own",
                )
            grid.tally.note("warning", f"columns that repeat a heading, read {how}", heading)
        namesakes.append(position)
    return names


def _column(grid: Grid, name: str, meaning: str | None, position: int, rows: Rows) -> Column:
    rows = rows[grid.cells[rows, position] > 0]
    subjects, values = grid.cells[rows, grid.subject], grid.cells[rows, position]
    column = Column(name, meaning, subjects, values, rows.astype(np.int32))
    numbers = {grid.texts[number]: number for number in np.unique(values).tolist()}
    marks = (
        "|;," if grid.roles and grid.roles[position].role == "list" else _MARKS.get(meaning or "")
    )
    if marks is None:
        lists = lists_among(list(numbers), meaning in (TYPE, SUBCLASS_OF))
    else:
        lists = {cell: split(cell, marks) for cell in numbers if set(marks) & set(cell)}
    return _one_value_each(column, grid, {numbers[cell]: items for cell, items in lists.items()})


def _note_unused(grid: Grid, used: list[int]) -> None:
    for position, name in enumerate(grid.header):
        if position != grid.subject and position not in used and grid.cells[:, position].any():
            what = "columns that are no part of this kind of table"
            grid.tally.note("skipped", what, name or f"column {position + 1}")


def _one_value_each(column: Column, grid: Grid, lists: dict[int, list[str]]) -> Column:
    """Split the cells that list several values, adding the parts to the texts."""
    if not lists:
        return column
    if not grid.profile:
        count = int(np.isin(column.values, list(lists)).sum())
        grid.tally.note("info", "cells read as lists", grid.texts[min(lists)][:60], count=count)
    places = numbering()
    first = len(grid.texts)
    parts = {cell: [first + places[item] for item in items] for cell, items in lists.items()}
    grid.texts.extend(places)
    values = [parts.get(position, (position,)) for position in column.values.tolist()]
    counts = list(map(len, values))
    return replace(
        column,
        subjects=column.subjects.repeat(counts),
        values=np.fromiter(chain.from_iterable(values), dtype=np.int32),
        rows=column.rows.repeat(counts),
    )
