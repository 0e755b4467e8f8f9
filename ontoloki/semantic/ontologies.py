"""Keep the ontologies of one input apart, so that loading a second changes nothing in the first."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.memo import Memo
from ontoloki.base.names import local_name
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import components
from ontoloki.semantic.measure import Items, Measure, Scores


def namespace_of(curie: str) -> str:
    return curie.removesuffix(local_name(curie)).rstrip(":")


def ontologies_of(kb: KnowledgeBase, links: csr_array) -> tuple[Items, list[str]]:
    """Each class's ontology, and their names. A tree goes with the namespace of most of it."""
    tree, iris = components(links), kb.taxonomy.iris
    if not tree.any():
        return tree, [namespace_of(kb.names.curie(iri)) for iri in iris[:1]]
    namespaces = map(namespace_of, map(kb.names.curie, iris))
    rarest_first = Counter(zip(tree.tolist(), namespaces, strict=True)).most_common()[::-1]
    namespace_of_tree = dict(key for key, _ in rarest_first)
    names = sorted(set(namespace_of_tree.values()))
    numbers = {name: number for number, name in enumerate(names)}
    return np.array([numbers[namespace_of_tree[root]] for root in tree.tolist()], np.int32), names


class Apart:
    """Within an ontology, the measure that it would have alone. Between two, that of all."""

    def __init__(self, ontology: Items, joint: Measure, alone: Callable[[Items], Measure]) -> None:
        """`alone` builds the measure of some classes, which it numbers from 0."""
        self.symmetric = joint.symmetric
        self._ontology, self._joint = ontology, joint
        self._parts: Memo[int, Measure] = Memo(
            lambda own: alone(np.flatnonzero(ontology == own).astype(np.int32))
        )
        order = np.argsort(ontology, kind="stable")
        self._local = np.empty(len(ontology), np.int32)
        self._local[order] = np.arange(len(order)) - ontology[order].searchsorted(ontology[order])

    def pairs(self, first: Items, second: Items) -> Scores:
        shared = np.where(
            self._ontology[first] == self._ontology[second], self._ontology[first], -1
        )
        scores = np.empty(len(first))
        for own in np.unique(shared).tolist():
            a, b = first[chosen := shared == own], second[chosen]
            if own < 0:
                scores[chosen] = self._joint.pairs(a, b)
            else:
                scores[chosen] = self._parts[own].pairs(self._local[a], self._local[b])
        return scores

    def block(self, rows: Items, columns: Items) -> Scores:
        down, across = self._ontology[rows], self._ontology[columns]
        rows_within, columns_within = self._local[rows], self._local[columns]
        if len(present := np.union1d(down, across)) == 1:
            return self._parts[present[0]].block(rows_within, columns_within)
        scores = self._joint.block(rows, columns)
        for own in np.intersect1d(down, across).tolist():
            part = self._parts[own].block(rows_within[down == own], columns_within[across == own])
            scores[np.ix_(down == own, across == own)] = part
        return scores
