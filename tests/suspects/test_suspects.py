import gc
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoloki
from ontoloki.prediction import model
from ontoloki.suspects.members.prevalence import prevalence_shift
from ontoloki.suspects.members.scene import Scene
from ontoloki.synthetic.scramble import scramble, with_memberships
from tests.snippets import EX

DIETS = {"Bat": "moth", "Cow": "grass", "Owl": "vole", "Wren": "seed"}
ZOO = """
    :Mammal rdfs:subClassOf :Animal . :Bat rdfs:subClassOf :Mammal . :Cow rdfs:subClassOf :Mammal .
    :Bird rdfs:subClassOf :Animal . :Owl rdfs:subClassOf :Bird . :Wren rdfs:subClassOf :Bird .
""" + "".join(
    f":{kind}{n} a :{kind} ; :eats :{food} ; :wears :{'fur' if kind < 'D' else 'feathers'} .\n"
    for kind, food in DIETS.items()
    for n in range(30)
)
A_BAT = ":eats :moth ; :wears :fur ."


@pytest.fixture
def suspects_in(kb_from_turtle):
    return lambda extra, **options: (
        ontoloki.evaluate(kb_from_turtle(ZOO + extra), **options).suspects
    )


def test_a_misfiled_instance_is_listed_once_with_the_class_that_fits(suspects_in):
    (suspect,) = suspects_in(f":pip a :Wren ; {A_BAT}")

    assert (suspect.instance, suspect.kind) == (EX + "pip", "doubtful")
    assert (suspect.class_, suspect.better_class) == (EX + "Wren", EX + "Bat")
    assert suspect.confidence > 0.9
    assert set(suspect.reasons) <= {"wears value feathers", "eats value seed"}
    assert suspect.reasons
    assert suspect.why[-1].startswith(f"fits Bat ({EX}Bat): eats moth; all of the 30 others")


def test_an_instance_filed_too_high_is_missing_from_its_class(suspects_in):
    (suspect,) = suspects_in(f":pip a :Mammal ; {A_BAT}")

    assert (suspect.kind, suspect.class_) == ("missing", EX + "Bat")
    assert suspect.instead_of == EX + "Mammal"
    assert suspect.reasons == ("eats value moth",)


def test_a_class_that_lost_a_fifth_to_its_parent_gets_them_proposed(suspects_in):
    suspects = suspects_in("".join(f":pip{n} a :Mammal ; {A_BAT}" for n in range(8)))

    assert {(s.instance, s.class_) for s in suspects} == {
        (f"{EX}pip{n}", EX + "Bat") for n in range(8)
    }


def test_of_two_classes_that_exclude_each_other_the_one_that_does_not_fit_is_doubted(
    kb_from_turtle,
):
    text = ":Well rdfs:subClassOf :Patient . :Ill rdfs:subClassOf :Patient ."
    text += "".join(f":w{n} a :Well ; :skin :cool . :i{n} a :Ill ; :skin :hot ." for n in range(99))
    text += "".join(f":w{n} a :Ill . :i{n} a :Well ." for n in range(5))

    suspects = ontoloki.evaluate(kb_from_turtle(text)).suspects

    assert [(s.instance[len(EX)], s.class_) for s in sorted(suspects, key=lambda s: s.class_)] == [
        *[("w", EX + "Ill")] * 5,
        *[("i", EX + "Well")] * 5,
    ]
    assert not any(suspect.better_class for suspect in suspects)


def test_a_move_between_top_level_trees_is_listed_once(kb_from_turtle):
    trees = ZOO.replace(":Mammal rdfs:subClassOf :Animal .", "")

    (suspect,) = ontoloki.evaluate(kb_from_turtle(f"{trees} :pip a :Wren ; {A_BAT}")).suspects

    assert (suspect.class_, suspect.better_class) == (EX + "Wren", EX + "Bat")


def test_a_lone_near_miss_is_not_proposed(suspects_in):
    # One counterexample may not earn the rule its second condition.
    bats = "".join(f":Bat{n} :sleeps :hanging ." for n in range(30))
    cows = "".join(f":Cow{n} :sleeps :hanging ." for n in range(4))

    assert suspects_in(f"{bats} {cows} :Cow9 :eats :moth .") == ()


def test_an_ancestors_rule_points_at_the_assertion_in_a_class_too_small_to_score(suspects_in):
    (suspect,) = suspects_in(f":Kiwi rdfs:subClassOf :Bird . :pip a :Kiwi ; {A_BAT}")

    assert (suspect.class_, suspect.rule_of) == (EX + "Kiwi", EX + "Bird")


@pytest.mark.parametrize("denied", ["Bat", "Mammal"])
def test_a_denied_membership_is_never_proposed(suspects_in, denied):
    suspects = suspects_in(f":pip a :Wren, [ owl:complementOf :{denied} ] ; {A_BAT}")

    assert suspects
    for suspect in suspects:
        assert {suspect.class_, suspect.better_class}.isdisjoint({EX + denied, EX + "Bat"})


def test_an_instance_without_facts_is_not_examined(kb_from_turtle):
    results = ontoloki.evaluate(kb_from_turtle(ZOO + ":pip a :Bat . :pop a :Owl ."))

    assert results.suspects == ()
    assert (results.summary.instances, results.summary.instances_examined) == (122, 120)
    assert results.summary.classes_examined == 6


def test_a_value_that_nothing_else_has_is_still_a_fact(suspects_in):
    (suspect,) = suspects_in(":pip a :Bat ; :eats :coal ; :wears :rust .", features="value")

    assert (suspect.kind, suspect.class_) == ("doubtful", EX + "Bat")


def test_numbers_on_the_wrong_side_lead_the_list(kb_from_turtle):
    text = ":Light rdfs:subClassOf :Part . :Heavy rdfs:subClassOf :Part ."
    text += "".join(f":p{n} a :{'Heavy' if n >= 50 else 'Light'} ; :mass {n} ." for n in range(100))
    text += ":near a :Heavy ; :mass 46 . :far a :Heavy ; :mass 20 ."

    suspects = ontoloki.evaluate(kb_from_turtle(text)).suspects

    assert {suspect.instance for suspect in suspects[:2]} == {EX + "far", EX + "near"}


def test_a_subclass_that_breaks_the_proposed_definition_is_doubtful(kb_from_turtle):
    def part(name, parent, whole):
        restriction = (
            f"[ a owl:Restriction ; owl:onProperty :part_of ; owl:someValuesFrom {whole} ]"
        )
        return f":{name} a owl:Class ; rdfs:subClassOf :{parent}, {restriction} .\n"

    text = part("stray", "HandBone", ":Foot")
    for limb in ("Hand", "Foot", "Skull"):
        text += f":{limb} a owl:Class . :{limb}Bone rdfs:subClassOf :Bone ."
        text += "".join(part(f"{limb}{n}", f"{limb}Bone", f":{limb}") for n in range(20))

    (suspect,) = ontoloki.evaluate(kb_from_turtle(text)).suspects

    assert (suspect.instance, suspect.class_) == (EX + "stray", EX + "HandBone")
    assert (suspect.reasons, suspect.better_class) == (("part_of some Hand",), EX + "FootBone")


@settings(max_examples=6)
@given(st.integers(0, 1000))
def test_every_suspect_is_a_possible_edit(phosphatases, seed):
    results = ontoloki.evaluate(scramble(ontoloki.load(phosphatases), 0.1, seed)[0])

    confidences = [suspect.confidence for suspect in results.suspects]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 <= confidences[-1] < confidences[0] <= 1
    assert len({(s.instance, s.kind) for s in results.suspects}) == len(confidences)
    for suspect in results.suspects:
        is_member = suspect.instance in results.members_of(suspect.class_)
        assert is_member == (suspect.kind == "doubtful")
        assert suspect.why
        if suspect.better_class:
            assert suspect.instance not in results.members_of(suspect.better_class)


def likely(results):
    return [suspect for suspect in results.suspects if suspect.confidence >= 0.5]


def test_the_demo_raises_no_alarm_about_what_go_still_held_in_2022(phosphatases):
    results = ontoloki.evaluate(phosphatases)

    doubted = [results.names.label(s.instance) for s in likely(results) if s.kind == "doubtful"]
    assert len(doubted) <= results.summary.instances / 200
    assert {"PTEN", "PP2D1", "PTPMT1", "INPP5K"}.isdisjoint(doubted)


def test_a_sound_knowledge_base_with_imperfect_rules_has_no_likely_suspect(data):
    results = ontoloki.evaluate(data / "concept-learning" / "family" / "kb.owl.gz")

    assert min(result.score for result in results.scored) < 0.8
    assert not likely(results)


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_classes_have_no_likely_suspect(phosphatases, kb_from_turtle, seed):
    for kb in (ontoloki.load(phosphatases), kb_from_turtle(ZOO)):
        order = np.random.default_rng(seed).permutation(kb.instance_count)

        assert not likely(ontoloki.evaluate(with_memberships(kb, kb.asserted[order])))


def test_the_same_evidence_counts_for_more_where_mistakes_are_common():
    middling, blatant = np.full(20, -1.0), np.full(150, 4.0)

    rare, common = (
        prevalence_shift(odds, 1000) for odds in (middling, np.append(middling, blatant))
    )

    assert rare < -3 < 0 < common


def test_an_extra_type_is_removed_and_none_is_added(kb_from_turtle):
    text = ":Insect rdfs:subClassOf :Animal . :Mollusc rdfs:subClassOf :Animal ."
    text += ":Animal rdfs:subClassOf :Species . :Plant rdfs:subClassOf :Species ."
    text += "".join(
        f":i{n} a :Insect ; :genus :g{n} . :m{n} a :Mollusc ; :shell :s{n} ."
        f":p{n} a :Plant ; :genus :h{n} ; :kingdom :Plantae ."
        for n in range(60)
    )
    text += ":fern a :Plant, :Mollusc ; :genus :x ; :kingdom :Plantae ."

    (suspect,) = ontoloki.evaluate(kb_from_turtle(text)).suspects

    assert (suspect.kind, suspect.class_, suspect.better_class) == (
        "doubtful",
        EX + "Mollusc",
        None,
    )
    assert suspect.confidence >= 0.5
    assert suspect.why[0].endswith("as is none of the 120 other members of Animal")


def test_names_alone_can_show_a_mistake(kb_from_turtle):
    text = "".join(
        f':{kind}{n} a :{kind} ; rdfs:label "{kind} {place}" .'
        for kind in ("Lake", "Mount", "River")
        for n, place in enumerate(map("".join, product("bdgkpt", "aeiou")))
    )

    results = ontoloki.evaluate(kb_from_turtle(text + ':x a :Lake ; rdfs:label "Mount Zed" .'))

    (suspect,) = results.suspects
    assert results.summary.score is None
    assert (suspect.instance, suspect.better_class) == (EX + "x", EX + "Mount")
    assert "has “mount” in its name" in suspect.why[-1]


@pytest.mark.parametrize(
    ("fact", "options"),
    [
        (lambda n: f":serial {n + 1}", {}),
        (lambda n: f':batch "b{n // 10}"', {"group_by": "batch"}),
        (lambda n: f'rdfs:comment "{"xy"[n // 60]}"', {"exclude_properties": "rdfs:comment"}),
    ],
    ids=["row number", "batch", "excluded text"],
)
def test_what_no_rule_may_read_raises_no_doubt_either(kb_from_turtle, fact, options):
    text = "".join(
        f":r{n} a :{'AB'[(n >= 60) != (n == 25)]} ; :colour :c{n % 3} ; {fact(n)} ."
        for n in range(120)
    )

    assert not likely(ontoloki.evaluate(kb_from_turtle(text), **options))


def test_a_batch_is_let_go_without_the_cycle_collector(suspects_in):
    gc.collect()
    gc.disable()
    try:
        assert suspects_in(f":pip a :Wren ; {A_BAT}")
        assert not [each for each in gc.get_objects() if type(each) is Scene]
    finally:
        gc.enable()


def annotated(tmp_path, rows):
    terms = "".join(f"[Term]\nid: GO:000000{n}\nis_a: GO:0000009\n\n" for n in range(1, 5))
    (tmp_path / "go.obo").write_text(f"format-version: 1.2\n\n{terms}[Term]\nid: GO:0000009\n")
    rows = [*((f"P{k}x{n}", k, "IEA", k) for k in (1, 2, 3) for n in range(30)), *rows]
    line = "DB\t{0}\t{0}\t{1}enables\tGO:000000{2}\tR:1\t{3}\t\tF\t\t\t"
    line += "protein\ttaxon:1\t20200101\tX\t\t\n"
    gaf = (line.format(p, "NOT|" * (term < 0), abs(term), code) for p, term, code, _ in rows)
    (tmp_path / "a.gaf").write_text("!gaf-version: 2.2\n" + "".join(gaf))
    facts = "".join(f"DB:{p}\tdomain\tD:{domain}\n" for p, _, _, domain in rows)
    (tmp_path / "d.tsv").write_text("instance\tproperty\tvalue\n" + facts)
    results = ontoloki.evaluate(*(tmp_path / name for name in ("go.obo", "a.gaf", "d.tsv")))
    return {(results.names.label(s.instance), s.kind): s for s in results.suspects}


def test_an_annotation_from_an_experiment_is_doubted_less(tmp_path):
    found = annotated(tmp_path, [("Shown1", 1, "IDA", 2), ("Guessed1", 1, "IEA", 2)])

    assert found["Shown1", "doubtful"].confidence < found["Guessed1", "doubtful"].confidence


def test_a_denial_rules_out_the_annotations_that_go_with_it(tmp_path):
    rows = [(f"P1x{n}", 4, "IEA", 1) for n in range(30)]
    rows += [("Open1", 9, "IEA", 1), ("Denied1", 9, "IEA", 1), ("Denied1", -1, "IKR", 1)]

    found = annotated(tmp_path, rows)

    assert ("Open1", "missing") in found
    assert ("Denied1", "missing") not in found


def test_a_reference_with_many_memberships_is_judged_in_batches(suspects_in, monkeypatch):
    strays = "".join(f":pip{n} a :Wren ; {A_BAT}" for n in range(3))
    monkeypatch.setattr(model, "BATCH_MEMBERSHIPS", 150)

    suspects = suspects_in(strays)

    assert {(s.instance, s.better_class) for s in suspects} == {
        (f"{EX}pip{n}", EX + "Bat") for n in range(3)
    }


def test_instances_beyond_the_reference_are_judged_as_well(suspects_in, monkeypatch):
    strays = "".join(f":pip{n} a :Wren ; {A_BAT}" for n in range(3))
    monkeypatch.setattr(model, "MOST_REFERENCE", 60)
    monkeypatch.setattr(model, "LEAST_OF_A_CLASS", 2)
    monkeypatch.setattr(model, "BATCH", 25)

    suspects = suspects_in(strays)

    assert {(s.instance, s.better_class) for s in suspects} == {
        (f"{EX}pip{n}", EX + "Bat") for n in range(3)
    }
