"""Stratified cross-validation of one problem."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.settings import LearnerName, Sampler
from ontoloki.learners.packed import match, unpack
from ontoloki.learners.registry import learner_named
from ontoloki.negatives.by_similarity import Similarity, draw_nearer
from ontoloki.negatives.sampler import draw_samples
from ontoloki.numeric.compiled import compiled
from ontoloki.numeric.matrix import Clauses
from ontoloki.numeric.problem import Problem, Samples
from ontoloki.results.records import Confusion


class Validation(NamedTuple):
    """What one learner made of one problem."""

    predicted: NDArray[np.bool_]
    held_out: Confusion
    clauses: Clauses
    """The rule fitted to all rows."""
    clause_rows: NDArray[np.int32]
    """The rows that each clause matches, end to end."""
    clause_starts: NDArray[np.int64]


@compiled
def deal(is_member: NDArray[np.bool_], fold_count: int) -> NDArray[np.int8]:
    """Deal members, and non-members, to the folds in turn."""
    folds = np.empty(len(is_member), np.int8)
    member_turn = other_turn = 0
    for row in range(len(is_member)):
        if is_member[row]:
            folds[row] = member_turn
            member_turn = member_turn + 1 if member_turn + 1 < fold_count else 0
        else:
            folds[row] = other_turn
            other_turn = other_turn + 1 if other_turn + 1 < fold_count else 0
    return folds


def confusion_of(predicted: NDArray[np.bool_], is_member: NDArray[np.bool_]) -> Confusion:
    members, matched = int(np.count_nonzero(is_member)), int(np.count_nonzero(predicted))
    hits = int(np.count_nonzero(predicted & is_member))
    return Confusion(
        members_matched=hits,
        members_missed=members - hits,
        others_matched=matched - hits,
        others_rejected=len(is_member) - members - matched + hits,
    )


def folds_for(is_member: NDArray[np.bool_], most_folds: int) -> NDArray[np.int8]:
    """The fold of each row. Every fold has a member and a non-member."""
    members = int(np.count_nonzero(is_member))
    return deal(is_member, min(most_folds, members, len(is_member) - members))


def training_samples(
    problem: Problem,
    folds: NDArray[np.int8],
    sampler: Sampler,
    similarity: Similarity | None = None,
) -> Samples:
    """The members and the negatives to train on without each fold, and then with all."""
    by_jaccard = sampler == "nearest" and similarity is None
    samples = draw_samples(problem, folds, int(folds.max()) + 1, by_jaccard, sampler != "all")
    if sampler == "nearest" and similarity is not None:
        draw_nearer(samples, problem.is_member, folds, similarity)
    return samples


def cross_validate(
    problem: Problem, folds: NDArray[np.int8], samples: Samples, learner: LearnerName
) -> Validation:
    rules, whole = learner_named(learner)(problem, samples), len(samples.bounds) - 1
    predicted, rows, starts = match(problem.matrix, rules, folds, whole)
    held_out = confusion_of(predicted, problem.is_member)
    return Validation(predicted, held_out, unpack(rules, whole), rows, starts)
