import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import ontoloki
from ontoloki.learners.packed import unpack
from ontoloki.learners.sparse import fit_sparse, weighted_conditions
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE, Condition, matrix_of
from ontoloki.numeric.problem import Problem, whole_sample
from ontoloki.synthetic.scramble import shuffle

FLAGS = np.random.default_rng(0).random((600, 30)) < 0.3


def problem_of(is_member, allowed=MAY_HOLD | MAY_NEGATE, measures=None):
    measures = np.empty((0, len(FLAGS))) if measures is None else measures
    allowed = np.broadcast_to(allowed, FLAGS.shape[1] + len(measures)).astype(np.uint8)
    return Problem(matrix_of(csr_array(FLAGS), measures), allowed, is_member, 2)


def rule_of(problem):
    return set(map(frozenset, unpack(fit_sparse(problem, whole_sample(problem.is_member)), 0)))


def clauses(*columns):
    return {frozenset(Condition(abs(c), c < 0) for c in clause) for clause in columns}


@pytest.mark.parametrize(
    ("is_member", "expected"),
    [
        (FLAGS[:, 1], clauses([1])),
        (FLAGS[:, 1] | FLAGS[:, 2], clauses([1], [2])),
        (FLAGS[:, 1] & ~FLAGS[:, 2], clauses([1, -2])),
        (FLAGS[:, 1:4].sum(axis=1) >= 2, clauses([1, 2], [1, 3], [2, 3])),
    ],
    ids=["one", "or", "and not", "two of three"],
)
def test_a_threshold_rule_is_recovered(is_member, expected):
    assert rule_of(problem_of(is_member)) == expected


def test_a_measure_is_cut_in_the_gap():
    values = np.arange(600.0) % 100
    values[::7] = np.nan

    problem = problem_of(values >= 70, MAY_HOLD, np.array([values, -values]))

    assert rule_of(problem) == {frozenset([Condition(30, False, 69.5)])}


def test_the_weights_are_those_of_the_planted_features():
    chance = 0.55 * FLAGS[:, 4] + 0.45 * FLAGS[:, 9]
    problem = problem_of(np.random.default_rng(1).random(600) < chance)

    found = weighted_conditions(problem, whole_sample(problem.is_member).unpacked()[0])

    assert found == [
        (Condition(4), pytest.approx(0.55, abs=0.08)),
        (Condition(9), pytest.approx(0.45, abs=0.08)),
    ]


@given(st.lists(st.integers(0, 3), min_size=30, max_size=30))
def test_masked_conditions_never_appear(allowed):
    problem = problem_of((FLAGS[:, 0] & ~FLAGS[:, 1]) | (FLAGS[:, 2] & ~FLAGS[:, 3]), allowed)

    for clause in rule_of(problem):
        assert all(allowed[c.column] & (MAY_NEGATE if c.negated else MAY_HOLD) for c in clause)


def test_planted_classes_score_high_and_shuffled_ones_zero():
    kb = ontoloki.synth().knowledge_base()

    planted = ontoloki.evaluate(kb, learner="sparse")

    assert planted.summary.score > 0.9
    assert all(result.weights[0][0] in result.rule for result in planted.scored)
    shuffled = [ontoloki.evaluate(shuffle(kb, seed), learner="sparse") for seed in range(3)]
    assert abs(np.mean([results.summary.score for results in shuffled])) < 0.04
