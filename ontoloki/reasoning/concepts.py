"""Number class expressions, and break them up into the facts that the rules work on.

An expression has two concepts. One is *given*: it implies the expression. The other is *sought*:
the expression implies it. Keeping them apart spares taking to pieces what was just put together.
What EL cannot look into, such as a count, matches only itself.
"""

from collections.abc import Hashable, Sequence
from functools import reduce

import numpy as np

from ontoloki.base import vocabulary
from ontoloki.expressions.model import (
    And,
    Expression,
    Named,
    Not,
    Or,
    Some,
    Value,
    canonical,
    conjuncts,
)
from ontoloki.reasoning.axioms import IDENTICAL, Axiom
from ontoloki.reasoning.roles import ANY, Roles
from ontoloki.reasoning.rules import BELOW, BOTH, FILLER, IMPLIES, KINDS, LINK, SOUGHT, Table

THING, NOTHING, FIRST_CLASS = range(3)

Sizes = tuple[int, int, int, int]


class Concepts:
    def __init__(self, classes: Sequence[str], roles: Roles) -> None:
        names = (vocabulary.THING, vocabulary.NOTHING, *classes)
        self.numbers: dict[Hashable, int] = dict(zip(names, range(len(names)), strict=True))
        """By IRI, or by whatever else makes a concept the one that it is."""
        self.roles = dict(roles.numbers)
        self.given_concepts: dict[Expression, int] = {}
        self._sought: dict[Expression, int] = {}
        self._role_axioms = roles
        self._structure = [ANY * KINDS + SOUGHT, NOTHING, NOTHING, 0]
        self._starts: list[int] = []

    def mark(self) -> Sizes:
        return len(self.numbers), len(self.roles), len(self.given_concepts), len(self._sought)

    def forget(self, mark: Sizes) -> None:
        tables: list[dict] = [self.numbers, self.roles, self.given_concepts, self._sought]
        for table, size in zip(tables, mark, strict=True):
            while len(table) > size:
                table.popitem()
        self._structure, self._starts = [], []

    def take_facts(self) -> Table:
        """Those gathered since the last call. Classes come last, to find the rules all there."""
        facts = np.array(self._structure + self._starts, dtype=np.int32).reshape(-1, 4)
        self._structure, self._starts = [], []
        return facts

    def state(self, axiom: Axiom) -> None:
        for left, right, _ in axiom.inclusions():
            self._imply(self.sought(left), right)

    def examined(self, expression: Expression) -> int:
        """The given concept, about which all that follows is to be found."""
        concept = self.given(expression)
        self._starts += (BELOW, concept, concept, 0, BELOW, concept, THING, 0)
        return concept

    def given(self, expression: Expression) -> int:
        if type(expression) is Named:
            return self._number(expression.iri)
        if (concept := self.given_concepts.get(expression)) is None:
            concept = self.given_concepts[expression] = self._give(expression)
        return concept

    def sought(self, expression: Expression) -> int:
        if type(expression) is Named:
            return self._number(expression.iri)
        if (concept := self._sought.get(expression)) is None:
            concept = self._sought[expression] = self._seek(expression)
        return concept

    def _give(self, expression: Expression) -> int:
        if type(expression) is And:
            concept = self._number((expression,))
            self._imply(concept, expression)
        elif link := self._as_link(expression):
            (role, filler), concept = link, self._number((expression,))
            target = self.examined(filler)
            self._structure += (role * KINDS + LINK, concept, target, role, FILLER, target, 0, 0)
        else:
            concept = self._number(canonical(expression))
            if type(expression) is Not:
                empty = self._both(concept, self.sought(expression.operand))
                self._structure += (IMPLIES, empty, NOTHING, 0)
            elif type(expression) is Some:
                self._imply(
                    concept, Some(expression.property, expression.filler, expression.inverse)
                )
        return concept

    def _seek(self, expression: Expression) -> int:
        if type(expression) is And:
            return reduce(self._both, sorted(map(self.sought, expression.operands)))
        if link := self._as_link(expression):
            role, filler, concept = link[0], self.sought(link[1]), self._number(expression)
            self._structure += (role * KINDS + SOUGHT, filler, concept, 0)
            for transitive in self._role_axioms.unjoined_below(role):
                far = concept if transitive == role else self._number((SOUGHT, transitive, filler))
                label = transitive * KINDS + SOUGHT
                self._structure += (label, filler, far, 0, label, far, far, 0)
                self._structure += (IMPLIES, far, concept, 0) * (far != concept)
            if role in self._role_axioms.reflexive:
                self._structure += (IMPLIES, filler, concept, 0)
            return concept
        concept = self._number(canonical(expression))
        if type(expression) is Or:
            for alternative in [self.sought(operand) for operand in expression.operands]:
                self._structure += (IMPLIES, alternative, concept, 0)
        return concept

    def _as_link(self, expression: Expression) -> tuple[int, Expression] | None:
        if type(expression) is Some and expression.at_least == 1:
            filler = expression.filler
        elif type(expression) is Value and expression.property != IDENTICAL:
            filler = Value(IDENTICAL, expression.value)
        else:
            return None
        role = (expression.property,) if expression.inverse else expression.property
        return self.roles.setdefault(role, len(self.roles)), filler

    def _imply(self, concept: int, expression: Expression) -> None:
        for part in conjuncts(expression):
            implied = self.given(part)
            self._structure += (IMPLIES, concept, implied, 0)

    def _both(self, one: int, other: int) -> int:
        concept = self._number((min(one, other), max(one, other)))
        self._structure += (BOTH, one, other, concept, BOTH, other, one, concept)
        return concept

    def _number(self, key: Hashable) -> int:
        return self.numbers.setdefault(key, len(self.numbers))
