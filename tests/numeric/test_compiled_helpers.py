import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from ontoloki.learners.covering.bits import at_least, ones
from ontoloki.numeric.matrix import Matrix, matrix_of
from ontoloki.numeric.slicing import count_flags, select
from ontoloki.numeric.sorting import sort_falling

seeds = st.integers(0, 10_000)


@numba.njit
def compare(values, word, cut):
    bits = at_least(values, word, cut)
    return bits, ones(bits)


@given(seeds, st.integers(0, 300))
def test_sorting_is_pythons_stable_sort(seed, size):
    keys = np.random.default_rng(seed).choice([-np.inf, -1.5, 0, 0.25, 3, np.inf], 2 * size)
    items, expected = np.arange(2 * size, dtype=np.int32), keys[:size].tolist()

    sort_falling(keys, items, size)

    assert items[:size].tolist() == sorted(range(size), key=expected.__getitem__, reverse=True)
    assert keys[:size].tolist() == sorted(expected, reverse=True)


@given(seeds, st.integers(0, 2))
def test_a_word_has_a_bit_for_each_value_that_reaches_the_cut(seed, word):
    values = np.random.default_rng(seed).choice([-np.inf, 0.5, 1, 2], 192)
    reaching = np.flatnonzero(values[64 * word : 64 * word + 64] >= 1)

    expected = sum(1 << bit for bit in reaching.tolist())
    assert compare(values, word, 1.0) == (expected, len(reaching))
    assert (at_least(values, word, 1.0), ones(np.uint64(expected))) == (expected, len(reaching))


@given(seeds, st.integers(0, 40), st.integers(1, 3))
def test_selecting_rows_agrees_with_scipy(seed, count, least):
    random = np.random.default_rng(seed)
    dense = random.random((40, 90)) < random.choice([0, 0.05, 0.5, 1], 90)
    table, rows = csr_array(dense), random.permutation(40)[:count].astype(np.int32)
    holders = dense[rows].sum(axis=0)
    kept, none = np.flatnonzero((holders >= least) & (holders < count)), np.empty((0, count))

    starts, slots = table.indptr.astype(np.int64), np.zeros(90, np.int32)
    flags, columns = select(starts, table.indices, rows, least, slots)

    assert columns.tolist() == kept.tolist()
    expected = matrix_of(csr_array(dense[rows][:, kept]), none)
    assert [part.tolist() for part in flags] == [part.tolist() for part in expected[:4]]
    odd = np.arange(1, count, 2, dtype=np.int32)
    assert count_flags(Matrix(*flags, none), odd).tolist() == dense[rows[odd]].sum(0)[kept].tolist()
