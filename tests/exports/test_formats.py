import csv
import io

import pyhornedowl
import pyoxigraph
import pyshacl
import pytest
import rdflib
from rdflib.namespace import OWL, RDF, RDFS, SH

import ontoloki
from ontoloki.base.vocabulary import OBO, XSD, Literal
from ontoloki.exports.axioms import axioms_of
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import And, Named, Not, Or, Range, Some, Value
from ontoloki.results.records import Verdict
from tests.exports.saved import results_of, rule_result
from tests.snippets import EX

RED, BIG = Value(EX + "colour", EX + "red"), Value(EX + "size", EX + "big")
TARGET, ROOT = EX + "Target", EX + "Root"


@pytest.fixture(scope="module")
def kb(kb_from_turtle):
    return kb_from_turtle(
        """:Target rdfs:subClassOf :Root . :x a :Target ; :colour :red ; :has :y .
        :has rdfs:label "has part" . :Heart a owl:Class ; rdfs:label "Crohn's heart" .""",
        instances="individuals",
    )


def claims(kb, *, tree=RED, options=None, **fields):
    result = rule_result(TARGET, tree, ROOT, **fields)
    return [
        axiom.text(ManchesterWriter(kb.names)) for axiom in axioms_of(result, **(options or {}))
    ]


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ((95, 5, 5, 200), ["Target EquivalentTo Root and (colour value red)"]),
        ((100, 0, 6, 200), ["Target SubClassOf Root and (colour value red)"]),
        ((94, 6, 0, 200), ["Root and (colour value red) SubClassOf Target"]),
        ((80, 20, 20, 200), []),
    ],
)
def test_an_axiom_claims_only_the_direction_that_holds(kb, counts, expected):
    assert claims(kb, counts=counts) == expected


def test_only_the_clauses_that_hold_are_sufficient(kb):
    tree = Or((RED, BIG, Value(EX + "size", EX + "rare")))

    found = claims(kb, tree=tree, counts=(53, 20, 10, 200), clauses=[(30, 0), (20, 10), (3, 0)])

    assert found == ["Root and (colour value red) SubClassOf Target"]


def test_a_rule_that_fits_but_does_not_predict_is_not_proposed(kb):
    overfit = {"counts": (4, 0, 0, 9), "precision": 0.5, "recall": 0.5}

    assert claims(kb, **overfit) == []
    assert claims(kb, verdict=Verdict.NO_PATTERN, significant=False) == []
    assert len(claims(kb, **overfit, options={"all_rules": True})) == 1


def test_an_annotation_is_written_with_its_relation(kb):
    assert claims(kb, relation=EX + "locatedIn") == [
        "(locatedIn some Root) and (colour value red) SubClassOf locatedIn some Target"
    ]


def test_a_date_that_hermit_would_refuse_stays_an_annotation(kb):
    results = results_of(
        kb, rule_result(TARGET, Range(EX + "born", XSD + "date", "2020-01-01"), ROOT)
    )

    owl = ontoloki.export(results, "owl")

    assert "ontoloki:rule " in owl.text
    assert "xsd:date" not in owl.text
    assert "outside OWL 2" in str(owl.notices[0])
    assert "sh:targetClass" in ontoloki.export(results, "shacl").text


def test_a_count_that_would_stall_hermit_is_only_claimed_as_necessary(kb):
    few, many = (Some(EX + "has", Named(EX + "Heart"), False, count) for count in (4, 5))

    assert "EquivalentTo" in claims(kb, tree=few)[0]
    assert claims(kb, tree=many)[0].startswith("Target SubClassOf Root and")
    assert claims(kb, tree=many, counts=(94, 6, 0, 200)) == []


def test_owl_axioms_carry_their_figures_and_the_closed_world_mark(kb):
    results = results_of(kb, rule_result(TARGET, And((RED, Not(BIG))), ROOT, counts=(39, 1, 0, 50)))
    graph = rdflib.Graph().parse(data=ontoloki.export(results, "owl").text)
    ours = rdflib.Namespace("urn:ontoloki:vocabulary#")

    (axiom,) = graph.subjects(RDF.type, OWL.Axiom)

    definition = graph.value(rdflib.URIRef(TARGET), OWL.equivalentClass)
    assert graph.value(axiom, OWL.annotatedTarget) == definition
    figures = ("support", "precision", "recall", "closedWorld")
    assert [float(graph.value(axiom, ours[name]).value) for name in figures] == [39, 1, 0.975, 1]
    assert "closed-world" in graph.value(axiom, RDFS.comment)


def test_an_owl_parser_reads_every_axiom_of_the_demo(phosphatases):
    results = ontoloki.evaluate(phosphatases, jobs=1)
    graph = rdflib.Graph().parse(data=ontoloki.export(results, "owl").text)

    ontology = pyhornedowl.open_ontology_from_string(graph.serialize(format="xml"), "rdf")

    annotated = [axiom for axiom in ontology.get_axioms() if axiom.ann]
    assert len(annotated) == sum(len(axioms_of(result)) for result in results.classes) > 5


def test_text_from_the_input_stays_text(kb):
    nasty = '" } DROP ALL # \n\r\\u0022 \\U00000022 \x01 \'\'\' """ \\'
    tree = Value(EX + "says", Literal(nasty))
    results = results_of(kb, rule_result(TARGET, tree, ROOT, label=nasty, rule=nasty))
    graph = rdflib.Graph()
    graph.add((rdflib.URIRef(EX + "x"), rdflib.URIRef(EX + "says"), rdflib.Literal(nasty)))
    graph.add((rdflib.URIRef(EX + "x"), RDF.type, rdflib.URIRef(ROOT)))
    store = pyoxigraph.Store()
    store.load(graph.serialize(format="xml").replace("\x01", "&#1;"), pyoxigraph.RdfFormat.RDF_XML)

    query = ontoloki.export(results, "sparql").text

    assert len(graph.query(query)) == len(list(store.query(query))) == 1
    for format in ("owl", "shacl"):
        triples = pyoxigraph.parse(
            ontoloki.export(results, format).text, pyoxigraph.RdfFormat.TURTLE
        )
        assert nasty in {triple.object.value for triple in triples}


@pytest.mark.parametrize("relation", [None, EX + "locatedIn"])
def test_shacl_reports_doubtful_and_missing_members(kb, turtle_file, relation):
    link = f"<{relation}>" if relation else "a"
    facts = f""":Target rdfs:subClassOf :Root .
        :fits {link} :Target ; :colour :red . :doubtful {link} :Target .
        :missing {link} :Root ; :colour :red . :other {link} :Root . :outside :colour :red ."""
    results = results_of(kb, rule_result(TARGET, RED, ROOT, relation=relation))
    shapes = rdflib.Graph().parse(data=ontoloki.export(results, "shacl").text)
    graph = rdflib.Graph().parse(turtle_file(facts))

    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes)

    reported = {node.removeprefix(EX) for node in report.objects(None, SH.focusNode)}
    assert reported == ({"missing"} if relation else {"doubtful", "missing"})
    matches = graph.query(ontoloki.export(results, "sparql").text)
    assert {row.instance.removeprefix(EX) for row in matches} == {"fits", "missing"}


def test_a_template_keeps_to_el(kb):
    heart = Some(EX + "has", Named(EX + "Heart"))
    results = results_of(
        kb,
        rule_result(OBO + "GO_0000001", heart, ROOT),
        rule_result(EX + "Partly", And((RED, Not(BIG))), ROOT),
        rule_result(EX + "Union", Or((RED, BIG)), ROOT),
        rule_result(EX + "Inverse", Some(EX + "has", Named(ROOT), inverse=True), ROOT),
    )

    def rows(**options):
        text = ontoloki.export(results, "robot", **options).text
        return list(csv.reader(io.StringIO(text), delimiter="\t"))[1:]

    definition = "(Root and ('has part' some Heart))"
    assert [row[:2] for row in rows()] == [
        ["ID", "SC %"],
        ["GO:0000001", definition],
        [EX + "Partly", "(Root and (colour value red))"],
    ]
    assert [row[3] for row in rows(equivalences=True)] == ["EC %", definition, ""]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--format", "owl", "--class", "Targit"), "did you mean 'Target'"),
        (("--format", "owl", "--tolerance", "2"), "between 0 and 1"),
        (("--format", "xml"), "'xml' is not one of"),
    ],
)
def test_a_bad_export_leaves_the_earlier_file(kb, run, tmp_path, options, message):
    saved, out = tmp_path / "results.json", tmp_path / "rules.ttl"
    saved.write_bytes(results_of(kb, rule_result(TARGET, RED, ROOT)).to_json())
    assert "1 axiom about 1 class" in run("export", saved, "--format", "OWL", "--out", out).output
    before = out.read_text()

    outcome = run("export", saved, *options, "--out", out)

    assert (outcome.exit_code, out.read_text()) == (2, before)
    assert message in outcome.output


def test_rules_about_subclasses_are_not_offered_as_queries(kb_from_turtle):
    kb = kb_from_turtle(":Target rdfs:subClassOf :Root .", instances="subclasses")

    with pytest.raises(ontoloki.OntolokiError, match="owl or robot"):
        ontoloki.export(results_of(kb), "sparql")
