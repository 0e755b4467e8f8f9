"""Awkward inputs, whose exports their tools must still take in the sense meant."""

import csv
import io
import os

import pyoxigraph
import pyshacl
import pytest
import rdflib
from rdflib.namespace import OWL, RDF, SH

import ontoloki
from benchmarks.elk import templates_as_owl
from tests.snippets import EX


def two_classes(first, second, schema=""):
    """Thirty instances each of A and of B. Each has what the next of its class's texts says."""
    lines = [f":A rdfs:subClassOf :Top . :B rdfs:subClassOf :Top . {schema}"]
    for name, facts in (("A", first), ("B", second)):
        lines += [f":{name}{n} a :{name} ; {facts[n % len(facts)]} ." for n in range(30)]
    return "\n".join(lines)


LINKED = ":p a owl:ObjectProperty . :x a owl:NamedIndividual . :y a owl:NamedIndividual ."
TEXT = ":p a owl:DatatypeProperty ."
TEMPLATES = {
    "shared label": (
        ":x",
        LINKED + ':x rdfs:label "red" . :z a owl:NamedIndividual ; rdfs:label "red" .',
        "x",
    ),
    "label like a name": (":x", LINKED + ':z a owl:NamedIndividual ; rdfs:label "x" .', EX + "x"),
    "apostrophe": (":x", LINKED + """:x rdfs:label "5'-end" . :p rdfs:label "p's" .""", "x"),
    "keyword": (":Only", LINKED + ":Only a owl:NamedIndividual .", "'Only'"),
    "own prefix": (
        "<http://purl.obolibrary.org/obo/ZOO_1>",
        LINKED + "<http://purl.obolibrary.org/obo/ZOO_1> a owl:NamedIndividual .",
        "ZOO_1",
    ),
    "two spaces": ('"dark  red"', TEXT, '"dark  red"'),
    "backslash": (r'"a\\b"', TEXT, None),
    "quotes": (r'"say \"hi\""', TEXT, None),
    "dollar": ('"$5"', TEXT, None),
}


@pytest.fixture(scope="module")
def templates(turtle_file):
    found = {}
    for case, (value, schema, _) in TEMPLATES.items():
        other = '"dark red"' if schema == TEXT else ":y"
        source = turtle_file(two_classes([f":p {value}"], [f":p {other}"], schema))
        results = ontoloki.evaluate(source, jobs=1, features=["value"])
        found[case] = source, ontoloki.export(results, "robot", out=source.with_suffix(".tsv"))
    return found


@pytest.mark.parametrize("case", TEMPLATES)
def test_a_template_has_a_safe_name_or_counts_the_row_out(templates, case):
    exported, written = templates[case][1], TEMPLATES[case][2]

    cells = {row[0]: row[1] for row in csv.reader(io.StringIO(exported.text), delimiter="\t")}

    assert cells.get(EX + "A") == (written and f"(Top and (p value {written}))")
    assert any("misread" in str(notice) for notice in exported.notices) == (not written)


@pytest.mark.skipif(not os.environ.get("ONTOLOKI_ELK"), reason="ONTOLOKI_ELK is not set")
def test_the_owl_api_reads_each_template_as_meant(templates, tmp_path):
    jobs = [(source, source.with_suffix(".tsv")) for source, _ in templates.values()]

    for (value, _, written), path in zip(
        TEMPLATES.values(), templates_as_owl(jobs, tmp_path), strict=True
    ):
        meant = f"<{EX}{value[1:]}>" if value.startswith(":") else value
        assert (f"HasValue(<{EX}p> {meant}" in path.read_text()) == bool(written)


def test_a_property_with_both_kinds_of_value_is_declared_as_one(turtle_file):
    results = ontoloki.evaluate(turtle_file(two_classes([":p :x"], [':p "text"'])), jobs=1)

    exported = ontoloki.export(results, "owl")

    kinds = rdflib.Graph().parse(data=exported.text).objects(rdflib.URIRef(EX + "p"), RDF.type)
    assert set(kinds) == {OWL.ObjectProperty}
    assert "OWL 2 DL" in str(exported.notices[0])


def truths(*texts):
    return [f':b "{text}"^^xsd:boolean' for text in texts]


def times(day):
    return [
        f':d "2024-01-0{day}T{hour:02}:00:00{"Z" * (hour % 3 == 0)}"^^xsd:dateTime'
        for hour in range(20)
    ]


def restricted(filler):
    return [f"a [ a owl:Restriction ; owl:onProperty :has ; owl:someValuesFrom :{filler} ]"]


@pytest.mark.parametrize(
    ("text", "selected", "has_shapes"),
    [
        (two_classes(truths("true", "1", "TRUE"), truths("false", "0", "FALSE")), 60, True),
        (two_classes(times(1), times(2)), 60, False),
        (two_classes(restricted("F"), restricted("G")), 0, False),
    ],
    ids=["truths", "zones", "restrictions"],
)
def test_a_query_selects_all_of_a_rule_or_leaves_it_out(turtle_file, text, selected, has_shapes):
    source = turtle_file(text)
    results, graph, store = ontoloki.evaluate(source, jobs=1), rdflib.Graph(), pyoxigraph.Store()
    store.load(path=source)

    query, shapes = (ontoloki.export(results, format) for format in ("sparql", "shacl"))

    assert (
        len(list(store.query(query.text))) == len(graph.parse(source).query(query.text)) == selected
    )
    assert [notice.count for notice in query.notices] == ([] if selected else [2])
    assert [notice.count for notice in shapes.notices] == ([] if has_shapes else [2])
    assert pyshacl.validate(graph, shacl_graph=rdflib.Graph().parse(data=shapes.text))[0]


def test_a_graph_with_its_own_word_for_type_is_queried_by_that(turtle_file):
    source = turtle_file(two_classes([":p :x"], [":p :y"]).replace(" a :", " :kind :"))
    results, store = ontoloki.evaluate(source, jobs=1, type_properties="kind"), pyoxigraph.Store()
    store.load(path=source)

    assert len(list(store.query(ontoloki.export(results, "sparql").text))) == 60
    with pytest.raises(ontoloki.OntolokiError, match="as sparql"):
        ontoloki.export(results, "shacl")


def test_to_break_a_learned_rule_is_a_warning(turtle_file):
    text = two_classes([":p :x"], [":p :y"])
    shapes = ontoloki.export(ontoloki.evaluate(turtle_file(text), jobs=1), "shacl").text
    graph = rdflib.Graph().parse(turtle_file(text + ":odd a :A ; :p :y ."))

    _, report, _ = pyshacl.validate(graph, shacl_graph=rdflib.Graph().parse(data=shapes))

    reported = report.objects(None, SH.result)
    assert {report.value(each, SH.resultSeverity) for each in reported} == {SH.Warning}
