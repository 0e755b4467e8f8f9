"""GAF and GPAD files: which gene product is annotated to which term, and on what evidence."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.errors import InputError
from ontoloki.base.memo import Memo
from ontoloki.base.vocabulary import LABEL, Literal
from ontoloki.read.annotations.evidence import evidence_code
from ontoloki.read.annotations.relations import ANNOTATED_TO, ASPECTS, DEFAULTS, Qualifiers
from ontoloki.read.collector import Collector, Tally, numbering, plain_literal
from ontoloki.read.curies import IDENTIFIER, Curies
from ontoloki.read.obo.tags import SYNONYMS
from ontoloki.read.tables.records import Record, sheets_of
from ontoloki.read.tables.rows import tidy

_VERSION = re.compile(r"!\s*(gaf|gpa|gpad|gpi)-version:\s*([\d.]*\d)", re.I)
_DATE = re.compile(r"!\s*(?:date-generated|generated|date)\s*:\s*(\d[\d/-]+)", re.I)
_STATED_CODE = re.compile(r"go_evidence=(\w+)")
_UNIPROT_FORM = re.compile(r"(/uniprot/\w+)(?:-\d+|[-:](?:PRO|VAR)_\d+)$")
_FULL_NAME, _SYNONYM = SYNONYMS["EXACT"], SYNONYMS["RELATED"]
_SAMPLE = 2000
_BATCH = 200


class _Layout(NamedTuple):
    least_columns: int
    product: Callable[[list[str]], tuple[str, ...]]
    """Database and identifier; then symbol, name and synonyms, if the format has them."""
    qualifier: Callable[[list[str]], tuple[str, ...]]
    """The words of the qualifier, the aspect, and the isoform."""
    term: Callable[[list[str]], str]
    evidence: Callable[[list[str]], str]
    source: Callable[[list[str]], str]


def _gpad_evidence(cells: list[str]) -> str:
    stated = _STATED_CODE.search(cells[11]) if len(cells) > 11 else None
    return stated[1] if stated else cells[5]


def _gaf_product(cells: list[str]) -> tuple[str, ...]:
    return _NAMED(cells) if len(cells) > 10 else (*cells[:3], "", "")


def _gaf_qualifier(cells: list[str]) -> tuple[str, ...]:
    return cells[3], cells[8], cells[16] if len(cells) > 16 else ""


_NAMED = itemgetter(0, 1, 2, 9, 10)
_GAF = _Layout(15, _gaf_product, _gaf_qualifier, *map(itemgetter, (4, 6, 7)))
_GPAD_REST = itemgetter(3), _gpad_evidence, itemgetter(6)
_GPAD_1 = _Layout(10, itemgetter(0, 1), lambda c: (c[2], "", ""), *_GPAD_REST)
_GPAD_2 = _Layout(10, lambda c: ("", c[0]), lambda c: (f"{c[1]}|{c[2]}", "", ""), *_GPAD_REST)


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
    path: Path, into: Collector, tally: Tally, curies: Curies, parents: Mapping[str, str]
) -> None:
    """`parents` has the gene product that each isoform is of, as far as GPI files say."""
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
    relation, negated, aspect, of_form = np.array(list(qualifiers), np.int32).T[:, kind]
    if layout is not _GAF:
        whole = meanings.wholes(products.values(), parents)[product]
        product, of_form = whole, whole != product
        tally.note(
            "remapped",
            "annotations of an isoform, given to its gene product",
            count=int(of_form.sum()),
        )
    into.annotations.append((product, term, relation, negated, code, aspect, source, of_form))
    tally.read = {"annotations": len(term), "gene products": len(np.unique(product))}
    for eco in sorted(meanings.unmapped):
        count = int(np.count_nonzero(code == into.numbers[Literal(eco)]))
        tally.note("info", "annotations whose ECO term has no GO evidence code", eco, count=count)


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
        self._qualifiers = Qualifiers(into, tally, curies)
        self.unmapped: set[str] = set()

    def identifier(self, database: str, name: str) -> str:
        database, name = tidy(database), tidy(name)
        curie = f"{database}:{name}" if database else name
        if not name or ":" not in curie or curie[0] in "!#":
            raise ValueError("the row names no gene product")
        return self._curies.expand(curie)

    def product(self, cells: tuple[str, ...]) -> int:
        iri = self.identifier(*cells[:2])
        if not cells[2:]:
            return self._into.numbers[iri]
        symbol, name, synonyms = map(tidy, cells[2:])
        texts = [(LABEL, symbol), (_FULL_NAME, name)]
        texts += [(_SYNONYM, word.strip()) for word in synonyms.split("|") if word != symbol]
        for predicate, text in texts:
            if text:
                self._into.add(iri, predicate, plain_literal(text))
        return self._into.numbers[iri]

    def wholes(self, products: Iterable[int], parents: Mapping[str, str]) -> NDArray[np.int32]:
        """By term: the gene product that it is an isoform or a chain of, or else itself."""
        numbers = self._into.numbers
        terms, wholes = list(numbers), np.arange(len(numbers), dtype=np.int32)
        for product in products:
            iri = str(terms[product])
            wholes[product] = numbers[parents.get(iri) or _UNIPROT_FORM.sub(r"\1", iri)]
        return wholes

    def term(self, cell: str) -> int:
        if not IDENTIFIER.fullmatch(cell.strip()):
            raise ValueError(f"expected a term such as GO:0005634, found {cell[:60]!r}")
        return self._into.numbers[self._curies.expand(cell.strip())]

    def evidence(self, cell: str) -> int:
        if (code := evidence_code(cell)).startswith("ECO:"):
            self.unmapped.add(code)
        return self._into.numbers[Literal(code)]

    def qualifier(self, cells: tuple[str, ...]) -> tuple[int, bool, int, bool]:
        """The relation, whether it is negated, the aspect, and whether it is of one isoform."""
        aspect = cells[1].strip().upper()
        if len(aspect) > 1:
            raise ValueError(f"expected the aspect P, F or C, found {cells[1][:60]!r}")
        relation, is_negated = self._qualifiers.read(cells[0], DEFAULTS.get(aspect, ANNOTATED_TO))
        numbers, aspect = self._into.numbers, aspect or ASPECTS.get(relation, "")
        return numbers[relation], is_negated, numbers[Literal(aspect)], bool(cells[2].strip())


def read_products(path: Path, into: Collector, tally: Tally, curies: Curies) -> dict[str, str]:
    """Read the names in a GPI file, which GPAD lacks. Return the product that each form is of."""
    meanings, rows, parents = _Meanings(into, tally, curies), {}, {}
    for line, cells in _records(path):
        if _has_content(cells):
            # Version 2.0 joins the first two columns, and adds one for the gene.
            is_new = ":" in cells[0]
            cells = [*[""] * is_new, *cells, *[""] * 9]
            try:
                iri = meanings.identifier(*cells[:2])
            except ValueError as error:
                raise InputError(f"not valid GPI: {error}", path, line) from None
            rows[iri] = cells[:5], cells[7 + is_new].strip(), cells[7].strip()
    for iri, (names, parent, gene) in rows.items():
        wholes = [
            curies.expand(w) if IDENTIFIER.fullmatch(w) and "|" not in w else iri
            for w in (parent, gene)
        ]
        whole = wholes[0] if wholes[0] != iri or wholes[1] not in rows else wholes[1]
        if whole == iri:
            meanings.product(tuple(names))
        else:
            parents[iri] = whole
    tally.read = {"gene products": len(rows)}
    return {form: parents.get(whole, whole) for form, whole in parents.items()}
