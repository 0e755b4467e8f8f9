"""Terms that arrive under one parent together, and fit there only because of each other.

A fit is worked out from one release, in which five amacrine cells under "fibroblast" each have
four relatives there. The check knows that they came together, and asks what else speaks for them.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from statistics import median
from typing import NamedTuple

from ontoloki.gate.plausibility import Claim
from ontoloki.releases.turnover import Ancestry
from ontoloki.results.document import Results
from ontoloki.text.words import words_of

_SHARED_BY = 0.6
_COMMON = 0.2
"""A word in more of the names than this, as "cell" is among cells, tells nothing."""
_SHORTEST = 3
_STEM = 5
_MEDIAN_FIT = 100
"""Chosen with benchmarks/review.py, on the Cell Ontology and the Disease Ontology."""


class Strangers(NamedTuple):
    terms: list[str]
    word: str
    elsewhere: str
    """Another term with that word in its name."""


class Families:
    def __init__(self, results: Results) -> None:
        self._results, self._above = results, Ancestry(results.parents)

    def strangers(self, fits: Mapping[str, int], parent: str) -> Strangers | None:
        """If these terms fit poorly for all their help to each other, and the words that they
        share are used elsewhere, but nowhere near the parent."""
        if median(fits.values()) > _MEDIAN_FIT:
            return None
        results, terms = self._results, sorted(fits)
        counts = Counter(stem for iri in terms for stem in self._stems(iri))
        least, most = max(2, _SHARED_BY * len(terms)), _COMMON * len(results.labels)
        family = set().union(*map(results.branch, terms))
        shared = {
            stem: others
            for stem, count in counts.items()
            if count >= least and len(others := self._holders[stem] - family) <= most
        }
        near = self._above[parent] | results.branch(parent)
        if not any(shared.values()) or not all(map(near.isdisjoint, shared.values())):
            return None
        stem = max(
            sorted(shared), key=lambda one: (bool(shared[one]), counts[one], -len(shared[one]))
        )
        holders = [iri for iri in terms if stem in self._stems(iri)]
        labels = results.labels
        shortest = min(shared[stem], key=lambda iri: (len(labels[iri]), iri))
        return Strangers(holders, self._stems(holders[0])[stem], shortest)

    def are_of_a_kind(self, term: str, parent: str) -> bool:
        """Whether the term's name has the last word of the parent's, and that tells something."""
        shared = self._stems(term).keys() & list(self._stems(parent))[-1:]
        most = _COMMON * len(self._results.labels)
        return any(len(self._holders[stem]) <= most for stem in shared)

    @cached_property
    def _holders(self) -> dict[str, set[str]]:
        holders = defaultdict(set)
        for iri in self._results.instances:
            for stem in self._stems(iri):
                holders[stem].add(iri)
        return holders

    def _stems(self, iri: str) -> dict[str, str]:
        words = words_of(self._results.labels.get(iri, ""))
        return {word[:_STEM]: word for word in words if len(word) >= _SHORTEST and word.isalpha()}


def families_of(fits: Mapping[Claim, int]) -> dict[str, dict[str, int]]:
    """For each parent that several terms arrive under: those terms, with their fits."""
    arrivals: dict[str, dict[str, int]] = defaultdict(dict)
    for (term, parent), fit in sorted(fits.items()):
        arrivals[parent][term] = fit
    return {parent: terms for parent, terms in arrivals.items() if len(terms) > 1}
