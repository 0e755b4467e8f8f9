"""N-Triples and N-Quads, in which each line stands alone, so that a bad one can be skipped."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse

from ontoloki.read.nesting import check_nesting
from ontoloki.read.streams import MAX_DEPTH, line_blocks

MAX_BAD_SHARE = 0.05
_HANDFUL = 3
"""So many may be bad in a short file too, if most of it is sound."""
_PATIENCE = 10_000
_UNFINISHED = re.compile(r'''^\s*<[^<>]*>\s*(?:<[^<>]*>\s*)?$|[;,(\[{]\s*$|"""''')
"""How a statement of Turtle may go on to the next line."""


class TurtleError(Exception):
    """The file only opened as N-Triples does."""


class Dump:
    def __init__(self, path: Path, *, stops_at_turtle: bool) -> None:
        self._path, self._stops_at_turtle = path, stops_at_turtle
        self.errors: list[SyntaxError] = []

    def quads(self) -> Iterator[Quad]:
        """A SyntaxError means that the file is cut short, or has more than a few bad lines."""
        return chain.from_iterable(self._blocks())

    def _blocks(self) -> Iterator[list[Quad]]:
        lines, good, is_cut, is_checked = 0, 0, False, False
        for block in line_blocks(self._path):
            if not (text := "\n".join(block)).strip():
                lines += len(block)
                continue
            if not is_checked and (is_checked := "<<" in text):
                check_nesting(self._path, MAX_DEPTH)
            try:
                quads, is_cut = _parsed(text), False
                # An IRI that is never closed swallows the next line, and raises nothing.
                if len(quads) < len(block) and len(quads) < sum(map(_is_statement, block)):
                    raise SyntaxError
            except SyntaxError:
                quads = self._one_by_one(block, lines + 1)
                last = lines + text.rstrip().count("\n") + 1
                is_cut = not text.rstrip().endswith(".") and last in (
                    e.lineno for e in self.errors[-1:]
                )
            lines, good = lines + len(block), good + len(quads)
            if len(self.errors) > _PATIENCE:
                self._refuse_if_broken(good)
            yield quads
        self._refuse_if_broken(good)
        if is_cut:
            raise SyntaxError(
                "Unexpected end of the last line", (None, self.errors[-1].lineno, 0, "")
            )

    def _one_by_one(self, block: list[str], first: int) -> list[Quad]:
        quads = []
        for number, line in enumerate(block, first):
            try:
                quads += _parsed(line)
            except SyntaxError as error:
                self.errors.append(SyntaxError(error.msg, (None, number, 0, "")))
                if self._stops_at_turtle and _is_turtle(line):
                    raise TurtleError from None
        return quads

    def _refuse_if_broken(self, good: int) -> None:
        bad = len(self.errors)
        if bad > max(MAX_BAD_SHARE * (good + bad), min(_HANDFUL, good / 2)):
            first = self.errors[0]
            first.msg += f" (bad lines: {bad:,} of {good + bad:,}, too many to skip)"
            raise first


def _is_turtle(line: str) -> bool:
    try:
        list(parse(line, RdfFormat.TRIG, base_iri="file:///", lenient=True))
    except SyntaxError:
        return bool(_UNFINISHED.search(line))
    return True


def _is_statement(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _parsed(text: str) -> list[Quad]:
    # Real dumps have malformed IRIs.
    return list(parse(text, RdfFormat.N_QUADS, lenient=True))
