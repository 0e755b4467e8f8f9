"""An axiom as text that is to be pasted into Protege, or parsed by the OWL API."""

import re

from ontoloki.base.names import Names
from ontoloki.base.vocabulary import RDF, RDFS, XSD
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import Expression, Not, Range, Some, Value
from ontoloki.results.document import Results

_FRAGMENT = re.compile(r"(?<=[/#:])[A-Za-z_][\w-]*$")


class _PastedNames(Names):
    """Those tools know a thing by its label or else by the end of its IRI, and not by a CURIE."""

    def __init__(self, results: Results) -> None:
        super().__init__(results.labels, results.prefixes, classes=results.by_iri)

    def label(self, iri: str) -> str:
        fragment = _FRAGMENT.search(iri)
        return self.labels.get(iri) or (fragment[0] if fragment else iri)

    def curie(self, iri: str) -> str:
        """What namesakes go by. Datatypes keep their prefix, which every parser knows."""
        return super().curie(iri) if iri.startswith((XSD, RDF, RDFS)) else iri


class Paster:
    def __init__(self, results: Results) -> None:
        self._text = ManchesterWriter(_PastedNames(results)).text

    def axiom(self, left: Expression, keyword: str, right: Expression) -> str:
        # An axiom that opens with a property would be read as one about that property.
        opening = "({})" if isinstance(left, Value | Some | Range | Not) else "{}"
        return f"{opening.format(self._text(left))} {keyword} {self._text(right)}"
