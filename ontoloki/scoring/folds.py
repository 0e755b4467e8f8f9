"""Stratified cross-validation of one problem, in which no test row has kin in training."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.settings import Sampler
from ontoloki.features.dependence import Dependence
from ontoloki.learners.packed import RULE, PackedRules, match, unpack
from ontoloki.negatives.by_similarity import Similarity, draw_nearer
from ontoloki.negatives.sampler import draw_samples
from ontoloki.numeric.arrays import empty
from ontoloki.numeric.compiled import compiled
from ontoloki.numeric.matrix import Clauses
from ontoloki.numeric.problem import Problem, Samples
from ontoloki.numeric.slicing import BLOCK, has_any
from ontoloki.results.records import Confusion


class Split(NamedTuple):
    """A problem's rows dealt to folds, and those of them that a learner may see."""

    folds: NDArray[np.int8]
    fold_count: int
    exemplars: NDArray[np.int32] | slice
    training: Problem
    """The exemplars alone: all rows, unless some only repeat others."""


class Validation(NamedTuple):
    """What one learner made of one problem."""

    predicted: NDArray[np.bool_]
    held_out: Confusion
    rules: PackedRules
    """The last is fitted to all rows. The rest of the fields are of its clauses: see `match`."""
    clause_rows: NDArray[np.int32]
    clause_starts: NDArray[np.int64]
    lone_flags: NDArray[np.int32]

    @property
    def clauses(self) -> Clauses:
        return unpack(self.rules, self.rules[-1, RULE]) if len(self.lone_flags) else ()


@compiled
def deal(is_member: NDArray[np.bool_], fold_count: int) -> NDArray[np.int8]:
    """Deal members, and non-members, to the folds in turn."""
    folds, turns = empty(len(is_member), np.int8), empty(BLOCK + fold_count, np.int8)
    for turn in range(min(len(folds), BLOCK) + fold_count):
        turns[turn] = turn if turn < fold_count else turns[turn - fold_count]
    members = others = 0
    for first in range(0, len(folds), BLOCK):
        block, out = is_member[first : first + BLOCK], folds[first:]
        members, others = members % fold_count, others % fold_count
        if has_any(block):
            for row in range(len(block)):
                out[row] = turns[np.uint64(members if block[row] else others)]
                members, others = members + block[row], others + (not block[row])
        else:
            for row in range(len(block)):
                out[row] = turns[np.uint64(others + row)]
            others += len(block)
    return folds


@compiled
def _count(predicted: NDArray[np.bool_], is_member: NDArray[np.bool_]) -> tuple[int, int, int]:
    members = matched = hits = 0
    for row in range(len(is_member)):
        members += is_member[row]
        matched += predicted[row]
        hits += is_member[row] & predicted[row]
    return members, matched, hits


def confusion_of(predicted: NDArray[np.bool_], is_member: NDArray[np.bool_]) -> Confusion:
    members, matched, hits = map(int, _count(predicted, is_member))
    return Confusion(
        members_matched=hits,
        members_missed=members - hits,
        others_matched=matched - hits,
        others_rejected=len(is_member) - members - matched + hits,
    )


def split_of(problem: Problem, dependence: Dependence | None, most_folds: int) -> Split:
    """Every fold gets a member and a non-member, of which there must be two groups each."""
    is_member = problem.is_member
    if dependence is None:
        members = int(np.count_nonzero(is_member))
        count = min(most_folds, members, len(is_member) - members)
        return Split(deal(is_member, count), count, slice(None), problem)
    groups, exemplars, matrix = dependence
    folds = _deal_groups(groups, is_member, most_folds)
    training = problem._replace(matrix=matrix, is_member=is_member[exemplars])
    return Split(folds, int(folds.max()) + 1, exemplars, training)


def _deal_groups(
    groups: NDArray[np.int32], is_member: NDArray[np.bool_], most_folds: int
) -> NDArray[np.int8]:
    """Deal the groups that have both kinds of row, and go on from there with either kind."""
    has_member, has_other = np.zeros((2, len(groups)), np.bool_)
    has_member[groups[is_member]] = has_other[groups[~is_member]] = True
    mixed = (has_member & has_other).nonzero()[0]
    pure = has_member > has_other, has_other > has_member
    sides = [np.append(mixed, is_pure.nonzero()[0]) for is_pure in pure]
    fold_count = min(most_folds, *map(len, sides))
    folds = np.empty(len(groups), np.int8)
    for side in sides:
        folds[side] = np.arange(len(side)) % fold_count
    return folds[groups]


def training_samples(
    split: Split, sampler: Sampler, similarity: Similarity | None = None
) -> Samples:
    """The members and the negatives to train on without each fold, and then with all."""
    problem, folds = split.training, split.folds[split.exemplars]
    by_jaccard = sampler == "nearest" and similarity is None
    samples = draw_samples(problem, folds, split.fold_count, by_jaccard, sampler != "all")
    if sampler == "nearest" and similarity is not None:
        draw_nearer(samples, problem.is_member, folds, similarity)
    return samples


def validate(problem: Problem, split: Split, rules: PackedRules) -> Validation:
    """Try the rule of each fold on that fold's rows, and the last rule on all."""
    predicted, rows, starts, flags = match(problem.matrix, rules, split.folds, split.fold_count)
    return Validation(
        predicted, confusion_of(predicted, problem.is_member), rules, rows, starts, flags
    )
