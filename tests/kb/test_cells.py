import numpy as np
import pytest
from scipy.sparse import csr_array

from ontoloki.kb.cells import Cells


@pytest.mark.parametrize("large", [0, 10**9])
@pytest.mark.parametrize("kind", [bool, np.int32])
def test_cells_are_those_of_the_dense_matrix(monkeypatch, large, kind):
    monkeypatch.setattr("ontoloki.kb.cells._LARGE", large)
    random = np.random.default_rng(0)
    is_set = random.random((30, 40)) < np.linspace(0, 1, 30)[:, None] ** 3
    dense = (random.integers(1, 9, is_set.shape) * is_set).astype(kind)
    rows, columns = np.divmod(np.arange(dense.size), 40)

    found = Cells(csr_array(dense))(rows, columns)

    assert found.dtype == dense.dtype
    assert (found == dense.ravel()).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("large", [0, 10**9])
def test_one_row_stands_for_all_without_a_warning(monkeypatch, large):
    monkeypatch.setattr("ontoloki.kb.cells._LARGE", large)
    cells = Cells(csr_array(np.array([[1, 0, 0], [0, 2, 3]])))

    assert cells(np.array([1]), np.array([0, 2, 1])).tolist() == [0, 3, 2]
