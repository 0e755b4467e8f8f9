"""Rank diseases for simulated patients, beside semsimian and hpo3, on one core.

    python -m benchmarks.patients [ranks] [agreement] [speed] [from_files]

$HPO_FILES names a folder with hp.obo, phenotype.hpoa, genes_to_phenotype.txt and
phenotype_to_genes.txt, and $PEER_PYTHON a Python that has semsimian and hpo3.
"""

import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

import ontoloki
from benchmarks.common import print_ratio, run_ontoloki, run_process
from benchmarks.similarity import best_of_two, peer_answer, write_rows
from ontoloki.kb.taxonomy import row_of
from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.information import information_of

PATIENTS, SEEDS = 200, (0, 1, 2)


def files():
    return [Path(os.environ["HPO_FILES"], name) for name in ("hp.obo", "phenotype.hpoa")]


@cache
def hpo():
    """The knowledge base, each class's CURIE, and the classes of each OMIM disease."""
    kb = ontoloki.load(*files())
    names = map(kb.names.curie, kb.nodes[: kb.instance_count])
    diseases = {name: row_of(kb.asserted, n) for n, name in enumerate(names) if "OMIM" in name}
    return kb, np.array(list(map(kb.names.curie, kb.taxonomy.iris))), diseases


def simulated(seed, count=PATIENTS, vaguer="ancestor"):
    """By disease: four of its findings, each made vaguer with chance 0.6, and two random ones."""
    (kb, curies, diseases), random = hpo(), np.random.default_rng(seed)
    top = kb.taxonomy.numbers[kb.names.expand("HP:0000118")]
    findings = np.setdiff1d(row_of(kb.taxonomy.descendants, top), top)
    used = np.intersect1d(findings, np.concatenate(list(diseases.values())))
    is_finding = np.isin(np.arange(len(curies)), findings)
    own = {name: terms[is_finding[terms]] for name, terms in diseases.items()}
    above = kb.taxonomy.ancestors if vaguer == "ancestor" else kb.taxonomy.parents

    def blurred(term):
        choices = [up for up in row_of(above, term) if up != term and is_finding[up]]
        return random.choice(choices) if choices and random.random() < 0.6 else term

    patients = {}
    for name in random.choice([n for n in own if len(own[n]) >= 4], count, replace=False).tolist():
        terms = [*map(blurred, random.choice(own[name], 4, replace=False)), *random.choice(used, 2)]
        patients[name] = curies[terms].tolist()
    return patients


def ranks(folder):
    """Means over the seeds. A tie goes by identifier, as in the output."""
    kb = hpo()[0]
    pooled = {"measure": "phenodigm", "combine": "pooled-best-match-average"}
    for vaguer in ("parent", "ancestor"):
        samples = [simulated(seed, vaguer=vaguer) for seed in SEEDS]
        for options in (
            *({"measure": m} for m in ("phenodigm", "resnik", "lin", "simgic")),
            pooled,
        ):
            comparer = ontoloki.similarity(kb, **options)
            hits = (hit for patients in samples for hit in comparer.query(patients, only="OMIM"))
            found = [hit.rank for hit in hits if hit.neighbour == hit.query]
            first, in_ten = found.count(1) / len(SEEDS), len(found) / len(SEEDS)
            print(
                vaguer, *options.values(), f"first {first:.0f}, in ten {in_ten:.0f} of {PATIENTS}"
            )


def agreement(folder):
    (kb, curies, diseases), random = hpo(), np.random.default_rng(0)
    content = information_of(kb, RootedHierarchy(kb.taxonomy.parents)).content
    write_rows(folder / "content.tsv", zip(curies, map(repr, content.tolist()), strict=True))
    closure = (curies[side] for side in kb.taxonomy.ancestors.nonzero())
    write_rows(folder / "closure.tsv", zip(*closure, strict=True))
    cases = [(terms, name) for name, terms in simulated(0, 20).items()]
    cases += [(terms, str(random.choice(list(diseases)))) for terms, _ in cases]
    comparer = ontoloki.similarity(kb, measure="phenodigm")
    ours = [comparer.query(terms, candidates=[name])[0].similarity for terms, name in cases]
    sides = [(",".join(terms), ",".join(curies[diseases[name]])) for terms, name in cases]
    theirs, _ = peer_answer("semsimian", *zip(*sides, strict=True), folder)
    worst = abs(np.array(ours) - theirs).max()
    print(f"phenodigm beside semsimian, {len(cases)} patients and diseases: differs by {worst:.1e}")


def speed(folder):
    (kb, curies, diseases), random = hpo(), np.random.default_rng(0)
    patients = simulated(0, 5)
    _, theirs = peer_answer("hpo3_patients", *zip(*rows_of(patients), strict=True), folder)
    for measure in ("resnik", "phenodigm"):
        query = ontoloki.similarity(kb, measure=measure).query
        _, ours = best_of_two(lambda: [query(t, only="OMIM") for t in patients.values()])  # noqa: B023
        print_ratio(f"one patient, {measure}", ours / 5, "hpo3 (Resnik)", theirs / 5)
    pair, terms = ontoloki.similarity(kb).pair, curies[np.unique(kb.asserted.indices)]
    for kind, names, count in (("terms", terms, 100_000), ("diseases", list(diseases), 3000)):
        first, second = random.choice(names, (2, count)).tolist()
        _, theirs = peer_answer("hpo3_calls", first, second, folder)
        _, ours = best_of_two(lambda: list(map(pair, first, second)))  # noqa: B023
        print_ratio(f"one call for two {kind}", ours / count, "hpo3", theirs / count)


def from_files(folder):
    rows, python = rows_of(simulated(0, 1)), os.environ.get("PEER_PYTHON", sys.executable)
    write_rows(folder / "pairs.tsv", rows)
    write_rows(folder / "patient.tsv", [("query", "class"), *rows])
    theirs = run_process(
        python, "-m", "benchmarks.similarity_peers", "hpo3_patients", folder, "once"
    )
    ours = run_ontoloki("similarity", *files(), "--query", folder / "patient.tsv", "--only", "OMIM")
    print_ratio("one patient from the files", ours.cpu, "hpo3", theirs.cpu)


def rows_of(patients):
    return [(name, term) for name, terms in patients.items() for term in terms]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for job in (ranks, agreement, speed, from_files):
            if job.__name__ in (sys.argv[1:] or [job.__name__]):
                job(Path(scratch))
