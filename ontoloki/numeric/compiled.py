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
from numba.core.registry import CPUDispatcher

from ontoloki.numeric.cache import SturdyCache
from ontoloki.numeric.pipelines import DraftPipeline, WholePipeline

_Function = TypeVar("_Function", bound=Callable[..., object])
_IS_DISABLED = cast(Any, numba.config).DISABLE_JIT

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


def compiled(function: _Function) -> _Function:
    """Compile on first use and cache on disk. The lock is released, so threads share arrays."""
    if _IS_DISABLED:
        return function
    # Numba renews a cached function when its own file changes, but not when a callee's does, and
    # a stale caller can crash. So the name that it caches under follows all that it may call: the
    # compiled source of its own package, and of this one.
    function.__qualname__ += "_" + _source_digest(function.__module__.split(".")[1])
    options = _OPTIONS | {"no_cpython_wrapper": False}
    dispatcher: Any = CPUDispatcher(function, targetoptions=options, pipeline_class=WholePipeline)
    # Where neither the package's folder nor the user's home can be written, compile on each run.
    with suppress(RuntimeError):
        dispatcher._cache = SturdyCache(function)
    return cast(_Function, dispatcher)


def inner(function: _Function, **options: bool) -> _Function:
    """For what compiled code calls. It becomes part of its callers, and is cached with them."""
    if _IS_DISABLED:
        return function
    helper = _Inner(function, targetoptions=_OPTIONS | options, pipeline_class=DraftPipeline)
    return cast(_Function, helper)


def borrowing(function: _Function) -> _Function:
    """As `inner`, for a helper that makes no array, and so need not count references."""
    return inner(function, _nrt=False)


def inlined(function: _Function) -> _Function:
    """As `borrowing`, for a helper so small that handing it its arrays would cost the most."""
    return inner(function, _nrt=False, forceinline=True)


class _Inner(CPUDispatcher):
    """Sends a call from Python to a twin that has a way in. Numba would jump to address zero."""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._twin(*arguments, **keywords)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile it again for each constant, and for each width of integer."""
        plain = map(numba.types.unliteral, args)
        widened = (numba.int64 if kind in numba.types.signed_domain else kind for kind in plain)
        return super().get_call_template(tuple(widened), kws)

    @cached_property
    def _twin(self) -> Callable[..., object]:
        function = self.py_func
        twin = FunctionType(function.__code__, function.__globals__, None, function.__defaults__)
        twin.__qualname__ += "_from_python"
        return compiled(twin)


@cache
def _source_digest(package: str) -> str:
    here, digest = Path(__file__).parent, 0
    for path in sorted({*here.glob("*.py"), *(here.parent / package).rglob("*.py")}):
        source = path.read_bytes()
        if path.parent == here or __name__.encode() in source:
            digest = zlib.crc32(source, digest)
    return f"{digest:08x}"
