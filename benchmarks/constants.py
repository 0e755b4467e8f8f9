"""Choose the learner's constants, and check that the tests guard them.

python -m benchmarks.constants                          today's figures on real data
python -m benchmarks.constants elaborate.GAP 0.3 0.5    the same, for each value of one constant
python -m benchmarks.constants tenfold [NAME...]        which test fails at ten times each value

Constants are compiled in, so each value is tried in a copy of the package.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import ontoloki
from benchmarks.common import data_folder
from benchmarks.concepts import FOLDS, SETS, TASK
from ontoloki.base.settings import Settings
from ontoloki.evaluation.records import ScoredClass
from ontoloki.evaluation.scorer import ClassScorer
from ontoloki.expressions.model import EVERYTHING, Not, count_conditions, walk
from ontoloki.kb.model import KnowledgeBase
from ontoloki.scoring.statistics import f1

ROOT = Path(__file__).parent.parent
TUNED = (
    *("narrow.LEAST_CLUSTERING", "narrow.SUSPICION", "narrow.LEAST_SHARE", "narrow.CAUTION"),
    *("clause.CAUTION", "clause.CLAUSE_PRICE", "broad.PRUNING", "fit.BROAD_SHARE"),
    *("elaborate.GAP", "elaborate.NEGATION_GAP"),
)
GO_STEP = 4
"""The constants were chosen on every fourth class of human GO that has ten members."""


class Figures(NamedTuple):
    """Means over classes. The last two are the shares of rules that have such a condition."""

    kappa: float
    f1: float
    conditions: float
    thing: float
    negation: float


def figures_of(scored: list[ScoredClass]) -> Figures:
    return Figures(
        fmean(each.score for each in scored),
        fmean(f1(each.held_out) for each in scored),
        fmean(count_conditions(each.tree) for each in scored),
        fmean(EVERYTHING in walk(each.tree) for each in scored),
        fmean(Not in map(type, walk(each.tree)) for each in scored),
    )


def score(kb: KnowledgeBase, targets: list[int], **options: object) -> list[ScoredClass]:
    """Rules and scores alone, without the rest of an evaluation."""
    scorer = ClassScorer(kb, Settings.from_options(**options))
    outcomes = scorer.score(sorted(targets, key=lambda t: scorer.context_of(t) or -1))
    return [each for each in outcomes if isinstance(each, ScoredClass)]


def large_classes(kb: KnowledgeBase, step: int = 1) -> list[ScoredClass]:
    sizes = np.diff(kb.members.indptr)
    return score(kb, np.flatnonzero(sizes >= 10)[::step].tolist(), min_members=10)


def human_go(data: Path) -> KnowledgeBase:
    names = ("go.obo.gz", "goa_human.gaf.gz", "domains.tsv.gz")
    return ontoloki.load(*(data / "go-human" / name for name in names))


def dbpedia(data: Path) -> KnowledgeBase:
    folder = data / "graphs" / "dbpedia50"
    return ontoloki.load(folder / "instances.nt.gz", folder / "ontology.ttl.gz")


def concept(data: Path, name: str, seeds: int = 3) -> Figures:
    folder = data / "concept-learning" / name
    kb = ontoloki.load(folder / "kb.owl.gz", folder / "labels.ttl")
    targets = [kb.taxonomy.numbers[TASK + "Positive"]]
    return figures_of([score(kb, targets, folds=FOLDS, seed=seed)[0] for seed in range(seeds)])


def report() -> None:
    data = data_folder()
    rows = {name: concept(data, name) for name in SETS}
    rows["human GO"] = figures_of(large_classes(human_go(data), GO_STEP))
    rows["DBpedia50"] = figures_of(large_classes(dbpedia(data)))
    print(" " * 15, *(f"{field:>10}" for field in Figures._fields))
    for name, figures in rows.items():
        print(f"{name:<15}", *(f"{value:>10.4f}" for value in figures))


@contextmanager
def changed(constant: str, expression: str) -> Iterator[str]:
    """A copy of the project in which a constant is this expression, with {} for its old value."""
    module, name = constant.split(".")
    with TemporaryDirectory() as copy:
        for part in ("ontoloki", "benchmarks", "tests", "fixtures"):
            shutil.copytree(ROOT / part, Path(copy, part))
        shutil.copy(ROOT / "pyproject.toml", copy)
        packages = ("learners/covering", "negatives", "features")
        paths = (Path(copy, "ontoloki", package, f"{module}.py") for package in packages)
        path = next(filter(Path.exists, paths))
        source, count = re.subn(
            rf"(?m)^({name} = )(.+)$", lambda m: m[1] + expression.format(m[2]), path.read_text()
        )
        if count != 1:
            sys.exit(f"{path.name} has no constant {name}")
        path.write_text(source)
        yield copy


def run_in(copy: str, *words: str, **variables: str) -> str:
    environment = os.environ | variables | {"PYTHONPATH": copy}
    command = [sys.executable, "-m", *words]
    return subprocess.run(command, cwd=copy, env=environment, text=True, capture_output=True).stdout


def first_failure(constant: str) -> str:
    """The small tests run without compiling, which is quicker than compiling."""
    pytest = "pytest", "-xq", "--tb=no", "-k", "not scikit_learn"
    with changed(constant, "10 * {}") as copy:
        output = run_in(copy, *pytest, "tests/learners/test_learners.py", NUMBA_DISABLE_JIT="1")
        if "FAILED" not in output:
            larger = "tests/learners/test_elaborate.py", "tests/learners/test_floors.py"
            output = run_in(copy, *pytest, *larger)
    failure = re.search(r"FAILED \S+::(.+)", output)
    return f"fails {failure[1]}" if failure else f"NO TEST FAILS: {output.splitlines()[-1]}"


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            report()
        case ["tenfold", *names]:
            for constant in names or TUNED:
                print(constant, first_failure(constant), flush=True)
        case [constant, *values]:
            for value in values:
                with changed(constant, value) as copy:
                    print(f"{constant} = {value}", run_in(copy, "benchmarks.constants"), sep="\n")
