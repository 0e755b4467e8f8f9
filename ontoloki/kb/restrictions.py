"""What each class is said to have: its existential restrictions, and all that follow from them.

A restriction is a role and a *filler*. Fillers are numbered: the classes, owl:Thing, and then
the values, datatypes and nested expressions, which match only themselves.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from operator import add
from typing import TypeGuard

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.sparse import block_array, csc_array, csr_array, eye_array, hstack

from ontoloki.base.errors import InputError
from ontoloki.expressions.model import (
    EVERYTHING,
    Expression,
    Named,
    Range,
    Some,
    Value,
    canonical,
    conjuncts,
    mentioned_iris,
    walk,
)
from ontoloki.kb.axioms import UNREADABLE
from ontoloki.kb.properties import Properties, Role
from ontoloki.kb.relations import (
    Numbers,
    TooLargeError,
    handed_down,
    product,
    relation,
    tidy,
    without_cycles,
)
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.reasoning.axioms import IDENTICAL, Axiom
from ontoloki.reasoning.facts import TooManyFactsError
from ontoloki.reasoning.reasoner import Reasoner

Restriction = Some | Value | Range

MAX_HELD = 200_000_000
"""GO has under a million."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Closure:
    """Columns are the restrictions that some class has, by role and then by filler."""

    roles: list[Role]
    role_of: Numbers
    filler_of: Numbers
    own: csr_array
    """Classes by columns: what follows from a class's own axioms, whatever its ancestors have."""
    held: csr_array
    """Classes by columns: that, and what it inherits."""
    chains_followed: bool

    def without_repeats(self, columns: NDArray[np.intp]) -> NDArray[np.intp]:
        """Of columns with one filler that the same classes state, the first.

        Most are repeats where properties are many levels deep, as in the Relation Ontology.
        """
        own = self.own[:, columns].tocsc().sorted_indices()
        first: dict[tuple[int, bytes], int] = {}
        for column, span in zip(columns.tolist(), pairwise(own.indptr.tolist()), strict=True):
            key = self.filler_of.item(column), own.indices[slice(*span)].tobytes()
            first.setdefault(key, column)
        return np.array(list(first.values()), dtype=np.intp)


class Restrictions:
    """The restrictions of every class. What follows from them is worked out on first use."""

    def __init__(
        self,
        conditions: Iterable[tuple[int, Expression]],
        taxonomy: Taxonomy,
        axioms: Properties,
        reasoner: Reasoner,
    ) -> None:
        self.taxonomy = taxonomy
        """Numbers the rows and the fillers, even once a knowledge base is cut to a slim."""
        self._properties, self._reasoner = axioms, reasoner
        self._thing = len(taxonomy)
        held = [
            (owner, restriction)
            for owner, condition in conditions
            for restriction in _existentials(condition)
            if axioms.is_feature(restriction.property)
        ]
        self._forward = [
            (owner, restriction) for owner, restriction in held if _leads_on(restriction)
        ]
        stated = [(owner, *_split(restriction)) for owner, restriction in held]
        others = {shape for _, _, shape in stated if self._class_filler(shape) is None}
        self._others = sorted(others, key=repr)
        self._other_numbers = {shape: self._thing + 1 + i for i, shape in enumerate(self._others)}
        by_role: dict[Role, tuple[list[int], list[int]]] = {}
        for owner, role, shape in stated:
            owners, fillers = by_role.setdefault(role, ([], []))
            owners.append(owner)
            fillers.append(self._filler(shape))
        self._shape = self._thing, self._thing + 1 + len(others)
        self._stated = {role: relation(*by_role[role], self._shape) for role in sorted(by_role)}

    def mentioned(self) -> Iterator[str]:
        """The properties, and the fillers that are not classes."""
        yield from (name for role in self._stated for name, _ in self._properties.above(*role))
        for shape in self._others:
            yield from filter(None, mentioned_iris(shape))

    @cached_property
    def closure(self) -> Closure:
        try:
            return self._closure()
        except TooLargeError:
            raise InputError(
                f"the ontology implies too much: its classes have over {MAX_HELD:,} restrictions "
                "between them, counting those that follow from is_a and transitive properties"
            ) from None

    def _closure(self) -> Closure:
        general, chains_followed = self._generalisations(), True
        links = {role: product(stated, general, MAX_HELD) for role, stated in self._stated.items()}
        try:
            for property, reached in self._chained(general):
                links[property, False] = links.get((property, False), reached) + reached
                _check_size(links.values())
        except TooManyFactsError:
            chains_followed = False
        blocks = dict(sorted(self._passed_up(links).items()))
        _check_size(blocks.values())
        fillers = [_columns_in_use(block) for block in blocks.values()]
        empty = csr_array((self._thing, 0), dtype=bool)
        used = (block[:, columns] for block, columns in zip(blocks.values(), fillers, strict=True))
        own = tidy(hstack([empty, *used], format="csr"))
        return Closure(
            roles=list(blocks),
            role_of=np.repeat(np.arange(len(blocks), dtype=np.int32), list(map(len, fillers))),
            filler_of=np.concatenate([empty.indices, *fillers]),
            own=own,
            held=handed_down(self.taxonomy.parents, own, MAX_HELD),
            chains_followed=chains_followed,
        )

    def expression(self, column: int) -> Restriction:
        property, inverse = self.closure.roles[self.closure.role_of[column]]
        filler = int(self.closure.filler_of[column])
        if filler > self._thing:
            shape = replace(self._others[filler - self._thing - 1], property=property)
            return replace(shape, inverse=True) if inverse else shape
        named = EVERYTHING if filler == self._thing else Named(self.taxonomy.iris[filler])
        return Some(property, named, inverse)

    def holders(self, restriction: Restriction) -> Numbers:
        """The classes that have this restriction, their own or inherited, in order."""
        role, shape = _split(restriction)
        filler, held = self._filler(shape), self._by_column
        start, end = self._role_spans.get(role, (0, 0))
        column = start + int(self.closure.filler_of[start:end].searchsorted(filler))
        if column == end or self.closure.filler_of[column] != filler:
            return held.indices[:0]
        return held.indices[held.indptr[column] : held.indptr[column + 1]]

    @cached_property
    def _by_column(self) -> csc_array:
        return self.closure.held.tocsc()

    @cached_property
    def _role_spans(self) -> dict[Role, tuple[int, int]]:
        roles = self.closure.roles
        bounds = self.closure.role_of.searchsorted(np.arange(len(roles) + 1)).tolist()
        return {role: (bounds[i], bounds[i + 1]) for i, role in enumerate(roles)}

    def _class_filler(self, shape: Restriction) -> int | None:
        if not (isinstance(shape, Some) and isinstance(shape.filler, Named)) or shape.at_least > 1:
            return None
        # Of a filler that is obsolete, all that can be said is that it exists.
        is_class = shape.filler.iri in self.taxonomy.numbers
        return self.taxonomy.numbers[shape.filler.iri] if is_class else self._thing

    def _filler(self, shape: Restriction) -> int:
        number = self._class_filler(shape)
        return self._other_numbers.get(shape, -1) if number is None else number

    def _generalisations(self) -> csr_array:
        """Fillers by fillers: each with itself, and a class with its ancestors and owl:Thing."""
        classes, others = self._thing, len(self._others)
        thing = relation(np.arange(classes), np.zeros(classes), (classes, 1 + others))
        below = csr_array((1 + others, classes), dtype=bool)
        rest = eye_array(1 + others, dtype=bool, format="csr")
        return block_array([[self.taxonomy.ancestors, thing], [below, rest]], format="csr")

    def _passed_up(self, links: dict[Role, csr_array]) -> dict[Role, csr_array]:
        """With each restriction under every property above its own.

        Nothing is turned round: that every A has some B does not give every B an A.
        """
        gathered: dict[Role, list[csr_array]] = {}
        for role, matrix in links.items():
            for upper in self._properties.above(*role):
                if (upper == role or not upper[1]) and self._properties.is_feature(upper[0]):
                    gathered.setdefault(upper, []).append(matrix)
        return {role: reduce(add, matrices) for role, matrices in gathered.items()}

    def _chained(self, general: csr_array) -> Iterator[tuple[str, csr_array]]:
        """Properties, with classes by the fillers that paths through their own fillers imply."""
        reasoner, iris = self._reasoner, self.taxonomy.iris
        if not any(len(path) > 1 for path, _ in reasoner.role_axioms) or not self._forward:
            return
        numbers: dict[Some | Value, int] = {}
        columns = [
            numbers.setdefault(restriction, len(numbers)) for _, restriction in self._forward
        ]
        # The reasoner has not been told a thesaurus's facts, nor what a count implies.
        with reasoner.supposing(Axiom(Named(iris[n]), held) for n, held in self._forward):
            paths = reasoner.paths(list(numbers))
        shapes = (
            Value("", filler.value)
            if isinstance(filler, Value) and filler.property == IDENTICAL
            else Some("", canonical(filler))
            for filler in paths.fillers.values()
        )
        filler_of = np.full(paths.size, -1, dtype=np.int32)
        filler_of[list(paths.fillers)] = list(map(self._filler, shapes))
        starts, square = np.array(paths.starts)[columns], (paths.size, paths.size)
        owners = relation([n for n, _ in self._forward], starts, (self._thing, paths.size))
        shape = paths.size, self._shape[1]
        for property, (lower, upper) in paths.links.items():
            reached = product(owners, relation(lower, filler_of[upper], shape), MAX_HELD)
            yield property, product(reached, general, MAX_HELD)
        for property, (lower, upper) in paths.unjoined.items():
            cycle, steps = without_cycles(
                relation(lower, upper, square) + relation(*paths.implied, square)
            )
            ends = product(relation(cycle[lower], filler_of[upper], shape), general, MAX_HELD)
            first_steps = owners @ relation(lower, cycle[upper], square)
            yield property, product(first_steps, handed_down(steps, ends, MAX_HELD), MAX_HELD)


def _check_size(matrices: Iterable[csr_array]) -> None:
    if sum(matrix.nnz for matrix in matrices) > MAX_HELD:
        raise TooLargeError


def _columns_in_use(matrix: csr_array) -> Numbers:
    is_used = np.zeros(matrix.shape[1], dtype=bool)
    is_used[matrix.indices] = True
    return np.flatnonzero(is_used).astype(np.int32)


def _existentials(condition: Expression) -> Iterator[Restriction]:
    """The condition if it is a restriction of our kind, and the simple ones that it implies."""
    if isinstance(condition, Some):
        property, inverse = condition.property, condition.inverse
        named = [part for part in conjuncts(condition.filler) if isinstance(part, Named)]
        yield from (Some(property, part, inverse) for part in named or [EVERYTHING])
        is_simple = isinstance(condition.filler, Named) and condition.at_least == 1
        if not is_simple and UNREADABLE not in walk(condition):
            yield condition
    elif isinstance(condition, Value | Range):
        yield condition


def _leads_on(restriction: Restriction) -> TypeGuard[Some | Value]:
    """Whether a chain can start with it."""
    if isinstance(restriction, Range) or restriction.inverse:
        return False
    return isinstance(restriction, Value) or restriction.at_least == 1


def _split(restriction: Restriction) -> tuple[Role, Restriction]:
    """The role, and the restriction without it."""
    if isinstance(restriction, Range):
        return (restriction.property, False), replace(restriction, property="")
    role = restriction.property, restriction.inverse
    if isinstance(restriction, Value):
        return role, Value("", restriction.value)
    return role, Some("", canonical(restriction.filler), False, restriction.at_least)
