"""A measure on a knowledge base, asked by name: pairs, matrices, neighbours and queries."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from typing import cast

import numpy as np
from msgspec.structs import replace

from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.files import StrPath
from ontoloki.base.notices import Notice
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import distinct
from ontoloki.semantic import page, search
from ontoloki.semantic.agreement import correlation_of, roc_of
from ontoloki.semantic.answers import Hit, Neighbour, ScoredPairs, SimilarityMatrix
from ontoloki.semantic.catalogue import formula_measure
from ontoloki.semantic.items import ItemNames, Kind
from ontoloki.semantic.measure import DECIMALS, Items, Measure, QueryMeasure, Scores, one_by_one
from ontoloki.semantic.options import MeasureSettings
from ontoloki.semantic.pairs import read_pairs, scores_of
from ontoloki.semantic.queries import read_queries
from ontoloki.semantic.reasons import Match, Reasons
from ontoloki.semantic.sets import ItemMeasure

MOST_MATRIX_TERMS = 25_000
"""A square matrix of as many takes 5 GB."""
MOST_NEIGHBOURS = 20_000_000
_SCALE = 10.0**DECIMALS

Names = Sequence[str]
Queries = Mapping[str, Names] | Names
"""Lists of classes, each under its name; or one list, which is then called "query"."""


class Comparer:
    """Terms are classes or instances, named by IRI, CURIE, label or local name.

    Three options narrow what terms are compared with: `among`, "classes" or "instances";
    `candidates`, a list of names; and `only`, CURIE prefixes or classes, of which one must fit.
    """

    def __init__(
        self,
        kb: KnowledgeBase,
        settings: MeasureSettings,
        measure: Measure,
        names: ItemNames,
        notices: tuple[Notice, ...],
    ) -> None:
        self.kb, self.settings = kb, settings
        self.measure, self.names, self.notices = measure, names, notices
        self._pair = one_by_one(measure)
        self._last_corpus: tuple[Items, Callable[[Items], Scores]] | None = None

    def pair(self, first: str, second: str) -> float:
        """NaN if the measure has no value for them. An unknown name is an error."""
        number = self.names.number
        score = self._pair(number(first), number(second))
        # This is how numpy rounds, so `pairs` gives the same.
        return round(score * _SCALE) / _SCALE if math.isfinite(score) else score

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

    def matrix(
        self,
        terms: Names = (),
        *,
        among: Kind | None = None,
        candidates: Names | None = None,
        only: Names = (),
    ) -> SimilarityMatrix:
        """Of these terms, or else of all: the instances, or the classes if those are lacking.

        The columns are the same terms, unless `candidates` or `only` gives others.
        """
        rows = self._items(terms) if len(terms) else self._all(among)
        down = across = rows, self._headings(rows, terms)
        if candidates is not None or only:
            across = self._columns(among, candidates, only)
        _check_cells(len(rows), len(across[0]))
        values = search.matrix(self.measure, rows, across[0])
        return SimilarityMatrix(terms=down[1], columns=across[1], values=values)

    def nearest(
        self,
        terms: Names = (),
        *,
        k: int = 10,
        among: Kind | None = None,
        candidates: Names | None = None,
        only: Names = (),
    ) -> list[Neighbour]:
        """The `k` most like each term, or each of all. They are of its own kind unless told."""
        queries = self._items(terms) if len(terms) else self._all(among)
        is_class = queries < self.names.class_count
        groups: dict[Kind, Items] = {"classes": queries[is_class], "instances": queries[~is_class]}
        found: dict[int, list[Neighbour]] = {}
        for kind, group in groups.items():
            if len(group):
                sought = among if candidates is not None else among or kind
                others = distinct(self._candidates(sought, candidates, only))
                found |= self._neighbours(group, others, k)
        return [neighbour for query in queries.tolist() for neighbour in found[query]]

    def query(
        self,
        queries: Queries,
        *,
        k: int = 10,
        among: Kind | None = None,
        candidates: Names | None = None,
        only: Names = (),
    ) -> list[Hit]:
        """The `k` instances most like each list of classes. No query is part of the corpus."""
        sets, others = self._sets(queries), distinct(self._candidates(among, candidates, only))
        k, score, names = _checked(k, len(sets), len(others)), self._against(others), self.names
        hits = []
        for name, classes in sets.items():
            scores = score(classes).round(DECIMALS)
            best = search.best_places(scores, k)
            ranked = enumerate(zip(others[best].tolist(), scores[best].tolist(), strict=True), 1)
            hits += [
                Hit(name, n, names.curie(i), names.label(i), value) for n, (i, value) in ranked
            ]
        return hits

    def query_matrix(
        self,
        queries: Queries,
        *,
        among: Kind | None = None,
        candidates: Names | None = None,
        only: Names = (),
    ) -> SimilarityMatrix:
        """Each list of classes against each candidate."""
        sets, (others, headings) = self._sets(queries), self._columns(among, candidates, only)
        _check_cells(len(sets), len(others))
        values, score = np.empty((len(sets), len(others))), self._against(others)
        for row, classes in zip(values, sets.values(), strict=True):
            row[:] = score(classes).round(DECIMALS)
        return SimilarityMatrix(terms=tuple(sets), columns=headings, values=values)

    def read_queries(self, path: StrPath) -> tuple[dict[str, list[str]], list[Notice]]:
        """The queries of a table with the columns `query` and `class`, and what was left out."""
        return read_queries(path, self.names)

    def why(self, first: str | Names, second: str) -> list[Match]:
        """Each class of a term or a query, with its best match in another term, the best first."""
        names = self.names
        own = (
            names.classes_of(names.number(first))
            if isinstance(first, str)
            else names.class_set(first)
        )
        return self._reasons.matches(own, names.classes_of(names.number(second)))

    def page(
        self,
        results: Iterable[page.Result],
        queries: Queries = (),
        notices: Iterable[Notice] = (),
    ) -> str:
        """HTML that explains pairs of names, neighbours, or the hits of these queries."""
        others = [name for name in page.BESIDE if name != self.settings.measure]
        comparers = [self, *map(self._with_measure, others)]
        return page.results_page(comparers, list(results), _named(queries), notices)

    def _with_measure(self, name: str) -> "Comparer":
        settings = replace(self.settings, measure=name, alpha=None, beta=None)
        return Comparer(self.kb, settings, formula_measure(self.kb, settings)[0], self.names, ())

    @cached_property
    def _of_sets(self) -> QueryMeasure:
        if hasattr(self.measure, "against"):
            return cast(QueryMeasure, self.measure)
        # A query has no learned vector, so it is compared class by class.
        return ItemMeasure(self.measure, self.kb.asserted, self.settings.combine)

    @cached_property
    def _reasons(self) -> Reasons:
        return Reasons(self.kb, self.settings, self._of_sets.classes)

    def _against(self, candidates: Items) -> Callable[[Items], Scores]:
        last = self._last_corpus
        if last is None or not np.array_equal(last[0], candidates):
            last = self._last_corpus = candidates, self._of_sets.against(candidates)
        return last[1]

    def _sets(self, queries: Queries) -> dict[str, Items]:
        sets = {name: self.names.class_set(terms) for name, terms in _named(queries).items()}
        if empty := [name for name, classes in sets.items() if not len(classes)]:
            raise SettingsError(f"the query {empty[0]!r} has no class")
        return sets

    def _candidates(self, among: Kind | None, listed: Names | None, only: Names) -> Items:
        items = self._all(among) if listed is None else self._items(listed)
        if among and listed is not None:
            items = items[np.isin(items, self._all(among))]
        if only:
            items = items[
                np.isin(items, np.concatenate([*map(self.names.selected, _listed(only))]))
            ]
        if not len(items):
            raise SettingsError("no candidate is left to compare with; see `among` and `only`")
        return items

    def _columns(
        self, among: Kind | None, listed: Names | None, only: Names
    ) -> tuple[Items, tuple[str, ...]]:
        items = self._candidates(among, listed, only)
        if listed is None:
            return items, self._headings(items, ())
        return items, tuple(compress(_listed(listed), np.isin(self._items(listed), items)))

    def _headings(self, items: Items, asked: Names) -> tuple[str, ...]:
        return tuple(_listed(asked) if len(asked) else map(self.names.curie, items.tolist()))

    def _neighbours(self, queries: Items, candidates: Items, k: int) -> dict[int, list[Neighbour]]:
        k = _checked(k, len(queries), len(candidates))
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

    def _items(self, terms: Names) -> Items:
        return np.array([self.names.number(term) for term in _listed(terms)], np.int32)

    def _all(self, among: Kind | None) -> Items:
        kind = among or self.names.usual_kind()
        if kind not in ("classes", "instances"):
            raise SettingsError(f"`among` is 'classes' or 'instances', not {kind!r}")
        if not len(items := self.names.all_of(kind)):
            raise InputError(f"the input has no {kind}")
        return items


def _listed(names: Names) -> Names:
    return [names] if isinstance(names, str) else names


def _named(queries: Queries) -> dict[str, Names]:
    named = queries if isinstance(queries, Mapping) else {"query": queries}
    return {name: _listed(terms) for name, terms in named.items()}


def _checked(k: int, queries: int, candidates: int) -> int:
    if k < 1:
        raise SettingsError(f"the number of neighbours must be at least 1, not {k}")
    if min(k, candidates) * queries > MOST_NEIGHBOURS:
        raise SettingsError(f"that is more than the limit of {MOST_NEIGHBOURS:,} neighbours")
    return min(k, candidates)


def _check_cells(rows: int, columns: int) -> None:
    if rows * columns > MOST_MATRIX_TERMS**2:
        raise SettingsError(
            f"a matrix of {rows:,} by {columns:,} terms is past the limit of "
            f"{MOST_MATRIX_TERMS:,} each way; name fewer terms, or ask for the nearest of each"
        )
