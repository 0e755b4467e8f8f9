"""The ways that hot loops are compiled.

Python may call any of them. With NUMBA_DISABLE_JIT=1 all run as plain Python, for a debugger, and
must give the same answers: so never divide by zero, or add a signed integer to an unsigned one.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.registry import CPUDispatcher

from ontoloki.numeric.cache import SturdyCache

_Function = TypeVar("_Function", bound=Callable[..., object])

# An option that is left out would be taken over from whichever caller is compiled first.
_OPTIONS: dict[str, Any] = {
    "nopython": True,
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
    return _compile(function, CPUDispatcher, no_cpython_wrapper=False)


def inner(function: _Function) -> _Function:
    """For what compiled code calls. It is built without a way in from Python, and so sooner."""
    return _compile(function, _Inner)


def borrowing(function: _Function) -> _Function:
    """As `inner`, for a helper that makes no array, and so need not count references."""
    return _compile(function, _Inner, _nrt=False)


def inlined(function: _Function) -> _Function:
    """As `borrowing`, for a helper so small that handing it its arrays would cost the most."""
    return _compile(function, _Inner, _nrt=False, forceinline=True)


def pasted(function: _Function) -> _Function:
    """For a long step with one caller, since each level of calls is optimised over again."""
    return _compile(function, _Inner, inline="always")


class _Inner(CPUDispatcher):
    """Sends a call from Python to a twin that has a way in. Numba would jump to address zero."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._twin(*arguments, **keywords)

    @cached_property
    def _twin(self) -> Callable[..., object]:
        function = self.py_func
        twin = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
        twin.__qualname__ += "_from_python"
        return compiled(twin)


def _compile(function: _Function, kind: type[CPUDispatcher], **options: Any) -> _Function:
    if cast(Any, numba.config).DISABLE_JIT:
        return function
    # Numba renews a cached function when its own file changes, but not when a callee's does, and
    # a stale caller can crash. So the name that it caches under follows all that it may call: the
    # compiled source of its own package, and of this one.
    function.__qualname__ += "_" + _source_digest(function.__module__.split(".")[1])
    dispatcher = kind(function, targetoptions=_OPTIONS | options)
    # Where neither the package's folder nor the user's home can be written, compile on each run.
    with suppress(RuntimeError):
        cast(Any, dispatcher)._cache = SturdyCache(function)
    return cast(_Function, dispatcher)


@cache
def _source_digest(package: str) -> str:
    here, digest = Path(__file__).parent, 0
    for path in sorted({*here.glob("*.py"), *(here.parent / package).rglob("*.py")}):
        source = path.read_bytes()
        if path.parent == here or __name__.encode() in source:
            digest = zlib.crc32(source, digest)
    return f"{digest:08x}"
