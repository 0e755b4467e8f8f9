"""How often subclass mode rediscovers the logical definitions of the Gene Ontology.

The `intersection_of` lines are removed from go.obo, and each rule and proposal made from what is
left is compared with the differentia that the curators wrote. The baseline is the one condition
with the best F1 among the same features.

    python -m benchmarks.differentia [--misses]
"""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np

import ontoloki
from benchmarks.common import data_folder, timed
from ontoloki.base.settings import Settings
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import Expression, Named, conjuncts
from ontoloki.features.subclasses import subclass_features
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import Condition

LEAST_DESCENDANTS = 10


def single_differentiae(kb: KnowledgeBase) -> dict[str, Expression]:
    found = {}
    for number, definition in kb.definitions.items():
        parts = [part for part in conjuncts(definition) if not isinstance(part, Named)]
        if len(parts) == 1:
            found[kb.taxonomy.iris[number]] = parts[0]
    return found


def best_single_conditions(kb: KnowledgeBase, iris: list[str]) -> dict[str, Expression]:
    rows = np.arange(kb.instance_count, dtype=np.int32)
    view_of = subclass_features(kb, Settings()).for_context(rows)
    best = {}
    for iri in iris:
        target = kb.taxonomy.numbers[iri]
        view, members = view_of(target), row_of(kb.members, target)
        if view.matrix.flag_count:
            starts = view.matrix.column_starts
            hits = np.add.reduceat(np.isin(view.matrix.column_rows, members), starts[:-1])
            f1 = hits / (np.diff(starts) + len(members))
            best[iri] = view.expression(Condition(int(f1.argmax())))
    return best


def main() -> None:
    source = data_folder() / "go-human" / "go.obo.gz"
    truth = single_differentiae(ontoloki.load(source))
    with tempfile.TemporaryDirectory() as folder, gzip.open(source, "rb") as lines:
        stripped = Path(folder, "go.obo")
        stripped.write_bytes(b"".join(x for x in lines if not x.startswith(b"intersection_of:")))
        kb, loading = timed(lambda: ontoloki.load(stripped))
    sizes = np.diff(kb.members.indptr)
    iris = [iri for iri in truth if sizes[kb.taxonomy.numbers[iri]] >= LEAST_DESCENDANTS]
    results, scoring = timed(lambda: ontoloki.evaluate(kb, classes=iris, jobs=1))
    print(f"{len(iris)} classes; loading {loading:.1f} CPU s, scoring {scoring:.1f} CPU s")

    rules = {iri: results.by_iri[iri] for iri in iris}
    baseline = best_single_conditions(kb, iris)
    proposed = {
        p.class_: conjuncts(p.tree)[1:] for p in results.proposals if p.kind == "definition"
    }
    tallies = {
        "the proposal has the differentia alone": [proposed.get(i) == (truth[i],) for i in iris],
        "the rule is the differentia and nothing else": [rules[i].tree == truth[i] for i in iris],
        "the rule's first clause has the differentia": [
            any(truth[i] in conjuncts(clause.tree) for clause in rules[i].clauses[:1]) for i in iris
        ],
        "baseline, the best single condition": [baseline.get(i) == truth[i] for i in iris],
    }
    for name, hits in tallies.items():
        print(f"{name}: {sum(hits)} ({np.mean(hits):.1%})")
    if "--misses" in sys.argv:
        for iri in (iri for iri in iris if rules[iri].tree != truth[iri]):
            wanted = manchester(truth[iri], kb.names)
            print(kb.names.describe(iri), rules[iri].score, wanted, rules[iri].rule, sep="\t")


if __name__ == "__main__":
    main()
