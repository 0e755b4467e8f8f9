"""The hierarchy beside ELK's, and what ELK makes of each export merged into its ontology.

The exports are OWL, both ROBOT templates and KGCL, at every confidence, merged singly and together.
Templates are read by the OWL API's parser under ROBOT's rules for names, not by ROBOT itself.

Run as `python -m benchmarks.reasoning [hierarchy|exports] [NAME]...`.
"""

import sys
import tempfile
from pathlib import Path

import ontoloki
from benchmarks.common import data_folder, print_ratio, run_process
from benchmarks.elk import as_we_have_it, elk, ours, templates_as_owl
from benchmarks.random_el import random_ontology
from ontoloki.results.document import Results

ONTOLOGIES = {
    "GO": "go-human/go.obo.gz",
    "CL-2015": "obo/cl-2015/cl-edit.owl",
    "CL-2026": "obo/cl-2026/ontology/cl-edit.owl",
    "PATO": "formats/pato-edit.obo",
    "ECO": "formats/eco.obo",
    "RO": "formats/ro.owl",
}
RANDOM_ONTOLOGIES = 600
_KINDS = ("direct links", "equivalences", "unsatisfiable classes")


def hierarchy(name: str, path: Path, folder: Path) -> None:
    (theirs,) = elk([[path]], folder)
    kb = ontoloki.load(path, instances="subclasses")
    for kind, wanted, found in zip(
        _KINDS, as_we_have_it(theirs, kb)[:3], ours(kb)[:3], strict=True
    ):
        print(f"{name}: ELK has {len(wanted)} {kind}; we lack {len(wanted - found)}", end="")
        print(f" and add {len(found - wanted)}")
    program = "import ontoloki, sys; ontoloki.load(sys.argv[1], instances='subclasses')"
    cost = run_process(sys.executable, "-c", program, path)
    print_ratio(f"{name}, from file to hierarchy", cost.cpu, "ELK", theirs.cpu)


def random_hierarchies(folder: Path) -> None:
    paths = [folder / f"random-{seed}.ofn" for seed in range(RANDOM_ONTOLOGIES)]
    for seed, path in enumerate(paths):
        path.write_text(random_ontology(seed))
    same = 0
    for path, theirs in zip(paths, elk([[path] for path in paths], folder), strict=True):
        kb = ontoloki.load(path, instances="subclasses")
        same += as_we_have_it(theirs, kb) == ours(kb)
    print(f"random: {same} of {len(paths)} are the same as ELK's")


def exports(name: str, path: Path, folder: Path) -> None:
    """With every confidence let through, so that the default exports are part of these."""
    try:
        results = ontoloki.evaluate(path, jobs=1)
    except ontoloki.OntolokiError as error:
        print(f"{name}: no results, as there is {str(error).splitlines()[0]}")
        return
    owl, plain, defining = (folder / file for file in ("rules.ttl", "plain.tsv", "defining.tsv"))
    summaries = [
        ontoloki.export(results, "owl", out=owl, all_rules=True).summary,
        ontoloki.export(results, "robot", out=plain, all_rules=True).summary,
        ontoloki.export(results, "robot", out=defining, all_rules=True, equivalences=True).summary,
    ]
    files = [owl, *templates_as_owl([(path, plain), (path, defining)], folder)]
    created, withheld = _created_links(results), _withheld_links(results)
    files.append(_as_owl(created, folder / "created.ofn"))
    summaries += [f"KGCL's {len(created)} new links", "all of these"]
    summaries.append(f"as a control, also the {len(withheld)} links that were withheld")
    jobs = [[path], *([path, file] for file in files), [path, *files]]
    jobs.append([path, *files, _as_owl(withheld, folder / "withheld.ofn")])
    before, *merged = elk(jobs, folder)
    for summary, after in zip(summaries, merged, strict=True):
        empty, same = after.unsatisfiable - before.unsatisfiable, after.same - before.same
        print(f"{name}, {summary}: {len(empty)} newly unsatisfiable,", end="")
        print(f" {len(same) // 2} newly equivalent, {len(after.below - before.below)} new links")


def _created_links(results: Results) -> list[list[str]]:
    """What KGCL deletes can do no such harm."""
    lines = ontoloki.export(results, "kgcl", min_confidence=0).text.splitlines()
    edges = (line.split()[2::2] for line in lines if line.startswith("create edge"))
    return [list(map(results.names.expand, edge)) for edge in edges]


def _withheld_links(results: Results) -> list[list[str]]:
    return [[trial.left.iri, trial.right.iri] for trial in results.trials if trial.harm]


def _as_owl(links: list[list[str]], path: Path) -> Path:
    axioms = "".join(f"SubClassOf(<{child}> <{parent}>)\n" for child, parent in links)
    path.write_text(f"Ontology(\n{axioms})\n")
    return path


def main(*words: str) -> None:
    jobs = [job for job in (hierarchy, exports) if job.__name__ in words] or [hierarchy, exports]
    names = [word for word in words if word in (*ONTOLOGIES, "random")] or [*ONTOLOGIES, "random"]
    with tempfile.TemporaryDirectory() as folder:
        for job in jobs:
            for name in names:
                if name != "random":
                    job(name, data_folder() / ONTOLOGIES[name], Path(folder))
                elif job is hierarchy:
                    random_hierarchies(Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
