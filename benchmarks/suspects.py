"""Find mistakes planted in real data, beside cleanlab with logistic regression.

    python -m benchmarks.suspects [DATA SET]...

One instance in twenty has its classes replaced by a random one, or has one swapped for a sibling,
added or removed. Mistakes that were in the data already count against both lists.

cleanlab gets the same contexts and the same masked features. It is tried on all scored classes
and on the reliable ones only, and keeps the better of the two means. Both lists are cut to each
instance's first entry, so that neither gains or loses by repeating itself.
"""

import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from statistics import fmean

import numpy as np
from cleanlab.rank import get_label_quality_scores
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import scale

import ontoloki
from benchmarks.common import print_ratio, timed
from benchmarks.planting import MISTAKES, clean_set, plant
from ontoloki.features.table import flatten
from ontoloki.features.view import TargetView
from ontoloki.kb.model import KnowledgeBase
from ontoloki.negatives.context import Contexts
from ontoloki.prediction.model import RELIABLE_FROM
from ontoloki.results.document import Results
from ontoloki.studies.measures import changed_memberships, detection

REPEATS = {
    "phosphatases": 5,
    "family": 2,
    "kinases": 1,
    "peptidases": 1,
    "yeast-transporters": 1,
    "hepatitis": 1,
}
"""How often each kind of mistake is planted."""
FIRST_SEED = 100


def table_of(view: TargetView) -> csr_array:
    matrix = view.matrix
    cells = np.ones(len(matrix.row_columns)), matrix.row_columns, matrix.row_starts.astype(np.int32)
    flags = csr_array(cells, shape=(matrix.row_count, matrix.flag_count))
    flags = flags[:, np.flatnonzero(view.allowed[: matrix.flag_count])]
    if not len(matrix.measures):
        return flags
    return hstack([flags, csr_array(np.nan_to_num(scale(matrix.measures[::2].T)))], format="csr")


def cleanlab_qualities(kb: KnowledgeBase, results: Results) -> list[tuple[float, str, str]]:
    """Every described instance of every scored class's context, the worst label first."""
    features, contexts, found = flatten(kb, results.settings), Contexts(kb, 0), []
    for result in results.scored:
        target = kb.taxonomy.numbers[result.iri]
        rows = contexts.rows(contexts.of(target))
        labels = contexts.labeller(rows)(target).astype(int)
        table = table_of(features.for_context(rows)(target))
        model = LogisticRegression(max_iter=300)
        chances = cross_val_predict(model, table, labels, cv=5, method="predict_proba")
        qualities = get_label_quality_scores(labels, chances)
        described = np.flatnonzero(np.diff(table.indptr))
        found += [(qualities[row], kb.nodes[rows[row]], result.iri) for row in described]
    return sorted(found)


def first_entries(entries: Iterable[tuple[str, str]]) -> Iterable[tuple[str, str]]:
    first: dict[str, str] = {}
    for instance, iri in entries:
        first.setdefault(instance, iri)
    return first.items()


def compare(name: str) -> list[tuple[float, bool]]:
    """Print the comparison, and return each suspect's confidence and whether it was planted."""
    clean, scope, classes = clean_set(name)
    evaluate = partial(ontoloki.evaluate, classes=classes, jobs=1)
    evaluate(clean)
    precisions: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    our_time = their_time = 0.0
    judged = []
    for mistake in MISTAKES:
        for seed in range(FIRST_SEED, FIRST_SEED + REPEATS[name]):
            spoiled = plant(clean, scope, mistake, seed)
            results, ours = timed(partial(evaluate, spoiled))
            qualities, theirs = timed(partial(cleanlab_qualities, spoiled, results))
            our_time, their_time = our_time + ours, their_time + theirs
            reliable = {r.iri for r in results.scored if r.significant and r.score >= RELIABLE_FROM}
            lists = {
                "ontoloki": [(suspect.instance, suspect.class_) for suspect in results.suspects],
                "all": [(instance, iri) for _, instance, iri in qualities],
                "reliable": [(instance, iri) for _, instance, iri in qualities if iri in reliable],
            }
            changed = changed_memberships(clean, spoiled)
            judged += [(s.confidence, (s.instance, s.class_) in changed) for s in results.suspects]
            for tool, entries in lists.items():
                found = detection(clean, spoiled, first_entries(entries))
                precisions[tool][mistake].append(found["average_precision"])
    means = {tool: list(map(fmean, runs.values())) for tool, runs in precisions.items()}
    best = max(means["all"], means["reliable"], key=fmean)
    for tool, values in (("ontoloki", means["ontoloki"]), ("cleanlab", best)):
        by_kind = ", ".join(f"{kind} {v:.2f}" for kind, v in zip(MISTAKES, values, strict=True))
        print(f"{name}, {tool}: average precision {fmean(values):.3f} ({by_kind})")
    print_ratio(f"{name}, all of evaluate", our_time, "cleanlab", their_time)
    return judged


def main() -> None:
    warnings.simplefilter("ignore")
    judged = np.concatenate([compare(name) for name in sys.argv[1:] or REPEATS])
    for low, high in pairwise((0, 0.2, 0.5, 0.8, 1)):
        band = judged[(judged[:, 0] > low) & (judged[:, 0] <= high)]
        confidence, planted = band.mean(axis=0)
        print(f"{len(band)} suspects of mean confidence {confidence:.2f}: {planted:.2f} planted")


if __name__ == "__main__":
    main()
