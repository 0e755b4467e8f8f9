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
_HEADINGS = (
    r"id: ",
    r"# (?:Class|Individual): <?",
    r"\s*(?:Class|Individual): <?",
    r"""\s*<[\w:]+ rdf:(?:about|ID)=["']""",
    r"""\s*"@?id" ?: ?\"""",
)
_OPENINGS = (*_HEADINGS, r"""[<"]?""", r"(?!Declaration).*")
"""What stands before the name on the line that a term is best known by, the best first."""
_NEXT_HEADING = re.compile(r"\n(?:\[|# Class: |Class: |\s*<[\w:]+ rdf:about)")
_UNINDENTED = re.compile(r"\n\S")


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
        mentions = (
            (_rank(text[max(start, found.start() - 500) : found.start()]), file, start)
            for file, text in self._texts.items()
            for found in re.finditer(self._pattern(iri), text)
            for start in [text.rfind("\n", 0, found.start()) + 1]
        )
        if not (best := min(mentions, default=None)):
            return None
        rank, file, start = best
        text, has_heading = self._texts[file], rank < len(_HEADINGS)
        if parent:
            term, above = self._pattern(iri), self._pattern(parent)
            start = _link(text, start, term, above, has_heading=has_heading)
        return Place(file, text.count("\n", 0, start) + 1)

    def _pattern(self, iri: str) -> str:
        spellings = dict.fromkeys((iri, self._names.curie(iri), local_name(iri) or iri))
        return rf"(?:{'|'.join(map(re.escape, spellings))})(?![\w-])"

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


def _rank(before: str) -> int:
    """Of a mention, by what stands before it on its line. A prefix may, but no longer name."""
    fits = (re.fullmatch(rf"{one}(?:[\w.-]*:|#|&\w+;)?(?<![\w-])", before) for one in _OPENINGS)
    return next((rank for rank, found in enumerate(fits) if found), len(_OPENINGS))


def _link(text: str, start: int, term: str, parent: str, *, has_heading: bool) -> int:
    """Where the parent is named: on one line after the term, or else within the term's stanza."""
    between = r">? +[^\s\"]*?" if has_heading else r"[^\n]{1,500}?"
    if found := re.search(term + between + parent, text):
        return found.end() - 1
    end = (_NEXT_HEADING if has_heading else _UNINDENTED).search(text, start, start + _STANZA)
    found = re.compile(parent).search(text, start, end.start() if end else start + _STANZA)
    return found.start() if found else start
