"""A page of results: the measures side by side, and each match drawn up to its ancestor."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ontoloki.base.errors import SettingsError
from ontoloki.base.notices import Notice
from ontoloki.charts.shell import document, render
from ontoloki.semantic.answers import Hit, Neighbour
from ontoloki.semantic.reasons import Match, Term

if TYPE_CHECKING:
    from ontoloki.semantic.comparer import Comparer

Result = Hit | Neighbour | tuple[str, str]

_ASSETS = Path(__file__).parent / "assets"

BESIDE = ("phenodigm", "resnik", "lin", "simgic", "wang")
MOST_RESULTS = 200
_MOST_DRAWN = 12


class Shown(NamedTuple):
    subject: Term
    other: Term
    rank: int | None
    scores: Sequence[float]
    matches: list[Match]


def results_page(
    comparers: Sequence["Comparer"],
    results: Sequence[Result],
    queries: Mapping[str, Sequence[str]],
    notices: Iterable[Notice],
) -> str:
    """The results are those of the first comparer, and the others' scores stand beside them."""
    shown = (_shown(result, queries, comparers) for result in results[:MOST_RESULTS])
    groups = [(key, list(group)) for key, group in groupby(shown, lambda result: result.subject)]
    measures = [comparer.settings.measure for comparer in comparers]
    title = f"Similarity by {measures[0]}"
    body = render(
        _ASSETS / "page.html",
        title=title,
        groups=groups,
        measures=measures,
        left_out=max(len(results) - MOST_RESULTS, 0),
        notices=list(map(str, (*comparers[0].notices, *notices))),
        most_drawn=_MOST_DRAWN,
    )
    return document(title, body, None, [_ASSETS / "page.css"])


def _shown(
    result: Result, queries: Mapping[str, Sequence[str]], comparers: Sequence["Comparer"]
) -> Shown:
    names, why = comparers[0].names, comparers[0].why

    def term(name: str) -> Term:
        return Term(names.curie(item := names.number(name)), names.label(item))

    if isinstance(result, Hit):
        if not (terms := queries.get(result.query)):
            raise SettingsError(f"the page needs the classes of the query {result.query!r}")
        other, subject = result.neighbour, Term(result.query, result.query)
        scores = [each.query_matrix(terms, candidates=[other]).values[0, 0] for each in comparers]
        return Shown(subject, term(other), result.rank, scores, why(terms, other))
    if isinstance(result, Neighbour):
        first, other, rank = result.term, result.neighbour, result.rank
    else:
        (first, other), rank = result, None
    scores = [each.pair(first, other) for each in comparers]
    return Shown(term(first), term(other), rank, scores, why(first, other))
