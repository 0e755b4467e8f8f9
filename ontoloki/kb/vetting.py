"""Try axioms on the ontology, to learn whether they would harm it and what they would add."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ontoloki.base.wording import counted
from ontoloki.expressions.model import Expression, Named, Some, all_of, conjuncts, walk
from ontoloki.kb.axioms import UNREADABLE
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers
from ontoloki.kb.taxonomy import row_of
from ontoloki.reasoning.axioms import Axiom
from ontoloki.reasoning.facts import TooManyFactsError
from ontoloki.reasoning.reasoner import Conclusions, Mark

_FREE_STEPS = 5_000_000
"""All the proposals for GO take 400,000."""


class Outcome(NamedTuple):
    harm: str | None = None
    """Reads on from "It would", such as "make T cell (CL:0000084) unsatisfiable"."""
    entails: tuple[tuple[str, str], ...] = ()
    """The direct is_a links that it adds, as child and parent."""
    is_known: bool = False
    """Whether it follows already."""


class Vetting:
    """A `with` block in which the reasoner also holds the axioms that were accepted.

    More axioms only ever add conclusions. So any of the accepted ones, and any that are weaker,
    are harmless too, in whatever selection a curator takes them.
    """

    def __init__(self, kb: KnowledgeBase, *, lists_links: bool = True) -> None:
        """Without `lists_links`, `Outcome.entails` stays empty, which halves the time."""
        self._kb, self._reasoner, self._lists_links = kb, kb.reasoner, lists_links
        self._start: Mark | None = None
        self._last_step = 0
        self._defined = {
            iri
            for iri, kind, definition in kb.axioms
            if kind == "EquivalentTo" and not isinstance(definition, Named)
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._start:
            self._reasoner.take_back(self._start)

    def attempt(self, axiom: Axiom) -> Outcome:
        """What it would do, together with those accepted so far."""
        return self._tried(axiom, keep=False)

    def accept(self, axiom: Axiom) -> Outcome:
        """The same, and it counts from now on unless it does harm."""
        return self._tried(axiom, keep=True)

    def assume(self, axioms: Iterable[Axiom]) -> None:
        """Count these from now on, which are known to be harmless together."""
        if axioms := list(axioms):
            self._mark()
            self._reasoner.assume(axioms)

    @property
    def is_spent(self) -> bool:
        """Whether the trials have taken much more work than the ontology itself.

        One axiom can bear on most classes, so to try one for each class may take their square.
        """
        return self._start is not None and self._reasoner.steps > self._last_step

    def is_defined(self, expression: Expression) -> bool:
        return isinstance(expression, Named) and expression.iri in self._defined

    def _mark(self) -> Mark:
        mark = self._reasoner.mark()
        if self._start is None:
            self._start, self._last_step = mark, self._reasoner.steps + _FREE_STEPS + mark[0]
        return mark

    def _tried(self, axiom: Axiom, *, keep: bool) -> Outcome:
        mark, outcome = None, Outcome("draw more conclusions than the reasoner can hold")
        try:
            mark = self._mark()
            outcome = self._outcome(axiom, mark)
        except TooManyFactsError:
            pass
        if keep and not outcome.harm:
            if axiom.both_ways and isinstance(axiom.left, Named):
                self._defined.add(axiom.left.iri)
        elif mark:
            self._reasoner.take_back(mark)
        return outcome

    def _outcome(self, axiom: Axiom, mark: Mark) -> Outcome:
        reasoner = self._reasoner
        # That a definition suffices is seldom known, and is much the cheaper half to ask about.
        if all(reasoner.entails(left, right) for left, right, _ in axiom.inclusions()[::-1]):
            return Outcome(is_known=True)
        if axiom.both_ways and isinstance(axiom.left, Named) and self.is_defined(axiom.left):
            return Outcome(f"give {self._kb.names.describe(axiom.left.iri)} a second definition")
        if misused := next(self._out_of_range(axiom.right), None):
            return Outcome(f"break the range of {self._kb.names.describe(misused)}")
        reasoner.assume([axiom])
        found = reasoner.conclusions(since=mark)
        if harm := self._harm(found):
            return Outcome(harm)
        links = self._direct(*found.below) if self._lists_links else ()
        return Outcome(entails=tuple(sorted(links)))

    def _out_of_range(self, expression: Expression) -> Iterator[str]:
        """Later releases of ELK heed ranges, and would find the class unsatisfiable."""
        for part in conjuncts(expression):
            if isinstance(part, Some):
                roles = self._kb.properties.above(part.property, part.inverse)
                ranges = [kind for role in sorted(roles) for kind in self._ranges.get(role, ())]
                if ranges and not self._reasoner.is_satisfiable(all_of([part.filler, *ranges])):
                    yield part.property
                yield from self._out_of_range(part.filler)

    @cached_property
    def _ranges(self) -> dict[tuple[str, bool], list[Expression]]:
        ranges: dict[tuple[str, bool], list[Expression]] = {}
        for property, kind in self._reasoner.ranges:
            if UNREADABLE not in walk(kind):
                ranges.setdefault((property, False), []).append(kind)
        return ranges

    def _harm(self, found: Conclusions) -> str | None:
        def name(position: int) -> str:
            return self._kb.names.describe(self._reasoner.classes[position])

        if len(empty := found.unsatisfiable):
            others = f" and {counted(len(empty) - 1, 'other class')}" if len(empty) > 1 else ""
            return f"make {name(empty[0])}{others} unsatisfiable"
        if len(found.universal):
            return f"put everything in {name(found.universal[0])}"
        lower, upper = found.below
        if len(lower) and (is_mutual := self._reasoner.are_below(upper, lower)).any():
            pairs = np.sort(np.column_stack((lower, upper))[is_mutual], axis=1).tolist()
            return "make {} the same class as {}".format(*map(name, min(pairs)))
        return None

    def _direct(self, lower: Numbers, upper: Numbers) -> Iterator[tuple[str, str]]:
        reasoner, taxonomy = self._reasoner, self._kb.taxonomy
        classes, iris = reasoner.classes, taxonomy.iris
        gains: dict[int, dict[int, int]] = {}
        positions: dict[int, int] = {}
        for child, parent in zip(lower.tolist(), upper.tolist(), strict=True):
            if classes[child] in taxonomy.numbers and classes[parent] in taxonomy.numbers:
                positions[number := taxonomy.numbers[classes[child]]] = child
                own = gains.setdefault(number, {})
                own[taxonomy.numbers[classes[parent]]] = parent
        for child, own in gains.items():
            inherited = (gains.get(parent, ()) for parent in row_of(taxonomy.is_a, child).tolist())
            if candidates := list(set(own).difference(*inherited)):
                above = reasoner.ancestors(positions[child])
                parents = [own[parent] for parent in candidates]
                is_between = reasoner.are_below(above[:, None], [positions[child], *parents])
                rows, columns = (is_between[:, 1:] & ~is_between[:, :1]).nonzero()
                is_lower = ~reasoner.are_below(np.take(parents, columns), above[rows])
                indirect = set(columns[is_lower].tolist())
                yield from (
                    (iris[child], iris[p]) for n, p in enumerate(candidates) if n not in indirect
                )
