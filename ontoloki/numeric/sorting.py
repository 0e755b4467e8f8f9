"""A stable sort on plain arrays, for compiled code.

It compiles in a fraction of the time that numba's own sorts take, and is several times as fast
on the short lists, full of ties, that learners rank.
"""

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.compiled import borrowing

_RUN = 32


@borrowing
def sort_falling(keys: NDArray[np.float64], items: NDArray[np.int32], size: int) -> None:
    """Sort the first `size` entries, the greatest key first. The next `size` are scratch space."""
    # Within a run, an entry's place is counted, which processors do many entries at a time.
    for start in range(0, size, _RUN):
        end = min(start + _RUN, size)
        for entry in range(start, end):
            key, place = keys[entry], size + start
            for other in range(start, end):
                rival = keys[np.uint64(other)]
                place += (rival > key) | ((rival == key) & (other < entry))
            keys[place], items[place] = key, items[entry]
    source, target, width = size, 0, _RUN
    while width < size or source:
        for start in range(0, size, 2 * width):
            left, right = source + start, source + min(start + width, size)
            middle, end = right, source + min(start + 2 * width, size)
            for out in range(target + start, target + end - source):
                if left == middle or (right < end and keys[right] > keys[left]):
                    keys[out], items[out], right = keys[right], items[right], right + 1
                else:
                    keys[out], items[out], left = keys[left], items[left], left + 1
        source, target, width = target, source, 2 * width
