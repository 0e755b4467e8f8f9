"""Graphs that are in memory already: rdflib's and owlready2's."""

import hashlib
import io
import re
import sys
from typing import Any

from pyoxigraph import RdfFormat

from ontoloki.base.errors import InputError
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.rdf.streamed import read_quads

_BLANK = re.compile(r"_:\S+")


class MemoryGraph:
    def __init__(self, source: Any) -> None:
        # Whoever has such an object has imported its library; nobody else should pay for that.
        rdflib, owlready = sys.modules.get("rdflib"), sys.modules.get("owlready2")
        if rdflib and isinstance(source, rdflib.Graph):
            name, text = "rdflib graph", _rdflib_text(source)
            self._prefixes = [(prefix, str(stem)) for prefix, stem in source.namespaces()]
        elif owlready and isinstance(source, owlready.Ontology | owlready.World):
            whole = isinstance(source, owlready.World)
            parts = [source] if whole else list(source.indirectly_imported_ontologies())
            name, text = "owlready2 ontology", "".join(map(_owlready_text, parts))
            self._prefixes = [] if whole else [(part.name, part.base_iri) for part in parts]
        else:
            wanted = "a path, an rdflib graph or an owlready2 ontology"
            raise InputError(f"an input must be {wanted}, not {type(source).__name__}")
        self._text = text
        content = "\n".join(sorted(_BLANK.sub("_:", text).split("\n")))
        digest = hashlib.sha256(content.encode()).hexdigest()
        self.tally = Tally(name=name, format="RDF in memory", sha256=digest)

    def read(self, into: Collector) -> None:
        try:
            read_quads([self._text], RdfFormat.N_QUADS, "file:///", into, self.tally)
        except SyntaxError as error:
            raise InputError(f"the {self.tally.name} is not valid RDF: {error.msg}") from None
        into.declare(sorted(self._prefixes))
        self._text = ""


def _rdflib_text(graph: Any) -> str:
    try:
        return graph.serialize(format="nquads" if graph.context_aware else "nt")
    except Exception as error:  # rdflib raises nothing narrower for a malformed IRI.
        raise InputError(f"the rdflib graph is not valid RDF: {error}") from None


def _owlready_text(ontology: Any) -> str:
    file = io.BytesIO()
    ontology.save(file, format="ntriples")
    return file.getvalue().decode()
