"""A rule selects the same instances in the table, in SPARQL, in SHACL and under HermiT."""

import io
import random
import re

import numpy as np
import pyoxigraph
import pyshacl
import rdflib
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from rdflib.namespace import OWL, RDF, SH

import ontoloki
from ontoloki.base.settings import Settings
from ontoloki.features.simplify import Simplifier
from ontoloki.features.table import flatten
from ontoloki.kb.taxonomy import row_of
from tests.exports.saved import results_of, rule_result
from tests.features.worlds import SCHEMA, random_clauses, selected, world
from tests.snippets import EX, needs_java

seeds = st.integers(0, 10**6)


def examples(count):
    """A seed does not shrink to anything simpler, and each try is slow."""
    return settings(max_examples=count, phases=[Phase.generate])


def random_rules(path, seed, count, *, open_world=False):
    """Results with random rules for new classes, and the instances that the table gives each."""
    kb, chance = ontoloki.load(path, instances="individuals"), random.Random(seed)
    kinds = ("value", "existential", "inverse", "range", "type") + ("count",) * (not open_world)
    table = flatten(kb, Settings(features=kinds, depth=chance.choice([2, 2, 3])))
    classes, expected = [], {}
    for number in range(count):
        context = None if number % 3 == 2 and not open_world else EX + "Root"
        rows = np.arange(kb.instance_count, dtype=np.int32)
        if context:
            rows = row_of(kb.members, kb.taxonomy.numbers[context])
        view = table.for_context(rows)(kb.taxonomy.numbers[EX + "Target"])
        clauses = random_clauses(view, chance, negation=not open_world)
        tree = Simplifier(kb).rule(clauses, view.expression).tree
        classes.append(rule_result(f"{EX}C{number}", tree, context))
        expected[classes[-1].iri] = {kb.nodes[row] for row in rows[selected(view.matrix, clauses)]}
    return results_of(kb, *classes), expected


def pairs(expected):
    return {(instance, iri) for iri, instances in expected.items() for instance in instances}


@examples(12)
@given(seeds)
def test_oxigraph_selects_what_the_table_does(turtle_file, seed):
    path = turtle_file(SCHEMA + world(seed))
    results, expected = random_rules(path, seed, 25)
    store = pyoxigraph.Store()
    store.load(path=path)

    found = store.query(ontoloki.export(results, "sparql").text)

    assert {(row["instance"].value, row["class"].value) for row in found} == pairs(expected)


@examples(4)
@given(seeds)
def test_rdflib_selects_what_the_table_does(turtle_file, seed):
    path = turtle_file(SCHEMA + world(seed))
    results, expected = random_rules(path, seed, 6)

    found = rdflib.Graph().parse(path).query(ontoloki.export(results, "sparql").text)

    assert {(str(instance), str(iri)) for instance, iri in found} == pairs(expected)


@examples(6)
@given(seeds)
def test_pyshacl_reports_as_missing_what_the_table_selects(turtle_file, seed):
    path = turtle_file(SCHEMA + world(seed))
    results, expected = random_rules(path, seed, 8)
    shapes = rdflib.Graph().parse(data=ontoloki.export(results, "shacl").text)

    _, report, _ = pyshacl.validate(rdflib.Graph().parse(path), shacl_graph=shapes)

    # The new classes have no members, so every match is a violation.
    assert {
        (
            str(report.value(result, SH.focusNode)),
            report.value(result, SH.sourceShape).removeprefix("urn:ontoloki:missing:"),
        )
        for result in report.subjects(RDF.type, SH.ValidationResult)
    } == pairs(expected)


def inferred_by_hermit(rules, facts, classes):
    import owlready2

    graph = rdflib.Graph().parse(data=rules, format="turtle").parse(facts, format="turtle")
    for subject, property, value in list(graph):
        if property.startswith(EX) or not re.match("http://www.w3.org/|urn:ontoloki:v", property):
            is_data = isinstance(value, rdflib.Literal)
            graph.add((property, RDF.type, OWL.DatatypeProperty if is_data else OWL.ObjectProperty))
            graph.add((subject, RDF.type, OWL.NamedIndividual))
    universe = owlready2.World()
    triples = io.BytesIO(graph.serialize(format="nt").encode())
    universe.get_ontology(EX).load(fileobj=triples, format="ntriples")
    owlready2.sync_reasoner_hermit(universe, debug=0)
    return {iri: {each.iri for each in universe[iri].instances()} for iri in classes}


@needs_java
@examples(2)
@given(seeds)
def test_hermit_infers_what_the_table_selects_from_the_rules_and_facts_alone(turtle_file, seed):
    # HermiT has no xsd:date, and refuses the six decimal places that rdflib would write.
    facts = world(seed, without={"born", "built"}).replace(".5Z", "Z")
    results, expected = random_rules(turtle_file(SCHEMA + facts), seed, 8, open_world=True)
    facts += "".join(f"\n:i{number} a :Root ." for number in range(14))

    inferred = inferred_by_hermit(
        ontoloki.export(results, "owl").text, turtle_file(facts), expected
    )

    assert inferred == expected


@needs_java
def test_hermit_recovers_planted_classes_from_instances_typed_with_the_root(tmp_path):
    kinds = ("value", "conjunction", "disjunction", "existential", "nested", "inverse", "number")
    control = ontoloki.synth(out=tmp_path, instances=240, classes=10, rules=kinds, noise_features=1)
    results = ontoloki.evaluate(tmp_path / "kb.ttl", out=tmp_path, jobs=1)
    planted = {rule.iri for rule in control.rules}
    (root,) = {rule.parent for rule in control.rules} - planted
    graph = rdflib.Graph().parse(tmp_path / "kb.ttl")
    for iri in planted:
        for instance in list(graph.subjects(RDF.type, rdflib.URIRef(iri))):
            graph.remove((instance, RDF.type, rdflib.URIRef(iri)))
            graph.add((instance, RDF.type, rdflib.URIRef(root)))
    graph.serialize(tmp_path / "facts.ttl")

    rules = (tmp_path / "rules.ttl").read_text()
    inferred = inferred_by_hermit(rules, tmp_path / "facts.ttl", planted)

    assert inferred == {iri: results.members_of(iri) for iri in planted}
