"""What a `Comparer` answers with."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from ontoloki.base.files import tsv_text
from ontoloki.base.notices import Notice
from ontoloki.semantic.agreement import Correlation, Roc
from ontoloki.semantic.measure import Scores
from ontoloki.semantic.pairs import PairTable


class Neighbour(NamedTuple):
    term: str
    label: str
    rank: int
    neighbour: str
    neighbour_label: str
    similarity: float


class Hit(NamedTuple):
    query: str
    rank: int
    neighbour: str
    neighbour_label: str
    similarity: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SimilarityMatrix:
    terms: tuple[str, ...]
    """The rows: as they were asked for, or else by CURIE."""
    columns: tuple[str, ...]
    values: Scores

    def tsv_lines(self) -> Iterator[bytes]:
        yield tsv_text(("term", *self.columns), ()).encode()
        for term, row in zip(self.terms, self.values, strict=True):
            # JSON is the fastest way to print floats, several times faster than csv.
            cells = msgspec.json.encode(row.tolist())[1:-1].replace(b"null", b"")
            name = tsv_text((term,), ()).rstrip("\n").encode()
            yield b"%b\t%b\n" % (name, cells.replace(b",", b"\t"))


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ScoredPairs:
    table: PairTable
    values: Scores
    """One for each row; NaN where a term is unknown or has nothing to compare."""
    correlations: dict[str, Correlation]
    """With each further column that holds numbers."""
    curves: dict[str, Roc]
    """For each further column that holds true and false."""
    notices: tuple[Notice, ...]

    @property
    def count(self) -> int:
        """How many pairs have a value."""
        return int(np.count_nonzero(~np.isnan(self.values)))

    def tsv(self) -> str:
        header = list(self.table.header)
        spare = "similarity"
        while spare in header:
            spare = f"given_{spare}"
        header = [spare if name == "similarity" else name for name in header]
        values = np.where(np.isnan(self.values), np.array(None), self.values).tolist()
        rows = ((*row, value) for row, value in zip(self.table.rows, values, strict=True))
        return tsv_text((*header, "similarity"), rows)
