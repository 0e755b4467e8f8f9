"""Tables to triples: each cell becomes an IRI or a literal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import LABEL, OWL, SUBCLASS_OF, TYPE, Literal
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.curies import IDENTIFIER, Curies
from ontoloki.read.tables.cells import (
    MISSING,
    OTHER_CASE,
    AmbiguousCellError,
    typed_columns,
    usual_spellings,
)
from ontoloki.read.tables.directory import Directory
from ontoloki.read.tables.grids import COLUMNS, Grid
from ontoloki.read.tables.joins import Reach, check_joins
from ontoloki.read.tables.layouts import Column, Layout, lay_out
from ontoloki.read.tables.naming import Naming, Numbers
from ontoloki.read.tables.rows import column_name, tables_in
from ontoloki.read.tables.subjects import settle_subjects

_NOTHING = -1


def read_tables(
    files: Sequence[tuple[Path, Tally]], into: Collector, curies: Curies, must_join: bool
) -> None:
    """Read all tables together, since a bare name in one may stand for a CURIE in another."""
    known = len(into.numbers)
    layouts = _layouts(files, into)
    layouts.sort(key=lambda one: (not one.is_hierarchy, not one.having(TYPE), not one.having(None)))
    tables = [_Table(layout, into, curies) for layout in layouts]
    for table in tables:
        table.read_structure()
    for table in tables:
        table.read_facts()
    if must_join:
        check_joins([table.reach for table in tables], known, into)


def _layouts(files: Sequence[tuple[Path, Tally]], into: Collector) -> list[Layout]:
    grids = [grid for path, tally in files for grid in _grids(path, tally)]
    settle_subjects(grids, Directory(into))
    return list(map(lay_out, grids))


def _grids(path: Path, tally: Tally) -> list[Grid]:
    grids, tables = [], tables_in(path, COLUMNS)
    for table in tables:
        tally.format = table.format
        try:
            grids.append(Grid(table, path, tally))
        except InputError:
            if len(tables) == 1 or len(COLUMNS & set(map(column_name, table.header.cells))) > 1:
                raise
            tally.note("skipped", "sheets that hold no table", table.sheet)
    if not grids:
        raise InputError("no sheet holds a table with a header and two or more columns", path)
    return grids


class _Table:
    def __init__(self, layout: Layout, into: Collector, curies: Curies) -> None:
        """Make the table's CURIEs known, so that the bare names of any table can find them."""
        self.reach = Reach(layout)
        self._layout, self._into, self._naming = layout, into, Naming(layout, into, curies)
        self._subjects = np.full(len(layout.texts), _NOTHING, dtype=np.int32)
        self._subject_names = self._cells([layout.subjects])
        columns = [column.values for column in layout.having(TYPE) + layout.having(SUBCLASS_OF)]
        names = self._cells([*columns, layout.subjects] if layout.is_hierarchy else columns)
        self._class_names = [name for name in names if name not in MISSING and name != "-"]
        self._naming.curies(self._subject_names)
        self._declare(self._naming.curies(self._class_names).values(), "Class")
        for column in layout.having(None):
            cells = self._cells([column.values])
            if _are_things(cells, IDENTIFIER.fullmatch):
                self._naming.curies(cells)

    def read_structure(self) -> None:
        """Read the identifier column, and the memberships, parents and labels."""
        layout, reach, known = self._layout, self.reach, Directory(self._into)
        reach.subjects = reach.classes = self._naming.classes(self._class_names, known)
        if not layout.is_hierarchy:
            reach.subjects = self._naming.subjects(self._subject_names, known)
        self._subjects[layout.subjects] = self._numbers(layout.subjects, reach.subjects)
        self._declare(reach.classes.values(), "Class")
        for column in layout.having(TYPE):
            self._add(column, TYPE, reach.classes, "memberships")
        for column in layout.having(SUBCLASS_OF):
            self._add(column, SUBCLASS_OF, reach.classes, "parent links")
        for column in layout.having(LABEL):
            labels = (cell for cell in self._cells([column.values]) if cell not in MISSING)
            self._add(column, LABEL, self._as_text(labels), "labels")

    def read_facts(self) -> None:
        columns = sorted(self._layout.having(None), key=lambda column: -len(column.values))
        if not columns:
            return
        known = Directory(self._into)
        properties = self._naming.properties([column.name for column in columns], known)
        groups = defaultdict(list)
        for column in columns:
            groups[properties[column.name]].append(column)
        cells = {link: self._cells(c.values for c in group) for link, group in groups.items()}
        links, data = (
            set(np.flatnonzero(known.declared(OWL + kind)).tolist())
            for kind in ("ObjectProperty", "DatatypeProperty")
        )
        typed = self._typed({link: cells[link] for link in groups if link not in links})
        wordy = [
            link for link in groups if link not in data and not any(typed.get(link, {}).values())
        ]
        bare = {cell for link in wordy for cell in cells[link] if not IDENTIFIER.fullmatch(cell)}
        found = known.by_identifier(bare, [known.others], fold=None) if bare else {}
        to_things = {
            link
            for link in wordy
            if link in links
            or _are_things(cells[link], lambda cell: cell not in bare or cell in found)
        }
        names = {cell for link in to_things for cell in cells[link]} - MISSING
        things = self.reach.values = self._naming.values(sorted(names), found, known)
        self._declare(to_things - links, "ObjectProperty")
        self._declare(groups.keys() - to_things - data, "DatatypeProperty")
        for link, group in groups.items():
            values = (
                things
                if link in to_things
                else self._as_literals(group[0].name, cells[link], typed[link])
            )
            for column in group:
                self._add(column, link, values, "facts")

    def _cells(self, positions: Iterable[np.ndarray]) -> list[str]:
        """The distinct cells among these, the commonest first."""
        everything = np.concatenate([*positions, np.empty(0, np.int32)])
        distinct, counts = np.unique(everything, return_counts=True)
        texts = self._layout.texts
        return [texts[n] for n in distinct[np.argsort(-counts, kind="stable")].tolist()]

    def _typed(self, cells: dict[int, list[str]]) -> dict[int, dict[str, Literal | None]]:
        try:
            typed = typed_columns(list(cells.values()), self._layout.format)
        except AmbiguousCellError as error:
            raise self._layout.error(str(error), error.cell) from None
        return dict(zip(cells, typed, strict=True))

    def _as_text(self, cells: Iterable[str]) -> Numbers:
        return {cell: self._into.numbers[Literal(" ".join(cell.split()))] for cell in cells}

    def _as_literals(
        self, name: str, cells: list[str], typed: dict[str, Literal | None]
    ) -> Numbers:
        note, text = self._layout.tally.note, [cell for cell in cells if cell not in typed]
        if any(typed.values()):
            examples = (f"{name}: {cell[:40]}" for cell in text[:3])
            note("info", "values kept as text among numbers or dates", *examples, count=len(text))
        usual = usual_spellings(text)
        note("remapped", OTHER_CASE, *usual, count=len(usual))
        numbers = self._as_text(cell for cell in text if cell not in usual)
        numbers |= {cell: numbers[word] for cell, word in usual.items()}
        return numbers | {cell: self._into.numbers[value] for cell, value in typed.items() if value}

    def _declare(self, terms: Iterable[int], kind: str) -> None:
        numbers = self._into.numbers
        self._into.add_columns(np.fromiter(terms, np.int32), numbers[TYPE], numbers[OWL + kind])

    def _numbers(self, positions: np.ndarray, numbers: Numbers) -> np.ndarray:
        texts = self._layout.texts
        return np.array([numbers.get(texts[n], _NOTHING) for n in positions.tolist()])

    def _add(self, column: Column, predicate: str | int, numbers: Numbers, noun: str) -> None:
        tally = self._layout.tally
        distinct, positions = np.unique(column.values, return_inverse=True)
        subjects, values = (
            self._subjects[column.subjects],
            self._numbers(distinct, numbers)[positions],
        )
        kept = (values != _NOTHING) & (subjects != _NOTHING)
        link = self._into.numbers[predicate] if isinstance(predicate, str) else predicate
        self._into.add_columns(subjects[kept], link, values[kept])
        gaps = self._cells([column.values[values == _NOTHING]])
        tally.note("skipped", "cells that mark a missing value", *gaps, count=int((~kept).sum()))
        tally.read[noun] = tally.read.get(noun, 0) + int(kept.sum())


def _are_things(cells: Sequence[str], names_a_thing: Callable[[str], object]) -> bool:
    """Whether a column holds identifiers. Free text hardly ever names a thing by accident."""
    stated = [cell for cell in cells if cell not in MISSING]
    return 4 * sum(map(bool, map(names_a_thing, stated))) > len(stated)
