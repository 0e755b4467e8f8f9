"""A table's cells as numbers, and what its header says that the rows are about."""

import re
from array import array
from pathlib import Path

import numpy as np

from ontoloki.base.errors import InputError
from ontoloki.base.vocabulary import LABEL, SUBCLASS_OF, TYPE
from ontoloki.read.collector import Tally, numbering
from ontoloki.read.curies import IDENTIFIER
from ontoloki.read.tables.directory import loosely
from ontoloki.read.tables.rows import Table, column_name

_LONG_FORMS = (("property", "value"), ("predicate", "object"), ("attribute", "value"))
SUBJECTS = ("instance", "subject", "id")
_MEANINGS = {
    **dict.fromkeys(("label", "name", "rdfs:label", LABEL), LABEL),
    **dict.fromkeys(("class", "rdf:type", TYPE), TYPE),
    **dict.fromkeys(("rdfs:subclassof", SUBCLASS_OF.casefold()), SUBCLASS_OF),
}
_PARENT = re.compile(
    r"(?:(?:parent|broader)(?:class|term|concept|type|category)?|super(?:class|type|category))"
    r"(?:e?s|ids?|code|name)?|isa|subclassof"
)
_ROW_NUMBERS = ("", "no", "no.", "nr", "row", "index", "unnamed: 0")
FRACTION = re.compile(r"-?\d*[.,]\d+")
NUMERAL = re.compile(r"-?\d*[.,]?\d+")
COLUMNS = {*SUBJECTS, "class", "parent", "label", *(name for form in _LONG_FORMS for name in form)}
_NO_TABLE = (
    "the format is not recognised; expected RDF, OWL, OBO, GAF, GPAD, "
    "or columns between tabs, commas or semicolons"
)
EXPECTED = (
    "expected a header such as 'instance, property, value', 'instance, class', "
    "'class, parent, label' or 'id, label', or an identifier column and then one for each property"
)


class Grid:
    """A table with each cell as its position among the distinct texts; 0 is the empty cell."""

    def __init__(self, table: Table, path: Path, tally: Tally) -> None:
        self.table, self.path, self.tally = table, path, tally
        self.header = header = table.header.cells
        if len(header) < 2:
            raise self.error(_NO_TABLE)
        self.names = names = [column_name(cell) for cell in header]
        texts, lines, cells = numbering(""), array("i"), array("i")
        for row in table.rows:
            lines.append(row.line)
            cells.extend(map(texts.__getitem__, row.cells))
        self.texts: list[str] = list(texts)
        self.cells = np.frombuffer(cells, dtype=np.int32).reshape(-1, len(names))
        self.lines = np.frombuffer(lines, dtype=np.int32)
        self.has_known_heading = bool(COLUMNS & set(names))
        if len(table.titles) > max(len(self.cells), 5) and not self.has_known_heading:
            raise InputError(_NO_TABLE, path)
        if not len(self.cells):
            raise self.error(f"the table has no rows below its header; {EXPECTED}")

        self.long = next(
            ([names.index(name) for name in f] for f in _LONG_FORMS if set(f) <= set(names)), []
        )
        """The columns of properties and values, in a table that has one fact a row."""
        self.parents = [n for n, name in enumerate(names) if _PARENT.fullmatch(loosely(name))]
        self.is_hierarchy = self._describes_classes()
        self.is_numbered = self._is_numbered()
        self.candidates = self._identifying()
        self.subject = self.candidates[0]
        if self._lacks_header([texts.get(cell, -1) if cell else -1 for cell in header]):
            raise self.error(f"the first row is data; {EXPECTED}")
        if np.count_nonzero(self.cells.any(axis=0)) < 2 and not self.is_hierarchy:
            raise self.error(f"the table has no values; {EXPECTED}")

    def error(self, reason: str) -> InputError:
        return InputError(reason, self.path, self.table.header.line)

    def meaning(self, heading: str) -> str | None:
        """TYPE, SUBCLASS_OF or LABEL; None for a fact."""
        name = column_name(heading)
        is_parent = self.is_hierarchy and _PARENT.fullmatch(loosely(name))
        return SUBCLASS_OF if is_parent else _MEANINGS.get(name)

    def distinct(self, column: int) -> list[str]:
        return [self.texts[cell] for cell in np.unique(self.cells[:, column]).tolist() if cell]

    def having(self, meaning: str | None) -> list[int]:
        return [n for n, name in enumerate(self.names) if self.meaning(name) == meaning]

    def _describes_classes(self) -> bool:
        """Whether `class` heads what the rows are about, and not the classes of instances."""
        if "class" not in self.names or "instance" in self.names:
            return False
        classes = self.cells[:, self.names.index("class")]
        is_identified = bool(set(self.names) & set(SUBJECTS))
        if self.parents:
            before = self.names[: self.names.index("class")]
            # A list of things repeats the same few classes, each with its parent.
            links = np.unique(np.column_stack([classes, self.cells[:, self.parents]]), axis=0)
            if before and 2 * len(links) < len(classes):
                return False
            if is_identified or set(before) - {*_MEANINGS, *_ROW_NUMBERS}:
                return bool(np.isin(self.cells[:, self.parents], classes[classes > 0]).any())
            return True
        one_row_each = len(np.unique(classes[classes > 0])) == np.count_nonzero(classes)
        only_labels = all(name in _MEANINGS for name in self.names)
        about_classes = bool(self.long) or one_row_each or only_labels
        return self.names[0] == "class" and not is_identified and about_classes

    def _identifying(self) -> list[int]:
        """The columns that may hold the identifiers, the likeliest first."""
        names = self.names
        if self.is_hierarchy or "instance" in names:
            return [names.index("class" if self.is_hierarchy else "instance")]
        taken = {*self.long, *self.parents, *self.having(TYPE)}
        free = [n for n in range(len(names)) if n not in taken] or [0]
        ranked = sorted(free, key=lambda n: (names[n] not in SUBJECTS, names[n] == "label"))
        if self.is_numbered and ranked[0] == 0 and ranked[1:] and self._outranks_numbers(ranked[1]):
            return [*ranked[1:], 0]
        return ranked

    def _is_numbered(self) -> bool:
        """Whether the first column counts the rows, as pandas, R and people have it do."""
        if self.names[0] not in (*_ROW_NUMBERS, "id"):
            return False
        first = [self.texts[cell] for cell in self.cells[:, 0]]
        return any(first == list(map(str, range(n, n + len(first)))) for n in (0, 1))

    def _outranks_numbers(self, column: int) -> bool:
        cells = self.distinct(column)
        measurement = NUMERAL if self.names[0] else FRACTION
        is_key = len(cells) == len(self.cells) and not any(map(measurement.fullmatch, cells))
        return self.names[0] != "id" and (is_key or bool(self.long))

    def _lacks_header(self, header_numbers: list[int]) -> bool:
        if self.has_known_heading:
            return False
        recurs = (self.cells == header_numbers).any(axis=0)
        in_long_form = len(recurs) == 3 and recurs[1] and recurs[2]
        return bool(
            IDENTIFIER.fullmatch(self.header[self.subject]) or recurs[self.subject] or in_long_form
        )
