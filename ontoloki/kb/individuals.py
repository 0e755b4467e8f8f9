"""The instances, their memberships and their facts, when the instances are individuals."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.names import LABELS, NAMES
from ontoloki.base.vocabulary import OWL, RDF, SKOS, SUBCLASS_OF, TYPE
from ontoloki.kb.annotations import Kept
from ontoloki.kb.builtins import SUBJECTS, is_built_in
from ontoloki.kb.graph import LITERAL, Graph
from ontoloki.kb.hierarchy import Hierarchy
from ontoloki.kb.misuse import report_misuse
from ontoloki.kb.nodes import Nodes, number_nodes
from ontoloki.kb.notices import Notices
from ontoloki.kb.ownership import own_individuals
from ontoloki.kb.properties import Properties
from ontoloki.kb.relations import (
    Flags,
    Numbers,
    Pairs,
    pairs_of,
    relation,
    tidy,
    transitive_closure,
)
from ontoloki.read.statements import DENIED, Annotations

_ENOUGH_DATA = 10
_SCHEMA_TYPES = (
    *(RDF + "Property", SKOS + "ConceptScheme"),
    *(OWL + name for name in ("Ontology", "Axiom", "Annotation", "Restriction", "Class")),
    *(f"{OWL}{kind}Property" for kind in ("Object", "Datatype", "Annotation")),
)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Individuals:
    nodes: Nodes
    facts: dict[str, Pairs]
    """By property, as terms."""
    asserted: csr_array
    denied: csr_array
    set_aside: csr_array
    types: csr_array
    """Nodes by classes, without the memberships that annotation files give."""
    filed: Pairs
    """The SKOS concepts that things are filed under, as classes, and the property that does so."""
    are_own: bool
    """Whether all the instances came with the ontology."""


def find_individuals(
    graph: Graph,
    hierarchy: Hierarchy,
    properties: Properties,
    rows: Annotations,
    kept: Kept,
    notices: Notices,
    *,
    keeps_own: bool,
) -> Individuals:
    """Unless `keeps_own`, the ontology's own individuals are only values where there is data."""
    members, types, filed = _memberships(graph, hierarchy, notices)
    typed = graph.flags(members, rows.instance[kept.states]) & (graph.kinds != LITERAL)
    own = own_individuals(graph, hierarchy.class_of >= 0)
    facts = _facts(graph, hierarchy, properties, typed, notices)
    if not keeps_own and np.count_nonzero(typed & ~own) >= _ENOUGH_DATA:
        # Those that are of a kind with some of the data are examples of it.
        own[members[graph.flags(types[~own[members]])[types]]] = False
        message = "individuals of the ontology itself, which are no instances (see --instances)"
        notices.count(
            "skipped", np.count_nonzero(own & typed), message, graph.texts(own.nonzero()[0])
        )
        typed &= ~own
    nodes = number_nodes(graph, typed, facts | {TYPE: (members, types)})
    message = "individuals merged into another by owl:sameAs"
    aliases = [iri for iri in nodes.renamed if not iri.startswith("_:")]
    notices.count("remapped", len(aliases), message, aliases)

    if facts and len(members) and (types == types[0]).all() and not kept.states.any():
        notices.say("All instances have one type. If a property says more, see --type-property.")

    node_of, count, classes = nodes.node_of, nodes.instance_count, len(hierarchy.taxonomy)
    stated = relation(node_of[members], hierarchy.class_of[types], (len(nodes.iris), classes))
    annotated = node_of[rows.instance[kept.states]], kept.classes[kept.states]
    outsiders, barred = graph.pairs(DENIED)
    outsiders = node_of[np.append(outsiders, rows.instance[kept.denies])]
    barred = np.append(hierarchy.class_of[barred], kept.classes[kept.denies])
    aside, filtered = node_of[rows.instance[kept.is_set_aside]], kept.classes[kept.is_set_aside]
    return Individuals(
        nodes=nodes,
        facts=facts,
        asserted=tidy(stated[:count] + relation(*annotated, (count, classes))),
        denied=relation(np.where(outsiders < count, outsiders, -1), barred, (count, classes)),
        set_aside=relation(np.where(aside < count, aside, -1), filtered, (count, classes)),
        types=stated,
        filed=filed,
        are_own=bool(own[typed].all()),
    )


def _memberships(
    graph: Graph, hierarchy: Hierarchy, notices: Notices
) -> tuple[Numbers, Numbers, Pairs]:
    """Members and the terms of their classes; and `Individuals.filed`."""
    members, types = graph.pairs(TYPE)
    concepts, relations = [np.empty(0, dtype=np.int32)], [np.empty(0, dtype=np.int32)]
    for property in SUBJECTS:
        things, topics = graph.pairs(property)
        is_filing = hierarchy.concepts[topics] & (hierarchy.class_of[things] < 0)
        if is_filing.any():
            members = np.append(members, things[is_filing])
            types = np.append(types, topics[is_filing])
            found = hierarchy.class_of[topics[is_filing]]
            concepts.append(found[found >= 0])
            relations.append(np.full_like(concepts[-1], graph.numbers[property]))

    report_misuse(graph, hierarchy, members, types, notices)
    members, types = _past_obsolete(graph, hierarchy, members, types)
    known = hierarchy.class_of[types] >= 0
    return members[known], types[known], (np.concatenate(concepts), np.concatenate(relations))


def _past_obsolete(graph: Graph, hierarchy: Hierarchy, members: Numbers, types: Numbers) -> Pairs:
    """A member of an obsolete class with no replacement stays in the classes above that."""
    is_lost = hierarchy.retired & (hierarchy.class_of < 0)
    below, above = graph.pairs(SUBCLASS_OF)
    if not (is_lost[types].any() and is_lost[below].any()):
        return members, types
    shape = len(graph), len(graph)
    steps = transitive_closure(relation(below[is_lost[below]], above[is_lost[below]], shape))
    heirs, classes = pairs_of(relation(members, np.where(is_lost[types], types, -1), shape) @ steps)
    return np.append(members, heirs), np.append(types, classes)


def _facts(
    graph: Graph, hierarchy: Hierarchy, properties: Properties, typed: Flags, notices: Notices
) -> dict[str, Pairs]:
    """The triples that describe individuals. A class counts as one where it is used as one."""
    is_class = (hierarchy.class_of >= 0) | hierarchy.retired
    is_schema = (is_class | graph.flags(graph.typed(*_SCHEMA_TYPES))) & ~typed
    stated = {name: graph.pairs(name) for name in graph.predicates if properties.is_feature(name)}
    punned = graph.flags(*(objects[~is_schema[subjects]] for subjects, objects in stated.values()))
    is_schema &= ~(punned & is_class)

    facts = {}
    for property, (subjects, objects) in stated.items():
        kept = ~is_schema[subjects]
        if property in SUBJECTS:
            kept &= ~hierarchy.concepts[objects]
        if kept.any():
            facts[property] = (subjects, objects) if kept.all() else (subjects[kept], objects[kept])

    unread = [
        property
        for property in properties.annotating - {*LABELS, *NAMES, *SUBJECTS}
        if not is_built_in(property) and typed[graph.pairs(property)[0]].any()
    ]
    message = "annotation properties of instances, which rules do not read"
    notices.count("skipped", len(unread), message, unread)
    return facts
