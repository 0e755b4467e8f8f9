"""What sets a term apart, and how near to some parent the same is found in other terms."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from ontoloki.kb.cells import Cells
from ontoloki.kb.relations import Numbers, distinct, gather, pairs_of, relation, spans
from ontoloki.suspects.links.terms import Terms, least_large
from ontoloki.text.vectors import bags

_WIDER_BRANCHES = (15, 100, 700)
_STEM = 5
_OPENING = 6
_BATCH = 4000
_MANY = 500
"""Outside a name, what more terms than this have, and over a quarter of all, is not looked for."""

IN_BRANCH = 2
NOWHERE = IN_BRANCH + len(_WIDER_BRANCHES) + 1
"""The circles are the parent's names, all else of the parent, its branch, and wider branches."""


class Kind(IntEnum):
    NAME = 0
    LAST_WORD = 1
    STEM = 2
    SYNONYM = 3
    DEFINITION = 4
    OPENING = 5
    AXIOM = 6
    PARENT = 7


class Found(NamedTuple):
    """For each trait of the child of each pair: the smallest circle in which it recurs."""

    pairs: NDArray
    traits: Numbers
    circles: NDArray


class Traits:
    """A trait is a *mark*, such as a word, in one place, such as the name.

    It recurs in any term that has the mark, in whatever place.
    """

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        kinds = _kinds(terms)
        words = terms.name_words + terms.synonym_words + terms.definition_words
        others = [kinds[kind] for kind in (Kind.STEM, Kind.AXIOM, Kind.PARENT)]
        marks = hstack([words, *others], format="csr")
        stem, axiom, self._first_parent, _ = np.cumsum([m.shape[1] for m in (words, *others)])
        firsts = {Kind.STEM: stem, Kind.AXIOM: axiom, Kind.PARENT: self._first_parent}

        held = hstack([kinds[kind] for kind in Kind], format="csr")
        kind_of = np.repeat(list(Kind), [kinds[kind].shape[1] for kind in Kind])
        item_of = np.concatenate([np.arange(kinds[kind].shape[1]) for kind in Kind])
        mark_of = item_of + np.array([firsts.get(kind, 0) for kind in Kind])[kind_of]
        holders = np.bincount(marks.indices, minlength=marks.shape[1])[mark_of]
        is_telling = (holders > 1) & (
            (holders < max(_MANY, len(terms) / 4)) | (kind_of < Kind.STEM)
        )
        used = np.flatnonzero(is_telling & (np.bincount(held.indices, minlength=len(holders)) > 0))
        self.held: csr_array = held[:, used]
        """Terms by traits."""
        self.kind_of, self.item_of = kind_of[used], item_of[used]
        """The item is the number of the word, or of the term, that a trait is about."""
        self.holders, self._mark_of = holders[used], mark_of[used]

        rest = csr_array((len(terms), marks.shape[1] - axiom), dtype=bool)
        in_names = hstack([terms.name_words + terms.synonym_words, others[0], rest], format="csr")
        self._in_parent = Cells(in_names), Cells(marks)
        sought = distinct(self._mark_of)
        only_sought = relation(sought, sought, (marks.shape[1],) * 2)
        # Turned round, a product comes out sorted.
        by_mark = (only_sought @ marks.T.tocsr()).astype(np.int32) @ terms.ancestors
        self._in_branch = Cells(by_mark.T.tocsr())
        rows, traits = pairs_of(self.held)
        self._in_own_branch = self._in_branch(rows, self._mark_of[traits])

    def find(self, children: NDArray, parents: NDArray, replaced: NDArray) -> Found:
        """The child's own branch is left out, and so is its link to the `replaced` parent."""
        batches = []
        for first in range(0, len(children) + 1, _BATCH):
            some = slice(first, first + _BATCH)
            pairs, *rest = self._find(children[some], parents[some], replaced[some])
            batches.append((pairs.astype(np.int32) + first, *rest))
        return Found(*map(np.concatenate, zip(*batches, strict=True)))

    def _find(self, children: NDArray, parents: NDArray, replaced: NDArray) -> Found:
        starts = self.held.indptr[children]
        lengths = self.held.indptr[children + 1] - starts
        cells, pairs = spans(starts, lengths), np.repeat(np.arange(len(children)), lengths)
        traits, own = self.held.indices[cells], self._in_own_branch[cells]
        marks = self._mark_of[traits]
        kept = (own < self.holders[traits]) & (marks != self._first_parent + replaced[pairs])
        pairs, traits, own, marks = pairs[kept], traits[kept], own[kept], marks[kept]

        circles, waiting = np.full(len(pairs), NOWHERE, np.int8), np.arange(len(pairs))
        for circle, has in enumerate(self._in_parent):
            is_found = has(parents[pairs[waiting]], marks[waiting])
            circles[waiting[is_found]], waiting = circle, waiting[~is_found]
        for circle, tops in enumerate(_branches(self._terms, children, parents), IN_BRANCH):
            left_out = own[waiting] * self._terms.is_under(children, tops)[pairs[waiting]]
            is_found = self._in_branch(tops[pairs[waiting]], marks[waiting]) > left_out
            circles[waiting[is_found]], waiting = circle, waiting[~is_found]
        return Found(pairs, traits, circles)


def _kinds(terms: Terms) -> dict[Kind, csr_array]:
    """For each kind, terms by items. A word counts in the most prominent place that it has."""
    named, every, texts = terms.name_words, np.arange(len(terms)), terms.definitions
    any_name = named + terms.synonym_words
    last = relation(every, terms.names.word(every, terms.names.lengths - 1), named.shape)
    phrases, places = np.divmod(np.arange(len(texts) * _OPENING), _OPENING)
    opening = relation(texts.owners[phrases], texts.word(phrases, places), named.shape)
    ends = ((w[:_STEM], "-" + w[1 - _STEM :]) if len(w) >= _STEM else () for w in terms.words)
    stated = terms.restrictions
    roles = relation(stated.owners, stated.properties, (len(terms), len(stated.iris)))
    fillers = terms.fillers + terms.fillers @ terms.kb.taxonomy.is_a
    return {
        Kind.NAME: named > last,
        Kind.LAST_WORD: last,
        Kind.STEM: any_name @ bags(ends)[0],
        Kind.SYNONYM: terms.synonym_words > named,
        Kind.DEFINITION: terms.definition_words > any_name + opening,
        Kind.OPENING: opening > any_name,
        Kind.AXIOM: hstack([fillers, roles], format="csr"),
        Kind.PARENT: terms.kb.taxonomy.stated,
    }


def _branches(terms: Terms, children: NDArray, parents: NDArray) -> Iterator[NDArray]:
    """The tops of ever larger branches around each parent, measured without the child's."""
    yield parents
    own = terms.sizes[children] * terms.is_under(children, parents)
    pairs, above = gather(terms.ancestors, parents)
    for large in _WIDER_BRANCHES:
        yield least_large(pairs, above, terms.sizes[above] - own[pairs], large, len(terms))
