"""Which individuals are one observation: copies, or those of one patient, source or batch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice
from ontoloki.base.settings import Settings
from ontoloki.base.wording import counted
from ontoloki.expressions.manchester import manchester
from ontoloki.features.copies import copies_of, salts
from ontoloki.features.dependence import Dependence, dependence_of
from ontoloki.features.flags import Flags
from ontoloki.features.measures import Quantity
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, components, distinct, pairs_of, relation
from ontoloki.numeric.matrix import Matrix
from ontoloki.text.phrases import mixed

LEAST_BATCH = 5
CONSTANT_FROM = 0.8
"""A fact is constant in a file if this share of a class's instances there have it."""


class Groups(NamedTuple):
    """Whatever is learned from one instance of a group must not be tested on another."""

    first: Numbers
    """For each instance, the first of its group."""
    is_exemplar: NDArray[np.bool_]
    """False for a copy of an earlier instance that has the same classes."""

    def among(self, rows: Numbers, matrix: Matrix) -> Dependence | None:
        """For a context, which has an exemplar for each of its copies, since it goes by class."""
        _, places, groups = np.unique(self.first[rows], return_index=True, return_inverse=True)
        if len(places) == len(rows):
            return None
        return dependence_of(matrix, places[groups].astype(np.int32), self.is_exemplar[rows])


class Grouping(NamedTuple):
    groups: Groups | None
    flags: Flags
    """Without the facts that only name a batch."""
    notices: tuple[Notice, ...]


def group(
    kb: KnowledgeBase, settings: Settings, flags: Flags, measures: Sequence[Quantity]
) -> Grouping:
    everyone = np.arange(kb.instance_count, dtype=np.int32)
    first, is_exemplar, notices = everyone, np.ones(len(everyone), dtype=bool), []
    if settings.group_by is not None:
        first = _sharing_a_value(kb, settings.group_by)
        count = counted(len(distinct(first)), "group")
        message = f"By {settings.group_by} the instances form {count}, and each stays in one fold."
        notices.append(Notice(kind="info", message=message))
        # A fact that one group alone has cannot hold up on another, yet would crowd out what can.
        flags = _without(flags, _sole_groups(flags.matrix, first) >= 0)
    elif len(constants := _file_constants(kb, flags.matrix, settings.min_support)):
        notices.append(_constants_notice(kb, flags, constants))
        flags = _without(flags, np.isin(np.arange(flags.matrix.shape[1]), constants))

    if not settings.count_copies and (copies := copies_of(kb, flags, measures)) is not None:
        notices.append(_copies_notice(kb, copies))
        links = np.tile(everyone, 2), np.append(first, copies)
        first = components(relation(*links, (len(everyone), len(everyone))))
        is_exemplar = _first_with_their_classes(kb, copies)
    groups = None if np.array_equal(first, everyone) else Groups(first, is_exemplar)
    return Grouping(groups, flags, tuple(notices))


def _sharing_a_value(kb: KnowledgeBase, name: str) -> Numbers:
    """For each instance, the first that this property ties it to, directly or through others."""
    known = {*kb.links, *kb.attributes, *kb.remarks}
    property, size = Resolver(kb.names, known, "property").resolve(name), len(kb.nodes)
    ties = [kb.links.get(property, csr_array((size, size), dtype=bool))]
    if property in kb.attributes:
        ties.append(kb.attributes[property].holders)
    if property in kb.remarks:
        ties.append(kb.remarks[property])
    graph = hstack(ties, format="csr")
    return components(relation(*pairs_of(graph), (graph.shape[1],) * 2))[: kb.instance_count]


def _sole_groups(matrix: csr_array, groups: Numbers) -> Numbers:
    """For each flag, the group that all its holders are of, or -1."""
    holders, columns = pairs_of(matrix)
    sole = np.full(matrix.shape[1], -1, dtype=np.int32)
    sole[columns] = groups[holders]
    sole[columns[sole[columns] != groups[holders]]] = -1
    return sole


def _file_constants(kb: KnowledgeBase, matrix: csr_array, least: int) -> NDArray[np.intp]:
    """Flags that a class's instances have in one file, though no instance of any other does."""
    if kb.origins is None:
        return np.empty(0, dtype=np.intp)
    instances, classes = pairs_of(kb.asserted)
    is_known = kb.origins[instances] >= 0
    instances, classes = instances[is_known], classes[is_known].astype(np.int64)
    files = int(kb.origins.max()) + 1
    batches, batch, sizes = np.unique(
        classes * files + kb.origins[instances], return_inverse=True, return_counts=True
    )
    elsewhere = np.bincount(classes)[batches // files] - sizes
    is_compared = (np.minimum(sizes, elsewhere) >= max(LEAST_BATCH, least))[batch]
    if not is_compared.any():
        return np.empty(0, dtype=np.intp)
    confined = np.flatnonzero(_sole_groups(matrix, kb.origins) >= 0)
    members = relation(batch[is_compared], instances[is_compared], (len(sizes), kb.instance_count))
    holders = members.astype(np.int32) @ matrix[:, confined]
    holding, column = pairs_of(holders)
    return distinct(confined[column[holders.data >= CONSTANT_FROM * sizes[holding]]])


def _without(flags: Flags, is_dropped: NDArray[np.bool_]) -> Flags:
    kept = np.flatnonzero(~is_dropped)
    columns = {name: getattr(flags, name)[kept] for name in ("family", "term", "at_least")}
    return replace(flags, matrix=flags.matrix[:, kept], **columns)


def _first_with_their_classes(kb: KnowledgeBase, copies: Numbers) -> NDArray[np.bool_]:
    classes = kb.asserted @ salts(np.arange(kb.asserted.shape[1]))
    is_first = np.zeros(len(copies), dtype=bool)
    is_first[np.unique(mixed(classes, copies), return_index=True)[1]] = True
    return is_first


def _constants_notice(kb: KnowledgeBase, flags: Flags, constants: NDArray[np.intp]) -> Notice:
    return Notice(
        kind="info",
        count=len(constants),
        message="facts left out of the rules, as each marks a class in one file and in no other",
        examples=tuple(manchester(flags.expression(n, kb), kb.names) for n in constants[:5]),
    )


def _copies_notice(kb: KnowledgeBase, copies: Numbers) -> Notice:
    repeats = np.flatnonzero(copies != np.arange(len(copies)))
    pairs = ([kb.names.describe(kb.nodes[n]) for n in (copy, copies[copy])] for copy in repeats[:5])
    return Notice(
        kind="info",
        count=len(repeats),
        message="instances that are copies of others, and so count once with them",
        examples=tuple(map(", a duplicate of ".join, pairs)),
    )
