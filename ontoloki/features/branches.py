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
    holders: _Places
    columns: NDArray[np.int64]
    """With `holders`, the restrictions that members have from within their branch. May repeat."""


def branches_of(taxonomy: Taxonomy, own: csr_array, target: int, members: Numbers) -> Branches:
    """`own` has the restrictions that each class states, and `members` are in order."""
    lower, upper = _lineage(taxonomy, members)
    staters, columns = _stated(taxonomy, own, target, members)

    states = np.bincount(staters, minlength=len(members)) > 0
    hands_down = states.copy()
    heads = whole = _heads(lower, upper, hands_down)
    while np.count_nonzero(is_head := heads == np.arange(len(members))) < LEAST_BRANCHES:
        staters_below = heads[states & ~is_head]
        if not len(staters_below) or np.count_nonzero(is_head) == 1:
            break
        hands_down[np.bincount(staters_below).argmax()] = False
        heads = _heads(lower, upper, hands_down)
    if heads is not whole:
        # Those below a split head have its restrictions whatever they state, so these are
        # evidence only if another whole branch has them too.
        by_branch = distinct(columns * len(members) + whole[staters]) // len(members)
        shared = by_branch[1:][by_branch[1:] == by_branch[:-1]]
        kept = ~np.isin(columns, np.setdiff1d(columns[~hands_down[staters]], shared))
        staters, columns = staters[kept], columns[kept]

    within = heads[lower] == heads[upper]
    counts = np.bincount(staters, minlength=len(members))
    lower, upper = lower[within], upper[within]
    cells = spans((counts.cumsum() - counts)[upper], counts[upper])
    return Branches(heads, lower.repeat(counts[upper]), columns[cells])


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
    is_inside = among(upper, classes)
    return lower[is_inside], classes.searchsorted(upper[is_inside])


def _stated(
    taxonomy: Taxonomy, own: csr_array, target: int, members: Numbers
) -> tuple[_Places, NDArray[np.int64]]:
    """What each member states, or has by a parent that is no kin of the target; by member."""
    above = row_of(taxonomy.ancestors, target)
    child, parent = gather(taxonomy.parents, members)
    is_foreign = ~among(parent, members)
    link, source = gather(taxonomy.ancestors, parent[is_foreign])
    is_apart = ~among(source, above)
    receivers = np.concatenate((np.arange(len(members)), child[is_foreign][link[is_apart]]))
    line, column = gather(own, np.concatenate((members, source[is_apart])))
    width = max(1, own.shape[1])
    return np.divmod(distinct(receivers[line] * width + column), width)


def _heads(lower: _Places, upper: _Places, hands_down: NDArray[np.bool_]) -> _Places:
    """For each class, a topmost one above it that hands something down; else itself."""
    is_top = hands_down.copy()
    is_top[lower[hands_down[upper] & (lower != upper)]] = False
    heads, is_headed = np.full(len(is_top), -1), is_top[upper]
    np.maximum.at(heads, lower[is_headed], upper[is_headed])
    return np.where(heads < 0, np.arange(len(heads)), heads)


def among(values: NDArray, ordered: Numbers) -> NDArray[np.bool_]:
    return ordered.take(ordered.searchsorted(values), mode="clip") == values
