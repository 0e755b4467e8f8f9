"""scikit-learn's decision tree, with its paths pruned into a rule as in C4.5rules.

The tree sees only the flags that bear most on the class, and one row for each distinct pattern
of them. That is the same problem at a fraction of the size.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from ontoloki.learners.covering.bits import has_place
from ontoloki.learners.covering.cuts import round_between
from ontoloki.learners.covering.excerpt import NO_ROW, excerpt_of
from ontoloki.learners.covering.layout import FAR, MEMBERS, empty_census, lay_out, recount
from ontoloki.learners.covering.pool import FIXED_CONDITIONS, build_pool, choose_flags, totals_of
from ontoloki.learners.covering.quality import break_even, evidence, expected_precision, kappa
from ontoloki.learners.packed import PackedRules, pack
from ontoloki.numeric.compiled import compiled, inlined
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE, Clauses, Condition
from ontoloki.numeric.problem import Problem, Samples

MOST_DEPTH = 20
LEAST_FLAGS = 48
CELLS = 100_000
"""The tree sees as many flags as fit in so many cells, which bounds its time; and at least 48."""
LEAST_GAIN = 0.002
"""In impurity for each member. Splits that gain less only make paths that are pruned again."""
CAUTION = 1.0
"""The m of a clause's m-estimate."""
LEAST_EVIDENCE = 3.5
"""Nats that a condition must contribute to stay in its clause."""

_HUGE = 1e30
"""Within the range of the 32-bit floats that the tree reads."""

_Floats = NDArray[np.float64]


def fit_tree(problem: Problem, samples: Samples) -> PackedRules:
    measures, mirrors = _distinct_measures(problem)
    flags_only = problem._replace(matrix=problem.matrix._replace(measures=measures[:0]))
    random = np.random.RandomState(0)
    start = random.get_state()
    rules: list[Clauses] = []
    with config_context(skip_parameter_validation=True):
        for index, members in enumerate(samples.bounds[:, 1].tolist()):
            flags, table, labels, weights = _compact(flags_only, samples.only(index), measures)
            if not table.shape[1]:
                rules.append(())
                continue
            random.set_state(start)
            # On labels of 0 and 1, squared error is Gini impurity, and skips the class checks.
            tree = DecisionTreeRegressor(
                max_depth=MOST_DEPTH,
                min_weight_fraction_leaf=min(0.5, (problem.min_support - 0.5) / weights.sum()),
                min_impurity_decrease=LEAST_GAIN * members / weights.sum(),
                random_state=random,
            )
            # A tree cannot look at a missing value, so it is told that the value is very low.
            filled = np.fmax(table, -_HUGE).clip(max=_HUGE).astype(np.float32)
            nodes = tree.fit(filled, labels, weights, check_input=False).tree_
            sides = [(Condition(column, True), Condition(column)) for column in flags.tolist()]
            sides += mirrors
            rules.append(_rule_of(nodes, sides, table, labels, weights, problem))
    return pack(rules)


def _distinct_measures(problem: Problem) -> tuple[_Floats, list[tuple[Condition, Condition]]]:
    """The measures to split on, each with the conditions for its low and its high side."""
    matrix = problem.matrix
    sides: dict[int, tuple[Condition, Condition]] = {}
    for measure in np.flatnonzero(problem.allowed[matrix.flag_count :]).tolist():
        column, values = matrix.flag_count + measure, matrix.measures[measure]
        if measure - 1 in sides and np.array_equal(values, -matrix.measures[measure - 1], True):
            sides[measure - 1] = Condition(column), Condition(column - 1)
        else:
            sides[measure] = Condition(column, True), Condition(column)
    return matrix.measures[list(sides)], list(sides.values())


@compiled
def _compact(
    problem: Problem, sample: Samples, measures: _Floats
) -> tuple[NDArray[np.int32], _Floats, _Floats, _Floats]:
    """The distinct flags worth a look, then the table, labels and weights of distinct rows."""
    count, totals = sample.bounds[0, 3] - sample.bounds[0, 0], totals_of(sample, 0)
    layout = lay_out(sample)
    excerpt = excerpt_of(problem, layout.rows)
    census, strata = empty_census(excerpt, layout), layout.strata[0]
    recount(excerpt, layout, strata, census)
    uses, most = np.empty((1, census.counts.shape[1]), np.uint8), max(LEAST_FLAGS, CELLS // count)
    choose_flags(excerpt, census, totals, float(problem.min_support), most, uses[0])
    pool = build_pool(excerpt, layout, uses)
    chosen, seen = [0][:0], {np.uint64(0)}
    for condition in range(FIXED_CONDITIONS, pool.first_cut):
        digest, bits = np.uint64(1), pool.bits[:, condition]
        for word in range(len(bits)):
            if pool.negated[condition]:
                bits[word] = ~bits[word]
            digest = _mixed(digest, bits[word])
        if digest not in seen:
            seen.add(digest)
            chosen.append(condition)

    table = np.empty((count, len(chosen) + len(measures)))
    labels, weights = np.zeros(count), np.zeros(count)
    lines = {np.uint64(0): 0}
    lines.clear()
    for place, row in enumerate(layout.rows):
        if row == NO_ROW:
            continue
        line, is_member = len(lines), has_place(strata[MEMBERS], place)
        digest = np.uint64(place + 1 if len(measures) else 1 + is_member)
        for slot, condition in enumerate(chosen):
            bit = pool.bits[place >> 6, condition] >> np.uint64(place & 63) & np.uint64(1)
            table[line, slot] = bit
            if bit:
                digest = _mixed(digest, np.uint64(slot) << np.uint64(32))
        for measure in range(len(measures)):
            table[line, len(chosen) + measure] = measures[measure, row]
        line = lines.setdefault(digest, line)
        weight = totals.far_weight if has_place(strata[FAR], place) else totals.near_weight
        labels[line] = is_member
        weights[line] += 1.0 if is_member else weight
    flags = np.array([excerpt.columns[pool.columns[condition]] for condition in chosen], np.int32)
    return flags, table[: len(lines)], labels[: len(lines)], weights[: len(lines)]


@inlined
def _mixed(digest: np.uint64, word: np.uint64) -> np.uint64:
    digest = (digest ^ word) * np.uint64(0x9E3779B97F4A7C15)
    digest = (digest ^ digest >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return digest ^ digest >> np.uint64(32)


def _rule_of(
    nodes: Any,
    sides: list[tuple[Condition, Condition]],
    table: _Floats,
    labels: _Floats,
    weights: _Floats,
    problem: Problem,
) -> Clauses:
    """The paths to leaves that are rich in members, pruned, while they raise expected kappa."""
    members = float(labels @ weights)
    others = float(weights.sum()) - members
    share = members / (members + others)
    left, right = nodes.children_left.tolist(), nodes.children_right.tolist()
    splits, richness = nodes.feature.tolist(), nodes.value.ravel().tolist()

    # Each node but the root gets the test that leads to it, and the rows that pass that test.
    tests = [Condition(0)] * len(left)
    passing = np.empty((len(left), len(table)), dtype=bool)
    paths: list[list[int]] = [[] for _ in left]
    for node, split in enumerate(splits):
        if left[node] < 0:
            continue
        values, (low, high) = table[:, split], sides[split]
        cut = 0.5
        if high.column >= problem.matrix.flag_count:
            above = values.astype(np.float32) > nodes.threshold[node]
            below = np.fmax.reduce(values[~above], initial=-math.inf)
            cut = round_between(below, values[above].min())
            low, high = low._replace(cut=cut if low.negated else -cut), high._replace(cut=cut)
        passing[right[node]] = values >= cut
        passing[left[node]] = ~passing[right[node]] if low.negated else values <= cut
        for child, test in ((left[node], low), (right[node], high)):
            allowed = problem.allowed[test.column] & (MAY_NEGATE if test.negated else MAY_HOLD)
            tests[child], paths[child] = test, paths[node] + [child] * bool(allowed)

    pruned = [
        _prune_path(np.array(paths[leaf]), passing, labels, weights)
        for leaf in range(len(left))
        if left[leaf] < 0 and richness[leaf] > share and paths[leaf]
    ]
    pruned.sort(key=lambda path: -expected_precision(path[2], path[3], share, CAUTION))
    clauses, hits, false_hits, open_weights = [], 0.0, 0.0, weights.copy()
    for path, rows, _, _ in pruned:
        matched = open_weights * rows
        new_members, new_rows = float(matched @ labels), float(matched.sum())
        precision = expected_precision(new_members, new_rows - new_members, share, CAUTION)
        floor = break_even(kappa(hits, false_hits, members, others), share)
        if len(path) and new_members >= problem.min_support and precision > floor:
            clauses.append(tuple(tests[node] for node in path))
            hits, false_hits = hits + new_rows * precision, false_hits + new_rows * (1 - precision)
            open_weights -= matched
    return tuple(clauses)


@compiled
def _prune_path(
    path: NDArray[np.int64], passing: NDArray[np.bool_], labels: _Floats, weights: _Floats
) -> tuple[NDArray[np.int64], NDArray[np.bool_], float, float]:
    """Drop the weakest test until one is left or each earns its place, and count matches."""
    failures = np.zeros(len(labels), np.int64)
    for node in path:
        for row in range(len(labels)):
            failures[row] += not passing[node, row]
    length = len(path)
    while True:
        hits = false_hits = 0.0
        for row in range(len(labels)):
            if not failures[row]:
                hits += weights[row] * labels[row]
                false_hits += weights[row] * (1 - labels[row])
        weakest, least = -1, LEAST_EVIDENCE
        for step in range(length):
            members, others = hits, false_hits
            for row in range(len(labels)):
                if failures[row] == 1 and not passing[path[step], row]:
                    members += weights[row] * labels[row]
                    others += weights[row] * (1 - labels[row])
            strength = evidence(hits, false_hits, members, others)
            if strength < least:
                weakest, least = step, strength
        if weakest < 0 or length == 1:
            return path[:length], failures == 0, hits, false_hits
        for row in range(len(labels)):
            failures[row] -= not passing[path[weakest], row]
        length -= 1
        for step in range(weakest, length):
            path[step] = path[step + 1]
