"""ROBOT templates: a table whose second row says what each column states in OWL."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import NamedTuple

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import LABEL, OBO, OWL, RDFS, TYPE, Literal, Term
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.curies import IDENTIFIER, Curies
from ontoloki.read.owl.axioms import Form, MalformedError, Ontology, literal
from ontoloki.read.owl.manchester import parse_expression
from ontoloki.read.tables.directory import Directory
from ontoloki.read.tables.rows import Row, openings_of

_STRING = re.compile(
    r"(ID|LABEL|TYPE|CLASS_TYPE|PROPERTY_TYPE|DOMAIN|RANGE|CHARACTERISTIC|CI"
    r"|(?:>*A[TLI]?|[SED]?C|[SEDI]?P|[TSD]?I)(?= +\S)) *(.*?)(?: *SPLIT=(.+))?"
)
_NAME = re.compile(r"""'((?:[^'\\]|\\.)*)'|"[^"]*"|<\S+:\S*>|[^\s()\[\]{},'"<>=^]+""")
_KEYWORD = re.compile(
    r"and|or|not|that|some|only|value|min|max|exactly|inverse|Self|true|false|[-+.\d]+"
)
_KINDS = {
    "class": "Class",
    "objectproperty": "ObjectProperty",
    "dataproperty": "DataProperty",
    "datatypeproperty": "DataProperty",
    "annotationproperty": "AnnotationProperty",
    "datatype": "Datatype",
    "individual": "NamedIndividual",
    "namedindividual": "NamedIndividual",
}
_AXIOMS = {
    "SC": "SubClassOf",
    "DC": "DisjointClasses",
    "SP": "SubObjectPropertyOf",
    "EP": "EquivalentObjectProperties",
    "IP": "InverseObjectProperties",
    "SI": "SameIndividual",
}
_CLASS_TYPES = {"": "SC", "subclass": "SC", "equivalent": "EC", "disjoint": "DC"}
_USUAL_LABELS = {"label": LABEL, "comment": RDFS + "comment", "definition": OBO + "IAO_0000115"}


class _Column(NamedTuple):
    keyword: str
    pattern: str
    separator: str | None


def strings_position(rows: Sequence[Row]) -> int | None:
    """The row of template strings, which stands below a row of headings; None if there is none."""
    for position, (above, row) in enumerate(pairwise(rows[:10]), 1):
        strings = [cell for cell in row.cells if cell]
        is_headed = sum(map(bool, above.cells)) >= len(strings) > 1
        are_known = 2 * sum(map(bool, map(_STRING.fullmatch, strings))) > len(strings)
        if is_headed and are_known and {"ID", "LABEL"} & set(strings):
            return position
    return None


def read_templates(files: Sequence[tuple[Path, Tally]], into: Collector, curies: Curies) -> None:
    """Each may use the labels of all."""
    templates = [_Template(path, tally, into, curies) for path, tally in files]
    iris = _USUAL_LABELS | dict(Directory(into).labelled())
    for template in templates:
        template.read(iris)


class _Template:
    def __init__(self, path: Path, tally: Tally, into: Collector, curies: Curies) -> None:
        self._path, self._tally, self._into, self._curies = path, tally, into, curies
        self._ontology, self._iris = Ontology(into, tally), dict[str, str]()
        opening = openings_of(path)[0]
        strings, *self._rows = opening.rows_from(strings_position(opening.sample) or 1)
        unknown = [cell for cell in strings.cells if cell and not _STRING.fullmatch(cell)]
        tally.note("skipped", "columns with no template string", *unknown, count=len(unknown))
        matches = map(_STRING.fullmatch, strings.cells)
        self._columns = [match and _Column(*match.groups()) for match in matches]
        for row in self._rows:
            if IDENTIFIER.fullmatch(name := self._cell(row, "ID")) and (label := self._label(row)):
                into.add(curies.expand(name), LABEL, Literal(label))

    def read(self, iris: dict[str, str]) -> None:
        self._iris, start = iris, len(self._into.triples)
        for row in self._rows:
            if not (name := self._cell(row, "ID") or self._label(row)):
                self._tally.note("skipped", "rows with no identifier", f"line {row.line}")
                continue
            try:
                self._read_row(self._iri(name), row)
            except MalformedError as error:
                raise InputError(
                    f"not a valid ROBOT template: {error}", self._path, row.line
                ) from None
        self._into.end_document(start)

    def _read_row(self, subject: str, row: Row) -> None:
        kind, parts = "Class", []
        for column, value in self._values(row):
            keyword = column.keyword
            if keyword == "C":
                keyword = _CLASS_TYPES.get(self._cell(row, "CLASS_TYPE").lower(), "SC")
            if keyword == "TYPE":
                stated = _KINDS.get(value.lower().removeprefix("owl:").replace(" ", ""))
                kind = stated or "NamedIndividual"
                if not stated:
                    self._state("ClassAssertion", self._expression("%", value), subject)
            elif keyword == "EC":
                parts.append(self._expression(column.pattern, value))
            elif keyword in _AXIOMS:
                self._state(_AXIOMS[keyword], subject, self._expression(column.pattern, value))
            elif keyword == "TI":
                self._state("ClassAssertion", self._expression(column.pattern, value), subject)
            elif keyword in ("A", "AT", "AL", "AI", "I"):
                self._assert(subject, column, value)
            elif keyword == "CHARACTERISTIC":
                self._into.add(subject, TYPE, f"{OWL}{value.title().replace(' ', '')}Property")
            elif keyword not in ("ID", "LABEL", "CLASS_TYPE"):
                self._tally.note("skipped", "cells of a kind that is not read", keyword)
        self._state("Declaration", Form(kind, [subject]))
        if parts:
            whole = Form("ObjectIntersectionOf", parts) if parts[1:] else parts[0]
            self._state("EquivalentClasses", subject, whole)

    def _assert(self, subject: str, column: _Column, value: str) -> None:
        mark = {"AT": "^^", "AL": "@"}.get(column.keyword, "\n")
        name, _, suffix = column.pattern.partition(mark)
        is_named = value in self._iris or IDENTIFIER.fullmatch(value)
        term: Term = literal(value, None, suffix if mark == "@" else None)
        if column.keyword == "AT":
            term = Literal(value, self._iri(suffix))
        elif column.keyword in ("AI", "I") and is_named:
            term = self._iri(value)
        if column.keyword == "I":
            self._into.add(subject, self._iri(name), term)
        elif name in self._iris or IDENTIFIER.fullmatch(name):
            self._state("AnnotationAssertion", self._iri(name), subject, term)
        else:
            self._tally.note("skipped", "annotations by a property that no input labels", name)

    def _state(self, name: str, *arguments: Term | Form) -> None:
        self._ontology.state(Form(name, list(arguments)))

    def _expression(self, pattern: str, value: str) -> Term | Form:
        def spelt_out(match: re.Match[str]) -> str:
            if match[0][0] in '"<' or _KEYWORD.fullmatch(match[0]):
                return match[0]
            return f"<{self._iri(match[0])}>"

        # A cell that is one label needs no quotation marks.
        cell = f"<{self._iris[value]}>" if value in self._iris else value
        text = _NAME.sub(spelt_out, pattern.replace("%", cell))
        return parse_expression(text, self._path, self._into, self._ontology)

    def _iri(self, name: str) -> str:
        label = name[1:-1].replace("\\'", "'") if name[0] == name[-1] == "'" else name
        if label in self._iris:
            return self._iris[label]
        if IDENTIFIER.fullmatch(label):
            return self._curies.expand(label)
        raise MalformedError(f"nothing has the label {label!r}; give its ontology too")

    def _values(self, row: Row) -> Iterator[tuple[_Column, str]]:
        for column, cell in zip_longest(self._columns, row.cells):
            if column and cell:
                values = cell.split(column.separator) if column.separator else [cell]
                yield from ((column, value.strip()) for value in values if value.strip())

    def _cell(self, row: Row, keyword: str) -> str:
        return next((value for column, value in self._values(row) if column.keyword == keyword), "")

    def _label(self, row: Row) -> str:
        pairs = self._values(row)
        labels = (v for c, v in pairs if re.fullmatch(r"(?:rdfs:)?label(?:@.*)?", c.pattern))
        return self._cell(row, "LABEL") or next(labels, "")
