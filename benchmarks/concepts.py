"""Held-out accuracy and rule length on the concept-learning sets, and time beside Ontolearn.

Figures are means over 5 seeds of 5 folds. The peers, from ontolearn 0.11.0, are only timed.

Our time for one fit is that of a whole evaluation of the loaded knowledge base, with its feature
table, divided by its six fits. The last figure charges the whole evaluation to one fit.
"""

import argparse
import gzip
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean

import rdflib
from rdflib.namespace import OWL, RDF

import ontoloki
from benchmarks.common import data_folder, print_ratio, timed

SETS = ("hepatitis", "lymphography", "mammographic", "pyrimidine", "carcinogenesis")
TASK = "http://example.org/task#"
SEEDS = 5
FOLDS = 5


def ontolearn_seconds(python: Path, folder: Path, results: ontoloki.Results) -> dict[str, float]:
    graph = rdflib.Graph().parse(
        data=gzip.decompress((folder / "kb.owl.gz").read_bytes()), format="xml"
    )
    # Ontolearn sees no individual that is not declared as one.
    for iri in results.instances:
        graph.add((rdflib.URIRef(iri), RDF.type, OWL.NamedIndividual))
    examples = [sorted(results.members_of(TASK + side)) for side in ("Positive", "Negative")]
    with tempfile.TemporaryDirectory() as scratch:
        graph.serialize(Path(scratch, "kb.owl"), format="xml")
        Path(scratch, "examples.json").write_text(json.dumps(examples))
        script = Path(__file__).with_name("ontolearn_fit.py")
        words = [python.absolute(), script, "kb.owl", "examples.json"]
        return json.loads(subprocess.check_output(words, cwd=scratch).splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ontolearn", type=Path, help="a Python that has Ontolearn installed")
    parser.add_argument("--learner", default="rules")
    options = parser.parse_args()
    for name in SETS:
        folder = data_folder() / "concept-learning" / name
        kb = ontoloki.load(folder / "kb.owl.gz", folder / "labels.ttl")
        evaluate = partial(
            ontoloki.evaluate,
            kb,
            classes=TASK + "Positive",
            folds=FOLDS,
            learner=options.learner,
            jobs=1,
        )
        results = evaluate()
        runs = [timed(partial(evaluate, seed=seed)) for seed in range(SEEDS)]
        f1, accuracy, conditions = (
            fmean(getattr(run.classes[0], field) for run, _ in runs)
            for field in ("f1", "accuracy", "conditions")
        )
        print(f"{name}: F1 {f1:.3f}, accuracy {accuracy:.3f}, {conditions:.1f} conditions")
        seconds = fmean(spent for _, spent in runs)
        if options.ontolearn:
            peers = ontolearn_seconds(options.ontolearn, folder, results)
            for peer, theirs in peers.items():
                print_ratio("  one fit", seconds / (FOLDS + 1), peer, theirs)
            print_ratio("  whole evaluation", seconds, "the faster fit", min(peers.values()))


if __name__ == "__main__":
    main()
