"""RDF in any syntax, streamed through pyoxigraph."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, parse
from pyoxigraph import Literal as RdfLiteral

from ontoloki.base.errors import InputError
from ontoloki.base.memo import Memo
from ontoloki.base.vocabulary import RDF, Literal, Term
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.nesting import watch_nesting
from ontoloki.read.rdf.dumps import Dump, TurtleError
from ontoloki.read.streams import BlockFile, base_iri, plain_name, text_blocks
from ontoloki.read.xml import safe_xml

_BATCH = 2000
_PLACE = re.compile(r"^Parser error (?:at|between) line [^:]*: ")


def read_turtle_family(path: Path, into: Collector, tally: Tally) -> None:
    """Turtle, TriG, N-Triples or N-Quads, each of which may open as N-Triples does."""
    start, suffix = len(into.triples), Path(plain_name(path)).suffix.lower()
    failures = []
    attempts: list[Callable[[Path, Collector, Tally], None]] = [_read_trig]
    if suffix in (".nt", ".nq") or (tally.format[:2] == "N-" and suffix not in (".ttl", ".trig")):
        attempts = [partial(_read_dump, stops_at_turtle=True), _read_trig, _read_dump]
    for attempt in attempts:
        try:
            return attempt(path, into, tally)
        except TurtleError:
            del into.triples[start:]
        except SyntaxError as error:
            del into.triples[start:]
            failures.append(error)
            if attempt is not _read_trig:
                break
    raise refusal(max(failures, key=lambda error: error.lineno or 0), path, tally)


def _read_trig(path: Path, into: Collector, tally: Tally) -> None:
    read_quads(watch_nesting(path, text_blocks(path)), RdfFormat.TRIG, base_iri(path), into, tally)
    if tally.format.startswith("N-"):
        tally.format = "Turtle"


def _read_dump(path: Path, into: Collector, tally: Tally, stops_at_turtle: bool = False) -> None:
    dump = Dump(path, stops_at_turtle=stops_at_turtle)
    _add(dump.quads(), into, tally)
    tally.format = "N-Quads" if tally.format == "N-Quads" else "N-Triples"
    examples = (f"line {error.lineno}: {_reason(error)}" for error in dump.errors)
    message = "lines that are not valid, and were skipped"
    tally.note("warning", message, *islice(examples, 20), count=len(dump.errors), keep_all=True)


def read_rdf_xml(path: Path, into: Collector, tally: Tally) -> None:
    try:
        read_quads(safe_xml(path), RdfFormat.RDF_XML, base_iri(path), into, tally)
    except SyntaxError as error:
        raise refusal(error, path, tally) from None


def read_quads(
    blocks: Iterable[str], syntax: RdfFormat, base: str, into: Collector, tally: Tally
) -> None:
    """Add the triples of every graph. A syntax error is left to the caller."""
    # Real files have malformed IRIs. A lenient JSON-LD parser takes any key for an IRI, though.
    lenient = syntax != RdfFormat.JSON_LD
    quads = parse(cast(IO[bytes], BlockFile(blocks)), syntax, base_iri=base, lenient=lenient)
    _add(quads, into, tally)
    into.declare(sorted(quads.prefixes.items()))


def _add(quads: Iterator[Quad], into: Collector, tally: Tally) -> None:
    start = len(into.triples)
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


def _reason(error: SyntaxError) -> str:
    return _PLACE.sub("", error.msg)[:300]


def refusal(error: SyntaxError, path: Path, tally: Tally) -> InputError:
    reason = _reason(error)
    if "nexpected end" in reason:
        reason += "; the file looks truncated"
    return InputError(f"not valid {tally.format}: {reason}", path, error.lineno)
