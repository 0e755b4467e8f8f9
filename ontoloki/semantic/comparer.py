"""A measure on a knowledge base, asked by name: pairs, matrices and nearest neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import numpy as np

from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.files import StrPath, tsv_text
from ontoloki.base.notices import Notice
from ontoloki.semantic import search
from ontoloki.semantic.agreement import Correlation, Roc, correlation_of, roc_of
from ontoloki.semantic.items import ItemNames, Kind
from ontoloki.semantic.measure import DECIMALS, Items, Measure, Scores
from ontoloki.semantic.pairs import PairTable, read_pairs, scores_of

MOST_MATRIX_TERMS = 25_000
"""Such a matrix takes 5 GB."""
MOST_NEIGHBOURS = 20_000_000


class Neighbour(NamedTuple):
    term: str
    label: str
    rank: int
    neighbour: str
    neighbour_label: str
    similarity: float


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class SimilarityMatrix:
    terms: tuple[str, ...]
    values: Scores

    def tsv_lines(self) -> Iterator[bytes]:
        yield tsv_text(("term", *self.terms), ()).encode()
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


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Comparer:
    """Terms are classes or instances, named by IRI, CURIE, label or local name."""

    measure: Measure
    names: ItemNames
    notices: tuple[Notice, ...]

    def pair(self, first: str, second: str) -> float:
        """NaN if the measure has no value for them. An unknown name is an error."""
        return float(
            self.measure.pairs(self._items([first]), self._items([second])).round(DECIMALS)[0]
        )

    def pairs(self, first: Sequence[str], second: Sequence[str]) -> Scores:
        """One value for each position of the two lists; NaN where a name is unknown."""
        if len(first) != len(second):
            raise SettingsError(f"the lists differ in length: {len(first)} and {len(second)}")
        items = self.names.numbers(first), self.names.numbers(second)
        return scores_of(self.measure, *items).round(DECIMALS)

    def pairs_file(self, path: StrPath) -> ScoredPairs:
        table = read_pairs(path, self.names)
        values = table.scores(self.measure).round(DECIMALS)
        correlations, curves = {}, {}
        gaps = {
            "pairs with an unknown term, left empty": int(np.sum(~table.known)),
            "pairs for which the measure has no value": int(np.isnan(values[table.known]).sum()),
        }
        for column, name in enumerate(table.header[2:], 2):
            if (given := table.numbers(column)) is None:
                continue
            gaps[f"pairs with no number under {name!r}"] = int(np.sum(~np.isfinite(given)))
            if np.isin(given[~np.isnan(given)], (0, 1)).all():
                if curve := roc_of(values, given):
                    curves[name] = curve
            elif correlation := correlation_of(values, given):
                correlations[name] = correlation
        empty = (Notice(kind="skipped", message=text, count=n) for text, n in gaps.items() if n)
        return ScoredPairs(
            table=table,
            values=values,
            correlations=correlations,
            curves=curves,
            notices=(*self.notices, *table.notices, *empty),
        )

    def matrix(self, terms: Sequence[str] = (), *, among: Kind | None = None) -> SimilarityMatrix:
        """Of these terms, or else of all: the instances, or the classes if those are lacking."""
        items = self._items(terms) if len(terms) else self._all(among)
        if len(items) > MOST_MATRIX_TERMS:
            raise SettingsError(
                f"a matrix of {len(items):,} terms is past the limit of {MOST_MATRIX_TERMS:,}; "
                "name fewer terms, or ask for the nearest of each"
            )
        values = search.matrix(self.measure, items)
        return SimilarityMatrix(terms=tuple(map(self.names.curie, items.tolist())), values=values)

    def nearest(
        self, terms: Sequence[str] = (), *, k: int = 10, among: Kind | None = None
    ) -> list[Neighbour]:
        """The `k` most like each term, or each of all. They are of its own kind unless told."""
        queries = self._items(terms) if len(terms) else self._all(among)
        if k < 1:
            raise SettingsError(f"the number of neighbours must be at least 1, not {k}")
        is_class = queries < self.names.class_count
        groups: dict[Kind, Items] = {"classes": queries[is_class], "instances": queries[~is_class]}
        found: dict[int, list[Neighbour]] = {}
        for kind, group in groups.items():
            if len(group):
                found |= self._neighbours(group, self._all(among or kind), k)
        return [neighbour for query in queries.tolist() for neighbour in found[query]]

    def _neighbours(self, queries: Items, candidates: Items, k: int) -> dict[int, list[Neighbour]]:
        k = min(k, len(candidates))
        if k * len(queries) > MOST_NEIGHBOURS:
            raise SettingsError(f"that is more than the limit of {MOST_NEIGHBOURS:,} neighbours")
        items, scores = search.nearest(self.measure, queries, candidates, k)
        named = {
            item: (self.names.curie(item), self.names.label(item))
            for item in np.union1d(queries, items[items >= 0]).tolist()
        }
        return {
            query: [
                Neighbour(*named[query], rank, *named[item], score)
                for rank, (item, score) in enumerate(zip(*row, strict=True), 1)
                if item >= 0
            ]
            for query, *row in zip(queries.tolist(), items.tolist(), scores.tolist(), strict=True)
        }

    def _items(self, terms: Sequence[str]) -> Items:
        terms = [terms] if isinstance(terms, str) else terms
        return np.array([self.names.number(term) for term in terms], np.int32)

    def _all(self, among: Kind | None) -> Items:
        kind = among or self.names.usual_kind()
        if kind not in ("classes", "instances"):
            raise SettingsError(f"`among` is 'classes' or 'instances', not {kind!r}")
        if not len(items := self.names.all_of(kind)):
            raise InputError(f"the input has no {kind}")
        return items
