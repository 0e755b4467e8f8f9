"""An axiom copied from the report means, to the OWL API, what `rules.ttl` says."""

import os
import shutil

import pytest

import ontoloki
from benchmarks.elk import java
from ontoloki.exports.axioms import axioms_of
from ontoloki.expressions.model import Named, Value
from ontoloki.report.pasting import Paster

FOODS = {
    "Bat": "<http://purl.obolibrary.org/obo/PROSITE_PS50011>",
    "Owl": "<urn:pantry:mouse>",
    "Eel": ":shrimp",
    "Ant": ":seed",
    "Hen": ":grain",
}


@pytest.fixture(scope="module")
def zoo(turtle_file):
    lines = [
        ':shrimp rdfs:label "brown shrimp" . :seed rdfs:label "corn" . :grain rdfs:label "corn" .'
    ]
    for kind, food in FOODS.items():
        lines.append(f":{kind} rdfs:subClassOf :Animal .")
        lines += [f":{kind.lower()}{n} a :{kind} ; :eats {food} ." for n in range(20)]
    path = turtle_file("\n".join(lines))
    results = ontoloki.evaluate(path, out=path.parent / "out", jobs=1)
    paste, axioms = Paster(results).axiom, [a for r in results.scored for a in axioms_of(r)]
    shrimp = Value("http://example.org/eats", "http://example.org/shrimp")
    general = paste(shrimp, "SubClassOf", Named("http://example.org/Eel"))
    return path.parent / "out", [paste(a.left, a.keyword, a.right) for a in axioms], general


def test_a_thing_goes_by_its_own_label_its_fragment_or_its_iri(zoo):
    assert {text.partition(" value ")[2] for text in zoo[1]} == {
        *("PROSITE_PS50011)", "mouse)", "'brown shrimp')"),
        *("<http://example.org/seed>)", "<http://example.org/grain>)"),
    }


def test_the_owl_api_parses_each_to_an_axiom_of_the_rules(zoo, tmp_path):
    if not (os.environ.get("ONTOLOKI_ELK") and shutil.which("javac")):
        pytest.skip("this needs javac, and the jars of the OWL API in ONTOLOKI_ELK")
    folder, axioms, general = zoo
    by_curie = "Bat SubClassOf eats value PROSITE:PS50011"

    answers = java(
        "Paste", tmp_path, str(folder / "rules.ttl"), text="\n".join([*axioms, general, by_curie])
    )

    assert answers.split()[-7:] == ["held"] * 5 + ["parsed", "refused"]
