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
