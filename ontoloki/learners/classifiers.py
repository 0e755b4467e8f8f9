"""Any scikit-learn classifier, on the folds, the training rows and the columns of a rule learner.

It gives no rule. What it scores beyond one is what a short rule leaves on the table.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.base import clone, is_classifier
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.learners.covering.quality import kappa
from ontoloki.numeric.problem import Problem, Sample, Samples

MOST_DENSE_COLUMNS = 2000
"""A classifier that takes no sparse table gets the columns that most training rows have."""

_Floats = NDArray[np.float64]


def classifiers_by_name(learners: Sequence[Any]) -> dict[str, Any]:
    """Each of these, given by name or as an estimator, with its randomness fixed."""
    named: dict[str, Any] = {}
    for learner in learners:
        estimator = _built_in(learner) if isinstance(learner, str) else learner
        if isinstance(estimator, type) or not (
            hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)
        ):
            raise SettingsError(f"bad learner {learner!r}: give a name, or a classifier object")
        name = learner if isinstance(learner, str) else type(learner).__name__
        if name in named:
            name = f"{name}_{len(named) + 1}"
        seeds = [key for key, value in estimator.get_params().items() if value is None]
        seeds = [key for key in seeds if key.endswith("random_state")]
        named[name] = clone(estimator).set_params(**dict.fromkeys(seeds, 0))
    return named


def _built_in(name: str) -> Any:
    if name == "logistic":
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(solver="liblinear")
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(n_estimators=50, min_samples_leaf=2, max_features=0.2)


def held_out_predictions(
    estimator: Any,
    problem: Problem,
    folds: NDArray[np.int8],
    trained_on: NDArray[np.int32] | slice,
    samples: Samples,
) -> NDArray[np.bool_]:
    """For each row, whether the classifier that was trained without its fold calls it a member.

    The samples number their rows among `trained_on`.
    """
    matrix, predicted = problem.matrix, np.zeros(len(problem.is_member), dtype=bool)
    entries = (np.ones(len(matrix.row_columns)), matrix.row_columns, matrix.row_starts)
    flags = csr_array(entries, shape=(matrix.row_count, matrix.flag_count))
    flags = flags[:, np.flatnonzero(problem.allowed[: matrix.flag_count])]
    measures = matrix.measures[problem.allowed[matrix.flag_count :] > 0]
    is_mirror = np.isclose(measures[1:], -measures[:-1], 0, 0, equal_nan=True).all(axis=1)
    measures = np.delete(measures, np.flatnonzero(is_mirror) + 1, axis=0)

    numbers = np.arange(matrix.row_count, dtype=np.int32)[trained_on]
    for fold, drawn in enumerate(samples.unpacked()[:-1]):
        sample = drawn._replace(rows=numbers[drawn.rows])
        table = hstack([flags, _standardised(measures, sample.rows)], format="csr")
        holders = np.bincount(table[sample.rows].indices, minlength=table.shape[1])
        columns = np.flatnonzero(holders >= problem.min_support)
        if not get_tags(estimator).input_tags.sparse:
            columns = columns[np.argsort(-holders[columns], kind="stable")[:MOST_DENSE_COLUMNS]]
        rows = np.flatnonzero(folds == fold)
        if len(columns) and len(rows) and 0 < sample.members < len(sample.rows):
            try:
                predicted[rows] = _fit_and_predict(estimator, table[:, columns], sample, rows)
            except ValueError as error:
                raise OntolokiError(f"{type(estimator).__name__} failed: {error}") from error
    return predicted


def _standardised(measures: _Floats, rows: NDArray[np.int32]) -> csr_array:
    """Rows by measures, on the scale of the training rows; then a flag for each missing value."""
    seen = np.ma.masked_invalid(measures[:, rows].T)
    mean, spread = seen.mean(axis=0).filled(0), seen.std(axis=0).filled(0)
    values = (measures.T - mean) / np.where(spread > 0, spread, 1)
    is_known = np.isfinite(values)
    return csr_array(np.hstack([np.where(is_known, values, 0), ~is_known]))


def _fit_and_predict(
    estimator: Any, table: csr_array, sample: Sample, rows: NDArray[np.intp]
) -> NDArray[np.bool_]:
    def part(chosen: NDArray[np.integer]) -> Any:
        cells = table[chosen]
        if not get_tags(estimator).input_tags.sparse:
            return cells.toarray()
        # Trees and liblinear refuse wider indices.
        narrow = cells.data, cells.indices.astype(np.int32), cells.indptr.astype(np.int32)
        return csr_array(narrow, shape=cells.shape)

    training, is_member = part(sample.rows), np.arange(len(sample.rows)) < sample.members
    weights = sample.weights()
    weighting = {"sample_weight": weights} if has_fit_parameter(estimator, "sample_weight") else {}
    model = clone(estimator).fit(training, is_member, **weighting)
    return _scores(model, part(rows)) > _threshold(_scores(model, training), is_member, weights)


def _scores(model: Any, table: Any) -> _Floats:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(table)[:, 1]
    return getattr(model, "decision_function", model.predict)(table).astype(np.float64)


def _threshold(scores: _Floats, is_member: NDArray[np.bool_], weights: _Floats) -> float:
    """The one with the best kappa in training, as rules aim at. A rare class never reaches 0.5."""
    levels, level = np.unique(-scores, return_inverse=True)
    if len(levels) < 2:
        return np.inf
    hits, false_hits = (
        np.bincount(level, weights * side).cumsum() for side in (is_member, ~is_member)
    )
    best = cast(Any, kappa)(hits[:-1], false_hits[:-1], hits[-1], false_hits[-1]).argmax()
    return -float(levels[best] + levels[best + 1]) / 2
