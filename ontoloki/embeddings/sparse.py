"""Sparse vector learning (Gao et al. 2017): one score for each class, from few of its features.

The paper names neither features nor targets. Here the target is a class's place in a depth-first
walk of the hierarchy, since that puts each subtree on one stretch of the line.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from ontoloki.base.vocabulary import LABEL
from ontoloki.embeddings.corpus import texts_of
from ontoloki.expressions.model import Some, walk
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of, relation
from ontoloki.numeric.bridge_regression import Floats, fit_moments, standardised_moments
from ontoloki.semantic.hierarchy import RootedHierarchy, links_of
from ontoloki.semantic.traits import words_of

MOST_ANCESTORS, MOST_NAME_WORDS, MOST_ATTRIBUTES = 600, 250, 150
SPAN = 100
"""The length of the walk, in units of the score."""
_SMALL, _NOISE_IF_SMALL = 2_000, 0.02


class Vertices(NamedTuple):
    """The regression problem: a row for each class."""

    features: list[str]
    table: csr_array
    targets: Floats


def vertices_of(kb: KnowledgeBase) -> Vertices:
    hierarchy, classes = RootedHierarchy(links_of(kb.taxonomy, None)), len(kb.taxonomy)
    ancestors = hierarchy.ancestors[:classes, :classes]
    sizes = np.bincount(ancestors.indices, minlength=classes)
    largest = np.argsort(-sizes, kind="stable")[: min(MOST_ANCESTORS, np.sum(sizes > 1))]
    names, attributes = _described(kb)
    parts = [
        (
            [f"at or under {kb.names.describe(kb.taxonomy.iris[c])}" for c in largest],
            ancestors[:, largest],
        ),
        (
            ["depth", "log of descendants"],
            csr_array(np.column_stack([hierarchy.depth[:classes], np.log(sizes)])),
        ),
        _commonest(names, MOST_NAME_WORDS, classes),
        _commonest(attributes, MOST_ATTRIBUTES, classes),
    ]
    return Vertices(
        [feature for features, _ in parts for feature in features],
        hstack([table for _, table in parts], format="csr", dtype=np.float64),
        _walk(hierarchy)[:classes] * (SPAN / hierarchy.size),
    )


def fit_weights(vertices: Vertices) -> Floats:
    rows = len(vertices.targets)
    joined = hstack([vertices.table, csr_array(vertices.targets[:, None])], format="csr")
    gram, moments, units = standardised_moments(
        (joined.T @ joined).toarray(), joined.sum(axis=0), rows
    )
    # Among few classes, the features can explain the noise away, or the noise the features.
    noise = _NOISE_IF_SMALL if rows < _SMALL else None
    return fit_moments(gram, moments, rows, noise=noise, rounds=100, tolerance=1e-3).weights * units


def _described(kb: KnowledgeBase) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    """The classes that have each word in their name; and those that have each attribute."""
    numbers = kb.taxonomy.numbers
    names: dict[str, set[int]] = defaultdict(set)
    attributes: dict[str, set[int]] = defaultdict(set)
    for iri, property, text in texts_of(kb):
        if iri in numbers:
            source, holders = ("name", names) if property == LABEL else ("text", attributes)
            for word in words_of(text):
                holders[f"{source} has '{word}'"].add(numbers[iri])
    for iri, kind, expression in kb.axioms:
        for part in walk(expression):
            if isinstance(part, Some) and kind != "DisjointWith" and iri in numbers:
                attributes[f"has a '{kb.names.label(part.property)}' axiom"].add(numbers[iri])
    return names, attributes


def _commonest(
    holders: dict[str, set[int]], most: int, classes: int
) -> tuple[list[str], csr_array]:
    shared: Iterable[str] = (feature for feature in holders if len(holders[feature]) > 1)
    features = sorted(shared, key=lambda feature: (-len(holders[feature]), feature))[:most]
    rows = [row for feature in features for row in holders[feature]]
    columns = np.repeat(np.arange(len(features)), [len(holders[feature]) for feature in features])
    return features, relation(rows, columns, (classes, len(features)))


def _walk(hierarchy: RootedHierarchy) -> Floats:
    """The middle of each node's stretch, in the tree where it hangs under its deepest parent."""
    children, parents = pairs_of(hierarchy.parents)
    deepest = hierarchy.depth[children] == hierarchy.depth[parents] + 1
    parent = dict(zip(children[deepest].tolist(), parents[deepest].tolist(), strict=True))
    below_root = hierarchy.downward[1:].tolist()
    sizes = [1] * hierarchy.size
    for node in reversed(below_root):
        sizes[parent[node]] += sizes[node]
    starts, filled = [0] * hierarchy.size, [0] * hierarchy.size
    for node in below_root:
        starts[node] = starts[parent[node]] + filled[parent[node]]
        filled[parent[node]] += sizes[node]
    return np.array(starts) + np.array(sizes) / 2
