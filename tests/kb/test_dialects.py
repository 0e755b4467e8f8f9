import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoloki
from ontoloki.base.errors import UnknownNameError
from ontoloki.base.vocabulary import OBO, XSD, Literal
from ontoloki.kb.literals import meaning_of

WIKIDATA = """
    @prefix e: <http://www.wikidata.org/entity/> .
    @prefix p: <http://www.wikidata.org/prop/direct/> .
    @prefix wikibase: <http://wikiba.se/ontology#> . @prefix schema: <http://schema.org/> .
    e:Q2 a wikibase:Item ; p:P279 e:Q1 . e:Q10 a wikibase:Item ; p:P31 e:Q2 ; p:P17 e:Q7 .
    :page a schema:Article ; schema:about e:Q10 . e:P17 rdfs:label "country"@en .
    e:Q10 <http://www.wikidata.org/prop/P31> :claim .
    :claim a wikibase:Statement ; <http://www.wikidata.org/prop/statement/P31> e:Q2 .
"""
SKOS = "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."


def test_wikidata_needs_no_option(shown):
    kb = shown(WIKIDATA)
    assert kb.members == {"Q1": {"Q10"}, "Q2": {"Q10"}}
    assert list(kb.links) == ["P17"]
    assert list(map(kb.kb.names.label, kb.kb.links)) == ["country"]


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


def test_dublin_core_describes_tagged_documents(shown):
    text = f"""{SKOS} @prefix dct: <http://purl.org/dc/terms/> . :Cats a skos:Concept .
        :a TAG :Cats ; dct:creator :ann ; dct:language "en" ; dct:title "Purr" ."""
    kb = shown(text.replace("TAG", "dct:subject"))
    assert (list(kb.links), list(kb.attributes)) == (["creator"], ["language"])
    assert not shown(text.replace("TAG", "a")).links


def test_schema_org_is_one_under_http_and_https_and_other_twins_are_warned_of(shown):
    text = "<https://HOST/Book> rdfs:subClassOf :Work . :b a <http://HOST/Book> ."
    assert shown(text.replace("HOST", "schema.org")).members["Work"] == {"b"}
    apart = shown(text.replace("HOST", "e.org"), instances="individuals")
    assert apart.notice("does not define").uses == {"http://e.org/Book": 1}


CLASSES = "".join(f":{name} a owl:Class . " for name in ("Tag", "Space", "Fan", "Pump"))


def test_obsolete_and_undefined_classes_are_warned_of(shown):
    kb = shown(f"""{CLASSES} :Room owl:deprecated true ; rdfs:subClassOf :Space .
        :r a :Room . :f a :Fan . :g a :Fann . :h a :Fann . :o a <http://elsewhere/Kind> .""")
    assert kb.members["Space"] == {"r"}
    warned = [notice.uses for notice in kb.kb.notices if notice.kind == "warning"]
    assert warned == [{"http://example.org/Room": 1}, {"http://example.org/Fann": 2}]


def test_an_ontologys_own_individuals_are_values_but_no_instances(turtle_file, show):
    ontology = turtle_file(CLASSES + ":air a :Tag . :example a :Fan .")
    data = turtle_file("".join(f":f{n} a :Fan ; :tag :air . " for n in range(10)))
    kb = show(ontoloki.load(ontology, data))
    assert (kb.members["Tag"], len(kb.members["Fan"]), len(kb.links["tag"])) == (set(), 11, 10)
    assert show(ontoloki.load(ontology, data, instances="individuals")).members["Tag"] == {"air"}


@given(st.integers(-9999, 12000), st.integers(1, 12), st.integers(1, 28))
def test_dates_of_any_year_are_as_far_apart_as_numpy_has_them(year, month, day):
    text = f"{year:0{4 + (year < 0)}}-{month:02}-{day:02}"
    assert meaning_of(Literal(text, XSD + "date")).magnitude == np.datetime64(text, "s").astype(int)


OBO_TERMS = "format-version: 1.4\n[Term]\nid: X:1\n[Term]\nid: X:a_b\nis_a: X:1 {QUALIFIER}\n"


def test_obo_terms_have_the_iris_of_their_release_whatever_turtle_declares(tmp_path, show):
    (tmp_path / "x.obo").write_text(OBO_TERMS.replace("QUALIFIER", 'comment="was gci_relation=p"'))
    (tmp_path / "a.ttl").write_text(f"@prefix X: <http://other/> . <urn:i> a <{OBO}X#_a_b> .")
    (tmp_path / "t.csv").write_text("instance,class\nurn:j,X:a_b\nurn:k,X:1\n")
    kb = show(ontoloki.load(tmp_path))
    assert kb.members == {"_a_b": {"i", "j"}, "X_1": {"i", "j", "k"}}
    assert kb.kb.names.curie(f"{OBO}X#_a_b") == "X:a_b"


def test_misused_classes_are_findings_and_any_name_finds_a_merged_class(turtle_file, tmp_path):
    data = "".join(f":f{n} a :Fan ; :size 1 . :p{n} a :Pumpp ; :size 2 . " for n in range(6))
    schema = ":Old owl:deprecated true . :o a :Old ."
    schema += ':Wind owl:equivalentClass :Fan ; rdfs:label "gust" .'
    ontoloki.evaluate(turtle_file(CLASSES + schema + data), out=tmp_path, jobs=1)
    rows = [row.split("\t")[:3] for row in (tmp_path / "findings.tsv").read_text().splitlines()]
    assert ["WARN", "obsolete_class_used", "Old (http://example.org/Old)"] in rows
    assert ["WARN", "undefined_class_used", "Pumpp (http://example.org/Pumpp)"] in rows
    stored = ontoloki.load_results(tmp_path)
    assert stored["Wind"] is stored["gust"] is stored["http://example.org/Fan"]


def test_a_rule_can_have_a_bound_before_the_year_one(turtle_file):
    boats = (
        f':{kind}{n} a :{kind} ; :built "{year - n:05}-03-01"^^xsd:date . '
        for n in range(12)
        for kind, year in (("Old", -600), ("New", -200))
    )
    result = ontoloki.evaluate(turtle_file("".join(boats)), jobs=1)["Old"]
    assert result.score == 1
    assert '"-0' in result.rule
