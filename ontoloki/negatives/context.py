"""The instances among which a class is tested, chosen from the hierarchy alone.

Rows picked for resembling the members are unusually rich in features, which would let a class of
pure noise score well. So features play no part here.
"""

from collections.abc import Callable
from hashlib import blake2b
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, pairs_of
from ontoloki.kb.taxonomy import row_of

LEAST_OTHERS = 10
MEMBERS_PER_OTHER = 4
NOWHERE = -1
"""In place of a class. As a context, it stands for all instances."""


def contexts_of(sizes: NDArray[np.integer], ancestors: csr_array) -> Numbers:
    """For each class of these sizes, its smallest ancestor with enough non-members."""
    # Of two with the same members, the lower wins.
    preferred = np.lexsort((-np.diff(ancestors.indptr), sizes))
    classes, above = pairs_of(ancestors)
    needed = sizes + np.maximum(LEAST_OTHERS, sizes / MEMBERS_PER_OTHER)
    is_roomy, best = sizes[above] >= needed[classes], np.full(len(sizes), len(sizes))
    np.minimum.at(best, classes[is_roomy], np.argsort(preferred)[above[is_roomy]])
    return np.append(preferred, NOWHERE).astype(np.int32)[best]


class Contexts:
    """Finds each class's context, and lists its rows in the order of a seeded hash."""

    def __init__(self, kb: KnowledgeBase, seed: int) -> None:
        self._members = kb.members
        salted, digests = blake2b(seed.to_bytes(4, "big"), digest_size=8), bytearray()
        for iri in islice(kb.nodes, kb.instance_count):
            (hashed := salted.copy()).update(iri.encode())
            digests += hashed.digest()
        self._order = np.argsort(np.frombuffer(digests, ">u8"), kind="stable").astype(np.int32)
        self._places = np.empty_like(self._order)
        self._places[self._order] = np.arange(kb.instance_count)

        sizes = np.diff(kb.members.indptr)
        self.sizes: list[int] = sizes.tolist()
        contexts = contexts_of(sizes, kb.taxonomy.ancestors).tolist()
        self._contexts = [None if context == NOWHERE else context for context in contexts]

    def of(self, target: int) -> int | None:
        """The smallest ancestor with enough non-members; None stands for all instances."""
        return self._contexts[target]

    def rows(self, context: int | None) -> Numbers:
        if context is None:
            return self._order
        return self._order.take(np.sort(self._places.take(row_of(self._members, context))))

    def labeller(self, rows: Numbers) -> Callable[[int], NDArray[np.bool_]]:
        """For a class within these rows, which of them are its members."""
        positions = np.zeros(len(self._order), np.int32)
        positions[rows] = np.arange(len(rows), dtype=np.int32)

        def is_member(target: int) -> NDArray[np.bool_]:
            found = np.zeros(len(rows), dtype=bool)
            found[positions.take(row_of(self._members, target))] = True
            return found

        return is_member
