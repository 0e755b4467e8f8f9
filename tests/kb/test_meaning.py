import math

import numpy as np
import owlrl
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

import ontoloki
from ontoloki.base.errors import InputError, OntolokiError
from ontoloki.base.names import local_name
from ontoloki.base.vocabulary import XSD, Literal
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import Value
from ontoloki.kb.literals import meaning_of

SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
DC = "@prefix dct: <http://purl.org/dc/terms/> ."


def test_equivalent_classes_and_cycles_are_one_class(shown):
    kb = shown("""
        :A owl:equivalentClass :B . :B rdfs:label "bee" .
        :B rdfs:subClassOf :C . :C rdfs:subClassOf :D . :D rdfs:subClassOf :C .
        :x a :B . :y a :D .
    """)
    assert kb.members == {"A": {"x"}, "C": {"x", "y"}}
    assert kb.kb.names.label("http://example.org/A") == "bee"
    assert kb.notice("merged").count == 2


def test_definitions_and_unions_give_parents(shown):
    kb = shown(
        """
        :Mother owl:equivalentClass [ owl:intersectionOf (
            :Woman [ owl:onProperty :child ; owl:someValuesFrom owl:Thing ] ) ] .
        :Person owl:equivalentClass [ owl:unionOf ( :Man :Woman ) ] .
        :Primary owl:equivalentClass [ owl:oneOf ( :red :blue ) ] .
        :ann a :Mother .
    """,
        instances="individuals",
    )
    assert kb.members["Person"] == kb.members["Woman"] == {"ann"}
    assert kb.members["Primary"] == {"red", "blue"}
    definition = kb.kb.definitions[kb.classes.index("Mother")]
    assert manchester(definition, kb.kb.names) == "Woman and (child some Thing)"


def test_a_link_is_not_direct_if_others_lead_there(shown):
    kb = shown("""
        :A rdfs:subClassOf :B ; owl:equivalentClass [ owl:intersectionOf ( :C :D ) ] .
        :B rdfs:subClassOf :C . :E rdfs:subClassOf :B , :C .
    """)
    links = zip(*kb.kb.taxonomy.is_a.nonzero(), strict=True)
    assert {kb.classes[a] + kb.classes[b] for a, b in links} == {"AB", "AD", "BC", "EB"}
    stated = zip(*kb.kb.taxonomy.stated.nonzero(), strict=True)
    assert {kb.classes[a] + kb.classes[b] for a, b in stated} == {"AB", "BC", "EB", "EC"}


def test_the_same_individual_is_one_instance(shown):
    kb = shown(":b owl:sameAs :a , :c . :c a :A . :b a :B ; :p :v . :z a :A ; :q :c .")
    assert kb.instances == ["a", "z"]
    assert kb.members == {"A": {"a", "z"}, "B": {"a"}}
    assert kb.links == {"p": {("a", "v")}, "q": {("z", "a")}}


def test_untyped_values_are_not_instances_whatever_the_domain_and_range(shown):
    kb = shown("""
        :p rdfs:domain :A ; rdfs:range :A . :A a owl:Class .
        :x a :A . :y a owl:NamedIndividual , owl:Thing ; :p :z .
    """)
    assert kb.members == {"A": {"x"}}
    assert kb.nodes == ["x", "y", "z"]


def test_annotation_properties_are_not_facts_unless_declared_otherwise(shown):
    kb = shown(f"""{DC}
        :note a owl:AnnotationProperty . :nickname rdfs:subPropertyOf rdfs:label .
        dct:creator a owl:ObjectProperty .
        :x a :A ; rdfs:comment "c" ; :note "n" ; :nickname "n" ; dct:identifier "1" ;
           rdfs:seeAlso :y ; dct:creator :ann ; :colour "red" , :red .
        :A :aboutTheClass :y .
    """)
    assert kb.links.keys() == {"creator", "colour"}
    assert kb.attributes.keys() == {"colour"}
    assert kb.notice("annotation properties").count == 3


def test_a_class_may_be_an_individual_too(shown):
    kb = shown(":Eagle a owl:Class , :Species ; :status :rare . :harry a :Eagle ; :likes :Eagle .")
    assert kb.members == {"Eagle": {"harry"}, "Species": {"Eagle"}}
    assert kb.links == {"status": {("Eagle", "rare")}, "likes": {("harry", "Eagle")}}


def test_anonymous_types_give_types_facts_and_denials(shown):
    kb = shown("""
        :x a [ owl:intersectionOf ( :A [ owl:complementOf :B ]
            [ owl:onProperty :p ; owl:hasValue :v ] [ owl:onProperty :q ; owl:someValuesFrom :B ]
            [ owl:onProperty :r ; owl:allValuesFrom :B ] ) ] .
    """)
    ((_, witness),) = kb.links["q"]
    assert (kb.instances, kb.denied, kb.links["p"]) == (["x"], {("x", "B")}, {("x", "v")})
    assert kb.kb.types[kb.nodes.index(witness), kb.classes.index("B")]
    assert kb.notice("class assertions").count == 1


def test_expressions_that_contain_themselves_are_left_out(shown):
    kb = shown("""
        :A owl:equivalentClass _:e . _:e owl:intersectionOf _:l .
        _:l rdf:first _:e ; rdf:rest _:m . _:m rdf:first _:e ; rdf:rest _:l . :x a :A .
    """)
    assert (kb.members, kb.kb.definitions) == ({"A": {"x"}}, {})


properties, things = st.sampled_from([":p", ":q", ":r"]), st.sampled_from([":a", ":b", ":c", ":d"])
property_axioms = st.one_of(
    st.tuples(
        properties,
        st.sampled_from(["rdfs:subPropertyOf", "owl:inverseOf", "owl:equivalentProperty"]),
        properties,
    ),
    st.tuples(
        properties,
        st.just("a"),
        st.sampled_from(["owl:TransitiveProperty", "owl:SymmetricProperty"]),
    ),
)


@given(
    st.lists(property_axioms, max_size=4),
    st.lists(st.tuples(things, properties, things), min_size=1, max_size=5),
)
def test_links_are_what_an_owl_rl_reasoner_finds(turtle_file, show, axioms, facts):
    path = turtle_file("".join(" ".join(triple) + " .\n" for triple in axioms + facts))
    graph = rdflib.Graph().parse(path)
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(graph)
    expected = {
        tuple(map(local_name, triple)) for triple in graph if local_name(triple[1]) in set("pqr")
    }
    links = show(ontoloki.load(path)).links
    assert {(a, name, b) for name in links for a, b in links[name]} == expected


def test_a_transitive_property_past_the_bound_keeps_its_stated_links(shown, monkeypatch):
    monkeypatch.setattr("ontoloki.kb.facts.MAX_TRANSITIVE_PAIRS", 100)
    kb = shown(
        ":p a owl:TransitiveProperty ." + "".join(f":n{i} :p :n{i + 1} ." for i in range(50))
    )
    assert len(kb.links["p"]) == 50
    assert kb.notice("transitive").kind == "bounded"


def test_a_hierarchy_thousands_deep(shown, monkeypatch):
    text = "".join(f":C{i + 1} rdfs:subClassOf :C{i} ." for i in range(3000)) + ":x a :C3000 ."
    assert all(members == {"x"} for members in shown(text).members.values())
    monkeypatch.setattr("ontoloki.kb.taxonomy.MAX_ANCESTOR_PAIRS", 10_000)
    with pytest.raises(InputError, match="too deep"):
        shown(text)


def test_spellings_of_one_value_are_one_value(shown):
    kb = shown("""
        :a a :A ; :n "01"^^xsd:integer ; :b "TRUE"^^xsd:boolean ; :s "01" .
        :b a :A ; :n 1 ; :b true ; :s "1" .
        :c a :A ; :n 1.0 , "one"^^xsd:integer ; :b "1"^^xsd:boolean .
    """)
    numbers, truths = kb.attributes["n"], kb.attributes["b"]
    assert [literal.lexical for literal in numbers.literals] == ["1", "one"]
    assert numbers.holders.sum(axis=0).tolist() == [3, 1]
    np.testing.assert_equal(numbers.magnitudes, [1, math.nan])
    assert truths.literals == [Literal("true", XSD + "boolean")]
    assert len(kb.attributes["s"].literals) == 2
    assert kb.notice("do not fit their datatype").count == 1


@pytest.mark.parametrize(
    ("lexical", "datatype", "magnitude"),
    [
        ("1e3", "double", 1000),
        ("INF", "double", math.nan),
        ("1_000", "integer", math.nan),
        ("9" * 5000, "integer", math.nan),
        ("1970-01-02", "date", 86400),
        ("1970-01-02+01:00", "date", 82800),
        ("1970-01-01T24:00:00Z", "dateTime", 86400),
        ("1969-12-31T23:59:59.5", "dateTime", -0.5),
        ("1971", "gYear", 365 * 86400),
        ("1970-02-30", "date", math.nan),
        ("5", "string", math.nan),
    ],
)
def test_magnitudes(lexical, datatype, magnitude):
    np.testing.assert_equal(meaning_of(Literal(lexical, XSD + datatype)).magnitude, magnitude)


@pytest.mark.parametrize(
    ("language", "label"), [("en", "dog"), ("DE", "Hund"), ("pt", "cão"), ("ja", "dog")]
)
def test_the_preferred_language(kb_from_turtle, language, label):
    text = ':A a owl:Class ; rdfs:label "Hund"@de , "dog"@en , "cão"@pt-BR , "chien"@fr .'
    assert kb_from_turtle(text, language=language).names.label("http://example.org/A") == label


def test_unlabelled_things_with_one_local_name_read_differently(kb_from_turtle):
    kb = kb_from_turtle("""
        @prefix fruit: <http://fruit.example/> . @prefix firm: <http://firm.example/> .
        :x a :A ; :likes fruit:apple , firm:apple , fruit:pear .
    """)
    rules = {manchester(Value("http://example.org/likes", iri), kb.names) for iri in kb.nodes[1:]}
    assert rules == {"likes value fruit:apple", "likes value firm:apple", "likes value pear"}


def test_skos_concepts_are_classes_and_subjects_are_memberships(shown):
    kb = shown(f"""{SKOS} {DC}
        :cats skos:broader :pets ; skos:prefLabel "Cats"@en . :pets skos:narrower :dogs .
        :book dct:subject :cats ; :pages 10 . :film a :dogs .
    """)
    assert kb.members == {"cats": {"book"}, "dogs": {"film"}, "pets": {"book", "film"}}
    assert kb.kb.names.label("http://example.org/cats") == "Cats"
    assert not kb.links


def test_an_obsolete_class_is_no_class_and_hands_on_its_members(shown):
    kb = shown("""
        :Old owl:deprecated true ; rdfs:subClassOf :Top ;
            <http://purl.obolibrary.org/obo/IAO_0100001> :New .
        :Gone owl:deprecated true . :New a owl:Class . :Child rdfs:subClassOf :Old .
        :x a :Old . :y a :Gone . :z a :Child .
    """)
    assert kb.members == {"Child": {"z"}, "New": {"x"}, "Top": {"z"}}
    assert kb.notice("memberships of obsolete").examples == ("Gone (http://example.org/Gone)",)


BLANKS = [
    ":x a :A ; :has [ a :B ; :size 1 ] , [ a :B ; :size 2 ] .",
    "[] a :A ; :has [ a :B ; :has [ :has [ :size 1 ] ] ] .",
    "[] a :A ; :has [ a :B ; :has [ :has [ :size 2 ] ] ] .",
    "[] a :B ; rdfs:label 'one' .",
    "[] a :B ; rdfs:label 'two' .",
    "[] a :C . [] a :C .",
]


@given(st.permutations(BLANKS))
def test_blank_nodes_do_not_depend_on_the_parse(shown, lines):
    one, other = shown("\n".join(BLANKS)), shown("\n".join(lines))
    assert len(set(one.instances)) == 11
    assert (one.nodes, one.members, one.links) == (other.nodes, other.members, other.links)
    assert one.kb.names.labels == other.kb.names.labels
    assert (one.attributes["size"].holders != other.attributes["size"].holders).nnz == 0


def test_disjoint_classes_deny_each_other_when_subclasses_are_the_instances(shown):
    kb = shown("""
        :Pizza rdfs:subClassOf :Food ; owl:disjointWith :Ice .
        :Red a owl:Class . :Blue a owl:Class . :Sorbet rdfs:subClassOf :Ice .
        [] a owl:AllDisjointClasses ; owl:members ( :Red :Blue ) .
    """)
    assert kb.denied == {("Pizza", "Ice"), ("Ice", "Pizza"), ("Red", "Blue"), ("Blue", "Red")}


def test_a_table_with_no_class_column_is_told_how_to_get_one(tmp_path):
    (path := tmp_path / "stock.csv").write_text("sku,category,brand\na1,Desk,X\na2,Lamp,Y\n")
    with pytest.raises(OntolokiError, match=r"sku=instance, category=fact, brand=fact'$"):
        ontoloki.evaluate(path)


def test_a_name_from_a_table_is_shown_as_it_was_written(tmp_path):
    (path := tmp_path / "stock.csv").write_text("id,class,label\nA 1,Office chair,Markus\n")
    kb = ontoloki.load(path)
    assert kb.names.describe(kb.taxonomy.iris[0]) == "Office chair"
    assert kb.names.describe(kb.nodes[0]) == "Markus (A 1)"
