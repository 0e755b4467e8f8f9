"""Sets of rows as 64-bit words, and two processor instructions that numba has no name for.

Each of those is a Python function that says what it does, and LLVM code that takes its place.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

from ontoloki.numeric.compiled import inlined

Bits = NDArray[np.uint64]


def ones(word: np.uint64) -> int:
    """How many bits are set."""
    return int(word).bit_count()


def at_least(values: NDArray[np.float64], word: int, cut: float) -> np.uint64:
    """A bit for each of the 64 values of this word that reaches the cut."""
    reaching = values[64 * word : 64 * word + 64] >= cut
    return np.packbits(reaching, bitorder="little").view("<u8")[0]


type_callable(ones)(lambda _context: lambda word: types.int64)
type_callable(at_least)(lambda _context: lambda values, word, cut: types.uint64)


@lower_builtin(ones, types.Integer)
def _emit_ones(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


@lower_builtin(at_least, types.Array, types.Integer, types.float64)
def _emit_at_least(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    values, word, cut = arguments
    block, array = ir.VectorType(ir.DoubleType(), 64), target.make_array(signature.args[0])
    blocks = builder.bitcast(array(target, builder, values).data, block.as_pointer())
    loaded = builder.load(builder.gep(blocks, [word]), align=8)
    first = builder.insert_element(block(None), cut, ir.IntType(32)(0))
    cuts = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 64)(None))
    return builder.bitcast(builder.fcmp_ordered(">=", loaded, cuts), ir.IntType(64))


@inlined
def has_place(bits: Bits, place: int) -> bool:
    return bool(bits[place >> 6] >> np.uint64(place & 63) & np.uint64(1))
