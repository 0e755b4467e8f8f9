"""Choose the non-members that a class is hardest to tell apart from.

Sampling sees one training fold, never the test rows. Rows come in the order of a seeded hash, so
the first few of any kind are a random sample of that kind.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import compiled, inner
from ontoloki.numeric.matrix import MAY_HOLD
from ontoloki.numeric.problem import Problem, Samples
from ontoloki.numeric.slicing import count_flags
from ontoloki.numeric.sorting import sort_falling

MOST_MEMBERS = 1500
LEAST_NEAR = 450
LEAST_RANDOM = 150
CANDIDATES_PER_NEIGHBOUR = 8
GRADES = 512
TYPICAL_LIFT = 2.0
"""A flag is typical of the members if it is this many times as common among them."""


@inner
def _nearest(
    problem: Problem,
    members: NDArray[np.int32],
    folds: NDArray[np.int8],
    fold: int,
    is_open: NDArray[np.bool_],
    out: NDArray[np.int32],
) -> int:
    """Fill `out` with open rows that are like the members, close them, and return their number.

    Candidates are the holders of the flags that are most typical of the members. They are ranked
    by Jaccard similarity to the members' profile, in which a flag counts by its share of them.
    """
    matrix = problem.matrix
    flags = len(matrix.column_starts) - 1
    hits, profile = count_flags(matrix, members), zeros(flags, np.float64)
    keys, columns, size = empty(2 * flags, np.float64), empty(2 * flags, np.int32), 0
    profile_size, reach = 0.0, 0
    for column in range(flags):
        if hits[column] >= problem.min_support and problem.allowed[column] & MAY_HOLD:
            profile[column] = hits[column] / len(members)
            holders = matrix.column_starts[column + 1] - matrix.column_starts[column]
            keys[size], columns[size] = profile[column] * len(is_open) / holders, column
            reach += holders * (keys[size] > TYPICAL_LIFT)
            size += keys[size] > TYPICAL_LIFT
            profile_size += profile[column]

    room = min(len(folds), CANDIDATES_PER_NEIGHBOUR * len(out))
    if room < min(reach, len(folds)):
        sort_falling(keys, columns, size)
    candidates, found = empty(room, np.int32), 0
    for position in range(size):
        column = columns[position]
        for entry in range(matrix.column_starts[column], matrix.column_starts[column + 1]):
            if found == room:
                break
            row = np.uint32(matrix.column_rows[np.uint64(entry)])
            is_new = is_open[row] & (folds[row] != fold)
            is_open[row] ^= is_new
            candidates[np.uint64(found)] = row
            found += is_new

    # Similarities are graded and not sorted, since the order of those that are taken is of no use.
    grades, tallies = zeros(found, np.int32), zeros(GRADES + 1, np.int32)
    for position in range(found if found > len(out) else 0):
        row, shared, own = candidates[position], 0.0, 0
        for entry in range(matrix.row_starts[row], matrix.row_starts[row + 1]):
            held = np.uint32(matrix.row_columns[np.uint64(entry)])
            shared += profile[held]
            own += problem.allowed[held] & MAY_HOLD
        grades[position] = GRADES * math.sqrt(shared / (own + profile_size - shared))
        tallies[grades[position]] += 1
    least, left, taken = GRADES if found > len(out) else 0, len(out), 0
    while least and tallies[least] < left:
        left, least = left - tallies[least], least - 1
    for position in range(found):
        left -= grades[position] == least
        if grades[position] > least or (grades[position] == least and left >= 0):
            out[taken] = candidates[position]
            taken += 1
        else:
            is_open[candidates[position]] = True
    return taken


@compiled
def draw_samples(
    problem: Problem, folds: NDArray[np.int8], fold_count: int, nearest: bool, bounded: bool
) -> Samples:
    """One sample for each fold, without that fold's rows, and one for the whole context."""
    is_member, rows_in_all = problem.is_member, len(folds)
    held_out = zeros(2 * fold_count + 2, np.int32)
    all_members, member_count = empty(rows_in_all, np.int32), 0
    is_open = empty(rows_in_all, np.bool_)
    for row in range(rows_in_all):
        held_out[np.uint32(2 * np.int64(folds[row]) + is_member[row])] += 1
        all_members[member_count] = row
        member_count += is_member[row]
        is_open[row] = not is_member[row]

    most_members = min(member_count, MOST_MEMBERS) if bounded else member_count
    most_near, most_far = (
        max(LEAST_NEAR, 3 * most_members // 2),
        max(LEAST_RANDOM, most_members // 2),
    )
    most_rows = min(rows_in_all, most_members + most_near + most_far) if bounded else rows_in_all
    rows, end = empty((fold_count + 1) * most_rows, np.int32), 0
    bounds = empty((fold_count + 1, 4), np.int64)
    weights = empty((fold_count + 1, 2), np.float64)
    for fold in range(fold_count + 1):
        members, others = member_count - held_out[2 * fold + 1], rows_in_all - member_count
        others -= held_out[2 * fold]
        start = end
        for row in all_members[:member_count]:
            if end - start == most_members:
                break
            rows[np.uint64(end)] = row
            end += folds[np.uint32(row)] != fold
        taken = end - start
        near_room, far_room = max(LEAST_NEAR, 3 * taken // 2), max(LEAST_RANDOM, taken // 2)
        near, far = 0, others
        if bounded and others > near_room + far_room:
            far = near_room + far_room
            if nearest:
                out = rows[end : end + near_room]
                near = _nearest(problem, rows[start:end], folds, fold, is_open, out)
                far -= near
        end += near
        row, wanted = 0, end + far
        while end < wanted:
            rows[np.uint64(end)] = row
            end += is_open[np.uint64(row)] & (folds[np.uint64(row)] != fold)
            row += 1
        for row in rows[start + taken : start + taken + near]:
            is_open[row] = True
        bounds[fold, 0], bounds[fold, 1], bounds[fold, 2], bounds[fold, 3] = start, taken, near, end
        weights[fold, 0] = taken / members
        weights[fold, 1] = taken / members * (others - near) / far
    return Samples(rows[:end], bounds, weights, folds)
