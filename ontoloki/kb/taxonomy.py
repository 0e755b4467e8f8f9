"""The class hierarchy, in which equivalent classes and subclass cycles are one class."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.errors import InputError
from ontoloki.kb.relations import TooLargeError, components, reflexive_closure

MAX_ANCESTOR_PAIRS = 100_000_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Taxonomy:
    """Classes, numbered in IRI order, without owl:Thing and without obsolete classes.

    Each matrix is boolean, classes by classes, with sorted int32 indices, and has no cycle.
    A row lists the classes directly above that class.
    """

    iris: tuple[str, ...]
    numbers: Mapping[str, int]
    """Also holds the IRIs that were merged into a class."""
    is_a: csr_array
    """The direct links of the inferred hierarchy."""
    stated: csr_array
    """The links between names as they are written. The genus of a definition is not one."""
    part_of: csr_array
    """Links within one namespace only."""
    parents: csr_array
    """What memberships pass along: is_a, and part_of in the trees that annotations reach."""

    def __len__(self) -> int:
        return len(self.iris)

    @cached_property
    def ancestors(self) -> csr_array:
        """A row lists a class and all above it."""
        return ancestors_of(self.parents)

    @cached_property
    def descendants(self) -> csr_array:
        """A row lists a class and all below it."""
        return self.ancestors.T.tocsr()

    @cached_property
    def trees(self) -> NDArray[np.int32]:
        """For each class, a number that it shares with the classes it could be mistaken for.

        Those are its top-level tree or, if it has nothing above or below it, all others like that.
        """
        trees = components(self.parents)
        alone = np.bincount(trees)[trees] == 1
        return np.where(alone, alone.argmax(), trees).astype(np.int32)


def ancestors_of(parents: csr_array) -> csr_array:
    try:
        return reflexive_closure(parents, MAX_ANCESTOR_PAIRS)
    except TooLargeError:
        raise InputError(
            f"the hierarchy is too deep: its classes have over {MAX_ANCESTOR_PAIRS:,} "
            "ancestors between them"
        ) from None


def row_of(matrix: csr_array, row: int) -> NDArray[np.int32]:
    """The columns set in one row, without the cost of slicing the matrix."""
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
