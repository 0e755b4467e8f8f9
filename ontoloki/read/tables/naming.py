"""The term that each name in a table stands for: a CURIE expanded, a name joined, or a new one."""

import re
from collections.abc import Callable, Iterable, Sequence

from ontoloki.base.names import LOCAL, Names
from ontoloki.base.vocabulary import TYPE
from ontoloki.read.collector import Collector
from ontoloki.read.curies import IDENTIFIER, Curies
from ontoloki.read.tables.cells import OTHER_CASE, folded
from ontoloki.read.tables.directory import Directory, Fold, Found, Mask, local_iri, loosely
from ontoloki.read.tables.layouts import Layout

Numbers = dict[str, int]

_DISEASE_IRI = re.compile(r"\b(?:o?mim|orpha(?:net)?|decipher|doid|mondo)[_/:.]", re.IGNORECASE)
_OF_DISEASES = re.compile(r"mim|orpha|decipher|doid|mondo|disease|disorder", re.IGNORECASE)
_OF_GENES = re.compile(r"gene|entrez|hgnc", re.IGNORECASE)


class Naming:
    """Each method takes distinct names, the commonest first."""

    def __init__(self, layout: Layout, into: Collector, curies: Curies) -> None:
        self._layout, self._into, self._curies = layout, into, curies
        self.expanded: Numbers = {}

    def curies(self, names: Iterable[str]) -> Numbers:
        """Those of the names that are CURIEs or IRIs."""
        expanded, found = self.expanded, {}
        for name in names:
            if name in expanded:
                found[name] = expanded[name]
            elif IDENTIFIER.fullmatch(name):
                found[name] = expanded[name] = self._into.numbers[self._curies.expand(name)]
        return found

    def subjects(self, names: Sequence[str], known: Directory) -> Numbers:
        def pools() -> list[Mask]:
            return [
                known.individuals,
                known.others if self._layout.having(TYPE) else known.everything,
            ]

        numbers, new = self._join(names, known, pools, folded, self._without_diseases)
        return numbers | {name: self._create(name, name) for name in new}

    def _without_diseases(self, found: Found, bare: set[str], known: Directory) -> Found:
        """Genes and diseases are numbered alike, so a number is a disease only if all are."""
        grid, figures = self._layout.grid, {name for name in bare if name.isdecimal()}
        heading = grid.header[grid.subject]
        others = {
            name: {n for n in found[name] if not _DISEASE_IRI.search(str(known.terms[n]))}
            for name in figures & found.keys()
        }
        are_diseases = sum(not terms for terms in others.values()) > 0.9 * len(figures)
        if not _OF_GENES.search(heading) and (are_diseases or _OF_DISEASES.search(heading)):
            return found
        return {name: terms for name, terms in (found | others).items() if terms}

    def classes(self, names: Sequence[str], known: Directory) -> Numbers:
        numbers, new = self._join(names, known, lambda: [known.classes], folded)
        return numbers | {name: self._create(usual, usual) for name, usual in self._usual(new)}

    def properties(self, names: Sequence[str], known: Directory) -> Numbers:
        numbers, new = self._join(names, known, lambda: [known.properties], loosely)
        return numbers | {
            name: self._create(usual.lower(), usual) for name, usual in self._usual(new)
        }

    def values(self, names: Sequence[str], found: Found, known: Directory) -> Numbers:
        numbers = self.curies(names) | self._choose(names, found, known)
        return numbers | {name: self._create(name, name) for name in names if name not in numbers}

    def _join(
        self,
        names: Sequence[str],
        known: Directory,
        pools: Callable[[], list[Mask]],
        fold: Fold,
        sift: Callable[[Found, set[str], Directory], Found] = lambda found, *_: found,
    ) -> tuple[Numbers, list[str]]:
        """The names that stand for something already, and the others."""
        numbers = self.curies(names)
        if bare := set(names) - numbers.keys():
            found = sift(known.by_identifier(bare, pools(), fold), bare, known)
            for name, terms in sorted(known.by_label(bare - found.keys(), pools(), fold).items()):
                if len(terms) == 1:
                    found[name] = terms
                else:
                    self._layout.tally.note("info", "labels of several things, left unjoined", name)
            numbers |= self._choose(names, found, known)
        return numbers, [name for name in names if name not in numbers]

    def _choose(self, names: Sequence[str], found: Found, known: Directory) -> Numbers:
        curie = Names({}, self._into.prefixes).curie
        numbers, joined = {}, []
        for name in filter(found.__contains__, names):
            iris = [str(known.terms[number]) for number in found[name]]
            if len(iris) > 1:
                choices = " or ".join(sorted(map(curie, iris))[:3])
                raise self._layout.error(f"{name!r} may be {choices}; write it in full", name)
            (numbers[name],) = found[name]
            if not iris[0].startswith(LOCAL):
                joined.append((name, iris[0]))
        examples = (f"{name} as {curie(iri)}" for name, iri in joined[:3])
        self._layout.tally.note(
            "remapped", "bare names joined to another input", *examples, count=len(joined)
        )
        return numbers

    def _usual(self, names: Sequence[str]) -> Iterable[tuple[str, str]]:
        """Each name with the commonest of its spellings in any letter case."""
        spellings: dict[str, str] = {}
        for name in names:
            usual = spellings.setdefault(folded(name), name)
            self._layout.tally.note("remapped", OTHER_CASE, name, count=usual != name)
            yield name, usual

    def _create(self, name: str, label: str) -> int:
        if (iri := local_iri(name)) != LOCAL + label:
            self._into.fallback_labels[iri] = label
        return self._into.numbers[iri]
