"""Suspects as edits, which their own tools parse and apply."""

import pyoxigraph
import pytest
from kgcl_schema.grammar.parser import parse_statement
from msgspec.structs import replace

import ontoloki
from ontoloki.evaluation.reasoned import with_reasoning
from ontoloki.expressions.model import Named, Some
from ontoloki.results.records import Proposal, Suspect
from tests.exports.saved import results_of
from tests.snippets import EX

CELLS = """
    @prefix X: <http://purl.obolibrary.org/obo/X_> .
    X:muscle rdfs:subClassOf X:cell . X:fibroblast rdfs:subClassOf X:cell .
    X:tendon rdfs:subClassOf X:muscle ; rdfs:label "tendon's\\ncell" .
    X:smooth rdfs:subClassOf X:cell . X:tenocyte rdfs:subClassOf X:tendon .
    X:vascular rdfs:subClassOf X:smooth .
    <http://elsewhere.org/odd> rdfs:subClassOf X:cell .
"""
LOGIC = """
    X:muscle owl:disjointWith X:fibroblast .
    X:both owl:equivalentClass [ owl:intersectionOf ( X:muscle X:smooth ) ] .
"""
X = "http://purl.obolibrary.org/obo/X_"


def suspect(instance, kind, iri, confidence=0.9, **fields):
    return Suspect(instance=instance, class_=iri, kind=kind, confidence=confidence, **fields)


def kgcl(kb, *suspects, tried=True):
    results = results_of(kb, suspects=suspects)
    exported = ontoloki.export(with_reasoning(results, kb) if tried else results, "kgcl")
    commands = [line for line in exported.text.splitlines() if not line.startswith("#")]
    changes = [(c.type, c.subject, c.object) for c in map(parse_statement, commands)]
    return changes, exported


def test_kgcl_has_curies_with_labels_and_reasons_as_comments(kb_from_turtle):
    changes, exported = kgcl(
        kb_from_turtle(CELLS),
        suspect(
            X + "tendon", "doubtful", X + "muscle", better_class=X + "fibroblast", why=("a\nb",)
        ),
        suspect(X + "smooth", "missing", X + "muscle"),
        suspect(X + "tenocyte", "doubtful", X + "muscle"),
        suspect("http://elsewhere.org/odd", "missing", X + "muscle"),
        suspect(X + "smooth", "missing", X + "fibroblast", 0.2),
    )

    assert changes == [
        ("RemoveUnder", "X:tendon", "X:muscle"),
        ("PlaceUnder", "X:tendon", "X:fibroblast"),
        ("PlaceUnder", "X:smooth", "X:muscle"),
    ]
    assert "# tendon's cell (X:tendon) may not belong in X:muscle" in exported.text
    assert "# - a b\n" in exported.text
    left_out = " ".join(map(str, exported.notices))
    assert all(
        words in left_out
        for words in ("below 0.5 (see --min-confidence): 1", "inferred", "no CURIE")
    )


@pytest.mark.parametrize("logic", ["", LOGIC])
def test_of_two_links_that_close_a_cycle_the_likelier_is_made(kb_from_turtle, logic):
    changes, exported = kgcl(
        kb_from_turtle(CELLS + logic),
        suspect(X + "vascular", "missing", X + "tenocyte"),
        suspect(X + "tendon", "missing", X + "vascular", 0.8),
    )

    assert [change[2] for change in changes] == ["X:tenocyte"]
    assert "would do harm" in str(exported.notices[0])


def test_a_move_into_a_disjoint_class_only_deletes(kb_from_turtle):
    move = suspect(X + "tendon", "doubtful", X + "muscle", better_class=X + "fibroblast")

    changes, exported = kgcl(kb_from_turtle(CELLS + LOGIC), move)

    assert changes == [("RemoveUnder", "X:tendon", "X:muscle")]
    assert "and 1 other class unsatisfiable" in exported.text


def test_a_link_shows_what_else_it_entails(kb_from_turtle):
    _, exported = kgcl(
        kb_from_turtle(CELLS + LOGIC), suspect(X + "vascular", "missing", X + "tendon")
    )

    assert "newly entails X:vascular is_a X:both" in exported.text


def test_results_that_no_reasoner_has_seen_create_no_link(kb_from_turtle):
    link = suspect(X + "smooth", "missing", X + "muscle")

    changes, exported = kgcl(kb_from_turtle(CELLS), link, tried=False)

    assert changes == []
    assert "evaluate again" in str(exported.notices[0])


def updated(path, suspects, **options):
    """The triples that the update removes from the file, and those that it adds."""
    kb = ontoloki.load(path, **options)
    results = replace(results_of(kb, suspects=suspects), obsolete=dict(kb.obsolete))
    store = pyoxigraph.Store()
    store.load(path=path)
    before = set(store)
    store.update(ontoloki.export(with_reasoning(results, kb), "sparql-update").text)
    return [
        {tuple(term.value.rpartition("/")[2] for term in quad.triple) for quad in quads}
        for quads in (before - set(store), set(store) - before)
    ]


@pytest.mark.parametrize("typed", ["rdf:type", "<http://www.wikidata.org/prop/direct/P31>"])
def test_an_update_adds_a_type_only_where_one_is_suggested(turtle_file, typed):
    path = turtle_file(f"""
        :Old a owl:Class ; owl:deprecated true ; <http://purl.org/dc/terms/isReplacedBy> :Mollusc .
        :fern {typed} :Plant , :Old ; rdfs:label "}} ; DROP ALL \\\\u000A" .
        :bee {typed} :Mollusc . :moss {typed} :Insect .""")
    suspects = (
        suspect(EX + "fern", "doubtful", EX + "Mollusc"),
        suspect(EX + "bee", "doubtful", EX + "Mollusc", better_class=EX + "Insect"),
        suspect(EX + "moss", "missing", EX + "Plant"),
        suspect("_:b1", "missing", EX + "Plant"),
    )

    removed, added = updated(path, suspects, instances="individuals")

    name = "P31" if "P31" in typed else "22-rdf-syntax-ns#type"
    assert removed == {("fern", name, "Old"), ("bee", name, "Mollusc")}
    assert added == {("bee", name, "Insect"), ("moss", name, "Plant")}


def test_an_update_moves_a_concept_in_a_thesaurus(turtle_file):
    path = turtle_file("""@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        :fish skos:narrower :whale , :cod . :seal skos:broader :mammal .""")
    move = suspect(EX + "whale", "doubtful", EX + "fish", better_class=EX + "mammal")

    removed, added = updated(path, (move,))

    assert (removed, added) == (
        {("fish", "core#narrower", "whale")},
        {("whale", "core#broader", "mammal")},
    )


def test_an_update_takes_the_annotations_of_a_link_with_it(turtle_file):
    note = "[] a owl:Axiom ; owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget :Fish ;"
    path = turtle_file(f""":Whale rdfs:subClassOf :Fish . :Cod rdfs:subClassOf :Fish .
        {note} owl:annotatedSource :Whale ; :by :ahab . {note} owl:annotatedSource :Cod .""")

    removed, _ = updated(path, (suspect(EX + "Whale", "doubtful", EX + "Fish"),))

    assert len(removed) == 6
    assert {"Whale", "ahab"} < {value for *_, value in removed}


def test_kgcl_sends_changes_to_instances_elsewhere(kb_from_turtle):
    kb = kb_from_turtle(":a a :B .", instances="individuals")

    changes, exported = kgcl(kb, suspect(EX + "a", "doubtful", EX + "B"))

    assert changes == []
    assert "sparql-update" in str(exported.notices[0])


def test_an_update_takes_the_annotations_of_a_link_to_an_equivalent_class_too(turtle_file):
    path = turtle_file(""":Whale rdfs:subClassOf :Pisces . :Cod rdfs:subClassOf :Fish .
        :Pisces owl:equivalentClass :Fish .
        [] a owl:Axiom ; owl:annotatedSource :Whale ; owl:annotatedProperty rdfs:subClassOf ;
            owl:annotatedTarget :Pisces ; :by :ahab .""")

    removed, _ = updated(path, (suspect(EX + "Whale", "doubtful", EX + "Fish"),))

    assert len(removed) == 6


def test_what_was_accepted_but_needs_another_format_is_counted(kb_from_turtle, tmp_path):
    kb = kb_from_turtle(CELLS)
    tree = Some(X + "part_of", Named(X + "muscle"))
    results = results_of(
        kb,
        suspects=(suspect(X + "smooth", "missing", X + "muscle"),),
        proposals=(Proposal(class_=X + "tendon", kind="restriction", tree=tree, confidence=0.9),),
    )
    (path := tmp_path / "decisions.csv").write_text(
        f"instance,class,kind,decision\n{X}smooth,X:muscle,missing,accept\n"
        ",X:tendon,restriction,accept\n"
    )

    def told(format):
        return str(ontoloki.export(results, format, decisions=path).notices[-1])

    assert told("kgcl") == "Skipped: accepted proposals, which --format robot writes: 1"
    assert told("robot") == "Skipped: accepted links, which --format kgcl writes: 1"
