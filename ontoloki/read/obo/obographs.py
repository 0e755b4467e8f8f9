"""OBO Graphs JSON, as the triples that the OWL release would have."""

from pathlib import Path

import msgspec

from ontoloki.base.errors import InputError
from ontoloki.base.memo import Memo
from ontoloki.base.names import Names
from ontoloki.base.vocabulary import (
    LABEL,
    OBO,
    OBO_IN_OWL,
    OWL,
    RDF,
    RDFS,
    SUBCLASS_OF,
    TYPE,
    Literal,
)
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.nesting import check_nesting
from ontoloki.read.obo import tags as obo
from ontoloki.read.streams import MAX_EXPRESSION_DEPTH, whole_text


class _Record(msgspec.Struct, rename="camel", gc=False):
    pass


class _Value(_Record):
    val: str = ""
    pred: str = "hasRelatedSynonym"


class _Meta(_Record):
    definition: _Value | None = None
    comments: tuple[str, ...] = ()
    subsets: tuple[str, ...] = ()
    xrefs: tuple[_Value, ...] = ()
    synonyms: tuple[_Value, ...] = ()
    basic_property_values: tuple[_Value, ...] = ()
    deprecated: bool = False
    version: str | None = None


class _Node(_Record):
    id: str
    lbl: str | None = None
    type: str | None = None
    property_type: str | None = None
    meta: _Meta | None = None


class _Edge(_Record):
    sub: str
    pred: str
    obj: str


class _Restriction(_Record):
    property_id: str
    filler_id: str


class _Definition(_Record):
    defined_class_id: str
    genus_ids: tuple[str, ...] = ()
    restrictions: tuple[_Restriction | None, ...] = ()
    """Null stands for an expression that the format cannot hold."""


class _SameNodes(_Record):
    node_ids: tuple[str, ...] = ()


class _DomainAndRange(_Record):
    predicate_id: str
    domain_class_ids: tuple[str, ...] = ()
    range_class_ids: tuple[str, ...] = ()
    all_values_from_edges: tuple[_Edge, ...] = ()


class _Chain(_Record):
    predicate_id: str
    chain_predicate_ids: tuple[str, ...] = ()


class _Graph(_Record):
    id: str | None = None
    meta: _Meta | None = None
    nodes: tuple[_Node, ...] = ()
    edges: tuple[_Edge, ...] = ()
    logical_definition_axioms: tuple[_Definition, ...] = ()
    equivalent_nodes_sets: tuple[_SameNodes, ...] = ()
    domain_range_axioms: tuple[_DomainAndRange, ...] = ()
    property_chain_axioms: tuple[_Chain, ...] = ()


class _Document(_Record):
    graphs: tuple[_Graph, ...]


_KINDS = {
    "CLASS": "Class",
    "INDIVIDUAL": "NamedIndividual",
    "PROPERTY": "ObjectProperty",
    "OBJECT": "ObjectProperty",
    "DATA": "DatatypeProperty",
    "ANNOTATION": "AnnotationProperty",
}
_EDGES = {
    "is_a": SUBCLASS_OF,
    "subClassOf": SUBCLASS_OF,
    "type": TYPE,
    "subPropertyOf": RDFS + "subPropertyOf",
    "inverseOf": OWL + "inverseOf",
}
_STANDARD = (RDF, RDFS, OWL)


def read_obographs(path: Path, into: Collector, tally: Tally) -> None:
    check_nesting(path, MAX_EXPRESSION_DEPTH)
    try:
        graphs = msgspec.json.decode(whole_text(path), type=_Document).graphs
    except msgspec.DecodeError as error:
        raise InputError(f"not valid OBO Graphs JSON: {error}", path) from None
    names = Names({}, into.prefixes)
    iris: Memo[str, str] = Memo(lambda name: _iri(name, names))
    for annotation in obo.ANNOTATION_PROPERTIES:
        into.add(annotation, TYPE, OWL + "AnnotationProperty")
    for graph in graphs:
        if graph.id:
            into.add(graph.id, TYPE, OWL + "Ontology")
        if graph.meta:
            stated = (
                v.val for v in graph.meta.basic_property_values if v.pred == OWL + "versionInfo"
            )
            tally.version = tally.version or next(stated, graph.meta.version)
        _add_nodes(graph, into, iris)
        _add_edges(graph, into, iris)
        _add_axioms(graph, into, iris, tally)
    tally.read = {
        "nodes": sum(len(graph.nodes) for graph in graphs),
        "edges": sum(len(graph.edges) for graph in graphs),
    }


def _iri(name: str, names: Names) -> str:
    if name in _EDGES:
        return _EDGES[name]
    return names.expand(name) if ":" in name else obo.STANDARD_RELATIONS.get(name, OBO + name)


def _add_nodes(graph: _Graph, into: Collector, iris: Memo) -> None:
    annotations = set()
    for node in graph.nodes:
        iri, meta = iris[node.id], node.meta or _Meta()
        if kind := _KINDS.get((node.property_type or node.type or "").upper()):
            into.add(iri, TYPE, OWL + kind)
        if meta.deprecated:
            into.add(iri, obo.DEPRECATED, obo.TRUE)
        for subset in meta.subsets:
            into.add(iri, obo.SUBSET, iris[subset])
        texts = [
            (LABEL, node.lbl),
            (obo.DEFINITION, meta.definition and meta.definition.val),
            *((RDFS + "comment", comment) for comment in meta.comments),
            *((obo.XREF, xref.val) for xref in meta.xrefs),
            *((OBO_IN_OWL + synonym.pred, synonym.val) for synonym in meta.synonyms),
        ]
        for predicate, text in texts:
            if text:
                into.add(iri, predicate, Literal(text))
        for value in meta.basic_property_values:
            annotations.add(predicate := iris[value.pred])
            into.add(
                iri,
                predicate,
                iris[value.val] if predicate == obo.REPLACED_BY else Literal(value.val),
            )
    typed = {iris[node.id] for node in graph.nodes if node.property_type}
    for predicate in sorted(annotations - typed):
        into.add(predicate, TYPE, OWL + "AnnotationProperty")


def _add_edges(graph: _Graph, into: Collector, iris: Memo) -> None:
    edges = [(iris[edge.sub], iris[edge.pred], iris[edge.obj]) for edge in graph.edges]
    individuals = {iris[node.id] for node in graph.nodes if node.type == "INDIVIDUAL"}
    individuals |= {subject for subject, predicate, _ in edges if predicate == TYPE}
    direct = {iris[node.id] for node in graph.nodes if node.property_type == "ANNOTATION"}
    properties = {iris[node.id] for node in graph.nodes if node.type == "PROPERTY"}
    for subject, predicate, value in edges:
        if predicate == SUBCLASS_OF and subject in properties:
            into.add(subject, _EDGES["subPropertyOf"], value)
        elif predicate in direct or predicate.startswith(_STANDARD) or subject in individuals:
            into.add(subject, predicate, value)
        else:
            into.add(
                subject, SUBCLASS_OF, into.restriction(predicate, (OWL + "someValuesFrom", value))
            )


def _add_axioms(graph: _Graph, into: Collector, iris: Memo, tally: Tally) -> None:
    for definition in graph.logical_definition_axioms:
        if None in definition.restrictions:
            tally.note(
                "skipped", "logical definitions with a part missing", definition.defined_class_id
            )
            continue
        parts = [iris[genus] for genus in definition.genus_ids] + [
            into.restriction(iris[part.property_id], (OWL + "someValuesFrom", iris[part.filler_id]))
            for part in filter(None, definition.restrictions)
        ]
        whole = parts[0] if len(parts) == 1 else into.combination("intersectionOf", parts)
        into.add(iris[definition.defined_class_id], OWL + "equivalentClass", whole)
    for same in graph.equivalent_nodes_sets:
        for other in same.node_ids[1:]:
            into.add(iris[same.node_ids[0]], OWL + "equivalentClass", iris[other])
    for axiom in graph.domain_range_axioms:
        for end, classes in (("domain", axiom.domain_class_ids), ("range", axiom.range_class_ids)):
            for name in classes:
                into.add(iris[axiom.predicate_id], RDFS + end, iris[name])
        for edge in axiom.all_values_from_edges:
            only = into.restriction(iris[edge.pred], (OWL + "allValuesFrom", iris[edge.obj]))
            into.add(iris[edge.sub], SUBCLASS_OF, only)
    for chain in graph.property_chain_axioms:
        steps = into.chain([iris[step] for step in chain.chain_predicate_ids])
        into.add(iris[chain.predicate_id], OWL + "propertyChainAxiom", steps)
