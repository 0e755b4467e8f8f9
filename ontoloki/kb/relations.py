"""Binary relations as boolean sparse matrices, and the graph algorithms on them."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array, csr_array, eye_array, vstack
from scipy.sparse.csgraph import connected_components

Flags = NDArray[np.bool_]
Numbers = NDArray[np.int32]
Pairs = tuple[Numbers, Numbers]

_CELLS_AT_ONCE = 4_000_000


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
    """What each row of an acyclic relation reaches in any number of steps, itself included."""
    return handed_down(links, eye_array(links.shape[0], dtype=bool, format="csr"), limit)


def handed_down(links: csr_array, own: csr_array, limit: float = np.inf) -> csr_array:
    """For each row of an acyclic relation: its own cells, and those of all rows that it reaches.

    Rows are finished from the top down, a layer at a time, as the union of their parents' rows.
    A product with the closure takes cubic time on a hierarchy that is thousands deep.
    """
    size, width = own.shape[0], max(1, own.shape[1])
    degrees, own_counts = np.diff(links.indptr), np.diff(own.indptr)
    store, used = np.empty(own.nnz, dtype=np.int32), 0
    starts, lengths = np.zeros((2, size), dtype=np.int64)
    # So few rows at a time that a row and a column fit 32 bits, which sort twice as fast.
    least_load = _CELLS_AT_ONCE * width // 2**30 + 1

    def batched(layer: NDArray) -> Iterator[NDArray]:
        rows, parents = gather(links, layer)
        loads = np.bincount(rows, lengths[parents], len(layer)) + own_counts[layer] + least_load
        return (layer[part] for part in _batches(loads))

    for layer in (part for whole in _layers(links) for part in batched(whole)):
        firsts = np.arange(len(layer), dtype=np.int32) * np.int32(width)
        parents = links.indices[spans(links.indptr[layer], degrees[layer])]
        inherited = store[spans(starts[parents], lengths[parents])]
        inherited += firsts.repeat(degrees[layer]).repeat(lengths[parents])
        stated = own.indices[spans(own.indptr[layer], own_counts[layer])].astype(np.int32)
        found = distinct(np.concatenate((inherited, stated + firsts.repeat(own_counts[layer]))))
        if (end := used + len(found)) > limit:
            raise TooLargeError
        if end > len(store):
            store, finished = np.empty(2 * end, dtype=np.int32), store[:used]
            store[:used] = finished
        offsets = np.append(found.searchsorted(firsts), len(found))
        starts[layer], lengths[layer] = used + offsets[:-1], offsets[1:] - offsets[:-1]
        store[used:end], used = found - firsts.repeat(lengths[layer]), end
    order = np.lexsort((lengths, starts))
    indptr = np.append(starts[order], used).astype(np.int32)
    as_stored = csr_array((np.ones(used, dtype=bool), store[:used], indptr), shape=own.shape)
    return as_stored[order.argsort()]


def product(left: csr_array, right: csr_array, limit: float) -> csr_array:
    """`left @ right`, which is given up as soon as it passes the limit."""
    loads = left @ np.diff(right.indptr).astype(np.int64)
    if loads.sum() <= limit:
        return left @ right
    parts = []
    for rows in _batches(loads):
        parts.append(left[rows] @ right)
        if (limit := limit - parts[-1].nnz) < 0:
            raise TooLargeError
    return vstack(parts, format="csr")


def _batches(loads: NDArray) -> Iterator[slice]:
    """Runs of rows that have a few million cells between them."""
    batch = (loads.cumsum() - loads) // _CELLS_AT_ONCE
    cuts = np.flatnonzero(batch[1:] != batch[:-1]) + 1
    return (slice(*span) for span in pairwise([0, *cuts.tolist(), len(loads)]))


def _layers(links: csr_array) -> Iterator[NDArray[np.intp]]:
    """The rows of an acyclic relation, in layers that link only to earlier ones."""
    children, waiting = links.T.tocsr(), np.diff(links.indptr)
    layer = np.flatnonzero(waiting == 0)
    while len(layer):
        yield layer
        below = gather(children, layer)[1]
        np.subtract.at(waiting, below, waiting.dtype.type(1))
        layer = distinct(below[waiting[below] == 0])


def without_cycles(links: csr_array) -> tuple[Numbers, csr_array]:
    """The first row of each row's cycle, and the links between those."""
    cycle = components(links, strong=True)
    sources, targets = (cycle[side] for side in pairs_of(links))
    return cycle, relation(np.where(sources == targets, -1, sources), targets, links.shape)


def transitive_closure(links: csr_array, limit: float = np.inf) -> csr_array:
    """What each row reaches in one step or more. The relation may have cycles."""
    size = links.shape[0]
    sources, targets = pairs_of(links)
    cycle, between = without_cycles(links)
    apart = cycle[sources] != cycle[targets]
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
