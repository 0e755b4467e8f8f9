"""The stated links that fit poorly and that nothing speaks for, and where each term fits better."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import gather, pairs_of
from ontoloki.prediction.logistic import chance
from ontoloki.results.records import LIKELY
from ontoloki.suspects.links.analogies import Analogies, Source
from ontoloki.suspects.links.missing import Gaps
from ontoloki.suspects.links.mistakes import estimate_mistakes
from ontoloki.suspects.links.plausibility import Plausibility
from ontoloki.suspects.links.terms import Cells, Flags, Floats, Terms
from ontoloki.text.vectors import unit_rows

_POOR = 0.0
_LEADS = 0.03
"""The share of the links that may be listed without being likely."""
_FEWEST_LEADS = 10
_NAMED = 0.85
_NEAREST = 5
_MOST_HOLDERS = 300
_SUREST = 0.95
_WITHDRAWN = 0.25


class Doubts(NamedTuple):
    children: NDArray
    parents: NDArray
    confidence: Floats
    better: NDArray
    """A parent under which the term fits well, or -1."""
    alike: NDArray
    """The child of that parent that the term is most like, or -1."""


def find_doubts(
    terms: Terms,
    model: Plausibility,
    analogies: dict[Source, Analogies],
    gaps: Gaps,
    is_examined: Flags,
) -> Doubts:
    children, parents, fits = model.children, model.parents, model.of_links
    kb, is_own = terms.kb, is_examined[children]
    mistakes = estimate_mistakes(fits[is_own], model.of_random[is_examined[model.random_children]])
    rows = np.flatnonzero(is_own & (fits < _POOR))
    rows = rows[Cells(kb.taxonomy.stated > kb.entailed_links)(children[rows], parents[rows])]
    rows = rows[~is_supported(terms, analogies, children[rows], parents[rows])]
    rows = rows[fits[rows].argsort(kind="stable")]
    # Few real mistakes are random ones, so a poor fit counts even where there are none of those.
    subtle = _WITHDRAWN * chance((fits[rows] + 4) / -2)
    confidence = _SUREST * (1 - (1 - subtle) * (1 - mistakes.chance(fits[rows])))
    count = np.count_nonzero(confidence >= LIKELY) + max(_FEWEST_LEADS, int(_LEADS * is_own.sum()))
    rows, confidence = rows[:count], confidence[:count]

    better, alike = _better_parents(terms, model, gaps, children[rows], parents[rows])
    has_a_place = np.isin(children[rows], children[fits >= model.good])
    return Doubts(
        children[rows], parents[rows], confidence, np.where(has_a_place, -1, better), alike
    )


def is_supported(
    terms: Terms, analogies: dict[Source, Analogies], children: NDArray, parents: NDArray
) -> Flags:
    """Whether the wording of either term says that the one is a kind of the other."""
    size = np.int64(len(terms))
    said = [
        (found.matches.children * size + found.matches.parents)[found.log_odds > 0]
        for found in analogies.values()
    ]
    is_named = terms.share_named(children, parents) >= _NAMED
    is_listed = terms.share_named(parents, children) >= _NAMED
    return is_named | is_listed | np.isin(children * size + parents, np.concatenate(said))


def _better_parents(
    terms: Terms, model: Plausibility, gaps: Gaps, children: NDArray, parents: NDArray
) -> tuple[NDArray, NDArray]:
    """A likely missing parent, or else the best parent of the most similar terms."""
    doubts, alike, similarity = _nearest(terms, model, children)
    rows, offered = gather(terms.kb.taxonomy.is_a, alike)
    doubts, alike, similarity = doubts[rows], alike[rows], similarity[rows]
    keys = doubts * len(terms) + offered
    _, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
    votes = np.bincount(group, similarity, len(firsts))
    doubts, alike, offered = doubts[firsts], alike[firsts], offered[firsts]
    own = children[doubts]
    fits = model.of(own, offered)
    kept = np.flatnonzero(
        (fits >= model.good)
        & ~terms.is_under(own, offered)
        & ~terms.is_under(offered, own)
        & ~terms.is_under(offered, parents[doubts])
    )
    kept = kept[(votes * fits)[kept].round(4).argsort(kind="stable")]
    better, likest = np.full(len(children), -1), np.full(len(children), -1)
    better[doubts[kept]], likest[doubts[kept]] = offered[kept], alike[kept]

    likely = gaps.where(gaps.confidence >= LIKELY)
    missing = np.full(len(terms), -1)
    missing[likely.children[::-1]] = likely.parents[::-1]
    has_gap = missing[children] >= 0
    return np.where(has_gap, missing[children], better), np.where(has_gap, -1, likest)


def _nearest(terms: Terms, model: Plausibility, children: NDArray) -> tuple[NDArray, ...]:
    """For each of these, the most similar terms outside its branch, the nearest first."""
    traits = model.traits
    vectors = unit_rows(traits.held)[:, np.flatnonzero(traits.holders <= _MOST_HOLDERS)]
    shared = vectors[children] @ vectors.T.tocsr()
    rows, others = pairs_of(shared)
    similarity = shared.data.round(4)
    order = np.flatnonzero(similarity > 0.1)
    order = order[~terms.is_under(others[order], children[rows[order]])]
    order = order[np.lexsort((others[order], -similarity[order], rows[order]))]
    order = order[np.arange(len(order)) - rows[order].searchsorted(rows[order]) < _NEAREST]
    return rows[order].astype(np.int64), others[order], similarity[order]
