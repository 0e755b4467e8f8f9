"""Delimited text and workbooks as records of cells, before anything is known of their meaning."""

import csv
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, time
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ontoloki.base.errors import InputError
from ontoloki.read.streams import BLOCK, check_expansion, lines, opening

Record = tuple[int, list[str]]
"""A line number and the cells on that line."""

MAX_CELLS = 30_000_000
_DELIMITERS = {"\t": "TSV", ";": "CSV with semicolons", ",": "CSV", "|": "text with bars"}
_QUOTED_CELL = re.compile(r'(?<![^\t;,|\r\n])"(?:[^"]+|"")*+"(?![^\t;,|\r\n])')
_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)""")


class Sheet(NamedTuple):
    format: str
    name: str
    records: Iterator[Record]


def sheets_of(path: Path, *, multiline: bool = True) -> list[Sheet]:
    """The visible sheets of a workbook, or the one of a text file.

    Without `multiline` each line is a record, and a stray quotation mark is only a character.
    """
    head = opening(path)
    if head.startswith("PK\x03\x04"):
        return _workbook(path)
    unquoted = re.split("[\r\n]", _QUOTED_CELL.sub("x", head))
    content = (line for line in unquoted if line.strip()[:1] not in ("", "!"))
    sample = list(islice(content, 100))
    delimiter = max(_DELIMITERS, key=lambda mark: _regularity(sample, mark))
    return [Sheet(_DELIMITERS[delimiter], "", _split(lines(path), delimiter, path, multiline))]


def _regularity(sample: list[str], delimiter: str) -> float:
    """How many lines this delimiter splits alike. A tab is seldom there by accident."""
    widths = Counter(filter(None, (line.count(delimiter) for line in sample)))
    if delimiter == "\t":
        return 1.5 * widths.total()
    return (widths.total() + max(widths.values(), default=0)) / 2


def _split(text: Iterable[str], delimiter: str, path: Path, multiline: bool) -> Iterator[Record]:
    numbered = enumerate(text, 1)
    for number, line in numbered:
        if '"' not in line or line[0] in "#!":
            yield number, line.split(delimiter)
            continue
        further = (more + "\n" for _, more in numbered) if multiline else ()
        padless = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', line) if '" ' in line else line
        reader = csv.reader(
            chain([padless + "\n"], further),
            delimiter=delimiter,
            strict=True,
            skipinitialspace=True,
        )
        try:
            yield number, next(reader)
        except csv.Error as error:
            if multiline and (delimiter != "\t" or reader.line_num > 1):
                raise InputError(
                    f"a quotation mark is out of place or never closed ({error})", path, number
                ) from None
            # Tab-separated files are often written with no quoting at all.
            yield number, line.split(delimiter)


def _workbook(path: Path) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_workbook(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        grids = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"the workbook or archive is truncated or damaged ({error})", path
        ) from None
    return [
        Sheet("xlsx", name, enumerate(([_text(cell) for cell in row] for row in grid), 1))
        for name, grid in grids.items()
        if grid
    ]


def _check_workbook(path: Path) -> None:
    """Calamine holds a sheet as a dense grid, and aborts the process if that does not fit."""
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "this document is not an .xlsx workbook; save it as .xlsx or CSV", path
            )
        check_expansion(
            path, path.stat().st_size, sum(part.file_size for part in archive.infolist())
        )
        for part in archive.infolist():
            rows, columns, tail = 0, 0, b""
            with archive.open(part) as file:
                while block := file.read(BLOCK):
                    if cells := _CELL.findall(tail + block):
                        letters, digits = map(set, zip(*cells, strict=True))
                        rows = max(rows, *(int(row[:12]) for row in digits))
                        columns = max(columns, *map(_column_number, letters))
                    tail = block[-32:]
            if "worksheets/" in part.filename and rows * columns > MAX_CELLS:
                raise InputError(
                    f"a sheet spans more than the limit of {MAX_CELLS:,} cells; save it as CSV",
                    path,
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters[:5].upper()[::-1]))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)
