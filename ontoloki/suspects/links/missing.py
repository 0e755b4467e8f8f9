"""Which gaps are missing links, and how surely."""

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.model import Named
from ontoloki.kb.relations import components, gather, relation
from ontoloki.kb.vetting import Vetting
from ontoloki.reasoning.axioms import Axiom
from ontoloki.suspects.links.analogies import Analogies, Source
from ontoloki.suspects.links.gaps import Gaps, implications, unlinked_pairs
from ontoloki.suspects.links.terms import Cells, Flags, Floats, Terms

_LEAST_LISTED = 0.25
_EVEN = 3.05
"""Where the log odds that such a pair is linked are this, its link is as likely missing as not."""
_LARGE_BRANCH = 30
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
    log_odds += _circumstances(terms, analogies, gaps) - 1.5 * is_unmet
    gaps = gaps._replace(log_odds=(_SLOPE * (log_odds - _EVEN)).round(3))
    gaps = gaps.where(~is_derived & (gaps.confidence >= _LEAST_LISTED))
    gaps = gaps.where((-gaps.log_odds).argsort(kind="stable"))
    gaps = gaps.where(~_closes_cycle(terms, gaps))
    gaps = gaps.where(~_follows_from_another(terms, gaps))
    return gaps.where(_is_harmless_and_new(terms, gaps))


def _circumstances(terms: Terms, analogies: dict[Source, Analogies], gaps: Gaps) -> Floats:
    """In log odds, what tells a missing link from a sound exception to its pattern.

    A hierarchy cannot teach this, as it shows neither.
    """
    children, parents = gaps[:2]
    is_a, has = terms.kb.taxonomy.is_a, gaps.matches >= 0

    def count(pairs: NDArray, flags: Flags) -> NDArray:
        return np.bincount(pairs, flags, len(children))

    pairs, present = gather(is_a, children)
    is_more_specific = count(pairs, terms.is_under(parents[pairs], present)) > 0
    pairs, above = gather(terms.ancestors, parents)
    new_ancestors = count(pairs, ~terms.is_under(children[pairs], above))

    swaps, named = analogies[Source.SWAP], analogies[Source.NAME]
    precedents = np.append(swaps.by_core.linked, 0)[gaps.matches[:, Source.SWAP]]
    is_label = np.append(named.is_label, False)[gaps.matches[:, Source.NAME]]
    is_cut = np.append(swaps.is_label, False)[gaps.matches[:, Source.SWAP]]
    is_said = is_label | is_cut | has[:, Source.DEFINITION]
    by_swap = has[:, Source.SWAP] & ~is_said
    return (
        is_more_specific * (0.5 + 0.5 * gaps.log_odds).clip(1, 2.5)
        + 0.5 * (new_ancestors == 1)
        + 1.0 * terms.share_named(children, parents)
        - 0.5 * np.log(terms.sizes[children]).clip(max=3)
        - 1.5 * _joins_strangers(terms, children, parents)
        - 2.5 * (~is_said & ~by_swap)
        - 1.5 * (is_cut & (precedents == 0) & ~is_label & ~has[:, Source.DEFINITION])
        - by_swap * (0.3 + 0.5 * np.log(new_ancestors) + 3.0 / precedents.clip(1) ** 2)
    )


def _joins_strangers(terms: Terms, children: NDArray, parents: NDArray) -> Flags:
    """Whether a link would put a term in two large branches that have no term in common.

    Words that are alike across such a divide are often used in two senses.
    """
    size, taxonomy = len(terms), terms.kb.taxonomy

    def largest_apart(ones: NDArray, others: NDArray) -> NDArray:
        pairs, above = gather(terms.ancestors, ones)
        apart = ~terms.is_under(others[pairs], above)
        largest = np.zeros(len(ones), dtype=np.int64)
        np.maximum.at(largest, pairs[apart], (terms.sizes[above] * size + above)[apart])
        return largest % size

    own, new = largest_apart(children, parents), largest_apart(parents, children)
    tops, places = np.unique(np.stack((own, new)), return_inverse=True)
    within = terms.ancestors[np.flatnonzero(np.diff(taxonomy.is_a.indptr) > 1)][:, tops]
    meet = Cells(within.T.tocsr() @ within)(*places.reshape(2, -1))
    return ~meet & (np.minimum(terms.sizes[own], terms.sizes[new]) >= _LARGE_BRANCH)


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
    """A gap can stand for another only if it is the surer of the two, or well over even."""
    implied, by = implications(terms, gaps[:2], gaps[:2])
    stands_in = (implied != by) & (gaps.log_odds[by] >= gaps.log_odds[implied].clip(max=0.6))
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
