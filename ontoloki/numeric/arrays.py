"""New arrays, for compiled code.

Numba compiles NumPy's constructors afresh for each type of cell, at a twentieth of a second
each. These are written straight into the caller.
"""

from typing import Any, TypeVar

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import _empty_nd_impl, _parse_shape
from numpy.typing import NDArray

_Cell = TypeVar("_Cell", bound=np.generic)


def empty(shape: Any, dtype: type[_Cell]) -> NDArray[_Cell]:
    return np.empty(shape, dtype)


def zeros(shape: Any, dtype: type[_Cell]) -> NDArray[_Cell]:
    return np.zeros(shape, dtype)


@type_callable(empty)
@type_callable(zeros)
def _type_array(_context: Any) -> Any:
    return lambda shape, dtype: types.Array(dtype.dtype, getattr(shape, "count", 1), "C")


def _allocate(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    shape = _parse_shape(target, builder, signature.args[0], arguments[0])
    return _empty_nd_impl(target, builder, signature.return_type, shape)


@lower_builtin(empty, types.Any, types.Any)
def _emit_empty(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _allocate(target, builder, signature, arguments)._getvalue()


@lower_builtin(zeros, types.Any, types.Any)
def _emit_zeros(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = _allocate(target, builder, signature, arguments)
    cgutils.memset(builder, array.data, builder.mul(array.itemsize, array.nitems), 0)
    return array._getvalue()
