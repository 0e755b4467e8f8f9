"""The candidates of all classes in one table, weighed by what else is known of their instances."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.expressions.model import EVERYTHING, Expression, Not, Range, Some, Value
from ontoloki.kb.extension import Extensions
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, distinct, gather, relation, tidy
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import matrix_of
from ontoloki.numeric.slicing import count_flags
from ontoloki.suspects import weights
from ontoloki.suspects.evidence import Evidence
from ontoloki.suspects.examination import LEAST_LOG_ODDS, Examination, Flags, Floats


class Candidates(NamedTuple):
    source: NDArray[np.intp]
    """Which examination raised it."""
    reason: NDArray[np.int64]
    instance: Numbers
    named: Numbers
    """The class to edit: the assertion behind a doubtful membership, if there is only one."""
    is_member: Flags
    log_odds: Floats
    crowding: Floats
    """The logarithm of how many assertions the instance has in the classes examined."""

    def where(self, chosen: NDArray) -> "Candidates":
        return Candidates(*(column[chosen] for column in self))


def holds_at(matrix: csr_array, rows: NDArray, columns: NDArray) -> NDArray:
    """The values of these cells. SciPy gives a matrix, not an array, if there are none."""
    return matrix[rows, columns] if len(rows) else np.zeros(0, dtype=matrix.dtype)


def _most_specific(kb: KnowledgeBase, classes: csr_array) -> csr_array:
    """Each row without the classes that another in it implies."""
    return classes > classes @ kb.taxonomy.parents @ kb.taxonomy.ancestors


def silent_members(kb: KnowledgeBase, examinations: Sequence[Examination]) -> list[Numbers]:
    """For each class, the members of which nothing is known that bears on its rule."""
    extensions = Extensions(kb)

    @cache
    def has_value(property: str, inverse: bool) -> Flags:
        if property in kb.attributes:
            return np.diff(kb.attributes[property].holders.indptr) > 0
        return extensions.of(Some(property, EVERYTHING, inverse))

    @cache
    def first_step(condition: Expression) -> tuple[str, bool] | None:
        match condition:
            case Not(operand):
                return first_step(operand)
            case Value(property, _, inverse) | Some(property, _, inverse):
                return property, inverse
            case Range(property):
                return property, False
        return None

    silent = []
    for found in examinations:
        bare = found.bare
        conditions = chain.from_iterable(found.clauses if len(bare) else ())
        for step in filter(None, set(map(first_step, conditions))):
            bare = bare[~has_value(*step)[bare]]
        silent.append(bare)
    return silent


def gather_candidates(
    kb: KnowledgeBase,
    examinations: Sequence[Examination],
    silent: Sequence[Numbers],
    evidence: Evidence | None,
) -> Candidates:
    counts = [len(found.instances) for found in examinations]
    source = np.repeat(np.arange(len(examinations)), counts)
    instances = np.concatenate([found.instances for found in examinations])
    targets = np.array([found.target for found in examinations], dtype=np.int32)
    table = Candidates(
        source=source,
        reason=np.concatenate([found.reasons for found in examinations]),
        instance=instances,
        named=targets[source],
        is_member=np.concatenate([found.is_member for found in examinations]),
        log_odds=np.concatenate([found.log_odds for found in examinations]),
        crowding=_crowding(kb, instances, targets),
    )
    is_annotated = np.array([found.target in kb.relations for found in examinations])[source]
    curated = weights.ANNOTATIONS * (is_annotated & table.is_member)
    table.log_odds[:] -= (weights.ASSERTIONS + curated) * table.crowding
    owners = np.repeat(np.arange(len(silent)), [len(members) for members in silent])
    silence = relation(np.concatenate(silent), owners, (kb.instance_count, len(silent)))
    is_silent = holds_at(silence, table.instance, source)
    # A subclass with no restriction does break a definition, but that is common and seldom wrong.
    table.log_odds[is_silent] -= weights.NO_RIVAL if kb.mode == "subclasses" else np.inf
    is_settled = is_denied(kb, table.instance, table.named) | _is_set_aside(kb, table)
    table.log_odds[is_settled & ~table.is_member] = -np.inf
    table = table.where(table.log_odds >= LEAST_LOG_ODDS - weights.HEADROOM * ~is_annotated)

    if evidence:
        backing = weights.PARTNERS * np.log(
            evidence.odds_of_membership(table.instance, table.named)
        )
        table.log_odds[:] += np.where(table.is_member, -backing, backing)
    doubtful = np.flatnonzero(table.is_member)
    contexts = np.array([-1 if e.context is None else e.context for e in examinations])
    named, backing = _other_memberships(
        kb, table.instance[doubtful], table.named[doubtful], contexts[table.source[doubtful]]
    )
    table.named[doubtful] = named
    table.log_odds[doubtful] -= backing
    missing = np.flatnonzero(~table.is_member & (contexts[table.source] >= 0))
    table.log_odds[missing] += weights.UNFILED * _unfiled(
        kb, table.instance[missing], contexts[table.source[missing]]
    )
    return table


def _unfiled(kb: KnowledgeBase, instances: Numbers, contexts: NDArray) -> Floats:
    """For an instance in no subclass of its context: minus the log of how common that is.

    The other candidates are left out of the count, or a class that lost many would hide them all.
    """
    wanted, places = np.unique(contexts, return_inverse=True)
    filed = tidy(kb.taxonomy.parents.T.tocsr()[wanted] @ kb.members)
    # SciPy finds a cell by reading its whole row, so the rows must be the short side.
    is_unfiled = ~holds_at(filed.T.tocsr(), instances, places)
    listed = relation(places[is_unfiled], instances[is_unfiled], filed.shape)
    rest = np.diff(kb.members.indptr)[wanted] - np.diff(listed.indptr)
    usual = (rest - np.diff(filed.indptr) + 1) / (rest + 1)
    return -np.log(usual.clip(min=weights.RAREST_UNFILED))[places] * is_unfiled


def _crowding(kb: KnowledgeBase, instances: Numbers, examined: Numbers) -> Floats:
    is_examined = np.zeros(len(kb.taxonomy), dtype=bool)
    is_examined[examined] = True
    is_covered = (kb.taxonomy.ancestors @ is_examined).astype(np.int32)
    rows, places = np.unique(instances, return_inverse=True)
    return np.log((_most_specific(kb, kb.asserted[rows]) @ is_covered).clip(min=1))[places]


def is_denied(kb: KnowledgeBase, instances: Numbers, classes: NDArray) -> Flags:
    """Whether each instance is stated not to be in the class beside it, or in one above that."""
    owners, denied = gather(kb.denied, instances)
    applies = holds_at(kb.taxonomy.ancestors, classes[owners], denied)
    return np.bincount(owners[applies], minlength=len(instances)) > 0


def _is_set_aside(kb: KnowledgeBase, table: Candidates) -> Flags:
    """Whether the input has the membership after all, with an evidence code that was left out."""
    owners, classes = gather(kb.set_aside, table.instance)
    applies = holds_at(kb.taxonomy.ancestors, classes, table.named[owners])
    return np.bincount(owners[applies], minlength=len(table.instance)) > 0


def _other_memberships(
    kb: KnowledgeBase, instances: Numbers, targets: Numbers, contexts: NDArray
) -> tuple[Numbers, Floats]:
    """The assertion behind each doubtful membership, and how far the instance's others back it."""
    ancestors, count = kb.taxonomy.ancestors, len(instances)
    owners, stated = gather(kb.asserted, instances)
    is_below = holds_at(ancestors, stated, targets[owners])
    is_apart = ~is_below & ~holds_at(ancestors, targets[owners], stated)

    below = relation(owners[is_below], stated[is_below], (count, len(kb.taxonomy)))
    lowest = _most_specific(kb, below)
    assertions = np.diff(lowest.indptr)
    named = targets.copy()
    named[assertions == 1] = lowest.indices[lowest.indptr[:-1][assertions == 1]]

    owners, stated = owners[is_apart], stated[is_apart]
    sizes = np.append(np.diff(kb.members.indptr), kb.instance_count)
    shares = (sizes[targets] / sizes[contexts])[owners]
    both = np.append(targets[owners], contexts[owners])
    in_class, in_context = _shared_members(kb, both, np.tile(stated, 2)).reshape(2, -1) - 1
    others = in_context - in_class
    lifts = np.log((in_class / shares + 1) / (others / (1 - shares) + 1))
    strongest, mildest = np.zeros(count), np.full(count, -np.inf)
    np.maximum.at(strongest, owners, lifts)
    is_rival = kb.taxonomy.trees[stated] == kb.taxonomy.trees[targets[owners]]
    np.maximum.at(mildest, owners[is_rival], lifts[is_rival])
    conflict = np.where(np.isinf(mildest), 0, -mildest.clip(max=0))
    by_chance = weights.MANY_CLASSES * np.log1p(np.bincount(owners, minlength=count))
    backing = weights.CORROBORATION * strongest - by_chance - weights.CONFLICT * conflict
    return named, backing + weights.FURTHER_ASSERTION * np.clip(assertions - 1, 0, 2)


def _shared_members(kb: KnowledgeBase, classes: NDArray, stated: Numbers) -> NDArray[np.int64]:
    """How many members of each class, -1 for all instances, are asserted in the one beside it."""
    asserted = matrix_of(kb.asserted, np.empty((0, kb.instance_count)))
    counts, order = np.diff(asserted.column_starts)[stated], np.argsort(classes, kind="stable")
    wanted = distinct(classes[classes >= 0])
    bounds = np.append(classes[order].searchsorted(wanted), len(order)).tolist()
    for number, (start, end) in zip(wanted.tolist(), pairwise(bounds), strict=True):
        asked, members = order[start:end], row_of(kb.members, number).astype(np.int32, copy=False)
        counts[asked] = count_flags(asserted, members)[stated[asked]]
    return counts
