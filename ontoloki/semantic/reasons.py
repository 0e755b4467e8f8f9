"""Why two things are alike: their best-matching classes, and where each pair of those meets."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.taxonomy import row_of
from ontoloki.semantic.hierarchy import RootedHierarchy, links_of
from ontoloki.semantic.information import information_of
from ontoloki.semantic.measure import DECIMALS, Items, Measure, Scores
from ontoloki.semantic.options import PATH_MEASURES, MeasureSettings

_BY_LINKS = ("rada", "leacock-chodorow", "choi-kim")
_BY_DEPTH = (*PATH_MEASURES, "al-mubaid-clusters", "al-mubaid-bridges")
_MOST_IN_A_LINE = 10


class Term(NamedTuple):
    id: str
    label: str


class Match(NamedTuple):
    """A class of the first side, and the class of the second that is most like it."""

    term: Term
    match: Term
    similarity: float
    ancestor: Term | None
    """None if they have no class above them in common."""
    paths: tuple[tuple[Term, ...], tuple[Term, ...]]
    """From the term, and from the match, up to the ancestor, which is left out."""

    def __str__(self) -> str:
        term, match = self.term.label, self.match.label
        if self.term == self.match:
            return f"{term}: shared"
        if not self.similarity > 0:
            return f"{term}: no match"
        if self.ancestor in (self.term, self.match):
            return f"{term}: {'broader' if self.ancestor == self.term else 'narrower'} than {match}"
        via = f", by way of {self.ancestor.label}" if self.ancestor else ""
        return f"{term}: nearest is {match}{via}"


def in_one_line(matches: list[Match]) -> str:
    rest = len(matches) - _MOST_IN_A_LINE
    return "; ".join([*map(str, matches[:_MOST_IN_A_LINE]), *[f"and {rest} more"] * (rest > 0)])


class Reasons:
    def __init__(self, kb: KnowledgeBase, settings: MeasureSettings, classes: Measure) -> None:
        self._kb, self._settings, self._classes = kb, settings, classes

    def matches(self, first: Items, second: Items) -> list[Match]:
        """One for each class of the first set that has a value, the best first."""
        if not (len(first) and len(second)):
            return []
        cells = self._classes.pairs(np.repeat(first, len(second)), np.tile(second, len(first)))
        cells = np.fmax(cells.round(DECIMALS), -np.inf).reshape(len(first), -1)
        found = []
        for term, row in zip(first.tolist(), cells, strict=True):
            if np.isfinite(best := row.max()):
                # Under Resnik a class ties with all below it, and the nearest says most.
                tied = (self._match(term, other, best) for other in second[row == best].tolist())
                found.append(min(tied, key=lambda match: sum(map(len, match.paths))))
        return sorted(found, key=lambda match: -match.similarity)

    def _match(self, a: int, b: int, similarity: float) -> Match:
        routes = self._routes(a), self._routes(b)
        shared = sorted(routes[0].keys() & routes[1].keys() - {self._hierarchy.class_count})
        if not shared:
            return Match(self._term(a), self._term(b), float(similarity), None, ((), ()))
        top = max(shared, key=lambda n: (self._worth[n], -len(routes[0][n]) - len(routes[1][n])))
        left, right = (tuple(map(self._term, route[top])) for route in routes)
        return Match(
            self._term(a), self._term(b), float(similarity), self._term(top), (left, right)
        )

    def _routes(self, start: int) -> dict[int, tuple[int, ...]]:
        """For each ancestor, the classes on a shortest way up to it."""
        routes: dict[int, tuple[int, ...]] = {start: ()}
        for node in (waiting := [start]):
            for parent in row_of(self._hierarchy.parents, node).tolist():
                if parent not in routes:
                    routes[parent] = (*routes[node], node)
                    waiting.append(parent)
        return routes

    def _term(self, number: int) -> Term:
        iri = self._kb.taxonomy.iris[number]
        return Term(self._kb.names.curie(iri), self._kb.names.label(iri))

    @cached_property
    def _hierarchy(self) -> RootedHierarchy:
        return RootedHierarchy(links_of(self._kb.taxonomy, self._settings.part_of))

    @cached_property
    def _worth(self) -> Scores:
        """What the measure chooses a common ancestor by, before the number of links."""
        if self._settings.measure in _BY_LINKS:
            return np.zeros(self._hierarchy.size)
        if self._settings.measure in _BY_DEPTH:
            return self._hierarchy.depth.astype(float)
        return information_of(self._kb, self._hierarchy, self._settings.information).content
