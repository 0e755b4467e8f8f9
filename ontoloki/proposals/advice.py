"""All that the proposals add to an evaluation, and the order in which it is worked out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice
from ontoloki.base.settings import Settings
from ontoloki.expressions.model import conjuncts
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Flags
from ontoloki.kb.restrictions import Restrictions
from ontoloki.kb.scope import own_classes
from ontoloki.proposals.candidates import Vetted, candidates, vetted
from ontoloki.proposals.disagreements import name_disagreements
from ontoloki.proposals.drafts import draft_definitions
from ontoloki.proposals.judge import Judge
from ontoloki.proposals.leads import find_leads
from ontoloki.proposals.patterns import definition, existing_definitions, find_patterns
from ontoloki.proposals.reasons import Reasons
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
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


def advise(kb: KnowledgeBase, settings: Settings, classes: Sequence[ClassResult]) -> Advice:
    """Nothing unless the instances are subclasses, and some of those have a restriction."""
    if kb.restrictions is None or not kb.axioms:
        return Advice()
    rules = {result.iri: result for result in classes if _is_definition_like(result)}
    stock = _stock(kb, kb.restrictions, settings, rules.values())
    if not len(stock.own):
        return Advice()
    in_scope = _flags(kb, stock, own_classes(kb, settings))
    # A run on a few classes still learns from the whole ontology.
    studied = in_scope | _flags(kb, stock, own_classes(kb, Settings()))
    wording, judge = Wording(kb, stock, studied), Judge()
    leads = find_leads(stock, wording, studied, judge)
    reasons = Reasons(stock, wording, leads, kb.names, rules)
    disagreements = name_disagreements(stock, wording, leads, reasons)

    # What such a class needs is a mended definition, not one restriction more.
    is_open = in_scope & ~np.isin(np.arange(stock.size), list(disagreements))
    drafts = draft_definitions(stock, wording, leads, judge)
    wanted = [one for one in candidates(stock, wording, leads, drafts) if is_open[one.owner]]
    accepted, harms, untried = vetted(kb, stock, wording, leads, wanted)
    definitions = existing_definitions(stock, studied) + [
        definition(stock, one.genus, leads.key[list(one.leads)].tolist(), is_proposed=True)
        for one, _, _ in accepted
        if one.genus is not None
    ]
    patterns = find_patterns(stock, kb.names, wording.label_texts, definitions)
    iris, message = stock.taxonomy.iris, "proposals withheld, as they would harm the ontology"
    withheld = Notice(kind="info", message=message, count=len(harms), examples=tuple(harms[:3]))
    message = (
        "less confident proposals left out, as trying them on the reasoner would take too long"
    )
    bounded = Notice(kind="bounded", message=message, count=untried)
    return Advice(
        proposals=tuple(_proposals(stock, reasons, accepted, patterns)),
        patterns=patterns,
        caveats={iris[owner]: caveat for owner, caveat in disagreements.items() if in_scope[owner]},
        notices=tuple(notice for notice in (withheld, bounded) if notice.count),
    )


def _stock(
    kb: KnowledgeBase, restrictions: Restrictions, settings: Settings, rules: Iterable[ClassResult]
) -> Stock:
    shared = [(rule.iri, part) for rule in rules for part in conjuncts(rule.clauses[0].tree)]
    properties = Resolver(kb.names, {name for name, _ in restrictions.closure.roles}, "property")
    excluded = {iri for name in settings.exclude_properties for iri in properties.find(name)}
    return Stock(kb, restrictions, shared, excluded)


def _proposals(
    stock: Stock, reasons: Reasons, accepted: Iterable[Vetted], patterns: Iterable[Pattern]
) -> Iterator[Proposal]:
    pattern_of = {iri: pattern for pattern in patterns for iri in pattern.proposed}
    for one, tree, entails in accepted:
        iri = stock.taxonomy.iris[one.owner]
        if one.genus is None:
            why = reasons.for_restriction(one.leads[0])
        else:
            why = reasons.for_definition(one.leads, pattern_of.get(iri), one.rest)
        yield Proposal(
            class_=iri,
            kind="restriction" if one.genus is None else "definition",
            tree=tree,
            confidence=round(one.confidence, 3),
            text=reasons.text(tree),
            why=tuple(why),
            entails=entails,
        )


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
