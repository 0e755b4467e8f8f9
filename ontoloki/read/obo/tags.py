"""What the tags of the OBO format become in OWL."""

from ontoloki.base.vocabulary import (
    LABEL,
    OBO,
    OBO_IN_OWL,
    OWL,
    PART_OF,
    RDFS,
    SUBCLASS_OF,
    TYPE,
    XSD,
    Literal,
    Term,
)

TRUE = Literal("true", XSD + "boolean")
DEPRECATED = OWL + "deprecated"
DEFINITION = OBO + "IAO_0000115"
REPLACED_BY = OBO + "IAO_0100001"
XREF = OBO_IN_OWL + "hasDbXref"
SUBSET = OBO_IN_OWL + "inSubset"
NAMESPACE = OBO_IN_OWL + "hasOBONamespace"
SHORTHAND = OBO_IN_OWL + "shorthand"

TEXTS = {
    "name": LABEL,
    "namespace": NAMESPACE,
    "comment": RDFS + "comment",
    "alt_id": OBO_IN_OWL + "hasAlternativeId",
    "consider": OBO_IN_OWL + "consider",
}
SYNONYMS = {
    scope.upper(): f"{OBO_IN_OWL}has{scope}Synonym"
    for scope in ("Exact", "Narrow", "Broad", "Related")
}
CLASS_LINKS = {
    "is_a": SUBCLASS_OF,
    "equivalent_to": OWL + "equivalentClass",
    "disjoint_from": OWL + "disjointWith",
    "replaced_by": REPLACED_BY,
    "instance_of": TYPE,
}
PROPERTY_LINKS = {
    "is_a": RDFS + "subPropertyOf",
    "equivalent_to": OWL + "equivalentProperty",
    "disjoint_from": OWL + "propertyDisjointWith",
    "replaced_by": REPLACED_BY,
    "inverse_of": OWL + "inverseOf",
    "domain": RDFS + "domain",
    "range": RDFS + "range",
}
FLAGS: dict[str, tuple[str, Term]] = {
    "is_obsolete": (DEPRECATED, TRUE),
    "is_transitive": (TYPE, OWL + "TransitiveProperty"),
    "is_symmetric": (TYPE, OWL + "SymmetricProperty"),
    "is_asymmetric": (TYPE, OWL + "AsymmetricProperty"),
    "is_reflexive": (TYPE, OWL + "ReflexiveProperty"),
    "is_functional": (TYPE, OWL + "FunctionalProperty"),
    "is_inverse_functional": (TYPE, OWL + "InverseFunctionalProperty"),
}
CARDINALITIES = {
    "cardinality": OWL + "qualifiedCardinality",
    "minCardinality": OWL + "minQualifiedCardinality",
    "maxCardinality": OWL + "maxQualifiedCardinality",
}
BOOKKEEPING = {
    *("created_by", "creation_date", "is_anonymous", "builtin", "is_cyclic", "is_anti_symmetric"),
    *("is_metadata_tag", "is_class_level", "expand_assertion_to", "expand_expression_to"),
}
ANNOTATION_PROPERTIES = (
    *TEXTS.values(),
    *SYNONYMS.values(),
    *(DEFINITION, REPLACED_BY, XREF, SUBSET, SHORTHAND),
)
STANDARD_RELATIONS = {"part_of": PART_OF, "has_part": OBO + "BFO_0000051"}
"""Relations that many files use without a Typedef."""
