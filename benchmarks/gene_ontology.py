"""Score all of human GO beside scikit-learn's trees and Weka's JRip.

The peers get the same contexts, features and folds, and like ontoloki make ten fits and a final
one. Only their fitting and predicting is timed. Where they run on a sample of random
classes, their time is scaled up by the number of classes.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_selection import chi2
from sklearn.metrics import cohen_kappa_score
from sklearn.tree import DecisionTreeClassifier

import ontoloki
from benchmarks.common import data_folder, print_ratio, run_ontoloki, timed
from ontoloki.base.settings import Settings
from ontoloki.evaluation.scorer import ClassScorer
from ontoloki.evaluation.workers import score_all
from ontoloki.features.table import flatten
from ontoloki.kb.model import KnowledgeBase
from ontoloki.negatives.context import Contexts
from ontoloki.scoring.folds import deal

FOLDS = 10
JRIP_FEATURES = 25

Task = tuple[csr_array, np.ndarray, np.ndarray]


def tasks(kb: KnowledgeBase, iris: list[str]) -> Iterator[Task]:
    """For each class: the features that it may see, its labels and its folds."""
    table, contexts = flatten(kb, Settings()), Contexts(kb, seed=0)
    for target in (kb.taxonomy.numbers[iri] for iri in iris):
        rows = contexts.rows(contexts.of(target))
        view = table.for_context(rows)(target)
        matrix, labels = view.matrix, contexts.labeller(rows)(target)
        ones = np.ones(len(matrix.row_columns), np.float32)
        flags = csr_array((ones, matrix.row_columns, matrix.row_starts.astype(np.int32)))
        yield flags[:, view.allowed > 0], labels, deal(labels, FOLDS)


def run_tree(work: Iterator[Task], **limits: int) -> tuple[float, float]:
    """The mean kappa, and the CPU seconds."""
    scores, seconds = [], 0.0
    for flags, labels, folds in work:
        predicted = np.zeros_like(labels)
        for fold in range(FOLDS + 1):
            tree, held_out = DecisionTreeClassifier(random_state=0, **limits), folds == fold
            seconds += timed(partial(tree.fit, flags[~held_out], labels[~held_out]))[1]
            if held_out.any():
                predicted[held_out], spent = timed(partial(tree.predict, flags[held_out]))
                seconds += spent
        scores.append(cohen_kappa_score(labels, predicted))
    return fmean(scores), seconds


def run_jrip(work: Iterator[Task], jar: Path) -> tuple[float, float]:
    header = "@relation task\n" + "".join(
        f"@attribute column{n} {{0,1}}\n" for n in range(JRIP_FEATURES + 1)
    )
    truths = []
    with tempfile.TemporaryDirectory() as folder:
        for flags, labels, folds in work:
            for fold in range(FOLDS + 1):
                held_out = folds == fold
                strength = np.nan_to_num(chi2(flags[~held_out], labels[~held_out])[0])
                best = flags[:, np.argsort(-strength, kind="stable")[:JRIP_FEATURES]].toarray()
                cells = np.zeros((len(labels), JRIP_FEATURES + 1), np.uint8)
                cells[:, : best.shape[1]], cells[:, -1] = best, labels
                for part, rows in (("train", ~held_out), ("test", held_out)):
                    path = Path(folder, f"{len(truths)}.{part}.arff")
                    np.savetxt(path, cells[rows], "%d", ",", header=header + "@data", comments="")
                truths.append(labels[held_out])
        driver = Path(__file__).with_name("JRipFolds.java")
        output = subprocess.check_output(["java", "-cp", jar, driver, folder], text=True)
    lines = [line.split("\t") for line in output.splitlines()]
    scores = [
        cohen_kappa_score(
            np.concatenate(truths[first : first + FOLDS]),
            [mark == "1" for _, answers in lines[first : first + FOLDS] for mark in answers],
        )
        for first in range(0, len(lines), FOLDS + 1)
    ]
    return fmean(scores), sum(float(seconds) for seconds, _ in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="classes for the bounded tree (default: all)")
    parser.add_argument("--unpruned-sample", type=int, default=1000, help="for the unpruned tree")
    parser.add_argument("--jrip-sample", type=int, default=200, help="for JRip")
    parser.add_argument("--weka", type=Path, help="the path of weka.jar")
    parser.add_argument("--quick", action="store_true", help="stop after the bounded tree")
    options = parser.parse_args()

    names = ("go.obo.gz", "goa_human.gaf.gz", "domains.tsv.gz")
    files = [data_folder() / "go-human" / name for name in names]
    kb = ontoloki.load(*files)
    ontoloki.evaluate(kb, classes="GO:0004725", learner=["rules", "tree"])

    def score(**settings: object) -> tuple[ontoloki.Results, float]:
        return timed(lambda: ontoloki.evaluate(kb, min_members=10, jobs=1, **settings))

    results, seconds = score()
    sizes = median(result.conditions for result in results.scored)
    print(f"{len(results.scored):,} classes, kappa {results.summary.score}, median {sizes} tests")
    with tempfile.TemporaryDirectory() as out:
        whole = run_ontoloki("evaluate", *files, "--min-members", 10, "--out", out)
    print(f"whole command: {whole.wall:.1f} s on the clock, {whole.megabytes:.0f} MB")
    iris = np.random.default_rng(2).permutation([result.iri for result in results.scored]).tolist()

    def against(peer: str, run: partial, count: int | None, ours: ontoloki.Results) -> float:
        chosen = iris[:count]
        kappa, spent = run(tasks(kb, chosen))
        own = fmean(ours.by_iri[iri].score for iri in chosen)
        print(f"on {len(chosen):,} classes: kappa {own:.3f}, {peer} {kappa:.3f}")
        return spent * len(iris) / len(chosen)

    bounded = partial(run_tree, min_samples_leaf=2, max_depth=20)
    tree_seconds = against("bounded tree", bounded, options.sample, results)
    settings, targets = Settings(min_members=10), [kb.taxonomy.numbers[iri] for iri in sorted(iris)]
    _, scoring = timed(lambda: score_all(ClassScorer(kb, settings), targets, 1, None, None))
    print_ratio("rules and scores", scoring, "bounded tree", tree_seconds)
    print_ratio("all of evaluate", seconds, "bounded tree", tree_seconds)
    print_ratio("whole command", whole.cpu, "bounded tree", tree_seconds)
    if options.quick:
        return
    by_tree, tree_learner_seconds = score(learner="tree")
    job = f"--learner tree (kappa {by_tree.summary.score})"
    print_ratio(job, tree_learner_seconds, "bounded tree", tree_seconds)

    lenient, lenient_seconds = score(min_support=1)
    unpruned = against("unpruned tree", partial(run_tree), options.unpruned_sample, lenient)
    print_ratio("--min-support 1", lenient_seconds, "unpruned tree", unpruned)
    if options.weka:
        jrip = against("JRip", partial(run_jrip, jar=options.weka), options.jrip_sample, results)
        print_ratio("rules and scores", scoring, "JRip", jrip)


if __name__ == "__main__":
    main()
