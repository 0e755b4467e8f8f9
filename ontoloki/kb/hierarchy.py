"""Find the classes, set the obsolete ones aside, and merge those that are one class."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, eye_array

from ontoloki.base.names import Names, local_name
from ontoloki.base.vocabulary import (
    LABEL,
    OBO,
    OBO_IN_OWL,
    OWL,
    PART_OF,
    RDFS,
    SKOS,
    SUBCLASS_OF,
    TYPE,
)
from ontoloki.expressions.model import Named, Some
from ontoloki.kb.axioms import ClassAxioms
from ontoloki.kb.builtins import is_built_in
from ontoloki.kb.graph import IRI, Graph
from ontoloki.kb.inference import classify
from ontoloki.kb.logic import Logic
from ontoloki.kb.notices import Notices
from ontoloki.kb.relations import (
    Flags,
    Numbers,
    Pairs,
    components,
    distinct,
    pairs_of,
    relation,
    tidy,
    transitive_closure,
)
from ontoloki.kb.taxonomy import Taxonomy, ancestors_of
from ontoloki.reasoning.reasoner import Reasoner

_BROADER = (SKOS + "broader", SKOS + "broaderTransitive")
_NARROWER = (SKOS + "narrower", SKOS + "narrowerTransitive")
_TAKING_CLASSES = ("someValuesFrom", "allValuesFrom", "onClass", "complementOf", "disjointWith")
_ALTERNATIVE_ID = OBO_IN_OWL + "hasAlternativeId"
_REPLACED_BY = (
    OBO + "IAO_0100001",
    "http://purl.org/dc/terms/isReplacedBy",
    "https://brickschema.org/schema/Brick#isReplacedBy",
)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Hierarchy:
    """The taxonomy, and how the terms of the graph map onto it."""

    taxonomy: Taxonomy
    """Its `parents` are is_a alone."""
    reasoner: Reasoner
    unreasoned: csr_array
    """The links that can be read off the axioms: those stated, and each class to its genus."""
    unsatisfiable: tuple[int, ...]
    equivalent: dict[tuple[str, ...], bool]
    """Each group of names for one class, and whether they are stated to be equivalent."""
    class_of: Numbers
    """By term: the class that it names, or that replaces it; -1 if there is none."""
    retired: Flags
    """By term: whether it is an obsolete class or an alternative identifier."""
    concepts: Flags
    """By term: whether it is a SKOS concept."""
    obsolete: dict[str, str | None]
    namespaces: list[str]
    """For each class, its OBO namespace; empty if it has none."""
    trees: Numbers
    """For each class, the first class of its namespace or, if it has none, of its is_a tree."""
    circular_parts: Numbers
    """For each part_of link that was left out as closing a cycle, the part."""

    def passing_up_part_of(self, annotated: Numbers) -> Taxonomy:
        """The taxonomy in which part_of counts too, in the trees of these classes."""
        parts, wholes = pairs_of(self.taxonomy.part_of)
        reached = np.isin(self.trees[parts], self.trees[annotated])
        part_of = relation(parts[reached], wholes[reached], self.taxonomy.is_a.shape)
        return replace(self.taxonomy, parents=tidy(self.taxonomy.is_a + part_of))


def build_hierarchy(graph: Graph, axioms: ClassAxioms, logic: Logic, notices: Notices) -> Hierarchy:
    stated, implied = _stated_links(graph), _implied_links(graph, axioms)
    concepts = graph.flags(graph.typed(SKOS + "Concept"), *graph.pairs(*_BROADER, *_NARROWER))
    linked = concepts | graph.flags(*stated, *implied)
    is_class = _classes(graph, linked) & (linked | ~_mere_alternatives(graph, notices.names))
    deprecated = is_class & _deprecated(graph)
    notices.count("skipped", np.count_nonzero(deprecated), "obsolete classes")

    terms = graph.in_order(is_class)
    position = graph.positions(terms)
    shape, live = (len(terms), len(terms)), ~deprecated[terms]
    stated_links, implied_links = (
        relation(position[below], position[above], shape) for below, above in (stated, implied)
    )
    reasoner, inferred, empty = classify(graph.texts(terms), stated_links, logic, notices)
    links, inferred = _bridged(stated_links + implied_links, live), inferred[live][:, live]
    terms, unsatisfiable = terms[live], terms[empty]

    first = components(links + inferred, strong=True)
    leaders, merged_into = np.unique(first, return_inverse=True)
    iris = graph.texts(terms)
    aliases = graph.texts(terms[first != np.arange(len(terms))])
    message = "classes merged into one that is equivalent, or in a subclass cycle with them"
    notices.count("remapped", len(aliases), message, aliases)
    numbers = dict(zip(iris, merged_into.tolist(), strict=True))
    class_of = np.full(len(graph), -1, dtype=np.int32)
    class_of[terms] = merged_into

    written, unreasoned, inferred = (
        _merged(matrix, merged_into, len(leaders))
        for matrix in (stated_links[live][:, live], links, inferred)
    )
    is_a = _without_shortcuts(unreasoned + (inferred > unreasoned @ inferred))
    namespaces = _namespaces(graph, class_of, len(leaders))
    trees = _trees(is_a, namespaces)
    part_of, circular_parts = _part_of(axioms, numbers, is_a, trees)
    taxonomy = Taxonomy(
        iris=tuple(iris[leader] for leader in leaders.tolist()),
        numbers=numbers,
        is_a=is_a,
        stated=written,
        part_of=part_of,
        parents=is_a,
    )

    equivalent = _equivalents(graph, class_of)
    unsatisfiable = distinct(class_of[unsatisfiable])
    obsolete = _replacements(graph, deprecated, taxonomy, notices.names)
    for old, new in obsolete.items():
        if new is not None and old in graph.numbers:
            class_of[graph.numbers[old]] = numbers[new]
    return Hierarchy(
        taxonomy=taxonomy,
        reasoner=reasoner,
        unreasoned=unreasoned,
        unsatisfiable=tuple(unsatisfiable[unsatisfiable >= 0].tolist()),
        equivalent=equivalent,
        class_of=class_of,
        retired=graph.flags(graph.find(obsolete)),
        concepts=concepts,
        obsolete=obsolete,
        namespaces=namespaces,
        trees=trees,
        circular_parts=circular_parts,
    )


def read_subsets(graph: Graph, hierarchy: Hierarchy) -> dict[str, Numbers]:
    tagged: dict[str, set[int]] = {}
    for term, subset in graph.term_pairs(OBO_IN_OWL + "inSubset"):
        if hierarchy.class_of[term] >= 0 and not hierarchy.retired[term]:
            tagged.setdefault(local_name(graph.text(subset)), set()).add(hierarchy.class_of[term])
    return {name: np.array(sorted(tagged[name]), dtype=np.int32) for name in sorted(tagged)}


def _stated_links(graph: Graph) -> Pairs:
    """Every pair of terms of which the first is said to be below the second."""
    below, above = graph.pairs(SUBCLASS_OF, OWL + "equivalentClass", *_BROADER)
    upper, lower = graph.pairs(OWL + "equivalentClass", *_NARROWER)
    return np.append(below, lower), np.append(above, upper)


def _implied_links(graph: Graph, axioms: ClassAxioms) -> Pairs:
    known = [pair for pair in axioms.parents if all(iri in graph.numbers for iri in pair)]
    terms = graph.find(iri for pair in known for iri in pair)
    return terms[::2], terms[1::2]


def _merged(links: csr_array, merged_into: NDArray[np.intp], count: int) -> csr_array:
    children, parents = (merged_into[side] for side in pairs_of(links))
    apart = children != parents
    return relation(children[apart], parents[apart], (count, count))


def _without_shortcuts(links: csr_array) -> csr_array:
    """Drop each link if others lead there too."""
    if not (has_several := np.diff(links.indptr) > 1).any():
        return tidy(links)
    above = ancestors_of(links) > eye_array(links.shape[0], dtype=bool, format="csr")
    return tidy(links > diags_array(has_several, dtype=bool, format="csr") @ links @ above)


def _equivalents(graph: Graph, class_of: Numbers) -> dict[tuple[str, ...], bool]:
    is_shared = np.append(np.bincount(class_of[class_of >= 0]) > 1, False)
    terms = graph.in_order(is_shared[class_of])
    left, right = (graph.positions(terms)[side] for side in graph.pairs(OWL + "equivalentClass"))
    stated_with = components(relation(left, right, (len(terms), len(terms))))
    groups: dict[int, list[int]] = {}
    for position, number in enumerate(class_of[terms].tolist()):
        groups.setdefault(number, []).append(position)
    return {tuple(graph.texts(terms[g])): len(set(stated_with[g])) == 1 for g in groups.values()}


def _classes(graph: Graph, linked: Flags) -> Flags:
    declared = graph.typed(OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass")
    used = graph.pairs(TYPE, *(OWL + name for name in _TAKING_CLASSES))[1]
    is_class = (linked | graph.flags(declared, used)) & (graph.kinds == IRI)
    is_datatype = graph.flags(graph.typed(RDFS + "Datatype"))
    named, definitions = graph.pairs(OWL + "equivalentClass")
    is_datatype[named[is_datatype[definitions]]] = True
    is_class &= ~is_datatype
    candidates = np.flatnonzero(is_class)
    is_class[candidates] = [not is_built_in(iri) for iri in graph.texts(candidates)]
    return is_class


def _mere_alternatives(graph: Graph, names: Names) -> Flags:
    """The alternative identifiers that are used as types, and have no label of their own."""
    texts = graph.texts(graph.pairs(_ALTERNATIVE_ID)[1])
    alternatives = graph.flags(graph.find(names.expand(text.strip()) for text in texts))
    return alternatives & graph.flags(graph.pairs(TYPE)[1]) & ~graph.flags(graph.pairs(LABEL)[0])


def _deprecated(graph: Graph) -> Flags:
    subjects, values = graph.pairs(OWL + "deprecated")
    true = np.array([text.strip().lower() in ("true", "1") for text in graph.texts(values)], bool)
    below, above = graph.pairs(SUBCLASS_OF)
    shelved = below[above == graph.numbers.get(OBO_IN_OWL + "ObsoleteClass", -1)]
    return graph.flags(subjects[true], shelved, graph.typed(OWL + "DeprecatedClass"))


def _bridged(links: csr_array, live: Flags) -> csr_array:
    """The links among live classes. One below an obsolete class stays below what that is below."""
    from_live, from_obsolete = links[live], links[~live]
    into = from_live[:, ~live]
    into = into + into @ transitive_closure(from_obsolete[:, ~live])
    return from_live[:, live] + into @ from_obsolete[:, live]


def _namespaces(graph: Graph, class_of: Numbers, count: int) -> list[str]:
    terms, tags = graph.pairs(OBO_IN_OWL + "hasOBONamespace")
    namespaces = [""] * count
    for number, tag in zip(class_of[terms].tolist(), graph.texts(tags), strict=True):
        if number >= 0 and tag > namespaces[number]:
            namespaces[number] = tag
    return namespaces


def _trees(is_a: csr_array, namespaces: list[str]) -> Numbers:
    """Untagged classes join the namespace of their is_a tree, unless that tree has several."""
    connected = components(is_a).tolist()
    tags: dict[int, set[str]] = {}
    for tree, namespace in set(zip(connected, namespaces, strict=True)):
        if namespace:
            tags.setdefault(tree, set()).add(namespace)
    only = {tree: min(found) for tree, found in tags.items() if len(found) == 1}
    first: dict[str | int, int] = {}
    keys = (tag or only.get(tree, tree) for tag, tree in zip(namespaces, connected, strict=True))
    return np.array([first.setdefault(key, i) for i, key in enumerate(keys)], dtype=np.int32)


def _part_of(
    axioms: ClassAxioms, numbers: dict[str, int], is_a: csr_array, trees: Numbers
) -> tuple[csr_array, Numbers]:
    """The part_of links that stay within a tree and close no cycle; the parts of those that do."""
    stated = [
        (numbers.get(iri, -1), numbers.get(condition.filler.iri, -1))
        for iri, condition in axioms.conditions
        if isinstance(condition, Some)
        and condition.property == PART_OF
        and isinstance(condition.filler, Named)
        and not condition.inverse
    ]
    parts, wholes = np.reshape(stated, (-1, 2)).T
    parts, wholes = pairs_of(relation(parts, wholes, is_a.shape))
    within = trees[parts] == trees[wholes]
    parts, wholes = parts[within], wholes[within]
    cycle = components(is_a + relation(parts, wholes, is_a.shape), strong=True)
    apart = cycle[parts] != cycle[wholes]
    return relation(parts[apart], wholes[apart], is_a.shape), parts[~apart & (parts != wholes)]


def _replacements(
    graph: Graph, deprecated: Flags, taxonomy: Taxonomy, names: Names
) -> dict[str, str | None]:
    """For each retired identifier, the one live class that its replacements lead to, if any."""
    successors: dict[str, set[str]] = {iri: set() for iri in graph.texts(deprecated.nonzero()[0])}
    for old, new in graph.term_pairs(*_REPLACED_BY):
        if deprecated[old]:
            successors[graph.text(old)].add(names.expand(graph.text(new).strip()))
    for owner, alternative in graph.term_pairs(_ALTERNATIVE_ID):
        old_iri, owner_iri = names.expand(graph.text(alternative).strip()), graph.text(owner)
        if old_iri not in taxonomy.numbers and (owner_iri in taxonomy.numbers or deprecated[owner]):
            successors.setdefault(old_iri, set()).add(owner_iri)

    def follow(iri: str) -> str | None:
        seen = set()
        while len(successors.get(iri, ())) == 1 and iri not in seen:
            seen.add(iri)
            (iri,) = successors[iri]
        return taxonomy.iris[taxonomy.numbers[iri]] if iri in taxonomy.numbers else None

    return {iri: follow(iri) for iri in sorted(successors)}
