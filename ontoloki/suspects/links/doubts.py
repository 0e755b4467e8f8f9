"""The stated links that fit poorly and that nothing speaks for, and where each term fits better."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.cells import Cells
from ontoloki.kb.inference import redundant_links
from ontoloki.kb.relations import Flags, relation, tidy
from ontoloki.prediction.logistic import Floats, chance
from ontoloki.results.records import LIKELY
from ontoloki.suspects.links.analogies import Analogies, Source
from ontoloki.suspects.links.gaps import Gaps
from ontoloki.suspects.links.mistakes import POOR, estimate_mistakes
from ontoloki.suspects.links.neighbours import Neighbours
from ontoloki.suspects.links.plausibility import Plausibility
from ontoloki.suspects.links.terms import Terms

_LEADS = 0.03
"""The share of the links that may be listed without being likely."""
_FEWEST_LEADS = 10
_NAMED = 0.85
_ECHOES = 3
_RARE_HEAD = 0.01
_SUREST = 0.95
_CLASH = 0.9
_WITHDRAWN = 0.3


class Doubts(NamedTuple):
    children: NDArray
    parents: NDArray
    confidence: Floats
    better: NDArray
    """A parent under which the term fits well, or -1."""
    alike: NDArray
    """The child of that parent that the term is most like, or -1."""
    is_clash: Flags


def find_doubts(
    terms: Terms,
    model: Plausibility,
    analogies: dict[Source, Analogies],
    neighbours: Neighbours,
    gaps: Gaps,
    is_examined: Flags,
) -> Doubts:
    children, parents, fits = model.children, model.parents, model.of_links
    is_own = is_examined[children]
    rows = np.flatnonzero(is_own & (fits < POOR) & model.can_tell)
    rows = rows[~is_supported(terms, analogies, children[rows], parents[rows])]
    rows = rows[_is_only_stated(terms, children[rows], parents[rows])]
    # A link that may not be doubted counts as one that fits.
    doubted = np.append(fits[rows], np.full(is_own.sum() - len(rows), np.inf))
    mistakes = estimate_mistakes(doubted, model.of_random[is_examined[model.random_children]])
    best = np.full(len(terms), -np.inf)
    np.maximum.at(best, children, fits)
    subtle = _chance_withdrawn(terms, children[rows], parents[rows], fits[rows], best)
    confidence = (_SUREST * (1 - (1 - subtle) * (1 - mistakes.chance(fits[rows])))).round(4)
    order = np.lexsort((fits[rows], -confidence))
    rows, confidence = rows[order], confidence[order]
    is_clash = _is_clash(terms, children[rows])
    confidence[is_clash] = np.maximum(confidence[is_clash], _CLASH)
    leads = max(_FEWEST_LEADS, int(_LEADS * is_own.sum()))
    is_listed = (confidence >= LIKELY) | ((confidence < LIKELY).cumsum() <= leads)
    rows, confidence, is_clash = rows[is_listed], confidence[is_listed], is_clash[is_listed]

    better, alike = _better_parents(terms, neighbours, gaps, children[rows], parents[rows])
    better[best[children[rows]] >= model.good] = -1
    return Doubts(children[rows], parents[rows], confidence, better, alike, is_clash)


def _is_only_stated(terms: Terms, children: NDArray, parents: NDArray) -> Flags:
    """Whether each link would be gone if a curator deleted it."""
    taxonomy = terms.kb.taxonomy
    stated = tidy(taxonomy.stated * relation(children, parents, taxonomy.stated.shape))
    return Cells(stated > redundant_links(taxonomy, terms.kb.reasoner, stated))(children, parents)


def _chance_withdrawn(
    terms: Terms, children: NDArray, parents: NDArray, fits: Floats, best_fits: Floats
) -> Floats:
    """Few real mistakes are random ones, so a poor fit counts even where there are none of those.

    It counts for more if the term has many siblings to differ from, and a parent that suits it.
    """
    others = np.log((terms.sizes[parents] - terms.sizes[children]).clip(1)).clip(max=4)
    oddness = 0.25 * others + 0.12 * best_fits[children].clip(0, 8) - fits
    return _WITHDRAWN * chance((oddness - 5) / 2)


def _is_clash(terms: Terms, children: NDArray) -> Flags:
    """The first doubt of each term that is unsatisfiable, and does not merely inherit that."""
    is_empty = np.isin(np.arange(len(terms)), terms.kb.unsatisfiable)
    is_root = is_empty & ~((terms.kb.taxonomy.is_a + terms.fillers) @ is_empty)
    _, firsts = np.unique(children, return_index=True)
    return is_root[children] & np.isin(np.arange(len(children)), firsts)


def is_supported(
    terms: Terms, analogies: dict[Source, Analogies], children: NDArray, parents: NDArray
) -> Flags:
    """Whether the wording of either term says that the one is a kind of the other."""
    size = np.int64(len(terms))
    said = [
        (found.matches.children * size + found.matches.parents)[_speaks_for(source, found)]
        for source, found in analogies.items()
    ]
    is_named = terms.share_named(children, parents) >= _NAMED
    is_listed = terms.share_named(parents, children) >= _NAMED
    return (
        is_named
        | is_listed
        | _share_a_head(terms, children, parents)
        | np.isin(children * size + parents, np.concatenate(said))
    )


def _speaks_for(source: Source, found: Analogies) -> Flags:
    """The first few pairs with a swap may only have been inferred from the one in question."""
    is_tried = source is not Source.SWAP or found.is_label | (found.by_core.linked > _ECHOES)
    return (found.log_odds > 0) & is_tried


def _share_a_head(terms: Terms, children: NDArray, parents: NDArray) -> Flags:
    """Whether the names end in one word, and that is not a word that many names end in."""
    heads = terms.names.word(np.arange(len(terms)), terms.names.lengths - 1) + 1
    is_rare = np.bincount(heads)[heads] < _RARE_HEAD * len(terms)
    return (heads[children] == heads[parents]) & is_rare[children] & (heads[children] > 0)


def _better_parents(
    terms: Terms, neighbours: Neighbours, gaps: Gaps, children: NDArray, parents: NDArray
) -> tuple[NDArray, NDArray]:
    """The surest of a term's likely missing parents, or else one that its neighbours have."""
    better, alike = neighbours.better_parents(children, parents)
    likely = gaps.where(gaps.confidence >= LIKELY)
    missing = np.full(len(terms), -1)
    _, firsts = np.unique(likely.children, return_index=True)
    missing[likely.children[firsts]] = likely.parents[firsts]
    has_gap = missing[children] >= 0
    return np.where(has_gap, missing[children], better), np.where(has_gap, -1, alike)
