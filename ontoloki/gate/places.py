"""Find the file and line at which a term is stated, for GitHub's annotations.

Results know an input only by its name and its hash, so that they do not depend on where it lay.
Both must match, and so a line is never taken from another edition of the file.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ontoloki.base.names import local_name
from ontoloki.results.document import Results

_LARGEST = 200_000_000
_STANZA = 20_000
_OPENINGS = (
    r"id: ",
    r"# (?:Class|Individual): <?",
    r"\s*(?:Class|Individual): <?",
    r"""\s*<[\w:]+ rdf:(?:about|ID)=["']""",
    r"""\s*"@?id" ?: ?\"""",
    r"""[<"]?""",
    r"(?!Declaration).*",
    r".*",
)
"""What stands before the name on the line that a term is best known by, the best first."""
_NEXT_TERM = re.compile(r"\n(?:\[|# Class: |Class: |### |\s*<!-- |\n\S)")


class Place(NamedTuple):
    file: str
    line: int


class Places:
    """In the inputs below `folder` that differ from those of the baseline."""

    def __init__(self, results: Results, baseline: Results | None, folder: Path) -> None:
        same = {file.sha256 for file in baseline.inputs} if baseline else set()
        self._wanted = {(f.name, f.sha256) for f in results.inputs if f.sha256 not in same}
        self._names, self._folder = results.names, folder

    def of(self, iri: str, parent: str | None = None) -> Place | None:
        """The line that links the term to this parent, or else the one that introduces it."""
        name, best = self._pattern(iri), None
        for file, text in self._texts.items():
            starts = [(text.rfind("\n", 0, m.start()) + 1, m.start()) for m in name.finditer(text)]
            for start, at in starts:
                before = text[max(start, at - 500) : at]
                rank = next(n for n, one in enumerate(_OPENINGS) if _opens(one, before))
                best = min(best or (rank, file, start), (rank, file, start))
        if best is None:
            return None
        _, file, start = best
        text = self._texts[file]
        if parent:
            start = _link(text, start, name, self._pattern(parent))
        return Place(file, text.count("\n", 0, start) + 1)

    def _pattern(self, iri: str) -> re.Pattern[str]:
        spellings = sorted({iri, self._names.curie(iri), local_name(iri) or iri}, key=len)
        return re.compile(rf"(?:{'|'.join(map(re.escape, reversed(spellings)))})(?![\w-])")

    @cached_property
    def _texts(self) -> dict[str, str]:
        texts = {}
        for path in self._namesakes():
            with suppress(OSError):
                data = path.read_bytes() if path.stat().st_size <= _LARGEST else b""
                is_text = b"\0" not in data[:1000]
                if is_text and (path.name, hashlib.sha256(data).hexdigest()) in self._wanted:
                    file = path.relative_to(self._folder).as_posix()
                    texts[file] = data.decode(errors="replace")
        return texts

    def _namesakes(self) -> Iterator[Path]:
        names = {name for name, _ in self._wanted}
        for folder, below, files in os.walk(self._folder) if names else ():
            below[:] = sorted(name for name in below if not name.startswith("."))
            paths = (Path(folder, name) for name in sorted(names.intersection(files)))
            yield from filter(Path.is_file, paths)


def _opens(opening: str, before: str) -> bool:
    """A prefix may stand between the two, but no other part of a longer name."""
    return opening == ".*" or bool(
        re.fullmatch(rf"{opening}(?:[\w.-]*:|#|&\w+;)?(?<![\w-])", before)
    )


def _link(text: str, start: int, term: re.Pattern[str], parent: re.Pattern[str]) -> int:
    """Where the parent is named: on one line after the term, or else within the term's stanza."""
    together = re.compile(rf"{term.pattern}>?\s+(?:\S+ +)?\S*?{parent.pattern}")
    if found := together.search(text):
        return found.end()
    end = _NEXT_TERM.search(text, start, start + _STANZA)
    found = parent.search(text, start, end.start() if end else start + _STANZA)
    return found.start() if found else start
