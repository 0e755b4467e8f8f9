"""Measures that weigh what two classes have in common against what they do not."""

import re
from collections.abc import Hashable, Iterable

import numpy as np
from scipy.sparse import csr_array, eye_array

from ontoloki.base.vocabulary import OBO, OBO_IN_OWL, SKOS
from ontoloki.expressions.model import Named, Some, conjuncts
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of, relation
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.semantic.hierarchy import RootedHierarchy, links_of, longest_routes
from ontoloki.semantic.measure import Items, Scores
from ontoloki.semantic.ontologies import ontologies_of
from ontoloki.semantic.overlap import Formula, Shared, climbs

_IS_A_WEIGHT, _PART_OF_WEIGHT = 0.8, 0.6
_SYNONYMS = (OBO_IN_OWL + "hasExactSynonym", SKOS + "altLabel", OBO + "IAO_0000118")


def _ratio(
    features: Shared, a: Items, b: Items, alpha: Scores | float, beta: Scores | float
) -> Scores:
    common = features(a, b) / 2
    distinct = alpha * (features.totals[a] - common) + beta * (features.totals[b] - common)
    return common / np.maximum(common + distinct, np.finfo(float).tiny)


def tversky(hierarchy: RootedHierarchy, alpha: float, beta: float) -> Formula:
    """The features are a class and its ancestors."""
    ancestors = Shared(hierarchy.ancestors[:, : hierarchy.class_count])
    return Formula(lambda a, b: _ratio(ancestors, a, b, alpha, beta), symmetric=alpha == beta)


def wang(hierarchy: RootedHierarchy, taxonomy: Taxonomy) -> Formula:
    is_a = relation(*pairs_of(links_of(taxonomy, part_of=False)), hierarchy.parents.shape)
    kinds = hierarchy.parents.astype(np.int8) + is_a.astype(np.int8)
    weights = np.where(kinds.data == 2, _IS_A_WEIGHT, _PART_OF_WEIGHT)
    above = hierarchy.ancestors
    contributions = np.exp(-climbs(hierarchy, -np.log(weights)))
    weighted = csr_array((contributions, above.indices, above.indptr), shape=above.shape)
    shared = Shared(weighted[:, : hierarchy.class_count])
    return Formula(lambda a, b: shared(a, b) / (shared.totals[a] + shared.totals[b]))


def rodriguez_egenhofer(hierarchy: RootedHierarchy, kb: KnowledgeBase) -> Formula:
    """Words, features and neighbours, all matched by label so that ontologies may differ."""
    iris = kb.taxonomy.iris
    labels = [kb.names.label(iri).casefold() for iri in iris]
    links = hierarchy.parents[: len(iris), : len(iris)]
    neighbours = links + links.T + eye_array(len(iris), dtype=bool)
    neighbours = neighbours @ _table([label] for label in labels)
    tables = _table(_synonym_words(kb)), _table(_features(kb, labels)), neighbours
    parts = list(map(Shared, tables))
    # Only an ontology that has several roots of its own counts a level above them.
    ontology, _ = ontologies_of(kb, links)
    roots = np.bincount(ontology[np.diff(links.indptr) == 0])
    depth = longest_routes(links) + 1 + (roots[ontology] > 1)

    def score(a: Items, b: Items) -> Scores:
        depths = depth[a], depth[b]
        alpha = np.minimum(*depths) / np.add(*depths)
        total = sum(_ratio(part, a, b, alpha, 1 - alpha) for part in parts)
        # A part that neither class has would keep a class from being identical to itself.
        return np.divide(total, sum(part.totals[a] + part.totals[b] > 0 for part in parts))

    return Formula(score, symmetric=False)


def _synonym_words(kb: KnowledgeBase) -> list[set[str]]:
    numbers = kb.taxonomy.numbers
    words = [set(words_of(kb.names.label(iri))) for iri in kb.taxonomy.iris]
    for property in _SYNONYMS:
        for iri, text in zip(*kb.texts.get(property, ((), ())), strict=True):
            if iri in numbers:
                words[numbers[iri]].update(words_of(text))
    return words


def _features(kb: KnowledgeBase, labels: list[str]) -> list[set[tuple[str, str]]]:
    """Each class's own existential restrictions, and its parts."""
    numbers = kb.taxonomy.numbers
    features: list[set[tuple[str, str]]] = [set() for _ in labels]
    for part, whole in zip(*pairs_of(kb.taxonomy.part_of), strict=True):
        features[whole].add(("has part", labels[part]))
    for iri, keyword, expression in kb.axioms:
        if iri not in numbers or keyword == "DisjointWith":
            continue
        for condition in conjuncts(expression):
            if isinstance(condition, Some) and isinstance(condition.filler, Named):
                relation_name = " ".join(words_of(kb.names.label(condition.property)))
                filler = kb.names.label(condition.filler.iri).casefold()
                features[numbers[iri]].add((relation_name, filler))
    return features


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).casefold())


def _table(rows: Iterable[Iterable[Hashable]]) -> csr_array:
    """One column for each distinct value."""
    columns: dict[Hashable, int] = {}
    lists = [[columns.setdefault(value, len(columns)) for value in row] for row in rows]
    owners = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    return relation(owners, np.concatenate(lists), (len(lists), len(columns) + 1))
