"""The ways that hot loops are compiled."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., object])

# An option that is left out would be taken over from whichever caller is compiled first.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": True,
    "forceinline": False,
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}

variable = cast(Callable[[Any], int], np.int64)
"""Marks a constant as an ordinary integer. Numba would compile a callee again for each constant."""


def compiled(function: _Function) -> _Function:
    """Compile on first use and cache on disk. The lock is released, so threads share arrays."""
    return _compile(function, no_cpython_wrapper=False)


def inner(function: _Function) -> _Function:
    """For what only compiled code calls. It has no way in from Python, and so compiles sooner."""
    return _compile(function)


def borrowing(function: _Function) -> _Function:
    """As `inner`, for a helper that makes no array, and so need not count references."""
    return _compile(function, _nrt=False)


def inlined(function: _Function) -> _Function:
    """As `borrowing`, for a helper so small that handing it its arrays would cost the most."""
    return _compile(function, _nrt=False, forceinline=True)


def pasted(function: _Function) -> _Function:
    """For a long step with one caller, since each level of calls is optimised over again."""
    return _compile(function, inline="always")


def _compile(function: _Function, **options: Any) -> _Function:
    # Numba renews a cached function when its own file changes, but not when a callee's does, and
    # a stale caller can crash. So the name that it caches under follows all that it may call: the
    # compiled source of its own package, and of this one.
    function.__qualname__ += "_" + _source_digest(function.__module__.split(".")[1])
    dispatcher: Any = numba.njit(**(_OPTIONS | options))(function)
    # Where neither the package's folder nor the user's home can be written, compile on each run.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(_Function, dispatcher)


@cache
def _source_digest(package: str) -> str:
    here, digest = Path(__file__).parent, 0
    for path in sorted({*here.glob("*.py"), *(here.parent / package).rglob("*.py")}):
        source = path.read_bytes()
        if path.parent == here or __name__.encode() in source:
            digest = zlib.crc32(source, digest)
    return f"{digest:08x}"
