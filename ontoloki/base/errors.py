"""Errors that a user can act on. The command line prints them and exits with status 2."""

from collections.abc import Sequence
from os import PathLike


class OntolokiError(Exception):
    """The job could not run, for a reason that the message gives in full."""


class InputError(OntolokiError):
    """A file is missing, malformed, ambiguous or past a limit."""

    def __init__(
        self, reason: str, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(reason, path, line)
        self.reason = reason
        self.path = path
        self.line = line

    def __str__(self) -> str:
        if self.path is None:
            return self.reason
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.reason}"


class SettingsError(OntolokiError, ValueError):
    """An option has a value that cannot be used."""


class UnknownNameError(OntolokiError):
    """Nothing of the wanted kind goes by this name."""

    def __init__(self, kind: str, name: str, closest: Sequence[str] = ()) -> None:
        super().__init__(kind, name, closest)
        self.kind = kind
        self.name = name
        self.closest = tuple(closest)

    def __str__(self) -> str:
        hint = f"; did you mean {' or '.join(map(repr, self.closest))}?" if self.closest else ""
        return f"no {self.kind} named {self.name!r}{hint}"


class NothingToScoreError(OntolokiError):
    """The input was read, but no class in it can be scored."""
