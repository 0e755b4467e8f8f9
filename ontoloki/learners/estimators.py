"""The learners as scikit-learn classifiers, for use on any table of features.

A column of only 0 and 1 is a flag, and any other is a number to cut. After `fit`, `rule_` holds
the clauses that select the second of `classes_`.
"""

from numbers import Integral
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csc_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array, check_scalar
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from ontoloki.base.settings import LearnerName
from ontoloki.learners.packed import match, unpack
from ontoloki.learners.registry import learner_named
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE, Condition, Matrix, matrix_of
from ontoloki.numeric.problem import Problem, whole_sample

MOST_REPEATED_ROWS = 1_000_000


def _sparse(table: Any) -> csc_array:
    copy = csc_array(table, dtype=np.float64, copy=True)
    copy.sum_duplicates()
    copy.eliminate_zeros()
    return copy


def _repeated(sample_weight: ArrayLike, count: int) -> NDArray[np.intp]:
    """The number of each row, as often as it weighs."""
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64)
    if weights.shape != (count,) or weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight needs a weight for each row: none negative, not all zero.")
    total = weights.sum()
    # Weights that sum to 1, as in boosting, or to a population, give only proportions.
    least = 0 if (weights == weights.round()).all() else np.count_nonzero(weights)
    weights = weights * np.clip(total, least, max(count, MOST_REPEATED_ROWS)) / total
    return np.repeat(np.arange(count), np.diff(weights.cumsum().round(), prepend=0).astype(int))


class Test(NamedTuple):
    """One condition of a rule, such as ``mass >= 40``."""

    feature: str
    operator: str
    value: float

    def __str__(self) -> str:
        return f"{self.feature} {self.operator} {self.value:.15g}"


class _RuleClassifier(ClassifierMixin, BaseEstimator):
    _learner: ClassVar[LearnerName]

    def __init__(self, min_support: int = 2) -> None:
        self.min_support = min_support

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """A weight is the number of times that a row was seen. Fractions are rounded in turn."""
        check_scalar(self.min_support, "min_support", Integral, min_val=1)
        X, y = validate_data(self, X, y, accept_sparse="csr", ensure_all_finite="allow-nan")
        if (kind := type_of_target(y, input_name="y", raise_unknown=True)) != "binary":
            raise ValueError(f"Only binary classification is supported. The target is {kind}.")
        if sample_weight is not None:
            rows = _repeated(sample_weight, len(y))
            X, y = X[rows], y[rows]
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("A rule needs members and non-members, but y has one class only.")
        table = _sparse(X)
        columns = np.repeat(np.arange(table.shape[1]), np.diff(table.indptr))
        self._numbers = np.unique(columns[table.data != 1])
        self._flags = np.setdiff1d(np.arange(table.shape[1]), self._numbers)
        allowed = np.full(len(self._flags) + 2 * len(self._numbers), MAY_HOLD, dtype=np.uint8)
        allowed[: len(self._flags)] |= MAY_NEGATE
        problem = Problem(self._matrix(table), allowed, labels == 1, int(self.min_support))
        self._packed = learner_named(self._learner)(problem, whole_sample(problem.is_member))
        self.rule_ = [list(map(self._test, clause)) for clause in unpack(self._packed, 0)]
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csc", ensure_all_finite="allow-nan", reset=False)
        matrix = self._matrix(_sparse(X))
        matched, *_ = match(matrix, np.array(self._packed), np.zeros(X.shape[0], dtype=np.int8), 1)
        return self.classes_[matched.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        tags.classifier_tags.poor_score = self._learner == "majority"
        return tags

    def _matrix(self, table: csc_array) -> Matrix:
        numbers = table[:, self._numbers].toarray().T
        measures = np.stack([numbers, -numbers], axis=1).reshape(-1, table.shape[0])
        return matrix_of(table[:, self._flags].astype(bool).tocsr(), measures)

    def _test(self, condition: Condition) -> Test:
        measure, is_upper_bound = divmod(condition.column - len(self._flags), 2)
        if measure < 0:
            column, operator, value = self._flags[condition.column], "==", 1.0 - condition.negated
        elif is_upper_bound:
            column, operator, value = self._numbers[measure], "<=", 0 - condition.cut
        else:
            column, operator, value = self._numbers[measure], ">=", condition.cut
        names = getattr(self, "feature_names_in_", None)
        return Test(f"x{column}" if names is None else names[column], operator, value)


class CoveringClassifier(_RuleClassifier):
    """The `rules` learner: sequential covering with pruning."""

    _learner = "rules"


class TreeRuleClassifier(_RuleClassifier):
    """The `tree` learner: a decision tree whose paths are pruned into a rule."""

    _learner = "tree"


class OneRClassifier(_RuleClassifier):
    """The `oner` learner: the one condition with the best kappa."""

    _learner = "oner"


class MajorityClassifier(_RuleClassifier):
    """The `majority` baseline: always the commoner answer."""

    _learner = "majority"
