"""Merge the candidates of all classes into one list, in which a mistake stands once."""

import math
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import all_of, any_of
from ontoloki.kb.extension import Extensions
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, gather, relation, spans
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.records import LIKELY, Suspect
from ontoloki.scoring.verdicts import CONSISTENT_FROM
from ontoloki.suspects import weights
from ontoloki.suspects.candidates import (
    Candidates,
    gather_candidates,
    holds_at,
    is_denied,
    silent_members,
)
from ontoloki.suspects.evidence import Evidence
from ontoloki.suspects.examination import LEAST_LOG_ODDS, Examination, Floats

LEAST_CONFIDENCE = 0.03
WORTH_A_LOOK = 0.2
NEARLY_PERFECT = 0.95
_NONE = -1


class Ranking(NamedTuple):
    suspects: tuple[Suspect, ...]
    classes_examined: int
    instances_examined: int
    """Members of those classes that have informative properties."""


def rank(
    kb: KnowledgeBase,
    examinations: Sequence[Examination],
    significant: Collection[int],
    evidence: Evidence | None = None,
) -> Ranking:
    reliable = [found for found in examinations if found.target in significant]
    if not reliable:
        return Ranking((), 0, 0)
    silent = silent_members(kb, reliable)
    table = gather_candidates(kb, reliable, silent, evidence)
    table = _one_for_each_mistake(kb, table.where(table.log_odds >= LEAST_LOG_ODDS))
    confidence, better = _with_moves(kb, table)
    # Unless something stands out, these are only the usual slips of imperfect rules.
    scores = np.array([found.score for found in reliable])[table.source]
    stands_out = (confidence >= WORTH_A_LOOK) | (table.is_member & (scores >= NEARLY_PERFECT))
    is_listed = confidence >= LEAST_CONFIDENCE
    listed = np.flatnonzero(is_listed & (stands_out & is_listed).any())
    # Rounding first keeps the order the same on every processor.
    confidence = confidence.round(4)
    listed = listed[np.lexsort((table.named[listed], table.instance[listed], -confidence[listed]))]
    suspects = _records(
        kb, reliable, table.where(listed), confidence[listed], better[listed], evidence
    )

    memberships = gather(kb.members, np.array([found.target for found in reliable]))[1]
    examined = np.bincount(memberships, minlength=kb.instance_count)
    examined -= np.bincount(np.concatenate(silent), minlength=kb.instance_count)
    return Ranking(suspects, len(reliable), int(np.count_nonzero(examined)))


def _one_for_each_mistake(kb: KnowledgeBase, table: Candidates) -> Candidates:
    """Drop each candidate that has a stronger one of its kind, in a class above or below it."""
    table = table.where(
        np.lexsort((table.source, -table.log_odds, table.is_member, table.instance))
    )
    groups = table.instance.astype(np.int64) * 2 + table.is_member
    firsts, places = groups.searchsorted(groups), np.arange(len(groups))
    weaker, stronger = np.repeat(places, places - firsts), spans(firsts, places - firsts)
    one, other, ancestors = table.named[weaker], table.named[stronger], kb.taxonomy.ancestors
    related = holds_at(ancestors, one, other) | holds_at(ancestors, other, one)
    table = table.where(np.bincount(weaker[related], minlength=len(places)) == 0)
    return table.where(~_follows_from_a_parent(kb, table))


def _follows_from_a_parent(kb: KnowledgeBase, table: Candidates) -> NDArray[np.bool_]:
    """Moving a subclass takes all below it along."""
    if kb.restrictions is None:
        return np.zeros(len(table.named), dtype=bool)
    missing, whole = table.where(~table.is_member), kb.restrictions.taxonomy
    listed = relation(missing.instance, missing.named, kb.asserted.shape)
    inherited = whole.parents[table.instance] @ whole.ancestors @ listed
    return holds_at(inherited, np.arange(len(table.named)), table.named) & ~table.is_member


def _with_moves(kb: KnowledgeBase, table: Candidates) -> tuple[Floats, Numbers]:
    """The confidences and the better classes, once candidates are paired.

    One that is doubtful in one class and missing from another of the same tree was probably
    misfiled. If both halves are likely, the doubtful one stands for the whole move.
    """
    keys = table.instance.astype(np.int64) * len(kb.taxonomy) + _trees(kb, table)
    order = np.argsort(-table.log_odds, kind="stable")
    sides = [order[table.is_member[order] == is_member] for is_member in (True, False)]
    _, *firsts = np.intersect1d(*(keys[side] for side in sides), return_indices=True)
    doubtful, missing = (side[first] for side, first in zip(sides, firsts, strict=True))

    log_odds, bar = (
        table.log_odds.copy(),
        weights.MOVE_FROM + weights.COINCIDENCE * table.crowding[doubtful],
    )
    for one, other in ((doubtful, missing), (missing, doubtful)):
        log_odds[one] += weights.MOVE * np.logaddexp(0, table.log_odds[other] - bar)
    confidence = _chance(log_odds + _company(_chance(log_odds)))
    better = np.full(len(keys), _NONE, dtype=np.int32)
    is_move = np.minimum(confidence[doubtful], confidence[missing]) >= LIKELY
    doubtful, missing = doubtful[is_move], missing[is_move]
    better[doubtful] = table.named[missing]
    confidence[doubtful] = np.maximum(confidence[doubtful], confidence[missing])
    confidence[missing] = 0
    return confidence, better


def _trees(kb: KnowledgeBase, table: Candidates) -> Numbers:
    """The tree of each class; but an instance that is typed in one tree may belong in any."""
    trees = kb.taxonomy.trees
    owners, stated = gather(kb.asserted, table.instance)
    own = relation(owners, trees[stated], (len(table.named), len(trees)))
    is_free = (np.diff(own.indptr) == 1) & ~np.isin(table.named, list(kb.relations))
    return np.where(is_free, own.indices[own.indptr[:-1]], trees[table.named])


def _company(confidence: Floats) -> float:
    """What the whole list says of each entry. Five usual entries keep a short list in bounds."""
    usual, confidence = weights.USUAL_CONFIDENCE, confidence[confidence >= weights.COMPANY_FROM]
    mean = (confidence.sum() + 5 * usual) / (len(confidence) + 5)
    return weights.COMPANY * math.log(mean / (1 - mean) * (1 - usual) / usual)


def _chance(log_odds: Floats) -> Floats:
    return (1 + np.tanh(log_odds / 2)) / 2


def _records(
    kb: KnowledgeBase,
    examinations: Sequence[Examination],
    table: Candidates,
    confidence: Floats,
    better: Numbers,
    evidence: Evidence | None,
) -> tuple[Suspect, ...]:
    iris, text = kb.taxonomy.iris, ManchesterWriter(kb.names).text
    lacking = ~table.is_member & (confidence >= LIKELY)
    better = _followed_down(
        kb, examinations, table.instance, np.where(lacking, table.named, better)
    )
    supports = evidence.supports(table.instance, table.named) if evidence else [None] * len(better)

    @cache
    def reasons(source: int, is_member: bool, reason: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(text, examinations[source].cited(is_member, reason))))

    suspects = []
    columns = (column.tolist() for column in (*table[:5], confidence, better))
    for source, reason, instance, named, is_member, chance, fit, support in zip(
        *columns, supports, strict=True
    ):
        found = examinations[source]
        suspects.append(
            Suspect(
                instance=kb.nodes[instance],
                class_=iris[named],
                kind="doubtful" if is_member else "missing",
                confidence=chance,
                reasons=reasons(source, is_member, reason),
                rule_of=None if found.target == named else iris[found.target],
                better_class=None if fit in (_NONE, named) else iris[fit],
                support=support,
            )
        )
    return tuple(suspects)


def _followed_down(
    kb: KnowledgeBase, examinations: Sequence[Examination], instances: Numbers, classes: Numbers
) -> Numbers:
    """Follow consistent rules down from these classes. No rule was tried outside its context."""
    classes, extensions, ancestors = classes.copy(), Extensions(kb), kb.taxonomy.ancestors
    consistent = [found for found in examinations if found.score >= CONSISTENT_FROM]
    consistent.sort(key=lambda found: (len(row_of(ancestors, found.target)), -found.score))
    for found in consistent:
        waiting = np.flatnonzero(classes == found.context)
        if len(waiting):
            fits = extensions.of(any_of(map(all_of, found.clauses)))[instances[waiting]]
            denied = is_denied(kb, instances[waiting], np.full(len(waiting), found.target))
            classes[waiting[fits & ~denied]] = found.target
    return classes
