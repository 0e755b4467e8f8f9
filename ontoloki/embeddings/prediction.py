"""Predict which pairs are true, such as proteins that interact, or genes and their diseases.

A network that has met a term in one pair recognises it in another, and well-connected terms give
their pairs away. So it is tested twice: with pairs held out, and with the terms held out.
"""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath, tsv_text
from ontoloki.base.notices import Notice
from ontoloki.embeddings.vectors import Rows, Vectors
from ontoloki.semantic.agreement import Roc, roc_of
from ontoloki.semantic.catalogue import formula_measure
from ontoloki.semantic.items import ItemNames
from ontoloki.semantic.measure import Items, Scores
from ontoloki.semantic.options import MeasureSettings
from ontoloki.semantic.pairs import PairTable, read_pairs

FOLDS = 5
LEAST_OF_EACH = 10
MOST_TRAINING_PAIRS = 200_000
HIDDEN_UNITS = 128
_PAIRS_AT_ONCE = 1 << 16
_UPDATES = 2_000
_BATCH = 200

_Mask = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Predictions:
    table: PairTable
    scores: dict[str, Scores]
    """For each way to predict, a value for each row of the table, or NaN."""
    curves: dict[str, Roc]
    notices: tuple[Notice, ...]

    def tsv(self) -> str:
        columns = np.column_stack(list(self.scores.values())).round(6)
        cells = np.where(np.isnan(columns), np.array(None), columns).tolist()
        header = (name.replace(",", "").replace(" ", "_").lower() for name in self.scores)
        rows = ((*row, *values) for row, values in zip(self.table.rows, cells, strict=True))
        return tsv_text((*self.table.header, *header), rows)


def read_labelled_pairs(path: StrPath, names: ItemNames) -> tuple[PairTable, Scores]:
    """The table, and its first column of true and false as 1 and 0, with NaN for a gap."""
    table = read_pairs(path, names)
    for column in range(2, len(table.header)):
        truth = table.numbers(column)
        if truth is not None and set(np.unique(truth[~np.isnan(truth)])) == {0, 1}:
            if min(np.sum(truth[table.known] == kind) for kind in (0, 1)) < LEAST_OF_EACH:
                reason = (
                    f"needs {LEAST_OF_EACH} true and {LEAST_OF_EACH} false pairs of known terms"
                )
                raise InputError(f"cross-validation {reason}", path)
            return table, truth
    raise InputError("no column marks pairs as true and false (1 and 0, or yes and no)", path)


def predict_pairs(vectors: Vectors, table: PairTable, truth: Scores, seed: int) -> Predictions:
    """Rows without a truth are scored too, by networks that never trained on them."""
    similarity = table.scores(vectors.measure())
    usable = ~np.isnan(similarity)
    resnik = table.scores(formula_measure(vectors.kb, MeasureSettings(measure="resnik"))[0])
    scores = {
        "Resnik": np.where(usable, resnik, np.nan),
        "closeness" if vectors.is_score else "cosine": similarity,
    }
    pairs = _Pairs(vectors, table.first[usable], table.second[usable], similarity[usable])
    random = np.random.default_rng(seed)
    splits = {"pairs": pairs.by_pair(random), "terms": pairs.by_term(random)}
    for held_out, folds in splits.items():
        values = scores[f"network, {held_out} held out"] = np.full(len(truth), np.nan)
        values[usable] = _cross_predict(pairs, truth[usable], folds, random)
    curves = {name: roc for name, values in scores.items() if (roc := roc_of(values, truth))}
    notices = list(table.notices)
    if count := int(np.sum(~usable)):
        message = "pairs with a term that is unknown or has no vector"
        notices.append(Notice(kind="skipped", message=message, count=count))
    for name in (name for name in scores if name not in curves):
        notices.append(Notice(kind="info", message=f"too few pairs to give an AUC for: {name}"))
    return Predictions(table=table, scores=scores, curves=curves, notices=tuple(notices))


class _Pairs:
    def __init__(self, vectors: Vectors, first: Items, second: Items, similarity: Scores) -> None:
        terms, places = np.unique([first, second], return_inverse=True)
        self._first, self._second = places.reshape(2, -1)
        values = vectors.values[terms]
        self._values = (values - values.mean(axis=0)) / max(values.std(), 1e-9)
        # A unit vector has lost how much is known of its term, so that goes beside it. This and
        # the similarity are scaled up, or the weight penalty would drown them among the rest.
        sizes = np.r_[np.ones(vectors.names.class_count), np.diff(vectors.kb.asserted.indptr)]
        sizes = np.log(sizes[terms], dtype=np.float32)
        self._values = np.column_stack([self._values, 3 * (sizes - sizes.mean())])
        self._similarity = similarity.astype(np.float32)[:, None]
        # Columns that share no term hold two kinds, and then it matters which is which.
        self._two_kinds = not np.isin(first, second).any()

    def features(self, rows: NDArray[np.intp]) -> Rows:
        one, other = self._values[self._first[rows]], self._values[self._second[rows]]
        sides = [one, other] if self._two_kinds else [one + other]
        return np.hstack([*sides, one * other, np.abs(one - other), 10 * self._similarity[rows]])

    def by_pair(self, random: np.random.Generator) -> Iterator[tuple[_Mask, _Mask]]:
        """Training and test rows. A pair that is listed twice, in either order, stays together."""
        low, high = np.sort([self._first, self._second], axis=0)
        distinct, pair = np.unique(low * len(self._values) + high, return_inverse=True)
        folds = random.permutation(len(distinct))[pair] % FOLDS
        return ((folds != fold, folds == fold) for fold in range(FOLDS))

    def by_term(self, random: np.random.Generator) -> Iterator[tuple[_Mask, _Mask]]:
        """The same, where no training pair has either term of a test pair."""
        folds = random.permutation(len(self._values)) % FOLDS
        one, other = folds[self._first], folds[self._second]
        return (((one != f) & (other != f), (one == f) & (other == f)) for f in range(FOLDS))


def _cross_predict(
    pairs: _Pairs, truth: Scores, folds: Iterator[tuple[_Mask, _Mask]], random: np.random.Generator
) -> Scores:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    predicted = np.full(len(truth), np.nan)
    for may_train, tested in folds:
        train = random.permutation(np.flatnonzero(may_train & ~np.isnan(truth)))
        train, test = train[:MOST_TRAINING_PAIRS], np.flatnonzero(tested)
        if not len(test) or len(np.unique(truth[train])) < 2:
            continue
        batch = min(_BATCH, len(train))
        network = MLPClassifier(
            (HIDDEN_UNITS,),
            alpha=2.0,
            batch_size=batch,
            max_iter=int(np.clip(_UPDATES * batch / len(train), 3, 100)),
            random_state=int(random.integers(2**31)),
        )
        # Training stops early by design, as a guard against overfitting.
        with (
            threadpool_limits(1),
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ):
            network.fit(pairs.features(train), truth[train])
            for part in np.array_split(test, -(-len(test) // _PAIRS_AT_ONCE)):
                predicted[part] = network.predict_proba(pairs.features(part))[:, 1]
    return predicted
