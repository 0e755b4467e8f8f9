"""Remake the control study in reports/.

python -m benchmarks.controls
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

import ontoloki
from benchmarks.common import data_folder
from ontoloki.base.files import write_files
from ontoloki.kb.model import KnowledgeBase
from ontoloki.studies.page import study_html
from ontoloki.studies.table import Study
from ontoloki.synthetic.recipe import RULE_KINDS
from ontoloki.synthetic.scramble import shuffle

REPORTS = Path(__file__).parent.parent / "reports"
HUMAN = "go.obo.gz", "goa_human.gaf.gz", "domains.tsv.gz"
RARE_CLASSES = {"instances": 100_000, "depth": 1, "outside": 0.99, "imbalance": 10}

PAGE = """\
# The control study

`python -m benchmarks.controls` fills every table on this page, and writes the TSV files and
`scrambling.html` beside it, in about 3 CPU minutes. It needs `ONTOLOKI_DATA` for the shuffle of GO.
[docs/controls.md](../docs/controls.md) explains the controls and each column. Tables give means
over the repeats, and the TSV files every run.

## Does the score track known quality?

25 classes and 500 instances, 5 repeats. The rank correlation of the mean score with the share
scrambled is {correlation:.2f}. Plots: [scrambling.html](scrambling.html). Runs: `scrambling.tsv`.

{scrambling}

## Which kinds of rule are recovered?

Every class has a rule of one kind, 2 repeats. Runs: `kinds.tsv`.

{kinds}

## Which learner?

2 repeats. Runs: `learners.tsv`.

{learners}

## Do shuffled classes score nothing?

The true score of a shuffled class is 0.

{shuffles}

## Does dependent noise score nothing?

300 instances of 13 classes become groups of 5; the cliques are of 60. Fully scrambled they are
noise, 6 repeats. Runs: `dependence.tsv`.

{dependence}

## How should negatives be chosen for rare classes?

24 classes of 10 to 100 members, among 100,000 instances, 3 noise facts an instance and
10% of assignments scrambled; 3 repeats. `cpu_seconds` is for all of `evaluate` after loading, on
one thread of 2 shared cores of an AMD EPYC. Runs: `negatives.tsv`.

{negatives}
"""


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def shown(cell: object) -> str:
        return "" if cell is None else f"{cell:.3g}" if isinstance(cell, float) else str(cell)

    rounded = ([round(c, 3) + 0.0 if isinstance(c, float) else c for c in row] for row in rows)
    lines = [header, ["---"] * len(header), *rounded]
    return "\n".join(f"| {' | '.join(map(shown, line))} |" for line in lines)


def means(study: Study, *measures: str) -> str:
    columns = [*study.varied, *measures]
    return markdown(columns, ([row[name] for name in columns] for row in study.means))


def shuffled(name: str, kb: KnowledgeBase, shuffles: int, **options: object) -> list[object]:
    runs = (ontoloki.evaluate(shuffle(kb, seed), seed=seed, **options) for seed in range(shuffles))
    scored = [result for results in runs for result in results.scored]
    outcomes = [
        (r.score, r.p_value < 0.05, r.significant, r.interval[0] <= 0 <= r.interval[1])
        for r in scored
    ]
    return [name, len(scored), *map(fmean, zip(*outcomes, strict=True))]


def dependent_controls() -> Study:
    shape = {"instances": 300, "classes": 13, "scrambled": [0, 1]}
    kinds = {"replicates": 5, "batches": 5, "cliques": 60, "inheritance": 5}
    runs = [
        run
        for kind, size in kinds.items()
        for run in ontoloki.study(
            vary=shape | {"dependence": kind, "group_size": size}, repeats=6
        ).runs
    ]
    levels = {"dependence": list(kinds), "scrambled": shape["scrambled"]}
    return Study(subject="dependent controls", levels=levels, runs=runs)


def main() -> None:
    human = ontoloki.load(*(data_folder() / "go-human" / name for name in HUMAN))
    shuffles = [
        shuffled("control, 42 shuffles", ontoloki.synth().knowledge_base(), 42),
        shuffled("human GO, at least 10 members", human, 1, min_members=10),
    ]
    shares = [0, 0.05, *(step / 10 for step in range(1, 11))]
    scrambling = ontoloki.study(vary={"scrambled": shares}, repeats=5)
    kinds = ontoloki.study(vary={"rules": RULE_KINDS, "scrambled": [0, 0.1]}, repeats=2)
    learners = ontoloki.study(
        vary={"scrambled": [0, 0.2]}, learner=["rules", "tree", "oner", "sparse"], repeats=2
    )
    dependence = dependent_controls()
    negatives = ontoloki.study(
        vary=RARE_CLASSES | {"noise_features": 3, "scrambled": 0.1},
        negatives=["nearest", "random", "all"],
        timed=True,
        jobs=1,
    )
    page = PAGE.format(
        correlation=spearmanr(shares, [row["score"] for row in scrambling.means]).statistic,
        scrambling=means(
            scrambling,
            *("score", "score_sd", "recovered", "interval_coverage"),
            *("planted", "suspects", "precision_at_k"),
        ),
        kinds=means(kinds, "score", "recovered", "fresh_score", "suspects", "precision_at_k"),
        learners=means(learners, "score", "conditions", "recovered", "precision_at_k"),
        shuffles=markdown(
            ["data", "classes", "mean score", "p < 0.05", "significant", "interval holds 0"],
            shuffles,
        ),
        dependence=means(dependence, "score", "score_sd", "recovered", "consistent", "p_below_005"),
        negatives=means(
            negatives, "score", "recovered", "fresh_score", "interval_coverage", "cpu_seconds"
        ),
    )
    studies = {
        "scrambling": scrambling,
        "kinds": kinds,
        "learners": learners,
        "dependence": dependence,
        "negatives": negatives,
    }
    files = {f"{name}.tsv": study.tsv() for name, study in studies.items()}
    files |= {"README.md": page, "scrambling.html": study_html(scrambling)}
    write_files({REPORTS / name: text for name, text in files.items()})


if __name__ == "__main__":
    main()
