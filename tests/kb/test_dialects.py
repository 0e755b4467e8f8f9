import pytest

from ontoloki.base.errors import UnknownNameError

WIKIDATA = """
    @prefix e: <http://www.wikidata.org/entity/> .
    @prefix p: <http://www.wikidata.org/prop/direct/> .
    @prefix wikibase: <http://wikiba.se/ontology#> . @prefix schema: <http://schema.org/> .
    e:Q2 a wikibase:Item ; p:P279 e:Q1 . e:Q10 a wikibase:Item ; p:P31 e:Q2 ; p:P17 e:Q7 .
    :page a schema:Article ; schema:about e:Q10 .
"""
SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."


def test_wikidata_needs_no_option(shown):
    kb = shown(WIKIDATA)
    assert kb.members == {"Q1": {"Q10"}, "Q2": {"Q10"}}
    assert list(kb.links) == ["P17"]


def test_named_properties_give_types_and_parents_and_are_no_facts(shown):
    text = ':a :category :Laptop ; :brand :dell . :b :category "Shoe" . :Laptop :within :Device .'
    kb = shown(text, type_properties="category", subclass_properties=":within")
    assert kb.members == {"Device": {"a"}, "Laptop": {"a"}, "Shoe": {"b"}}
    assert list(kb.links) == ["brand"]
    with pytest.raises(UnknownNameError, match="did you mean 'category'"):
        shown(text, type_properties="categroy")


def test_declared_subproperties_of_the_structural_ones_count(shown):
    kb = shown(f"""{SKOS}
        :kind rdfs:subPropertyOf rdf:type . :mainKind rdfs:subPropertyOf :kind .
        :under rdfs:subPropertyOf rdfs:subClassOf . :generic rdfs:subPropertyOf skos:broader .
        :a :mainKind :Cat . :Cat :under :Pet . :Pet :generic :Animal .
    """)
    assert kb.members == {"Animal": {"a"}, "Cat": {"a"}, "Pet": {"a"}}


def test_skos_xl_labels_are_labels(kb_from_turtle):
    kb = kb_from_turtle("""
        @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        :a a :c1 . :c1 xl:prefLabel :l1, :l2 . :l1 a xl:Label ; xl:literalForm "rice"@en .
        :l2 xl:literalForm "riz"@fr .
    """)
    assert kb.names.label("http://example.org/c1") == "rice"


def test_individuals_that_cannot_be_contrasted_do_not_decide_the_mode(kb_from_turtle):
    part = "[ owl:onProperty :in ; owl:someValuesFrom :brain ]"
    cells = "".join(
        f":n{i} rdfs:subClassOf :neuron, {part} . :c{i} rdfs:subClassOf :cell . " for i in range(30)
    )
    clusters = "".join(f":i{i} a :cluster ; :under :i{i + 1} . " for i in range(20))
    samples = "".join(f":s{i} a :n{i % 2} ; :size {i} . " for i in range(20))
    assert kb_from_turtle(cells + clusters).mode == "subclasses"
    assert kb_from_turtle(cells + samples).mode == "individuals"
