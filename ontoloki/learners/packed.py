"""The rules of all folds as one table of conditions, and the rows that they match."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import compiled
from ontoloki.numeric.matrix import Clauses, Condition, Matrix
from ontoloki.numeric.slicing import has_flag

PackedRules = NDArray[np.float64]
"""One line a condition, in order of rule and clause, with these fields."""
RULE, CLAUSE, COLUMN, NEGATED, CUT = range(5)
FIELDS = 5
_ANY_ROW = NO_FLAG = -1


def pack(rules: Sequence[Clauses]) -> PackedRules:
    lines = [
        (index, number, *condition)
        for index, rule in enumerate(rules)
        for number, clause in enumerate(rule)
        for condition in clause or [Condition(_ANY_ROW)]
    ]
    return np.array(lines, dtype=np.float64).reshape(-1, FIELDS)


def unpack(packed: PackedRules, rule: int) -> Clauses:
    clauses: dict[float, tuple[Condition, ...]] = {}
    for _, number, column, negated, cut in packed[packed[:, RULE] == rule].tolist():
        test = () if column == _ANY_ROW else (Condition(int(column), bool(negated), cut + 0.0),)
        clauses[number] = clauses.get(number, ()) + test
    return tuple(clauses.values())


def truth_table(
    matrix: Matrix, conditions: Sequence[Condition], rows: NDArray[np.int32]
) -> NDArray[np.bool_]:
    """Conditions by these rows: which holds for which."""
    # A flag has few holders, and its negation many.
    plain = pack([tuple((each._replace(negated=False),) for each in conditions)])
    _, holders, starts, _ = match(matrix, plain, np.zeros(matrix.row_count, np.int8), 0)
    # Other rows land in one spare place at the end.
    places = np.full(matrix.row_count, len(rows), np.int32)
    places[rows] = np.arange(len(rows))
    table = np.zeros((len(conditions), len(rows) + 1), dtype=bool)
    table[np.repeat(np.arange(len(conditions)), np.diff(starts)), places[holders]] = True
    return table[:, :-1] ^ np.array([each.negated for each in conditions], dtype=bool)[:, None]


@compiled
def match(
    matrix: Matrix, packed: PackedRules, folds: NDArray[np.int8], whole: int
) -> tuple[NDArray[np.bool_], NDArray[np.int32], NDArray[np.int64], NDArray[np.int32]]:
    """Apply the rule of each fold to that fold's rows, and rule number `whole` to every row.

    Returns the held-out predictions, then the rows that each clause of rule `whole` matches, end
    to end, with the position at which each clause's rows start and the last one's end; and for
    each of those clauses the flag that is all that it asks for, or NO_FLAG.
    """
    flags = len(matrix.column_starts) - 1
    predicted = zeros(len(folds), np.bool_)
    matched, size = empty(len(folds), np.int32), 0
    starts, clauses = empty(len(packed) + 1, np.int64), 0
    lone_flags = empty(len(packed), np.int32)
    starts[0] = end = 0
    while end < len(packed):
        first = end
        rule, rarest, length = int(packed[first, RULE]), _ANY_ROW, len(folds)
        while (
            end < len(packed)
            and packed[end, RULE] == rule
            and packed[end, CLAUSE] == packed[first, CLAUSE]
        ):
            column = int(packed[end, COLUMN])
            if 0 <= column < flags and not packed[end, NEGATED]:
                holders = matrix.column_starts[column + 1] - matrix.column_starts[column]
                if holders <= length:
                    rarest, length = column, holders
            end += 1
        if rule == whole and size + length > len(matched):
            larger = empty(2 * (size + length), np.int32)
            for position in range(size):
                larger[position] = matched[position]
            matched = larger
        if rule != whole and rarest >= 0 and end == first + 1:
            for entry in range(matrix.column_starts[rarest], matrix.column_starts[rarest + 1]):
                holder = np.uint32(matrix.column_rows[np.uint64(entry)])
                predicted[holder] |= folds[holder] == rule
            continue
        for step in range(length):
            row = matrix.column_rows[matrix.column_starts[rarest] + step] if rarest >= 0 else step
            holds = rule == whole or folds[row] == rule
            line = first
            while holds and line < end:
                column = int(packed[line, COLUMN])
                present = column == rarest
                if column >= flags:
                    present = matrix.measures[column - flags, row] >= packed[line, CUT]
                elif not present:
                    present = has_flag(matrix, row, column)
                holds = present != (packed[line, NEGATED] != 0)
                line += 1
            if holds and rule == whole:
                matched[size] = row
                size += 1
            elif holds:
                predicted[row] = True
        if rule == whole:
            lone_flags[clauses] = rarest if end == first + 1 else NO_FLAG
            clauses += 1
            starts[clauses] = size
    return predicted, matched[:size], starts[: clauses + 1], lone_flags[:clauses]
