"""Restate in the standard vocabulary what a graph says in its own way, as Wikidata does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ontoloki.base.names import (
    DC,
    DC_TERMS,
    SCHEMA_ORG,
    WIKIDATA_DIRECT,
    Names,
    Resolver,
    local_name,
)
from ontoloki.base.notices import Notice, NoticeKind
from ontoloki.base.settings import LoadSettings
from ontoloki.base.vocabulary import OWL, RDFS, SKOS, SUBCLASS_OF, TYPE, Literal, Term
from ontoloki.kb.builtins import SUBJECTS, is_built_in
from ontoloki.kb.relations import distinct
from ontoloki.read.statements import Statements
from ontoloki.read.tables.directory import local_iri

_WIKIBASE = "http://wikiba.se/ontology#"
_NOT_DIRECT = re.compile(r"http://www\.wikidata\.org/prop/(?!direct/)|http://wikiba\.se/ontology#")
_PAGES = {stem + name for stem in SCHEMA_ORG for name in ("Article", "Dataset")}
_WIKIDATA = {WIKIDATA_DIRECT + "P31": TYPE, WIKIDATA_DIRECT + "P279": SUBCLASS_OF}
_STRUCTURAL = (TYPE, SUBCLASS_OF, SKOS + "broader", SKOS + "narrower")
_WORDS = {
    *("subject", "title", "alternative", "description", "abstract", "tableOfContents"),
    *("identifier", "bibliographicCitation"),
}
"""The parts of Dublin Core that name or summarise a document."""
_SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"


def in_standard_terms(statements: Statements, settings: LoadSettings, strict: bool) -> Statements:
    """The statements with one way to say each of type, subclass, broader and label.

    If `strict`, a property that the settings name has to be in use.
    """
    draft = _Draft(statements)
    draft.unify_schema_org()
    draft.drop_wikibase_bookkeeping()
    meanings = _WIKIDATA | draft.declared_meanings()
    named = {TYPE: settings.type_properties, SUBCLASS_OF: settings.subclass_properties}
    for meaning, names in named.items():
        meanings |= dict.fromkeys(draft.properties_named(names, strict), meaning)
    for property, meaning in sorted(meanings.items()):
        draft.restate(property, meaning)
    for kind in ("prefLabel", "altLabel"):
        draft.shorten(_SKOS_XL + kind, _SKOS_XL + "literalForm", SKOS + kind)
    draft.declare_catalogue_facts()
    return draft.statements


class _Draft:
    """Statements under revision. Their arrays are changed in place, being large."""

    def __init__(self, statements: Statements) -> None:
        self.statements = statements

    def _number(self, term: Term) -> int:
        numbers, terms = self.statements.numbers, self.statements.terms
        if term not in numbers:
            numbers[term] = len(terms)
            terms.append(term)
        return numbers[term]

    def _rows(self, predicate: str) -> np.ndarray:
        if predicate not in self.statements.numbers:
            return np.empty(0, dtype=np.intp)
        return np.flatnonzero(self.statements.predicates == self.statements.numbers[predicate])

    def _pairs(self, predicate: str) -> list[tuple[Term, Term]]:
        rows, found = self._rows(predicate), self.statements
        pairs = zip(found.subjects[rows].tolist(), found.objects[rows].tolist(), strict=True)
        return [(found.terms[subject], found.terms[value]) for subject, value in pairs]

    def declared_meanings(self) -> dict[str, str]:
        """The properties that are declared to be a kind of a structural one, at any remove."""
        same = self._pairs(OWL + "equivalentProperty")
        links = [*self._pairs(RDFS + "subPropertyOf"), *same, *((b, a) for a, b in same)]
        meanings: dict[str, str] = {}
        for meaning in _STRUCTURAL:
            layer = {meaning}
            while layer:
                lower = {str(a) for a, b in links if b in layer and isinstance(a, str)}
                layer = {iri for iri in lower - meanings.keys() if not is_built_in(iri)}
                meanings |= dict.fromkeys(layer, meaning)
        return meanings

    def properties_named(self, names: Sequence[str], strict: bool) -> list[str]:
        if not names:
            return []
        found = self.statements
        used = {str(found.terms[number]) for number in distinct(found.predicates).tolist()}
        labelled = (pair for pair in self._pairs(RDFS + "label") if pair[0] in used)
        labels = {str(iri): text.lexical for iri, text in labelled if isinstance(text, Literal)}
        resolver = Resolver(Names(labels, found.prefixes), used, "property")
        return [resolver.resolve(name) for name in names if strict or resolver.find(name)]

    def restate(self, property: str, meaning: str) -> None:
        """A class that is only given as text, such as "Laptops", becomes one of that name."""
        found, rows = self.statements, self._rows(property)
        if not len(rows):
            return
        found.restated[property] = meaning
        found.predicates[rows] = self._number(meaning)
        values = distinct(found.objects[rows])
        classes, labels = values.copy(), []
        for position, number in enumerate(values.tolist()):
            if isinstance(text := found.terms[number], Literal) and text.lexical.strip():
                classes[position] = self._number(local_iri(text.lexical.strip()))
                labels.append((classes[position], self._number(RDFS + "label"), number))
        found.objects[rows] = classes[np.searchsorted(values, found.objects[rows])]
        self._add(labels)

    def shorten(self, first: str, second: str, meaning: str) -> None:
        """State directly what a path of two properties leads to."""
        ends: dict[Term, list[Term]] = {}
        for middle, end in self._pairs(second):
            ends.setdefault(middle, []).append(end)
        paths = (
            (start, end) for start, middle in self._pairs(first) for end in ends.get(middle, ())
        )
        self._add(tuple(map(self._number, (start, meaning, end))) for start, end in paths)

    def drop_wikibase_bookkeeping(self) -> None:
        """A Wikidata dump types every entity Item, and every page about one Article.

        It also has each claim again in full, where a rule would find the membership itself.
        """
        found = self.statements
        used = {str(found.terms[n]): n for n in distinct(found.predicates).tolist()}
        direct = [iri for iri in used if iri.startswith(WIKIDATA_DIRECT)]
        if not direct:
            return
        rows = self._rows(TYPE)
        types = {str(found.terms[n]): n for n in distinct(found.objects[rows]).tolist()}
        own = [n for iri, n in types.items() if iri.startswith(_WIKIBASE)]
        pages = [n for iri, n in types.items() if own and iri in _PAGES]
        repeats = [n for iri, n in used.items() if _NOT_DIRECT.match(iri)]
        is_page = np.zeros(len(found.terms), dtype=bool)
        is_page[found.subjects[rows[np.isin(found.objects[rows], pages)]]] = True
        dropped = is_page[found.subjects] | np.isin(found.predicates, repeats)
        dropped[rows[np.isin(found.objects[rows], own)]] = True
        if count := int(dropped.sum()):
            # Rows keep their places, by which their files are known, under a property not read.
            found.predicates[dropped] = self._number(RDFS + "seeAlso")
            self._note(
                "skipped", "statements of Wikibase's own types, pages and full claims", count
            )
        self._lend_labels({iri.replace("/prop/direct/", "/entity/"): iri for iri in direct})

    def _lend_labels(self, borrowers: dict[str, str]) -> None:
        found, rows = self.statements, self._rows(RDFS + "label")
        of = {
            found.numbers[a]: found.numbers[b] for a, b in borrowers.items() if a in found.numbers
        }
        rows = rows[np.isin(found.subjects[rows], list(of))]
        triples = np.column_stack(
            [found.subjects[rows], found.predicates[rows], found.objects[rows]]
        )
        self._add((of[subject], label, text) for subject, label, text in triples.tolist())

    def unify_schema_org(self) -> None:
        """schema.org declares its terms under http and under https to be the same."""
        found = self.statements
        used = np.append(distinct(found.predicates), distinct(found.objects[self._rows(TYPE)]))
        iris = (found.terms[number] for number in used.tolist())
        names = {
            i.partition("org/")[2] for i in iris if isinstance(i, str) and i.startswith(SCHEMA_ORG)
        }
        pairs = (
            sorted(found.numbers.get(stem + name, -1) for stem in SCHEMA_ORG) for name in names
        )
        if not (twins := [pair for pair in pairs if pair[0] >= 0]):
            return
        is_defined = np.zeros(len(found.terms), dtype=bool)
        is_defined[found.subjects] = True
        same = np.arange(len(found.terms), dtype=np.int32)
        for pair in twins:
            same[pair] = max(
                pair, key=lambda number: (is_defined[number], str(found.terms[number]))
            )
        for column in (found.subjects, found.predicates, found.objects):
            column[:] = same[column]
        self._note(
            "remapped", "terms of schema.org under both http and https, read as one", len(twins)
        )

    def declare_catalogue_facts(self) -> None:
        """Dublin Core is an ontology's bookkeeping, but all that is known of a tagged document."""
        found = self.statements
        filing = np.concatenate([self._rows(property) for property in SUBJECTS])
        if not len(filing):
            return
        links = np.append(self._rows(SKOS + "broader"), self._rows(SKOS + "narrower"))
        typing = self._rows(TYPE)
        typing = typing[found.objects[typing] == found.numbers.get(SKOS + "Concept", -1)]
        concepts = np.concatenate(
            [found.subjects[typing], found.subjects[links], found.objects[links]]
        )
        documents = found.subjects[filing[np.isin(found.objects[filing], concepts)]]
        rows = np.flatnonzero(np.isin(found.subjects, np.setdiff1d(documents, concepts)))
        declared = {a for a, b in self._pairs(TYPE) if b == OWL + "AnnotationProperty"}
        triples = []
        for number in distinct(found.predicates[rows]).tolist():
            iri = str(found.terms[number])
            if (
                iri.startswith((DC, DC_TERMS))
                and local_name(iri) not in _WORDS
                and iri not in declared
            ):
                values = distinct(found.objects[rows[found.predicates[rows] == number]]).tolist()
                is_link = any(isinstance(found.terms[value], str) for value in values)
                kind = OWL + ("ObjectProperty" if is_link else "DatatypeProperty")
                triples.append((number, self._number(TYPE), self._number(kind)))
        self._add(triples)

    def _note(self, kind: NoticeKind, message: str, count: int) -> None:
        notices = (*self.statements.notices, Notice(kind=kind, message=message, count=count))
        self.statements = replace(self.statements, notices=notices)

    def _add(self, triples: Iterable[Sequence[int]]) -> None:
        if len(new := np.array(list(triples), dtype=np.int32)):
            old = self.statements
            self.statements = replace(
                old,
                subjects=np.append(old.subjects, new[:, 0]),
                predicates=np.append(old.predicates, new[:, 1]),
                objects=np.append(old.objects, new[:, 2]),
            )
