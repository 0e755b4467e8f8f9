"""Score all of human GO beside scikit-learn's trees and Weka's JRip.

The peers get the same contexts, features and folds, and like ontoloki make ten fits and a final
one. Only their fitting and predicting is timed. Where they run on a sample of random
classes, their time is scaled up by the number of classes. Our time for "rules and scores" includes
flattening, slicing and sampling, and writing each rule with its caveats.

The bounded tree is run as a user would run it, on all training rows and columns. The like-for-like
tree is the same, but is given the rows that we sample and the columns that could make a clause.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable, Iterator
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
from benchmarks.planting import HUMAN
from benchmarks.suspects_later import LATER
from ontoloki.base.settings import Settings
from ontoloki.evaluation.scorer import ClassScorer
from ontoloki.evaluation.workers import score_all
from ontoloki.features.table import flatten
from ontoloki.kb.model import KnowledgeBase
from ontoloki.negatives.context import Contexts
from ontoloki.numeric.problem import Problem
from ontoloki.scoring.folds import deal, split_of, training_samples

FOLDS = 10
JRIP_FEATURES = 25
BOUNDS = {"min_samples_leaf": 2, "max_depth": 20}
TURNS = 4

Task = tuple[csr_array, np.ndarray, np.ndarray]
Peer = Callable[[KnowledgeBase, list[str]], tuple[float, float]]


def problems(kb: KnowledgeBase, iris: list[str]) -> Iterator[Problem]:
    table, contexts = flatten(kb, Settings()), Contexts(kb, seed=0)
    for target in (kb.taxonomy.numbers[iri] for iri in iris):
        rows = contexts.rows(contexts.of(target))
        view, labels = table.for_context(rows)(target), contexts.labeller(rows)(target)
        yield Problem(view.matrix, view.allowed, labels, Settings().min_support)


def _flags(problem: Problem) -> csr_array:
    """Those that the class may see."""
    matrix = problem.matrix
    ones = np.ones(len(matrix.row_columns), np.float32)
    flags = csr_array((ones, matrix.row_columns, matrix.row_starts.astype(np.int32)))
    return flags[:, problem.allowed > 0]


def tasks(kb: KnowledgeBase, iris: list[str]) -> Iterator[Task]:
    """For each class: its features, labels and folds."""
    for problem in problems(kb, iris):
        yield _flags(problem), problem.is_member, deal(problem.is_member, FOLDS)


def run_tree(kb: KnowledgeBase, iris: list[str], **limits: int) -> tuple[float, float]:
    """The mean kappa, and the CPU seconds."""
    scores, seconds = [], 0.0
    for flags, labels, folds in tasks(kb, iris):
        predicted = np.zeros_like(labels)
        for fold in range(FOLDS + 1):
            tree, held_out = DecisionTreeClassifier(random_state=0, **limits), folds == fold
            seconds += timed(partial(tree.fit, flags[~held_out], labels[~held_out]))[1]
            if held_out.any():
                predicted[held_out], spent = timed(partial(tree.predict, flags[held_out]))
                seconds += spent
        scores.append(cohen_kappa_score(labels, predicted))
    return fmean(scores), seconds


def run_tree_on_samples(kb: KnowledgeBase, iris: list[str]) -> tuple[float, float]:
    """As `run_tree`, on the weighted rows that we draw, and the flags that members share."""
    scores, seconds = [], 0.0
    for problem in problems(kb, iris):
        flags, labels = _flags(problem), problem.is_member
        split = split_of(problem, None, FOLDS)
        predicted = np.zeros_like(labels)
        for fold, sample in enumerate(training_samples(split, "nearest").unpacked()):
            shared = flags[sample.rows[: sample.members]].sum(axis=0) >= problem.min_support
            if not shared.any():
                continue
            table, held_out = flags[:, shared], split.folds == fold
            tree = DecisionTreeClassifier(random_state=0, **BOUNDS)
            fit = partial(tree.fit, table[sample.rows], labels[sample.rows], sample.weights())
            seconds += timed(fit)[1]
            if held_out.any():
                predicted[held_out], spent = timed(partial(tree.predict, table[held_out]))
                seconds += spent
        scores.append(cohen_kappa_score(labels, predicted))
    return fmean(scores), seconds


def run_jrip(kb: KnowledgeBase, iris: list[str], jar: Path) -> tuple[float, float]:
    header = "@relation task\n" + "".join(
        f"@attribute column{n} {{0,1}}\n" for n in range(JRIP_FEATURES + 1)
    )
    truths = []
    with tempfile.TemporaryDirectory() as folder:
        for flags, labels, folds in tasks(kb, iris):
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
    parser.add_argument("--sample", type=int, help="classes for the bounded trees (default: all)")
    parser.add_argument("--unpruned-sample", type=int, default=1000, help="for the unpruned tree")
    parser.add_argument("--jrip-sample", type=int, default=200, help="for JRip")
    parser.add_argument("--weka", type=Path, help="the path of weka.jar")
    parser.add_argument("--quick", action="store_true", help="stop after the bounded trees")
    parser.add_argument("--later", action="store_true", help="use the release of 2022")
    options = parser.parse_args()

    names = (*LATER, HUMAN[-1]) if options.later else HUMAN
    files = [data_folder() / name for name in names]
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

    settings, targets = Settings(min_members=10), [kb.taxonomy.numbers[iri] for iri in sorted(iris)]

    def rules_and_scores() -> object:
        return score_all(ClassScorer(kb, settings), targets, 1, None, None)

    def against(peer: str, run: Peer, count: int | None, ours: ontoloki.Results) -> float:
        """Our scoring is timed between the peer's turns, since the machine's speed drifts."""
        chosen, kappa, spent, scoring = iris[:count], 0.0, 0.0, 0.0
        for turn in range(TURNS):
            mean, part = run(kb, chosen[turn::TURNS])
            kappa, spent = kappa + mean * len(chosen[turn::TURNS]) / len(chosen), spent + part
            scoring += timed(rules_and_scores)[1]
        own = fmean(ours.by_iri[iri].score for iri in chosen)
        spent *= len(iris) / len(chosen)
        print(f"on {len(chosen):,} classes: kappa {own:.4f}, {peer} {kappa:.4f}")
        if ours is results:
            print_ratio("rules and scores", scoring / TURNS, peer, spent)
        return spent

    tree_seconds = against("bounded tree", partial(run_tree, **BOUNDS), options.sample, results)
    print_ratio("all of evaluate", seconds, "bounded tree", tree_seconds)
    print_ratio("whole command", whole.cpu, "bounded tree", tree_seconds)
    against("like-for-like tree", run_tree_on_samples, options.sample, results)
    if options.quick:
        return
    by_tree, tree_learner_seconds = score(learner="tree")
    job = f"--learner tree (kappa {by_tree.summary.score})"
    print_ratio(job, tree_learner_seconds, "bounded tree", tree_seconds)

    lenient, lenient_seconds = score(min_support=1)
    unpruned = against("unpruned tree", partial(run_tree), options.unpruned_sample, lenient)
    print_ratio("--min-support 1", lenient_seconds, "unpruned tree", unpruned)
    if options.weka:
        against("JRip", partial(run_jrip, jar=options.weka), options.jrip_sample, results)


if __name__ == "__main__":
    main()
