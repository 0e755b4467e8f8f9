"""The axioms that are likely enough to list, and those of them that the reasoner finds harmless."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontoloki.expressions.model import Expression, all_of
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.vetting import Outcome, Vetting
from ontoloki.proposals import confidence
from ontoloki.proposals.arrays import at
from ontoloki.proposals.drafts import Drafts
from ontoloki.proposals.leads import Leads
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
from ontoloki.reasoning.axioms import Axiom


class Candidate(NamedTuple):
    confidence: float
    owner: int
    leads: tuple[int, ...]
    genus: int | None = None
    """None for a restriction."""
    rest: int = 0
    """The mask of the words in the name that it leaves unaccounted for."""
    unsure: int = 0
    """Those, and the words that it accounts for only by likeness to a filler's name."""


class Vetted(NamedTuple):
    candidate: Candidate
    tree: Expression
    entails: tuple[tuple[str, str], ...]


def candidates(stock: Stock, wording: Wording, leads: Leads, drafts: Drafts) -> list[Candidate]:
    """The most confident first."""
    confidences = confidence.of_restrictions(stock, wording, leads)
    found = [
        Candidate(float(confidences[row]), int(leads.key[row]) // stock.span, (row,))
        for row in np.flatnonzero(confidences >= confidence.LEAST).tolist()
    ]
    found += _definitions(stock, leads, drafts)
    return sorted(found, key=lambda one: (-one.confidence, one.owner))


def _definitions(stock: Stock, leads: Leads, drafts: Drafts) -> Iterator[Candidate]:
    confidences = confidence.of_definitions(stock, leads, drafts)
    least = confidence.least_to_list(stock, leads, drafts, confidences)
    rows = np.flatnonzero((confidences >= least) & ~stock.is_defined[drafts.owner])
    rest = drafts.rest * ~confidence.is_accounted_for(leads, drafts)
    is_vague = (leads.mention < 0) & (leads.worded.wins < 2)
    unsure = rest | np.bitwise_or.reduce(at(leads.mask * is_vague, drafts.leads), axis=1)
    columns = confidences, drafts.owner, drafts.leads, drafts.genus, rest, unsure
    for sure, owner, chosen, *others in zip(*(c[rows].tolist() for c in columns), strict=True):
        yield Candidate(sure, owner, tuple(sorted(row for row in chosen if row >= 0)), *others)


def vetted(
    kb: KnowledgeBase, stock: Stock, wording: Wording, leads: Leads, wanted: Sequence[Candidate]
) -> tuple[list[Vetted], list[str], int]:
    """Those that add something and do no harm, all together; what the others would do; and how
    many of the least confident were not tried."""
    accepted: list[Vetted] = []
    harms: list[str] = []
    with Vetting(kb) as vetting:
        for done, one in enumerate(wanted):
            if vetting.is_spent:
                return accepted, harms, len(wanted) - done
            genus = [] if one.genus is None else [stock.named(one.genus)]
            tree = all_of([*genus, *(stock.expression(int(leads.key[row])) for row in one.leads)])
            owner = stock.named(one.owner)
            axiom = Axiom(owner, tree, both_ways=bool(genus))
            if one.unsure and _is_too_wide(stock, wording, one, vetting.attempt(axiom)):
                continue
            outcome = vetting.accept(axiom)
            if outcome.harm:
                harms.append(f"one for {kb.names.describe(owner.iri)}, which would {outcome.harm}")
            elif not outcome.is_known:
                accepted.append(Vetted(one, tree, outcome.entails))
    return accepted, harms, 0


def _is_too_wide(stock: Stock, wording: Wording, one: Candidate, outcome: Outcome) -> bool:
    """Whether most of the classes that it would take in lack the words that it may not mean.

    If a muscle cell is any cell of the muscle system, a tendon cell is one.
    """
    iri, numbers = stock.taxonomy.iris[one.owner], stock.taxonomy.numbers
    taken = np.array([numbers[child] for child, parent in outcome.entails if parent == iri])
    if not len(taken):
        return False
    shared = wording.overlap(np.full(len(taken), one.owner), taken)[0]
    return bool(2 * np.count_nonzero(one.unsure & ~shared) >= len(taken))
