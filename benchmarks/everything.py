"""Time every verb, learner, reader and exporter, from the command line and from Python.

Each job runs on generated data at one size and at ten times that size, or on real data that
nothing was tuned to. The table, in Markdown, has the CPU seconds of the whole command, those of
the Python call alone, the peak memory, and how both grew.
"""

import argparse
import json
import random
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.common import data_folder, run_ontoloki, run_process

SEED = 2027
SHAPES: dict[str, dict[str, Any]] = {
    "wide": {"classes": 200, "branching": 200},
    "deep": {"classes": 255, "branching": 2},
    "dense": {"noise_features": 40},
    "hubs": {"rule": ["existential", "nested", "inverse", "count"]},
    "numeric": {"rule": ["number", "date"]},
}
SYNTAXES = ("nt", "nq", "trig", "rdf", "jsonld", "ofn", "owx", "csv")
# The call is timed after a first one, so that imports and loading compiled code do not count.
# One of a few milliseconds is repeated, or its growth would be noise.
PYTHON_CALL = """
import json, pathlib, sys, time, ontoloki
verb, arguments, options = json.loads(sys.argv[1])
times = []
while len(times) < 2 or sum(times[1:]) < 0.3:
    start = time.process_time()
    getattr(ontoloki, verb)(*arguments, **options)
    times.append(time.process_time() - start)
pathlib.Path("seconds").write_text(str(sum(times[1:]) / len(times[1:])))
"""
PYTHON_NAMES = {"class": "classes", "rule": "rules"}
# Its memory would count toward that of every later child of this process.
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

    def words(self) -> list[object]:
        words: list[object] = [self.verb, *self.arguments]
        for key, given in self.options.items():
            for value in given if isinstance(given, list) else [given]:
                words += ["--" + key.replace("_", "-"), value]
        return words


class Timing(NamedTuple):
    command: float
    call: float
    megabytes: float


def measure(job: Job) -> Timing:
    options = {PYTHON_NAMES.get(key, key): value for key, value in job.options.items()}
    run_process(sys.executable, "-c", PYTHON_CALL, json.dumps([job.verb, job.arguments, options]))
    cost = run_ontoloki(*job.words())
    return Timing(cost.cpu, float(Path("seconds").read_text()), cost.megabytes)


def synth(out: str, **recipe: Any) -> Job:
    return Job("synth", "synth", [], {"out": out, "seed": SEED, "scrambled": 0.05, **recipe})


def generated_jobs(instances: int, times: int) -> Iterator[Job]:
    """Makes each input in the working folder just before the jobs that read it."""
    size = instances * times
    run_ontoloki(*synth(".", instances=size).words())
    run_ontoloki("evaluate", "kb.ttl", "--out", "old")
    yield synth("again", instances=size)
    for learner in ("rules", "tree", "oner", "majority", "sparse"):
        options = {"learner": learner, "out": learner}
        yield Job(f"evaluate, {learner}", "evaluate", ["kb.ttl"], options)
    for shape, recipe in {**SHAPES, "classes too": {"classes": 50 * times}}.items():
        run_ontoloki(*synth("shape", instances=size, **recipe).words())
        yield Job(f"evaluate, {shape}", "evaluate", ["shape/kb.ttl"], {"out": "out"})
    run_process(sys.executable, "-c", CONVERT)
    for suffix in ("ttl", *SYNTAXES):
        yield Job(
            f"read .{suffix}", "evaluate", [f"kb.{suffix}"], {"class": "Class07", "out": "out"}
        )
    for syntax in ("owl", "shacl", "sparql", "robot", "kgcl"):
        yield Job(f"export, {syntax}", "export", ["rules"], {"format": syntax, "out": "export"})
    yield Job("classify", "classify", ["rules", "kb.ttl"], {"out": "predictions.tsv"})
    yield Job("check", "check", ["rules"], {"baseline": "old"})
    yield Job("diff", "diff", ["old", "rules"], {"out": "diff.html"})
    yield Job("trend", "trend", ["old", "rules"], {"out": "trend.html"})
    yield Job("study", "study", ["kb.ttl"], {"repeats": 1, "out": "study"})
    yield Job("scale", "scale", ["kb.ttl"], {"out": "scaled"})
    names, pick = json.loads(Path("old/results.json").read_bytes())["instances"], random.Random(0)
    lines = ("\t".join(pick.choices(names, k=2)) + "\n" for _ in range(size))
    Path("pairs.tsv").write_text("first\tsecond\n" + "".join(lines))
    yield Job("similarity", "similarity", ["kb.ttl"], {"pairs": "pairs.tsv", "out": "alike.tsv"})
    yield Job("embed", "embed", ["kb.ttl"], {"out": "vectors"})


def real_jobs(data: Path) -> Iterator[Job]:
    def files(*names: str) -> list[str]:
        return [str(data / name) for name in names]

    yeast = files(*(f"go-yeast/{name}.gz" for name in ("go-basic.obo", "goa_yeast.gaf")))
    numbers = files("go-yeast/protein_properties.tsv.gz")
    human = files("go-human-2022/go-basic.obo.gz", "go-human-2022/human.gaf.gz")
    domains = files("go-human/domains.tsv.gz")
    options = {"min_members": 10, "out": "real"}
    yield Job("evaluate, yeast with 28 numbers", "evaluate", yeast + numbers, options)
    yield Job("evaluate, human GO of 2022", "evaluate", human + domains, options)
    yield Job("check it against itself", "check", ["real"], {"baseline": "real"})
    yield Job("export it as SHACL", "export", ["real"], {"format": "shacl", "out": "export"})
    yield Job("classify with it", "classify", ["real", *domains], {"out": "predictions.tsv"})
    yield Job("evaluate, GO of 2022 as subclasses", "evaluate", human[:1], options)
    yield Job("scale, yeast", "scale", yeast, {"out": "scaled"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instances", type=int, default=5000, help="the smaller size")
    parser.add_argument("--only", default="", help="run the jobs whose names hold this text")
    options = parser.parse_args()
    data = data_folder().absolute()

    def timings(jobs: Iterator[Job]) -> dict[str, Timing]:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            return {job.name: measure(job) for job in jobs if options.only in job.name}

    small, large = (timings(generated_jobs(options.instances, times)) for times in (1, 10))
    print("| Job | Command, s | Call, s | MB | Ten times: command, s | Call, s | MB | Growth |")
    print("|---|---|---|---|---|---|---|---|")
    for name, one in small.items():
        ten = large[name]
        cells = (f"{t.command:.1f} | {t.call:.2f} | {t.megabytes:.0f}" for t in (one, ten))
        print(f"| {name} | {' | '.join(cells)} | {ten.call / one.call:.1f} |")
    print("\n| Job | Command, s | Call, s | MB |\n|---|---|---|---|")
    for name, one in timings(real_jobs(data)).items():
        print(f"| {name} | {one.command:.1f} | {one.call:.1f} | {one.megabytes:.0f} |")


if __name__ == "__main__":
    main()
