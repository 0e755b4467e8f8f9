"""How many instances two classes, or a class and a trait, have in common."""

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Numbers
from ontoloki.numeric.compiled import compiled
from ontoloki.prediction.neighbours import Lines

_LOPSIDED = 32
"""A line that is so many times as long as the other is searched, not read."""


def in_common(first: Lines, ones: NDArray, second: Lines, others: NDArray, size: int) -> Numbers:
    """For each line of the first and the line of the second beside it.

    Cells are in order, and under `size`.
    """
    width = np.int64(len(second.starts))
    keys, back = np.unique(ones * width + others, return_inverse=True)
    counts = np.zeros(len(keys), np.int32)
    _count(first, keys // width, second, keys % width, np.full(size, -1, np.int32), counts)
    return counts[back]


@compiled
def _count(
    first: Lines, ones: NDArray, second: Lines, others: NDArray, marks: Numbers, counts: Numbers
) -> None:
    for at in range(len(ones)):
        one, shared = ones[at], 0
        if at == 0 or one != ones[at - 1]:
            for cell in range(first.starts[one], first.starts[one + 1]):
                marks[first.cells[cell]] = one
        start, end = second.starts[others[at]], second.starts[others[at] + 1]
        if end - start < _LOPSIDED * np.int64(first.starts[one + 1] - first.starts[one]):
            for cell in range(start, end):
                shared += marks[second.cells[cell]] == one
        elif start < end:
            for cell in range(first.starts[one], first.starts[one + 1]):
                low, length = np.int64(start), np.int64(end - start)
                while length > 1:
                    low += length // 2 * (second.cells[low + length // 2] <= first.cells[cell])
                    length -= length // 2
                shared += second.cells[low] == first.cells[cell]
        counts[at] = shared
