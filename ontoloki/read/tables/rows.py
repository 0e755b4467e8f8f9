"""Rows of a table as people and spreadsheets save it: CSV, TSV or a workbook."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.read.tables.records import Record, Sheet, sheets_of

_SAMPLE = 100
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b"))


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    format: str
    sheet: str
    """Its name in a workbook; otherwise empty."""
    header: Row
    rows: Iterator[Row]
    """Read as they are asked for. None is empty, and each is as wide as the header."""
    titles: tuple[Row, ...]
    """What stood above the header."""
    left_out: list[Row]
    """The rows of several cells so far that start as comments do."""


IsData = Callable[[list[str], list[str]], bool]
"""Whether a row is data, given the row below it."""


def read_rows(
    path: StrPath, *, columns: Collection[str] = (), is_data: IsData | None = None
) -> Table:
    """The table in a file: in a workbook, the first that has one of these lower-case columns.

    With `is_data`, the header may be left out. It then has only empty cells.
    """
    tables = tables_in(Path(path), columns, is_data)
    return max(
        tables, key=lambda table: (_known(table.header, columns) > 0, len(table.header.cells) > 1)
    )


def tables_in(path: Path, columns: Collection[str], is_data: IsData | None = None) -> list[Table]:
    """A table for each sheet. The expected columns help to tell the header from a title."""
    return [opening.table(columns, is_data) for opening in openings_of(path)]


def openings_of(path: Path) -> list["Opening"]:
    found = (Opening(sheet, path) for sheet in sheets_of(path))
    if openings := [opening for opening in found if opening.sample]:
        return openings
    raise InputError("holds no rows", path)


def column_name(cell: str) -> str:
    return cell.lstrip("# ").casefold()


class Opening:
    """A sheet of which the first rows have been read. It can become a table once."""

    def __init__(self, sheet: Sheet, path: Path) -> None:
        self.sheet, self._path, self._rest = sheet, path, _filled(sheet.records)
        self.sample = list(islice(self._rest, _SAMPLE))

    def header_position(self, columns: Collection[str]) -> int:
        return _header_position(self.sample, columns)

    def table(self, columns: Collection[str], is_data: IsData | None = None) -> Table:
        sample, start = self.sample, self.header_position(columns)
        if is_data and _known(sample[start], columns) < 2:
            margin = self._margin(start)
            cells = [row.cells[margin:] for row in (*sample, sample[-1])]
            data = (n for n in range(start + 1) if cells[n] and is_data(cells[n], cells[n + 1]))
            if (first := next(data, None)) is not None:
                return self.headless(first, margin)
        return self.headed(start)

    def headed(self, position: int) -> Table:
        rows, titles = self.rows_from(position + 1), self.sample[:position]
        return self.below(self.sample[position], rows, self._margin(position), titles)

    def headless(self, first: int = 0, margin: int = 0) -> Table:
        """The header has only empty cells."""
        header = Row(self.sample[first].line, [""] * max(len(r.cells) for r in self.sample[first:]))
        return self.below(header, self.rows_from(first), margin, self.sample[:first])

    def rows_from(self, position: int) -> Iterator[Row]:
        return chain(self.sample[position:], self._rest)

    def below(
        self, header: Row, rows: Iterable[Row], margin: int = 0, titles: Iterable[Row] = ()
    ) -> Table:
        left_out: list[Row] = []
        return Table(
            format=self.sheet.format,
            sheet=self.sheet.name,
            header=Row(header.line, header.cells[margin:]),
            rows=_body(rows, header, margin, self._path, left_out),
            titles=tuple(titles),
            left_out=left_out,
        )

    def _margin(self, start: int) -> int:
        return min(next(n for n, c in enumerate(row.cells) if c) for row in self.sample[start:])


def is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and (len(row.cells) == 1 or row.cells[0][1:2] in (" ", "#"))


def _filled(records: Iterable[Record]) -> Iterator[Row]:
    """The rows with any content: trimmed, in one Unicode form, with no empty cell last."""
    for line, raw in records:
        cells = list(map(str.strip if "".join(raw).isascii() else tidy, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("```"):
            yield Row(line, cells)


def tidy(cell: str) -> str:
    """One spelling for text that looks the same."""
    if cell.isascii():
        return cell.strip()
    cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE).strip()
    return narrow if (narrow := cell.translate(_FULL_WIDTH)).isascii() else cell


def _known(row: Row, columns: Collection[str]) -> int:
    return sum(column_name(cell) in columns for cell in row.cells)


def _header_position(sample: list[Row], columns: Collection[str]) -> int:
    """The first row that names two expected columns, or else the first that spans the table."""
    for position, row in enumerate(sample[:20]):
        if _known(row, columns) > 1:
            return position
    widths = sorted(len(row.cells) for row in sample if len(row.cells) > 1) or [1]
    usual = widths[len(widths) * 3 // 4]
    for position, (row, below) in enumerate(pairwise(sample)):
        filled = sum(map(bool, row.cells))
        spans = len(row.cells) >= usual and filled >= min(usual, 2)
        # "Exported, 3 May 2024" spans a table of two columns, but a header seldom has a digit.
        apart = below.line > row.line + 1 and _has_digit(row) and not _has_digit(below)
        # A row of merged cells that groups the columns has gaps, and words below it.
        groups = (
            "" in row.cells
            and not _has_digit(below)
            and all(map(_has_digit, sample[position + 2 :] or [below]))
        )
        if spans and not apart and not groups:
            return position
    return next(n for n, row in enumerate(sample) if len(row.cells) >= widths[0])


def _has_digit(row: Row) -> bool:
    return bool(re.search(r"\d", "".join(row.cells)))


def _body(
    rows: Iterable[Row], header: Row, margin: int, path: Path, left_out: list[Row]
) -> Iterator[Row]:
    width = len(header.cells)
    for row in rows:
        cells = row.cells
        if cells == header.cells:
            continue
        if cells[0][:1] == "#" and is_comment(row):
            left_out += [row] * (len(cells) > 1)
            continue
        if len(cells) > width or (margin and any(cells[:margin])):
            reason = (
                f"the row has {len(cells)} cells, but the header on line {header.line} has {width}"
            )
            raise InputError(
                f"{reason}; name every column, and quote a cell that holds the separator",
                path,
                row.line,
            )
        if len(cells) < width:
            cells.extend([""] * (width - len(cells)))
        del cells[:margin]
        yield row
