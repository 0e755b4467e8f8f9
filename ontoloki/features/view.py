"""The seam between the feature table and the scoring of one class."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.notices import Notice
from ontoloki.expressions.model import Expression
from ontoloki.features.dependence import Dependence
from ontoloki.numeric.matrix import Condition, Matrix
from ontoloki.numeric.slicing import count_flags


class TargetView(NamedTuple):
    """The features of a context's rows, as one target class may see them."""

    matrix: Matrix
    allowed: NDArray[np.uint8]
    """For each column, MAY_HOLD and MAY_NEGATE as bits. A giveaway has neither."""
    expression: Callable[[Condition], Expression]
    """The class expression that selects exactly the rows that the condition does."""
    dependence: Dependence | None = None
    """None if every row is an observation of its own."""
    flags: Callable[[list[int]], tuple[Expression, ...]] | None = None
    """The expressions of many flags, where that is quicker than asking for each."""

    def describes(self, is_chosen: NDArray[np.bool_]) -> bool:
        """Whether any of these rows has a feature that a rule may use."""
        matrix, rows = self.matrix, is_chosen.nonzero()[0].astype(np.int32)
        if np.count_nonzero(self.allowed[: matrix.flag_count] * count_flags(matrix, rows)):
            return True
        return not np.isnan(matrix.measures[:, rows]).all()


class FeatureSource(Protocol):
    def __len__(self) -> int:
        """The number of columns."""

    @property
    def notices(self) -> tuple[Notice, ...]:
        """Bounds that were hit, and properties that were left out."""

    def for_context(self, rows: NDArray[np.int32]) -> Callable[[int], TargetView]:
        """Slice these instances, in this order, once for all targets that share the context."""
