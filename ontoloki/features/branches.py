"""Divide the descendants of a class into branches that owe each other nothing.

A restriction that one class hands down to fifty is one observation. So a *branch* is a topmost
member that states anything, its *head*, with those below it; and a member keeps only what it has
from within its branch. A member below two heads joins one of them.

With two branches, too few to cross-validate, the larger is split: its head stands alone and hands
nothing down, as the target does not.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.kb.relations import Numbers, distinct, gather, spans
from ontoloki.kb.taxonomy import Taxonomy, row_of

LEAST_BRANCHES = 3
"""One to hold out, and two for a clause to rest on."""

_Places = NDArray[np.intp]
"""Positions among the members."""


class Branches(NamedTuple):
    heads: _Places
    """For each member, the head of its branch."""
    staters: _Places
    columns: NDArray[np.int64]
    """With `staters`, which are in order: the restrictions that each member brings in itself."""
    lower: _Places
    upper: _Places
    """With `lower`: each member, and itself or a member above it in its branch."""

    def support(self) -> tuple[NDArray[np.int64], NDArray[np.number], NDArray[np.number]]:
        """The columns in use; the heads that have each; and the members, once for each source."""
        columns = distinct(self.columns)
        places = columns.searchsorted(self.columns)
        is_head = self.heads[self.staters] == self.staters
        reach = np.bincount(self.upper, minlength=len(self.heads))[self.staters]
        return columns, np.bincount(places, is_head), np.bincount(places, reach)

    def holders(self, wanted: NDArray[np.int64]) -> tuple[_Places, NDArray[np.intp]]:
        """Members, each with the place in `wanted` of a column that it has from its branch."""
        kept = among(self.columns, wanted) if len(wanted) else self.columns < 0
        counts = np.bincount(self.staters[kept], minlength=len(self.heads))
        cells = spans((counts.cumsum() - counts)[self.upper], counts[self.upper])
        return self.lower.repeat(counts[self.upper]), wanted.searchsorted(self.columns[kept])[cells]


def branches_of(
    taxonomy: Taxonomy, own: csr_array, held: csr_array, target: int, members: Numbers
) -> Branches:
    """`own` has what each class states, `held` what it inherits too. `members` are in order."""
    lower, upper = _lineage(taxonomy, members)
    # A link to a parent that is no kin of the target is stated as much as a restriction is.
    child, parent = gather(taxonomy.parents, members)
    is_foreign = ~among(parent, members) & ~among(parent, row_of(taxonomy.ancestors, target))
    is_foreign &= held.indptr[parent + 1] > held.indptr[parent]
    child, parent = child[is_foreign], parent[is_foreign]
    states = own.indptr[members + 1] > own.indptr[members]
    states[child] = True

    whole = _heads(lower, upper, states)
    heads, hands_down = _split(lower, upper, states, whole)
    of_head = heads[child] == child
    staters, columns = _stated(own, held, target, members, child[of_head], parent[of_head])
    if heads is not whole:
        # Those below a split head have its restrictions whatever they state, so these are
        # evidence only if another whole branch has them too.
        by_branch = distinct(columns * len(members) + whole[staters]) // len(members)
        shared = by_branch[1:][by_branch[1:] == by_branch[:-1]]
        kept = ~np.isin(columns, np.setdiff1d(columns[~hands_down[staters]], shared))
        staters, columns = staters[kept], columns[kept]
    within = heads[lower] == heads[upper]
    return Branches(heads, staters, columns, lower[within], upper[within])


def _split(
    lower: _Places, upper: _Places, states: NDArray[np.bool_], heads: _Places
) -> tuple[_Places, NDArray[np.bool_]]:
    """The heads once there are enough, and the members that still hand down what they state."""
    hands_down = states.copy()
    while 1 < np.count_nonzero(is_head := heads == np.arange(len(heads))) < LEAST_BRANCHES:
        if not len(staters_below := heads[states & ~is_head]):
            break
        hands_down[np.bincount(staters_below).argmax()] = False
        heads = _heads(lower, upper, hands_down)
    return heads, hands_down


def cousins_of(taxonomy: Taxonomy, states: NDArray[np.bool_], context: Numbers) -> _Places:
    """For each class of a context, in order, its head among the branches of the topmost ones.

    A target's non-members are held out by these. Else a condition that no branch of theirs happens
    to have would be chosen in training, and then tested on the very same branches.
    """
    lower, upper = _lineage(taxonomy, context)
    is_below_top = np.bincount(lower, minlength=len(context)) > 1
    return _heads(lower, upper, states[context] & is_below_top)


def _lineage(taxonomy: Taxonomy, classes: Numbers) -> tuple[_Places, _Places]:
    """Each of these classes, paired with itself and with each of them that is above it."""
    lower, upper = gather(taxonomy.ancestors, classes)
    # Zeros cost nothing until they are touched, and a hierarchy can have millions of classes.
    places = np.zeros(len(taxonomy), dtype=np.int32)
    places[classes] = np.arange(1, len(classes) + 1)
    is_inside = (upper := places[upper]) > 0
    return lower[is_inside], upper[is_inside].astype(np.intp) - 1


def _stated(
    own: csr_array, held: csr_array, target: int, members: Numbers, heads: _Places, parents: Numbers
) -> tuple[_Places, NDArray[np.int64]]:
    """What each member states, and what these heads have by these parents; in order of member.

    What the target has too counts only if the parent states it, as they may share its source.
    """
    width, is_apart = max(1, own.shape[1]), np.ones(own.shape[1], dtype=bool)
    is_apart[row_of(held, target)] = False
    line, column = gather(own, np.append(members, parents))
    stated = np.append(np.arange(len(members)), heads)[line] * width + column
    line, column = gather(held, parents)
    inherited = (heads[line] * width + column)[is_apart[column]]
    return np.divmod(distinct(np.append(stated, inherited)), width)


def _heads(lower: _Places, upper: _Places, hands_down: NDArray[np.bool_]) -> _Places:
    """For each class, a topmost one above it that hands something down; else itself."""
    is_top = hands_down.copy()
    is_top[lower[hands_down[upper] & (lower != upper)]] = False
    heads, is_headed = np.full(len(is_top), -1), is_top[upper]
    np.maximum.at(heads, lower[is_headed], upper[is_headed])
    return np.where(heads < 0, np.arange(len(heads)), heads)


def among(values: NDArray, ordered: NDArray) -> NDArray[np.bool_]:
    return ordered.take(ordered.searchsorted(values), mode="clip") == values
