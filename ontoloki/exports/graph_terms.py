"""How a rule's names are found in an RDF graph that no reasoner has completed.

SPARQL and SHACL differ in syntax only, so what they follow is decided here.
"""

from functools import cached_property
from typing import NamedTuple

from ontoloki.base.errors import OntolokiError
from ontoloki.base.vocabulary import XSD
from ontoloki.results.document import Results

BUILT_IN = "^http://www[.]w3[.]org/(2002/07/owl|2000/01/rdf-schema|1999/02/22-rdf-syntax-ns)#"
"""A pattern for the types that make nothing an instance."""
UNORDERED = {XSD + "gYear", XSD + "gYearMonth"}
"""SPARQL, and so SHACL, defines no order on these, but their text sorts as they do."""


class Link(NamedTuple):
    property: str
    inverse: bool = False


class Chain(NamedTuple):
    """One or more links in a row, each any of these."""

    links: tuple[Link, ...]


class GraphTerms:
    def __init__(self, results: Results, language: str) -> None:
        if results.summary.mode == "subclasses":
            raise OntolokiError(
                f"these rules are about subclasses, and {language} finds individuals;"
                " export them as owl or robot"
            )
        self._results = results

    def alternatives(self, property: str, inverse: bool = False) -> list[Link | Chain]:
        """The stated links that entail this one."""
        links = self._links(Link(property, inverse))
        transitive = self._results.transitive
        if property in transitive:
            return [Chain(links)]
        return [Chain(self._links(link)) if link.property in transitive else link for link in links]

    def spellings(self, iri: str) -> list[str]:
        """A class, and the other identifiers of it and of the classes below it."""
        if not self._others:
            return [iri]
        below = self._results.branch(iri) & self._others.keys()
        return [iri, *sorted(other for each in below for other in self._others[each])]

    def annotates(self, relation: str, iri: str) -> bool:
        return self._relations.get(iri) == relation

    def below(self, iri: str) -> list[str]:
        """Annotations also pass up part_of, which no property path can tell from other links."""
        return sorted(self._results.branch(iri))

    def _links(self, link: Link) -> tuple[Link, ...]:
        lower = self._results.implied_by.get(link.property, ())
        return (link, *(Link(property, inverse != link.inverse) for property, inverse in lower))

    @cached_property
    def _others(self) -> dict[str, list[str]]:
        others: dict[str, list[str]] = {}
        for old, new in self._results.obsolete.items():
            if new is not None:
                others.setdefault(new, []).append(old)
        return others

    @cached_property
    def _relations(self) -> dict[str | None, str]:
        annotated = [(each, each.relation) for each in self._results.classes if each.relation]
        return {iri: relation for each, relation in annotated for iri in (each.context, each.iri)}
