"""The rows that contradict a rule, and what their flags say, in compiled code.

Every rate leaves out the row that it is about, so that no membership vouches for itself.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.compiled import compiled, variable
from ontoloki.numeric.problem import Problem
from ontoloki.numeric.slicing import count_flags, has_flag
from ontoloki.numeric.sorting import sort_falling
from ontoloki.scoring.rules import END, MEMBERS, START, ClauseRows

Floats = NDArray[np.float64]
_Numbers = NDArray[np.int32]

_FEWEST_FOR_HALLMARKS = 10
_NEARLY_ALL = 0.9
_MOST_HALLMARKS = 8


@compiled
def exceptions_to(
    problem: Problem, predicted: NDArray[np.bool_], clauses: ClauseRows, merits: Floats
) -> tuple[_Numbers, _Numbers]:
    """The rows that both the rule and its held-out twin get wrong, and the best clause of each.

    That is -1 for a member, which meets none.
    """
    met = np.full(len(predicted), -1, np.int32)
    for clause in range(len(merits)):
        for entry in range(clauses.table[clause, START], clauses.table[clause, END]):
            row = clauses.rows[entry]
            if met[row] < 0 or merits[clause] >= merits[met[row]]:
                met[row] = clause
    rows, count = np.empty(len(met), np.int32), 0
    for row, is_member in enumerate(problem.is_member):
        rows[count], met[count] = row, met[row]
        count += (predicted[row] != is_member) & ((met[row] >= 0) != is_member)
    return rows[:count], met[:count]


@compiled
def extreme_odds(
    problem: Problem, members: _Numbers, rows: _Numbers, prior_members: float, prior_others: float
) -> Floats:
    """For each row, the best and the worst odds of membership among the holders of its flags.

    Flags overlap heavily, so a sum over all of them would count one fact many times.
    """
    matrix, odds = problem.matrix, np.empty((2, len(rows)))
    counts = count_flags(matrix, members)
    for position, row in enumerate(rows):
        best = worst = prior_members / prior_others
        for entry in range(matrix.row_starts[row], matrix.row_starts[row + 1]):
            column = matrix.row_columns[entry]
            if problem.allowed[column]:
                inside = counts[column] - problem.is_member[row]
                holders = matrix.column_starts[column + 1] - matrix.column_starts[column] - 1
                own = (inside + prior_members) / (holders - inside + prior_others)
                best, worst = max(best, own), min(worst, own)
        odds[0, position], odds[1, position] = best, worst
    return odds


@compiled
def hallmarks_lacked(
    problem: Problem, clauses: ClauseRows, broad: int, rows: _Numbers, met: _Numbers
) -> Floats:
    """For each row that meets one of the `broad` first clauses, the log of how rare its gap is.

    That is among the members that meet the clause, as against the rest of the context.
    A rule leaves out a condition that would exclude only a row or two, and these are those rows.
    """
    matrix, lacking = problem.matrix, np.zeros(len(rows))
    for clause in range(min(broad, len(clauses.table))):
        size, meeting = clauses.table[clause, MEMBERS], 0
        for best in met:
            meeting += best == clause
        if size < _FEWEST_FOR_HALLMARKS or not meeting:
            continue
        members, found = np.empty(size + 1, np.int32), 0
        for entry in range(clauses.table[clause, START], clauses.table[clause, END]):
            members[found] = clauses.rows[entry]
            found += problem.is_member[members[found]]
        counts, rest = count_flags(matrix, members[:size]), len(problem.is_member) - size
        keys, columns = np.empty(2 * len(counts)), np.empty(2 * len(counts), np.int32)
        found = variable(0)
        for column, count in enumerate(counts):
            if count >= _NEARLY_ALL * size and problem.allowed[column]:
                holders = matrix.column_starts[column + 1] - matrix.column_starts[column]
                rarity = (rest - holders + count + 1) / rest * size / (size - count + 1)
                keys[found], columns[found] = math.log(rarity), column
                found += rarity > 1
        sort_falling(keys, columns, found)
        for position, row in enumerate(rows):
            for rank in range(min(found, _MOST_HALLMARKS) if met[position] == clause else 0):
                if not has_flag(matrix, variable(row), variable(columns[rank])):
                    lacking[position] = -keys[rank]
                    break
    return lacking
