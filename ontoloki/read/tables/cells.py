"""Numbers and dates as people write them, each under the two conventions that it may follow."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from decimal import Decimal

OTHER_CASE = "words read as a commoner spelling, in another letter case or with no full stop"
MISSING = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}
_NO_MEASUREMENT = {"-", "\u2013", "\u2014", "?", ".", "na", "nd", "n.a.", "n.d.", "none", "unknown"}
_NO_MEASUREMENT |= {"inf", "-inf", "infinity", "-infinity"}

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


def folded(name: str) -> str:
    """Without what people vary as they type: the letter case, and a full stop at the end."""
    return name.casefold().removesuffix(".")


def usual_spellings(commonest_first: Iterable[str]) -> dict[str, str]:
    """For each word that is a commoner one in another case, that one. Aa and aa stay apart."""
    usual: dict[str, str] = {}
    words = (cell for cell in commonest_first if _is_word(cell))
    return {
        word: first for word in words if (first := usual.setdefault(folded(word), word)) != word
    }


def _is_word(cell: str) -> bool:
    cases = cell.lower(), cell.upper(), cell.title(), cell.capitalize()
    return len(cell.removesuffix(".")) > 2 and cell in cases


def is_gap(cell: str) -> bool:
    return (
        cell in MISSING or cell.lower() in _NO_MEASUREMENT or (cell[0] == "#" and cell[-1] in "!?")
    )


def number_of(cell: str) -> tuple[Reading, Reading]:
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


def moment_of(cell: str) -> tuple[Reading, Reading]:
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
        is_date = len(third) == 4 or len(first + second + third) == 6
        return (_datetime(third, second, first, *clock) if is_date else None,) * 2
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
