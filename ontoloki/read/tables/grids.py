"""A table's cells as numbers, and what its header says that the rows are about."""

import re
from array import array
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.errors import InputError
from ontoloki.base.notices import NoticeKind
from ontoloki.base.vocabulary import LABEL, SKOS, SUBCLASS_OF, TYPE
from ontoloki.read.collector import Tally, numbering
from ontoloki.read.curies import IDENTIFIER
from ontoloki.read.obo.tags import DEPRECATED
from ontoloki.read.tables.asides import evident_roles
from ontoloki.read.tables.cells import MISSING
from ontoloki.read.tables.directory import loosely
from ontoloki.read.tables.recognition import Recognised
from ontoloki.read.tables.roles import OF_THE_ROW, Role, positions_of
from ontoloki.read.tables.rows import column_name

_LONG_FORMS = (("property", "value"), ("predicate", "object"), ("attribute", "value"))
SYNONYM, DEFINITION = SKOS + "altLabel", SKOS + "definition"
SUBJECTS = ("instance", "subject", "id")
_MEANINGS = {
    **dict.fromkeys(("label", "name", "rdfs:label", LABEL), LABEL),
    **dict.fromkeys(("class", "rdf:type", TYPE), TYPE),
    **dict.fromkeys(("rdfs:subclassof", SUBCLASS_OF.casefold()), SUBCLASS_OF),
    **{"wdt:p31": TYPE, "wdt:p279": SUBCLASS_OF, "biolink:subclass_of": SUBCLASS_OF},
    **{"skos:altlabel": SYNONYM, "skos:definition": DEFINITION},
}
_MEANINGS_OF_ROLES = {
    **{"class": TYPE, "term": TYPE, "parent": SUBCLASS_OF, "label": LABEL},
    **{"synonym": SYNONYM, "definition": DEFINITION, "obsolete": DEPRECATED},
}
_PARENT = re.compile(
    r"(?:(?:parent|broader)(?:class|term|concept|type|category)?|super(?:class|type|category))"
    r"(?:e?s|ids?|code|name)?|isa|subclassof"
)
_ROW_NUMBERS = ("", "no", "no.", "nr", "row", "index", "unnamed: 0")
_WHOLE = re.compile(r"^(\d+)\.0$")
"""As pandas writes a column of whole numbers that has a gap."""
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


class TableError(InputError):
    """A fault that roles for the table's columns may put right."""

    grid: "Grid"
    is_headless = False


class Grid:
    """A table with each cell as its position among the distinct texts; 0 is the empty cell."""

    def __init__(self, found: Recognised, path: Path, tally: Tally) -> None:
        self.table = table = found.table
        self.path, self.tally, self.profile = path, tally, found.profile
        self.header = table.header.cells
        if len(self.header) < 2:
            raise InputError(_NO_TABLE, path, table.header.line)
        self.names = [column_name(cell) for cell in self.header]
        self.numbers = list(range(len(self.header)))
        """Where each column stands in the file."""
        texts, lines, cells = numbering(""), array("i"), array("i")
        for row in table.rows:
            lines.append(row.line)
            cells.extend(map(texts.__getitem__, row.cells))
        self.texts: list[str] = list(texts)
        self.cells = np.frombuffer(cells, dtype=np.int32).reshape(-1, len(self.names))
        self.lines = np.frombuffer(lines, dtype=np.int32)
        if self.profile and "-" in texts:
            self.cells[self.cells == texts["-"]] = 0
        self.has_known_heading = found.roles is not None or bool(COLUMNS & set(self.names))
        if len(table.titles) > max(len(self.cells), 5) and not self.has_known_heading:
            raise InputError(_NO_TABLE, path)
        if not len(self.cells):
            reason = f"the table has no rows below its header; {EXPECTED}"
            raise InputError(reason, path, table.header.line)

        self.asides: list[tuple[Role, NDArray[np.int32]]] = []
        """The columns that were taken out as being about the rows."""
        self.named: list[tuple[NDArray[np.int32], NDArray[np.int32]]] = []
        """Columns of identifiers, each with the names that stood beside it."""
        self.roles: list[Role] = []
        """For each column, if they were given."""
        self.is_settled = True
        if found.roles is None:
            self._guess(texts)
        else:
            self._follow(found.roles)

    def _guess(self, texts: Mapping[str, int]) -> None:
        evident = {n: Role(self.header[n], role) for n, role in evident_roles(self)}
        if len(evident) < len(self.header) - 1:
            headings = [role.column for role in evident.values()]
            message = "columns that qualify their rows, and are no facts"
            self.tally.note("info", message, *headings, count=len(headings))
            self._take_out(evident)
        names = self.names
        self.long = next(
            ([names.index(name) for name in f] for f in _LONG_FORMS if set(f) <= set(names)), []
        )
        """The columns of properties and values, in a table that has one fact a row."""
        self.parents = [n for n, name in enumerate(names) if _PARENT.fullmatch(loosely(name))]
        self.is_hierarchy = self._describes_classes()
        self.is_numbered = self._is_numbered()
        self.candidates = self._identifying()
        self.subject = self.candidates[0]
        if self._lacks_header([texts.get(cell, -1) if cell else -1 for cell in self.header]):
            raise self.error("the first row is data, where a header should be", is_headless=True)
        if np.count_nonzero(self.cells.any(axis=0)) < 2 and not self.is_hierarchy:
            raise self.error(f"the table has no values; {EXPECTED}")

    def _follow(self, roles: dict[int, Role]) -> None:
        for position, role in roles.items():
            if role.role in ("instance", "class", "term", "parent") and role.detail:
                self._put_prefix(position, role.detail.removesuffix(":"))
            elif role.role == "name":
                owner = positions_of(role.detail, self.header)[0]
                self.named.append((self.cells[:, owner], self.cells[:, position]))
        unread = [h or f"column {n + 1}" for n, h in enumerate(self.header) if n not in roles]
        self.tally.note("skipped", "columns with no role", *unread, count=len(unread))
        self.header = [
            (roles[n].detail if n in roles and roles[n].role in ("fact", "list") else "")
            or heading
            or f"column {n + 1}"
            for n, heading in enumerate(self.header)
        ]
        every = {n: roles.get(n, Role("", "ignore")) for n in self.numbers}
        self._take_out(
            {n: r for n, r in every.items() if r.role in (*OF_THE_ROW, "name", "ignore")}
        )
        self.roles = [every[number] for number in self.numbers]
        kinds = [role.role for role in self.roles]
        self.long = [kinds.index(kind) for kind in ("property", "value") if kind in kinds]
        self.parents = [n for n, kind in enumerate(kinds) if kind == "parent"]
        self.is_hierarchy, self.is_numbered = "instance" not in kinds, False
        self.subject = kinds.index("class" if self.is_hierarchy else "instance")
        self.candidates = [self.subject]

    def _put_prefix(self, position: int, prefix: str) -> None:
        distinct, inverse = np.unique(self.cells[:, position], return_inverse=True)
        for place, number in enumerate(distinct.tolist()):
            if number and ":" not in (cell := self.texts[number]) and cell not in MISSING:
                distinct[place] = len(self.texts)
                self.texts.append(prefix + ":" + _WHOLE.sub(r"\1", cell))
        self.cells[:, position] = distinct[inverse]

    def _take_out(self, roles: Mapping[int, Role]) -> None:
        if not roles:
            return
        self.asides += [(r, self.cells[:, n]) for n, r in roles.items() if r.role in OF_THE_ROW]
        kept = [n for n in range(len(self.header)) if n not in roles]
        self.cells = self.cells[:, kept]
        self.header, self.names = [self.header[n] for n in kept], [self.names[n] for n in kept]
        self.numbers = [self.numbers[n] for n in kept]

    def error(
        self, reason: str, line: int | None = None, *, is_headless: bool = False
    ) -> TableError:
        sheet = f"sheet {self.table.sheet!r}: " if self.table.sheet else ""
        error = TableError(sheet + reason, self.path, line or self.table.header.line)
        error.grid, error.is_headless = self, is_headless
        return error

    def note_rows(self, kind: NoticeKind, message: str, rows: NDArray[np.intp]) -> None:
        self.tally.note(
            kind, message, *(f"line {n}" for n in self.lines[rows[:3]]), count=len(rows)
        )

    @property
    def meanings(self) -> list[str | None]:
        if self.roles:
            return [_MEANINGS_OF_ROLES.get(role.role) for role in self.roles]
        return list(map(self.meaning, self.names))

    def meaning(self, heading: str) -> str | None:
        """TYPE, SUBCLASS_OF, LABEL or another kind of text; None for a fact."""
        name = column_name(heading)
        is_parent = self.is_hierarchy and _PARENT.fullmatch(loosely(name))
        return SUBCLASS_OF if is_parent else _MEANINGS.get(name)

    def distinct(self, column: int) -> list[str]:
        return [self.texts[cell] for cell in np.unique(self.cells[:, column]).tolist() if cell]

    def having(self, meaning: str | None) -> list[int]:
        return [n for n, found in enumerate(self.meanings) if found == meaning]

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
        # Beside a subject, an id is that of the statement.
        heads = ("subject",) if self.long and "subject" in names else SUBJECTS
        ranked = sorted(free, key=lambda n: (names[n] not in heads, names[n] == "label"))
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
