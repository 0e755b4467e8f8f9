"""What the inferred hierarchy means for a knowledge base and for its results."""

import subprocess
import sys

import pytest

import ontoloki
from ontoloki.base.names import local_name
from ontoloki.expressions.model import And, Named, Some
from ontoloki.gate.findings import findings_of
from ontoloki.kb.vetting import Vetting
from ontoloki.reasoning import facts
from ontoloki.reasoning.axioms import Axiom
from tests.features.test_subclasses import CELL, EX, below, columns_for, defined, some

DEFINED = CELL + defined("MitoPart", "Part", some("partOf", "Mitochondrion"))


def parents(kb, name):
    row = kb.taxonomy.is_a[[kb.taxonomy.numbers[EX + name]]]
    return {local_name(kb.taxonomy.iris[number]) for number in row.indices}


def test_a_link_under_a_gci_relation_holds_only_under_it(tmp_path):
    (path := tmp_path / "skin.obo").write_text("""format-version: 1.2
        [Term]\nid: X:skin\nis_a: X:furry {gci_relation="in", gci_filler="X:mouse"}
        relationship: has X:scale {gci_relation="in", gci_filler="X:fish"}
        [Term]\nid: X:mouseSkin\nis_a: X:skin\nrelationship: in X:mouse
        [Term]\nid: X:fishSkin\nis_a: X:skin\nrelationship: in X:fish
        [Term]\nid: X:scaly\nintersection_of: X:skin\nintersection_of: has X:scale
        [Term]\nid: X:furry\n""")
    kb = ontoloki.load(path)

    links = {
        tuple(kb.names.curie(kb.taxonomy.iris[n])[2:] for n in link)
        for link in zip(*kb.taxonomy.is_a.nonzero(), strict=True)
    }

    assert links == {
        ("mouseSkin", "skin"),
        ("mouseSkin", "furry"),
        ("fishSkin", "scaly"),
        ("scaly", "skin"),
    }


def test_the_axioms_in_an_obo_header_count(tmp_path):
    stem = "http://purl.obolibrary.org/obo/"
    part = f"ObjectSomeValuesFrom(<{stem}BFO_0000050> <{stem}X_{{}}>)".format
    header = (
        f"Prefix(:=<urn:x#>)\\n\\nOntology(\\nDisjointClasses({part('head')} {part('tail')})\\n)"
    )
    term = "[Term]\nid: X:odd\nrelationship: part_of X:head\nrelationship: part_of X:tail\n"
    (path := tmp_path / "body.obo").write_text(f"format-version: 1.2\nowl-axioms: {header}\n{term}")

    kb = ontoloki.load(path, instances="subclasses")

    assert [kb.taxonomy.iris[number] for number in kb.unsatisfiable] == [stem + "X_odd"]
    path.write_text(f"format-version: 1.2\nowl-axioms: {header[:-1]}\n{term}")
    assert "owl-axioms" in str(ontoloki.load(path).files[0].notices[0])


def test_a_definition_outside_el_keeps_its_genus_and_is_counted(kb_from_turtle):
    only = "[ a owl:Restriction ; owl:onProperty :eats ; owl:allValuesFrom :Plant ]"
    kb = kb_from_turtle(defined("Vegan", "Person", only) + below("Monk", "Person", only))

    assert parents(kb, "Vegan") == parents(kb, "Monk") == {"Person"}
    assert [notice.count for notice in kb.notices if "leaves out" in notice.message] == [2]


def test_a_value_passes_on_its_types(kb_from_turtle):
    text = defined("Citizen", "Person", some("from", "Country")) + ":peru a :Country ."
    text += below("Peruvian", "Person", "[ owl:onProperty :from ; owl:hasValue :peru ]")

    assert parents(kb_from_turtle(text), "Peruvian") == {"Citizen"}


def test_a_large_group_of_disjoint_classes_is_kept_apart(kb_from_turtle):
    group = " ".join(f":K{n}" for n in range(100))
    text = f"[] a owl:AllDisjointClasses ; owl:members ( {group} ) ."
    text += below("Near", "K0", "K1") + below("Far", "K3", "K98") + below("Fine", "K5")
    kb = kb_from_turtle(text)

    assert [local_name(kb.taxonomy.iris[n]) for n in kb.unsatisfiable] == ["Far", "Near"]


def test_restrictions_follow_chains_through_inferred_links(kb_from_turtle):
    kb = kb_from_turtle(
        ":at owl:propertyChainAxiom ( :at :partOf ) . :partOf a owl:TransitiveProperty ."
        + below("Crista", "Part", some("partOf", "Mitochondrion"))
        + defined("MitoPart", "Part", some("partOf", "Mitochondrion"))
        + below("MitoPart", some("partOf", "Cytoplasm"))
        + below("Cytoplasm", some("partOf", "Cell"))
        + below("Respiration", "Process", some("at", "Crista"))
    )

    assert columns_for(kb, "Process")["at some Cell"] == {"Respiration"}


def test_faults_of_logic_are_findings_with_their_causes(kb_from_turtle):
    text = DEFINED + ":Part owl:disjointWith :Organelle . :Same owl:equivalentClass :N1 ."
    text += (
        below("Odd", "M1", "Nucleus") + below("Heir", "Odd") + below("In", some("partOf", "Odd"))
    )
    text += defined("Twin", "Part", some("partOf", "Mitochondrion"))

    results = ontoloki.evaluate(kb_from_turtle(text), jobs=1)

    found = {(f.rule, local_name(f.class_)): f.value for f in findings_of(results) if f.class_}
    assert set(found["unsatisfiable_class", "Odd"].partition(": ")[2].split("; ")) >= {
        *("Odd SubClassOf M1", "Odd SubClassOf Nucleus", "Organelle DisjointWith Part")
    }
    assert all("since Odd" in found["unsatisfiable_class", name] for name in ("Heir", "In"))
    assert set(results.parents[EX + "Odd"]) == {EX + "M1", EX + "Nucleus"}
    assert [name for rule, name in found if rule == "classes_merged"] == ["MitoPart"]
    assert [group.stated for group in results.equivalent] == [False, True]


def test_a_class_that_its_definition_fills_is_marked(kb_from_turtle):
    results = ontoloki.evaluate(kb_from_turtle(DEFINED.replace(":MitoPart ,", ":Part ,")), jobs=1)

    assert results["MitoPart"].members == 12
    assert "members_from_definition" in [caveat.kind for caveat in results["MitoPart"].caveats]


def test_vetting_weighs_an_axiom_with_those_accepted_and_leaves_no_trace(kb_from_turtle):
    kb = kb_from_turtle(CELL + below("MitoPart", "Part") + below("Other", "Part"))
    tree = And((Named(EX + "Part"), Some(EX + "partOf", Named(EX + "Nucleus"))))
    first, second = (Axiom(Named(EX + name), tree, True) for name in ("Other", "Further"))
    twin = Axiom(Named(EX + "MitoPart"), tree, True)

    with Vetting(kb) as vetting:
        assert "same class" in vetting.attempt(Axiom(Named(EX + "Part"), Named(EX + "M1"))).harm
        assert not vetting.attempt(twin).harm
        assert set(vetting.accept(first).entails) == {
            (f"{EX}N{n}", EX + "Other") for n in range(15)
        }
        assert vetting.attempt(first).is_known
        assert "same class" in vetting.accept(twin).harm
        assert "second definition" in vetting.attempt(first._replace(right=second.left)).harm

    assert not any(kb.reasoner.entails(Named(f"{EX}N{n}"), Named(EX + "Other")) for n in range(15))


def test_an_ontology_past_the_limit_keeps_its_stated_links_and_gets_no_axiom(
    kb_from_turtle, monkeypatch
):
    monkeypatch.setattr(facts, "MAX_FACTS", 64)
    kb = kb_from_turtle(DEFINED + below("Crista", "Part", some("partOf", "Mitochondrion")))

    assert parents(kb, "Crista") == {"Part"}
    assert any(notice.kind == "bounded" for notice in kb.notices)
    with Vetting(kb) as vetting:
        assert vetting.accept(Axiom(Named(EX + "N1"), Named(EX + "N2"))).harm
    assert ontoloki.evaluate(kb, jobs=1).proposals == ()


@pytest.mark.parametrize("is_demo", [True, False])
def test_a_small_input_does_not_wait_for_the_compiler(phosphatases, turtle_file, is_demo):
    program = """import sys, ontoloki
from ontoloki.reasoning.rules import saturate
ontoloki.evaluate(sys.argv[1], jobs=1)
sys.exit(len(getattr(saturate, "signatures", ())))"""

    subprocess.run(
        [sys.executable, "-c", program, phosphatases if is_demo else turtle_file(DEFINED)],
        check=True,
    )
