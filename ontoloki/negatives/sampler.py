"""Choose the non-members that a class is hardest to tell apart from.

Sampling sees one training fold, never the test rows. Rows come in the order of a seeded hash, so
the first few of any kind are a random sample of that kind.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import borrowing, compiled, inner
from ontoloki.numeric.matrix import MAY_HOLD, Matrix
from ontoloki.numeric.problem import Problem, Samples
from ontoloki.numeric.slicing import BLOCK, count_flags, has_any
from ontoloki.numeric.sorting import sort_falling

MOST_MEMBERS = 1500
LEAST_NEAR = 450
LEAST_RANDOM = 150
CANDIDATES_PER_NEIGHBOUR = 3
GRADES = 512
TYPICAL_LIFT = 2.0
"""A flag is typical of the members if it is this many times as common among them."""


class _Profile(NamedTuple):
    """The flags of the members in one sample. It is moved from each sample to the next."""

    is_counted: NDArray[np.bool_]
    """For each member."""
    hits: NDArray[np.int32]
    shares: NDArray[np.float64]
    """For each flag."""
    shared: NDArray[np.int32]
    """The flags that enough members have in some sample, in order."""


@inner
def _profile_of(problem: Problem, members: NDArray[np.int32]) -> _Profile:
    """With all of these counted."""
    hits = count_flags(problem.matrix, members)
    shared, size = empty(len(hits) + 1, np.int32), 0
    for column in range(len(hits) if len(members) else 0):
        if hits[column] >= problem.min_support and problem.allowed[column] & MAY_HOLD:
            shared[size] = column
            size += 1
    is_counted = empty(len(members), np.bool_)
    is_counted[:] = True
    return _Profile(is_counted, hits, zeros(len(hits), np.float64), shared[:size])


@borrowing
def _move_to(
    matrix: Matrix, profile: _Profile, members: NDArray[np.int32], drawn: NDArray[np.int32]
) -> None:
    """Count only those of the members that were drawn, which are in the same order."""
    taken = 0
    for position, row in enumerate(members):
        is_drawn = taken < len(drawn) and drawn[taken] == row
        taken += is_drawn
        if is_drawn != profile.is_counted[position]:
            profile.is_counted[position] = is_drawn
            for entry in range(matrix.row_starts[row], matrix.row_starts[row + 1]):
                profile.hits[np.uint32(matrix.row_columns[np.uint64(entry)])] += 2 * is_drawn - 1


@inner
def _nearest(
    problem: Problem,
    profile: _Profile,
    members: int,
    folds: NDArray[np.int8],
    fold: int,
    is_open: NDArray[np.bool_],
    out: NDArray[np.int32],
) -> int:
    """Fill `out` with open rows that are like the members, close them, and return their number.

    Candidates are the holders of the flags that are most typical of the members. They are ranked
    by Jaccard similarity to the members' profile, in which a flag counts by its share of them.
    """
    matrix, shares, flags = problem.matrix, profile.shares, len(profile.shared)
    keys, columns, size = empty(2 * flags, np.float64), empty(2 * flags, np.int32), 0
    profile_size, reach = 0.0, 0
    for column in profile.shared:
        hits = profile.hits[column]
        shares[column] = share = (hits >= problem.min_support) * hits / members
        holders = matrix.column_starts[column + 1] - matrix.column_starts[column]
        keys[size], columns[size] = share * len(is_open) / max(holders, 1), column
        reach += holders * (keys[size] > TYPICAL_LIFT)
        size += keys[size] > TYPICAL_LIFT
        profile_size += share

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
            shared += shares[held]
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
    all_members, member_count = empty(rows_in_all, np.int32), 0
    is_open = empty(rows_in_all, np.bool_)
    for row in range(rows_in_all):
        is_open[row] = not is_member[row]
    for first in range(0, rows_in_all, BLOCK):
        block = is_member[first : first + BLOCK]
        for row in range(len(block) if has_any(block) else 0):
            all_members[member_count] = first + row
            member_count += block[row]
    all_members = all_members[:member_count]

    most_members = min(member_count, MOST_MEMBERS) if bounded else member_count
    most_near, most_far = max(LEAST_NEAR, most_members), max(LEAST_RANDOM, most_members // 2)
    most_rows = min(rows_in_all, most_members + most_near + most_far) if bounded else rows_in_all
    rows, end = empty((fold_count + 1) * most_rows, np.int32), 0
    bounds = empty((fold_count + 1, 4), np.int64)
    weights = empty((fold_count + 1, 2), np.float64)
    is_sampled = bounded and nearest and rows_in_all - member_count > LEAST_NEAR + LEAST_RANDOM
    profile = _profile_of(problem, all_members[: member_count * is_sampled])
    for fold in range(fold_count + 1):
        start, members, training = end, 0, np.int32(0)
        for row in range(rows_in_all):
            training = np.int32(training + (folds[row] != np.int8(fold)))
        for row in all_members:
            if members < most_members:
                rows[np.uint64(start + members)] = row
            members += folds[np.uint32(row)] != fold
        taken, others = min(members, most_members), int(training) - members
        end += taken
        near_room, far_room = max(LEAST_NEAR, taken), max(LEAST_RANDOM, taken // 2)
        near, far = 0, others
        if bounded and others > near_room + far_room:
            far = near_room + far_room
            if nearest:
                out = rows[end : end + near_room]
                _move_to(problem.matrix, profile, all_members, rows[start:end])
                near = _nearest(problem, profile, taken, folds, fold, is_open, out)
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
