"""How a rule's names are found in an RDF graph that no reasoner has completed.

SPARQL and SHACL differ in syntax only, so what they follow is decided here.
"""

import re
from functools import cached_property
from typing import NamedTuple

from ontoloki.base.errors import OntolokiError
from ontoloki.base.names import LOCAL
from ontoloki.base.vocabulary import SUBCLASS_OF, TYPE, XSD, Literal
from ontoloki.expressions.model import Named, Range, Some, Value, walk
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Written

BUILT_IN = "^http://www[.]w3[.]org/(2002/07/owl|2000/01/rdf-schema|1999/02/22-rdf-syntax-ns)#"
"""A pattern for the types that make nothing an instance."""
UNORDERED = {XSD + "gYear", XSD + "gYearMonth"}
"""SPARQL, and so SHACL, defines no order on these, but their text sorts as they do."""
TIME_ZONE = re.compile(r"(Z|[+-]\d\d:\d\d)\s*$")
_TRUTHS = ("true", "1", "True", "TRUE"), ("false", "0", "False", "FALSE")


def truth_spellings(literal: Literal) -> tuple[str, ...]:
    """If it is a boolean, the texts that have its value."""
    fitting = (texts for texts in _TRUTHS if literal.lexical.strip().lower() in texts)
    return next(fitting, ()) if literal.datatype == XSD + "boolean" else ()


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
        self._results, self._language = results, language
        self._written = results.written or Written()
        self.types = (TYPE, *self._written.types)
        self.subclasses = (SUBCLASS_OF, *self._written.subclasses)
        if language == "SHACL" and (own := self._written.types):
            raise OntolokiError(
                f"SHACL finds members by rdf:type, and this graph has {results.names.curie(own[0])}"
                " in its place; export the rules as sparql"
            )

    def obstacle(self, result: ClassResult) -> str | None:
        """Why the language would select other instances than the rule does, if it would."""
        written, tree = self._written, result.tree
        if not (tree and (written.types or written.by_restriction or written.mixed_zones)):
            return None
        for part in (*walk(tree), Named(result.context or "")):
            if isinstance(part, Named) and written.types and part.iri.startswith(LOCAL):
                return "rules about classes that the graph gives as text"
            if not isinstance(part, Some | Value | Range):
                continue
            stated = {link.property for link in self._links(Link(part.property))}
            if not stated.isdisjoint(written.by_restriction):
                return "rules that read facts given as OWL restrictions, which need a reasoner"
            if isinstance(part, Range) and part.property in written.mixed_zones:
                can_add_zone = self._language == "SPARQL" and part.datatype == XSD + "dateTime"
                if not can_add_zone:
                    return "rules that compare times with and without a time zone"
        return None

    def alternatives(self, property: str, inverse: bool = False) -> list[Link | Chain]:
        """The stated links that entail this one."""
        links = self._links(Link(property, inverse))
        transitive = self._results.transitive
        if property in transitive:
            return [Chain(links)]
        return [Chain(self._links(link)) if link.property in transitive else link for link in links]

    def spellings(self, iri: str) -> list[str]:
        """A class, and the other identifiers of it and of the classes below it."""
        if not self._results.former_names:
            return [iri]
        below = self._results.branch(iri) & self._results.former_names.keys()
        return [iri, *sorted(other for each in below for other in self._results.former_names[each])]

    def annotates(self, relation: str, iri: str) -> bool:
        return self._relations.get(iri) == relation

    def below(self, iri: str) -> list[str]:
        """Annotations also pass up part_of, which no property path can tell from other links."""
        return sorted(self._results.branch(iri))

    def _links(self, link: Link) -> tuple[Link, ...]:
        lower = self._results.implied_by.get(link.property, ())
        return (link, *(Link(property, inverse != link.inverse) for property, inverse in lower))

    @cached_property
    def _relations(self) -> dict[str | None, str]:
        annotated = [(each, each.relation) for each in self._results.classes if each.relation]
        return {iri: relation for each, relation in annotated for iri in (each.context, each.iri)}
