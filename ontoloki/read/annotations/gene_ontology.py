"""GAF and GPAD files: which gene product is annotated to which term, and on what evidence."""

import re
from array import array
from collections.abc import Callable, Iterator
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontoloki.base.errors import InputError
from ontoloki.base.memo import Memo
from ontoloki.base.vocabulary import LABEL, OBO, PART_OF, Literal
from ontoloki.read.collector import Collector, Tally, numbering, plain_literal
from ontoloki.read.curies import IDENTIFIER, Curies
from ontoloki.read.tables.records import Record, sheets_of
from ontoloki.read.tables.rows import tidy

RELATIONS = {
    "enables": OBO + "RO_0002327",
    "contributes_to": OBO + "RO_0002326",
    "involved_in": OBO + "RO_0002331",
    "acts_upstream_of": OBO + "RO_0002263",
    "acts_upstream_of_positive_effect": OBO + "RO_0004034",
    "acts_upstream_of_negative_effect": OBO + "RO_0004035",
    "acts_upstream_of_or_within": OBO + "RO_0002264",
    "acts_upstream_of_or_within_positive_effect": OBO + "RO_0004032",
    "acts_upstream_of_or_within_negative_effect": OBO + "RO_0004033",
    "located_in": OBO + "RO_0001025",
    "is_active_in": OBO + "RO_0002432",
    "colocalizes_with": OBO + "RO_0002325",
    "part_of": PART_OF,
}
_RELATION_NAMES = {iri: name for name, iri in RELATIONS.items()}
_DEFAULT_RELATIONS = {"F": "enables", "P": "involved_in", "C": "located_in"}
_ASPECTS = dict.fromkeys(RELATIONS, "P") | {
    **dict.fromkeys(("enables", "contributes_to"), "F"),
    **dict.fromkeys(("located_in", "is_active_in", "colocalizes_with", "part_of"), "C"),
}
_ANNOTATED_TO = "urn:ontoloki:annotated_to"

# The ECO terms that GO's codes stand for, and the kinds of IEA that its pipelines write.
_CODES = {
    f"ECO:{number:07}": code
    for code, numbers in {
        **{"EXP": [269], "IDA": [314], "IPI": [353], "IMP": [315], "IGI": [316], "IEP": [270]},
        **{"HTP": [6056], "HDA": [7005], "HMP": [7001], "HGI": [7003], "HEP": [7007]},
        **{"IBA": [318], "IBD": [319], "IKR": [320], "IRD": [321], "ISS": [250], "ISO": [266]},
        **{"ISA": [247], "ISM": [255], "IGC": [317], "RCA": [245], "TAS": [304], "NAS": [303]},
        **{
            "IC": [305],
            "ND": [307],
            "IEA": [501, 203, 249, 256, 259, 265, 322, 323, 363, 366, 7669],
        },
    }.items()
    for number in numbers
}
_VERSION = re.compile(r"!\s*(gaf|gpa|gpad|gpi)-version:\s*([\d.]*\d)", re.I)
_DATE = re.compile(r"!\s*(?:date-generated|generated|date)\s*:\s*(\d[\d/-]+)", re.I)
_STATED_CODE = re.compile(r"go_evidence=(\w+)")
_SAMPLE = 2000
_BATCH = 200


class _Layout(NamedTuple):
    least_columns: int
    product: Callable[[list[str]], tuple[str, ...]]
    """Database, identifier and symbol."""
    qualifier: Callable[[list[str]], tuple[str, ...]]
    """The words of the qualifier, and the aspect."""
    term: Callable[[list[str]], str]
    evidence: Callable[[list[str]], str]
    source: Callable[[list[str]], str]


def _gpad_evidence(cells: list[str]) -> str:
    stated = _STATED_CODE.search(cells[11]) if len(cells) > 11 else None
    return stated[1] if stated else cells[5]


_GAF = _Layout(15, itemgetter(0, 1, 2), itemgetter(3, 8), *map(itemgetter, (4, 6, 7)))
_GPAD_REST = itemgetter(3), _gpad_evidence, itemgetter(6)
_GPAD_1 = _Layout(10, lambda c: (c[0], c[1], ""), lambda c: (c[2], ""), *_GPAD_REST)
_GPAD_2 = _Layout(10, lambda c: ("", c[0], ""), lambda c: (f"{c[1]}|{c[2]}", ""), *_GPAD_REST)


def annotation_format(path: Path) -> str | None:
    """GAF, GPAD or GPI, with the version if the file gives one; None for any other table."""
    rows = 0
    for _, cells in islice(_records(path), _SAMPLE):
        if version := _VERSION.match(cells[0].strip()):
            return (
                f"{version[1].upper().replace('GPAD', 'GPA').replace('GPA', 'GPAD')} {version[2]}"
            )
        if layout := _layout_of(cells):
            return "GAF" if layout is _GAF else "GPAD"
        if (rows := rows + _has_content(cells)) > 10:
            break
    return None


def read_annotations(
    path: Path, into: Collector, tally: Tally, curies: Curies, position: int
) -> None:
    if tally.format.startswith("GPI"):
        return _read_symbols(path, into, tally, curies)
    layout, least, records = _find_start(path, tally)
    meanings = _Meanings(into, tally, curies)
    products, terms, codes = Memo(meanings.product), Memo(meanings.term), Memo(meanings.evidence)
    sources: Memo[str, int] = Memo(lambda text: into.numbers[plain_literal(text.strip())])
    qualifiers = numbering()
    kinds: Memo[tuple[str, ...], int] = Memo(lambda cells: qualifiers[meanings.qualifier(cells)])
    lookups: tuple[Memo[Any, int], ...] = (products, kinds, terms, codes, sources)
    columns = [array("i") for _ in lookups]

    def add(rows: list[list[str]]) -> None:
        """A column at a time, so that no Python step runs for a cell that was met before."""
        if (width := min(map(len, rows), default=least)) < least:
            raise ValueError(f"expected {least} columns, found {width}; the file may be truncated")
        for column, numbers, part in zip(columns, lookups, layout[1:], strict=True):
            column.fromlist(list(map(numbers.__getitem__, map(part, rows))))

    while batch := list(islice(records, _BATCH)):
        try:
            add([cells for _, cells in batch if cells[0][:1].isalpha() or _has_content(cells)])
        except ValueError:
            for line, cells in batch:
                try:
                    add([cells] if _has_content(cells) else [])
                except ValueError as error:
                    raise InputError(f"not valid {tally.format}: {error}", path, line) from None
    product, kind, term, code, source = map(np.asarray, columns)
    relation, negated, aspect = (part[kind] for part in np.array(list(qualifiers), np.int32).T)
    file = np.full_like(term, position)
    into.annotations.append((product, term, relation, negated, code, aspect, source, file))
    tally.read = {"annotations": len(term), "gene products": len(set(products.values()))}
    for eco in sorted(meanings.unmapped):
        count = int(np.count_nonzero(code == into.numbers[Literal(eco)]))
        tally.note("info", "annotations whose ECO term has no GO evidence code", eco, count=count)
    return None


def _records(path: Path) -> Iterator[Record]:
    return chain.from_iterable(sheet.records for sheet in sheets_of(path, multiline=False)[:1])


def _has_content(cells: list[str]) -> bool:
    return "".join(cells).lstrip()[:1] not in ("", "!", "#")


def _layout_of(cells: list[str]) -> _Layout | None:
    if len(cells) < 7 or not _has_content(cells):
        return None
    cells = [cell.strip() for cell in cells[:9]]
    if IDENTIFIER.fullmatch(cells[3]) and cells[5].upper().startswith("ECO:"):
        return _GPAD_2 if ":" in cells[0] else _GPAD_1
    aspect = cells[8] if len(cells) == 9 else ""
    if IDENTIFIER.fullmatch(cells[4]) and re.fullmatch(
        "[A-Za-z]{2,3} [A-Za-z]", f"{cells[6]} {aspect}"
    ):
        return _GAF
    return None


def _find_start(path: Path, tally: Tally) -> tuple[_Layout, int, Iterator[Record]]:
    """The layout, the columns that a row must have, and the records from the first row on."""
    records = _records(path)
    for line, cells in records:
        if date := _DATE.match(cells[0]):
            tally.version = tally.version or date[1]
        if layout := _layout_of(cells):
            return layout, min(layout.least_columns, len(cells)), chain([(line, cells)], records)
        if _has_content(cells):
            if (
                sum(map(bool, cells)) > 3 and any(IDENTIFIER.fullmatch(cell) for cell in cells)
            ) or re.search(r"\sGO:\d", cells[0]):
                reason = (
                    "the row has no term, evidence or aspect where its tab-separated columns should"
                )
                raise InputError(f"not valid {tally.format}: {reason}", path, line)
            tally.note("skipped", "title rows", " ".join(cells).strip()[:60])
    raise InputError("holds no annotations", path)


class _Meanings:
    """What the distinct cells of a file stand for. A ValueError says what is wrong with one."""

    def __init__(self, into: Collector, tally: Tally, curies: Curies) -> None:
        self._into, self._tally, self._curies = into, tally, curies
        self.unmapped: set[str] = set()

    def product(self, cells: tuple[str, ...]) -> int:
        database, name, symbol = map(tidy, cells)
        curie = f"{database}:{name}" if database else name
        if not name or ":" not in curie or curie[0] in "!#":
            raise ValueError("the row names no gene product")
        iri = self._curies.expand(curie)
        if symbol:
            self._into.add(iri, LABEL, Literal(symbol))
        return self._into.numbers[iri]

    def term(self, cell: str) -> int:
        if not IDENTIFIER.fullmatch(cell.strip()):
            raise ValueError(f"expected a term such as GO:0005634, found {cell[:60]!r}")
        return self._into.numbers[self._curies.expand(cell.strip())]

    def evidence(self, cell: str) -> int:
        code = cell.strip().upper()
        if (code := _CODES.get(code, code)).startswith("ECO:"):
            self.unmapped.add(code)
        return self._into.numbers[Literal(code)]

    def qualifier(self, cells: tuple[str, ...]) -> tuple[int, bool, int]:
        """The relation, whether it is negated, and the aspect."""
        words = re.findall(r"[\w:]+", cells[0])
        stated = [word for word in words if word.lower() != "not"]
        name = "_".join(stated).lower()
        if stated and IDENTIFIER.fullmatch(stated[0]):
            relation = self._curies.expand(stated[0].upper())
            name = _RELATION_NAMES.get(relation, "")
        else:
            name = (
                name
                if name in RELATIONS
                else next((w.lower() for w in stated if w.lower() in RELATIONS), name)
            )
            if name.startswith("not_"):
                return self.qualifier(("NOT|" + name[4:], cells[1]))
            if name and name not in RELATIONS:
                self._tally.note("remapped", "unknown qualifiers, read as plain annotations", name)
            name = (
                name if name in RELATIONS else _DEFAULT_RELATIONS.get(cells[1].strip().upper(), "")
            )
            relation = RELATIONS.get(name, _ANNOTATED_TO)
        aspect = cells[1].strip().upper() or _ASPECTS.get(name, "")
        if len(aspect) > 1:
            raise ValueError(f"expected the aspect P, F or C, found {cells[1][:60]!r}")
        if name:
            self._into.fallback_labels[relation] = name.replace("_", " ")
        numbers = self._into.numbers
        return numbers[relation], len(stated) < len(words), numbers[Literal(aspect)]


def _read_symbols(path: Path, into: Collector, tally: Tally, curies: Curies) -> None:
    """A GPI file, which holds the symbols that GPAD lacks."""
    products = Memo(_Meanings(into, tally, curies).product)
    for line, cells in _records(path):
        if _has_content(cells):
            try:
                products[("", *cells[:2]) if ":" in cells[0] else tuple(cells[:3])]
            except ValueError:
                raise InputError(
                    "not valid GPI: the row names no gene product", path, line
                ) from None
    tally.read = {"gene products": len(products)}
