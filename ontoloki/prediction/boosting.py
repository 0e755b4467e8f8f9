"""Boosted trees that correct a first guess of log odds. All nodes of one level ask one question.

Such trees are applied to millions of rows a column at a time. scikit-learn's take longer to apply
than all the rest of a run, and their steps are unbounded, which heavy row weights make diverge.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.compiled import compiled
from ontoloki.prediction.logistic import Floats, chance

TREES = 60
DEPTH = 4
GRADES = 64
RATE = 0.4
STIFFNESS = 5.0
LEAST_GAIN = 8.0
"""In twice the log likelihood, for each level: about what the best of all cuts gains by luck."""

Grades = NDArray[np.uint8]
"""Columns by rows, each below `GRADES`."""


class Trees(NamedTuple):
    columns: NDArray[np.int32]
    cuts: NDArray[np.uint8]
    """Trees by levels: a row goes right if its grade in the column is above the cut."""
    leaves: NDArray[np.float32]

    def correct(self, grades: Grades, log_odds: NDArray[np.float32]) -> None:
        _add_leaves(grades, *self, np.zeros(len(log_odds), np.uint8), log_odds)


def boost(grades: Grades, is_true: NDArray[np.bool_], weights: Floats, guess: Floats) -> Trees:
    log_odds, by_row = guess.astype(np.float64), np.ascontiguousarray(grades.T)
    columns, cuts = np.zeros((TREES, DEPTH), np.int32), np.zeros((TREES, DEPTH), np.uint8)
    leaves = np.zeros((TREES, 2**DEPTH), np.float32)
    for tree in range(TREES):
        expected = chance(log_odds)
        pull, grip = weights * (is_true - expected), weights * expected * (1 - expected)
        leaf, gained = np.zeros(len(log_odds), np.uint8), 0.0
        for level in range(DEPTH):
            sums = np.zeros((2**level, len(grades), GRADES, 2))
            _tally(by_row, leaf, pull, grip, sums)
            left = sums.cumsum(axis=2)
            gains = (_gain(left) + _gain(left[:, :, -1:] - left)).sum(axis=0).round(3)
            column, cut = columns[tree, level], cuts[tree, level] = divmod(gains.argmax(), GRADES)
            leaf, gained = 2 * leaf + (grades[column] > cut), gains.max()
        if gained < LEAST_GAIN * DEPTH:
            return Trees(columns[:tree], cuts[:tree], leaves[:tree])
        pulls, grips = (np.bincount(leaf, each, 2**DEPTH) for each in (pull, grip))
        leaves[tree] = (RATE * (pulls / (grips + STIFFNESS)).clip(-2, 2)).round(3)
        log_odds += leaves[tree].take(leaf)
    return Trees(columns, cuts, leaves)


def _gain(sums: Floats) -> Floats:
    return sums[..., 0] ** 2 / (sums[..., 1] + STIFFNESS)


@compiled
def _tally(rows: NDArray, leaf: NDArray, pull: Floats, grip: Floats, sums: Floats) -> None:
    for row in range(len(leaf)):
        at, pulled, gripped = leaf[row], pull[row], grip[row]
        for column in range(rows.shape[1]):
            sums[at, column, rows[row, column], 0] += pulled
            sums[at, column, rows[row, column], 1] += gripped


@compiled
def _add_leaves(
    grades: Grades, columns: NDArray, cuts: NDArray, leaves: Floats, leaf: NDArray, sums: Floats
) -> None:
    for tree in range(len(columns)):
        for level in range(DEPTH):
            asked, cut, kept = grades[columns[tree, level]], cuts[tree, level], 2 * (level > 0)
            for row in range(len(leaf)):
                leaf[row] = kept * leaf[row] + (asked[row] > cut)
        for row in range(len(leaf)):
            sums[row] += leaves[tree, leaf[row]]
