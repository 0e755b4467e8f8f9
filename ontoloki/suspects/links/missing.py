"""Which gaps are missing links, and how surely."""

import numpy as np

from ontoloki.expressions.model import Named
from ontoloki.kb.relations import Flags, components, relation
from ontoloki.kb.vetting import Vetting
from ontoloki.reasoning.axioms import Axiom
from ontoloki.suspects.links.analogies import Analogies, Source
from ontoloki.suspects.links.circumstances import circumstances
from ontoloki.suspects.links.gaps import Gaps, implications, unlinked_pairs
from ontoloki.suspects.links.terms import Terms

_LEAST_LISTED = 0.25
_EVEN = 2.8
"""Where the log odds that such a pair is linked are this, its link is as likely missing as not."""
_SLOPE = 0.6
_SETTLED = 5.0
"""Past these log odds, wording has said nearly all that it can, and the rest decides the order."""


def find_missing(terms: Terms, analogies: dict[Source, Analogies], is_examined: Flags) -> Gaps:
    """The surest first. None is entailed, harmful, or a consequence of another."""
    gaps, trees = unlinked_pairs(terms, analogies), terms.kb.taxonomy.trees
    is_empty = np.isin(np.arange(len(terms)), terms.kb.unsatisfiable)
    gaps = gaps.where(is_examined[gaps.children] & (trees[gaps.children] == trees[gaps.parents]))
    gaps = gaps.where(~is_empty[gaps.children] & ~is_empty[gaps.parents])
    is_derived, is_unmet = _compare_fillers(terms, gaps)
    log_odds = gaps.log_odds - 0.7 * (gaps.log_odds - _SETTLED).clip(0)
    log_odds += circumstances(terms, analogies, gaps) - 1.5 * is_unmet
    gaps = gaps._replace(log_odds=(_SLOPE * (log_odds - _EVEN)).round(3))
    gaps = gaps.where(~is_derived & (gaps.confidence >= _LEAST_LISTED))
    gaps = gaps.where((-gaps.log_odds).argsort(kind="stable"))
    gaps = gaps.where(~_closes_cycle(terms, gaps))
    gaps = gaps.where(~_follows_from_another(terms, gaps))
    return gaps.where(_is_harmless_and_new(terms, gaps))


def _compare_fillers(terms: Terms, gaps: Gaps) -> tuple[Flags, Flags]:
    """Whether the fillers of two terms are themselves a gap, and whether they are unlinked at all.

    "Regulation of A" is under "regulation of B" once A is under B, and that is one mistake.
    """
    stated = terms.restrictions
    pairs, asked = stated.of(gaps.parents)
    both, held = stated.of(gaps.children[pairs])
    is_alike = stated.properties[held] == stated.properties[asked[both]]
    both, held = both[is_alike], held[is_alike]
    one, other = stated.fillers[held], stated.fillers[asked[both]]
    is_met = np.bincount(both, terms.is_under(one, other), len(asked)) > 0
    unmet = np.flatnonzero(~is_met[both])
    implied, _ = implications(terms, (one[unmet], other[unmet]), gaps[:2])
    every = np.arange(len(gaps.parents))
    return np.isin(every, pairs[both[unmet[implied]]]), np.isin(every, pairs[both[unmet]])


def _closes_cycle(terms: Terms, gaps: Gaps) -> Flags:
    """Of the gaps that would together make a cycle, all but the first."""
    is_a = terms.kb.taxonomy.is_a
    cycles = components(is_a + relation(gaps.children, gaps.parents, is_a.shape), strong=True)
    closes = cycles[gaps.children] == cycles[gaps.parents]
    _, firsts = np.unique(cycles[gaps.children[closes]], return_index=True)
    closes[np.flatnonzero(closes)[firsts]] = False
    return closes


def _follows_from_another(terms: Terms, gaps: Gaps) -> Flags:
    """A gap can stand for another only if it is the surer of the two, or is likely."""
    implied, by = implications(terms, gaps[:2], gaps[:2])
    stands_in = (implied != by) & (gaps.log_odds[by] >= gaps.log_odds[implied].clip(max=0))
    return np.isin(np.arange(len(gaps.children)), implied[stands_in])


def _is_harmless_and_new(terms: Terms, gaps: Gaps) -> Flags:
    """What the reasoner says of each, once it holds those before it."""
    kb, iris = terms.kb, terms.kb.taxonomy.iris
    if not kb.reasoner.can_infer:
        return np.ones(len(gaps.children), dtype=bool)
    links = zip(gaps.children, gaps.parents, strict=True)
    with Vetting(kb, lists_links=False) as vetting:
        outcomes = [vetting.accept(Axiom(Named(iris[c]), Named(iris[p]))) for c, p in links]
    return np.array([not (outcome.harm or outcome.is_known) for outcome in outcomes], dtype=bool)
