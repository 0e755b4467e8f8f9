"""Numbers and dates, on an instance or its neighbours, and the ranges that cuts on them mean."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.vocabulary import XSD
from ontoloki.expressions.model import Expression, Range
from ontoloki.features.flags import along
from ontoloki.features.paths import Step, Walk, row_maxima
from ontoloki.kb.literals import DATE_TYPES, INTEGERS
from ontoloki.kb.model import Attribute
from ontoloki.kb.relations import Numbers

MAX_NEIGHBOUR_MEASURES = 250
"""Paths to a number on a neighbour. Those on the instance itself are not bounded."""

_Values = NDArray[np.float64]
_DATE_UNITS = ("Y", "M", "D", "h", "m", "s", "ms", "us")
_DATE_GRIDS = {XSD + "gYear": "Y", XSD + "gYearMonth": "M", XSD + "date": "D"}


class Scale(NamedTuple):
    """The ordered values of one property."""

    property: str
    datatype: str
    """Of the bounds."""
    also: tuple[str, ...]
    """Other number types among the values, which OWL keeps apart from that one."""
    zone: str
    """Appended to a date: engines do not order dates with a time zone against those without."""
    holders: csr_array
    magnitudes: _Values


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Quantity:
    """The greatest and least value that each instance reaches along one path."""

    steps: tuple[Step, ...]
    scale: Scale
    instances: Numbers
    """Sorted; those that reach any value."""
    greatest: _Values
    least: _Values

    @property
    def is_single(self) -> bool:
        return self.least is self.greatest

    def at(self, rows: Numbers) -> _Values:
        """Two rows for the learner: the greatest value, and the negated least."""
        last = len(self.instances) - 1
        has_no_gap = self.instances[last] == last
        positions = np.minimum(rows if has_no_gap else self.instances.searchsorted(rows), last)
        values = np.array([self.greatest[positions], -self.least[positions]])
        values[:, self.instances[positions] != rows] = np.nan
        return values

    def expression(self, values: _Values, cut: float, *, is_upper: bool) -> Expression:
        """The range that selects the same rows as ``values >= cut``, for one row from `at`."""
        property, datatype = self.scale.property, self.scale.datatype
        sign = -1 if is_upper else 1
        if datatype in DATE_TYPES:
            passing = float(np.min(values, where=values >= cut, initial=np.inf))
            failing = float(np.max(values, where=values < cut, initial=-np.inf))
            passing = passing if math.isfinite(passing) else cut
            failing = failing if math.isfinite(failing) else passing - 366 * 86400
            bound = _round_date(sign * passing, sign * failing, datatype) + self.scale.zone
        elif datatype == XSD + "integer":
            bound = str(sign * math.ceil(cut))
        else:
            bound = np.format_float_positional(sign * cut + 0.0, trim="0")
        low, high = (None, bound) if is_upper else (bound, None)
        return along(self.steps, Range(property, datatype, low, high, self.scale.also))


def scales_of(attributes: Mapping[str, Attribute]) -> list[Scale]:
    """Numbers of all types are one scale. Each type of date is one, as SPARQL has it."""
    scales = []
    for property, attribute in attributes.items():
        ordered = np.flatnonzero(~np.isnan(attribute.magnitudes))
        literals = [attribute.literals[position] for position in ordered.tolist()]
        datatypes = {literal.datatype for literal in literals}
        groups = [{datatype} for datatype in sorted(datatypes & DATE_TYPES)]
        for group in filter(None, [datatypes - DATE_TYPES, *groups]):
            magnitudes, zone = attribute.magnitudes, ""
            if group != datatypes:
                magnitudes = magnitudes.copy()
                magnitudes[ordered[[each.datatype not in group for each in literals]]] = np.nan
            if group <= DATE_TYPES:
                dates = (each.lexical for each in literals if each.datatype in group)
                zone = "Z" if any(map(_has_zone, dates)) else ""
            datatype, *also = _value_spaces(group)
            scales.append(
                Scale(property, datatype, tuple(also), zone, attribute.holders, magnitudes)
            )
    return scales


def measures_of(walk: Walk, scales: Sequence[Scale], min_support: int) -> list[Quantity]:
    measures = []
    for scale in scales:
        holders = scale.holders[walk.ends]
        if not holders.nnz:
            continue
        greatest = walk.greatest(row_maxima(holders, scale.magnitudes))
        has_value = ~np.isnan(greatest)
        if np.count_nonzero(has_value) >= min_support:
            greatest = greatest[has_value]
            least = -walk.greatest(row_maxima(holders, -scale.magnitudes))[has_value]
            measures.append(
                Quantity(
                    steps=walk.steps,
                    scale=scale,
                    instances=walk.starts[has_value],
                    greatest=greatest,
                    least=greatest if np.array_equal(least, greatest) else least,
                )
            )
    return measures


def _value_spaces(datatypes: set[str]) -> list[str]:
    """In OWL an integer is a decimal, but neither is a float or a double."""
    if datatypes <= INTEGERS:
        return [XSD + "integer"]
    return sorted({XSD + "decimal" if each in INTEGERS else each for each in datatypes})


def _has_zone(date: str) -> bool:
    return date.endswith("Z") or (date[-6:-5] in ("+", "-") and date[-3] == ":")


def _round_date(passing: float, failing: float, datatype: str) -> str:
    """The roundest bound between two instants: a year's first day, or its last, if one fits."""
    inside, outside = (np.datetime64(round(seconds * 1e6), "us") for seconds in (passing, failing))
    grid = _DATE_GRIDS.get(datatype, "s")
    for unit in _DATE_UNITS:
        finest = max(unit, grid, key=_DATE_UNITS.index)
        bound = max(inside, outside).astype(f"M8[{unit}]").astype(f"M8[{finest}]")
        if outside > inside:
            bound -= 1
        fits = outside < bound <= inside or inside <= bound < outside
        if fits or (unit == grid and datatype in _DATE_GRIDS):
            break
    # XSD gives a year before the year 0 four digits too.
    return (
        str(bound).replace("-", "-0", 1)
        if -1000 < int(str(bound.astype("M8[Y]"))) < 0
        else str(bound)
    )
