"""What follows from an ontology in OWL 2 EL, and what would if it had one more axiom."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ontoloki.expressions.model import (
    EVERYTHING,
    NO_INSTANCE,
    Expression,
    Named,
    Not,
    Some,
    Value,
    walk,
)
from ontoloki.reasoning.axioms import Axiom, RoleAxiom
from ontoloki.reasoning.concepts import FIRST_CLASS, NOTHING, THING, Concepts, Sizes
from ontoloki.reasoning.facts import Facts, Numbers, Pairs, TooManyFactsError, fact_rows
from ontoloki.reasoning.justification import Justifier
from ontoloki.reasoning.paths import Paths, paths_in
from ontoloki.reasoning.roles import Roles
from ontoloki.reasoning.rules import BELOW, IGNORED, IMPLIES, KINDS, LABEL, LINK, Table, X, Y

Mark = tuple[int, Sizes]
"""How much the reasoner knew at some time."""

_STATED_LINK = KINDS + IMPLIES
"""Has a label of its own, so as not to be taken for a genus that says the same."""
_PROBES = 2000
_NO_LINKS = (np.empty(0, dtype=np.int32),) * 2


class Conclusions(NamedTuple):
    """About classes, by their positions."""

    unsatisfiable: Numbers
    below: Pairs
    """Each satisfiable class with each other class that it is below."""
    universal: Numbers
    """The classes that everything belongs to."""


class Reasoner:
    """Works nothing out before the first question. One thread at a time may ask."""

    def __init__(
        self,
        classes: Sequence[str] = (),
        links: Pairs = _NO_LINKS,
        axioms: Sequence[Axiom] = (),
        role_axioms: Sequence[RoleAxiom] = (),
        ranges: Sequence[tuple[str, Expression]] = (),
    ) -> None:
        """`links` are positions in `classes`, of which the first is stated below the second."""
        self.classes, self.links = classes, links
        self.axioms, self.role_axioms, self.ranges = axioms, role_axioms, ranges
        self._is_too_large = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Reasoner, (self.classes, self.links, self.axioms, self.role_axioms, self.ranges)

    @cached_property
    def can_infer(self) -> bool:
        """Whether more might follow about the classes than that links are transitive."""
        linked = False
        waiting = []
        for left, right, both_ways in self.axioms:
            if type(left) is Some and not both_ways:
                waiting.append(left)
            elif both_ways or type(left) is not Named or left == EVERYTHING:
                return True
            else:
                linked |= type(right) is not Named
            if any(type(part) is Not or part == NO_INSTANCE for part in walk(right)):
                return True
        return bool(waiting) and (linked or any(not path for path, _ in self.role_axioms))

    def entails(self, lower: Expression, upper: Expression) -> bool:
        with self.supposing():
            concept, sought = self._concepts.examined(lower), self._concepts.sought(upper)
            return bool(self._settled().find(BELOW, concept, (sought, NOTHING)).any())

    def is_satisfiable(self, expression: Expression) -> bool:
        return not self.entails(expression, NO_INSTANCE)

    def above(self, expression: Expression) -> set[str]:
        """The classes that a satisfiable expression is below, or the same as."""
        with self.supposing():
            concept = self._concepts.examined(expression)
            return self._named(self._settled().above(concept))

    def why(self, lower: Expression, upper: Expression) -> tuple[Axiom | RoleAxiom, ...]:
        """Stated axioms that entail this, of which none can be spared. Empty if none do."""
        return self._justifier.why(Axiom(lower, upper))

    @contextmanager
    def supposing(self, axioms: Iterable[Axiom] = ()) -> Iterator[None]:
        """Answer as if these were stated too. At the end, take back all that was assumed."""
        mark = self.mark()
        try:
            self.assume(axioms)
            yield
        finally:
            self.take_back(mark)

    def assume(self, axioms: Iterable[Axiom]) -> None:
        for axiom in axioms:
            self._concepts.state(axiom)
        self._settled()

    def mark(self) -> Mark:
        return len(self._facts), self._concepts.mark()

    def take_back(self, mark: Mark) -> None:
        self._facts.forget(mark[0])
        self._concepts.forget(mark[1])

    def conclusions(self, since: Mark | None = None) -> Conclusions:
        """All of them, or those drawn since a mark."""
        facts = self._facts.since(since[0] if since else 1)
        end = FIRST_CLASS + len(self.classes)
        facts = facts[(facts[:, LABEL] == BELOW) & (facts[:, Y] < end) & (facts[:, X] < end)]
        lower, upper = facts[:, X] - FIRST_CLASS, facts[:, Y] - FIRST_CLASS
        kept = (lower >= 0) & (upper >= 0) & (lower != upper)
        kept[kept] = self._facts.find(BELOW, facts[kept, X], NOTHING) == 0
        return Conclusions(
            unsatisfiable=np.sort(lower[(lower >= 0) & (facts[:, Y] == NOTHING)]),
            below=(lower[kept], upper[kept]),
            universal=np.sort(upper[(upper >= 0) & (facts[:, X] == THING)]),
        )

    def positions(self, iris: Iterable[str]) -> Numbers:
        numbers = self._concepts.numbers
        return np.array([numbers[iri] for iri in iris], dtype=np.int32) - FIRST_CLASS

    def are_below(self, lower: ArrayLike, upper: ArrayLike) -> NDArray[np.bool_]:
        """For pairs of satisfiable classes, by position."""
        return self._facts.find(BELOW, np.add(lower, FIRST_CLASS), np.add(upper, FIRST_CLASS)) > 0

    def ancestors(self, position: int) -> Numbers:
        """The positions of a satisfiable class and of all above it."""
        found = np.array(self._facts.above(position + FIRST_CLASS), dtype=np.int32) - FIRST_CLASS
        return found[(found >= 0) & (found < len(self.classes))]

    def are_redundant(self, lower: Numbers, upper: Numbers) -> NDArray[np.bool_]:
        """For each stated link, whether the child's other axioms put it below the parent too.

        The link still counts for other classes, so it can seem redundant where the child is
        related to a kind of itself. One that is not redundant by this test certainly is not.
        """
        facts, first = self._facts, len(self._concepts.numbers)
        facts.allow_concepts(first + _PROBES)
        found = np.zeros(len(lower), dtype=bool)
        for start in range(0, len(lower), _PROBES):
            batch = slice(start, start + _PROBES)
            children, parents = lower[batch] + FIRST_CLASS, upper[batch] + FIRST_CLASS
            probes = first + np.arange(len(children))
            with self.supposing():
                facts.heads[probes, IGNORED] = facts.find(_STATED_LINK, children, parents)
                try:
                    facts.add(_starting(probes, children))
                finally:
                    facts.heads[probes, IGNORED] = 0
                found[batch] = facts.find(BELOW, probes, parents) > 0
        return found

    def paths(self, restrictions: Sequence[Some | Value]) -> Paths:
        """What leads on from these distinct restrictions, by transitivity and by chains."""
        with self.supposing():
            starts = [self._concepts.given(restriction) for restriction in restrictions]
            return paths_in(self._settled(), self._concepts, self.roles, starts)

    @property
    def steps(self) -> int:
        """The work done so far."""
        return self._facts.steps

    @cached_property
    def roles(self) -> Roles:
        return Roles(self.role_axioms)

    @cached_property
    def _state(self) -> tuple[Concepts, Facts]:
        if self._is_too_large:
            raise TooManyFactsError
        concepts, facts = Concepts(self.classes, self.roles), Facts(self.roles.tables)
        for axiom in self.axioms:
            concepts.state(axiom)
        classes = np.arange(FIRST_CLASS + len(self.classes))
        links = fact_rows(_STATED_LINK, *(side + FIRST_CLASS for side in self.links))
        facts.allow_concepts(len(concepts.numbers))
        seeds = np.concatenate((links, concepts.take_facts(), _starting(classes, classes)))
        try:
            facts.add(_from_the_top(seeds, len(concepts.numbers)))
        except TooManyFactsError:
            self._is_too_large = True
            raise
        return concepts, facts

    @property
    def _concepts(self) -> Concepts:
        return self._state[0]

    @property
    def _facts(self) -> Facts:
        return self._state[1]

    @cached_property
    def _justifier(self) -> Justifier:
        named = [Named(iri) for iri in self.classes]
        links = zip(*(side.tolist() for side in self.links), strict=True)
        stated = [Axiom(named[lower], named[upper]) for lower, upper in links]
        return Justifier([*stated, *self.axioms], self.role_axioms)

    def _settled(self) -> Facts:
        concepts, facts = self._state
        if len(seeds := concepts.take_facts()):
            facts.allow_concepts(len(concepts.numbers))
            facts.add(seeds)
        return facts

    def _named(self, concepts: Iterable[int]) -> set[str]:
        classes, end = self.classes, FIRST_CLASS + len(self.classes)
        return {classes[c - FIRST_CLASS] for c in concepts if FIRST_CLASS <= c < end}


def _from_the_top(seeds: Table, size: int) -> Table:
    """With the concepts started last, and after their parents and fillers. That only saves time."""
    kinds = seeds[:, LABEL] % KINDS
    steps = seeds[(kinds == IMPLIES) | (kinds == LINK)]
    graph = csr_array((np.ones(len(steps), dtype=bool), (steps[:, X], steps[:, Y])), (size, size))
    # A component is numbered after all that it leads to.
    ranks = connected_components(graph, connection="strong")[1]
    return seeds[np.where(kinds == BELOW, ranks[seeds[:, X]], -1).argsort(kind="stable")]


def _starting(concepts: NDArray[np.integer], below: NDArray[np.integer]) -> Table:
    """The facts from which all that is above each concept follows."""
    uppers = np.column_stack((below, np.full_like(below, THING)))
    return fact_rows(BELOW, np.repeat(concepts, 2), uppers.ravel())
