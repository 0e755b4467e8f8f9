"""Rows that are one observation: they share a fold, and count once in training and testing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Numbers
from ontoloki.numeric.matrix import Matrix


class Dependence(NamedTuple):
    """How the rows of one context depend on each other."""

    groups: Numbers
    """For each row, the position of one row of its group, the same for the whole group."""
    exemplars: Numbers
    """The positions, in order, of the rows that stand for the rest. Every group has one or more."""
    matrix: Matrix
    """The features of those rows alone."""


def dependence_of(matrix: Matrix, groups: Numbers, is_exemplar: NDArray[np.bool_]) -> Dependence:
    exemplars = is_exemplar.nonzero()[0].astype(np.int32)
    if len(exemplars) == len(groups):
        return Dependence(groups, exemplars, matrix)
    lengths = matrix.row_starts[1:] - matrix.row_starts[:-1]
    is_kept = is_exemplar[matrix.column_rows]
    renumbered = is_exemplar.cumsum(dtype=np.int32) - 1
    narrowed = matrix._replace(
        row_starts=_starts(lengths[exemplars]),
        row_columns=matrix.row_columns[is_exemplar.repeat(lengths)],
        column_starts=_starts(is_kept)[matrix.column_starts],
        column_rows=renumbered[matrix.column_rows[is_kept]],
        measures=matrix.measures.take(exemplars, axis=1),
    )
    return Dependence(groups, exemplars, narrowed)


def _starts(lengths: NDArray) -> NDArray[np.int64]:
    starts = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=starts[1:])
    return starts
