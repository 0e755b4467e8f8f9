import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoloki
from ontoloki.synthetic.scramble import scramble

EX = "http://example.org/"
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


def test_an_instance_filed_too_high_is_missing_from_its_class(suspects_in):
    (suspect,) = suspects_in(f":pip a :Mammal ; {A_BAT}")

    assert (suspect.kind, suspect.class_) == ("missing", EX + "Bat")
    assert suspect.reasons == ("eats value moth",)


def test_a_class_that_lost_a_fifth_to_its_parent_gets_them_proposed(suspects_in):
    suspects = suspects_in("".join(f":pip{n} a :Mammal ; {A_BAT}" for n in range(8)))

    assert {(s.instance, s.class_) for s in suspects} == {
        (f"{EX}pip{n}", EX + "Bat") for n in range(8)
    }


def test_an_added_class_that_excludes_the_other_is_a_likely_mistake(kb_from_turtle):
    text = ":Well rdfs:subClassOf :Patient . :Ill rdfs:subClassOf :Patient ."
    text += "".join(f":w{n} a :Well ; :skin :cool . :i{n} a :Ill ; :skin :hot ." for n in range(99))
    text += "".join(f":w{n} a :Ill . :i{n} a :Well ." for n in range(5))

    suspects = ontoloki.evaluate(kb_from_turtle(text)).suspects

    assert len(suspects) == 10
    assert suspects[-1].confidence > 0.5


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


def test_a_number_far_from_the_class_outranks_one_near_its_edge(kb_from_turtle):
    text = ":Light rdfs:subClassOf :Part . :Heavy rdfs:subClassOf :Part ."
    text += "".join(f":p{n} a :{'Heavy' if n >= 50 else 'Light'} ; :mass {n} ." for n in range(100))
    text += ":near a :Heavy ; :mass 46 . :far a :Heavy ; :mass 20 ."

    suspects = ontoloki.evaluate(kb_from_turtle(text)).suspects

    assert suspects[0].instance == EX + "far"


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
    assert 0 < confidences[-1] < confidences[0] <= 1
    assert len({(s.instance, s.class_) for s in results.suspects}) == len(confidences)
    for suspect in results.suspects:
        is_member = suspect.instance in results.members_of(suspect.class_)
        assert is_member == (suspect.kind == "doubtful")
        assert suspect.reasons
        if suspect.better_class:
            assert suspect.instance not in results.members_of(suspect.better_class)


def test_untouched_real_data_raises_few_alarms(phosphatases):
    suspects = ontoloki.evaluate(phosphatases).suspects

    assert sum(suspect.confidence >= 0.5 for suspect in suspects) <= 5


def test_a_sound_knowledge_base_with_imperfect_rules_has_none(data):
    results = ontoloki.evaluate(data / "concept-learning" / "family" / "kb.owl.gz")

    assert min(result.score for result in results.scored) < 0.8
    assert results.suspects == ()
