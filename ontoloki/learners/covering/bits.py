"""Sets of rows as 64-bit words, and two processor instructions that numba has no name for."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, uint64
from numba.extending import intrinsic
from numpy.typing import NDArray

from ontoloki.numeric.compiled import inlined

Bits = NDArray[np.uint64]


def _ones(_context: Any, word: Any) -> Any:
    return int64(word), lambda _target, builder, _signature, words: builder.ctpop(words[0])


def _at_least(_context: Any, values: Any, word: Any, cut: Any) -> Any:
    def emit(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        block, data = ir.VectorType(ir.DoubleType(), 64), target.make_array(values)
        blocks = builder.bitcast(data(target, builder, arguments[0]).data, block.as_pointer())
        loaded = builder.load(builder.gep(blocks, [arguments[1]]), align=8)
        first = builder.insert_element(block(None), arguments[2], ir.IntType(32)(0))
        cuts = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))
        return builder.bitcast(builder.fcmp_ordered(">=", loaded, cuts), ir.IntType(64))

    return uint64(values, word, cut), emit


ones: Any = intrinsic(_ones)
"""`ones(word)`: how many bits are set."""
at_least: Any = intrinsic(_at_least)
"""`at_least(values, n, cut)`: a bit for each of the nth 64 floats that reaches the cut."""


@inlined
def has_place(bits: Bits, place: int) -> bool:
    return bool(bits[place >> 6] >> np.uint64(place & 63) & np.uint64(1))
