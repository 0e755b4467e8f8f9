"""OWL 2 axioms to triples, by the W3C mapping.

The functional, OWL/XML and Manchester readers all hand over the structure that the functional
syntax spells out. Annotations on axioms and SWRL rules are counted and left out.
"""

from itertools import pairwise
from typing import Any, NamedTuple
from urllib.parse import urljoin

from ontoloki.base.vocabulary import OWL, RDF, RDFS, SUBCLASS_OF, THING, TYPE, XSD, Literal, Term
from ontoloki.read.collector import Collector, Tally


class Form(NamedTuple):
    """``name(argument ...)``, where an argument is a term or another form."""

    name: str
    arguments: list[Any]


class MalformedError(ValueError):
    """The text is not OWL. The reader that meets this knows the file and the line."""


_DATATYPE = RDFS + "Datatype"
_ENTITIES = {
    "Class": OWL + "Class",
    "Datatype": _DATATYPE,
    "ObjectProperty": OWL + "ObjectProperty",
    "DataProperty": OWL + "DatatypeProperty",
    "AnnotationProperty": OWL + "AnnotationProperty",
    "NamedIndividual": OWL + "NamedIndividual",
}
_PAIRS = {
    "SubClassOf": SUBCLASS_OF,
    "InverseObjectProperties": OWL + "inverseOf",
    "DatatypeDefinition": OWL + "equivalentClass",
} | {
    name.format(kind): RDFS + predicate
    for kind in ("Object", "Data", "Annotation")
    for name, predicate in (
        ("Sub{}PropertyOf", "subPropertyOf"),
        ("{}PropertyDomain", "domain"),
        ("{}PropertyRange", "range"),
    )
}
_SAME = {
    "EquivalentClasses": "equivalentClass",
    "EquivalentObjectProperties": "equivalentProperty",
    "EquivalentDataProperties": "equivalentProperty",
    "SameIndividual": "sameAs",
}
_DIFFERENT = {
    "DisjointClasses": ("disjointWith", "AllDisjointClasses"),
    "DisjointObjectProperties": ("propertyDisjointWith", "AllDisjointProperties"),
    "DisjointDataProperties": ("propertyDisjointWith", "AllDisjointProperties"),
    "DifferentIndividuals": ("differentFrom", "AllDifferent"),
}
_TRAITS = {"FunctionalDataProperty": "FunctionalProperty"} | {
    f"{trait}ObjectProperty": f"{trait}Property"
    for trait in (
        *("Functional", "InverseFunctional", "Reflexive", "Irreflexive"),
        *("Symmetric", "Asymmetric", "Transitive"),
    )
}
_FILLERS = {
    "SomeValuesFrom": "someValuesFrom",
    "AllValuesFrom": "allValuesFrom",
    "HasValue": "hasValue",
}
_LISTS = {"IntersectionOf": "intersectionOf", "UnionOf": "unionOf", "OneOf": "oneOf"}
_COUNTS = {
    "MinCardinality": ("minCardinality", "minQualifiedCardinality"),
    "MaxCardinality": ("maxCardinality", "maxQualifiedCardinality"),
    "ExactCardinality": ("cardinality", "qualifiedCardinality"),
}


class Ontology:
    """Takes the axioms of one file."""

    def __init__(self, into: Collector, tally: Tally) -> None:
        self._into, self._tally = into, tally
        self._iri = into.blank()
        self._annotation_properties: set[str] = set()
        tally.read["axioms"] = 0

    def name(self, iri: str | None = None, version: str | None = None) -> None:
        self._iri = iri or self._iri
        self._into.add(self._iri, TYPE, OWL + "Ontology")
        if version:
            self._into.add(self._iri, OWL + "versionIRI", version)

    def state(self, axiom: Form) -> None:
        name = axiom.name
        parts = [p for p in axiom.arguments if type(p) is not Form or p.name != "Annotation"]
        if len(parts) < len(axiom.arguments):
            self._tally.note(
                "skipped", "annotations on axioms", count=len(axiom.arguments) - len(parts)
            )
        add, term = self._into.add, self._term
        match name, parts:
            case "Import", [str(iri)]:
                return add(self._iri, OWL + "imports", iri)
            case "Annotation", [str(predicate), value]:
                return add(self._iri, predicate, term(value))
            case "DLSafeRule", _:
                return self._tally.note("skipped", "SWRL rules")
            case "AnnotationAssertion", [str(predicate), str(subject), value]:
                if predicate not in self._annotation_properties:
                    self._annotation_properties.add(predicate)
                    add(predicate, TYPE, OWL + "AnnotationProperty")
                add(subject, predicate, term(value))
            case "Declaration", [Form(kind, [str(iri)])] if kind in _ENTITIES:
                add(iri, TYPE, _ENTITIES[kind])
            case "ClassAssertion", [kind, str(individual)]:
                add(individual, TYPE, self._node(kind))
            case "ObjectPropertyAssertion", [
                Form("ObjectInverseOf", [str(link)]),
                str(to),
                str(of),
            ]:
                add(of, link, to)
            case "ObjectPropertyAssertion" | "DataPropertyAssertion", [str(link), str(of), value]:
                add(of, link, term(value))
            case "NegativeObjectPropertyAssertion" | "NegativeDataPropertyAssertion", [
                link,
                of,
                to,
            ]:
                self._into.node(
                    (TYPE, OWL + "NegativePropertyAssertion"),
                    (OWL + "sourceIndividual", term(of)),
                    (OWL + "assertionProperty", term(link)),
                    (OWL + ("targetIndividual" if "Object" in name else "targetValue"), term(to)),
                )
            case _:
                self._relate(name, parts)
        self._tally.read["axioms"] += 1
        return None

    def _relate(self, name: str, parts: list[Any]) -> None:
        add, node = self._into.add, self._node
        match name, parts:
            case "SubObjectPropertyOf", [Form("ObjectPropertyChain", steps), implied]:
                add(node(implied), OWL + "propertyChainAxiom", self._list(steps))
            case "DisjointUnion", [whole, *pieces]:
                add(node(whole), OWL + "disjointUnionOf", self._list(pieces))
            case "HasKey", [kind, *groups] if all(type(group) is Form for group in groups):
                keys = [key for group in groups for key in group.arguments]
                add(node(kind), OWL + "hasKey", self._list(keys))
            case _, [left, right] if name in _PAIRS:
                add(node(left), _PAIRS[name], node(right))
            case _, [link] if name in _TRAITS:
                add(node(link), TYPE, OWL + _TRAITS[name])
            case _, [_, *_] if name in _SAME:
                named_first = sorted(parts, key=lambda part: type(part) is Form)
                for left, right in pairwise(map(node, named_first)):
                    add(left, OWL + _SAME[name], right)
            case _, [left, right] if name in _DIFFERENT:
                add(node(left), OWL + _DIFFERENT[name][0], node(right))
            case _, [_, *_] if name in _DIFFERENT:
                self._into.node(
                    (TYPE, OWL + _DIFFERENT[name][1]), (OWL + "members", self._list(parts))
                )
            case _:
                raise MalformedError(f"{name} with these arguments is not an axiom")

    def _term(self, part: Term | Form) -> Term:
        if not isinstance(part, Form):
            return part
        into, term = self._into, self._term
        data = part.name.startswith("Data")
        kind = (TYPE, _DATATYPE if data else OWL + "Class")
        name = part.name.removeprefix("Data" if data else "Object")
        match name, part.arguments:
            case _, [link, filler] if name in _FILLERS:
                return into.restriction(term(link), (OWL + _FILLERS[name], term(filler)))
            case _, operands if name in _LISTS:
                return into.node(kind, (OWL + _LISTS[name], self._list(operands)))
            case "ComplementOf", [operand]:
                predicate = "datatypeComplementOf" if data else "complementOf"
                return into.node(kind, (OWL + predicate, term(operand)))
            case "InverseOf", [link]:
                return into.node((OWL + "inverseOf", term(link)))
            case "HasSelf", [link]:
                return into.restriction(
                    term(link), (OWL + "hasSelf", Literal("true", XSD + "boolean"))
                )
            case _, [Literal(digits), link, *fillers] if name in _COUNTS and len(fillers) < 2:
                count = Literal(digits, XSD + "nonNegativeInteger")
                narrower = (filler for filler in fillers if filler not in (THING, RDFS + "Literal"))
                on = [(OWL + ("onDataRange" if data else "onClass"), term(f)) for f in narrower]
                return into.restriction(term(link), (OWL + _COUNTS[name][len(on)], count), *on)
            case "typeRestriction", [datatype, *facets] if len(facets) % 2 == 0:
                pairs = zip(facets[::2], facets[1::2], strict=True)
                bounds = [into.node((self._node(facet), term(bound))) for facet, bound in pairs]
                on = [
                    (OWL + "onDatatype", term(datatype)),
                    (OWL + "withRestrictions", into.chain(bounds)),
                ]
                return into.node(kind, *on)
        raise MalformedError(f"{part.name} with these arguments is not an expression")

    def _node(self, part: Term | Form) -> str:
        if isinstance(node := self._term(part), Literal):
            raise MalformedError(f"the literal {node.lexical[:60]!r} stands where a name should")
        return node

    def _list(self, parts: list[Any]) -> str:
        return self._into.chain([self._term(part) for part in parts])


def resolved(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        raise MalformedError(f"{reference[:60]!r} is not an IRI") from None


def literal(text: str, datatype: str | None, language: str | None) -> Literal:
    """A literal as RDF 1.1 has it, where OWL 2 has rdf:PlainLiteral."""
    if datatype == RDF + "PlainLiteral":
        datatype = None
        if not language and text.endswith("@"):
            text = text[:-1]
    if language:
        return Literal(text, RDF + "langString", language.lower())
    return Literal(text, datatype or XSD + "string")
