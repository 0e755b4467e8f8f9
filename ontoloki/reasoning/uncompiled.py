"""Run the rules as plain Python, on the same arrays as the compiled ones."""

from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from ontoloki.reasoning import rules
from ontoloki.reasoning.roles import RoleTables


def is_compiled() -> bool:
    return bool(getattr(rules.saturate, "signatures", ()))


def uncompiled(name: str, *arguments: object) -> None:
    _functions()[name](*map(_viewed, arguments))


@cache
def _functions() -> dict[str, Any]:
    """The module's names, with functions that call each other and not the compiled ones."""
    names = dict(vars(rules))
    for name, value in vars(rules).items():
        function = getattr(value, "py_func", value)
        if isinstance(function, FunctionType) and function.__module__ == rules.__name__:
            names[name] = FunctionType(function.__code__, names)
    return names


def _viewed(argument: object) -> object:
    """A memory view gives its cells as Python's own numbers, several times faster than an array."""
    if isinstance(argument, RoleTables):
        return tuple(map(_viewed, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument
