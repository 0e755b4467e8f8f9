import pytest

from ontoloki.base.errors import InputError, OntolokiError
from tests.snippets import needs_java

FAMILY = """
    <http://example.org/o> a owl:Ontology ; owl:imports :elsewhere .
    :Parent owl:equivalentClass [ a owl:Class ; owl:intersectionOf (
        :Person [ a owl:Restriction ; owl:onProperty :child ; owl:someValuesFrom owl:Thing ] ) ] .
    :Mother rdfs:subClassOf :Person ,
        [ a owl:Restriction ; owl:onProperty :child ; owl:someValuesFrom :Person ] .
    :Impossible rdfs:subClassOf :Person , :Rock . :Rock owl:disjointWith :Person .
    :child rdfs:range :Person .
    :zoë a :Person ; :child :tom ; :motto "a \\"b\\"\\n😀" . :bob a :Person ; :age "x"^^xsd:int .
    :eve a :Mother . [] a :Person ; :child :bob .
"""


@needs_java
def test_inferred_members_are_marked_and_none_comes_from_a_range(shown):
    kb = shown(FAMILY, reason=True)
    assert len(kb.members["Parent"]) == 3
    assert kb.members["Parent"] > {"zoë", "eve"}
    assert "tom" not in kb.instances
    # That a mother is a parent is known without HermiT.
    assert kb.kb.inferred == {kb.classes.index("Parent"): 2}
    assert kb.notice("unsatisfiable").count == 1


@needs_java
def test_a_definition_works_without_the_types_of_its_blank_nodes(shown):
    bare = FAMILY.replace("a owl:Class ;", "").replace("a owl:Restriction ;", "")
    assert shown(bare, reason=True).members["Parent"] > {"zoë", "eve"}


@needs_java
def test_an_inconsistency_is_traced_to_its_individuals_even_through_a_range(shown):
    with pytest.raises(InputError, match=r"inconsistent.* about \S*zoë.* and \S*tom\b") as caught:
        shown(FAMILY + ":tom a :Rock .", reason=True)
    assert "bob" not in str(caught.value)


@needs_java
def test_an_unsatisfiable_class_is_not_merged_with_others(shown):
    kb = shown(
        FAMILY.replace(":child rdfs:range :Person", ":Odd rdfs:subClassOf :Impossible"), reason=True
    )
    assert {"Impossible", "Odd"} < set(kb.classes)
    assert kb.notice("unsatisfiable").count == 2


def test_missing_java_is_named(shown, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(OntolokiError, match="needs Java"):
        shown(FAMILY, reason=True)
