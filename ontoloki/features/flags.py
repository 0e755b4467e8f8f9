"""The yes-or-no columns: a path, a test of where it ends, and a count on its first step.

Columns are described in arrays, since there may be millions. Few ever become expressions.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, hstack

from ontoloki.base.settings import Settings
from ontoloki.expressions.membership import membership
from ontoloki.expressions.model import EVERYTHING, Expression, Range, Some, Value
from ontoloki.expressions.ranges import ANY_LITERAL
from ontoloki.features.paths import Step, Walk, used_columns
from ontoloki.features.peers import leads_to_peers
from ontoloki.kb.literals import INTEGERS
from ontoloki.kb.model import Attribute, KnowledgeBase
from ontoloki.kb.relations import Numbers, relation

COUNTS = (*range(2, 11), 12, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000)
MAX_CATEGORY_LENGTH = 80
"""Longer text is prose."""
HUB_LINKS = 8
"""Neighbours that lead on to this many nodes each, on average, are hubs."""
MAX_CODES = 10
"""An integer property with no more values than this may be a code, so each is also a value."""

_Mask = NDArray[np.bool_]


class EndTest(IntEnum):
    """What is asked of the end of a path, in the order that a curator prefers."""

    LITERAL = 0
    NODE = 1
    CLASS = 2
    ANYTHING = 3
    ANY_LITERAL = 4


_COUNTED = (EndTest.LITERAL, EndTest.CLASS, EndTest.ANYTHING)


class Family(NamedTuple):
    """Columns that differ only in the literal, node or class that they name, and the count."""

    steps: tuple[Step, ...]
    test: EndTest
    reads_own_type: bool
    """Whether it tests a class at the instance itself, or on a path back to it or its peers."""

    @property
    def depth(self) -> int:
        return len(self.steps) + (self.test in (EndTest.LITERAL, EndTest.ANY_LITERAL))


@dataclass(frozen=True, kw_only=True, eq=False)
class Flags:
    matrix: csr_array
    """Instances by columns, the columns in order of preference."""
    families: Sequence[Family]
    family: Numbers
    term: Numbers
    """The number of the node or class, or the position in `literals` or `attributes`."""
    at_least: NDArray[np.int16]
    literals: Sequence[Value]
    attributes: Sequence[str]

    def expression(self, column: int, kb: KnowledgeBase) -> Expression:
        steps, test, _ = self.families[self.family[column]]
        term = self.term[column]
        inner: Expression = EVERYTHING
        if test is EndTest.LITERAL:
            inner = self.literals[term]
        elif test is EndTest.ANY_LITERAL:
            inner = Range(self.attributes[term], ANY_LITERAL)
        elif test is EndTest.NODE:
            inner, steps = Value(steps[-1].property, kb.nodes[term], steps[-1].inverse), steps[:-1]
        elif test is EndTest.CLASS:
            inner = membership(kb.taxonomy.iris[term], kb.relations.get(int(term)))
        return along(steps, inner, int(self.at_least[column]))


def along(steps: Sequence[Step], inner: Expression, at_least: int = 1) -> Expression:
    for position, step in reversed(list(enumerate(steps))):
        inner = Some(step.property, inner, step.inverse, 1 if position else at_least)
    return inner


class _Block(NamedTuple):
    family: Family
    at_least: int
    terms: Numbers
    names_peers: _Mask
    matrix: csc_array


class FlagBuilder:
    """Gathers the columns of one walk after another, within a budget of entries."""

    def __init__(
        self,
        kb: KnowledgeBase,
        attributes: Mapping[str, Attribute],
        own_types: Numbers,
        settings: Settings,
    ) -> None:
        self._kb, self._settings, self._own_types = kb, settings, own_types
        self._literals, self._holders = _categories(attributes, len(kb.nodes))
        self._attributes = list(attributes)
        self._described = _described(attributes, len(kb.nodes))
        composite = kb.properties.transitive | {implied for _, implied in kb.properties.chains}
        # OWL 2 DL forbids counts on these.
        self._composite = {upper for p in composite for upper, _ in kb.properties.above(p)}
        self._blocks: list[_Block] = []
        self._starting_classes: dict[Step, _Mask] = {}
        self._room = 30_000_000 + 10 * kb.instance_count
        self._nested_room = 200_000 + 64 * kb.instance_count
        self.bounded: list[tuple[Step, ...]] = []
        """The paths that lost their rarer columns to the budget."""

    def add(self, walk: Walk) -> None:
        kinds = self._settings.features
        is_counted = (
            "count" in kinds and walk.steps and walk.steps[0].property not in self._composite
        )
        for test, passes, terms in self._tests(walk):
            betrays_type = test is EndTest.CLASS and (walk.can_return or leads_to_peers(walk))
            family = Family(walk.steps, test, betrays_type)
            is_stated = family.depth == 1 and test <= EndTest.NODE
            peers = self._names_peers(walk, test, terms)
            wanted = self._wanted(walk, family, terms, peers)
            kept = self._affordable(walk, family, passes, wanted, is_stated=is_stated)
            if test is EndTest.NODE:
                kept = kept[[not self._kb.nodes[node].startswith("_:") for node in terms[kept]]]
            if not len(kept):
                continue
            counts, terms, peers = walk.counts(passes[:, kept]).tocsc(), terms[kept], peers[kept]
            for at_least in (1, *COUNTS) if is_counted and test in _COUNTED else (1,):
                if at_least > 1:
                    counts.data[counts.data < at_least] = 0
                    counts.eliminate_zeros()
                supported = np.flatnonzero(np.diff(counts.indptr) >= self._settings.min_support)
                if not len(supported):
                    break
                if at_least > 1 and counts.nnz > self._room:
                    self.bounded.append(walk.steps)
                    break
                counts, terms, peers = counts[:, supported], terms[supported], peers[supported]
                if at_least > 1 or is_stated or not walk.steps or "existential" in kinds:
                    matrix = self._over_instances(counts, walk.starts)
                    self._blocks.append(_Block(family, at_least, terms, peers, matrix))
                    self._room -= 0 if is_stated else matrix.nnz

    def finish(self) -> Flags:
        blocks, self._blocks = self._blocks, []
        families = list(dict.fromkeys(block.family for block in blocks))
        numbers = {family: number for number, family in enumerate(families)}
        widths = [len(block.terms) for block in blocks]
        family = np.repeat(np.array([numbers[b.family] for b in blocks], np.int32), widths)
        at_least = np.repeat(np.array([block.at_least for block in blocks], np.int16), widths)
        term = np.concatenate([np.empty(0, np.int32), *(block.terms for block in blocks)])
        peers = np.concatenate([np.empty(0, bool), *(block.names_peers for block in blocks)])
        order = self._preference(families, family, term, at_least, peers)
        matrix = csc_array((self._kb.instance_count, 0), dtype=bool)
        matrix = hstack([matrix, *(block.matrix for block in blocks)], format="csc")
        del blocks
        matrix = matrix[:, order]
        return Flags(
            matrix=matrix.tocsr(),
            families=families,
            family=family[order],
            term=term[order],
            at_least=at_least[order],
            literals=self._literals,
            attributes=self._attributes,
        )

    def _tests(self, walk: Walk) -> Iterator[tuple[EndTest, csr_array, Numbers]]:
        """Each kind of test, as a matrix of ends by terms, with those terms."""
        kb, kinds, ends = self._kb, self._settings.features, walk.ends
        each = np.arange(len(ends), dtype=np.int32)
        has_fillers = "existential" in kinds or "count" in kinds
        can_nest = not walk.steps or (has_fillers and len(walk.steps) < self._settings.depth)
        if "value" in kinds and can_nest and self._literals:
            yield EndTest.LITERAL, *used_columns(self._holders[ends])
        if "existential" in kinds and can_nest and self._attributes:
            yield EndTest.ANY_LITERAL, *used_columns(self._described[ends])
        if not walk.steps:
            if "type" in kinds and len(self._own_types):
                above = kb.taxonomy.ancestors[:, self._own_types]
                yield EndTest.CLASS, kb.types[ends] @ above, self._own_types
            return
        if "value" in kinds:
            yield EndTest.NODE, relation(each, each, (len(ends), len(ends))), ends
        if has_fillers:
            if (stated := kb.types[ends]).nnz:
                yield EndTest.CLASS, *used_columns(stated @ kb.taxonomy.ancestors)
            nothing = np.zeros_like(each)
            yield EndTest.ANYTHING, relation(each, nothing, (len(ends), 1)), nothing[:1]

    def _wanted(self, walk: Walk, family: Family, terms: Numbers, peers: _Mask) -> _Mask:
        """Leave out the tests that only restate others, or that no target may read."""
        wanted = np.ones(len(terms), dtype=bool)
        if family.reads_own_type:
            wanted = np.isin(terms, self._own_types)
        if len(walk.steps) > 1 and (family.test is EndTest.NODE or family.reads_own_type):
            if family.test is EndTest.NODE:
                # A value that one neighbour has is only another name for that neighbour.
                wanted = np.bincount(walk.hops[-1].indices) > 1
            if walk.hops[-1].nnz >= HUB_LINKS * walk.hops[-1].shape[0]:
                # Through a hub and back among the instances: "has the colour of X's shape".
                wanted &= ~peers
        return wanted

    def _affordable(
        self, walk: Walk, family: Family, passes: csr_array, wanted: _Mask, *, is_stated: bool
    ) -> NDArray[np.intp]:
        """The tests that can have enough support; the commonest, if not all of them fit."""
        support = np.minimum(walk.arrivals @ passes, len(walk.starts)) * wanted
        support[support < self._settings.min_support] = 0
        room = self._room if family.depth <= 1 else min(self._room, self._nested_room)
        if not is_stated and support.sum() > room:
            self.bounded.append(walk.steps)
            commonest = np.argsort(-support, kind="stable")
            support[commonest[np.cumsum(support[commonest]) > room]] = 0
        return np.flatnonzero(support)

    def _names_peers(self, walk: Walk, test: EndTest, terms: Numbers) -> _Mask:
        """Which terms are classes of the instances that take the path, or share one with them.

        Any class of what points at a hub counts too: among so many, one of each kind is there.
        """
        if test is EndTest.NODE and len(walk.steps) > 1:
            return self._are_peers(terms, walk)
        if test is EndTest.CLASS and walk.steps:
            first = walk.hops[0]
            if walk.steps[0].inverse and first.nnz >= HUB_LINKS * first.shape[0]:
                return np.ones(len(terms), dtype=bool)
            return (self._classes_of(walk) @ self._kb.taxonomy.ancestors)[terms]
        return np.zeros(len(terms), dtype=bool)

    def _are_peers(self, nodes: Numbers, walk: Walk) -> _Mask:
        is_peer = self._kb.asserted @ self._classes_of(walk)
        return np.append(is_peer, False).take(nodes, mode="clip")

    def _classes_of(self, walk: Walk) -> _Mask:
        """The stated classes of the instances that take the walk's first step."""
        if (first := walk.steps[0]) not in self._starting_classes:
            asserted = self._kb.asserted
            counts = np.bincount(asserted[walk.starts].indices, minlength=asserted.shape[1])
            self._starting_classes[first] = counts > 0
        return self._starting_classes[first]

    def _over_instances(self, counts: csc_array, starts: Numbers) -> csc_array:
        entries = (np.ones(counts.nnz, dtype=bool), starts[counts.indices], counts.indptr.copy())
        return csc_array(entries, shape=(self._kb.instance_count, counts.shape[1]))

    def _preference(
        self,
        families: Sequence[Family],
        family: Numbers,
        term: Numbers,
        at_least: NDArray[np.int16],
        peers: _Mask,
    ) -> NDArray[np.intp]:
        """Counts last; then short before long, forward before inverse, specific before vague.

        A test that names peers ranks after all that do not, the most general first. Else a
        Father would be one who married a Mother, and a Mother one who married a Father.
        """
        keys = [(f.depth, sum(step.inverse for step in f.steps), f.test) for f in families]
        depth, inverses, test = np.array(keys, dtype=np.int8).reshape(-1, 3)[family].T
        level = np.full_like(term, len(self._kb.taxonomy))
        if (is_class := test == EndTest.CLASS).any():
            level[is_class] = np.diff(self._kb.taxonomy.ancestors.indptr)[term[is_class]]
        least_weighty_first = (term, at_least, family, -level, test, inverses, depth)
        return np.lexsort((*least_weighty_first, level * peers, at_least > 1))


def _described(attributes: Mapping[str, Attribute], size: int) -> csr_array:
    """Nodes by properties: which has a literal value for which."""
    holders = [np.flatnonzero(np.diff(each.holders.indptr)) for each in attributes.values()]
    properties = np.repeat(np.arange(len(holders)), np.array(list(map(len, holders)), np.intp))
    return relation(np.concatenate([properties[:0], *holders]), properties, (size, len(holders)))


def _categories(attributes: Mapping[str, Attribute], size: int) -> tuple[list[Value], csr_array]:
    """The literals that name a category, and the nodes that have each.

    Identifiers and free text fall away because no two nodes share them.
    """
    values: list[Value] = []
    holders = [csr_array((size, 0), dtype=bool)]
    for property, attribute in attributes.items():
        literals, is_ordered = attribute.literals, ~np.isnan(attribute.magnitudes)
        wanted = np.bincount(attribute.holders.indices, minlength=len(literals)) > 1
        numbers = np.flatnonzero(is_ordered)[: MAX_CODES + 1].tolist()
        if len(numbers) > MAX_CODES or any(literals[n].datatype not in INTEGERS for n in numbers):
            wanted &= ~is_ordered
        shared = np.flatnonzero(wanted).tolist()
        kept = [n for n in shared if len(literals[n].lexical) <= MAX_CATEGORY_LENGTH]
        if kept:
            values += [Value(property, literals[position]) for position in kept]
            holders.append(attribute.holders[:, kept])
    return values, hstack(holders, format="csr")
