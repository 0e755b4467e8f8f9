"""Memberships in a table that are annotations, as in a GAF: a protein is not a nucleus."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.vocabulary import OBO, Literal
from ontoloki.read.annotations.evidence import evidence_code
from ontoloki.read.annotations.relations import (
    ANNOTATED_TO,
    DEFAULTS,
    NAMESPACES,
    RELATIONS,
    Qualifiers,
)
from ontoloki.read.collector import Collector, plain_literal
from ontoloki.read.curies import Curies
from ontoloki.read.obo.tags import NAMESPACE
from ontoloki.read.tables.directory import Directory
from ontoloki.read.tables.layouts import Layout

_PHENOTYPES = {"HP", "MP", "ZP", "XPO", "FYPO", "WBPhenotype", "APO", "UPHENO", "DDPHENO"}
_ANNOTATING = {
    *("GO", "PW", "PO", "TO", "DOID", "MONDO", *_PHENOTYPES),
    *("UBERON", "MA", "EMAPA", "ZFA", "XAO", "FBbt", "WBbt", "BTO"),
}
"""Ontologies of functions, traits, diseases and places, which things are annotated to."""

Numbers = NDArray[np.int32]


def _space(iri: object) -> str:
    return iri[len(OBO) :].partition("_")[0] if isinstance(iri, str) and iri.startswith(OBO) else ""


class Terms:
    """What the inputs other than tables say of their terms."""

    def __init__(self, into: Collector, curies: Curies) -> None:
        self._into, self._curies, self._known = into, curies, Directory(into)
        self._annotated = [block[1] for block in into.annotations]
        self._classes = self._known.classes

    def is_term(self, iri: str, layout: Layout) -> bool:
        if layout.has_terms or not (space := _space(iri)):
            return layout.has_terms
        is_for_annotation = space in _ANNOTATING or bool(layout.asides) or space in self._in_gafs
        return is_for_annotation and space in self._loaded

    def annotate(
        self,
        layout: Layout,
        rows: Numbers,
        instances: Numbers,
        terms: Numbers,
        iris: dict[int, str],
    ) -> None:
        """Add the annotations that these rows of a table make."""
        numbers, texts, nothing = self._into.numbers, layout.texts, np.zeros_like(rows)
        cells = {role: column[rows] for role, column in layout.asides.items()}
        distinct, of_row = np.unique(terms, return_inverse=True)
        usual = [self._usual_relation(term, iris[term]) for term in distinct.tolist()]
        defaults, default_of = np.unique(usual, return_inverse=True)
        keys = cells.get("qualifier", nothing) * np.int64(len(defaults)) + default_of[of_row]
        keys, of_row = np.unique(keys, return_inverse=True)
        read = Qualifiers(self._into, layout.tally, self._curies).read
        pairs = (divmod(key, len(defaults)) for key in keys.tolist())
        relations = [numbers[read(texts[cell], str(defaults[n]))[0]] for cell, n in pairs]

        def literals(role: str) -> Numbers:
            found, inverse = np.unique(cells.get(role, nothing), return_inverse=True)
            spell = evidence_code if role == "evidence" else str
            spelt = (plain_literal(spell(texts[cell])) for cell in found.tolist())
            return np.array([numbers[literal] for literal in spelt], np.int32)[inverse]

        self._into.annotations.append(
            (
                *(instances, terms, np.array(relations, np.int32)[of_row], layout.negated[rows]),
                *(literals("evidence"), nothing + numbers[Literal("")], literals("source")),
                layout.unobserved[rows],
            )
        )

    def _usual_relation(self, term: int, iri: str) -> str:
        if _space(iri) in _PHENOTYPES:
            return RELATIONS["has_phenotype"]
        return DEFAULTS.get(NAMESPACES.get(self._namespaces.get(term, ""), ""), ANNOTATED_TO)

    @cached_property
    def _loaded(self) -> set[str]:
        return {_space(self._known.terms[term]) for term in np.flatnonzero(self._classes).tolist()}

    @cached_property
    def _in_gafs(self) -> set[str]:
        terms = (term for block in self._annotated for term in np.unique(block).tolist())
        return {_space(self._known.terms[term]) for term in terms}

    @cached_property
    def _namespaces(self) -> dict[int, str]:
        terms, tags = self._known.pairs(NAMESPACE)
        texts = {tag: self._known.terms[tag][0] for tag in np.unique(tags).tolist()}
        return dict(zip(terms.tolist(), map(texts.__getitem__, tags.tolist()), strict=True))
