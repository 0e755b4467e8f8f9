"""Statements to a knowledge base: the order in which the steps run."""

from dataclasses import replace
from itertools import chain, compress

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.names import Names
from ontoloki.base.notices import Notice
from ontoloki.base.settings import LoadSettings
from ontoloki.base.vocabulary import SKOS, SUBCLASS_OF
from ontoloki.base.wording import counted
from ontoloki.kb.annotations import Kept, filter_annotations, usual_relations
from ontoloki.kb.assertions import unfold_assertions
from ontoloki.kb.axioms import ExpressionReader, definitions_of, read_class_axioms
from ontoloki.kb.digests import annotation_digests
from ontoloki.kb.facts import build_attributes, build_links
from ontoloki.kb.graph import Graph
from ontoloki.kb.hermit import infer
from ontoloki.kb.hierarchy import Hierarchy, build_hierarchy, read_subsets
from ontoloki.kb.individuals import Individuals, find_individuals
from ontoloki.kb.labels import choose_labels, final_names, read_texts
from ontoloki.kb.logic import read_logic
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.notices import Notices
from ontoloki.kb.origins import read_origins, read_remarks
from ontoloki.kb.ownership import borrowed_classes
from ontoloki.kb.properties import read_properties
from ontoloki.kb.provenance import read_provenance
from ontoloki.kb.relations import pairs_of, relation, tidy
from ontoloki.kb.subclasses import are_incidental, disjoint_classes, read_restrictions
from ontoloki.kb.taxonomy import Taxonomy, ancestors_of
from ontoloki.read.statements import Annotations, Statements

_BROADER = SKOS + "broader"


def build_knowledge_base(statements: Statements, settings: LoadSettings) -> KnowledgeBase:
    graph = Graph(statements)
    reader = ExpressionReader(graph)
    notices = Notices(Names(choose_labels(graph, settings.language), statements.prefixes))
    notices.found += statements.notices
    inferred = (
        infer(graph, read_properties(graph, reader), notices.names) if settings.reason else []
    )
    graph.add(unfolded := unfold_assertions(graph, reader, notices))
    restated = dict(statements.restated)
    if SUBCLASS_OF not in graph.predicates and len(graph.pairs(_BROADER, SKOS + "narrower")[0]):
        restated[_BROADER] = SUBCLASS_OF
    kb = _interpret(graph, reader, statements, settings, notices.copy())
    if settings.reason:
        graph.add(inferred)
        kb = _with_gains(_interpret(graph, reader, statements, settings, notices), kb)
    by_restriction = filter(kb.properties.is_feature, {property for _, property, _ in unfolded})
    return replace(kb, restated=restated, by_restriction=tuple(sorted(by_restriction)))


def _interpret(
    graph: Graph,
    reader: ExpressionReader,
    statements: Statements,
    settings: LoadSettings,
    notices: Notices,
) -> KnowledgeBase:
    axioms, properties = read_class_axioms(graph, reader), read_properties(graph, reader)
    hierarchy = build_hierarchy(graph, axioms, read_logic(graph, reader, axioms), notices)
    taxonomy, rows = hierarchy.taxonomy, statements.annotations
    # Read from the schema alone, the instances are the classes.
    kb = KnowledgeBase(
        names=notices.names,
        taxonomy=taxonomy,
        mode="subclasses",
        nodes=taxonomy.iris,
        instance_count=len(taxonomy),
        asserted=taxonomy.is_a,
        denied=csr_array(taxonomy.is_a.shape, dtype=bool),
        set_aside=csr_array(taxonomy.is_a.shape, dtype=bool),
        types=taxonomy.is_a,
        links={},
        attributes={},
        relations={},
        definitions=definitions_of(axioms, taxonomy.numbers),
        reasoner=hierarchy.reasoner,
        unsatisfiable=hierarchy.unsatisfiable,
        equivalent=hierarchy.equivalent,
        obsolete=hierarchy.obsolete,
        subsets=read_subsets(graph, hierarchy),
        properties=properties,
        axioms=[axiom for axiom in axioms.listed() if axiom[0] in taxonomy.numbers],
        texts=read_texts(graph, settings.language),
        settings=LoadSettings(
            **{key: getattr(settings, key) for key in LoadSettings.__struct_fields__}
        ),
        files=statements.files,
        notices=(),
    )
    if settings.instances != "subclasses":
        own_notices = notices.copy()
        kept = filter_annotations(graph, rows, hierarchy, settings, own_notices)
        is_asked = settings.instances == "individuals"
        individuals = find_individuals(
            graph, hierarchy, properties, rows, kept, own_notices, keeps_own=is_asked
        )
        if is_asked or kept.states.any() or not are_incidental(individuals, taxonomy, axioms):
            kb = _with_facts(kb, graph, individuals, own_notices)
            return _with_annotations(kb, graph, hierarchy, individuals, rows, kept, settings)
        notices.say(_why_subclasses(individuals.nodes.instance_count))
    notices.count("skipped", len(rows.term), "annotations, as the instances are the subclasses")
    restrictions = read_restrictions(graph, hierarchy, axioms, properties)
    in_rules = chain(taxonomy.iris, restrictions.mentioned())
    return replace(
        kb,
        names=final_names(kb.names, taxonomy, {}, in_rules, taxonomy.iris, ()),
        denied=disjoint_classes(graph, reader, hierarchy),
        restrictions=restrictions,
        borrowed=borrowed_classes(graph, list(taxonomy.numbers)),
        digests=annotation_digests(graph, {*taxonomy.numbers, *hierarchy.obsolete}),
        inferred=_filled_by_definition(kb, hierarchy),
        notices=tuple(notices.found),
    )


def _filled_by_definition(kb: KnowledgeBase, hierarchy: Hierarchy) -> dict[int, int]:
    """The defined classes that owe most of their subclasses to the reasoner, and how many."""
    if not (kb.taxonomy.is_a > hierarchy.unreasoned).nnz:
        return {}
    before, after = (
        np.bincount(above.indices) - 1
        for above in (ancestors_of(hierarchy.unreasoned), kb.taxonomy.ancestors)
    )
    return {n: int(after[n] - before[n]) for n in kb.definitions if after[n] > 2 * before[n]}


def _why_subclasses(individuals: int) -> str:
    found = "No individual belongs to a class"
    if individuals:
        found = f"Little can be learnt from the {counted(individuals, 'individual')}"
    return f"{found}, so the instances of each class are its subclasses (see --instances)."


def _with_facts(
    kb: KnowledgeBase, graph: Graph, individuals: Individuals, notices: Notices
) -> KnowledgeBase:
    nodes = individuals.nodes
    links = build_links(graph, individuals.facts, nodes, kb.properties, notices)
    attributes = build_attributes(graph, individuals.facts, nodes, kb.properties, notices)
    in_rules = chain(kb.taxonomy.iris, links, attributes, nodes.linked(links.values()))
    # Only a class with instances, or a property with facts, can be mistaken for its namesake.
    in_use = (individuals.types.sum(axis=0) + individuals.asserted.sum(axis=0)) > 0
    classes = compress(kb.taxonomy.iris, in_use @ kb.taxonomy.ancestors)
    stated = individuals.facts
    return replace(
        kb,
        names=final_names(kb.names, kb.taxonomy, nodes.renamed, in_rules, classes, stated),
        mode="individuals",
        nodes=nodes.iris,
        instance_count=nodes.instance_count,
        asserted=individuals.asserted,
        denied=individuals.denied,
        set_aside=individuals.set_aside,
        types=individuals.types,
        links=links,
        attributes=attributes,
        origins=read_origins(graph, nodes),
        remarks=read_remarks(graph, nodes, kb.properties),
        aliases={old: new for old, new in nodes.renamed.items() if not old.startswith("_:")},
        notices=tuple(notices.found),
    )


def _with_annotations(
    kb: KnowledgeBase,
    graph: Graph,
    hierarchy: Hierarchy,
    individuals: Individuals,
    rows: Annotations,
    kept: Kept,
    settings: LoadSettings,
) -> KnowledgeBase:
    classes, (concepts, filed_by) = kept.classes[kept.states], individuals.filed
    relations = np.append(classes, concepts), np.append(rows.relation[kept.states], filed_by)
    kb = replace(kb, relations=usual_relations(graph, hierarchy, *relations))
    if not len(classes):
        return kb
    taxonomy, types = hierarchy.passing_up_part_of(classes), kb.types
    if settings.annotation_features:
        types = tidy(types + relation(*pairs_of(kb.asserted), types.shape))
    memberships = individuals.nodes.node_of[rows.instance[kept.states]], classes
    typed = kb.types[: kb.instance_count]
    provenance = read_provenance(graph, rows, kept.states, memberships, typed, taxonomy)
    return replace(kb, taxonomy=taxonomy, types=types, provenance=provenance)


def _renumbered(old: Taxonomy, new: Taxonomy) -> csr_array:
    """The stated links of one taxonomy, between the classes of another."""
    numbers = np.array([new.numbers.get(iri, -1) for iri in old.iris], dtype=np.int32)
    children, parents = (numbers[side] for side in pairs_of(old.stated))
    return relation(np.where(children == parents, -1, children), parents, new.is_a.shape)


def _with_gains(kb: KnowledgeBase, stated: KnowledgeBase) -> KnowledgeBase:
    """Record which defined classes owe members to the reasoner."""
    before = np.append(np.diff(stated.members.indptr), 0) * (stated.mode == kb.mode)
    old_numbers = [stated.taxonomy.numbers.get(iri, -1) for iri in kb.taxonomy.iris]
    gains = (np.diff(kb.members.indptr) - before[old_numbers]).clip(min=0)
    defined = {kb.taxonomy.numbers[iri] for iri, kind, _ in kb.axioms if kind == "EquivalentTo"}
    notice = Notice(kind="info", message="memberships inferred by HermiT", count=int(gains.sum()))
    return replace(
        kb,
        taxonomy=replace(kb.taxonomy, stated=_renumbered(stated.taxonomy, kb.taxonomy)),
        inferred=dict(
            sorted({**kb.inferred, **{n: int(gains[n]) for n in defined if gains[n]}}.items())
        ),
        notices=(*kb.notices, notice),
    )
