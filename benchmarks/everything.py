"""Time every verb, learner, reader and exporter, from the command line and from Python.

There are three parts: data from `synth`, the shapes of `benchmarks.shapes`, and real data. The
first two run at one size and at ten times that size. The tables, in Markdown, have the CPU seconds
of the whole command, those of the Python call alone, and the command's peak memory. Growth is that
of the call and of the memory, beside that of the entailed hierarchy: the pairs of a class and one
above it.
"""

import argparse
import gzip
import json
import os
import random
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import shapes
from benchmarks.common import Cost, data_folder, run_ontoloki, run_process

SEED = 2027
PARTS = ("generated", "shapes", "real")
GRAPHS = {
    "DBpedia50": ("dbpedia50/instances.nt.gz", "dbpedia50/hierarchy.nt.gz"),
    "CoDEx": ("codex/codex-m.nt.gz",),
    "Brick": ("brick/Brick.ttl.gz", "brick/soda_brick.ttl.gz"),
}
RECIPES: dict[str, dict[str, Any]] = {
    "wide": {"classes": 200, "branching": 200},
    "deep": {"classes": 255, "branching": 2},
    "dense": {"noise_features": 40},
    "hubs": {"rule": ["existential", "nested", "inverse", "count"]},
    "numeric": {"rule": ["number", "date"]},
}
SYNTAXES = ("nt", "nq", "trig", "rdf", "jsonld", "ofn", "owx", "csv")
# A short call is timed after a first one, so that loading compiled code does not count. One of a
# few milliseconds is repeated, or its growth would be noise.
PYTHON_CALL = """
import json, pathlib, sys, time, ontoloki
verb, arguments, options = json.loads(sys.argv[1])
call, queries, times = getattr(ontoloki, verb), options.pop("query", None), []
while not times or (times[0] < 3 and sum(times[1:]) < 0.3):
    start = time.process_time()
    if queries:
        comparer = call(*arguments, measure=options["measure"])
        comparer.query(comparer.read_queries(queries)[0])
    else:
        call(*arguments, **options)
    times.append(time.process_time() - start)
times = times[1:] or times
pathlib.Path("seconds").write_text(str(sum(times) / len(times)))
"""
COUNT_HIERARCHY = """
import pathlib, ontoloki
pathlib.Path("hierarchy").write_text(str(ontoloki.load("kb.ttl").taxonomy.ancestors.nnz))
"""
PYTHON_NAMES = {"class": "classes", "rule": "rules"}
CONVERT = """
import pandas, pyhornedowl, pyoxigraph
for suffix in ("nt", "nq", "trig", "rdf", "jsonld"):
    pyoxigraph.serialize(pyoxigraph.parse(path="kb.ttl"), f"kb.{suffix}")
rows = [[term.value for term in quad.triple] for quad in pyoxigraph.parse(path="kb.ttl")]
pandas.DataFrame(rows, columns=["instance", "property", "value"]).to_csv("kb.csv", index=False)
ontology = pyhornedowl.open_ontology_from_file("kb.rdf", "rdf")
for suffix in ("ofn", "owx"):
    ontology.save_to_file(f"kb.{suffix}", suffix)
"""


class Job(NamedTuple):
    name: str
    verb: str
    arguments: list[str]
    options: dict[str, Any]
    needs: tuple[Callable[[], object], ...] = ()
    """These make its inputs, if it is chosen."""

    def run(self) -> Cost:
        words: list[object] = [self.verb, *self.arguments]
        for key, given in self.options.items():
            for value in given if isinstance(given, list) else [given]:
                words += ["--" + key.replace("_", "-"), *([] if value is True else [value])]
        return run_ontoloki(*words)

    def provide(self) -> None:
        """Make its output, unless that is there."""
        if not Path(self.options["out"]).exists():
            self.prepare()
            self.run()

    def prepare(self) -> None:
        for need in self.needs:
            need()


class Timing(NamedTuple):
    command: float
    call: float
    megabytes: float
    hierarchy: int | None

    def cells(self) -> str:
        return f"{self.command:.1f} | {self.call:.2f} | {self.megabytes:.0f}"


def measure(job: Job) -> Timing:
    job.prepare()
    cost = job.run()
    options = {PYTHON_NAMES.get(key, key): value for key, value in job.options.items()}
    run_process(sys.executable, "-c", PYTHON_CALL, json.dumps([job.verb, job.arguments, options]))
    hierarchy = int(Path("hierarchy").read_text()) if Path("hierarchy").exists() else None
    return Timing(cost.cpu, float(Path("seconds").read_text()), cost.megabytes, hierarchy)


def evaluation(name: str, *files: object, needs: Iterable[Any] = (), **options: Any) -> Job:
    return Job(name, "evaluate", list(map(str, files)), {"out": "out", **options}, tuple(needs))


def synth(out: str, **recipe: Any) -> Job:
    return Job("synth", "synth", [], {"out": out, "seed": SEED, "scrambled": 0.05, **recipe})


def results_of(job: Job) -> dict[str, Any]:
    job.provide()
    return json.loads(Path(job.options["out"], "results.json").read_bytes())


def write_table(name: str, *rows: Iterable[str]) -> None:
    Path(name).write_text("".join("\t".join(row) + "\n" for row in rows))


def write_pairs(job: Job) -> None:
    """As many pairs of instances as there are instances."""
    names, pick = results_of(job)["instances"], random.Random(0)
    write_table("pairs.tsv", ("first", "second"), *(pick.choices(names, k=2) for _ in names))


def write_queries(job: Job) -> None:
    """A hundred queries of five classes each."""
    classes, pick = list(results_of(job)["asserted"]), random.Random(0)
    rows = ((f"query{number // 5}", pick.choice(classes)) for number in range(500))
    write_table("queries.tsv", ("query", "class"), *rows)


def write_decisions(job: Job) -> None:
    """Accept every other suspect, and reject the rest."""
    rows = (
        (each["instance"], each["class"], each["kind"], ("accept", "reject")[number % 2])
        for number, each in enumerate(results_of(job)["suspects"])
    )
    write_table("decisions.tsv", ("instance", "class", "kind", "decision"), *rows)


def reviews(first: Job, edited: Job, term: str) -> Iterator[Job]:
    """What follows an evaluation, and another after an edit."""
    old, new, both = first.options["out"], edited.options["out"], (first.provide, edited.provide)
    baseline = Job("baseline", "baseline", [old], {"out": "baseline.jsonl"}, both[:1])
    yield baseline
    options = {"baseline": "baseline.jsonl", "fail_on": "none"}
    yield Job("check an edit", "check", [new], options, (baseline.provide, edited.provide))
    yield Job("diff", "diff", [old, new], {"out": "diff.html"}, both)
    yield Job("explain", "explain", [old, term], {}, both[:1])
    options = {"format": "kgcl", "decisions": "decisions.tsv", "out": "export"}
    yield Job("export with decisions", "export", [old], options, (partial(write_decisions, first),))


def uses(first: Job) -> Iterator[Job]:
    """The verbs that read the same input as an evaluation of instances."""
    files, old = first.arguments, first.options["out"]
    yield Job("classify", "classify", [old, *files], {"out": "found.tsv"}, (first.provide,))
    options = {"pairs": "pairs.tsv", "out": "alike.tsv"}
    yield Job("similarity", "similarity", files, options, (partial(write_pairs, first),))
    options = {"query": "queries.tsv", "measure": "phenodigm", "out": "alike.tsv"}
    yield Job("similarity --query", "similarity", files, options, (partial(write_queries, first),))
    yield Job("scale", "scale", files, {"out": "scaled"})
    yield Job("embed", "embed", files, {"out": "vectors"})


def generated_jobs(size: int, times: int) -> Iterator[Job]:
    synth(".", instances=size).run()
    first = evaluation("evaluate, rules", "kb.ttl", out="old")
    yield synth("again", instances=size)
    yield first
    for learner in ("tree", "oner", "majority", "sparse"):
        yield evaluation(f"evaluate, {learner}", "kb.ttl", learner=learner)
    for shape, recipe in {**RECIPES, "classes too": {"classes": 50 * times}}.items():
        making = synth("shape", instances=size, **recipe)
        yield evaluation(f"evaluate, {shape}", "shape/kb.ttl", needs=[making.run])
    convert = cache(partial(run_process, sys.executable, "-c", CONVERT))
    for suffix in ("ttl", *SYNTAXES):
        options = {"class": "Class07"}
        yield evaluation(f"read .{suffix}", f"kb.{suffix}", needs=[convert], **options)
    for syntax in ("owl", "shacl", "sparql", "robot", "kgcl"):
        options = {"format": syntax, "out": "export"}
        yield Job(f"export, {syntax}", "export", ["old"], options, (first.provide,))
    rescrambled = synth("edit", instances=size, scrambled=0.06)
    edited = evaluation("", "edit/kb.ttl", out="new", needs=[rescrambled.provide])
    yield from reviews(first, edited, "Class07")
    both = first.provide, edited.provide
    yield Job("trend", "trend", ["old", "new"], {"out": "trend.html"}, both)
    yield Job("study", "study", ["kb.ttl"], {"repeats": 1, "out": "study"})
    yield from uses(first)


def shape_jobs(shape: str, times: int) -> Iterator[Job]:
    generate, usual = shapes.SHAPES[shape]
    count = usual * times

    @cache
    def write() -> None:
        shapes.write(generate(count), Path("kb.ttl"))
        edit = f":C{count - 1} rdfs:subClassOf :C{count - 2} . :i0 a :C{count // 2} ."
        shapes.write(chain(generate(count), [edit]), Path("edited.ttl"))
        run_process(sys.executable, "-c", COUNT_HIERARCHY)

    first = evaluation("evaluate", "kb.ttl", out="old")
    jobs = [first]
    if shape != "parts":
        jobs += reviews(first, evaluation("", "edited.ttl", out="new"), "C7")
        options = {"format": "shacl", "out": "export"}
        jobs += Job("export", "export", ["old"], options, (first.provide,)), *uses(first)
    return (job._replace(name=f"{shape}: {job.name}", needs=(write, *job.needs)) for job in jobs)


def real_jobs(data: Path) -> Iterator[Job]:
    go, gaf = data / "go-human/go.obo.gz", data / "go-human/goa_human.gaf.gz"
    domains, cell = data / "go-human/domains.tsv.gz", data / "obo/cl-2026/ontology/cl-edit.owl"
    yield evaluation("evaluate, CL 2026", cell)
    earlier = evaluation("", data / "obo/doid/doid-2014.obo.gz", out="earlier")
    later = evaluation("evaluate, DOID", data / "obo/doid/doid-2019.obo.gz", out="later")
    yield later
    for job in reviews(earlier, later, "DOID:162"):
        yield job._replace(name=f"{job.name}, DOID from 2014 to 2019")
    yield evaluation("evaluate, GO as subclasses", go)
    for name, files in GRAPHS.items():
        yield evaluation(f"evaluate, {name}", *(data / "graphs" / file for file in files))
    yeast = [str(data / "go-yeast" / name) for name in ("go-basic.obo.gz", "goa_yeast.gaf.gz")]
    numbers = data / "go-yeast/protein_properties.tsv.gz"
    yield evaluation("evaluate, yeast with 28 numbers", *yeast, numbers, min_members=10)
    yield Job("scale, yeast", "scale", yeast, {"out": "scaled"})
    human = evaluation("evaluate, human GO", go, gaf, domains, min_members=10, out="human")
    yield human
    for name, verb, arguments, options in (
        ("check it against itself", "check", [], {"baseline": "human"}),
        ("explain one of its proteins", "explain", ["PTEN"], {}),
        ("export it as SHACL", "export", [], {"format": "shacl", "out": "export"}),
        ("classify with it", "classify", [str(domains)], {"out": "found.tsv"}),
    ):
        yield Job(name, verb, ["human", *arguments], options, (human.provide,))
    if folder := os.environ.get("HPO_FILES"):
        yield from hpo_jobs(Path(folder).absolute(), go, gaf)
    else:
        print("HPO is left out: set HPO_FILES to the folder with its files.", file=sys.stderr)


def hpo_jobs(folder: Path, go: Path, gaf: Path) -> Iterator[Job]:
    terms, genes = folder / "hp.obo", folder / "genes_to_phenotype.txt"

    def annotate_genes() -> None:
        """GO annotates proteins. Their symbols lead to HPO's genes."""
        rows = (line.split("\t") for line in genes.read_text().splitlines())
        numbers = {row[1]: row[0] for row in rows}
        with gzip.open(gaf, "rt") as lines, Path("genes.gaf").open("w") as out:
            out.write(next(lines))
            for cells in (line.split("\t") for line in lines if not line.startswith("!")):
                if cells[2] in numbers:
                    out.write("\t".join(["NCBIGene", numbers[cells[2]], *cells[2:]]))

    alone = evaluation("evaluate, HPO", terms, out="hpo")
    yield alone
    files = [str(terms), str(folder / "phenotype.hpoa")]
    options = {"query": "queries.tsv", "measure": "phenodigm", "out": "alike.tsv"}
    needs = (partial(write_queries, alone),)
    yield Job("similarity --query, HPO's diseases", "similarity", files, options, needs)
    yield evaluation(
        "evaluate, HPO's genes with GO as features",
        *(terms, genes, go, "genes.gaf"),
        needs=[annotate_genes],
        annotation_features=True,
        root="HP:0000118",
        min_members=10,
    )


def timings(jobs: Iterable[Job], only: str) -> dict[str, Timing]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        return {job.name: measure(job) for job in jobs if only in job.name}


def print_growth(families: Iterable[Callable[[int], Iterator[Job]]], only: str) -> None:
    sizes = "Command, s | Call, s | MB | Ten times: command, s | Call, s | MB"
    print(f"\n| Job | {sizes} | Growth: call | Memory | Hierarchy |\n{'|---' * 10}|")
    for jobs in families:
        small, large = (timings(jobs(times), only) for times in (1, 10))
        for (name, one), ten in zip(small.items(), large.values(), strict=True):
            hierarchy = f"{ten.hierarchy / one.hierarchy:.1f}" if one.hierarchy else ""
            growth = f"{ten.call / one.call:.1f} | {ten.megabytes / one.megabytes:.1f}"
            print(
                f"| {name} | {one.cells()} | {ten.cells()} | {growth} | {hierarchy} |", flush=True
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, action="append", help="the default is all")
    parser.add_argument("--instances", type=int, default=5000, help="the smaller size for synth")
    parser.add_argument("--only", default="", help="run the jobs whose names hold this text")
    options = parser.parse_args()
    parts = options.part or PARTS
    data = data_folder().absolute() if "real" in parts else None
    if "generated" in parts:
        print_growth([lambda times: generated_jobs(options.instances * times, times)], options.only)
    if "shapes" in parts:
        print_growth((partial(shape_jobs, shape) for shape in shapes.SHAPES), options.only)
    if data:
        print("\n| Job | Command, s | Call, s | MB |\n|---|---|---|---|")
        for name, one in timings(real_jobs(data), options.only).items():
            print(f"| {name} | {one.cells()} |")


if __name__ == "__main__":
    main()
