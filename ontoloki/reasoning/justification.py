"""Find stated axioms that are enough for a conclusion, and that are all needed for it.

The rules keep no record of how they got somewhere, since that would depend on the order of the
input. The axioms within reach of the question are put in a fixed order instead, nearest first,
and searched by halving.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from ontoloki.base.vocabulary import THING
from ontoloki.expressions.model import (
    And,
    Expression,
    Not,
    Or,
    Some,
    canonical,
    mentioned_iris,
)
from ontoloki.reasoning.axioms import IDENTICAL, Axiom, RoleAxiom
from ontoloki.reasoning.concepts import NOTHING, Concepts
from ontoloki.reasoning.facts import Facts
from ontoloki.reasoning.roles import Roles
from ontoloki.reasoning.rules import BELOW

_Item = TypeVar("_Item")


class Justifier:
    def __init__(self, axioms: Iterable[Axiom], role_axioms: Sequence[RoleAxiom]) -> None:
        self._by_name: dict[str, list[Axiom | RoleAxiom]] = {}
        for axiom in axioms:
            for left, _, _ in axiom.inclusions():
                for name in set(mentioned_iris(left)):
                    self._by_name.setdefault(name, []).append(axiom)
        for role_axiom in role_axioms:
            for name in role_axiom.path or (THING,):
                self._by_name.setdefault(name, []).append(role_axiom)

    def why(self, conclusion: Axiom) -> tuple[Axiom | RoleAxiom, ...]:
        near = self._within_reach(conclusion.left)
        axioms = [axiom for axiom in near if isinstance(axiom, Axiom)]
        role_axioms = [axiom for axiom in near if isinstance(axiom, RoleAxiom)]
        roles = Roles(role_axioms)
        if not _follows(conclusion, axioms, roles):
            return ()
        kept = list(needed(axioms, lambda some: _follows(conclusion, some, roles)))
        about_roles = needed(role_axioms, lambda some: _follows(conclusion, kept, Roles(some)))
        return *reversed(kept), *about_roles

    def _within_reach(self, start: Expression) -> list[Axiom | RoleAxiom]:
        """The axioms whose left side can be made of the names that `start` leads to."""
        found: dict[Axiom | RoleAxiom, None] = {}
        reached: set[str] = set()
        fresh = {THING, IDENTICAL, *mentioned_iris(start)}
        while fresh:
            reached |= fresh
            candidates = {axiom for name in fresh for axiom in self._by_name.get(name, ())}
            layer = {_in_order(axiom) for axiom in candidates if _applies(axiom, reached)}
            layer.difference_update(found)
            found |= dict.fromkeys(sorted(layer, key=repr))
            fresh = {name for axiom in layer for name in _names(axiom)} - reached
        return list(found)


def _applies(axiom: Axiom | RoleAxiom, names: set[str]) -> bool:
    if isinstance(axiom, RoleAxiom):
        return names.issuperset(axiom.path)
    return any(can_hold(left, names) for left, _, _ in axiom.inclusions())


def can_hold(expression: Expression, names: set[str]) -> bool:
    """Whether the rules could conclude this, from axioms that give no names but these."""
    match expression:
        case And(operands):
            return all(can_hold(operand, names) for operand in operands)
        case Or(operands):
            return any(can_hold(operand, names) for operand in operands)
        case Some(property, filler):
            return property in names and can_hold(filler, names)
        case Not(operand):
            return not names.isdisjoint(mentioned_iris(operand))
    return names.issuperset(mentioned_iris(expression))


def _names(axiom: Axiom | RoleAxiom) -> Iterable[str]:
    if isinstance(axiom, RoleAxiom):
        return (axiom.implied,)
    return (name for _, right, _ in axiom.inclusions() for name in mentioned_iris(right))


def _in_order(axiom: Axiom | RoleAxiom) -> Axiom | RoleAxiom:
    if isinstance(axiom, RoleAxiom):
        return axiom
    return Axiom(canonical(axiom.left), canonical(axiom.right), axiom.both_ways)


def needed(items: Sequence[_Item], suffice: Callable[[list[_Item]], bool]) -> Iterator[_Item]:
    """Of items that suffice, some that do and that are all needed, the last first.

    The shortest start of the list that suffices ends in such an item.
    """
    found: list[_Item] = []
    end = len(items)
    while length := bisect_left(range(end), True, key=lambda n: suffice([*items[:n], *found])):
        end = length - 1
        found.append(items[end])
        yield items[end]


def _follows(conclusion: Axiom, axioms: Iterable[Axiom], roles: Roles) -> bool:
    concepts, facts = Concepts((), roles), Facts(roles.tables)
    for axiom in axioms:
        concepts.state(axiom)
    lower, upper = concepts.examined(conclusion.left), concepts.sought(conclusion.right)
    facts.allow_concepts(len(concepts.numbers))
    facts.add(concepts.take_facts())
    return bool(facts.find(BELOW, lower, (upper, NOTHING)).any())
