"""The compiled counts, against the same worked out plainly with the instance taken away."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics.pairwise import cosine_similarity

from ontoloki.prediction import signs
from ontoloki.prediction.boosting import boost
from ontoloki.prediction.reference import Reference
from ontoloki.prediction.traits import Word

ROWS, TRAITS = 60, 12
ANCESTORS = csr_array(np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1]], bool))


def world(seed):
    random = np.random.default_rng(seed)
    classes = random.permutation(np.arange(ROWS) % 3 + 1)
    return random.random((ROWS, TRAITS)) < 0.3, np.eye(4, dtype=bool)[classes]


def reference_of(held, asserted):
    return Reference(
        rows=np.arange(len(held), dtype=np.int32),
        traits=[Word(str(n)) for n in range(TRAITS)],
        matrix=csr_array(held),
        asserted=csr_array(asserted),
        ancestors=ANCESTORS,
    )


def signs_of(reference, held, asserted, own):
    own, matrix = np.array([own], np.int32), csr_array(held[None])
    near = reference.neighbours(matrix, own)
    classes = np.arange(4, dtype=np.int32)
    (pairs,) = reference.pairs(matrix, csr_array(asserted[None]), own, near, classes, sample=1)
    return pairs.signs[:, np.argsort(pairs.class_)]


@given(st.integers(0, 1000))
def test_an_instance_is_counted_as_if_it_had_never_been_seen(seed):
    held, asserted = world(seed)
    counted = [signs.PRIOR, signs.SIZE, signs.BEST_WORD, signs.WORD_ODDS, signs.NEAR_ODDS]

    left_out = signs_of(reference_of(held, asserted), held[0], asserted[0], 0)
    never_seen = signs_of(reference_of(held[1:], asserted[1:]), held[0], asserted[0], -1)

    assert np.allclose(left_out[counted], never_seen[counted], rtol=1e-5)
    members = (asserted @ ANCESTORS)[1:].astype(int)
    rates = members.T @ held[1:, held[0]] / (held[1:, held[0]].sum(axis=0) + 1)
    assert np.allclose(left_out[signs.BEST_WORD], rates.max(axis=1, initial=0))


@given(st.integers(0, 1000))
def test_the_neighbours_are_those_of_greatest_cosine(seed):
    held, asserted = world(seed)
    reference = reference_of(held, asserted)
    cosines = cosine_similarity(held * reference.weights)
    np.fill_diagonal(cosines, 0)

    found = reference.neighbours(reference.matrix, reference.rows)

    assert np.allclose(found.similarity, -np.sort(-cosines)[:, :10], atol=1e-6)


def test_trees_learn_what_a_sum_cannot_and_leave_noise_alone():
    random = np.random.default_rng(0)
    grades, ones = random.integers(0, 64, (3, 2000), dtype=np.uint8), np.ones(2000)
    corner, log_odds = (grades[0] > 20) & (grades[1] < 40), np.zeros(2000, np.float32)

    boost(grades, corner, ones, 0 * ones).correct(grades, log_odds)

    assert ((log_odds > 0) == corner).all()
    assert len(boost(grades, random.random(2000) < 0.5, ones, 0 * ones).cuts) <= 1
