"""Tables that name terms: lists, pairs with their ratings or truth, and mappings."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoloki.base.answers import answer_of
from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.base.notices import Notice
from ontoloki.read.tables.pairs import USUAL_HEADER, read_named_rows
from ontoloki.semantic.items import UNKNOWN, ItemNames
from ontoloki.semantic.measure import Items, Measure, Scores

_MAPPING_HEADER = ("subject_id", "object_id")
_EQUIVALENCE = ("exactMatch", "closeMatch", "equivalentClass", "hasDbXref", "sameAs")
_MISSING = ("", "na", "n/a", "nan", "null", "none", "-", "?")


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class PairTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    first: Items
    second: Items
    notices: tuple[Notice, ...]

    @property
    def known(self) -> np.ndarray:
        """For each pair, whether both of its terms were found."""
        return (self.first != UNKNOWN) & (self.second != UNKNOWN)

    def scores(self, measure: Measure) -> Scores:
        return scores_of(measure, self.first, self.second)

    def numbers(self, column: int) -> Scores | None:
        """A column as numbers, true as 1 and any other text as NaN; None if most is text."""
        counts = Counter(row[column] for row in self.rows)
        values = {cell: _number(cell) for cell in counts}
        filled = [cell for cell in counts if cell.casefold() not in _MISSING]
        if sum(counts[cell] * (-1 if math.isnan(values[cell]) else 1) for cell in filled) <= 0:
            return None
        return np.fromiter((values[row[column]] for row in self.rows), np.float64)


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return math.nan if (answer := answer_of(cell)) is None else float(answer)


def scores_of(measure: Measure, first: Items, second: Items) -> Scores:
    """NaN for a pair with an unknown term."""
    known = (first != UNKNOWN) & (second != UNKNOWN)
    if known.size and known.all():
        return measure.pairs(first, second)
    scores = np.full(len(known), np.nan)
    if known.any():
        scores[known] = measure.pairs(first[known], second[known])
    return scores


def read_pairs(path: StrPath, names: ItemNames) -> PairTable:
    """The first two columns name the terms. The header may be left out."""
    return _paired(*_read(path, names, 2), names)


def read_terms(path: StrPath, names: ItemNames) -> tuple[Items, list[Notice]]:
    """The known terms in the first column, each once."""
    terms, notices = read_names(path, names)
    return names.numbers(terms), notices


def read_names(path: StrPath, names: ItemNames) -> tuple[list[str], list[Notice]]:
    """The same, as the file first spells them."""
    header, rows, notices = _read(path, names, 1)
    terms = [row[0] for row in rows]
    spelled: dict[int, str] = {}
    for item, term in zip(names.numbers(terms).tolist(), terms, strict=True):
        if item != UNKNOWN:
            spelled.setdefault(item, term)
    if not spelled:
        raise InputError("its first column names no class or instance of the input", path)
    notices += names.notices(terms)
    if header[0] != USUAL_HEADER[0]:
        notices.append(Notice(kind="info", message=f"{header[0]!r} was read as a heading"))
    return list(spelled.values()), notices


def read_mappings(path: StrPath, names: ItemNames) -> tuple[Items, list[Notice]]:
    """Pairs of equivalent classes, from the first two columns or from an SSSOM table."""
    header, rows, notices = _read(path, names, 2)
    count = len(rows)
    if set(_MAPPING_HEADER) <= set(header):
        records = (dict(zip(header, row, strict=True)) for row in rows)
        rows = [
            [record[column] for column in _MAPPING_HEADER]
            for record in records
            if record.get("predicate_id", "exactMatch").endswith(_EQUIVALENCE)
            and record.get("predicate_modifier") != "Not"
        ]
    table = _paired(header, rows, notices, names)
    pairs = np.column_stack([table.first, table.second])[table.known]
    pairs = pairs[pairs.max(axis=1) < names.class_count]
    message = "mappings that do not equate two known classes"
    unused = [Notice(kind="skipped", message=message, count=count - len(pairs))]
    return pairs, [*table.notices, *(notice for notice in unused if notice.count)]


def _paired(
    header: list[str], rows: list[list[str]], notices: list[Notice], names: ItemNames
) -> PairTable:
    first, second = ([row[column] for row in rows] for column in (0, 1))
    return PairTable(
        header=header,
        rows=rows,
        first=names.numbers(first),
        second=names.numbers(second),
        notices=(*notices, *names.notices(first + second)),
    )


def _read(
    path: StrPath, names: ItemNames, terms: int
) -> tuple[list[str], list[list[str]], list[Notice]]:
    def is_known(name: str) -> bool:
        return bool(names.numbers([name])[0] != UNKNOWN)

    table = read_named_rows(
        path, is_known, is_exact=names.is_exact, names=terms, columns=_MAPPING_HEADER
    )
    return table.header.cells, [row.cells for row in table.rows], table.notices
