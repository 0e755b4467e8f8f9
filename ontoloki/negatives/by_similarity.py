"""The nearest-neighbour sampler, with a similarity of the caller's in place of Jaccard's."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ontoloki.negatives.sampler import CANDIDATES_PER_NEIGHBOUR
from ontoloki.numeric.problem import Samples

Similarity = Callable[[NDArray[np.int32], NDArray[np.int32]], NDArray[np.float64]]
"""Given the rows of members and of candidates, how like the members each candidate is."""


def draw_nearer(
    samples: Samples, is_member: NDArray[np.bool_], folds: NDArray[np.int8], similarity: Similarity
) -> None:
    """In random samples, replace two thirds of the non-members by the most similar ones."""
    others = np.flatnonzero(~is_member).astype(np.int32)
    for fold, sample in enumerate(samples.unpacked()):
        training, drawn = others[folds[others] != fold], sample.rows[sample.members :]
        if len(drawn) == len(training):
            continue
        near = 2 * len(drawn) // 3
        candidates = training[: CANDIDATES_PER_NEIGHBOUR * near]
        scores = similarity(sample.rows[: sample.members], candidates)
        order = np.argsort(-scores, kind="stable")
        drawn[:near] = candidates[order[:near]]
        drawn[near:] = candidates[np.sort(order[near:])[: len(drawn) - near]]
        samples.bounds[fold, 2] = near
        samples.weights[fold, 1] = sample.near_weight * (len(training) - near) / (len(drawn) - near)
