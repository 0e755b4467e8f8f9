import os
import sys
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import pytest
from click.testing import CliRunner
from hypothesis import settings

import ontoloki
from ontoloki.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

if not find_spec("gensim"):
    # Whichever test reaches for gensim's models, however deep in a verb, is then skipped.
    sys.modules["gensim"] = absent = ModuleType("gensim")
    absent.__getattr__ = lambda name: (
        pytest.skip("gensim is not installed") if name == "models" else getattr(object(), name)
    )

PREFIXES = """
@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


@pytest.fixture(scope="session")
def data():
    """The folder of real ontologies that are too large, or not ours, to commit."""
    if not os.environ.get("ONTOLOKI_DATA"):
        pytest.skip("ONTOLOKI_DATA is not set")
    return Path(os.environ["ONTOLOKI_DATA"])


@pytest.fixture(scope="session")
def phosphatases():
    return Path(__file__).parent.parent / "fixtures" / "phosphatases.ttl"


@pytest.fixture(scope="session")
def turtle_file(tmp_path_factory):
    """Write Turtle, in which `:` is http://example.org/, to a new file."""

    def write(text):
        path = tmp_path_factory.mktemp("turtle") / "kb.ttl"
        path.write_text(PREFIXES + text, encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def kb_from_turtle(turtle_file):
    return lambda text, **options: ontoloki.load(turtle_file(text), **options)


@pytest.fixture(scope="session")
def run():
    """Run the command line in this process. A traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="session")
def annotated(tmp_path_factory):
    """The folder of a run on a small ontology with texts, and annotations with evidence codes."""
    folder = tmp_path_factory.mktemp("annotated")
    terms = {1: "activity", 2: "cutting", 3: "gluing"}
    (folder / "go.obo").write_text(
        "ontology: go\n"
        + "".join(
            f"\n[Term]\nid: GO:{n}\nname: {name}\nnamespace: molecular_function\n"
            + f'def: "All {name}." []\n'
            + "is_a: GO:1\n" * (n > 1)
            for n, name in terms.items()
        )
    )
    rows = [(n, 2 + n % 2, "IDA") for n in range(24)] + [(0, 2, "IEA")]
    (folder / "go.gaf").write_text(
        "!gaf-version: 2.2\n"
        + "".join(
            f"UniProtKB\tP{n}\tGENE{n}\tenables\tGO:{term}\tPMID:1\t{code}\t\tF\tScissors {n}\t\t"
            "protein\ttaxon:9606\t20200101\tUniProt\t\t\n"
            for n, term, code in rows
        )
    )
    facts = "".join(f"UniProtKB:P{n}\t{('blade', 'paste')[n % 2]}\n" for n in range(24))
    (folder / "facts.tsv").write_text("id\ttool\n" + facts)
    ontoloki.evaluate(*folder.iterdir(), out=folder / "out", jobs=1)
    return folder / "out"
