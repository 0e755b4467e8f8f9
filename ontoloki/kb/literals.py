"""What a literal stands for, so that "01" and "1" are one value and dates can be ordered."""

import math
import re
from collections.abc import Hashable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from ontoloki.base.vocabulary import XSD, Literal

INTEGERS = {
    XSD + name
    for name in (
        *("integer", "long", "int", "short", "byte", "nonNegativeInteger", "positiveInteger"),
        *("nonPositiveInteger", "negativeInteger"),
        *("unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte"),
    )
}
_DECIMAL = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_FLOATING = re.compile(_DECIMAL + r"(?:[eE][+-]?[0-9]+)?|[+-]?INF|NaN")
_ZONE = r"(Z|[+-]\d\d:\d\d)?"
_INSTANT = re.compile(r"(-?\d{4,5}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?)" + _ZONE)
_DATES = {
    XSD + "dateTime": (_INSTANT, ""),
    XSD + "dateTimeStamp": (_INSTANT, ""),
    XSD + "date": (re.compile(r"(-?\d{4,5}-\d\d-\d\d)" + _ZONE), "T00:00"),
    XSD + "gYearMonth": (re.compile(r"(-?\d{4,5}-\d\d)" + _ZONE), "-01T00:00"),
    XSD + "gYear": (re.compile(r"(-?\d{4,5})" + _ZONE), "-01-01T00:00"),
}
DATE_TYPES = frozenset(_DATES)
_EXACT = dict.fromkeys(INTEGERS, re.compile(r"[+-]?[0-9]+")) | {
    XSD + "decimal": re.compile(_DECIMAL)
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAYS_IN_400_YEARS = 146_097
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class Meaning(NamedTuple):
    key: Hashable
    """Equal for literals that OWL and SPARQL's `=` both take for the same value."""
    magnitude: float = math.nan
    """Its number, or its seconds since 1970 in UTC; NaN if it has neither."""
    ill_typed: bool = False


def meaning_of(literal: Literal) -> Meaning:
    lexical, datatype, language = literal
    if language:
        return Meaning((lexical, language.lower()))
    if datatype in _EXACT:
        if _EXACT[datatype].fullmatch(text := lexical.strip()):
            return Meaning(Decimal(text), _finite(float(text)))
    elif datatype in (XSD + "double", XSD + "float"):
        if _FLOATING.fullmatch(text := lexical.strip()):
            number = float(text)
            return Meaning(literal if math.isnan(number) else (datatype, number), _finite(number))
    elif datatype == XSD + "boolean":
        if (text := lexical.strip().lower()) in _TRUTHS:
            return Meaning((datatype, _TRUTHS[text]))
    elif datatype in _DATES:
        pattern, completion = _DATES[datatype]
        match = pattern.fullmatch(lexical.strip())
        if match and (seconds := _seconds(match[1] + completion, match[2] or "Z")) is not None:
            return Meaning((datatype, seconds, not match[2]), seconds)
    else:
        return Meaning(literal)
    return Meaning(literal, ill_typed=True)


def _finite(number: float) -> float:
    return number if math.isfinite(number) else math.nan


def _seconds(moment: str, zone: str) -> float | None:
    """Python knows the years 1 to 9999, but the calendar repeats every 400."""
    end = moment.index("-", 1)
    cycles, year = divmod(int(moment[:end]) - 2000, 400)
    rest = moment[end:].replace("T24:00:00", "T00:00:00")
    try:
        instant = datetime.fromisoformat(f"{2000 + year}{rest}{zone}")
    except ValueError:
        return None
    days = cycles * _DAYS_IN_400_YEARS + (rest != moment[end:])
    return (instant - _EPOCH + timedelta(days=days)).total_seconds()
