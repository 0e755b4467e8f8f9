"""Binary relations as boolean sparse matrices, and the graph algorithms on them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, csr_array
from scipy.sparse.csgraph import connected_components

Numbers = NDArray[np.int32]
Pairs = tuple[Numbers, Numbers]


class TooLargeError(Exception):
    """A closure would hold more pairs than its caller allows."""


def relation(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> csr_array:
    """The matrix of these pairs, which may repeat. A pair with a negative number is left out."""
    rows, columns = np.asarray(rows, dtype=np.int32), np.asarray(columns, dtype=np.int32)
    kept = (rows >= 0) & (columns >= 0)
    ones = np.ones(np.count_nonzero(kept), dtype=bool)
    return csr_array((ones, (rows[kept], columns[kept])), shape=shape)


def pairs_of(matrix: csr_array) -> Pairs:
    rows = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
    return rows, matrix.indices


def tidy(matrix: csr_array) -> csr_array:
    """The same matrix with sorted indices, which a product does not have."""
    matrix.sort_indices()
    return matrix


def distinct(values: NDArray) -> NDArray:
    """Like `np.unique`, whose hash table is several times slower on integers than a sort."""
    ordered = np.sort(values)
    return ordered[np.concatenate(([True], ordered[1:] != ordered[:-1]))[: len(ordered)]]


def spans(starts: NDArray, lengths: NDArray) -> NDArray[np.int64]:
    """The ranges that have these starts and lengths, end to end."""
    return np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())


def gather(matrix: csr_array | csc_array, lines: NDArray) -> tuple[NDArray[np.intp], Numbers]:
    """The cells of some rows (columns, of a CSC matrix): which of them, and the other index."""
    starts = matrix.indptr[lines]
    lengths = matrix.indptr[lines + 1] - starts
    return np.repeat(np.arange(len(lines)), lengths), matrix.indices[spans(starts, lengths)]


def holds_at(matrix: csr_array, rows: NDArray, columns: NDArray) -> NDArray:
    """The values of these cells. SciPy gives a matrix, not an array, if there are none."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, dtype=matrix.dtype)


def components(links: csr_array, *, strong: bool = False) -> Numbers:
    """For each row, the first row that it is connected to; if strong, in both directions."""
    count, labels = connected_components(links, connection="strong" if strong else "weak")
    first = np.empty(count, dtype=np.int32)
    first[labels[::-1]] = np.arange(len(labels), dtype=np.int32)[::-1]
    return first[labels]


def reflexive_closure(links: csr_array, limit: float = np.inf) -> csr_array:
    """What each row of an acyclic relation reaches in any number of steps, itself included.

    Rows are finished from the top down, a layer at a time, as the union of their parents' rows.
    Squaring the matrix instead takes cubic time on a hierarchy that is thousands deep.
    """
    size = links.shape[0]
    children = links.T.tocsr()
    degrees, child_counts = np.diff(links.indptr), np.diff(children.indptr)
    waiting = degrees.copy()
    store, used = np.arange(size, dtype=np.int32), size
    starts, lengths = np.arange(size), np.ones(size, dtype=np.int64)
    layer = np.flatnonzero(degrees == 0)
    while True:
        below = children.indices[spans(children.indptr[layer], child_counts[layer])]
        np.subtract.at(waiting, below, waiting.dtype.type(1))
        layer = distinct(below[waiting[below] == 0]).astype(np.int64)
        if not len(layer):
            break
        parents = links.indices[spans(links.indptr[layer], degrees[layer])]
        if used + lengths[parents].sum() > limit + size:
            raise TooLargeError
        owners = np.repeat(np.repeat(layer, degrees[layer]), lengths[parents])
        inherited = owners * size + store[spans(starts[parents], lengths[parents])]
        found = distinct(np.concatenate((inherited, layer * size + layer)))
        if used + len(found) > len(store):
            store = np.resize(store, 2 * (used + len(found)))
        store[used : used + len(found)] = found % size
        offsets = np.searchsorted(found, layer * size)
        starts[layer], lengths[layer] = used + offsets, np.diff(offsets, append=len(found))
        used += len(found)
    indptr = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
    indices = store[spans(starts, lengths)]
    return csr_array((np.ones(len(indices), dtype=bool), indices, indptr), shape=(size, size))


def transitive_closure(links: csr_array, limit: float = np.inf) -> csr_array:
    """What each row reaches in one step or more. The relation may have cycles."""
    size = links.shape[0]
    sources, targets = pairs_of(links)
    cycle = components(links, strong=True)
    apart = cycle[sources] != cycle[targets]
    between = relation(cycle[sources[apart]], cycle[targets[apart]], links.shape)
    above, below = pairs_of(reflexive_closure(between, limit))
    loops = np.zeros(size, dtype=bool)
    loops[cycle[sources[~apart]]] = True
    kept = (above != below) | loops[above]
    above, below = above[kept], below[kept]
    sizes = np.bincount(cycle, minlength=size)
    if sizes[above] @ sizes[below] > limit:
        raise TooLargeError
    belongs = relation(np.arange(size), cycle, links.shape)
    return tidy(belongs @ (relation(above, below, links.shape) @ belongs.T.tocsr()))
