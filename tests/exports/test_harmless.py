"""No export writes an axiom that the reasoner found harmful, whatever its options."""

import pytest
from msgspec.structs import replace

import ontoloki
from ontoloki.base.names import local_name
from ontoloki.evaluation.reasoned import with_reasoning
from ontoloki.expressions.model import And, Named, Not, Some, Value
from ontoloki.results.records import Proposal
from tests.exports.saved import results_of, rule_result
from tests.snippets import EX

ROOT, RED = EX + "Root", Value(EX + "colour", EX + "red")
ZOO = ":A rdfs:subClassOf :Root . :B rdfs:subClassOf :Root . :a a :A . :b a :B ."


def merged(source, results, tmp_path, **options):
    """The ontology with its own export added."""
    exported = ontoloki.export(results, "owl", out=tmp_path / "rules.ttl", **options)
    return ontoloki.load(source, tmp_path / "rules.ttl"), exported


def tried(source, *classes):
    kb = ontoloki.load(source, instances="individuals")
    return with_reasoning(results_of(kb, *classes), kb)


def test_two_classes_with_one_rule_stay_two(turtle_file, tmp_path):
    source = turtle_file(ZOO)
    results = tried(source, rule_result(EX + "A", RED, ROOT), rule_result(EX + "B", RED, ROOT))

    kb, exported = merged(source, results, tmp_path)
    untried, warned = merged(source, replace(results, trials=None), tmp_path)

    assert not kb.equivalent and untried.equivalent
    assert exported.summary == "2 axioms about 2 classes"
    assert "newly entails B" in exported.text
    assert "would do harm" in str(exported.notices[0])
    assert "No reasoner has tried" in str(warned.notices[0])


@pytest.mark.parametrize("options", [{}, {"tolerance": 1}, {"all_rules": True}])
def test_the_demo_survives_its_rules(phosphatases, tmp_path, options):
    results = ontoloki.evaluate(phosphatases, jobs=1)

    kb, exported = merged(phosphatases, results, tmp_path, **options)

    assert not kb.equivalent and not kb.unsatisfiable
    assert exported.text.count("owl:Axiom") > 5


@pytest.mark.parametrize(
    ("axioms", "tree", "harm"),
    [
        (":colour rdfs:domain :B . :A owl:disjointWith :B .", RED, "unsatisfiable"),
        (":A owl:disjointWith :B . :b :colour :red .", RED, "what is said of b"),
        (":b :colour :red ; a [ owl:complementOf :A ] .", RED, "what is said of b"),
        (":a :colour :red .", Not(RED), "what is said of a"),
        (":A owl:equivalentClass [ owl:intersectionOf ( :Root :C ) ] .", RED, "second definition"),
        (":in rdfs:range :A . :A owl:disjointWith :B .", Some(EX + "in", Named(EX + "B")), "range"),
        (":b :colour :red .", RED, None),
    ],
)
def test_each_kind_of_harm_is_found(turtle_file, axioms, tree, harm):
    results = tried(
        turtle_file(ZOO + axioms), rule_result(EX + "A", tree, ROOT, counts=(99, 1, 1, 99))
    )

    harms = [trial.harm for trial in results.trials if trial.harm]

    assert harm in harms[0] if harm else not harms
    assert ("owl:equivalentClass" in ontoloki.export(results, "owl").text) == (not harm)


def test_a_rule_for_annotations_is_tried_if_a_class_could_meet_it(turtle_file):
    def some(property, filler):
        return f"[ owl:onProperty :{property} ; owl:someValuesFrom :{filler} ]"

    source = turtle_file(f"""{ZOO} :C rdfs:subClassOf {some("in", "Root")} , {some("has", "B")} ;
        owl:disjointWith {some("in", "A")} .""")
    rule = rule_result(EX + "A", Some(EX + "has", Named(EX + "B")), ROOT, relation=EX + "in")

    (trial,) = tried(source, rule).trials

    assert "unsatisfiable" in trial.harm


def test_an_inferred_member_keeps_a_rule_from_becoming_an_axiom(tmp_path):
    def term(number, name, *lines):
        return "\n".join(["[Term]", f"id: X:{number}", f"name: {name}", *lines, "", ""])

    def defined(differentia):
        return "intersection_of: X:1", f"intersection_of: {differentia}"

    eats = "relationship: capable_of X:3"
    terms = [term(1, "cell"), term(2, "mononucleate"), term(3, "phagocytosis")]
    terms += [term(4, "mononuclear cell", *defined("bearer_of X:2"))]
    terms += [term(5, "phagocyte", *defined("capable_of X:3"))]
    terms += [term(6, "T cell", "is_a: X:1", "relationship: bearer_of X:2")]
    terms += [term(100 + n, f"macrophage {n}", "is_a: X:4", eats) for n in range(12)]
    terms += [term(200 + n, f"other {n}", "is_a: X:1") for n in range(20)]
    (source := tmp_path / "cells.obo").write_text("format-version: 1.2\n\n" + "".join(terms))

    results = ontoloki.evaluate(source, jobs=1)
    kb, _ = merged(source, results, tmp_path, all_rules=True)

    t_cell = results["T cell"].iri
    assert t_cell in results.members_of(results["mononuclear cell"].iri)
    assert results.stated_parents(t_cell) == (results["cell"].iri,)
    assert not kb.reasoner.entails(Named(t_cell), Named(results["phagocyte"].iri))
    assert "X_4\t" not in ontoloki.export(results, "robot", equivalences=True).text


def test_an_ontology_of_classes_exports_its_proposals_and_not_its_rules(kb_from_turtle):
    kb = kb_from_turtle(":A rdfs:subClassOf :Root . :B rdfs:subClassOf :Root .")
    part = Some(EX + "in", Named(EX + "B"))
    definition = Proposal(
        class_=EX + "A",
        kind="definition",
        tree=And((Named(ROOT), part)),
        confidence=0.9,
        entails=((EX + "B", EX + "A"),),
    )
    unsure = Proposal(class_=EX + "B", kind="restriction", tree=part, confidence=0.3)
    old = results_of(kb, *(rule_result(EX + name, RED, ROOT) for name in "AB"))
    results = with_reasoning(replace(old, proposals=(definition, unsure)), kb)

    def rows(results, **options):
        lines = ontoloki.export(results, "robot", **options).text.splitlines()[2:]
        return [(local_name(line.split("\t")[0]), line.split("\t")[-1]) for line in lines]

    assert rows(results) == [("A", "A SubClassOf in some B")]
    assert rows(results, equivalences=True) == [("A", "A EquivalentTo Root and (in some B)")]
    assert len(rows(results, min_confidence=0.2)) == 2
    owl = ontoloki.export(results, "owl").text
    assert "hasValue" not in owl and "confidence 0.90; newly entails B" in owl
    assert rows(old, all_rules=True) == []
    assert "evaluate again" in str(ontoloki.export(old, "owl").notices[0])
