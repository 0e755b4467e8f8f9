"""Classes of different trees that are given to the same instances.

A type from another tree is fair evidence: a mother is a female with a child. But if Horse and
RaceHorse have the same members, each would explain the other and neither would be tested. The
hierarchy then lacks a link, and a rule may read no more than it could if the link were there.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, pairs_of, relation, tidy

TWINS_SHARE = 0.8
"""Of each class's members. From here on, either would pass for a rule of the other."""
INSIDE_SHARE = 0.95
"""Of the smaller class's members. The rest may be mistakes."""
FALSE_LINKS = 0.01
"""How many links chance may give, among all the pairs that overlap."""
MUCH_LARGER = 1.25
"""A class is told from others within an ancestor this many times its size, or more."""
MOST_PAIRS_COUNTED = 200_000_000
"""Past this, overlaps are estimated from evenly spaced instances."""


class CoTypes(NamedTuple):
    """Both matrices are classes by classes."""

    hidden: csr_array
    """For each target, the classes of other trees that restate it or a part of it."""
    links: csr_array
    """From each class to those that it is likely a subclass of, with no link that others imply."""


def co_types(kb: KnowledgeBase) -> CoTypes:
    ancestors, sizes = kb.taxonomy.ancestors, np.diff(kb.members.indptr)
    lower, upper, shared = _overlaps(kb)
    are_twins = shared >= TWINS_SHARE * np.maximum(sizes[lower], sizes[upper])
    # Of two classes with the same members, either may be the subclass. The link is given once.
    is_smaller = (sizes[lower] < sizes[upper]) | ((sizes[lower] == sizes[upper]) & (lower > upper))
    is_link = is_smaller & (shared >= INSIDE_SHARE * sizes[lower])
    is_link &= len(shared) * _prevalences(kb, sizes)[upper] ** shared < FALSE_LINKS

    links = relation(lower[is_link], upper[is_link], ancestors.shape)
    twins = relation(lower[are_twins], upper[are_twins], ancestors.shape)
    ways = ancestors.astype(np.int32) @ links @ ancestors
    return CoTypes(tidy(ways.T.astype(bool) + twins), tidy(links.multiply(ways == 1)))


def _overlaps(kb: KnowledgeBase) -> tuple[Numbers, Numbers, np.ndarray]:
    """Each two classes with no common ancestor, both ways, and how many members they share."""
    ancestors = kb.taxonomy.ancestors
    # An annotation is no type: that kinases phosphorylate is a finding, and not a missing link.
    is_type = np.ones(len(kb.taxonomy), dtype=bool)
    is_type[list(kb.relations)] = False
    stated = kb.asserted[np.flatnonzero(kb.asserted @ is_type.astype(np.int32) > 1)]
    held = tidy(stated.multiply(is_type).tocsr() @ ancestors).astype(np.int32)
    work = np.square(np.diff(held.indptr), dtype=float).sum()
    step = max(1, math.ceil(work / MOST_PAIRS_COUNTED))
    counts = (held[::step].T @ held[::step]).tocoo()
    roots = ancestors[:, np.flatnonzero(np.diff(kb.taxonomy.parents.indptr) == 0)]
    are_apart = roots[counts.row].multiply(roots[counts.col]).sum(axis=1) == 0
    return counts.row[are_apart], counts.col[are_apart], step * counts.data[are_apart]


def _prevalences(kb: KnowledgeBase, sizes: Numbers) -> np.ndarray:
    """Each class's share of its smallest ancestor that is much larger, or of all instances."""
    classes, above = pairs_of(kb.taxonomy.ancestors)
    is_larger = sizes[above] > MUCH_LARGER * sizes[classes]
    around = np.full(len(sizes), kb.instance_count)
    np.minimum.at(around, classes[is_larger], sizes[above[is_larger]])
    return sizes / around
