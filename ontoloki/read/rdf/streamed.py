"""RDF in any syntax, streamed through pyoxigraph."""

import re
import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from pyoxigraph import BlankNode, NamedNode, RdfFormat, parse
from pyoxigraph import Literal as RdfLiteral

from ontoloki.base.errors import InputError
from ontoloki.base.memo import Memo
from ontoloki.base.vocabulary import RDF, Literal, Term
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.nesting import watch_nesting
from ontoloki.read.streams import BlockFile, base_iri, text_blocks
from ontoloki.read.xml import safe_xml

_BATCH = 2000
_PLACE = re.compile(r"^Parser error (?:at|between) line [^:]*: ")


def read_turtle_family(path: Path, into: Collector, tally: Tally) -> None:
    """Turtle, TriG, N-Triples or N-Quads, each of which may open as N-Triples does."""
    start, failures = len(into.triples), []
    by_line = tally.format in ("N-Triples", "N-Quads")
    for syntax in [RdfFormat.N_QUADS, RdfFormat.TRIG] if by_line else [RdfFormat.TRIG]:
        blocks = text_blocks(path)
        try:
            read_quads(watch_nesting(path, blocks), syntax, base_iri(path), into, tally)
        except SyntaxError as error:
            del into.triples[start:]
            failures.append(error)
        else:
            tally.format = "Turtle" if failures else tally.format
            return
    raise refusal(max(failures, key=lambda error: error.lineno or 0), path, tally)


def read_rdf_xml(path: Path, into: Collector, tally: Tally) -> None:
    try:
        read_quads(safe_xml(path), RdfFormat.RDF_XML, base_iri(path), into, tally)
    except SyntaxError as error:
        raise refusal(error, path, tally) from None


def read_quads(
    blocks: Iterable[str], syntax: RdfFormat, base: str, into: Collector, tally: Tally
) -> None:
    """Add the triples of every graph. A syntax error is left to the caller."""
    start = len(into.triples)
    # Real files have malformed IRIs. A lenient JSON-LD parser takes any key for an IRI, though.
    lenient = syntax != RdfFormat.JSON_LD
    quads = parse(cast(IO[bytes], BlockFile(blocks)), syntax, base_iri=base, lenient=lenient)
    blanks: Memo[object, str] = Memo(lambda _: into.blank())

    def terms(nodes: list[Any]) -> list[Term]:
        new, intern = tuple.__new__, sys.intern
        return [
            node.value
            if type(node) is NamedNode
            else new(Literal, (node.value, intern(node.datatype.value), node.language or ""))
            if type(node) is RdfLiteral
            else blanks[node.value]
            if type(node) is BlankNode
            else quoted_triple()
            for node in nodes
        ]

    def quoted_triple() -> str:
        tally.note("skipped", "quoted triples")
        return RDF + "Statement"

    # A column at a time, so that the numbering runs without a Python step for each term.
    while batch := list(islice(quads, _BATCH)):
        column: list[Any] = [None] * (3 * len(batch))
        column[0::3] = terms([quad.subject for quad in batch])
        column[1::3] = [quad.predicate.value for quad in batch]
        column[2::3] = terms([quad.object for quad in batch])
        into.triples.fromlist(list(map(into.numbers.__getitem__, column)))
    into.declare(sorted(quads.prefixes.items()))
    tally.read = {"triples": _distinct(into.rows(start), len(into.numbers))}


def _distinct(rows: np.ndarray, terms: int) -> int:
    used = np.zeros(terms, dtype=bool)
    used[rows[:, 1]] = True
    keys = np.cumsum(used, dtype=np.int64)[rows[:, 1]]
    for column in (0, 2):
        keys *= terms
        keys += rows[:, column]
    keys.sort()
    return len(keys) - int(np.count_nonzero(keys[1:] == keys[:-1]))


def refusal(error: SyntaxError, path: Path, tally: Tally) -> InputError:
    reason = _PLACE.sub("", error.msg)[:300]
    if "nexpected end" in reason:
        reason += "; the file looks truncated"
    return InputError(f"not valid {tally.format}: {reason}", path, error.lineno)
