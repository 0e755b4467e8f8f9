"""How often two terms are linked when their wording is related in some way.

A match has several *patterns*, such as its swap of words or the words around it. Each is tallied
over the other matches that have it, and a regression on the hierarchy itself weighs the tallies.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.cells import Cells
from ontoloki.kb.relations import Flags, spans
from ontoloki.prediction.logistic import Floats, fit_logistic
from ontoloki.suspects.links.matches import Matches, mentions, swaps
from ontoloki.suspects.links.terms import Terms
from ontoloki.text.phrases import Hashes, Phrases, mixed

_MAX_EXAMPLES = 30_000
_CERTAIN = 5.0
"""No one tally says more than this, in log odds."""
_OPENING = 7
_LATEST_IN_NAME = 12


class Source(IntEnum):
    SWAP = 0
    NAME = 1
    SYNONYM = 2
    DEFINITION = 3


class Tally(NamedTuple):
    """For each match, the other matches that have its pattern."""

    linked: NDArray
    unlinked: NDArray
    example: NDArray
    """One that is linked, and directly if any is."""

    @property
    def log_odds(self) -> Floats:
        return np.log((self.linked + 0.5) / (self.unlinked + 0.5)).clip(-_CERTAIN, _CERTAIN)


class Analogies(NamedTuple):
    texts: Phrases
    matches: Matches
    log_odds: Floats
    by_core: Tally
    """Matches with the same swap, or that mention the same name."""
    by_frame: Tally
    """Matches with the same words around the swap or the mention."""
    is_label: Flags
    """Whether the text holds the parent's label: it is mentioned, or is what a cut leaves."""
    is_at_home: Flags
    """Whether another match with the same core, after the same word, is linked."""


def find_analogies(terms: Terms) -> dict[Source, Analogies]:
    return {
        Source.SWAP: _of_swaps(terms),
        Source.NAME: _of_mentions(terms, terms.names),
        Source.SYNONYM: _of_mentions(terms, terms.synonyms),
        Source.DEFINITION: _of_mentions(terms, terms.definitions),
    }


def log_odds_linked(signs: list[NDArray], is_linked: Flags, rows: NDArray | None = None) -> Floats:
    """For every pair, by a regression on some of these rows, or of all."""
    rows = np.arange(len(is_linked)) if rows is None else rows
    rows = rows[:: len(rows) // _MAX_EXAMPLES + 1]
    examples = np.column_stack([np.ones(len(rows)), *(sign[rows] for sign in signs)])
    intercept, *weights = fit_logistic(examples, is_linked[rows])
    total = np.full(len(is_linked), intercept)
    for weight, sign in zip(weights, signs, strict=True):
        total += weight * sign
    return total.round(3)


class _Counter:
    def __init__(self, is_linked: Flags, is_direct: Flags, children: NDArray | None) -> None:
        """With `children`, a term counts once, however many of its texts have the pattern."""
        self._is_linked, self._is_direct, self._children = is_linked, is_direct, children

    def __call__(self, patterns: Hashes) -> Tally:
        is_linked = self._is_linked
        distinct, group = np.unique(patterns, return_inverse=True)
        counted = np.arange(len(group))
        if self._children is not None:
            _, counted = np.unique(mixed(group, 2 * self._children + is_linked), return_index=True)
        every = np.bincount(group[counted], minlength=len(distinct))
        linked = np.bincount(group[counted[is_linked[counted]]], minlength=len(distinct))
        example = np.zeros(len(distinct), dtype=np.intp)
        for rows in map(np.flatnonzero, (is_linked, self._is_direct)):
            example[group[rows]] = rows
        others = linked[group] - is_linked, (every - linked)[group] - ~is_linked
        return Tally(*(column.astype(np.int32) for column in (*others, example[group])))

    def worst_word(
        self, texts: Phrases, phrases: NDArray, stretch: tuple, *keys: NDArray
    ) -> Floats:
        """The least log odds of any word in each stretch: one "non" or "regulation" is enough."""
        starts, counts = stretch[0], stretch[1] - stretch[0]
        rows = np.repeat(np.arange(len(counts)), counts)
        children = None if self._children is None else self._children[rows]
        count = _Counter(self._is_linked[rows], self._is_direct[rows], children)
        words = texts.word(phrases[rows], spans(starts, counts))
        worst = np.full(len(counts), _CERTAIN)
        np.minimum.at(worst, rows, count(mixed(words, *(key[rows] for key in keys))).log_odds)
        return np.where(counts > 0, worst, 0)


def _of_swaps(terms: Terms) -> Analogies:
    names, matches = terms.names, swaps(terms)
    children, parents, _, starts, ends = matches
    tails = names.lengths[children] - ends
    new_ends = names.lengths[parents] - tails
    old, new = names.stretch(children, starts, ends), names.stretch(parents, starts, new_ends)
    before, after = names.stretch(children, 0, starts), names.stretch(children, ends, ends + tails)
    left, right = names.word(children, starts - 1), names.word(children, ends)
    first = np.where(starts > 0, names.word(children, 0), -1)
    last = np.where(tails > 0, names.word(children, ends + tails - 1), -1)
    is_cut, is_linked = new_ends == starts, terms.is_under(children, parents)
    is_direct = Cells(terms.kb.taxonomy.is_a)(children, parents)
    count = _Counter(is_linked, is_direct, None)
    tallies = [
        count(mixed(*pattern))
        for pattern in (
            (old, new),
            (before, after, is_cut),
            (first, left, right, last, is_cut),
            (old, new, left),
            (old, new, right),
            (old, is_cut),
            (parents, is_cut),
            (new, is_cut * left, is_cut * right),
        )
    ]
    worst = count.worst_word(names, children, (starts, np.where(is_cut, ends, starts)))
    direct = _Counter(is_direct, is_direct, None)(mixed(old, new)).linked
    families = _families(mixed(old, new), np.where(tails > 0, last, first), is_linked)
    is_stranger = (tallies[3].linked == 0) | (tallies[4].linked == 0)
    signs = [*_signs(tallies, worst), is_cut, tails == 0, direct > 0, np.log1p(direct)]
    signs += [np.log1p(families), is_stranger, is_stranger * np.log1p(families)]
    # A swap that only this pair has would not have been tried, had the pair not been linked.
    is_fair = is_cut | (tallies[0].linked > 0)
    log_odds = log_odds_linked(signs, is_linked, np.flatnonzero(is_fair))
    log_odds[~is_fair] = -np.inf
    return Analogies(
        names, matches, log_odds, tallies[0], tallies[1], is_cut, tallies[3].linked > 0
    )


def _families(swap: Hashes, family: NDArray, is_linked: Flags) -> NDArray:
    """In how many other families of names each swap links a pair.

    "X binding" and "X transport" are two witnesses. The ten kinds of "X ... process" are one.
    """
    _, swap_of = np.unique(swap, return_inverse=True)
    _, firsts, group = np.unique(mixed(swap, family), return_index=True, return_inverse=True)
    holds = np.bincount(group, is_linked) > 0
    return np.bincount(swap_of[firsts], holds)[swap_of] - holds[group]


def _of_mentions(terms: Terms, texts: Phrases) -> Analogies:
    is_definition = texts is terms.definitions
    matches = mentions(terms, texts, _OPENING if is_definition else _LATEST_IN_NAME)
    children, parents, phrases, starts, ends = matches
    name, before = texts.stretch(phrases, starts, ends), texts.stretch(phrases, 0, starts)
    left, right = texts.word(phrases, starts - 1), texts.word(phrases, ends)
    after = right if is_definition else texts.stretch(phrases, ends, texts.lengths[phrases])
    is_first, is_last = left < 0, right < 0
    is_linked = terms.is_under(children, parents)
    count = _Counter(is_linked, Cells(terms.kb.taxonomy.is_a)(children, parents), children)
    tallies = [
        count(mixed(*pattern))
        for pattern in (
            (name, is_first, is_last),
            (before, after),
            (left, is_last),
            (right, is_first),
            (name, left, is_last),
            (name, right, is_first),
        )
    ]
    worst = count.worst_word(texts, phrases, (0 * starts, starts), is_last)
    is_label = name == terms.names.hashes[parents]
    signs = [*_signs(tallies, worst), is_label, is_first, is_last, np.log(ends - starts)]
    log_odds = log_odds_linked(signs, is_linked)
    return Analogies(
        texts, matches, log_odds, tallies[0], tallies[1], is_label, tallies[4].linked > 0
    )


def _signs(tallies: list[Tally], worst_word: Floats) -> list[Floats]:
    """What speaks for a link and what speaks against it are weighed apart."""
    odds = [one.astype(np.float32) for one in (*(t.log_odds for t in tallies), worst_word)]
    return [
        side for one in (*odds, np.min(odds, axis=0)) for side in (one.clip(0), one.clip(max=0))
    ]
