"""Pairs of terms whose wording is related: one mentions the other, or they differ in one place."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Pairs, pairs_of, spans
from ontoloki.suspects.links.terms import Terms
from ontoloki.text.phrases import Hashes, Phrases, mixed, shifted

_LONGEST_SWAP = 5
_SWAPS_PER_STRETCH = 24
_LONGEST_NAME = 12
_NAMESAKES = 2
_BATCH = 20_000
_FREE_PAIRS, _PAIRS_A_TERM = 1_000_000, 15


class Matches(NamedTuple):
    """For each pair of terms, a stretch of one of the child's phrases."""

    children: NDArray
    parents: NDArray
    phrases: NDArray
    starts: NDArray
    ends: NDArray

    def where(self, chosen: NDArray) -> "Matches":
        return Matches(*(column[chosen] for column in self))


class Index:
    """Finds where hashes stand in a list, in which one may stand several times."""

    def __init__(self, hashes: Hashes) -> None:
        self._order = hashes.argsort(kind="stable")
        self._hashes, self._firsts, self._counts = np.unique(
            hashes[self._order], return_index=True, return_counts=True
        )
        # Most that are sought are absent, and a table of flags says so sooner than a search.
        self._shift = np.uint64(64 - (32 * len(hashes) + 1).bit_length())
        self._may_hold = np.zeros(1 << (64 - int(self._shift)), dtype=bool)
        self._may_hold[hashes >> self._shift] = True

    def find(self, hashes: Hashes, at_most: int) -> tuple[NDArray, NDArray]:
        """Which of these were found, and where."""
        sought = np.flatnonzero(self._may_hold[hashes >> self._shift])
        places = self._hashes.searchsorted(hashes[sought]).clip(max=len(self._hashes) - 1)
        counts = self._counts[places].clip(max=at_most) * (self._hashes[places] == hashes[sought])
        return np.repeat(sought, counts), self._order[spans(self._firsts[places], counts)]


def mentions(terms: Terms, texts: Phrases, latest_start: int) -> Matches:
    """Where a text has the name or a synonym of another term, and not as part of a longer one."""
    owners = np.append(terms.names.owners, terms.synonyms.owners)
    hashes = np.append(terms.names.hashes, terms.synonyms.hashes)
    # A synonym yields to a label that is spelt the same.
    is_kept = ~np.isin(hashes, terms.names.hashes) | (np.arange(len(hashes)) < len(terms))
    owners, index = owners[is_kept], Index(hashes[is_kept])
    found = []
    for phrases, starts, ends in _stretches(texts, _LONGEST_NAME, latest_start):
        rows, names = index.find(texts.stretch(phrases, starts, ends), _NAMESAKES)
        phrases = phrases[rows]
        matches = Matches(texts.owners[phrases], owners[names], phrases, starts[rows], ends[rows])
        is_own = matches.children == matches.parents
        # A definition that repeats the term's name does not thereby mention what is in that name.
        matches = _outermost(matches if texts is terms.definitions else matches.where(~is_own))
        found.append(matches.where(matches.children != matches.parents))
    return _resolved(terms, _joined(found))


def _resolved(terms: Terms, matches: Matches) -> Matches:
    """Where words name two terms, and the child is under one, it is not about the other."""
    _, place = np.unique(mixed(*matches[2:]), return_inverse=True)
    is_linked = terms.is_under(matches.children, matches.parents)
    return matches.where(is_linked | (np.bincount(place, is_linked)[place] == 0))


def swaps(terms: Terms) -> Matches:
    """Where changing one stretch of a name, as some linked pair does, gives another name."""
    names = terms.names
    olds, news, lengths = _known_swaps(terms)
    by_old, by_name = Index(olds), Index(names.hashes)
    found = []
    for phrases, starts, ends in _stretches(names, _LONGEST_SWAP, _LONGEST_NAME):
        before = names.stretch(phrases, 0, starts)
        after = names.stretch(phrases, ends, names.lengths[phrases])
        rows, swap = by_old.find(names.stretch(phrases, starts, ends), _SWAPS_PER_STRETCH)
        inner = np.flatnonzero((starts > 0) & (ends < names.lengths[phrases]))
        new = np.append(news[swap], np.zeros(len(inner), np.uint64))
        length = np.append(lengths[swap], np.zeros(len(inner), int))
        rows = np.append(rows, inner)
        changed = before[rows] + shifted(new + shifted(after[rows], length), starts[rows])
        hits, parents = by_name.find(changed, _NAMESAKES)
        rows = rows[hits]
        found.append(Matches(phrases[rows], parents, phrases[rows], starts[rows], ends[rows]))
    matches = _joined(found)
    matches = matches.where(matches.children != matches.parents)
    _, firsts = np.unique(matches.children * len(terms) + matches.parents, return_index=True)
    return matches.where(firsts)


def _known_swaps(terms: Terms) -> tuple[Hashes, Hashes, NDArray]:
    """What gives way to what, and how long that is, from term to ancestor. The commonest first."""
    names = terms.names
    below, above = _near_pairs(terms)
    shorter = np.minimum(names.lengths[below], names.lengths[above])
    start = _shared(names, below, above, shorter, from_end=False)
    tail = _shared(names, below, above, shorter - start, from_end=True)
    old, new = names.lengths[below] - start - tail, names.lengths[above] - start - tail
    kept = (old > 0) & (new > 0) & (old <= _LONGEST_SWAP) & (new <= _LONGEST_SWAP)
    below, above, start, old, new = (column[kept] for column in (below, above, start, old, new))
    olds, news = names.stretch(below, start, start + old), names.stretch(above, start, start + new)
    _, firsts, counts = np.unique(mixed(olds, news), return_index=True, return_counts=True)
    firsts = firsts[np.lexsort((terms.sizes[above[firsts]], -counts))]
    return olds[firsts], news[firsts], new[firsts]


def _near_pairs(terms: Terms) -> Pairs:
    """Each term with its ancestors, or in a deep hierarchy with the nearest of them."""
    below, above = pairs_of(terms.ancestors)
    depths = np.diff(terms.ancestors.indptr)
    gaps = depths[below] - depths[above]
    widest = np.bincount(gaps).cumsum().searchsorted(_FREE_PAIRS + _PAIRS_A_TERM * len(terms))
    return below[gaps <= widest], above[gaps <= widest]


def _shared(
    names: Phrases, ones: NDArray, others: NDArray, limit: NDArray, from_end: bool
) -> NDArray:
    """How many words each two names have in common at their start, or at their end."""
    counts, alike = np.zeros(len(ones), dtype=np.intp), np.flatnonzero(limit > 0)
    first, step = (names.starts + names.lengths - 1, -1) if from_end else (names.starts, 1)
    place = 0
    while len(alike):
        one, other = (names.words[first[side[alike]] + step * place] for side in (ones, others))
        alike, place = alike[one == other], place + 1
        counts[alike] = place
        alike = alike[limit[alike] > place]
    return counts


def _stretches(texts: Phrases, longest: int, latest_start: int) -> Iterator[tuple[NDArray, ...]]:
    """The phrase, start and end of each stretch, a batch of phrases at a time."""
    for first in range(0, len(texts) + 1, _BATCH):
        phrases = np.arange(first, min(first + _BATCH, len(texts)))
        counts = texts.lengths[phrases].clip(max=latest_start + 1)
        phrases, starts = np.repeat(phrases, counts), spans(0 * counts, counts)
        counts = (texts.lengths[phrases] - starts).clip(max=longest)
        yield np.repeat(phrases, counts), np.repeat(starts, counts), spans(starts + 1, counts)


def _outermost(matches: Matches) -> Matches:
    matches = matches.where(np.lexsort((-matches.ends, matches.starts, matches.phrases)))
    reach = np.maximum.accumulate(matches.phrases * 1024 + matches.ends)
    is_first = np.diff(reach, prepend=-1) > 0
    starts = matches.starts[is_first][is_first.cumsum() - 1]
    return matches.where((matches.starts == starts) & (matches.ends == reach % 1024))


def _joined(batches: list[Matches]) -> Matches:
    return Matches(*map(np.concatenate, zip(*batches, strict=True)))
