"""Numbers, dates and truth values as people write them, to literals with one spelling each.

How to read ``1,234`` or ``01/02/2024`` is decided by the other cells of the column, then by the
other columns. If they do not decide it, nothing is guessed.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal

from ontoloki.base.answers import WORDS
from ontoloki.base.vocabulary import XSD, Literal

OTHER_CASE = "words read as a commoner spelling in another letter case"
MISSING = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}
_NO_MEASUREMENT = {"-", "\u2013", "\u2014", "?", ".", "na", "nd", "n.a.", "n.d.", "none", "unknown"}
_NO_MEASUREMENT |= {"inf", "-inf", "infinity", "-infinity"}
_TRUTH = {word: str(answer).lower() for word, answer in WORDS.items()}

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,15})(\.(?:[0-9]{1,2}|[0-9]{4,20}))?")
"""Most numbers are of this kind, which has only one reading."""
_AMOUNT = re.compile(
    r"(\(?)([+\u2212-]?)[$€£¥]?\s?(-?)([\d.,'\u2019\s]*\d\.?)([eE][+-]?\d{1,3})?\s?(%?)[$€£¥]?(\)?)(-?)"
)
_DIGITS = {
    mark: re.compile(
        rf"(0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}'\u2019\s]\d{{3}})+|)(?:[{mark}](\d*))?"
    )
    for mark, group in (".,", ",.")
}
_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
_CLOCK = r"(?:(?:,?\s+|T)(\d{1,2}):(\d\d)(?::(\d\d))?\s*([AaPp][Mm])?)?"
_NUMERIC_DATE = re.compile(rf"(\d{{4}}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d?){_CLOCK}")
_DAY = r"(\d\d?)(?:st|nd|rd|th|\.)?"
_NAMED_DATE = re.compile(
    rf"(?:[A-Z][a-z]+,\s)?(?:{_DAY}[-\s]?([A-Za-z]{{3,9}})\.?|([A-Za-z]{{3,9}})\.?[-\s]{_DAY})"
    rf",?[-\s]?(\d{{4}}|\d\d){_CLOCK}"
)
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_LAST_YEAR_OF_THIS_CENTURY = 29
"""Two-digit years are read as spreadsheets read them."""

Reading = Decimal | datetime | None
Readings = dict[str, tuple[Reading, Reading]]
"""What each cell means under each of two conventions; None where it means nothing."""


class AmbiguousCellError(ValueError):
    def __init__(self, cell: str, reason: str) -> None:
        super().__init__(f"{cell!r} {reason}")
        self.cell = cell


def typed_columns(
    columns: Sequence[Sequence[str]], table_format: str
) -> list[dict[str, Literal | None]]:
    """For each column of distinct cells, those that are typed or missing (None); not text."""
    numbers = [_readings(cells, _number) for cells in columns]
    dates = [
        {} if found else _readings(cells, _moment)
        for cells, found in zip(columns, numbers, strict=True)
    ]
    # A workbook's numbers arrive with points. Semicolons separate where commas are decimal.
    marks = {0} if table_format == "xlsx" else _evidence(numbers)
    orders = _evidence(dates)
    typed = []
    for cells, amounts, moments in zip(columns, numbers, dates, strict=True):
        literals: dict[str, Literal | None] = dict.fromkeys(MISSING.intersection(cells))
        if amounts:
            usual = {1} if "semicolons" in table_format else {0}
            doubtful = any(("." if usual == {1} else ",") in cell for cell in amounts)
            advice = "may have a decimal mark or a thousands separator; write numbers as 1234.5"
            literals |= _number_literals(
                _decide(amounts, marks or (set() if doubtful else usual), advice)
            )
        elif moments:
            advice = "may have the day or the month first; write dates as 2024-01-31"
            literals |= _date_literals(_decide(moments, orders, advice))
        elif all(cell.lower() in _TRUTH or is_gap(cell) for cell in cells):
            literals |= {
                c: Literal(_TRUTH[c.lower()], XSD + "boolean") for c in cells if not is_gap(c)
            }
        if any(literals.values()):
            literals |= dict.fromkeys(filter(is_gap, cells))
        typed.append(literals)
    return typed


def usual_spellings(commonest_first: Iterable[str]) -> dict[str, str]:
    """For each word that is a commoner one in another case, that one. Aa and aa stay apart."""
    usual: dict[str, str] = {}
    words = (cell for cell in commonest_first if _is_word(cell))
    return {
        word: first for word in words if (first := usual.setdefault(word.lower(), word)) != word
    }


def _is_word(cell: str) -> bool:
    return len(cell) > 2 and cell in (cell.lower(), cell.upper(), cell.title(), cell.capitalize())


def is_gap(cell: str) -> bool:
    return (
        cell in MISSING or cell.lower() in _NO_MEASUREMENT or (cell[0] == "#" and cell[-1] in "!?")
    )


def _readings(cells: Sequence[str], read: Callable[[str], tuple[Reading, Reading]]) -> Readings:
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


def _decide(readings: Readings, elsewhere: set[int], advice: str) -> dict:
    conventions = _evidence([readings]) or elsewhere
    chosen = {}
    for cell, both in readings.items():
        if None in both or both[0] == both[1]:
            chosen[cell] = both[both[0] is None]
        elif len(conventions) == 1:
            chosen[cell] = both[min(conventions)]
        else:
            raise AmbiguousCellError(cell, advice)
    return chosen


def _number(cell: str) -> tuple[Reading, Reading]:
    """With a decimal point, and with a decimal comma. A leading zero makes a code, not a number."""
    if plain := _PLAIN_NUMBER.fullmatch(cell):
        return Decimal(cell), None if plain[1] else Decimal(cell)
    if len(cell) > 100 or not (match := _AMOUNT.fullmatch(cell)) or len(match[1]) != len(match[7]):
        return None, None
    bracket, sign, inner_sign, digits, exponent, percent, _, last_sign = match.groups("")
    minus = "-" if bracket or inner_sign or last_sign or sign not in "+" else ""

    def value(mark: str) -> Decimal | None:
        if not (parts := _DIGITS[mark].fullmatch(digits)):
            return None
        whole = re.sub(r"\D", "", parts[1])
        number = Decimal(f"{minus}0{whole}.{parts[2] or 0}{exponent}").scaleb(-2 if percent else 0)
        return number if math.isfinite(number) else None

    return value("."), value(",")


def _number_literals(numbers: dict[str, Decimal]) -> dict[str, Literal]:
    if all(number == int(number) for number in numbers.values()):
        return {
            cell: Literal(str(int(number)), XSD + "integer") for cell, number in numbers.items()
        }
    return {
        cell: Literal(repr(float(number) + 0), XSD + "double") for cell, number in numbers.items()
    }


def _moment(cell: str) -> tuple[Reading, Reading]:
    """With the day first, and with the month first."""
    if _ISO_MOMENT.match(cell):
        with suppress(ValueError):
            return (datetime.fromisoformat(cell),) * 2
    if match := _NAMED_DATE.fullmatch(cell):
        name = (match[2] or match[3]).lower()
        month = next((n for n, full in enumerate(_MONTHS, 1) if full.startswith(name)), 0)
        return (_datetime(match[5], month, match[1] or match[4], *match.groups()[5:]),) * 2
    if not (match := _NUMERIC_DATE.fullmatch(cell)):
        return None, None
    first, mark, second, third, *clock = match.groups()
    if len(first) == 4:
        return (_datetime(first, second, third, *clock),) * 2
    if mark == ".":  # No country puts the month first with dots, and 3.1.30 is a code.
        return (_datetime(third, second, first, *clock) if len(third) == 4 else None,) * 2
    if len(third) == 1:
        return None, None
    return _datetime(third, second, first, *clock), _datetime(third, first, second, *clock)


def _datetime(year: str, month: str | int, day: str, *clock: str | None) -> datetime | None:
    century = 0 if len(year) == 4 else 2000 if int(year) <= _LAST_YEAR_OF_THIS_CENTURY else 1900
    hour, minute, second = (int(part or 0) for part in clock[:3])
    if half := clock[3]:
        hour = hour % 12 + 12 * (half.lower() == "pm")
    try:
        return datetime(century + int(year), int(month), int(day), hour, minute, second)
    except ValueError:
        return None


def _date_literals(moments: dict[str, datetime]) -> dict[str, Literal]:
    if all(moment.time() == time() and not moment.tzinfo for moment in moments.values()):
        return {cell: Literal(date.isoformat(day), XSD + "date") for cell, day in moments.items()}
    return {cell: Literal(moment.isoformat(), XSD + "dateTime") for cell, moment in moments.items()}
