"""The terms that are most like a term, and the parent that they suggest for it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.kb.relations import distinct, gather, pairs_of
from ontoloki.suspects.links.plausibility import Plausibility
from ontoloki.suspects.links.terms import Terms
from ontoloki.text.vectors import unit_rows

_NEAREST = 5
_LEAST_SIMILARITY = 0.1
_MOST_HOLDERS = 200
"""Commoner traits are not followed, which keeps the cost linear."""
_FEWEST_VOTES = 0.6
"""The similarities, added up, of the nearest terms that have a parent."""


class Neighbours:
    def __init__(self, terms: Terms, model: Plausibility) -> None:
        self._terms, self._model = terms, model

    def of(self, asked: NDArray) -> csr_array:
        """Terms by terms: for each of these, its cosine with the nearest outside its branch."""
        asked = distinct(asked)
        vectors, holders = self._vectors
        shared = vectors[asked] @ holders
        near = np.flatnonzero(shared.data > _LEAST_SIMILARITY)
        rows, others = asked[pairs_of(shared)[0][near]], shared.indices[near]
        similarity = shared.data[near].round(4)
        order = np.flatnonzero(~self._terms.is_under(others, rows))
        order = order[np.lexsort((others[order], -similarity[order], rows[order]))]
        order = order[np.arange(len(order)) - rows[order].searchsorted(rows[order]) < _NEAREST]
        cells = similarity[order], (rows[order], others[order])
        return csr_array(cells, shape=self._terms.ancestors.shape)

    def better_parents(self, children: NDArray, doubted: NDArray) -> tuple[NDArray, NDArray]:
        """For each, a parent of its nearest terms that it fits, and the nearest of those; or -1."""
        terms, model, nearest = self._terms, self._model, self.of(children)[children]
        links, alike = pairs_of(nearest)
        order = (-nearest.data).argsort(kind="stable")
        rows, offered = gather(terms.kb.taxonomy.is_a, alike[order])
        links, alike, similarity = (column[order[rows]] for column in (links, alike, nearest.data))
        keys = links * np.int64(len(terms)) + offered
        _, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
        votes = np.bincount(group, similarity, len(firsts))
        links, alike, offered = links[firsts], alike[firsts], offered[firsts]

        own = children[links]
        fits = model.of(own, offered)
        is_elsewhere = ~terms.is_under(own, offered) & ~terms.is_under(offered, own)
        is_elsewhere &= ~terms.is_under(offered, doubted[links])
        kept = np.flatnonzero(is_elsewhere & (fits >= model.good) & (votes >= _FEWEST_VOTES))
        kept = kept[np.lexsort(((votes * fits)[kept].round(4), links[kept]))]
        kept = kept[np.diff(links[kept], append=-1) != 0]
        better, likest = np.full(len(children), -1), np.full(len(children), -1)
        better[links[kept]], likest[links[kept]] = offered[kept], alike[kept]
        return better, likest

    @cached_property
    def _vectors(self) -> tuple[csr_array, csr_array]:
        traits = self._model.traits
        vectors = unit_rows(traits.held)[:, np.flatnonzero(traits.holders <= _MOST_HOLDERS)]
        return vectors, vectors.T.tocsr()
