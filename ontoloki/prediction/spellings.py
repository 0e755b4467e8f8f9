"""Let the values that rules test match a new input that spells or types them another way.

A table's column is typed by what it holds. So "yes" is text where the column also had "maybe", and
a truth value in a later table that has none; and "Red" has no commoner "red" to be read as.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.sparse import hstack

from ontoloki.base.vocabulary import Literal
from ontoloki.expressions.model import Expression, Value, walk
from ontoloki.kb.model import Attribute, KnowledgeBase
from ontoloki.kb.relations import relation
from ontoloki.read.tables.cells import usual_spellings
from ontoloki.read.tables.datatypes import AmbiguousCellError, Values, type_columns


def respelt(kb: KnowledgeBase, rules: Iterable[Expression]) -> tuple[KnowledgeBase, list[str]]:
    """Where no node has a tested value, give it to those with a variant. Also list the variants."""
    tested: dict[str, set[Literal]] = defaultdict(set)
    for part in (part for rule in rules for part in walk(rule)):
        if isinstance(part, Value) and isinstance(part.value, Literal):
            tested[part.property].add(part.value)
    attributes, changes = dict(kb.attributes), []
    for property in sorted(tested.keys() & attributes.keys()):
        attribute = attributes[property]
        absent = sorted(tested[property].difference(attribute.literals))
        # Values that the rules tell apart are no variants of each other.
        spare = [
            (n, one) for n, one in enumerate(attribute.literals) if one not in tested[property]
        ]
        if pairs := _variants(absent, spare):
            changes += [
                f"{attribute.literals[n].lexical} as {absent[at].lexical}" for n, at in pairs
            ]
            variants, values = np.array(pairs).T
            means = relation(variants, values, (len(attribute.literals), len(absent)))
            attributes[property] = Attribute(
                literals=[*attribute.literals, *absent],
                holders=hstack([attribute.holders, attribute.holders @ means], format="csr"),
                magnitudes=np.append(attribute.magnitudes, np.full(len(absent), np.nan)),
            )
    return replace(kb, attributes=attributes), changes


def _variants(absent: list[Literal], spare: list[tuple[int, Literal]]) -> list[tuple[int, int]]:
    """The number of each spare value that stands for an absent one, with the position of that."""
    positions = {text: at for at, literal in enumerate(absent) for text in _readings(literal)}
    usual = usual_spellings([*positions, *(one.lexical for _, one in spare)]) if absent else {}
    texts = (
        (n, one.lexical if one.lexical in positions else usual.get(one.lexical)) for n, one in spare
    )
    return [(n, positions[text]) for n, text in texts if text in positions]


def _readings(literal: Literal) -> list[str]:
    """Its text, and what a table would make of a column of just that."""
    column = Values("", [literal.lexical] if literal.lexical else [])
    with suppress(AmbiguousCellError):
        type_columns([column], "CSV")
    return [literal.lexical, *(each.lexical for each in column.literals.values() if each)]
