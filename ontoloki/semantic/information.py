"""Information content: how much it says about something that it belongs to a class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.errors import SettingsError
from ontoloki.base.notices import Notice
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.notices import Notices
from ontoloki.kb.relations import components, distinct, relation
from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.measure import Items, Scores
from ontoloki.semantic.ontologies import ontologies_of
from ontoloki.semantic.options import InformationSource

_LEAST_SHARE_REACHED = 0.1


class Information(NamedTuple):
    """For each node of a hierarchy. Content never falls from a parent to its child."""

    content: Scores
    probability: Scores
    notices: tuple[Notice, ...]


def information_of(
    kb: KnowledgeBase, hierarchy: RootedHierarchy, source: InformationSource = "auto"
) -> Information:
    """Each ontology of the input has the content that it would have alone."""
    if source == "instances" and not (kb.mode == "individuals" and kb.instance_count):
        raise SettingsError("information content from instances needs individuals or annotations")
    classes = hierarchy.class_count
    ontology, _ = ontologies_of(kb, hierarchy.parents[:classes, :classes])
    is_counted = _populated(kb, ontology) if source == "auto" else np.array(source == "instances")
    if is_counted.any():
        return _from_instances(kb, hierarchy, ontology, is_counted)
    return _from_structure(hierarchy, ontology)


def is_populated(kb: KnowledgeBase) -> bool:
    """Whether there are annotations, or individuals in more than a corner of the input."""
    return bool(_populated(kb, np.zeros(len(kb.taxonomy), np.int32)).any())


def _populated(kb: KnowledgeBase, ontology: Items) -> NDArray[np.bool_]:
    """For each class, whether that holds of its ontology."""
    if kb.mode != "individuals":
        return np.zeros(len(ontology), bool)
    reached = distinct(kb.taxonomy.ancestors[distinct(kb.asserted.indices)].indices)
    sizes = np.bincount(ontology)
    found = np.bincount(ontology[reached], minlength=len(sizes)) >= _LEAST_SHARE_REACHED * sizes
    found[ontology[list(kb.relations)]] = True
    return found[ontology]


def _from_structure(hierarchy: RootedHierarchy, ontology: Items) -> Information:
    """Seco's measure: 1 for a leaf, falling with the logarithm of the number of descendants."""
    sizes = np.append(np.bincount(ontology)[ontology], len(ontology))
    classes = np.maximum(sizes[: hierarchy.size], 2)
    below = np.minimum(np.bincount(hierarchy.ancestors.indices), classes)
    notice = Notice(kind="info", message="the information content comes from structure")
    return Information(1 - np.log(below) / np.log(classes), below / classes, (notice,))


def _from_instances(
    kb: KnowledgeBase, hierarchy: RootedHierarchy, ontology: Items, is_counted: NDArray[np.bool_]
) -> Information:
    """Minus the logarithm of a class's share of the instances, each counted once.

    In a tree that annotations reach, such as a GO namespace, the share is of the instances
    annotated in that tree. Elsewhere it is of the instances of the class's ontology.
    """
    classes = hierarchy.class_count

    def instances_in(group: Items) -> NDArray[np.intp]:
        by_group = kb.asserted @ relation(np.arange(classes), group, (classes, classes))
        return np.bincount(by_group.indices, minlength=classes)[group]

    above = hierarchy.ancestors[:classes, :classes]
    if (above - kb.taxonomy.ancestors).count_nonzero():
        members = np.bincount((kb.asserted @ above).indices, minlength=classes)
    else:
        members = np.diff(kb.members.indptr).astype(np.intp)
    tree = components(hierarchy.parents[:classes, :classes])
    in_tree = instances_in(tree)
    total = np.where(np.isin(tree, tree[list(kb.relations)]), in_tree, instances_in(ontology))

    content, probability, _ = _from_structure(hierarchy, ontology)
    counted = np.flatnonzero((in_tree > 0) & is_counted)
    probability[counted] = np.maximum(members[counted], 1) / total[counted]
    content[counted] = np.log(1 / probability[counted])
    notices = Notices(kb.names)
    notices.count("info", kb.instance_count, "instances that give the information content")
    unused = int(np.sum(members[counted] == 0))
    notices.count("info", unused, "classes without instances, counted as having one")
    bare = classes - len(counted)
    notices.count("info", bare, "classes in trees without instances, which take it from structure")
    return Information(content, probability, tuple(notices.found))
