"""Which properties a rule may name: those that the data states, less those that are excluded.

An ontology can make a fact hold under many names, through equivalent properties and
superproperties. A curator would not recognise a rule about a name that the data never uses.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.properties import Role

LEAST_STATED_SHARE = 0.02
"""Of a superproperty's facts. With fewer of its own, it only renames those of its subproperties."""


class Predicates(NamedTuple):
    kept: frozenset[str]
    notices: tuple[Notice, ...]


def predicates_of(kb: KnowledgeBase, excluded_names: Collection[str]) -> Predicates:
    excluded, related = _excluded(kb, excluded_names)
    facts: Counter[str] = Counter()
    for name, count in kb.properties.stated.items():
        facts.update({upper: count for upper, _ in kb.properties.above(name)})
    candidates = {*kb.links, *kb.attributes} - excluded
    kept = frozenset(name for name in candidates if _is_own_name(kb, name, facts[name]))
    renaming = [
        name
        for name in sorted(candidates - kept)
        if name in kb.properties.stated and kept.isdisjoint(dict(_synonyms(kb, name)))
    ]
    remarks = {
        "further properties left out, since they share facts with an excluded one": related,
        "properties left out of rules, since nearly all their facts are a subproperty's": renaming,
    }
    return Predicates(kept, tuple(_notices(kb, remarks)))


def _notices(kb: KnowledgeBase, remarks: dict[str, list[str]]) -> Iterator[Notice]:
    for message, names in remarks.items():
        if names:
            examples = tuple(map(kb.names.describe, names[:5]))
            yield Notice(kind="info", count=len(names), message=message, examples=examples)


def _synonyms(kb: KnowledgeBase, property: str) -> set[Role]:
    """The property itself, and those that are equivalent or inverse to it."""
    above = kb.properties.above
    return {role for role in above(property) if (property, False) in above(*role)}


def _is_own_name(kb: KnowledgeBase, property: str, facts: int) -> bool:
    """Whether it is the name under which the data states a fair part of its facts."""
    properties, stated, synonyms = kb.properties, kb.properties.stated, _synonyms(kb, property)
    forward = [name for name, inverse in sorted(synonyms) if not inverse]
    if property != max(forward, key=lambda name: stated.get(name, 0)):
        return False
    # A declared inverse reads better than `inverse p`, and a transitive property links new pairs.
    if any(name in properties.transitive for name, _ in synonyms):
        return True
    return sum(stated.get(name, 0) for name in dict(synonyms)) > LEAST_STATED_SHARE * facts


def _excluded(kb: KnowledgeBase, names: Collection[str]) -> tuple[set[str], list[str]]:
    """What these names exclude; and of that, the inverses, subproperties and superproperties."""
    properties = {*kb.links, *kb.attributes}
    resolver = Resolver(kb.names, properties | kb.properties.annotating, "property")
    named = set(map(resolver.resolve, names))

    def above(property: str) -> set[str]:
        return {upper for upper, _ in kb.properties.above(property)}

    below = named | {property for property in properties if above(property) & named}
    excluded = set().union(*map(above, below))
    return excluded, sorted((excluded & properties) - named)
