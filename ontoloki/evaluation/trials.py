"""Try all that an export could write, since an export has the results but not the ontology.

Whatever passes here is harmless together, and so in any selection that options make of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from ontoloki.base.vocabulary import THING
from ontoloki.exports.axioms import axioms_of, context_of, has_rule
from ontoloki.exports.changes import class_to_add
from ontoloki.expressions.membership import membership
from ontoloki.expressions.model import (
    And,
    Expression,
    Named,
    Not,
    Or,
    all_of,
    any_of,
    conjuncts,
    is_closed_world,
    mentioned_iris,
    walk,
)
from ontoloki.kb.extension import Extensions, Selection
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import components, gather, relation
from ontoloki.kb.taxonomy import row_of
from ontoloki.kb.vetting import Vetting
from ontoloki.reasoning.axioms import IDENTICAL, Axiom
from ontoloki.reasoning.justification import can_hold
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Trial

Link = tuple[str, str]


def trials_of(results: Results, kb: KnowledgeBase) -> tuple[Trial, ...]:
    """The axioms that do harm, those that add to the hierarchy, and those that are no news."""
    with Vetting(kb) as vetting:
        if kb.mode == "subclasses":
            return *_known_parts(results, kb), *_link_trials(results, kb, vetting)
        return tuple(_rule_trials(results, kb, vetting))


def _known_parts(results: Results, kb: KnowledgeBase) -> Iterator[Trial]:
    """A class often has the conditions of its proposed definition already."""
    for proposal in (each for each in results.proposals if each.kind == "definition"):
        defined = Named(proposal.class_)
        for part in conjuncts(proposal.tree):
            if kb.reasoner.entails(defined, part):
                yield Trial(left=defined, right=part, is_known=True)


def _link_trials(results: Results, kb: KnowledgeBase, vetting: Vetting) -> Iterator[Trial]:
    wanted = ((suspect.instance, class_to_add(suspect)) for suspect in results.suspects)
    links = list(dict.fromkeys((child, parent) for child, parent in wanted if parent))
    if not (links and (kb.reasoner.can_infer or results.proposals)):
        yield from _closing_cycles(links, kb)
        return
    vetting.assume(
        Axiom(Named(each.class_), each.tree, each.kind == "definition")
        for each in results.proposals
    )
    for link in links:
        axiom = Axiom(Named(link[0]), Named(link[1]))
        harm, entails, _ = vetting.accept(axiom)
        if harm or (entails := tuple(other for other in entails if other != link)):
            yield Trial(left=axiom.left, right=axiom.right, harm=harm, entails=entails)


def _closing_cycles(links: Sequence[Link], kb: KnowledgeBase) -> Iterator[Trial]:
    """In a plain hierarchy that is the only harm, and needs no reasoner to see."""
    if not links:
        return
    taxonomy = kb.restrictions.taxonomy if kb.restrictions else kb.taxonomy
    children, parents = np.array([[taxonomy.numbers[iri] for iri in link] for link in links]).T

    def are_in_cycle(added: Selection) -> Selection:
        graph = taxonomy.is_a + relation(children[added], parents[added], taxonomy.is_a.shape)
        cycle = components(graph, strong=True)
        return cycle[children] == cycle[parents]

    added = ~are_in_cycle(np.ones(len(links), dtype=bool))
    for position in np.flatnonzero(~added).tolist():
        added[position] = True
        if are_in_cycle(added)[position]:
            added[position] = False
            child, parent = links[position]
            harm = f"make {kb.names.describe(child)} the same class as {kb.names.describe(parent)}"
            yield Trial(left=Named(child), right=Named(parent), harm=harm)


def _rule_trials(results: Results, kb: KnowledgeBase, vetting: Vetting) -> Iterator[Trial]:
    ruled = [result for result in results.scored if has_rule(result, all_rules=True)]
    ruled = _not_inert(sorted(ruled, key=lambda result: -(result.score or 0)), kb)
    # The axioms that are written by default come first, so that no weaker one shuts them out.
    usual = (
        half
        for result in ruled
        for claim in axioms_of(result)
        for half in Axiom(claim.left, claim.right, claim.direction == "equivalent").inclusions()
    )
    exceptions = dict(pair for result in ruled for pair in _possible(result))
    instances = _Instances(kb)
    for axiom in dict.fromkeys((*usual, *exceptions)):
        harm = instances.contradiction(axiom) if exceptions.get(axiom, 1) else None
        entails: tuple[Link, ...] = ()
        if not harm and vetting.is_defined(axiom.right):
            if not kb.reasoner.entails(axiom.left, axiom.right):
                name = kb.names.describe(next(mentioned_iris(axiom.right)))
                harm = f"give {name} a second definition"
        elif not harm:
            harm, entails, _ = vetting.accept(axiom)
        if harm or entails:
            yield Trial(left=axiom.left, right=axiom.right, harm=harm, entails=entails)


def _possible(result: ClassResult) -> Iterator[tuple[Axiom, int]]:
    """All that some tolerance would claim, or `--all-rules`, each with its exceptions."""
    target, context = membership(result.iri, result.relation), context_of(result)
    if result.tree and result.fitted:
        rule = all_of([context, result.tree])
        if result.relation is None:
            yield Axiom(target, rule), result.fitted.members_missed
        yield Axiom(rule, target), result.fitted.others_matched
    for clause in result.clauses:
        yield Axiom(all_of([context, clause.tree]), target), clause.others


def _not_inert(ruled: list[ClassResult], kb: KnowledgeBase) -> list[ClassResult]:
    """Without the rules for annotations that no class could ever meet, which is most of them."""
    if not any(result.relation for result in ruled):
        return ruled
    sides = [half.right for axiom in kb.reasoner.axioms for half in axiom.inclusions()]
    sides += [result.tree for result in ruled if result.tree and not result.relation]
    names = {THING, IDENTICAL, *kb.taxonomy.numbers}
    names.update(name for side in sides for name in mentioned_iris(side))
    names.update(axiom.implied for axiom in kb.reasoner.role_axioms)
    while True:
        kept = [
            result
            for result in ruled
            if not result.relation
            or (
                can_hold(context_of(result), names) and result.tree and can_hold(result.tree, names)
            )
        ]
        if names.issuperset(relations := {result.relation for result in kept if result.relation}):
            return kept
        names |= relations


class _Instances:
    """An exception to an axiom is mostly just a missing fact. But it may be a denied one."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._extensions = kb, Extensions(kb)
        self._clash = cache(self._clashes)

    def contradiction(self, axiom: Axiom) -> str | None:
        kb = self._kb
        if not (self._has_denials or any(type(part) is Not for part in walk(axiom.right))):
            return None
        alternatives = [p.operands if isinstance(p, Or) else (p,) for p in conjuncts(axiom.left)]
        provable = [[each for each in part if not is_closed_world(each)] for part in alternatives]
        if not all(provable):
            return None
        rows = np.flatnonzero(self._of(all_of(map(any_of, provable))) & ~self._of(axiom.right))
        if not len(rows := rows[self._are_refuted(axiom.right, rows)]):
            return None
        return f"contradict what is said of {kb.names.describe(kb.nodes[rows[0]])}"

    def _of(self, expression: Expression) -> Selection:
        return self._extensions.of(expression)[: self._kb.instance_count]

    def _are_refuted(self, expression: Expression, rows: np.ndarray) -> Selection:
        kb = self._kb
        match expression:
            case And(operands) | Or(operands):
                join = np.any if isinstance(expression, And) else np.all
                return np.asarray(
                    join([self._are_refuted(each, rows) for each in operands], axis=0)
                )
            case Not(operand) if not is_closed_world(operand):
                return self._of(operand)[rows]
            case Named(iri) if iri in kb.taxonomy.numbers and self._has_denials:
                above = row_of(kb.taxonomy.ancestors, kb.taxonomy.numbers[iri])
                refuted = np.zeros(len(rows), dtype=bool)
                owners, denied = gather(kb.denied, rows)
                refuted[owners[np.isin(denied, above)]] = True
                if kb.reasoner.can_infer:
                    types = [tuple(row_of(kb.types, row).tolist()) for row in rows.tolist()]
                    clashing = {own for own in set(types) if self._clash(own, expression)}
                    refuted |= np.array([own in clashing for own in types], dtype=bool)
                return refuted
        return np.zeros(len(rows), dtype=bool)

    def _clashes(self, types: Iterable[int], added: Expression) -> bool:
        own = all_of(Named(self._kb.taxonomy.iris[number]) for number in types)
        is_satisfiable = self._kb.reasoner.is_satisfiable
        return not is_satisfiable(all_of([own, added])) and is_satisfiable(own)

    @cached_property
    def _has_denials(self) -> bool:
        return bool(self._kb.denied.nnz) or self._kb.reasoner.can_infer
