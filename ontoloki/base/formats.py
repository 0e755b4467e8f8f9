"""Write one thing in several formats, each chosen by its file's extension."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from ontoloki.base.errors import SettingsError
from ontoloki.base.files import STANDARD_STREAM, StrPath, write_files

Destinations = StrPath | Sequence[StrPath]

_Subject = TypeVar("_Subject")


def write_formats(
    subject: _Subject, out: Destinations, formats: Mapping[str, Callable[[_Subject], str]]
) -> None:
    paths = [Path(out)] if isinstance(out, str | os.PathLike) else list(map(Path, out))
    # Standard output has no extension, and is for reading or for a comment on a pull request.
    suffixes = {p: ".md" if str(p) == STANDARD_STREAM else p.suffix.lower() for p in paths}
    for path, suffix in suffixes.items():
        if suffix not in formats:
            raise SettingsError(f"cannot write {path}: its name must end in {' or '.join(formats)}")
    write_files({path: formats[suffix](subject) for path, suffix in suffixes.items()})
