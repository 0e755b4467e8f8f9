import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import cohen_kappa_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from ontoloki.learners.covering.cuts import round_between
from ontoloki.learners.estimators import (
    CoveringClassifier,
    MajorityClassifier,
    OneRClassifier,
    TreeRuleClassifier,
)
from ontoloki.learners.packed import match, pack, unpack
from ontoloki.learners.registry import learner_named
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE, Condition, matrix_of
from ontoloki.numeric.problem import Problem, whole_sample


def random_table(seed, rows=600):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.random((rows, 8)) < 0.4, columns=list("abcdefgh")).astype(float)
    return table.assign(mass=random.integers(0, 100, rows))


def clauses_of(estimator):
    return {frozenset(map(str, clause)) for clause in estimator.rule_}


@parametrize_with_checks(
    [CoveringClassifier(), TreeRuleClassifier(), OneRClassifier(), MajorityClassifier()]
)
def test_scikit_learn_accepts_the_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("learner", [CoveringClassifier, TreeRuleClassifier])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("a == 1", [["a == 1"]]),
        ("a == 1 and b == 0", [["a == 1", "b == 0"]]),
        ("a == 1 and b == 1 or c == 1", [["a == 1", "b == 1"], ["c == 1"]]),
        ("a == 1 and (b == 1 or c == 1)", [["a == 1", "b == 1"], ["a == 1", "c == 1"]]),
        ("30 <= mass <= 59", [["mass >= 29.5", "mass <= 59.5"]]),
    ],
)
def test_a_planted_rule_comes_back_in_its_short_form(learner, query, expected):
    table = random_table(1)
    assert clauses_of(learner().fit(table, table.eval(query))) == set(map(frozenset, expected))


def test_conditions_that_only_work_in_pairs_are_found():
    table = random_table(2)
    found = CoveringClassifier().fit(table, table.a != table.b)
    assert clauses_of(found) == {frozenset({"a == 1", "b == 0"}), frozenset({"a == 0", "b == 1"})}


def test_wrong_labels_add_no_conditions():
    table = random_table(3)
    labels = table.eval("a == 1 and b == 1") ^ (np.random.default_rng(0).random(600) < 0.08)
    assert clauses_of(CoveringClassifier().fit(table, labels)) == {frozenset({"a == 1", "b == 1"})}


def test_one_near_miss_keeps_a_flag_that_every_member_has():
    rows = [(1, 1)] * 20 + [(1, 0)] + [(0, 1)] * 6 + [(0, 0)] * 53
    table = random_table(4, 80).drop(columns="mass")
    table[["a", "b"]] = rows
    found = CoveringClassifier().fit(table, table.eval("a == 1 and b == 1"))
    assert clauses_of(found) == {frozenset({"a == 1", "b == 1"})}


def test_a_few_wrong_members_that_share_a_flag_get_no_clause():
    table = pd.DataFrame({"a": [1] * 400 + [0] * 1600, "stray": [0] * 400 + [1] * 6 + [0] * 1594})
    found = CoveringClassifier().fit(table, table.a | table.stray)
    assert clauses_of(found) == {frozenset({"a == 1"})}


def test_small_families_beside_a_conjunction_each_get_a_clause():
    kinds = np.repeat(np.arange(12), [240, *[20] * 8, 500, 500, 600])
    table = np.eye(12)[kinds][:, :11]
    table[kinds == 0, 9:] = 1
    found = CoveringClassifier().fit(table[:, 1:], kinds < 9)
    families = {frozenset({f"x{column} == 1"}) for column in range(8)}
    assert clauses_of(found) == {frozenset({"x8 == 1", "x9 == 1"}), *families}


def test_a_class_is_told_by_what_it_has_rather_than_by_what_its_sibling_has():
    table = pd.DataFrame({"a": [1, 0, 0, 0], "b": [0, 1, 0, 0], "c": [0, 0, 1, 1]}).loc[
        [*range(4)] * 20
    ]
    found = CoveringClassifier().fit(table, table.c == 0)
    assert clauses_of(found) == {frozenset({"a == 1"}), frozenset({"b == 1"})}


def test_many_rare_flags_each_get_a_clause():
    flags = np.repeat(np.eye(100), 3, axis=0)
    labels = flags[:, :40].any(axis=1)
    assert clauses_of(CoveringClassifier().fit(csr_array(flags), labels)) == {
        frozenset({f"x{column} == 1"}) for column in range(40)
    }
    assert CoveringClassifier(min_support=4).fit(flags, labels).rule_ == []


def test_clauses_of_one_member_do_not_displace_a_pattern():
    table = random_table(5, 200)
    labels = table.eval("mass >= 60") ^ (np.random.default_rng(0).random(200) < 0.1)
    names = pd.DataFrame(np.eye(200), columns=[f"name{n}" for n in range(200)])
    found = CoveringClassifier(min_support=1).fit(table.join(names), labels)
    assert [test.feature for test in found.rule_[0]] == ["mass"]


@given(st.integers(0, 1000))
def test_oner_takes_the_flag_with_the_best_kappa(seed):
    table = random_table(seed, 120).drop(columns="mass")
    labels = table.eval("a == 1 and b == 1 or c == 1 and d == 1")
    best = max(cohen_kappa_score(labels, table[name] == 1) for name in table)
    predicted = OneRClassifier().fit(table, labels).predict(table)
    assert cohen_kappa_score(labels, predicted) == pytest.approx(best)


@pytest.mark.parametrize("name", ["rules", "tree", "oner", "sparse"])
@given(st.integers(0, 1000))
def test_a_learner_uses_columns_only_as_allowed(name, seed):
    random = np.random.default_rng(seed)
    flags, measures = random.random((150, 6)) < 0.5, random.normal(size=(2, 150))
    labels = (flags[:, 0] & ~flags[:, 1]) | (flags[:, 2] & (measures[0] < 0))
    allowed = random.choice([0, MAY_HOLD, MAY_HOLD | MAY_NEGATE], 8).astype(np.uint8)
    problem = Problem(matrix_of(csr_array(flags), measures), allowed, labels, 2)

    rule = unpack(learner_named(name)(problem, whole_sample(labels)), 0)

    assert all(
        allowed[test.column] & (MAY_NEGATE if test.negated else MAY_HOLD)
        for clause in rule
        for test in clause
    )


conditions = st.builds(Condition, st.integers(0, 6), st.booleans(), st.floats(-1, 1))


@given(st.lists(st.lists(st.lists(conditions, max_size=3), max_size=4), min_size=3, max_size=3))
def test_matching_agrees_with_dense_arithmetic(rules):
    random = np.random.default_rng(0)
    flags, measures = random.random((60, 5)) < 0.4, random.normal(size=(2, 60))
    measures[:, ::7] = np.nan
    folds = (np.arange(60) % 2).astype(np.int8)

    def rows_of(clause):
        holds = np.ones(60, dtype=bool)
        for column, negated, cut in clause:
            holds &= (flags[:, column] if column < 5 else measures[column - 5] >= cut) != negated
        return holds

    predicted, rows, starts, _ = match(matrix_of(csr_array(flags), measures), pack(rules), folds, 2)

    assert predicted.tolist() == [
        any(rows_of(clause)[row] for clause in rules[folds[row]]) for row in range(60)
    ]
    assert rows.tolist() == [row for clause in rules[2] for row in np.flatnonzero(rows_of(clause))]
    assert np.diff(starts).tolist() == [rows_of(clause).sum() for clause in rules[2]]


@given(st.floats(-1e12, 1e12), st.floats(-1e12, 1e12))
def test_a_cut_separates_its_two_neighbours(one, other):
    low, high = sorted((one, other))
    assert low == high or low < round_between(low, high) <= high


def test_cuts_are_round():
    gaps = [(37.2, 44.1), (0.291, 0.312), (-3.0, 5.0), (1995.0, 2004.0)]
    assert [round_between(*gap) for gap in gaps] == [40, 0.3, 0, 2000]
