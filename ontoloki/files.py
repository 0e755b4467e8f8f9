"""Write output so that a failure leaves what was there before, and text stays text."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from pathlib import Path

from ontoloki.errors import OntolokiError

StrPath = str | os.PathLike[str]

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
    """The same in pieces. Texts recur, and `csv` would scan them again in each row."""
    cell = _Cells({None: ""}).__getitem__
    lines = ("\t".join(map(cell, row)) for row in chain([header], rows))
    while block := list(islice(lines, 1000)):
        yield "\n".join([*block, ""])


class _Cells(dict[object, str]):
    def __missing__(self, value: object) -> str:
        if type(value) is float and value % 1 > 0:
            return self.setdefault(value, str(value))
        # Whole numbers are not kept, since 1, 1.0 and True are one key.
        if not isinstance(value, str):
            return str(value)
        text = " ".join(value.split())
        if text.startswith(("=", "+", "-", "@")) and not _SIGNED_NUMBER.fullmatch(text):
            text = "'" + text
        if '"' in text:
            text = '"' + text.replace('"', '""') + '"'
        self[value] = text
        return text
