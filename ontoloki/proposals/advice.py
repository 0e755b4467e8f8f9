"""Draft axioms for the ontology's own classes, and keep those that the reasoner finds harmless."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice
from ontoloki.base.settings import Settings
from ontoloki.expressions.model import Expression, Named, all_of, conjuncts
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.scope import own_classes
from ontoloki.kb.vetting import Vetting
from ontoloki.proposals import confidence
from ontoloki.proposals.arrays import Flags
from ontoloki.proposals.disagreements import name_disagreements
from ontoloki.proposals.drafts import Drafts, draft_definitions
from ontoloki.proposals.judge import Judge
from ontoloki.proposals.leads import Leads, find_leads
from ontoloki.proposals.patterns import definition, existing_definitions, find_patterns
from ontoloki.proposals.reasons import Reasons
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
from ontoloki.reasoning.axioms import Axiom
from ontoloki.results.records import Caveat, ClassResult, Pattern, Proposal, Verdict


class Advice(NamedTuple):
    proposals: tuple[Proposal, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    caveats: Mapping[str, Caveat] = {}
    """By class."""
    notices: tuple[Notice, ...] = ()

    def noted_in(self, classes: Iterable[ClassResult]) -> tuple[ClassResult, ...]:
        return tuple(
            replace(result, caveats=(*result.caveats, self.caveats[result.iri]))
            if result.iri in self.caveats
            else result
            for result in classes
        )


class _Candidate(NamedTuple):
    confidence: float
    owner: int
    leads: tuple[int, ...]
    genus: int | None = None
    """None for a restriction."""
    rest: int = 0
    """The mask of the words in the name that it leaves unaccounted for."""


class _Vetted(NamedTuple):
    candidate: _Candidate
    tree: Expression
    entails: tuple[tuple[str, str], ...]


def advise(kb: KnowledgeBase, settings: Settings, classes: Sequence[ClassResult]) -> Advice:
    """Nothing unless the instances are subclasses, and some of those have a restriction."""
    if kb.restrictions is None or not kb.axioms:
        return Advice()
    rules = {result.iri: result for result in classes if _is_definition_like(result)}
    shared = [
        (iri, part) for iri, rule in rules.items() for part in conjuncts(rule.clauses[0].tree)
    ]
    properties = Resolver(kb.names, {name for name, _ in kb.restrictions.closure.roles}, "property")
    excluded = {iri for name in settings.exclude_properties for iri in properties.find(name)}
    stock = Stock(kb, kb.restrictions, shared, excluded)
    if not len(stock.own):
        return Advice()
    in_scope = _flags(kb, stock, own_classes(kb, settings))
    # A run on a few classes still learns from the whole ontology.
    studied = in_scope | _flags(kb, stock, own_classes(kb, Settings()))
    wording, judge = Wording(kb, stock, studied), Judge()
    leads = find_leads(stock, wording, studied, judge)
    drafts = draft_definitions(stock, wording, leads, judge)
    candidates = [*_definitions(stock, leads, drafts), *_restrictions(stock, wording, leads)]
    candidates.sort(key=lambda one: (-one.confidence, one.owner))
    vetted, harms = _vetted(kb, stock, leads, (one for one in candidates if in_scope[one.owner]))

    proposed = [
        definition(stock, one.genus, leads.key[list(one.leads)].tolist(), is_proposed=True)
        for one, _, _ in vetted
        if one.genus is not None
    ]
    every = [*existing_definitions(stock, studied), *proposed]
    patterns = find_patterns(stock, kb.names, wording.label_texts, every)
    pattern_of = {iri: pattern for pattern in patterns for iri in pattern.proposed}
    reasons, iris = Reasons(stock, wording, leads, kb.names, rules), stock.taxonomy.iris
    disagreements = name_disagreements(stock, wording, leads, reasons)
    proposals = tuple(
        Proposal(
            class_=iris[one.owner],
            kind="restriction" if one.genus is None else "definition",
            tree=tree,
            confidence=round(one.confidence, 3),
            text=reasons.text(tree),
            why=tuple(
                reasons.for_restriction(one.leads[0])
                if one.genus is None
                else reasons.for_definition(one.leads, pattern_of.get(iris[one.owner]), one.rest)
            ),
            entails=entails,
        )
        for one, tree, entails in vetted
        # What such a class needs is a mended definition, not one restriction more.
        if one.owner not in disagreements
    )
    caveats = {iris[owner]: caveat for owner, caveat in disagreements.items() if in_scope[owner]}
    message = "proposals withheld, as they would harm the ontology"
    withheld = Notice(kind="info", message=message, count=len(harms), examples=tuple(harms[:3]))
    return Advice(proposals, patterns, caveats, (withheld,) if harms else ())


def _is_definition_like(result: ClassResult) -> bool:
    return result.verdict is Verdict.CONSISTENT and len(result.clauses) == 1


def _flags(kb: KnowledgeBase, stock: Stock, flags: Flags) -> Flags:
    """Flags by the classes of the stock, which are more than those of a slim."""
    flags = flags.copy()
    flags[list(kb.unsatisfiable)] = False
    numbers, iris = stock.taxonomy.numbers, kb.taxonomy.iris
    found = np.zeros(stock.size, dtype=bool)
    found[[numbers[iris[number]] for number in np.flatnonzero(flags).tolist()]] = True
    return found


def _definitions(stock: Stock, leads: Leads, drafts: Drafts) -> Iterator[_Candidate]:
    confidences = confidence.of_definitions(stock, leads, drafts)
    rest = drafts.rest * ~confidence.is_accounted_for(drafts)
    least = confidence.least_to_list(stock, leads, drafts, confidences)
    rows = np.flatnonzero((confidences >= least) & ~stock.is_defined[drafts.owner])
    columns = confidences, drafts.owner, drafts.leads, drafts.genus, rest
    for sure, owner, chosen, genus, left in zip(*(c[rows].tolist() for c in columns), strict=True):
        yield _Candidate(sure, owner, tuple(sorted(row for row in chosen if row >= 0)), genus, left)


def _restrictions(stock: Stock, wording: Wording, leads: Leads) -> Iterator[_Candidate]:
    confidences = confidence.of_restrictions(stock, wording, leads)
    for row in np.flatnonzero(confidences >= confidence.LEAST).tolist():
        yield _Candidate(float(confidences[row]), int(leads.key[row]) // stock.span, (row,))


def _vetted(
    kb: KnowledgeBase, stock: Stock, leads: Leads, candidates: Iterable[_Candidate]
) -> tuple[list[_Vetted], list[str]]:
    """Those that add something and do no harm, all together; and what the others would do."""
    vetted, harms = [], []
    with Vetting(kb) as vetting:
        for one in candidates:
            owner, is_definition = stock.named(one.owner), one.genus is not None
            genus: list[Named] = [] if one.genus is None else [stock.named(one.genus)]
            tree = all_of([*genus, *(stock.expression(int(leads.key[row])) for row in one.leads)])
            axiom = Axiom(owner, tree, both_ways=is_definition)
            # If it says less than the name does, any class that it takes in shows it too wide.
            if one.rest and any(owner.iri == above for _, above in vetting.attempt(axiom).entails):
                continue
            outcome = vetting.accept(axiom)
            if outcome.harm:
                harms.append(f"one for {kb.names.describe(owner.iri)}, which would {outcome.harm}")
            elif not outcome.is_known:
                vetted.append(_Vetted(one, tree, outcome.entails))
    return vetted, harms
