"""The kinds of planted rule, each with the facts that meet it and those that nearly do.

Near misses keep a control honest. Without them half of a conjunction, or the mere presence of a
property, would tell a class as well as its rule does.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from ontoloki.base.vocabulary import TYPE, XSD, Literal, Term
from ontoloki.expressions.model import And, Expression, Named, Not, Or, Range, Some, Value
from ontoloki.synthetic.recipe import RuleKind

PREFIX = "ex"
BASE = "http://example.org/control/"
TRAITS = tuple(BASE + name for name in ("has_colour", "has_shape", "has_texture"))
HAS_PART = BASE + "has_part"
OWNS = BASE + "owns"

Triple = tuple[str, str, Term]
Facts = Sequence[Value]


class Slot(NamedTuple):
    """Hands out terms that no other class uses."""

    number: int

    def term(self, stem: str, suffix: object = "") -> str:
        return f"{BASE}{stem}{self.number}{suffix}"

    def trait(self, position: int) -> Value:
        property = TRAITS[(self.number + position) % len(TRAITS)]
        return Value(property, self.term("trait", "ab"[position]))

    def individuals(self, stem: str) -> list[str]:
        # Four is too few for their own class to be scored, and too many to list in a short rule.
        return [self.term(stem, letter) for letter in "abcd"]


@dataclass(frozen=True, slots=True)
class Pattern:
    """Each member gets one of `hits`; some of the parent's other members get one of `misses`."""

    rule: Expression
    hits: Sequence[Facts]
    misses: Sequence[Facts] = ()
    background: Sequence[Triple] = ()
    misses_everyone: bool = False


def _value(slot: Slot) -> Pattern:
    return Pattern(slot.trait(0), [[slot.trait(0)]])


def _conjunction(slot: Slot) -> Pattern:
    both = slot.trait(0), slot.trait(1)
    return Pattern(And(both), [both], [[trait] for trait in both])


def _disjunction(slot: Slot) -> Pattern:
    either = slot.trait(0), slot.trait(1)
    return Pattern(Or(either), [[trait] for trait in either])


def _negation(slot: Slot) -> Pattern:
    return Pattern(Not(slot.trait(0)), [[]], [[slot.trait(0)]], misses_everyone=True)


def _existential(slot: Slot, property: str = HAS_PART, inverse: bool = False) -> Pattern:
    kind, fillers = slot.term("Kind"), slot.individuals("thing")
    return Pattern(
        Some(property, Named(kind), inverse),
        [[Value(property, filler, inverse)] for filler in fillers],
        [[Value(property, other, inverse)] for other in slot.individuals("other")],
        [(filler, TYPE, kind) for filler in fillers],
    )


def _inverse(slot: Slot) -> Pattern:
    return _existential(slot, OWNS, inverse=True)


def _nested(slot: Slot) -> Pattern:
    wanted, fillers, others = slot.trait(0), slot.individuals("thing"), slot.individuals("other")
    return Pattern(
        Some(HAS_PART, wanted),
        [[Value(HAS_PART, filler)] for filler in fillers],
        [[Value(HAS_PART, other)] for other in others],
        [(filler, wanted.property, wanted.value) for filler in fillers]
        + [(other, wanted.property, slot.trait(1).value) for other in others],
    )


def _count(slot: Slot) -> Pattern:
    kind, fillers = slot.term("Kind"), slot.individuals("thing")
    parts = [Value(HAS_PART, filler) for filler in fillers]
    spare = Value(HAS_PART, slot.term("other"))
    return Pattern(
        Some(HAS_PART, Named(kind), at_least=3),
        list(combinations(parts, 3)),
        [(*pair, spare) for pair in combinations(parts, 2)],
        [(filler, TYPE, kind) for filler in fillers],
    )


def _number(slot: Slot) -> Pattern:
    return _range(slot, "size", XSD + "integer", [str(size) for size in range(10, 130, 10)])


def _date(slot: Slot) -> Pattern:
    days = [f"{year}-06-15T00:00:00Z" for year in range(2000, 2024, 2)]
    return _range(slot, "made", XSD + "dateTime", days)


def _range(slot: Slot, stem: str, datatype: str, ascending: Sequence[str]) -> Pattern:
    property, half = slot.term(stem), len(ascending) // 2
    facts = [[Value(property, Literal(lexical, datatype))] for lexical in ascending]
    if slot.number % 2:
        return Pattern(Range(property, datatype, low=ascending[half]), facts[half:], facts[:half])
    return Pattern(Range(property, datatype, high=ascending[half - 1]), facts[:half], facts[half:])


PATTERNS: dict[RuleKind, Callable[[Slot], Pattern]] = {
    "value": _value,
    "conjunction": _conjunction,
    "disjunction": _disjunction,
    "existential": _existential,
    "nested": _nested,
    "inverse": _inverse,
    "count": _count,
    "number": _number,
    "date": _date,
    "negation": _negation,
}
