"""Apply saved rules to the nodes of another knowledge base, from the top of the hierarchy down."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.model import And, Expression, Named, Not, Or, Range, Some, Value, walk
from ontoloki.kb.extension import Extensions
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, distinct, holds_at
from ontoloki.kb.taxonomy import row_of
from ontoloki.prediction.found import Clauses, Found
from ontoloki.prediction.lineage import Lineage
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult

PRIOR_WEIGHT = 10
"""A clause's precision is drawn towards its rule's held-out precision as if by so many matches."""
NEARLY_ALL = 0.8
"""A class with no rule takes in its parent's instances if it has this share of its members."""
MAX_ROUNDS = 10


class _Placed(NamedTuple):
    """Nodes that rules placed in a class, as parallel arrays."""

    nodes: Numbers
    confidence: NDArray[np.float64]
    clause: Numbers
    """The position in `_Classifier.clauses`."""


_NOBODY = _Placed(np.empty(0, np.int32), np.empty(0), np.empty(0, np.int32))


def _joined(parts: Sequence[_Placed]) -> _Placed:
    return _Placed(*map(np.concatenate, zip(_NOBODY, *parts, strict=True)))


def apply_rules(
    kb: KnowledgeBase, results: Results, rules: Sequence[ClassResult]
) -> tuple[Found, Clauses, int]:
    """Where the rules place the nodes, the clauses tried, and how many nodes had no start."""
    classifier = _Classifier(kb, results, rules)
    parts = (part for tree in clause_trees(rules) for part in walk(tree))
    tested = {part.iri for part in parts if isinstance(part, Named)} & kb.taxonomy.numbers.keys()
    # A rule may test a class that another rule predicts, as in `hasChild some Parent`.
    predicted: dict[str, Numbers] = {}
    for _ in range(MAX_ROUNDS):
        classifier.run(Extensions(kb, predicted))
        before, predicted = predicted, classifier.members_of(tested)
        if _listed(before) == _listed(predicted):
            break
    return classifier.found(), classifier.clauses, classifier.unplaced()


def clause_trees(rules: Sequence[ClassResult]) -> set[Expression]:
    """The distinct clauses, which are far fewer than all."""
    return {clause.tree for rule in rules for clause in rule.clauses}


def _listed(members: Mapping[str, Numbers]) -> dict[str, bytes]:
    return {iri: nodes.tobytes() for iri, nodes in members.items()}


class _Classifier:
    def __init__(self, kb: KnowledgeBase, results: Results, rules: Sequence[ClassResult]) -> None:
        self._kb, self._results = kb, results
        self._numbers, self._ancestors = kb.taxonomy.numbers, kb.taxonomy.ancestors
        self._rules = sorted(rules, key=lambda r: (self._context_depth(r), r.context or ""))
        self._ruled = {self._numbers[rule.iri] for rule in rules}
        self.clauses: list[tuple[str, str]] = []
        """Those that were tried, each as its text and the class that it belongs to."""
        self._own: dict[int, _Placed] = {}
        """By class: what its own rule placed."""
        self._has_placed = np.zeros(len(kb.taxonomy), dtype=bool)
        self._inherited: dict[int, tuple[NDArray[np.intp], NDArray[np.float64]]] = {}
        """The nodes of some parents, with their certainty. Many paths may lead to one."""
        self._sizes: dict[int, int] = {}

    def run(self, extensions: Extensions) -> None:
        self.clauses, self._own, self._inherited = [], {}, {}
        self._has_placed[:] = False
        for context, rules in groupby(self._rules, key=lambda rule: rule.context):
            certainty = self._certainty(None if context is None else self._numbers[context])
            for rule in rules if certainty.any() else ():
                target, placed = self._numbers[rule.iri], self._fire(rule, certainty, extensions)
                if len(placed.nodes):
                    self._own[target], self._has_placed[target] = placed, True

    def members_of(self, iris: set[str]) -> dict[str, Numbers]:
        found = ((iri, self._placed_in(self._numbers[iri]).nodes) for iri in iris)
        return {iri: distinct(nodes) for iri, nodes in found if len(nodes)}

    def found(self) -> Found:
        """Each node once in a class: by the class's own rule, or else by the surest rule below."""
        kb, results, placed = self._kb, self._results, _joined(list(self._own.values()))
        sizes = [len(each.nodes) for each in self._own.values()]
        classes = np.repeat(np.array(list(self._own), np.int32), sizes)
        lineage = Lineage(kb.taxonomy, placed.nodes, classes)
        own = lineage.places(placed.nodes, classes)
        # Of rules that are as sure, the one that was tried first ranks highest.
        by_merit = np.argsort(-placed.confidence, kind="stable")[::-1].astype(np.int32)
        merits = np.zeros(len(lineage.nodes), np.int32)
        merits[own[by_merit]] = np.arange(len(own))
        lineage.pass_up(merits)
        sources = by_merit[merits]
        sources[own] = np.arange(len(own))

        asserted = lineage.nodes < kb.instance_count
        asserted[asserted] = holds_at(
            kb.members, lineage.classes[asserted], lineage.nodes[asserted]
        )
        is_scored, is_root = np.zeros((2, len(kb.taxonomy)), dtype=bool)
        for iri in {result.iri for result in results.scored} & self._numbers.keys():
            is_scored[self._numbers[iri]] = True
            is_root[self._numbers[iri]] = iri in results.children and iri not in results.parents
        # It is no news that an instance is in the class that it was given to start from.
        is_news = ~asserted
        is_news[own] |= ~is_root[classes]
        kept = is_news & is_scored[lineage.classes]
        nodes, confidence, clause = _Placed._make(column[sources[kept]] for column in placed)
        return Found(nodes, lineage.classes[kept], confidence, clause, asserted[kept])

    def unplaced(self) -> int:
        """How many untyped nodes lie in no class, not even in one that they are taken to be in."""
        is_started = np.zeros(len(self._kb.nodes), dtype=bool)
        is_started[_joined(list(self._own.values())).nodes] = True
        contexts = {self._numbers[rule.context] for rule in self._rules if rule.context}
        for context in sorted(contexts - self._ruled) if len(self._untyped) else ():
            is_started |= self._presumed(context) > 0
        return int(np.count_nonzero(~is_started[self._untyped])) if contexts else 0

    def _fire(self, rule: ClassResult, certainty: NDArray, extensions: Extensions) -> _Placed:
        """Place each node by the most precise clause that it satisfies."""
        if not rule.clauses:
            return _NOBODY
        precisions = _precisions(rule)
        order = np.argsort(-precisions, kind="stable")
        matches = [extensions.numbers_of(rule.clauses[at].tree) for at in order.tolist()]
        nodes, positions = np.concatenate(matches), np.repeat(order, list(map(len, matches)))
        is_waiting = certainty[nodes] > 0
        if self._kb.mode == "subclasses":
            is_waiting &= ~np.isin(nodes, row_of(self._ancestors, self._numbers[rule.iri]))
        nodes, first = np.unique(nodes[is_waiting], return_index=True)
        positions, start = positions[is_waiting][first], len(self.clauses)
        self.clauses += [(clause.text, rule.iri) for clause in rule.clauses]
        confidence = precisions[positions] * certainty[nodes]
        return _Placed(nodes.astype(np.int32), confidence, (start + positions).astype(np.int32))

    def _placed_in(self, number: int) -> _Placed:
        """By the class's own rule, or by one below it."""
        below = row_of(self._kb.taxonomy.descendants, number)
        return _joined([self._own[each] for each in below[self._has_placed[below]].tolist()])

    def _certainty(self, context: int | None) -> NDArray[np.float64]:
        """For each node, how sure it is to lie in a class, or with None to be an instance."""
        if context is None:
            certainty = np.zeros(len(self._kb.nodes))
            certainty[: self._kb.instance_count] = certainty[self._untyped] = 1
            return certainty
        certainty, placed = self._presumed(context), self._placed_in(context)
        np.maximum.at(certainty, placed.nodes, placed.confidence)
        certainty[row_of(self._kb.members, context)] = 1
        return certainty

    def _presumed(self, context: int) -> NDArray[np.float64]:
        """The certainty that a class with no rule takes over from its parents."""
        certainty = np.zeros(len(self._kb.nodes))
        if context in self._ruled:
            return certainty
        parents = row_of(self._kb.taxonomy.parents, context).tolist()
        if not parents:
            certainty[self._untyped] = 1
        for parent in parents:
            if (share := self._size(context) / max(1, self._size(parent))) >= NEARLY_ALL:
                if parent not in self._inherited:
                    above = self._certainty(parent)
                    self._inherited[parent] = np.flatnonzero(above), above[above > 0]
                nodes, values = self._inherited[parent]
                certainty[nodes] = np.maximum(certainty[nodes], share * values)
        return certainty

    def _size(self, number: int) -> int:
        if number not in self._sizes:
            iri = self._kb.taxonomy.iris[number]
            known = self._results.by_iri.get(iri)
            self._sizes[number] = known.members if known else len(self._results.members_of(iri))
        return self._sizes[number]

    def _context_depth(self, rule: ClassResult) -> int:
        return len(row_of(self._ancestors, self._numbers[rule.context])) if rule.context else 0

    @cached_property
    def _untyped(self) -> NDArray[np.intp]:
        return untyped_subjects(self._kb, clause_trees(self._rules))


def untyped_subjects(kb: KnowledgeBase, tests: Collection[Expression]) -> NDArray[np.intp]:
    """The nodes with no class that are new instances to these tests, not just their neighbours."""
    first = {role for test in tests for role in _first_roles(test)}
    roles = {role for test in tests for part in walk(test) for role in _first_roles(part)}
    starts, is_described, is_neighbour = np.zeros((3, len(kb.nodes)), dtype=bool)
    for property, attribute in kb.attributes.items():
        holds = np.diff(attribute.holders.indptr) > 0
        is_described |= holds
        starts |= holds & ((property, False) in first)
    for property, links in kb.links.items():
        ends = np.diff(links.indptr) > 0, np.bincount(links.indices, minlength=len(starts)) > 0
        is_described |= ends[0]
        for inverse in (False, True):
            starts |= ends[inverse] & ((property, inverse) in first)
            is_neighbour |= ends[not inverse] & ((property, inverse) in roles)
    is_new = starts | (is_described & ~is_neighbour)
    return np.flatnonzero(is_new[kb.instance_count :]) + kb.instance_count


def _first_roles(expression: Expression) -> Iterator[tuple[str, bool]]:
    match expression:
        case And(operands) | Or(operands):
            for operand in operands:
                yield from _first_roles(operand)
        case Not(operand):
            yield from _first_roles(operand)
        case Value(property, _, inverse) | Some(property, _, inverse):
            yield property, inverse
        case Range(property):
            yield property, False


def _precisions(rule: ClassResult) -> NDArray[np.float64]:
    """A clause is fitted to its own matches, so few of them say less than the held-out figure."""
    counts = rule.held_out
    matched, wrong = (counts.members_matched, counts.others_matched) if counts else (0, 0)
    prior = PRIOR_WEIGHT * ((matched + 1) / (matched + wrong + 2))
    return np.array(
        [(c.members + prior) / (c.members + c.others + PRIOR_WEIGHT) for c in rule.clauses]
    )
