"""Pairs of terms that are not linked, although pairs that are worded like them are."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.cells import Cells
from ontoloki.kb.relations import Flags, distinct, gather, relation
from ontoloki.prediction.logistic import Floats, chance
from ontoloki.suspects.links.analogies import Analogies, Source, log_odds_linked
from ontoloki.suspects.links.terms import Terms
from ontoloki.suspects.links.wording import is_sound
from ontoloki.text.vectors import rarities

_HOPELESS = -3.0
_MANY = 10
_SUREST = 0.98


class Gaps(NamedTuple):
    children: NDArray
    parents: NDArray
    log_odds: Floats
    matches: NDArray
    """Gaps by sources: the best match of each source that speaks for the link, or -1."""

    def where(self, chosen: NDArray) -> "Gaps":
        return Gaps(*(column[chosen] for column in self))

    @property
    def confidence(self) -> Floats:
        return _SUREST * chance(self.log_odds)


def implications(
    terms: Terms, links: tuple[NDArray, NDArray], premises: tuple[NDArray, NDArray]
) -> tuple[NDArray, NDArray]:
    """Which of the links would follow if one of the premises were added, and from which."""
    count = len(premises[0])
    by_child = relation(premises[0], np.arange(count), (len(terms), count))
    pairs, above = gather(terms.ancestors, links[0])
    rows, found = gather(by_child, above)
    kept = terms.is_under(premises[1][found], links[1][pairs[rows]])
    return pairs[rows[kept]], found[kept]


def unlinked_pairs(terms: Terms, analogies: dict[Source, Analogies]) -> Gaps:
    """With the log odds that a pair is linked, given all the ways in which its wording matches."""
    children, parents, best, rows = _best_matches(terms, analogies)
    is_linked, has_filler = terms.is_under(children, parents), Cells(terms.fillers)
    # A part of something, or what develops from it, is named after it without being one.
    is_open = ~is_linked & ~has_filler(children, parents) & ~has_filler(parents, children)
    for source, found in analogies.items():
        pairs = np.flatnonzero(is_open & (best[:, source] > 0))
        sound = [is_sound(terms, source, found, row) for row in rows[pairs, source].tolist()]
        best[pairs[~np.array(sound, dtype=bool)], source] = 0

    has = np.isfinite(best)
    odds = np.where(has, best, 0)
    signs = [*has.T, *odds.clip(0).T, *odds.clip(max=0).T, best.max(1)]
    signs += [_points_into(terms, children, parents), _points_into(terms, parents, children)]
    rest = terms.sizes[parents] - terms.sizes[children] * is_linked
    signs += [terms.share_named(children, parents), rest <= 1, np.log(rest.clip(1, _MANY))]
    log_odds = log_odds_linked([*signs, *_agreement(terms, children, parents)], is_linked)
    gaps = Gaps(children, parents, log_odds, np.where(best > 0, rows, -1))
    return gaps.where(is_open & (best.max(1) > 0))


def _best_matches(terms: Terms, analogies: dict[Source, Analogies]) -> tuple[NDArray, ...]:
    """The pairs that match at all, and for each source the log odds and row of the best match."""
    size = np.int64(len(terms))
    keys = [found.matches.children * size + found.matches.parents for found in analogies.values()]
    pairs = distinct(np.concatenate(keys))
    shape = len(pairs), len(Source)
    rows, best = np.full(shape, -1), np.full(shape, -np.inf)
    for (source, found), key in zip(analogies.items(), keys, strict=True):
        order = np.lexsort((found.log_odds, key))
        order = order[np.diff(key[order], append=-1) != 0]
        places = pairs.searchsorted(key[order])
        rows[places, source], best[places, source] = order, found.log_odds[order]
    children, parents = np.divmod(pairs, size)
    kept = (best.max(1) > _HOPELESS) & ~terms.is_under(parents, children)
    return children[kept], parents[kept], best[kept], rows[kept]


def _agreement(terms: Terms, children: NDArray, parents: NDArray) -> tuple[NDArray, ...]:
    """Whether both are defined, and how much of the parent's definition is said of the child."""
    words, is_defined = terms.definition_words, np.diff(terms.definition_words.indptr) > 0
    pairs, theirs = gather(words, parents)
    weights = rarities(words)[theirs]
    shared = np.bincount(pairs, weights * terms.is_said(children[pairs], theirs), len(parents))
    both = is_defined[children] & is_defined[parents]
    share = both * shared / np.bincount(pairs, weights, len(parents)).clip(1e-9)
    return both, share, np.sqrt(share)


def _points_into(terms: Terms, ones: NDArray, others: NDArray) -> Flags:
    pairs, fillers = gather(terms.fillers, ones)
    return np.bincount(pairs, terms.is_under(fillers, others[pairs]), len(ones)) > 0
