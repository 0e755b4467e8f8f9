"""Write output so that a failure leaves what was there before, and text stays text."""

import csv
import glob
import io
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path

from ontoloki.base.errors import OntolokiError
from ontoloki.base.guard import StrPath as StrPath
from ontoloki.base.guard import is_spared, will_write
from ontoloki.base.guard import spares_inputs as spares_inputs
from ontoloki.base.memo import Memo
from ontoloki.base.wording import printable

STANDARD_STREAM = "-"

_SIGNED_NUMBER = re.compile(r"[-+][\d.,]*([eE][-+]?\d+)?")


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block succeeds."""
    target = Path(path)
    will_write(target)
    try:
        is_stream = str(target) == STANDARD_STREAM or target.is_fifo() or target.is_char_device()
        with _streaming(target) if is_stream else _drafting(target) as draft:
            yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OntolokiError(f"cannot write {target}: {error.strerror or error}") from error


@contextmanager
def _drafting(given: Path) -> Iterator[Path]:
    # A link stays, and what it points to is replaced.
    target = Path(os.path.realpath(given))
    if os.path.lexists(target) and not target.is_file():
        raise OntolokiError(f"cannot write {given}: it exists and is not a regular file")
    _refuse_stream_as_folder(given.parent)
    target.parent.mkdir(parents=True, exist_ok=True)
    # A run that was killed could not clear up.
    for abandoned in target.parent.glob(f".{glob.escape(target.name)}.[0-9]*.part"):
        with suppress(OSError):
            abandoned.unlink()
    draft = target.parent / f".{target.name}.{os.getpid()}.part"
    try:
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _streaming(target: Path) -> Iterator[Path]:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder, ExitStack() as stack:
        yield (draft := Path(folder, "draft"))
        is_stdout = str(target) == STANDARD_STREAM
        stream = sys.stdout.buffer if is_stdout else stack.enter_context(target.open("wb"))
        shutil.copyfileobj(stack.enter_context(draft.open("rb")), stream)
        stream.flush()


def check_folder(path: StrPath, *names: str) -> None:
    """Refuse now, not after a long run, an output folder that cannot take these files."""
    _refuse_stream_as_folder(path)
    existing = next(folder for folder in (Path(path), *Path(path).parents) if folder.exists())
    if not existing.is_dir():
        raise OntolokiError(f"cannot write to {path}: {existing} is not a folder")
    will_write(*(Path(path, name) for name in names))


def _refuse_stream_as_folder(path: StrPath) -> None:
    if str(path) == STANDARD_STREAM:
        raise OntolokiError("cannot write several files to standard output; name a folder")


def write_files(contents: Mapping[Path, str | bytes | Iterable[str]]) -> None:
    """Replace several files, none of them until all are written in full."""
    will_write(*contents)
    with ExitStack() as drafts:
        for path, content in contents.items():
            with drafts.enter_context(replacing(path)).open("wb") as file:
                for piece in [content] if isinstance(content, str | bytes) else content:
                    file.write(piece.encode() if isinstance(piece, str) else piece)


def remove_leftovers(folder: StrPath, marks: Mapping[str, bytes]) -> None:
    """Remove what an earlier run wrote and this one did not, lest it pass for this run's.

    A file is known for ours by a mark in its opening, since a user's may have the same name.
    """
    for name, mark in marks.items():
        with suppress(OSError):
            if (path := Path(folder, name)).is_file() and not is_spared(path):
                with path.open("rb") as file:
                    is_ours = mark in file.read(4096)
                if is_ours:
                    path.unlink()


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
    text = printable(" ".join(cell.split()))
    runs = text.startswith(("=", "+", "-", "@")) and not _SIGNED_NUMBER.fullmatch(text)
    return "'" + text if runs else text


def uninert(cell: str) -> str:
    """A cell as it was before it was kept from running as a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell
