import pytest
import rdflib

import ontoloki
from ontoloki.embeddings import corpus
from ontoloki.embeddings.corpus import build_corpus
from tests.snippets import needs_java

ZOO = """
    :Mammal rdfs:subClassOf :Animal .
    :Bat rdfs:subClassOf :Mammal ,
        [ a owl:Restriction ; owl:onProperty :has_part ; owl:someValuesFrom :Wing ] ;
        rdfs:label "Flying mammal" ; rdfs:comment "Hunts by echo." .
    :Flier owl:equivalentClass [ a owl:Class ; owl:intersectionOf ( :Animal
        [ a owl:Restriction ; owl:onProperty :has_part ; owl:someValuesFrom :Wing ] ) ] .
    :Wing a owl:Class . :has_part a owl:ObjectProperty .
    :pip a :Bat ; :eats :moth ; :coat "dark brown" .
"""


def sentences(kb, with_text=False):
    lines = build_corpus(kb, with_text=with_text).lines()
    return {line.strip().replace("http://example.org/", "") for line in lines}


def test_each_axiom_is_a_sentence(kb_from_turtle):
    assert sentences(kb_from_turtle(ZOO, instances="individuals")) == {
        "Mammal SubClassOf Animal",
        "Flier SubClassOf Animal",
        "Bat SubClassOf Mammal",
        "Bat SubClassOf Animal",
        "Bat SubClassOf Flier",
        "Bat SubClassOf has_part some Wing",
        "Flier EquivalentTo Animal and has_part some Wing",
        *("pip Type Bat", "pip Type Mammal", "pip Type Flier", "pip Type Animal"),
        *("pip eats moth", "pip coat coat=dark%20brown"),
    }


def test_opa2vec_adds_the_text(kb_from_turtle):
    kb = kb_from_turtle(ZOO, instances="individuals")

    assert sentences(kb, with_text=True) - sentences(kb) == {
        f"Bat {rdflib.RDFS.label} flying mammal",
        f"Bat {rdflib.RDFS.comment} hunts by echo",
        *(f"{name} {rdflib.RDFS.label} {name.lower()}" for name in ("Animal", "Mammal")),
        *(f"{name} {rdflib.RDFS.label} {name.lower()}" for name in ("Flier", "Wing")),
    }


@needs_java
def test_hermit_adds_what_lies_outside_el(kb_from_turtle):
    diet = """
        :Bat rdfs:subClassOf
            [ a owl:Restriction ; owl:onProperty :eats ; owl:allValuesFrom :Prey ] .
        :eats a owl:ObjectProperty . :Prey a owl:Class . :moth a :Animal .
    """
    without, with_hermit = (
        sentences(kb_from_turtle(ZOO + diet, instances="individuals", reason=reason))
        for reason in (False, True)
    )

    assert with_hermit - without == {"moth Type Prey"}


def test_inferred_memberships_match_a_sparql_engine(enzymes, phosphatases):
    query = "SELECT ?x ?c { ?x a ?k . ?k a owl:Class ; rdfs:subClassOf* ?c }"
    expected = {f"{x} Type {c}\n" for x, c in rdflib.Graph().parse(phosphatases).query(query)}

    lines = build_corpus(enzymes, with_text=False).lines()

    assert {line for line in lines if " Type " in line} == expected


def test_measurements_are_left_out_and_reported(kb_from_turtle):
    kb = kb_from_turtle(
        "".join(f":x{n} a :Thing1 ; :mass {n}.5 ; :legs {n % 2} ." for n in range(30))
    )

    (notice,) = build_corpus(kb, with_text=False).notices

    assert notice.examples == ("mass",)
    assert {line.split()[1] for line in sentences(kb)} == {"Type", "legs"}


def test_a_pruned_class_is_placed_by_its_parents(enzymes, monkeypatch):
    monkeypatch.setattr(corpus, "LEAST_CLASSES", 0)

    result = ontoloki.embed(enzymes, method="onto2vec")

    vectors = result.vectors
    assert len(vectors.present) == len(vectors.values)
    assert any("left out of training" in notice.message for notice in result.notices)
    assert vectors["NADPH phosphatase activity"] @ vectors["phosphatase activity"] > 0.9


def test_a_corpus_past_the_limit_is_refused(kb_from_turtle, monkeypatch):
    monkeypatch.setattr(corpus, "MOST_INFERRED", 5)

    with pytest.raises(ontoloki.OntolokiError, match="the limit is 5"):
        sentences(kb_from_turtle(ZOO, instances="individuals"))
