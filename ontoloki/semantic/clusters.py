"""Al-Mubaid and Nguyen's distance between branches, or ontologies, of unequal depth.

Paths in the shallower one are stretched to the scale of the deepest, which is the *primary*.
"""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.errors import OntolokiError
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.notices import Notices
from ontoloki.kb.relations import relation
from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.measure import Items, Measure, Scores
from ontoloki.semantic.ontologies import ontologies_of
from ontoloki.semantic.overlap import Formula
from ontoloki.semantic.paths import Paths, closeness
from ontoloki.semantic.sets import SetMeasure

_PAIRS_AT_ONCE = 1024


def _rates(primary_depth: int, depth: Scores | int) -> tuple[Scores, Scores]:
    """What paths and specificities at this depth are multiplied by."""
    path_rate = np.divide(2 * primary_depth - 1, 2 * depth - 1)
    return path_rate, np.divide(primary_depth - 1, np.maximum(depth - 1, 1))


def _similarity(nodes_on_path: Scores, specificity: Scores) -> Scores:
    return closeness(np.log1p((nodes_on_path - 1) * specificity))


def _within(paths: Paths, a: Items, b: Items, depth: Scores | int, primary_depth: int) -> Scores:
    path_rate, specificity_rate = _rates(primary_depth, depth)
    specificity = (depth - paths.subsumer(a, b)[0]) * specificity_rate
    return np.where(a == b, 1.0, _similarity((paths.edges(a, b) + 1) * path_rate, specificity))


def across_clusters(hierarchy: RootedHierarchy) -> Measure:
    """A cluster is a top-level branch with the root. A class in several takes its best place."""
    paths, cluster, places = _unfolded(hierarchy)
    root, primary_depth = paths.hierarchy.root, paths.deepest
    cluster_depth = np.ones(cluster.max() + 1)
    np.maximum.at(cluster_depth, cluster, paths.hierarchy.depth)
    depth = cluster_depth[cluster]
    path_rate, _ = _rates(primary_depth, depth)
    everything = np.arange(len(cluster), dtype=np.int32)
    to_root = (paths.edges(everything, np.full_like(everything, root)) + 1) * path_rate

    def score(a: Items, b: Items) -> Scores:
        together = (cluster[a] == cluster[b]) | (a == root) | (b == root)
        within = _within(paths, a, b, np.maximum(depth[a], depth[b]), primary_depth)
        nodes_on_path = to_root[a] + to_root[b] - np.minimum(path_rate[a], path_rate[b])
        return np.where(together, within, _similarity(nodes_on_path, np.array(primary_depth - 1)))

    return SetMeasure(Formula(score), places, "maximum")


def _unfolded(hierarchy: RootedHierarchy) -> tuple[Paths, Items, csr_array]:
    """Give a class one place in each of its clusters: their paths, clusters and classes."""
    tops = hierarchy.parents[:, [hierarchy.root]].nonzero()[0]
    in_cluster = hierarchy.ancestors[:, tops]
    nodes, cluster = in_cluster.nonzero()
    root = len(nodes)
    place = csr_array((np.arange(1, root + 1), (nodes, cluster)), shape=in_cluster.shape)
    below, above = hierarchy.parents[nodes].nonzero()
    # Places are stored from 1, so -1 is left where the parent is the root or in another cluster.
    above_place = place[above, cluster[below]] - 1 if root else above
    above_place[above == hierarchy.root] = root
    inside = above_place >= 0
    links = relation(below[inside], above_place[inside], (root + 1, root + 1))
    places = relation(np.r_[nodes, hierarchy.root], np.arange(root + 1), (hierarchy.size, root + 1))
    return Paths(RootedHierarchy(links)), np.r_[cluster, len(tops)].astype(np.int32), places


class Bridged:
    """Two ontologies, told apart by namespace, joined where a class of each means the same."""

    def __init__(self, kb: KnowledgeBase, links: csr_array, mappings: Items | None) -> None:
        """`mappings` holds one pair of classes a row. Without it, equal labels are bridges."""
        ontologies = [
            (Paths(RootedHierarchy(links[classes][:, classes])), classes, name)
            for name, classes in _two_ontologies(kb, links)
        ]
        ontologies.sort(key=lambda ontology: -ontology[0].deepest)
        self._paths, classes, names = zip(*ontologies, strict=True)
        self._side = np.full(len(kb.taxonomy), -1)
        self._local = np.zeros(len(kb.taxonomy), np.int32)
        for side, members in enumerate(classes):
            self._side[members], self._local[members] = side, np.arange(len(members))

        given = _equal_labels(kb, *classes) if mappings is None else mappings
        turned = np.r_[given, given[:, ::-1]]
        bridges = np.unique(turned[(self._side[turned] == (0, 1)).all(axis=1)], axis=0)
        if not len(bridges):
            lacking = "no two labels are equal" if mappings is None else "no mapping joins them"
            raise OntolokiError(f"no bridge between {names[0]} and {names[1]}: {lacking}")
        self._ends = [self._local[end] for end in bridges.T]
        notices = Notices(kb.names)
        notices.count(
            "info", len(bridges), f"bridges that join {names[0]} (primary) and {names[1]}"
        )
        astray = int((np.sort(self._side[given]) != (0, 1)).any(axis=1).sum())
        notices.count("skipped", astray, "mappings that do not join the two")
        outside = [kb.taxonomy.iris[number] for number in np.flatnonzero(self._side < 0)]
        notices.count("skipped", len(outside), "classes in neither of the two", outside)
        self.notices = tuple(notices.found)

    def __call__(self, a: Items, b: Items) -> Scores:
        a, b = np.broadcast_arrays(a, b)
        scores = np.full(a.shape, np.nan)
        sides, primary_depth = (self._side[a], self._side[b]), self._paths[0].deepest
        a, b = self._local[a], self._local[b]
        for side, paths in enumerate(self._paths):
            both = (sides[0] == side) & (sides[1] == side)
            scores[both] = _within(paths, a[both], b[both], paths.deepest, primary_depth)
        for primary, secondary, wanted in ((a, b, (0, 1)), (b, a, (1, 0))):
            across = (sides[0] == wanted[0]) & (sides[1] == wanted[1])
            scores[across] = self._across(primary[across], secondary[across])
        return scores

    def _across(self, primary: Items, secondary: Items) -> Scores:
        first, second = self._paths
        path_rate, _ = _rates(first.deepest, second.deepest)
        least = np.empty(len(primary))
        for start in range(0, len(primary), _PAIRS_AT_ONCE):
            batch = slice(start, start + _PAIRS_AT_ONCE)
            a, a_at = np.unique(primary[batch], return_inverse=True)
            b, b_at = np.unique(secondary[batch], return_inverse=True)
            to_near_end = a[:, None], self._ends[0][None, :]
            links_there = first.edges(*to_near_end)
            beyond = second.edges(b[:, None], self._ends[1][None, :])
            # At 0, a bridge on the lowest level would be identical to all of the other ontology.
            specificity = np.maximum(first.specificity(*to_near_end), 1)
            links = links_there[a_at] + path_rate * (beyond[b_at] + 1) - 1
            is_bridge = (links_there == 0)[a_at] & (beyond == 0)[b_at]
            least[batch] = np.where(is_bridge, 0, links * specificity[a_at]).min(axis=1)
        return closeness(np.log1p(least))


def _two_ontologies(kb: KnowledgeBase, links: csr_array) -> list[tuple[str, Items]]:
    """The two largest."""
    ontology, names = ontologies_of(kb, links)
    largest = [number for number, _ in Counter(ontology.tolist()).most_common(2)]
    if len(largest) < 2:
        raise OntolokiError(
            "bridges join two separate hierarchies with different namespaces, but all classes "
            f"are linked to {names[0]}; within one hierarchy use al-mubaid-clusters"
        )
    return [(names[n], np.flatnonzero(ontology == n).astype(np.int32)) for n in largest]


def _equal_labels(kb: KnowledgeBase, primary: Items, secondary: Items) -> Items:
    def label(number: int) -> str:
        # Thesauri turn labels round: "Meningitis, Pneumococcal".
        phrases = kb.names.label(kb.taxonomy.iris[number]).casefold().split(", ")
        return " ".join(" ".join(reversed(phrases)).split())

    labelled: dict[str, list[int]] = {}
    for number in primary.tolist():
        labelled.setdefault(label(number), []).append(number)
    found = [(one, other) for other in secondary.tolist() for one in labelled.get(label(other), ())]
    return np.array(found, np.int32).reshape(-1, 2)
