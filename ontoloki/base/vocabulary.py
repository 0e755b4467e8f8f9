"""IRIs of the standard vocabularies, and the literal that every layer shares."""

from typing import NamedTuple

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"

TYPE = RDF + "type"
LABEL = RDFS + "label"
SUBCLASS_OF = RDFS + "subClassOf"
THING = OWL + "Thing"
NOTHING = OWL + "Nothing"
STRING = XSD + "string"
PART_OF = OBO + "BFO_0000050"


class Literal(NamedTuple):
    """An RDF literal, exactly as it was written."""

    lexical: str
    datatype: str = STRING
    language: str = ""


Term = str | Literal
"""An IRI, a blank node (a string that starts with ``_:``) or a literal."""
