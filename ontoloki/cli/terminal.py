"""Standard output for a command: no control character in a label can steer the terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO, cast

from ontoloki.base.wording import printable


class _Screen:
    def __init__(self, stream: TextIO) -> None:
        self._stream = self.messages = stream

    def write(self, text: str) -> int:
        return self.messages.write(printable(text))

    def flush(self) -> None:
        self._stream.flush()
        self.messages.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def safe_screen() -> Iterator[None]:
    # There is no stream if the program was started with its standard output closed.
    with redirect_stdout(sys.stdout and cast(TextIO, _Screen(sys.stdout))):
        yield


def keep_stdout_for_output() -> None:
    """Send what the command has to say to standard error. Bytes still go to standard output."""
    if isinstance(sys.stdout, _Screen):
        sys.stdout.messages = sys.stderr
