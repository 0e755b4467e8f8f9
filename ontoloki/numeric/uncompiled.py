"""Run compiled functions as plain Python, which on a small input is done before Numba would be."""

import sys
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., object])


def unless_small(function: _Function, *, is_small: bool) -> _Function:
    """The function itself, or for a small input its plain twin if it is not yet compiled."""
    if not is_small or len(getattr(function, "signatures", ())):
        return function
    return cast(_Function, _plain(function.__module__)[function.__name__])


@cache
def _plain(module: str) -> dict[str, Any]:
    """The module's names, with functions that call each other and not the compiled ones."""
    given = vars(sys.modules[module])
    names = dict(given)
    for name, value in given.items():
        function = getattr(value, "py_func", value)
        if isinstance(function, FunctionType) and function.__module__ == module:
            names[name] = FunctionType(function.__code__, names)
    return names
