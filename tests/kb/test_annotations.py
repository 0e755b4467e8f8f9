import pytest

import ontoloki
from ontoloki.base.errors import InputError, OntolokiError, SettingsError
from ontoloki.base.settings import Settings
from ontoloki.base.vocabulary import OBO
from ontoloki.kb.scope import classes_in_scope

TERMS = {
    "1": "name: component\nnamespace: cellular_component",
    "2": "name: nucleus\nnamespace: cellular_component\nis_a: GO:1\nalt_id: GO:20",
    "3": "name: nucleolus\nnamespace: cellular_component\nis_a: GO:1\nrelationship: part_of GO:2",
    "4": "name: process\nnamespace: biological_process\nrelationship: has_part GO:5",
    "5": "name: binding\nnamespace: molecular_function\nrelationship: part_of GO:4",
    "6": "name: old\nis_obsolete: true\nreplaced_by: GO:7",
    "7": "name: less old\nis_obsolete: true\nreplaced_by: GO:3",
    "8": "name: split\nis_obsolete: true\nreplaced_by: GO:2\nreplaced_by: GO:3",
    "9": "name: vague\nis_obsolete: true\nconsider: GO:2",
}
ONTOLOGY = "format-version: 1.2\n" + "".join(
    f"\n[Term]\nid: GO:{number}\n{tags}\n" for number, tags in TERMS.items()
)


def row(protein, term, evidence="IDA", aspect="C", qualifier=""):
    cells = ["UniProtKB", protein, protein, qualifier, f"GO:{term}", "PMID:1", evidence, "", aspect]
    return "\t".join([*cells, "", "", "protein", "taxon:9606", "20200101", "X", "", ""]) + "\n"


@pytest.fixture
def annotated(tmp_path, show):
    def load(*rows, ontology=ONTOLOGY, **options):
        (tmp_path / "go.obo").write_text(ontology)
        (tmp_path / "a.gaf").write_text("!gaf-version: 2.1\n" + "".join(rows))
        return show(ontoloki.load(tmp_path / "go.obo", tmp_path / "a.gaf", **options))

    return load


@pytest.mark.parametrize("tag", ["namespace", "comment"])
def test_memberships_pass_up_part_of_within_a_namespace_or_tree(annotated, tag):
    ontology = ONTOLOGY.replace("namespace", tag)
    kb = annotated(row("a", 3), row("b", 5, aspect="F"), ontology=ontology)
    assert kb.members == {
        **{"GO_1": {"a"}, "GO_2": {"a"}, "GO_3": {"a"}},
        **{"GO_4": set(), "GO_5": {"b"}},
    }
    assert kb.kb.relations[kb.classes.index("GO_2")] == OBO + "RO_0001025"
    assert kb.kb.relations[kb.classes.index("GO_5")] == OBO + "RO_0002327"


def test_typed_individuals_do_not_pass_up_part_of(tmp_path, turtle_file, show):
    (tmp_path / "go.obo").write_text(ONTOLOGY)
    files = tmp_path / "go.obo", turtle_file(f":a a <{OBO}GO_3> .")
    assert show(ontoloki.load(*files, instances="individuals")).members["GO_2"] == set()


def test_every_row_is_a_membership_or_is_accounted_for(annotated):
    kb = annotated(
        *(row("alt", 20), row("replaced", 6), row("split", 8), row("vague", 9), row("lost", 99)),
        *(row("none", 1, "ND"), row("alt", 3, qualifier="NOT"), row("not", 2, qualifier="NOT")),
    )
    assert kb.instances == ["alt", "replaced"]
    assert (kb.members["GO_3"], kb.denied) == ({"replaced"}, {("alt", "GO_3")})
    counts = [kb.notice(words).count for words in ("moved", "to obsolete", "not have", "ND", "NOT")]
    assert counts == [2, 2, 1, 1, 2]
    assert kb.notice("not have").examples == ("GO:99",)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"evidence_codes": "iea"}, "b"),
        ({"evidence_codes": "IDA, IEA"}, "ab"),
        ({"evidence_codes": "experimental"}, "ac"),
        ({"evidence_codes": "experimental", "exclude_evidence_codes": "IPI"}, "a"),
        ({"exclude_evidence_codes": "IEA"}, "ac"),
        ({"aspects": "f"}, "c"),
        ({"aspects": "cellular_component"}, "ab"),
    ],
)
def test_filters(annotated, options, kept):
    kb = annotated(row("a", 2), row("b", 2, "IEA"), row("c", 5, "IPI", "F"), **options)
    assert kb.instances == list(kept)


def test_a_filter_that_cannot_be_meant_is_refused(annotated):
    with pytest.raises(SettingsError, match="no evidence code named 'IAE'"):
        annotated(row("a", 2), exclude_evidence_codes="IAE")
    with pytest.raises(InputError, match="left out by their aspect"):
        annotated(row("a", 2), aspects="P")


def test_annotations_without_their_ontology_are_refused(annotated):
    with pytest.raises(InputError, match="GO:99"):
        annotated(row("a", 99))


def test_annotations_are_features_only_on_request(annotated):
    assert annotated(row("a", 2)).kb.types.nnz == 0
    assert annotated(row("a", 2), annotation_features=True).kb.types.nnz == 1


@pytest.fixture
def scope(annotated):
    kb = annotated(row("a", 3), ontology=ONTOLOGY + "\n[Term]\nid: CL:1\nis_a: GO:2\n")
    return lambda **options: [
        kb.classes[number] for number in classes_in_scope(kb.kb, Settings.from_options(**options))
    ]


def test_scope(scope):
    assert scope(root="nucleus") == ["CL_1", "GO_2", "GO_3"]
    assert scope(root="nucleus", base_iris=OBO + "GO_") == ["GO_2", "GO_3"]
    assert scope(base_iris="CL") == scope(base_iris="CL:") == ["CL_1"]
    assert scope(classes=["GO:6", "GO:20", "Nucleus"]) == ["GO_2", "GO_3"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"classes": "vague"}, "is obsolete"),
        ({"classes": "nucleas"}, "did you mean 'nucleus'"),
        ({"classes": "process", "root": "nucleus"}, "outside"),
        ({"base_iris": "http://elsewhere/"}, "no class has an IRI"),
    ],
)
def test_a_scope_that_cannot_be_meant_is_refused(scope, options, words):
    with pytest.raises(OntolokiError, match=words):
        scope(**options)


def test_a_loaded_knowledge_base_passes_through_unless_it_would_need_filtering(annotated):
    kb = annotated(row("a", 2), aspects="C").kb
    assert ontoloki.load(kb) is ontoloki.load([kb], aspects="C") is kb
    with pytest.raises(SettingsError, match="loaded already"):
        ontoloki.load(kb, evidence_codes="IDA")


def test_a_table_of_memberships_follows_an_alternative_identifier(tmp_path, show):
    (tmp_path / "x.obo").write_text("[Term]\nid: X:1\nalt_id: X:9\n")
    (tmp_path / "t.csv").write_text("instance,class\na,X:1\nb,X:9\n")
    kb = ontoloki.load(tmp_path / "x.obo", tmp_path / "t.csv")
    assert show(kb).members == {"X_1": {"a", "b"}}


def test_indirect_relations_are_memberships_only_on_request(annotated):
    rows = (
        *(row("a", 3), row("b", 3, qualifier="colocalizes_with")),
        *(row("a", 5, qualifier="contributes_to"), row("c", 4, qualifier="acts_upstream_of")),
        row("d", 4, qualifier="acts_upstream_of_or_within"),
    )
    kb = annotated(*rows)
    assert [kb.members[f"GO_{n}"] for n in (2, 4, 5)] == [{"a"}, {"d"}, set()]
    assert kb.notice("contributes_to").count == kb.kb.set_aside.nnz == 1
    assert annotated(*rows, qualifiers="colocalizes_with").instances == ["a", "b", "d"]
    assert annotated(*rows, qualifiers="all").instances == ["a", "b", "c", "d"]


def test_not_denies_only_its_own_relation_and_isoform(annotated):
    isoform = row("a", 2, qualifier="NOT").replace("\t\n", "\tUniProtKB:a-2\n")
    kb = annotated(
        *(row("a", 3), isoform, row("a", 2, qualifier="NOT|colocalizes_with")),
        *(row("a", 4, aspect="P"), row("a", 4, qualifier="NOT|involved_in")),
        *(row("b", 3), row("b", 4, qualifier="NOT|involved_in")),
    )
    assert kb.denied == {("b", "GO_4")}
    assert kb.notice("one relation").count == 3


def test_nd_is_kept_when_it_is_named(annotated):
    rows = row("a", 2), row("b", 1, "ND")
    assert annotated(*rows, evidence_codes="IDA,ND").instances == ["a", "b"]


def test_the_ontology_knows_the_aspect_better_than_the_row(annotated):
    assert annotated(row("a", 5, aspect="C"), row("b", 2, aspect="F"), aspects="F").instances == [
        "a"
    ]


def test_a_row_with_no_relation_takes_that_of_the_gpad_specification(annotated):
    ontology = ONTOLOGY + "\n[Term]\nid: GO:0032991\nis_a: GO:1\n"
    kb = annotated(row("a", "0032991"), row("a", 4, aspect="P"), ontology=ontology)
    relations = {kb.classes[n]: iri.removeprefix(OBO) for n, iri in kb.kb.relations.items()}
    expected = {"GO_0032991": "BFO_0000050", "GO_2": "RO_0001025", "GO_4": "RO_0002264"}
    assert expected.items() <= relations.items()


def test_each_membership_keeps_its_evidence_code(annotated):
    kb = annotated(row("b", 2, "TAS"), row("a", 3, "IEA"), row("a", 1, "ND"))
    found = kb.kb.provenance
    rows = zip(found.instances, found.classes, found.evidence, strict=True)
    stated = {(kb.nodes[i], kb.classes[c], found.codes[e]) for i, c, e in rows}
    assert stated == {("b", "GO_2", "TAS"), ("a", "GO_3", "IEA")}


def test_a_part_of_link_that_closes_a_cycle_is_warned_of(annotated):
    kb = annotated(row("a", 3), ontology=ONTOLOGY.replace("alt_id: GO:20", "is_a: GO:3"))
    assert kb.notice("close a cycle").examples == ("nucleolus (GO:3)",)
