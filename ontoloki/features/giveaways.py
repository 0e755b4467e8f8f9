"""Hide from a target the columns that would let its rule read the answer.

The target's *tree* is all that lies under its top-level ancestors. Masked are:

- a type in that tree, read at the instance itself or along a path that can come back to it,
  or that leads to all its peers (see `peers`);
- the target or a descendant as a filler;
- as a type or a filler, a class of another tree that only restates one of those (see `cotypes`);
- the negation of a filler from that tree;
- a type of the instance that no member has, whose negation would be `not Sibling` again;
- the negation of any type of the instance, unless two members have it and the context lies within
  the tree, since top-level classes are siblings too.

A class outside the tree counts as in it if it gets members from a class inside. The last two
points look at who the members are, test rows included. All that they withhold is a column that
would part the members from the rest, so they err toward a lower held-out score.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.features.cotypes import co_types
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, pairs_of, relation, tidy
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE, Matrix
from ontoloki.numeric.slicing import count_flags


class Trees:
    """Which top-level trees each class lies in, and which it draws stated types from."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def roots(self, target: int) -> Numbers:
        return row_of(self._roots, target)

    def below(self, target: int) -> Numbers:
        """The target, its descendants, and the classes of other trees that restate them."""
        return row_of(self._below, target)

    def reading(self, roots: Numbers) -> Numbers:
        """The classes that have a member by way of a class in one of these trees."""
        return np.concatenate([row_of(self._readers, root) for root in roots])

    def visible_types(self) -> Numbers:
        """The classes that some target may read as a type of the instance."""
        if not self._kb.types.nnz:
            return np.empty(0, dtype=np.int32)
        in_use = np.zeros(len(self._kb.taxonomy), dtype=bool)
        in_use[self._kb.asserted.indices] = True
        trees_in_use = np.count_nonzero(in_use @ self._roots)
        trees_read = (in_use @ self._roots).astype(np.int32) @ self._readers
        return np.flatnonzero((trees_read > 0) & (trees_read < trees_in_use)).astype(np.int32)

    @cached_property
    def _below(self) -> csr_array:
        return tidy(self._kb.taxonomy.descendants + co_types(self._kb).hidden)

    @cached_property
    def _roots(self) -> csr_array:
        taxonomy = self._kb.taxonomy
        classes, above = pairs_of(taxonomy.ancestors)
        is_root = np.diff(taxonomy.parents.indptr)[above] == 0
        return relation(classes[is_root], above[is_root], taxonomy.parents.shape)

    @cached_property
    def _readers(self) -> csr_array:
        """Roots by classes."""
        stated = np.flatnonzero(np.bincount(self._kb.types.indices))
        return (self._roots[stated].T @ self._kb.taxonomy.ancestors[stated]).tocsr()


class Masks:
    """The masks of one context's columns, for any target."""

    def __init__(
        self, trees: Trees, allowed: NDArray[np.uint8], classes: Numbers, own: NDArray[np.bool_]
    ) -> None:
        """`classes` has the class that each flag tests, or -1; `own`, if at the instance."""
        self._trees, self._allowed = trees, allowed
        self._typed = (classes >= 0).nonzero()[0]
        self._classes, self._own = classes[self._typed], own[self._typed]
        self._by_roots: dict[bytes, NDArray[np.uint8]] = {}
        allowed[self._typed[self._own]] &= MAY_HOLD

    def allowed(self, target: int) -> NDArray[np.uint8]:
        if not len(self._typed):
            return self._allowed
        allowed = self._within(self._trees.roots(target)).copy()
        is_below, _ = _among(self._classes, self._trees.below(target))
        allowed[self._typed[is_below]] = 0
        return allowed

    def _within(self, roots: Numbers) -> NDArray[np.uint8]:
        key = roots.tobytes()
        if key not in self._by_roots:
            allowed = self._allowed.copy()
            in_tree = np.isin(self._classes, self._trees.reading(roots))
            allowed[self._typed[in_tree]] &= MAY_HOLD
            allowed[self._typed[in_tree & self._own]] = 0
            self._by_roots[key] = allowed
        return self._by_roots[key]


class OwnTypes:
    """Settles the types of the instance itself, which `Masks` lets hold but never be negated."""

    def __init__(
        self, kb: KnowledgeBase, trees: Trees, rows: Numbers, matrix: Matrix, *, negation: bool
    ) -> None:
        """`matrix` has the rows of the context, and its first columns are the types."""
        self._members, self._trees = kb.members, trees
        self._matrix, self._negation = matrix, negation
        self._order = np.argsort(rows).astype(np.int32)
        self._sorted = rows[self._order]
        self._holds_context: dict[int, bool] = {}

    def settle(self, allowed: NDArray[np.uint8], target: int) -> None:
        """Adjust, in place, the bits of these columns."""
        if not allowed.any():
            return
        members = self._order[_among(row_of(self._members, target), self._sorted)[1]]
        holders = count_flags(self._matrix, members)[: len(allowed)]
        allowed[holders == 0] = 0
        if self._negation and any(map(self._covers, self._trees.roots(target).tolist())):
            # One member that has the sibling class too is a mistake, and no licence.
            allowed[(allowed > 0) & (holders > 1)] |= MAY_NEGATE

    def _covers(self, root: int) -> bool:
        if root not in self._holds_context:
            found, _ = _among(self._sorted, row_of(self._members, root))
            self._holds_context[root] = bool(found.all())
        return self._holds_context[root]


def _among(values: Numbers, ordered: Numbers) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """Which values are in a sorted array, and where those are."""
    if not len(ordered):
        return np.zeros(len(values), dtype=bool), np.empty(0, dtype=np.intp)
    positions = np.searchsorted(ordered, values).clip(max=len(ordered) - 1)
    found = ordered[positions] == values
    return found, positions[found]
