"""Conditions in plain words, for readers who do not know Manchester syntax."""

import re

from ontoloki.base.names import Names
from ontoloki.expressions.model import (
    EVERYTHING,
    NO_INSTANCE,
    And,
    Expression,
    Named,
    Not,
    Or,
    Range,
    Some,
    Value,
)

Words = list[str | Named]
"""Text, and the terms within it, which the page shows with their CURIEs."""

_DENIALS = {"has some ": "has no ", "has ": "does not have ", "is ": "is not "}
_PREPOSITIONS = frozenset(
    {"of", "in", "to", "by", "at", "with", "from", "for", "on", "into", "towards", "during"}
)


def plain_words(condition: Expression, names: Names) -> Words:
    """What follows "it": ``has domain`` `kinase`, ``is part of some`` `organelle`."""
    match condition:
        case Named():
            if condition in (EVERYTHING, NO_INSTANCE):
                return ["is anything" if condition == EVERYTHING else "matches nothing"]
            return ["is a kind of ", condition]
        case Value(property, value, inverse):
            shown = Named(value) if isinstance(value, str) else f"“{value.lexical}”"
            return _related(property, inverse, [shown], names)
        case Some(property, filler, False, at_least) if _reads_as_noun(condition, names):
            noun = verb_of(property, names).removeprefix("has ")
            amount = f"some {noun}" if at_least == 1 else f"{at_least} or more {noun} values"
            return [f"has {amount}", *_qualifier(filler, at_least, names)]
        case Some(property, filler, inverse, at_least):
            return _related(property, inverse, _things(filler, at_least, names), names)
        case Range(property, _, low, high):
            bounds = [f"{w} {b}" for w, b in (("at least", low), ("at most", high)) if b]
            return [f"{verb_of(property, names)} {' and '.join(bounds) or 'of any value'}"]
        case Not(Not(operand)):
            return plain_words(operand, names)
        case Not(Or(operands)):
            return plain_words(And(tuple(map(Not, operands))), names)
        case Not(operand):
            first, *rest = plain_words(operand, names)
            return [_denied(str(first)), *rest]
        case And(operands) | Or(operands):
            joint = " and " if isinstance(condition, And) else " or "
            words = [word for part in operands for word in (joint, *plain_words(part, names))]
            return ["(", *words[1:], ")"]


def _reads_as_noun(condition: Some, names: Names) -> bool:
    """Whether "has some child" reads better than "has child something"."""
    unnamed = condition.filler == EVERYTHING or not isinstance(condition.filler, Named)
    return unnamed and verb_of(condition.property, names).startswith("has ")


def _denied(opening: str) -> str:
    for positive, negative in _DENIALS.items():
        if opening.startswith(positive):
            return negative + opening.removeprefix(positive)
    return f"is not one that {opening}"


def _things(filler: Expression, at_least: int, names: Names) -> Words:
    if isinstance(filler, Named) and filler != EVERYTHING:
        return ["some " if at_least == 1 else f"at least {at_least} ", filler]
    noun = "something" if at_least == 1 else f"at least {at_least} things"
    return [noun, *_qualifier(filler, at_least, names)]


def _qualifier(filler: Expression, at_least: int, names: Names) -> Words:
    if filler == EVERYTHING:
        return []
    return [" that " if at_least == 1 else ", each of which ", *plain_words(filler, names)]


def _related(property: str, inverse: bool, other: Words, names: Names) -> Words:
    if inverse and (verb := verb_of(property, names)).startswith("has "):
        return [f"is the {verb.removeprefix('has ')} of ", *other]
    if inverse:
        return ["is what ", *other, f" {verb_of(property, names)}"]
    return [f"{verb_of(property, names)} ", *other]


def verb_of(property: str, names: Names) -> str:
    """A property's label as a predicate: hasDomain, part_of and colour each need their own help."""
    spaced = re.sub(
        r"(?<=[a-z]{2})[A-Z](?=[a-z])", lambda m: f" {m[0].lower()}", names.label(property)
    )
    words = spaced.replace("_", " ").split() or [property]
    first = words[0].lower()
    # A lone word with a capital heads a column, as "Keywords" does, and is no verb.
    is_heading = len(words) == 1 and words[0] != first
    if first.endswith("s") and not first.endswith(("ss", "us", "sis")) and not is_heading:
        return " ".join([first if first in ("has", "is") else words[0], *words[1:]])
    if words[-1] in _PREPOSITIONS or first == "in":
        return " ".join(["is", *words])
    if len(words) == 1 and first.endswith(("ied", "ted", "ked", "hed")):
        return f"is {words[0]} to"
    return " ".join(["has", *words])
