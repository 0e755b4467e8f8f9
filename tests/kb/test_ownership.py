"""Which classes are the ontology's own."""

import ontoloki
from ontoloki.base.settings import Settings
from ontoloki.kb.scope import own_classes

PREFIXES = """
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
MERGED = """ontology: zoo
[Term]
id: ZOO:1
is_a: TAX:2
[Term]
id: TAX:2
is_a: TAX:1
[Term]
id: TAX:1
"""


def own(path, **options):
    kb = ontoloki.load(path, instances="subclasses")
    flags = own_classes(kb, Settings(**options))
    return {kb.names.label(iri) for iri, flag in zip(kb.taxonomy.iris, flags, strict=True) if flag}


def test_terms_merged_in_from_another_id_space_are_not_own_unless_asked_for(tmp_path):
    (path := tmp_path / "zoo.obo").write_text(MERGED)

    assert own(path) == {"ZOO:1"}
    assert own(path, base_iris=("TAX",)) == {"TAX:1", "TAX:2"}


def test_every_term_is_own_if_the_ontology_is_named_after_no_id_space(tmp_path):
    (path := tmp_path / "zoo.obo").write_text(MERGED.replace("zoo", "mixture"))

    assert own(path) == {"ZOO:1", "TAX:1", "TAX:2"}


def test_an_import_is_not_own_but_a_module_in_the_same_namespace_is(tmp_path):
    (tmp_path / "main.ttl").write_text(f"""{PREFIXES}
        <http://a.org/main> a owl:Ontology ; owl:imports <upper.ttl>, <module.ttl> .
        <http://a.org/Cat> rdfs:subClassOf <http://b.org/Animal> .""")
    (tmp_path / "upper.ttl").write_text(
        PREFIXES + "<http://b.org/Animal> rdfs:subClassOf <http://b.org/Being> ."
    )
    (tmp_path / "module.ttl").write_text(
        PREFIXES + "<http://a.org/Lion> rdfs:subClassOf <http://a.org/Cat> ."
    )

    assert own(tmp_path / "main.ttl") == {"Cat", "Lion"}
