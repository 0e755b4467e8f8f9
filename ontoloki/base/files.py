"""Write output so that a failure leaves what was there before, and text stays text."""

import csv
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import wraps
from itertools import chain, islice
from pathlib import Path
from typing import ParamSpec, TypeVar

from ontoloki.base.errors import OntolokiError
from ontoloki.base.memo import Memo

StrPath = str | os.PathLike[str]

OUTPUTS = ("out", "plot")

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_SPARED: ContextVar[set[str]] = ContextVar("spared")
_SIGNED_NUMBER = re.compile(r"[-+][\d.,]*([eE][-+]?\d+)?")


@contextmanager
def sparing(*inputs: StrPath) -> Iterator[None]:
    """Refuse to replace these files while the block runs."""
    token = _SPARED.set({*_SPARED.get(()), *map(os.path.realpath, inputs)})
    try:
        yield
    finally:
        _SPARED.reset(token)


def spares_inputs(verb: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Keep a verb from writing over any path that it is given, other than as its output."""

    @wraps(verb)
    def careful(*sources: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        given = [*sources, *(value for name, value in options.items() if name not in OUTPUTS)]
        with sparing(*_files_among(given)):
            return verb(*sources, **options)

    return careful


def _files_among(values: Iterable[object]) -> Iterator[StrPath]:
    for value in values:
        if isinstance(value, list | tuple):
            yield from _files_among(value)
        # A bare word, such as the name of a format, is no path.
        elif isinstance(value, os.PathLike) or (isinstance(value, str) and "." in value):
            yield value


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block succeeds."""
    target = Path(path)
    draft = target.parent / f".{target.name}.{os.getpid()}.part"
    if os.path.realpath(target) in _SPARED.get(()):
        raise OntolokiError(f"cannot write {target}: it is an input; choose another place")
    try:
        if target.exists() and not target.is_file():
            raise OntolokiError(f"cannot write {target}: it exists and is not a regular file")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OntolokiError(f"cannot write {target}: {error.strerror or error}") from error


def check_folder(path: StrPath) -> None:
    """Refuse an output folder that cannot be one now, not after a long run."""
    existing = next(folder for folder in (Path(path), *Path(path).parents) if folder.exists())
    if not existing.is_dir():
        raise OntolokiError(f"cannot write to {path}: {existing} is not a folder")


def write_files(contents: Mapping[Path, str | bytes | Iterable[str]]) -> None:
    """Replace several files, none of them until all are written in full."""
    with ExitStack() as drafts:
        for path, content in contents.items():
            with drafts.enter_context(replacing(path)).open("wb") as file:
                for piece in [content] if isinstance(content, str | bytes) else content:
                    file.write(piece.encode() if isinstance(piece, str) else piece)


def tsv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A tab-separated table with one line a row, in which no cell runs as a formula."""
    return "".join(tsv_blocks(header, rows))


def tsv_blocks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The same in pieces."""
    inert, waiting = Memo(_inert), chain([header], rows)
    while block := list(islice(waiting, 1000)):
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
            [inert[cell] if isinstance(cell, str) else cell for cell in row] for row in block
        )
        yield text.getvalue()


def _inert(cell: str) -> str:
    text = " ".join(cell.split())
    runs = text.startswith(("=", "+", "-", "@")) and not _SIGNED_NUMBER.fullmatch(text)
    return "'" + text if runs else text


def uninert(cell: str) -> str:
    """A cell as it was before it was kept from running as a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell
