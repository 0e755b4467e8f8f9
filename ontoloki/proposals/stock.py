"""What the ontology says of its classes already, as arrays to learn from.

A restriction is a *shape* with a *filler* in its hole. Most shapes are `p some _`. In a nested
one the hole is where the rarest class stood, so that `has_part some (size and inheres_in some _)`
is one shape for every organ. The number after the last class stands for owl:Thing, as the genus
of a definition that has none and as the filler of a shape without a hole.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.memo import Memo
from ontoloki.expressions.model import (
    EVERYTHING,
    And,
    Expression,
    Named,
    Some,
    Value,
    canonical,
    conjuncts,
    substituted,
    walk,
)
from ontoloki.kb.cells import Cells
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Flags, distinct, holds_at, pairs_of, relation
from ontoloki.kb.restrictions import Restrictions
from ontoloki.proposals.arrays import Ints, are_first, find

HOLE = Named("_")

_DEFINING, _STATED, _SHARED = range(3)
_Said = tuple[int, int, Expression]
"""A class, in which of those ways it has a restriction, and the restriction."""


class Stock:
    """A *key* is one number for a class, a shape and a filler; keys sort in that order."""

    def __init__(
        self,
        kb: KnowledgeBase,
        restrictions: Restrictions,
        shared: Iterable[tuple[str, Expression]] = (),
        excluded: Collection[str] = (),
    ) -> None:
        """`shared` holds the restrictions that a class's rule finds in its subclasses, and
        `excluded` the properties to do without."""
        self.taxonomy, self._closure = restrictions.taxonomy, restrictions.closure
        self._properties = kb.properties
        self._is_allowed: Memo[str, bool] = Memo(
            lambda name: kb.properties.is_feature(name) and name not in excluded
        )
        self.thing, self.size = len(self.taxonomy), len(self.taxonomy) + 1
        self.is_a = self._with_thing(self.taxonomy.is_a)
        self.ancestors = self._with_thing(self.taxonomy.ancestors)
        self.is_defined = np.zeros(self.size, dtype=bool)
        self.genus = np.full(self.size, -1)
        """-1 for a class with no definition, or one with several classes in it."""
        self.differentia_count = np.zeros(self.size, dtype=np.int64)

        said = [*self._read(kb), *((self.taxonomy.numbers[i], _SHARED, part) for i, part in shared)]
        self.shapes, codes = self._numbered(said)
        self.span = max(len(self.shapes), 1) * self.size
        """A key is its class times this, plus its restriction."""
        rows = [(owner * self.span + codes[p], how) for owner, how, p in said if p in codes]
        keys, how = np.array(rows, dtype=np.int64).reshape(-1, 2).T
        self.own = distinct(keys[how != _SHARED])
        self.defining = distinct(keys[how == _DEFINING])
        self.shared = distinct(keys[how == _SHARED])

    def key(self, owners: Ints, shapes: Ints, fillers: Ints) -> Ints:
        return owners.astype(np.int64) * self.span + shapes.astype(np.int64) * self.size + fillers

    def moved(self, keys: Ints, owners: Ints) -> Ints:
        """The same restrictions, said of other classes."""
        return owners.astype(np.int64) * self.span + keys % self.span

    def parts(self, keys: Ints) -> tuple[Ints, Ints, Ints]:
        """The classes, shapes and fillers."""
        owners, restrictions = np.divmod(keys, self.span)
        return owners, *np.divmod(restrictions, self.size)

    def named(self, number: int) -> Named:
        return EVERYTHING if number == self.thing else Named(self.taxonomy.iris[number])

    def expression(self, key: int) -> Expression:
        shape, filler = divmod(key % self.span, self.size)
        return substituted(self.shapes[shape], {HOLE: self.named(filler)})

    def is_below(self, lower: Ints, upper: Ints) -> Flags:
        """Or the same."""
        return Cells(self.ancestors)(lower, upper) | (upper == self.thing)

    def holds(self, keys: Ints) -> Flags:
        """Whether each class has its restriction, be it stated, inherited or implied."""
        owners, shapes, fillers = self.parts(keys)
        columns = find(self._columns, self._roles[shapes] * self._width + fillers)
        asked = (columns >= 0) & (owners < self.thing)
        held = find(self.own, keys) >= 0
        held[asked] |= Cells(self._closure.held)(owners[asked], columns[asked])
        return held

    def implies(self, lower: Ints, upper: Ints) -> Flags:
        """Whether each shape is the other, or has a property below the other's."""
        return holds_at(self._shapes_above, lower, upper)

    @cached_property
    def _shapes_above(self) -> csr_array:
        numbers = {shape: number for number, shape in enumerate(self.shapes)}
        pairs = [(number, number) for number in numbers.values()]
        for shape, number in numbers.items():
            if type(shape) is Some:
                roles = self._properties.above(shape.property)
                pairs += [(number, numbers.get(Some(p, shape.filler, i), -1)) for p, i in roles]
        lower, upper = np.array(pairs).T
        return relation(lower, upper, (len(numbers), len(numbers)))

    @cached_property
    def descendant_counts(self) -> Ints:
        return np.bincount(self.ancestors.indices, minlength=self.size)

    @cached_property
    def sources(self) -> Ints:
        """For each class, a number for the ontology that its IRI is from.

        That tells namesakes apart, and the kind of a class that is imported without its parents.
        """
        numbers: dict[str, int] = {}
        stems = (iri.rstrip("0123456789") for iri in (*self.taxonomy.iris, ""))
        spaces = (s if s.endswith("_") else s[: max(s.rfind("#"), s.rfind("/"))] for s in stems)
        return np.array([numbers.setdefault(space, len(numbers)) for space in spaces])

    def kinds(self, least: int) -> Ints:
        """For each class, the smallest branch that it is in of at least this many classes."""
        below, above = pairs_of(self.ancestors)
        sizes = self.descendant_counts[above]
        # Where no branch is large enough, the largest will do.
        merit = np.where(sizes >= least, 2 * self.size - sizes, sizes)
        kinds = np.full(self.size, self.thing)
        is_best = merit == np.maximum.reduceat(merit, self.ancestors.indptr[:-2])[below]
        rows = np.flatnonzero(is_best)
        rows = rows[are_first(below[rows])]
        kinds[below[rows]] = above[rows]
        return kinds

    @cached_property
    def _width(self) -> int:
        return max(self.size, int(self._closure.filler_of.max(initial=0)) + 1)

    @cached_property
    def _columns(self) -> Ints:
        return self._closure.role_of.astype(np.int64) * self._width + self._closure.filler_of

    @cached_property
    def _roles(self) -> Ints:
        roles: dict[Expression, int] = {
            Some(p, HOLE, inverse): n for n, (p, inverse) in enumerate(self._closure.roles)
        }
        return np.array([roles.get(shape, -1) for shape in self.shapes], dtype=np.int64)

    def _with_thing(self, matrix: csr_array) -> csr_array:
        starts = np.append(matrix.indptr, matrix.indptr[-1])
        return csr_array((matrix.data, matrix.indices, starts), shape=(self.size, self.size))

    def _read(self, kb: KnowledgeBase) -> Iterator[_Said]:
        """Note each class's definition, and give all that is said of it beside its parents."""
        numbers = self.taxonomy.numbers
        for number, definition in kb.definitions.items():
            owner, parts = numbers[kb.taxonomy.iris[number]], conjuncts(definition)
            genera = [numbers.get(part.iri, -1) for part in parts if type(part) is Named]
            self.genus[owner] = -1 if len(genera) > 1 else [*genera, self.thing][0]
            self.differentia_count[owner] = len(parts) - len(genera)
            yield from ((owner, _DEFINING, part) for part in parts if type(part) is not Named)
        for iri, kind, expression in kb.axioms:
            if kind == "EquivalentTo":
                self.is_defined[numbers[iri]] = True
            elif kind == "SubClassOf":
                parts = conjuncts(expression)
                yield from ((numbers[iri], _STATED, p) for p in parts if type(p) is not Named)

    def _numbered(self, said: list[_Said]) -> tuple[list[Expression], dict[Expression, int]]:
        """The shapes, and the number of each restriction that is of use."""
        nested = (part for _, _, part in said if not _is_plain(part))
        uses = Counter(named for part in nested for named in walk(part) if type(named) is Named)
        parts = {part for _, _, part in said}
        split = {part: self._split(part, uses) for part in parts if self._is_usable(part)}
        shapes = sorted({shape for shape, _ in split.values()}, key=repr)
        position = {shape: number for number, shape in enumerate(shapes)}
        return shapes, {p: position[s] * self.size + filler for p, (s, filler) in split.items()}

    def _is_usable(self, part: Expression) -> bool:
        """Whether it is in OWL 2 EL, and names no class that is obsolete or owl:Thing."""
        match part:
            case Named(iri):
                return iri in self.taxonomy.numbers
            case Some(property, filler, False, 1):
                return self._is_allowed[property] and self._is_usable(filler)
            case Value(property, _, False):
                return self._is_allowed[property]
        return type(part) is And and all(map(self._is_usable, part.operands))

    def _split(self, restriction: Expression, uses: Counter[Named]) -> tuple[Expression, int]:
        if type(restriction) is Some and type(restriction.filler) is Named:
            return Some(restriction.property, HOLE), self.taxonomy.numbers[restriction.filler.iri]
        named = [part for part in walk(restriction) if type(part) is Named]
        if not named:
            return restriction, self.thing
        rarest = min(named, key=lambda part: (uses[part], part.iri))
        shape = canonical(substituted(restriction, {rarest: HOLE}))
        return shape, self.taxonomy.numbers[rarest.iri]


def _is_plain(restriction: Expression) -> bool:
    return type(restriction) is Some and type(restriction.filler) is Named
