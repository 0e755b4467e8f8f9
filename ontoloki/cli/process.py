"""Keep exit status 1 for a failed check. Python and click use it for other things too."""

import io
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from ontoloki.base.errors import OntolokiError
from ontoloki.base.outline import Markdown, shortened
from ontoloki.base.wording import printable

_REASON_LINES, _REASON_WIDTH = 20, 2000


class CouldNotRun(click.ClickException):
    exit_code = 2


@contextmanager
def as_a_process() -> Iterator[None]:
    """For the whole life of the program, and so not for a caller that has its own."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows has a code page, which most labels' signs are not in.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except Exception as error:
        with suppress(OSError):
            traceback.print_exc()
        _summarise(f"This is a fault in ontoloki: {error!r}")
        raise SystemExit(2) from None
    finally:
        _drop_unwritten_output()


@contextmanager
def explaining_failure() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. A shell reports that by this status.
        raise SystemExit(141) from None
    except click.UsageError as error:
        _summarise(error.format_message())
        raise
    except (OntolokiError, OSError, EOFError, MemoryError) as error:
        reason = "out of memory" if isinstance(error, MemoryError) else printable(str(error))
        _summarise(reason)
        raise CouldNotRun(reason) from error


def add_to_job_summary(text: str) -> None:
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(summary).open("a", encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
        except OSError as error:
            raise OntolokiError(f"cannot write {summary}: {error.strerror}") from error


def _summarise(reason: str) -> None:
    out = Markdown("ontoloki could not run")
    for line in reason.splitlines()[:_REASON_LINES]:
        out.text(shortened(line, _REASON_WIDTH))
    with suppress(OntolokiError):
        add_to_job_summary(str(out))


def _drop_unwritten_output() -> None:
    """Python would try once more as it ends, and put its own status in place of ours."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
