import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from ontoloki.learners.packed import unpack
from ontoloki.learners.registry import learner_named
from ontoloki.negatives.sampler import draw_samples
from ontoloki.numeric.matrix import matrix_of
from ontoloki.numeric.problem import Problem
from ontoloki.scoring.folds import split_of, training_samples


def split(problem, sampler, most_folds, similarity=None):
    dealt = split_of(problem, None, most_folds)
    return dealt.folds, training_samples(dealt, sampler, similarity)


def rare_class(seed, rows=4000):
    """Members have flags 0 and 1, and near misses have one of the two."""
    random = np.random.default_rng(seed)
    flags = random.random((rows, 12)) < np.array([0.04, 0.04, *[0.2] * 10])
    flags[random.choice(rows, 30, replace=False), :2] = True
    matrix = matrix_of(csr_array(flags), random.normal(size=(1, rows)))
    return flags, Problem(matrix, np.full(13, 3, np.uint8), flags[:, 0] & flags[:, 1], 2)


def many_families(seed, rows=3000):
    """Rare flags, of which the first forty and one pair of common ones mark the members."""
    random = np.random.default_rng(seed)
    flags = random.random((rows, 404)) < np.array([*[0.002] * 400, *[0.25] * 4])
    labels = flags[:, :40].any(axis=1) | (flags[:, 400] & flags[:, 401] & bool(seed % 2))
    matrix = matrix_of(csr_array(flags), random.normal(size=(1, rows)))
    return Problem(matrix, np.full(405, 3, np.uint8), labels ^ (random.random(rows) < 0.01), 2)


def by_row_number(members, candidates):
    return candidates.astype(float)


@pytest.mark.parametrize(
    ("sampler", "similarity"),
    [("nearest", None), ("random", None), ("all", None), ("nearest", by_row_number)],
)
@given(st.integers(0, 1000))
def test_a_sample_stands_for_its_training_rows_and_holds_no_test_row(sampler, similarity, seed):
    _, problem = rare_class(seed)
    folds, samples = split(problem, sampler, 10, similarity)

    assert np.ptp(np.bincount(folds[problem.is_member])) <= 1
    assert len(samples.unpacked()) == 11
    for fold, sample in enumerate(samples.unpacked()):
        labels = problem.is_member[sample.rows]
        assert fold not in folds[sample.rows]
        assert len(np.unique(sample.rows)) == len(sample.rows)
        assert labels.tolist() == [place < sample.members for place in range(len(labels))]
        assert sample.weights().sum() == pytest.approx(np.count_nonzero(folds != fold))


def test_the_nearest_sampler_takes_the_near_misses_and_the_random_one_does_not():
    flags, problem = rare_class(0)
    near_misses = set(np.flatnonzero(flags[:, 0] ^ flags[:, 1]))

    def taken(sampler):
        return near_misses & set(split(problem, sampler, 10)[1].unpacked()[-1].rows)

    assert taken("nearest") == near_misses
    assert len(taken("random")) < len(near_misses) / 3


@pytest.mark.parametrize("learner", ["rules", "tree", "oner", "sparse"])
def test_a_folds_rule_does_not_depend_on_the_labels_of_its_test_rows(learner):
    _, problem = rare_class(1)
    noisy = problem.is_member ^ (np.random.default_rng(0).random(4000) < 0.005)
    folds, _ = split(problem._replace(is_member=noisy), "nearest", 10)

    def first_rule(labels):
        relabelled = problem._replace(is_member=labels)
        samples = draw_samples(relabelled, folds, 10, True, True)
        return unpack(learner_named(learner)(relabelled, samples), 0)

    assert first_rule(noisy)
    assert first_rule(noisy) == first_rule(noisy ^ (folds == 0))


@pytest.mark.parametrize("learner", ["rules", "oner"])
@given(st.integers(0, 1000))
def test_folds_that_share_their_work_get_the_rules_that_they_would_alone(learner, seed):
    problem, fit = many_families(seed), learner_named(learner)
    _, samples = split(problem, "nearest", 10)

    together = fit(problem, samples)

    for fold in range(11):
        assert unpack(together, fold) == unpack(fit(problem, samples.only(fold)), 0) != ()


@given(st.integers(0, 1000))
def test_narrow_clauses_do_not_depend_on_the_labels_of_test_rows(seed):
    problem = many_families(seed)
    folds, samples = split(problem, "nearest", 10)
    flipped = problem._replace(is_member=problem.is_member ^ (folds == 3))

    rule = unpack(learner_named("rules")(problem, samples), 3)

    assert len(rule) > 10
    assert rule == unpack(
        learner_named("rules")(flipped, draw_samples(flipped, folds, 10, True, True)), 3
    )


def test_a_flag_whose_other_holders_were_not_drawn_gets_no_clause():
    flags = np.zeros((5000, 21), dtype=bool)
    flags[:60, :20] = np.repeat(np.eye(20, dtype=bool), 3, axis=0)
    flags[60:63, 20] = flags[-50:, 20] = True
    matrix = matrix_of(csr_array(flags), np.empty((0, 5000)))
    problem = Problem(matrix, np.ones(21, np.uint8), np.arange(5000) < 63, 2)
    _, samples = split(problem, "random", 10)

    rule = unpack(learner_named("rules")(problem, samples), 10)

    assert samples.rows.max() < 4950
    assert {test.column for (test,) in rule} == set(range(20))
