"""Tables to triples: each cell becomes an IRI or a literal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from ontoloki.base.answers import answer_of
from ontoloki.base.errors import InputError
from ontoloki.base.notices import ColumnType
from ontoloki.base.vocabulary import LABEL, OWL, SUBCLASS_OF, TYPE, Literal
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.curies import IDENTIFIER, Curies
from ontoloki.read.obo.tags import DEPRECATED, TRUE
from ontoloki.read.statements import DENIED
from ontoloki.read.tables.cells import (
    MISSING,
    OTHER_CASE,
    usual_spellings,
)
from ontoloki.read.tables.datatypes import AmbiguousCellError, Values, type_columns
from ontoloki.read.tables.directory import Directory
from ontoloki.read.tables.grids import COLUMNS, DEFINITION, SYNONYM, Grid, TableError
from ontoloki.read.tables.joins import Reach, check_joins
from ontoloki.read.tables.layouts import Column, Layout, lay_out
from ontoloki.read.tables.naming import Naming, Numbers
from ontoloki.read.tables.recognition import Recognised, as_assigned, by_profile
from ontoloki.read.tables.remedy import remedy
from ontoloki.read.tables.roles import Assignment
from ontoloki.read.tables.rows import column_name, openings_of
from ontoloki.read.tables.subjects import settle_subjects
from ontoloki.read.tables.terms import Terms

_NOTHING = -1


def read_tables(
    files: Sequence[tuple[Path, Tally]],
    into: Collector,
    curies: Curies,
    assignments: Sequence[Assignment],
    like: Mapping[str, ColumnType],
    must_join: bool,
) -> None:
    """Read all tables together, since a bare name in one may stand for a CURIE in another."""
    known, directory = len(into.numbers), Directory(into)
    try:
        grids = [
            grid for path, tally in files for grid in _grids(path, tally, assignments, must_join)
        ]
        into.declare(pair for g in grids if g.profile for pair in g.profile.prefixes.items())
        curies.learn_prefixes()
        settle_subjects(grids, directory)
        layouts = [lay_out(grid, directory) for grid in grids]
        layouts.sort(key=lambda t: (not t.is_hierarchy, not t.having(TYPE), not t.having(None)))
        terms = Terms(into, curies)
        tables = [_Table(layout, into, curies, terms, like) for layout in layouts]
        for table in tables:
            start = len(into.triples) // 3
            table.read_structure()
            into.tables.append(slice(start, len(into.triples) // 3))
        for table in tables:
            table.read_facts()
        if must_join:
            check_joins([table.reach for table in tables], known, into)
    except TableError as error:
        advice = remedy(error.grid, Directory(into), is_headless=error.is_headless)
        raise InputError(f"{error.reason}.\n{advice}", error.path, error.line) from None
    if must_join and not known and not any(t.is_hierarchy or t.having(TYPE) for t in layouts):
        advice = remedy(grids[0], Directory(into))
        grids[0].tally.say("warning", f"No column holds classes. {advice}")


def _grids(path: Path, tally: Tally, assignments: Sequence[Assignment], strict: bool) -> list[Grid]:
    grids, openings = [], openings_of(path)
    for opening in openings:
        names = tally.name, f"{tally.name}#{opening.sheet.name}"
        assignment = next((a for a in assignments if any(map(a.fits, names))), None)
        found = (
            as_assigned(opening, assignment, path, strict)
            if assignment
            else by_profile(opening, path)
        )
        found = found or Recognised(opening.table(COLUMNS))
        tally.format = found.profile.name if found.profile else found.table.format
        tally.version = tally.version or found.version
        try:
            grids.append(Grid(found, path, tally))
        except InputError:
            headings = set(map(column_name, found.table.header.cells))
            if len(openings) == 1 or found.roles or len(COLUMNS & headings) > 1:
                raise
            tally.note("skipped", "sheets that hold no table", found.table.sheet)
    if not grids:
        raise InputError("no sheet holds a table with a header and two or more columns", path)
    return grids


class _Table:
    def __init__(
        self,
        layout: Layout,
        into: Collector,
        curies: Curies,
        terms: Terms,
        like: Mapping[str, ColumnType],
    ) -> None:
        """Make the table's CURIEs known, so that the bare names of any table can find them."""
        self.reach = Reach(layout)
        self._layout, self._into, self._naming = layout, into, Naming(layout, into, curies)
        self._curies, self._terms, self._like = curies, terms, like
        self._subjects = np.full(len(layout.texts), _NOTHING, dtype=np.int32)
        self._subject_names = self._cells([layout.subjects])
        columns = [column.values for column in layout.having(TYPE) + layout.having(SUBCLASS_OF)]
        names = self._cells([*columns, layout.subjects] if layout.is_hierarchy else columns)
        self._class_names = [name for name in names if name not in MISSING and name != "-"]
        self._naming.curies(self._subject_names)
        classes = self._naming.curies(self._class_names).items()
        self._declare((n for name, n in classes if not self._is_term(curies.expand(name))), "Class")
        for column in layout.having(None):
            cells = self._cells([column.values])
            if _are_things(cells, IDENTIFIER.fullmatch):
                self._naming.curies(cells)

    def _is_term(self, iri: str) -> bool:
        stated = [column.name for column in self._layout.having(TYPE)]
        are_types = not stated or stated == ["rdf:type"] or self._layout.is_hierarchy
        return not are_types and self._terms.is_term(iri, self._layout)

    def read_structure(self) -> None:
        """Read the identifier column, and the memberships, parents and texts."""
        layout, reach, known = self._layout, self.reach, Directory(self._into)
        reach.subjects = reach.classes = self._naming.classes(self._class_names, known)
        if not layout.is_hierarchy:
            reach.subjects = self._naming.subjects(self._subject_names, known)
        self._subjects[layout.subjects] = self._numbers(layout.subjects, reach.subjects)
        iris = Directory(self._into).terms if reach.classes else []
        terms = {n: str(iris[n]) for n in reach.classes.values() if self._is_term(str(iris[n]))}
        self._declare((n for n in reach.classes.values() if n not in terms), "Class")
        for column in layout.having(TYPE):
            self._add_memberships(column, terms)
        for column in layout.having(SUBCLASS_OF):
            self._add(column, SUBCLASS_OF, reach.classes, "parent links")
        for meaning, noun in ((LABEL, "labels"), (SYNONYM, "texts"), (DEFINITION, "texts")):
            for column in layout.having(meaning):
                texts = (cell for cell in self._cells([column.values]) if cell not in MISSING)
                self._add(column.without_repeats(), meaning, self._as_text(texts), noun)
        for column in layout.having(DEPRECATED):
            is_so = [bool(answer_of(layout.texts[cell])) for cell in column.values.tolist()]
            numbers, subjects = self._into.numbers, self._subjects[column.subjects[is_so]]
            self._into.add_columns(subjects, numbers[DEPRECATED], numbers[TRUE])
        self._name_terms()

    def _add_memberships(self, column: Column, terms: dict[int, str]) -> None:
        layout, numbers = self._layout, self._into.numbers
        rows, subjects, classes = self._pairs(column, self.reach.classes)
        is_term, negated = np.isin(classes, list(terms)), layout.negated[rows]
        if is_term.any():
            self._terms.annotate(layout, rows[is_term], subjects[is_term], classes[is_term], terms)
            self._count("annotations", is_term)
        denies, states = ~is_term & negated, ~is_term & ~negated
        layout.grid.note_rows("skipped", "negated rows, which deny a membership", rows[denies])
        for predicate, chosen in ((DENIED, denies), (TYPE, states)):
            if chosen.any():
                self._into.add_columns(subjects[chosen], numbers[predicate], classes[chosen])
        self._count("memberships", states)

    def _name_terms(self) -> None:
        texts = self._layout.texts
        for identifiers, names in self._layout.grid.named:
            for pair in np.unique(identifiers.astype(np.int64) << 32 | names).tolist():
                cell, name = texts[pair >> 32], texts[pair & 0xFFFFFFFF]
                if name and name not in MISSING and cell in self._naming.expanded:
                    self._into.fallback_labels.setdefault(self._curies.expand(cell), name)

    def read_facts(self) -> None:
        columns = sorted(self._layout.having(None), key=lambda column: -len(column.values))
        if not columns:
            return
        known = Directory(self._into)
        properties = self._naming.properties([column.name for column in columns], known)
        iris, groups = Directory(self._into).terms, defaultdict(list)
        for column in columns:
            groups[properties[column.name]].append(column)
        cells = {link: self._cells(c.values for c in group) for link, group in groups.items()}
        links, data = (
            set(np.flatnonzero(known.declared(OWL + kind)).tolist())
            for kind in ("ObjectProperty", "DatatypeProperty")
        )
        values_of = {
            link: Values(group[0].name, cells[link], self._like.get(str(iris[link])))
            for link, group in groups.items()
            if link not in links
        }
        self._type(list(values_of.values()))
        typed = {link: values.literals for link, values in values_of.items()}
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
            values = things
            if link not in to_things:
                values = self._as_literals(str(iris[link]), values_of[link])
            for column in group:
                self._add(column, link, values, "facts")

    def _cells(self, positions: Iterable[np.ndarray]) -> list[str]:
        """The distinct cells among these, the commonest first."""
        everything = np.concatenate([*positions, np.empty(0, np.int32)])
        distinct, counts = np.unique(everything, return_counts=True)
        texts = self._layout.texts
        return [texts[n] for n in distinct[np.argsort(-counts, kind="stable")].tolist()]

    def _type(self, columns: list[Values]) -> None:
        try:
            type_columns(columns, self._layout.grid.table.format)
        except AmbiguousCellError as error:
            raise self._layout.error(str(error), error.cell) from None

    def _as_text(self, cells: Iterable[str]) -> Numbers:
        return {cell: self._into.numbers[Literal(" ".join(cell.split()))] for cell in cells}

    def _as_literals(self, property: str, column: Values) -> Numbers:
        assert column.type
        note, typed = self._layout.tally.note, column.literals
        self._layout.tally.columns[property] = column.type
        for found in column.notes:
            note(*found)
        text = [cell for cell in column.cells if cell not in typed]
        examples = [f"{column.heading}: {cell[:40]}" for cell in text[:3]]
        if column.type.datatype != "string" and property in self._like:
            message = "values unlike those that their column had in training, which no rule can use"
            note("warning", message, *examples, count=len(text))
        elif column.type.datatype != "string":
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

    def _pairs(self, column: Column, numbers: Numbers) -> tuple[np.ndarray, ...]:
        """The rows that have a value, with their subjects and values as terms."""
        distinct, positions = np.unique(column.values, return_inverse=True)
        subjects = self._subjects[column.subjects]
        values = self._numbers(distinct, numbers).astype(np.int32)[positions]
        kept = (values != _NOTHING) & (subjects != _NOTHING)
        gaps, count = self._cells([column.values[values == _NOTHING]]), int((~kept).sum())
        self._layout.tally.note("skipped", "cells that mark a missing value", *gaps, count=count)
        return column.rows[kept], subjects[kept], values[kept]

    def _add(self, column: Column, predicate: str | int, numbers: Numbers, noun: str) -> None:
        layout = self._layout
        rows, subjects, values = self._pairs(column, numbers)
        # Beside a class, it is the membership that a row negates.
        is_negatable = layout.grid.long or not layout.having(TYPE)
        kept = ~(layout.negated[rows] & bool(is_negatable and noun in ("facts", "parent links")))
        layout.grid.note_rows("skipped", f"negated {noun}", rows[~kept])
        link = self._into.numbers[predicate] if isinstance(predicate, str) else predicate
        self._into.add_columns(subjects[kept], link, values[kept])
        self._count(noun, kept)

    def _count(self, noun: str, chosen: np.ndarray) -> None:
        if count := int(chosen.sum()):
            read = self._layout.tally.read
            read[noun] = read.get(noun, 0) + count


def _are_things(cells: Sequence[str], names_a_thing: Callable[[str], object]) -> bool:
    """Whether a column holds identifiers. Free text hardly ever names a thing by accident."""
    stated = [cell for cell in cells if cell not in MISSING]
    return 4 * sum(map(bool, map(names_a_thing, stated))) > len(stated)
