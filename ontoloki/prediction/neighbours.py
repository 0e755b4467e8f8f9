"""The reference instances that are most like each of some others, by the cosine of their traits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from ontoloki.kb.relations import Numbers
from ontoloki.numeric.compiled import compiled, inlined

NEAREST = 10
SHORTLIST = 3 * NEAREST
"""Those that a partial search ranks first are measured exactly."""

Places = NDArray[np.uint32]


class Lines(NamedTuple):
    """The rows of a sparse matrix, or its columns, in the one type that is compiled for.

    They are unsigned, since compiled code tests every signed index for being negative.
    """

    starts: Places
    cells: Places


def lines_of(matrix: csr_array | csc_array) -> Lines:
    return Lines(matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32))


class Neighbours(NamedTuple):
    """A row for each instance, the nearest first. Where there are too few, similarity is 0."""

    rows: Numbers
    similarity: NDArray[np.float32]


def nearest(
    asked: csr_array, own: Numbers, reference: csr_array, weights: NDArray, reach: int
) -> Neighbours:
    """`own` is each asked row's place in the reference, or -1; it is no neighbour of itself.

    Only the first `reach` holders of a trait are visited, which keeps the cost linear. A rare
    trait, which weighs most, is thus followed to the end.
    """
    squares = weights.astype(np.float64) ** 2
    scales = _scale(asked, squares), _scale(reference, squares)
    shape = len(own), NEAREST
    found = Neighbours(np.zeros(shape, np.int32), np.zeros(shape, np.float32))
    scratch = np.zeros(reference.shape[0]), np.zeros(reference.shape[0] + 1, np.uint32)
    shortlist = np.zeros(SHORTLIST, np.int32), np.zeros(SHORTLIST, np.float32)
    lines = lines_of(asked), lines_of(reference), lines_of(reference.tocsc())
    _search(*lines, own, squares, *scales, reach, *scratch, squares * 0, *shortlist, *found)
    return found


def _scale(rows: csr_array, squares: NDArray) -> NDArray:
    return 1 / np.sqrt(np.maximum(rows @ squares, 1e-9))


@compiled
def _search(
    asked: Lines,
    reference: Lines,
    holders: Lines,
    own: Numbers,
    squares: NDArray,
    asked_scale: NDArray,
    scale: NDArray,
    reach: int,
    shared: NDArray,
    met: Places,
    held: NDArray,
    listed: Numbers,
    merits: NDArray,
    rows: Numbers,
    similarity: NDArray,
) -> None:
    for one in range(len(own)):
        count = 0
        for cell in range(asked.starts[one], asked.starts[one + 1]):
            trait = asked.cells[cell]
            held[trait] = weight = squares[trait]
            start = holders.starts[trait]
            for at in range(start, np.uint32(min(start + reach, holders.starts[trait + 1]))):
                met[count] = other = holders.cells[at]
                count += shared[other] == 0
                shared[other] += weight
        for at in range(SHORTLIST):
            merits[at] = 0
        for at in range(count):
            other = met[at]
            merit, shared[other] = shared[other] * scale[other], 0
            if merit > merits[-1] and other != own[one]:
                _insert(listed, merits, int(other), merit)
        for at in range(SHORTLIST):
            if merits[at] > 0:
                other, exact = listed[at], 0.0
                for cell in range(reference.starts[other], reference.starts[other + 1]):
                    exact += held[reference.cells[cell]]
                _insert(rows[one], similarity[one], other, exact * scale[other] * asked_scale[one])
        for cell in range(asked.starts[one], asked.starts[one + 1]):
            held[asked.cells[cell]] = 0


@inlined
def _insert(rows: Numbers, merits: NDArray, row: int, merit: float) -> None:
    """Keep the best, in falling order; of two that are equal, the one met first."""
    at, rounded = len(rows), np.float32(merit)
    while at > 0 and merits[at - 1] < rounded:
        at -= 1
        if at + 1 < len(rows):
            rows[at + 1], merits[at + 1] = rows[at], merits[at]
    if at < len(rows):
        rows[at], merits[at] = row, rounded
