"""Information content: how much it says about something that it belongs to a class."""

from typing import NamedTuple

import numpy as np

from ontoloki.base.errors import SettingsError
from ontoloki.base.notices import Notice
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.notices import Notices
from ontoloki.kb.relations import components, distinct, relation
from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.measure import Scores
from ontoloki.semantic.options import InformationSource

_LEAST_SHARE_REACHED = 0.1


class Information(NamedTuple):
    """For each node of a hierarchy. Content never falls from a parent to its child."""

    content: Scores
    probability: Scores
    notices: tuple[Notice, ...]


def from_structure(hierarchy: RootedHierarchy) -> Information:
    """Seco's measure: 1 for a leaf, falling with the logarithm of the number of descendants."""
    classes = max(hierarchy.class_count, 2)
    below = np.minimum(np.bincount(hierarchy.ancestors.indices), classes)
    notice = Notice(kind="info", message="the information content comes from structure")
    return Information(1 - np.log(below) / np.log(classes), below / classes, (notice,))


def from_instances(kb: KnowledgeBase, hierarchy: RootedHierarchy) -> Information:
    """Minus the logarithm of a class's share of the instances, each counted once.

    In a tree that annotations reach, such as a GO namespace, the share is of the instances
    annotated in that tree. Elsewhere it is of all instances.
    """
    classes = hierarchy.class_count
    above = hierarchy.ancestors[:classes, :classes]
    if (above - kb.taxonomy.ancestors).count_nonzero():
        members = np.bincount((kb.asserted @ above).indices, minlength=classes)
    else:
        members = np.diff(kb.members.indptr).astype(np.intp)
    tree = components(hierarchy.parents[:classes, :classes])
    instances_by_tree = kb.asserted @ relation(np.arange(classes), tree, (classes, classes))
    in_tree = np.bincount(instances_by_tree.indices, minlength=classes)[tree]
    annotated = np.isin(tree, tree[list(kb.relations)])
    total = np.where(annotated, in_tree, kb.instance_count)

    content, probability, _ = from_structure(hierarchy)
    counted = np.flatnonzero(in_tree)
    probability[counted] = np.maximum(members[counted], 1) / total[counted]
    content[counted] = np.log(1 / probability[counted])
    notices = Notices(kb.names)
    notices.count("info", kb.instance_count, "instances that give the information content")
    unused = int(np.sum(members[counted] == 0))
    notices.count("info", unused, "classes without instances, counted as having one")
    bare = classes - len(counted)
    notices.count("info", bare, "classes in trees without instances, which take it from structure")
    return Information(content, probability, tuple(notices.found))


def information_of(
    kb: KnowledgeBase, hierarchy: RootedHierarchy, source: InformationSource = "auto"
) -> Information:
    if source == "instances" and not (kb.mode == "individuals" and kb.instance_count):
        raise SettingsError("information content from instances needs individuals or annotations")
    if source == "instances" or (source == "auto" and is_populated(kb)):
        return from_instances(kb, hierarchy)
    return from_structure(hierarchy)


def is_populated(kb: KnowledgeBase) -> bool:
    """Whether there are annotations, or individuals in more than a corner of the ontology."""
    if kb.mode != "individuals":
        return False
    if kb.relations:
        return True
    reached = distinct(kb.taxonomy.ancestors[distinct(kb.asserted.indices)].indices)
    return len(reached) >= _LEAST_SHARE_REACHED * len(kb.taxonomy)
