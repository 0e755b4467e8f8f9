from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from ontoloki.kb.relations import (
    TooLargeError,
    handed_down,
    product,
    reflexive_closure,
    relation,
    transitive_closure,
)

SIZE = 9
edges = st.lists(st.tuples(st.integers(0, SIZE - 1), st.integers(0, SIZE - 1)), max_size=20)


def matrix(pairs):
    return relation([a for a, _ in pairs], [b for _, b in pairs], (SIZE, SIZE))


@given(edges)
def test_the_reflexive_closure_is_what_has_a_path(pairs):
    links = matrix([(a, b) for a, b in pairs if a > b])
    closure = reflexive_closure(links)
    assert (closure.toarray() == np.isfinite(shortest_path(links))).all()
    assert closure.has_canonical_format


@given(edges)
def test_the_transitive_closure_has_a_loop_only_on_a_cycle(pairs):
    links = matrix(pairs)
    expected = links.toarray() @ np.isfinite(shortest_path(links))
    assert (transitive_closure(links).toarray() == expected).all()


@pytest.mark.parametrize("is_ring", [False, True])
def test_a_closure_past_its_limit_is_refused(is_ring):
    steps = np.arange(300 if is_ring else 299)
    with pytest.raises(TooLargeError):
        transitive_closure(relation(steps, (steps + 1) % 300, (300, 300)), limit=10_000)


@given(edges, edges, st.sampled_from([1, 5, 1000]))
def test_a_row_is_handed_the_cells_of_all_that_it_reaches(pairs, cells, batch):
    links, own = matrix([(a, b) for a, b in pairs if a > b]), matrix(cells)
    with patch("ontoloki.kb.relations._CELLS_AT_ONCE", batch):
        found = handed_down(links, own)
    assert (found.toarray() == np.isfinite(shortest_path(links)) @ own.toarray()).all()
    assert found.has_canonical_format


@given(edges, edges)
def test_a_product_is_refused_only_for_its_own_size(ones, others):
    left, right = matrix(ones), matrix(others)
    expected = left @ right
    with patch("ontoloki.kb.relations._CELLS_AT_ONCE", 2):
        assert (product(left, right, expected.nnz) != expected).nnz == 0
        with pytest.raises(TooLargeError):
            product(left, right, expected.nnz - 1)
