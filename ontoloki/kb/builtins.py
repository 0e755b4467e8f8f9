"""Vocabularies that describe an ontology, as opposed to the things that it is about."""

from ontoloki.base.names import DC, DC_TERMS, FOAF, NAMES, SCHEMA_ORG
from ontoloki.base.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, RDFS, SKOS, XSD

BUILT_IN = (
    *(RDF, RDFS, OWL, XSD, SKOS, OBO_IN_OWL),
    "http://www.w3.org/2008/05/skos-xl#",
    "http://www.w3.org/2003/11/swrl",
    "http://www.w3.org/ns/shacl#",
    "http://swrl.stanford.edu/",
    "http://protege.stanford.edu/plugins/owl/protege#",
)
"""Namespaces whose terms are never classes to score, nor properties to learn from."""

TEXTS = (
    *(RDFS + "comment", OBO + "IAO_0000115", OBO + "IAO_0000118"),
    *(SKOS + "altLabel", SKOS + "definition", DC_TERMS + "description", DC + "description"),
    *(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("Exact", "Narrow", "Broad", "Related")),
)
"""Synonyms, definitions and comments."""

SUBJECTS = (DC_TERMS + "subject", DC + "subject")
"""How a thing is filed under a SKOS concept."""

_ANNOTATION_NAMESPACES = (
    *(DC, DC_TERMS, OBO + "IAO_", OBO + "OMO_"),
    "http://purl.org/pav/",
    "http://purl.org/vocab/vann/",
    "http://creativecommons.org/ns#",
    "http://www.w3.org/2003/06/sw-vocab-status/ns#",
)
_ANNOTATION_PROPERTIES = {
    *NAMES,
    *(FOAF + name for name in ("homepage", "page", "depiction", "isPrimaryTopicOf")),
    *(
        stem + name
        for stem in SCHEMA_ORG
        for name in ("alternateName", "description", "identifier", "image", "sameAs", "url")
    ),
}


def is_built_in(iri: str) -> bool:
    return iri.startswith(BUILT_IN) and iri not in (RDF + "value", SKOS + "related")


def usually_annotates(property: str) -> bool:
    """Whether a property that nobody declared is a label, an identifier or the like."""
    return property in _ANNOTATION_PROPERTIES or property.startswith(_ANNOTATION_NAMESPACES)
