"""Keep the cycle collector from rereading millions of records that hold no cycle."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def seldom_collecting(*, until_exit: bool = False) -> Iterator[None]:
    """Look for cycles once in a million allocations while the block, or function, runs.

    With `until_exit`, Python is also spared a search of all that is loaded, made only to exit.
    """
    before = gc.get_threshold()
    gc.set_threshold(1_000_000, *before[1:])
    try:
        yield
        if until_exit:
            gc.freeze()
    finally:
        gc.set_threshold(*before)
