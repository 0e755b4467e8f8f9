"""The one place that knows what a job has read, and refuses to write over any of it.

Readers report each file as they open it, and verbs their outputs before they start, so a clash
shows as soon as both sides are known. `files.py` asks again before it replaces anything.
"""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from ontoloki.base.errors import OntolokiError
from ontoloki.base.notices import InputFile

StrPath = str | os.PathLike[str]

OUTPUTS = ("out", "plot")
"""The options that name places to write."""

CONFIG_NAME = "ontoloki.toml"

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


@dataclass
class _Ledger:
    read: set[tuple[int, int]] = field(default_factory=set)
    """By device and inode, so that no link or letter case can disguise a file."""
    hashes: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    """Of the files behind results, which keep no folders. A file may have been edited since."""
    planned: list[Path] = field(default_factory=list)

    def objection(self, target: Path) -> str | None:
        if not (identity := _identity(target)):
            return None
        if identity in self.read or target.name == CONFIG_NAME:
            return "it is an input"
        if self.hashes and digest_of(target) in self.hashes:
            return "it is an input of the earlier run"
        if self.names & {target.name, target.resolve().name}:
            return "it has the name of an input of these results"
        return None

    def check(self, targets: Iterable[Path]) -> None:
        for target in targets:
            if reason := self.objection(target):
                raise OntolokiError(f"cannot write {target}: {reason}; choose another place")


_LEDGER: ContextVar[_Ledger | None] = ContextVar("ledger", default=None)


def _ledger() -> _Ledger:
    return _LEDGER.get() or _Ledger()


@contextmanager
def guarding() -> Iterator[None]:
    """Keep account while the block runs. A job within another shares its account."""
    token = _LEDGER.set(_ledger())
    try:
        yield
    finally:
        _LEDGER.reset(token)


def will_read(path: StrPath) -> None:
    ledger = _ledger()
    if (identity := _identity(path)) and identity not in ledger.read:
        ledger.read.add(identity)
        ledger.check(target for target in ledger.planned if _identity(target) == identity)


def were_read(files: Iterable[InputFile], *, by_name: bool = True) -> None:
    """Spare the inputs of results, or of a knowledge base, that this job was given."""
    ledger = _ledger()
    for file in files:
        ledger.hashes.add(file.sha256)
        ledger.names.update([file.name] * by_name)
    ledger.check(ledger.planned)


def will_write(*paths: StrPath) -> None:
    ledger, targets = _ledger(), list(map(Path, paths))
    ledger.check(targets)
    ledger.planned += targets


def is_spared(path: Path) -> bool:
    return _ledger().objection(path) is not None


def spares_inputs(verb: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Keep a verb from writing over what it reads, or over any path given to it as an input."""

    @wraps(verb)
    def careful(*sources: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        given = [*sources, *(value for name, value in options.items() if name not in OUTPUTS)]
        with guarding():
            for path in _paths_among(given):
                # A bare word, such as the name of a format, is no path.
                if not isinstance(path, str) or "." in path:
                    will_read(path)
            will_write(*_paths_among(options.get(name) for name in OUTPUTS))
            return verb(*sources, **options)

    return careful


def _paths_among(values: Iterable[object]) -> Iterator[StrPath]:
    for value in values:
        if isinstance(value, list | tuple):
            yield from _paths_among(value)
        elif isinstance(value, str | os.PathLike):
            yield value


def _identity(path: StrPath) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            status = Path(path).stat()
            return status.st_dev, status.st_ino
    return None


def digest_of(path: Path) -> str:
    """The SHA-256 by which results know a file; empty if it cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
