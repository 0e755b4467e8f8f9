"""What is known about each instance and class: `details.json.gz`, beside `results.json`.

The report carries the same bytes. They are columns of numbers, since those are quick to write and
to parse, and compress well.
"""

import gzip
import hashlib
import zlib
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain, repeat
from pathlib import Path

import msgspec
from msgspec import Struct

from ontoloki.base.errors import InputError
from ontoloki.base.guard import will_read
from ontoloki.base.names import Names
from ontoloki.base.packing import gzipped
from ontoloki.results.document import DETAILS_NAME, Results, version_of

DETAILS_VERSION = 1


class Rows(Struct, frozen=True, dict=True):
    """For each described term in turn, `counts` says how many entries of each column it has."""

    counts: list[int]
    columns: list[list[int]]

    def of(self, term: int) -> list[tuple[int, ...]]:
        if term >= len(self.counts):
            return []
        start, end = self._starts[term : term + 2]
        return list(zip(*(column[start:end] for column in self.columns), strict=True))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        """Every entry, with its term first."""
        owners = chain.from_iterable(map(repeat, range(len(self.counts)), self.counts))
        return zip(owners, *self.columns, strict=True)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(self.counts)]


class Details(Struct, frozen=True, kw_only=True, dict=True):
    """Terms and strings are referred to by position."""

    format_version: int
    run: str
    """The `run_of` the results that these belong to."""
    curies: list[str]
    """The described terms, then those that are only mentioned."""
    labels: list[str]
    strings: list[str]
    left_out: int
    """How many further instances and classes there was no room to describe."""
    memberships: Rows
    """A stated class, a remark such as its evidence codes, and the fit in hundredths or -1."""
    parents: Rows
    """A class that members pass up to."""
    facts: Rows
    """A predicate, and a term or else the complement (`~`) of a string."""
    texts: Rows
    """The kind of text, and the text."""
    neighbours: Rows
    """An instance, and its similarity in hundredths."""

    @cached_property
    def packed(self) -> bytes:
        return gzipped(msgspec.json.encode(self))


def run_of(results: Results) -> str:
    made_from = [[file.sha256 for file in results.inputs], results.settings]
    return hashlib.sha256(msgspec.json.encode(made_from)).hexdigest()


def short_name(iri: str, names: Names) -> str:
    """The CURIE or, where that could not be expanded again, the IRI in angle brackets."""
    curie = names.curie(iri)
    return f"<{iri}>" if curie == iri and names.expand(iri) != iri else curie


def details_of(results: Results) -> Details | None:
    """None if the results have none, or if another run left them."""
    if (source := results.companions.get(DETAILS_NAME)) is None:
        return None
    if isinstance(source, Path):
        will_read(source)
    path = source if isinstance(source, Path) else DETAILS_NAME
    try:
        data = gzip.decompress(source.read_bytes() if isinstance(source, Path) else source)
        if version_of(data) > DETAILS_VERSION:
            raise InputError("is of a later format; upgrade ontoloki to read it", path)
        details = msgspec.json.decode(data, type=Details)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise InputError(f"is damaged ({error}); delete it or evaluate again", path) from None
    return details if details.run == run_of(results) else None
