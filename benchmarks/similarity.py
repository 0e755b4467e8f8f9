"""Similarity beside goatools, hpo3, go3 and R's ontologySimilarity, on one core.

    python -m benchmarks.similarity [values] [pairs] [matrices] [nearest]

$PEER_PYTHON names a Python that has goatools, hpo3 and go3, and $RSCRIPT an Rscript that has
ontologySimilarity. Loading is not timed on either side, except in `nearest`.
"""

import json
import os
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

import ontoloki
from benchmarks.common import data_folder, print_ratio, run_ontoloki, run_process, timed
from ontoloki.kb.relations import components
from ontoloki.kb.taxonomy import row_of
from ontoloki.semantic.hierarchy import RootedHierarchy
from ontoloki.semantic.information import information_of

TERM_PAIRS = 1_000_000
SETS = 1000


def go_files():
    return [data_folder() / "go-human" / name for name in ("go.obo.gz", "goa_human.gaf.gz")]


@cache
def knowledge_base(name, folder):
    if name == "GO":
        return ontoloki.load(*go_files())
    run_peer("export_hpo", folder)
    return ontoloki.load(folder / "hpo.ttl", instances="individuals")


def run_peer(job, folder):
    python = os.environ.get("PEER_PYTHON", sys.executable)
    run_process(python, "-m", "benchmarks.similarity_peers", job, folder)


def peer_answer(job, first, second, folder):
    write_rows(folder / "pairs.tsv", zip(first, second, strict=True))
    run_peer(job, folder)
    return json.loads((folder / "answer.json").read_text())


def write_rows(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows))


def best_of_two(job):
    return min((timed(job) for _ in range(2)), key=lambda run: run[1])


def values(folder):
    """Random pairs of annotated terms within a namespace, as goatools gives none across."""
    kb, random = knowledge_base("GO", folder), np.random.default_rng(0)
    used = np.unique(kb.asserted.indices)
    first, second = random.choice(used, (2, 10_000))
    tree = components(kb.taxonomy.is_a)
    together = tree[first] == tree[second]
    names = [[kb.names.curie(kb.taxonomy.iris[c]) for c in s[together]] for s in (first, second)]
    answers, _ = peer_answer("goatools", *names, folder)
    for measure, theirs in zip(("resnik", "lin", "simrel", "wang"), answers, strict=True):
        ours = ontoloki.similarity(kb, measure=measure, part_of=False).pairs(*names)
        worst = abs(ours - np.array(theirs, float)).max()
        print(f"{measure} beside goatools, {len(ours):,} pairs: largest difference {worst:.1e}")


def pairs(folder):
    """Random pairs of annotated terms. hpo3 is given its term objects, go3 and we the names."""
    random = np.random.default_rng(0)
    for name, peer, job in (("HPO", "hpo3", "hpo3"), ("GO", "go3", "go3_terms")):
        kb = knowledge_base(name, folder)
        comparer = ontoloki.similarity(kb)
        items = random.choice(np.unique(kb.asserted.indices), (2, TERM_PAIRS))
        curies = [kb.names.curie(iri) for iri in kb.taxonomy.iris]
        first, second = ([curies[item] for item in side] for side in items.tolist())
        theirs, seconds = peer_answer(job, first, second, folder)
        ours, by_name = best_of_two(lambda: comparer.pairs(first, second))  # noqa: B023
        _, by_number = best_of_two(lambda: comparer.measure.pairs(*items))  # noqa: B023
        print_ratio(f"{TERM_PAIRS:,} {name} term pairs by name", by_name, peer, seconds)
        print_ratio(f"{TERM_PAIRS:,} {name} term pairs looked up", by_number, peer, seconds)
        if peer == "hpo3":
            print(f"  largest difference: {abs(ours - theirs).max():.1e}")
    kb = ontoloki.load(*go_files(), aspects="P")
    comparer = ontoloki.similarity(kb)
    proteins = random.choice(kb.nodes[: kb.instance_count], (2, 30_000)).tolist()
    symbols = ([kb.names.label(iri) for iri in side] for side in proteins)
    _, seconds = peer_answer("go3_proteins", *symbols, folder)
    _, ours_seconds = best_of_two(lambda: comparer.pairs(*proteins))
    print_ratio("30,000 protein pairs, biological process", ours_seconds, "go3", seconds)


def matrices(folder):
    """R is given its term matrix, which we never build; our time covers all of the work."""
    for name in ("HPO", "GO"):
        kb = knowledge_base(name, folder)
        chosen = np.random.default_rng(0).choice(kb.instance_count, SETS, replace=False)
        write_for_r(kb, chosen, folder)
        script = Path(__file__).with_suffix(".R")
        run_process(os.environ.get("RSCRIPT", "Rscript"), script, folder, "resnik", "lin")
        for measure in ("resnik", "lin"):
            comparer, terms = (
                ontoloki.similarity(kb, measure=measure),
                [kb.nodes[i] for i in chosen],
            )
            ours, seconds = best_of_two(lambda: comparer.matrix(terms))  # noqa: B023
            answer = np.fromfile(folder / f"{measure}.bin")
            job = f"{SETS:,} by {SETS:,} sets on {name}, {measure}"
            print_ratio(job, seconds, "ontologySimilarity", answer[0])
            print(f"  largest difference: {abs(ours.values.ravel() - answer[1:]).max():.1e}")


def write_for_r(kb, instances, folder):
    taxonomy, asserted = kb.taxonomy, kb.asserted[instances]
    used = np.unique((asserted @ taxonomy.ancestors).indices)
    content = information_of(kb, RootedHierarchy(taxonomy.parents)).content.tolist()

    def row(name, classes):
        return [str(name), *map(str, classes)]

    write_rows(folder / "parents.tsv", (row(c, row_of(taxonomy.parents, c)) for c in used))
    write_rows(folder / "content.tsv", (row(c, [content[c]]) for c in used))
    write_rows(folder / "sets.tsv", (row(i, row_of(asserted, i)) for i in range(len(instances))))


def nearest(folder):
    """From files to table, through the command line."""
    for measure in ("resnik", "lin"):
        options = ("--nearest", 10, "--measure", measure, "--out", folder / "nearest.tsv")
        cost = run_ontoloki("similarity", *go_files(), *options)
        print(
            f"10 nearest of every protein, {measure}: {cost.cpu:.1f} CPU s, {cost.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for job in (values, pairs, matrices, nearest):
            if job.__name__ in (sys.argv[1:] or [job.__name__]):
                job(Path(scratch))
