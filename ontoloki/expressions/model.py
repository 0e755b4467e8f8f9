"""OWL class expressions as frozen values, which also serialise as tagged JSON trees."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from ontoloki.base.vocabulary import NOTHING, THING, Literal


class _Node(
    Struct,
    frozen=True,
    cache_hash=True,
    gc=False,
    omit_defaults=True,
    tag=str.lower,
    tag_field="op",
):
    pass


class Named(_Node, frozen=True):
    """A class, by IRI."""

    iri: str


class Value(_Node, frozen=True):
    """``property value individual``, or a literal in its place."""

    property: str
    value: str | Literal
    inverse: bool = False


class Some(_Node, frozen=True):
    """``property some filler``, or ``property min n filler`` when `at_least` exceeds 1."""

    property: str
    filler: "Expression"
    inverse: bool = False
    at_least: int = 1


class Range(_Node, frozen=True):
    """``property some datatype[>= low, <= high]``, with bounds as lexical forms."""

    property: str
    datatype: str
    low: str | None = None
    high: str | None = None
    also: tuple[str, ...] = ()
    """Other number types that the property uses, which OWL keeps apart from `datatype`."""


class Not(_Node, frozen=True):
    """Whatever is not known to satisfy the operand: a closed-world test."""

    operand: "Expression"


class And(_Node, frozen=True):
    operands: tuple["Expression", ...]


class Or(_Node, frozen=True):
    operands: tuple["Expression", ...]


Expression = Named | Value | Some | Range | Not | And | Or

EVERYTHING = Named(THING)
NO_INSTANCE = Named(NOTHING)


def all_of(operands: Iterable[Expression]) -> Expression:
    """The conjunction, flat and without repeats, in the order given."""
    return _joined(And, operands, EVERYTHING)


def any_of(operands: Iterable[Expression]) -> Expression:
    """The disjunction, flat and without repeats, in the order given."""
    return _joined(Or, operands, NO_INSTANCE)


def _joined(kind: type[And | Or], operands: Iterable[Expression], unit: Named) -> Expression:
    flat = {
        part: None
        for operand in operands
        for part in (operand.operands if isinstance(operand, kind) else (operand,))
        if part != unit
    }
    return kind(tuple(flat)) if len(flat) > 1 else next(iter(flat), unit)


def conjuncts(expression: Expression) -> tuple[Expression, ...]:
    return expression.operands if isinstance(expression, And) else (expression,)


def canonical(expression: Expression) -> Expression:
    """The form in which expressions that differ only in operand order are equal."""
    match expression:
        case And(operands) | Or(operands):
            return type(expression)(tuple(sorted(map(canonical, operands), key=repr)))
        case Not(operand):
            return Not(canonical(operand))
        case Some(property, filler, inverse, at_least):
            return Some(property, canonical(filler), inverse, at_least)
    return expression


def substituted(expression: Expression, classes: Mapping[Named, Named]) -> Expression:
    """With each of these classes replaced, wherever it occurs."""
    match expression:
        case Named():
            return classes.get(expression, expression)
        case Some(property, filler, inverse, at_least):
            return Some(property, substituted(filler, classes), inverse, at_least)
        case And(operands) | Or(operands):
            return type(expression)(tuple(substituted(part, classes) for part in operands))
        case Not(operand):
            return Not(substituted(operand, classes))
    return expression


def walk(expression: Expression) -> Iterator[Expression]:
    """The expression and everything nested in it, in reading order."""
    waiting = [expression]
    while waiting:
        yield (part := waiting.pop())
        if type(part) is And or type(part) is Or:
            waiting += reversed(part.operands)
        elif type(part) is Some:
            waiting.append(part.filler)
        elif type(part) is Not:
            waiting.append(part.operand)


def mentioned_iris(expression: Expression) -> Iterator[str]:
    """Every class, property and individual that the expression names."""
    for part in walk(expression):
        if isinstance(part, Named):
            yield part.iri
        if isinstance(part, (Value, Some, Range)):
            yield part.property
        if isinstance(part, Value) and isinstance(part.value, str):
            yield part.value


def properties_of(expression: Expression) -> Iterator[str]:
    return (part.property for part in walk(expression) if isinstance(part, Value | Some | Range))


def count_conditions(expression: Expression) -> int:
    """How many tests a reader has to follow."""
    if isinstance(expression, (And, Or)):
        return sum([type(part) is Value or count_conditions(part) for part in expression.operands])
    return int(expression not in (EVERYTHING, NO_INSTANCE))


def is_closed_world(expression: Expression) -> bool:
    """Whether it relies on absent facts or distinct names, which no reasoner assumes."""
    return any(
        isinstance(part, Not) or (isinstance(part, Some) and part.at_least > 1)
        for part in walk(expression)
    )
