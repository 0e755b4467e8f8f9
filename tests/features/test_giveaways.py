import numpy as np
import pytest

import ontoloki
from benchmarks.features import shuffled, social_network
from ontoloki.base.settings import Settings
from ontoloki.expressions.manchester import manchester
from ontoloki.features.table import flatten
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE, Condition
from ontoloki.synthetic.recipe import RULE_KINDS
from tests.snippets import EX

PEOPLE = """
:Female rdfs:subClassOf :Person . :Male rdfs:subClassOf :Person . :Mother rdfs:subClassOf :Female .
:likes a owl:SymmetricProperty .
""" + "".join(
    f"""
    :f{n} a :Mother ; :likes :m{n}, :m{n ^ 1} ; :admires :m{n}, :f{n ^ 1} ; :knows :f{n} ;
        :has :dog{n} .
    :m{n} a :Male ; :knows :m{n} ; :pays :x{n} . :x{n} :serves :m{n}, :m{n ^ 1} .
    :dog{n} a :Dog .
    """
    for n in range(4)
)


def readable(kb, target, context=None):
    """What a rule for the target may say, with `not` before what it may negate."""
    rows = np.arange(kb.instance_count, dtype=np.int32)
    if context:
        rows = row_of(kb.members, kb.taxonomy.numbers[EX + context])
    view = flatten(kb, Settings()).for_context(rows)(kb.taxonomy.numbers[EX + target])
    return {
        "not " * (bit == MAY_NEGATE) + manchester(view.expression(Condition(column)), kb.names)
        for column in range(view.matrix.flag_count)
        for bit in (MAY_HOLD, MAY_NEGATE)
        if view.allowed[column] & bit
    }


@pytest.fixture(scope="module")
def unmasked(kb_from_turtle):
    return set(ontoloki.feature_table(kb_from_turtle(PEOPLE)))


@pytest.fixture(scope="module")
def for_female(kb_from_turtle):
    return readable(kb_from_turtle(PEOPLE), "Female")


@pytest.mark.parametrize(
    "condition",
    [
        *("Female", "Mother", "Person", "not Male", "not Dog"),
        *("admires some Female", "admires some Mother", "likes min 2 Female"),
        *("not admires some Male", "not admires some Person", "not likes min 2 Male"),
        *("knows some Male", "likes some (likes some Male)", "pays some (serves some Male)"),
    ],
)
def test_a_giveaway_is_masked(unmasked, for_female, condition):
    assert condition.removeprefix("not ") in unmasked
    assert condition not in for_female


@pytest.mark.parametrize(
    "condition",
    [
        *("admires some Male", "likes min 2 Male", "admires some Person"),
        *("has some Dog", "not has some Dog", "not admires some Thing"),
        "pays some (serves some Thing)",
    ],
)
def test_what_neighbours_are_is_not_masked(for_female, condition):
    assert condition in for_female


def test_top_level_classes_are_siblings_too(kb_from_turtle):
    flat = PEOPLE.replace(":Female rdfs:subClassOf :Person . :Male rdfs:subClassOf :Person .", "")
    mistakes = ":f0 a :Male . :f1 a :Male ."

    conditions = readable(kb_from_turtle(flat + mistakes), "Female")

    assert conditions.isdisjoint({"not Male", "not knows some Male"})
    assert "not admires some Male" in conditions


def test_a_type_from_another_tree_is_read_if_members_have_it(kb_from_turtle):
    kb = kb_from_turtle(
        PEOPLE + ":f0 a :Rich . :f1 a :Rich . :m0 a :Rich, :Bald . :m1 a :Bald . :m2 a :Rich ."
    )

    conditions = readable(kb, "Female", context="Person")

    assert {"Rich", "not Rich"} <= conditions
    assert conditions.isdisjoint({"Bald", "not Bald"})


def test_a_class_of_another_tree_that_the_assertion_implies_is_masked(kb_from_turtle):
    kb = kb_from_turtle(PEOPLE + ":Mother rdfs:subClassOf :Carer . :m0 a :Carer .")

    assert "Carer" not in readable(kb, "Female", context="Person")


@pytest.mark.parametrize("source", ["social network", "every planted kind"])
def test_shuffled_classes_score_nothing_with_every_kind_of_feature(kb_from_turtle, source):
    if source == "social network":
        kb, seeds = kb_from_turtle(social_network()), range(12)
    else:
        kb, seeds = ontoloki.synth(rules=RULE_KINDS).knowledge_base(), range(4)

    score, significant = shuffled(kb, seeds)

    assert abs(score) < 0.02
    assert significant < 0.03
