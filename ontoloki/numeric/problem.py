"""One class to learn, as matrices, and the training samples drawn from it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.matrix import Matrix


class Problem(NamedTuple):
    matrix: Matrix
    allowed: NDArray[np.uint8]
    """For each column, MAY_HOLD and MAY_NEGATE as bits."""
    is_member: NDArray[np.bool_]
    min_support: int


class Sample(NamedTuple):
    """Training rows: first members, then the nearest non-members, then random ones.

    A member has weight 1. The weights of the others restore their share of the context.
    """

    rows: NDArray[np.int32]
    members: int
    near: int
    near_weight: float
    far_weight: float

    def weights(self) -> NDArray[np.float64]:
        counts = self.members, self.near, len(self.rows) - self.members - self.near
        return np.repeat((1.0, self.near_weight, self.far_weight), counts)


class Totals(NamedTuple):
    """The weights in a sample: of its members, of all its others, and of one of either kind."""

    members: float
    others: float
    near_weight: float
    far_weight: float


class Samples(NamedTuple):
    """The sample of each fold, then that of the whole context, packed for compiled code."""

    rows: NDArray[np.int32]
    bounds: NDArray[np.int64]
    """For each sample: where its rows start, its members and near rows, and where they end."""
    weights: NDArray[np.float64]
    folds: NDArray[np.int8]
    """For each row of the context, the number of the sample that it is held out from, if any."""

    def only(self, index: int) -> "Samples":
        """This one sample, numbered 0."""
        part = slice(index, index + 1)
        return Samples(
            self.rows, self.bounds[part], self.weights[part], self.folds - np.int8(index)
        )

    def unpacked(self) -> list[Sample]:
        return [
            Sample(self.rows[start:end], members, near, *weights)
            for (start, members, near, end), weights in zip(
                self.bounds.tolist(), self.weights.tolist(), strict=True
            )
        ]


def whole_sample(is_member: NDArray[np.bool_]) -> Samples:
    """All rows, as the only sample."""
    members = int(is_member.sum())
    return Samples(
        np.argsort(~is_member, kind="stable").astype(np.int32),
        np.array([[0, members, len(is_member) - members, len(is_member)]], dtype=np.int64),
        np.ones((1, 2)),
        np.full(len(is_member), -1, dtype=np.int8),
    )
