"""Find the paths that lead from an instance to all its peers but itself.

Where everyone knows everyone, a B knows one B fewer than an A does. The classes at the end of such
a path betray the instance's own, as surely as if the path came back to it.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.features.paths import MAX_WALKS_CHECKED, Walk
from ontoloki.kb.relations import pairs_of

PAIRS_CHECKED = 128
LEAST_OVERLAP = 0.4
"""Of what either of two peers reaches, the share that both do. At random it takes a density of
0.57, above which an instance's own class starts to show through the scatter of the counts."""
LEAST_SHARE = 0.1
"""Of the pairs checked. A few cliques in a sparse network are enough for a rule."""


def leads_to_peers(walk: Walk) -> bool:
    """Whether instances often reach each other, and mostly the same others as well."""
    both, as_start, as_end = np.intersect1d(
        walk.starts, walk.ends, assume_unique=True, return_indices=True
    )
    if len(both) < 3 or not walk.hops:
        return False
    # Instances are taken in proportion to their links, of which a clique has many.
    links = np.diff(walk.hops[0].indptr)[as_start].cumsum()
    first = links.searchsorted(np.linspace(0, links[-1], PAIRS_CHECKED, endpoint=False), "right")
    if (ours := _reached(walk, as_start[first])) is None:
        return False
    known = ours[:, as_end]
    known.sort_indices()
    counts = np.diff(known.indptr)
    pairs = counts.nonzero()[0]
    second = known.indices[known.indptr[pairs] + pairs * 7919 % counts[pairs]]
    if (theirs := _reached(walk, as_start[second])) is None:
        return False
    ours, (pair, end) = ours[pairs], pairs_of(theirs)
    is_mutual = np.bincount(pair[end == as_end[first[pairs]][pair]], minlength=len(pairs)) > 0
    shared = np.diff(ours.multiply(theirs).tocsr().indptr)
    either = np.diff(ours.indptr) + np.diff(theirs.indptr) - shared - 2
    are_peers = is_mutual & (shared >= np.maximum(1, LEAST_OVERLAP * either))
    return bool(np.count_nonzero(are_peers) >= LEAST_SHARE * PAIRS_CHECKED)


def _reached(walk: Walk, starts: NDArray[np.intp]) -> csr_array | None:
    """These starts by the ends; None if the path fans out too far to follow."""
    reached = walk.hops[0][starts]
    for hop in walk.hops[1:]:
        if np.diff(hop.indptr)[reached.indices].sum() > MAX_WALKS_CHECKED:
            return None
        reached = reached @ hop
    return reached
