"""Subclasses as instances: when to choose that, and what the facts are then."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, eye_array

from ontoloki.expressions.model import Expression, Named, Some, Value
from ontoloki.kb.axioms import ClassAxioms, ExpressionReader
from ontoloki.kb.graph import BLANK, Graph
from ontoloki.kb.hierarchy import Hierarchy
from ontoloki.kb.individuals import Individuals
from ontoloki.kb.logic import disjoint_groups
from ontoloki.kb.properties import Properties
from ontoloki.kb.relations import relation, tidy
from ontoloki.kb.restrictions import Restrictions
from ontoloki.kb.taxonomy import Taxonomy

_HANDFUL = 10
_FEW = 100
_ENOUGH = 5
_MAX_GROUP = 2000
"""A larger group of disjoint classes has too many pairs to list."""


def read_restrictions(
    graph: Graph, hierarchy: Hierarchy, axioms: ClassAxioms, properties: Properties
) -> Restrictions:
    numbers = hierarchy.taxonomy.numbers
    conditions = [(numbers[iri], part) for iri, part in axioms.conditions if iri in numbers]
    stated = conditions or _plain_facts(graph, hierarchy, properties)
    return Restrictions(stated, hierarchy.taxonomy, properties, hierarchy.reasoner)


def _plain_facts(
    graph: Graph, hierarchy: Hierarchy, properties: Properties
) -> Iterator[tuple[int, Expression]]:
    """What a thesaurus or a table says of its classes, having no way to write a restriction."""
    class_of = np.where(hierarchy.retired, -1, hierarchy.class_of)
    for property in filter(properties.is_feature, graph.predicates):
        subjects, objects = graph.pairs(property)
        kept = (class_of[subjects] >= 0) & (graph.kinds[objects] != BLANK)
        for owner, value in zip(class_of[subjects[kept]].tolist(), objects[kept], strict=True):
            if class_of[value] >= 0:
                yield owner, Some(property, Named(graph.text(value)))
            else:
                yield owner, Value(property, graph.terms[value])


def disjoint_classes(graph: Graph, reader: ExpressionReader, hierarchy: Hierarchy) -> csr_array:
    """The pairs of classes stated to be disjoint, of which neither can be below the other."""
    groups = disjoint_groups(graph, reader)
    listed = [(n, term) for n, g in enumerate(groups) if len(g) <= _MAX_GROUP for term in g]
    group, terms = np.array(listed, dtype=np.int32).reshape(-1, 2).T
    size = len(hierarchy.taxonomy)
    within = relation(group, hierarchy.class_of[terms], (len(groups), size))
    return tidy(within.T.tocsr() @ within > eye_array(size, dtype=bool, format="csr"))


def are_incidental(individuals: Individuals, taxonomy: Taxonomy, axioms: ClassAxioms) -> bool:
    """Whether the ontology says much more about its classes than about its individuals.

    Ontologies carry a few individuals, such as curation statuses or countries, and seldom say
    anything about them. Even a small set of real data has facts about most of its instances.
    """
    nodes = individuals.nodes
    if not nodes.instance_count:
        return bool(taxonomy.is_a.nnz)
    if nodes.instance_count >= len(taxonomy):
        return False
    is_described = np.zeros(len(nodes.iris) + 1, dtype=bool)
    is_described[:-1] = np.diff(individuals.types.indptr) > 1
    for subjects, objects in individuals.facts.values():
        is_described[nodes.node_of[subjects]] = is_described[nodes.node_of[objects]] = True
    described = np.count_nonzero(is_described[: nodes.instance_count])
    restricted = len(having := {iri for iri, _ in axioms.conditions})
    are_mostly_bare = described < min(_FEW, nodes.instance_count / 2, restricted)
    are_dwarfed = described < _HANDFUL and restricted > _HANDFUL * nodes.instance_count
    if are_mostly_bare or are_dwarfed or nodes.instance_count < _HANDFUL:
        return bool(are_mostly_bare or are_dwarfed)
    numbers = sorted({taxonomy.numbers[iri] for iri in having if iri in taxonomy.numbers})
    by_subclasses = _contrasts(taxonomy.is_a[numbers], taxonomy, len(taxonomy))
    by_individuals = _contrasts(individuals.asserted, taxonomy, nodes.instance_count)
    # A user's own data is worth scoring however large the ontology is, if it can be scored at all.
    return by_subclasses > _HANDFUL * by_individuals and (individuals.are_own or not by_individuals)


def _contrasts(asserted: csr_array, taxonomy: Taxonomy, instances: int) -> int:
    """How many classes have enough of these members to score, and instances that are not."""
    sizes = np.bincount((asserted @ taxonomy.ancestors).indices)
    return int(np.count_nonzero((sizes >= _ENOUGH) & (sizes < instances)))
