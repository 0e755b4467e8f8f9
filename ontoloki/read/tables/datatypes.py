"""The kind of value that each column holds: as its cells show, or as it was in training.

How to read ``1,234`` or ``01/02/2024`` is decided by the other cells of the column, then by the
other columns. If they do not decide it, nothing is guessed.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from ontoloki.base.answers import WORDS, answer_of
from ontoloki.base.notices import ColumnType, NoticeKind
from ontoloki.base.vocabulary import XSD, Literal
from ontoloki.read.tables.cells import MISSING, Reading, is_gap, moment_of, number_of

Readings = dict[str, tuple[Reading, Reading]]
"""What each cell means under each of two conventions; None where it means nothing."""

_MEASURED = re.compile(r"(.*\d)(\s*)((?:[^\W\d]|°)[\w°/²³]{0,11})")
_UNIT = re.compile(
    r"[kcmµμn]?(?:g|m|l|L|s|M|V|W|Hz|Pa|Da|bp?)[23²³]?(?:/\w+)?|°[CF]?|min|h|lbs?|oz|ft"
)
_OF_CODES = re.compile(r"icd|code|version|section|chapter|(?:^|[\W_])id$", re.IGNORECASE)
_OF_DATES = re.compile(
    r"date|datum|fecha|born|birth(?:day)?$|died|created|updated|modified|[\W_](?:on|at)$|^(?:day|dob)$",
    re.IGNORECASE,
)
_SERIAL = re.compile(r"([1-6]\d{4})(?:[.,](\d+))?")
_RECENT_SERIALS = range(25_569, 51_136)
"""The days from 1970 to 2039."""
_DAY_NOUGHT = datetime(1899, 12, 30)
_ADVICE = {
    "number": "may have a decimal mark or a thousands separator; write numbers as 1234.5",
    "date": "may have the day or the month first; write dates as 2024-01-31",
}


class AmbiguousCellError(ValueError):
    def __init__(self, cell: str, reason: str) -> None:
        super().__init__(f"{cell!r} {reason}")
        self.cell = cell


@dataclass(eq=False)
class Values:
    """The distinct cells of one property."""

    heading: str
    cells: Sequence[str]
    type: ColumnType | None = None
    """If it is given, cells are read so or not at all. Otherwise it is found."""
    literals: dict[str, Literal | None] = field(default_factory=dict)
    """For the cells that are typed or missing (None); the others are text."""
    notes: list[tuple[NoticeKind, str, str]] = field(default_factory=list)
    """Each with a message and an example."""
    numbers: Readings = field(default_factory=dict)
    dates: Readings = field(default_factory=dict)
    unit: str = ""


def type_columns(columns: Sequence[Values], table_format: str) -> None:
    for column in columns:
        (_read_as_before if column.type else _read_afresh)(column)
    # A workbook's numbers arrive with points. Semicolons separate where commas are decimal.
    marks = {0} if table_format == "xlsx" else _evidence(column.numbers for column in columns)
    orders = _evidence(column.dates for column in columns)
    for column in columns:
        literals = column.literals
        if column.numbers:
            literals |= _number_literals(column, marks, int("semicolons" in table_format))
        elif column.dates:
            literals |= _date_literals(column, orders)
        elif column.type is None or column.type.datatype == "boolean":
            literals |= _truth_literals(column)
        column.type = column.type or ColumnType(datatype="string")
        is_missing = is_gap if column.type.datatype != "string" else MISSING.__contains__
        literals |= dict.fromkeys(filter(is_missing, column.cells))


def _read_afresh(column: Values) -> None:
    cells, column.unit = column.cells, _unit(column)
    column.numbers = _mostly(cells, lambda cell: number_of(cell.removesuffix(column.unit).strip()))
    are_serials = bool(column.numbers) and all(map(_SERIAL.fullmatch, column.numbers))
    if not column.numbers or (
        are_serials and (_OF_DATES.search(column.heading) or _has_dates(cells))
    ):
        has_serials = are_serials or _has_dates(cells)
        column.numbers, column.dates = (
            {},
            _mostly(cells, _moment_or_serial if has_serials else moment_of),
        )
        if serials := [cell for cell in column.dates if _SERIAL.fullmatch(cell)]:
            message = "columns with a spreadsheet's day numbers, read as dates"
            column.notes.append(("remapped", message, f"{column.heading}: {serials[0]}"))
    elif are_serials and all(int(cell[:5]) in _RECENT_SERIALS for cell in column.numbers):
        message = "columns read as numbers, which may be dates that lost their format"
        column.notes.append(("info", message, column.heading))
    elif twins := _twins(column.numbers):
        message = "columns in which one number is written in two ways, read as "
        if _OF_CODES.search(column.heading):
            column.numbers, column.type = {}, ColumnType(datatype="string")
        message += "numbers" if column.numbers else "codes"
        column.notes.append(("info", message, f"{column.heading}: {twins}"))


def _read_as_before(column: Values) -> None:
    assert column.type
    datatype, column.unit = column.type.datatype, column.type.unit
    if datatype in ("integer", "double"):
        found = ((cell, number_of(cell.removesuffix(column.unit).strip())) for cell in column.cells)
        column.numbers = {cell: both for cell, both in found if both != (None, None)}
    elif datatype.startswith("date"):
        found = ((cell, _moment_or_serial(cell)) for cell in column.cells)
        column.dates = {cell: both for cell, both in found if both != (None, None)}


def _unit(column: Values) -> str:
    """What follows the number in most cells, if nothing else ever does."""
    if not any(map(_MEASURED.fullmatch, column.cells[:20])):
        return ""
    matches = (match for match in map(_MEASURED.fullmatch, column.cells) if match)
    measured = (m for m in matches if (m[2] or _UNIT.fullmatch(m[3])) and any(number_of(m[1])))
    units = Counter(match[3] for match in measured)
    if 2 * units.total() <= sum(not is_gap(cell) for cell in column.cells):
        return ""
    if len(units) > 1 and all(map(_UNIT.fullmatch, units)):
        message = "columns kept as text, since their units differ"
        column.notes.append(("warning", message, f"{column.heading}: {', '.join(sorted(units))}"))
    return min(units) if len(units) == 1 else ""


def _twins(numbers: Readings) -> str | None:
    """Two cells that differ only by a nought after the same decimals, as 250.1 and 250.10 do."""
    pairs = ((cell[:-1], cell) for cell in numbers if cell[-1] == "0" and "." in cell[:-2])
    return next((f"{short} and {long}" for short, long in pairs if short in numbers), None)


def _has_dates(cells: Sequence[str]) -> bool:
    return any(any(moment_of(cell)) for cell in cells[:200])


def _moment_or_serial(cell: str) -> tuple[Reading, Reading]:
    if match := _SERIAL.fullmatch(cell):
        seconds = round(float(f"0.{match[2] or 0}") * 86_400)
        return (_DAY_NOUGHT + timedelta(days=int(match[1]), seconds=seconds),) * 2
    return moment_of(cell)


def _mostly(cells: Sequence[str], read: Callable[[str], tuple[Reading, Reading]]) -> Readings:
    """The cells that can be read, if they are most of the column."""
    readings: Readings = {}
    failures = 0
    for cell in cells:
        if (both := read(cell)) != (None, None):
            readings[cell] = both
        elif not is_gap(cell) and 2 * (failures := failures + 1) > len(cells):
            break
    return readings if len(readings) > failures else {}


def _evidence(columns: Iterable[Readings]) -> set[int]:
    """The conventions that some cell cannot do without."""
    return {
        1 - both.index(None) for readings in columns for both in readings.values() if None in both
    }


def _decide(
    column: Values, readings: Readings, elsewhere: set[int], kind: str
) -> tuple[dict[str, Any], int | None]:
    """What each cell means, and the convention. The cells outrank what held in training."""
    before = column.type.convention if column.type else None
    conventions = _evidence([readings]) or (elsewhere if before is None else {before})
    chosen = {}
    for cell, both in readings.items():
        if None in both or both[0] == both[1]:
            chosen[cell] = both[both[0] is None]
        elif len(conventions) == 1:
            chosen[cell] = both[min(conventions)]
        else:
            raise AmbiguousCellError(cell, _ADVICE[kind])
    return chosen, min(conventions) if len(conventions) == 1 else None


def _presumed(numbers: Readings, usual: int) -> set[int]:
    """The convention where no cell settles it: the usual one, if nothing speaks against it."""
    if any(".,"[1 - usual] in cell for cell in numbers):
        return set()
    marked = [cell for cell in numbers if ".,"[usual] in cell]
    if marked and any(cell.isdecimal() and len(cell) == 3 for cell in numbers):
        # Whatever wrote 1.200 as a fraction would not have written 950 beside it.
        return {1 - usual} if any(cell.endswith("0") for cell in marked) else set()
    return {usual}


def _number_literals(column: Values, marks: set[int], usual: int) -> dict[str, Literal]:
    elsewhere = marks or _presumed(column.numbers, usual)
    numbers: dict[str, Decimal]
    numbers, convention = _decide(column, column.numbers, elsewhere, "number")
    are_whole = all(number == int(number) for number in numbers.values())
    datatype = "integer" if are_whole else "double"
    column.type = column.type or ColumnType(
        datatype=datatype, convention=convention, unit=column.unit
    )
    return {
        cell: Literal(str(int(number)), XSD + "integer")
        if column.type.datatype == "integer" and number == int(number)
        else Literal(repr(float(number) + 0), XSD + "double")
        for cell, number in numbers.items()
    }


def _date_literals(column: Values, orders: set[int]) -> dict[str, Literal]:
    moments, convention = _decide(column, column.dates, orders, "date")
    are_days = all(moment.time() == time() and not moment.tzinfo for moment in moments.values())
    datatype = "date" if are_days else "dateTime"
    column.type = column.type or ColumnType(datatype=datatype, convention=convention)
    spell = date.isoformat if column.type.datatype == "date" else datetime.isoformat
    return {cell: Literal(spell(m), XSD + column.type.datatype) for cell, m in moments.items()}


def _truth_literals(column: Values) -> dict[str, Literal]:
    stated = [cell for cell in column.cells if not is_gap(cell)]
    if column.type is None and not (stated and all(cell.lower() in WORDS for cell in stated)):
        return {}
    column.type = ColumnType(datatype="boolean")
    answers = ((cell, answer_of(cell)) for cell in stated)
    return {c: Literal(str(a).lower(), XSD + "boolean") for c, a in answers if a is not None}
