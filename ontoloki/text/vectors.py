"""Texts as sparse rows. scikit-learn's vectorisers take longer to import than these to run."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def bags(documents: Iterable[Iterable[str]]) -> tuple[csr_array, list[str]]:
    """Which document has which token, and the tokens in sorted order."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    cells: list[int] = []
    starts = [0]
    for document in documents:
        cells += map(numbers.__getitem__, document)
        starts.append(len(cells))
    tokens = sorted(numbers)
    rank = np.empty(len(tokens), dtype=np.int32)
    rank[[numbers[token] for token in tokens]] = np.arange(len(tokens))
    entries = np.ones(len(cells), dtype=bool), rank[cells], np.array(starts, dtype=np.int32)
    matrix = csr_array(entries, shape=(len(starts) - 1, len(tokens)))
    matrix.sum_duplicates()
    return matrix, tokens


def rarities(matrix: csr_array) -> NDArray[np.float32]:
    """The inverse document frequency of each column, smoothed as in scikit-learn."""
    holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return (np.log((1 + matrix.shape[0]) / (1 + holders)) + 1).astype(np.float32)


def unit_rows(matrix: csr_array, weights: NDArray[np.float32] | None = None) -> csr_array:
    """TF-IDF: each cell has its column's weight, by default its rarity, and rows have length 1."""
    cells = (rarities(matrix) if weights is None else weights)[matrix.indices]
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    lengths = np.sqrt(np.bincount(rows, cells**2, minlength=matrix.shape[0]))
    cells = (cells / np.where(lengths > 0, lengths, 1)[rows]).astype(np.float32)
    return csr_array((cells, matrix.indices, matrix.indptr), shape=matrix.shape)
