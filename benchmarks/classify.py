"""Type the entities of two graphs, and find types planted in them, beside logistic regression.

    python -m benchmarks.classify [dbpedia50 | codex]...

A fifth of the entities lose all their types, and `classify` reads the whole graph without them.
The peer is one liblinear model a class, on the same facts and words; it keeps the better of two
penalties. Classes with five members or more are counted. Then 3% get another's types.
"""

import sys
import warnings
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

import ontoloki
from benchmarks.common import print_ratio, timed
from benchmarks.planting import DATA_SETS, loaded, swap_types
from ontoloki.base.settings import Settings
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of, relation
from ontoloki.prediction.model import recipe_for
from ontoloki.prediction.traits import Describer
from ontoloki.studies.measures import detection

SEED = 7
PENALTIES = (1, 10)


def without_types(kb: KnowledgeBase, is_hidden: np.ndarray) -> KnowledgeBase:
    """The hidden instances become mere nodes, after the others, as a file would have them."""
    order = np.append(
        np.argsort(is_hidden, kind="stable"), np.arange(len(is_hidden), len(kb.nodes))
    )
    count = int((~is_hidden).sum())
    order[count:] = sorted(order[count:], key=kb.nodes.__getitem__)
    kept, types = order[:count], relation(*pairs_of(kb.types[order[:count]]), kb.types.shape)
    return replace(
        kb,
        nodes=[kb.nodes[node] for node in order],
        instance_count=count,
        **{name: getattr(kb, name)[kept] for name in ("asserted", "denied", "set_aside")},
        types=types,
        links={p: links[order][:, order].sorted_indices() for p, links in kb.links.items()},
        attributes={p: replace(a, holders=a.holders[order]) for p, a in kb.attributes.items()},
    )


def figures(chances: np.ndarray, truth: np.ndarray, stated: np.ndarray) -> list[float]:
    """Micro-F1, macro-F1, and the stated types' reciprocal rank among the wrong classes."""
    said = chances >= 0.5
    hits, sizes = (said & truth).sum(axis=0), said.sum(axis=0) + truth.sum(axis=0)
    ranks = []
    for row, column in zip(*stated.nonzero(), strict=True):
        rivals, own = chances[row, ~truth[row]], chances[row, column]
        ranks.append(1 + (rivals > own).sum() + (rivals == own).sum() / 2)
    macro = np.mean(2 * hits[sizes > 0] / sizes[sizes > 0])
    return [2 * hits.sum() / sizes.sum(), macro, np.mean(1 / np.array(ranks))]


def regression(known: KnowledgeBase, asked: list[int], classes: np.ndarray, c: float) -> np.ndarray:
    rows = np.append(np.arange(known.instance_count), asked).astype(np.int32)
    table = Describer(known, recipe_for(known, Settings(), ()))(rows).matrix
    table = csr_array(table[:, np.flatnonzero(table.sum(axis=0) > 1)], dtype=float)
    old, new = table[: known.instance_count], table[known.instance_count :]
    model = LogisticRegression(solver="liblinear", C=c, dual=True, tol=0.1, random_state=0)
    labels = (known.members[[number]].toarray()[0] for number in classes)
    return np.array([model.fit(old, y).predict_proba(new)[:, 1] for y in labels]).T


def compare(name: str) -> None:
    kb = loaded(DATA_SETS[name].files)
    is_hidden = np.random.default_rng(SEED).random(kb.instance_count) < 0.2
    known, hidden = without_types(kb, is_hidden), np.flatnonzero(is_hidden)
    sizes = np.diff(known.members.indptr)
    classes = np.flatnonzero((sizes >= 5) & (sizes < known.instance_count))
    truth, stated = (m[hidden][:, classes].toarray() for m in (kb.members.T.tocsr(), kb.asserted))
    rows = {kb.nodes[node]: row for row, node in enumerate(hidden)}
    columns = {kb.taxonomy.iris[number]: column for column, number in enumerate(classes)}

    results = ontoloki.evaluate(known, depth=1, jobs=1)
    found, seconds = timed(lambda: ontoloki.classify(results, known, min_confidence=0))
    ours = np.zeros(truth.shape)
    for each in found.predictions:
        if each.instance in rows and each.class_ in columns:
            ours[rows[each.instance], columns[each.class_]] = each.confidence
    numbers = {iri: node for node, iri in enumerate(known.nodes)}
    runs = [
        timed(lambda c=c: regression(known, [*map(numbers.get, rows)], classes, c))
        for c in PENALTIES
    ]
    theirs = np.max([figures(chances, truth, stated) for chances, _ in runs], axis=0)
    for tool, values in (("ontoloki", figures(ours, truth, stated)), ("regression", theirs)):
        print("{}, {}: micro-F1 {:.3f}, macro-F1 {:.3f}, MRR {:.3f}".format(name, tool, *values))
    for level in (0.6, 0.9):
        right = truth[abs(ours - level) < 0.05]
        print(f"{name}: {right.mean():.2f} right of {len(right)} given about {level}")
    print_ratio(f"{name}, classify for every entity", seconds, "regression", runs[0][1])

    spoiled = swap_types(kb, 0.03, SEED)
    suspects = ontoloki.evaluate(spoiled, depth=1, jobs=1).suspects
    found = detection(kb, spoiled, ((suspect.instance, suspect.class_) for suspect in suspects))
    print(f"{name}: planted types have an average precision of {found['average_precision']:.3f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in sys.argv[1:] or ("dbpedia50", "codex"):
        compare(name)
