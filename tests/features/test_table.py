import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontoloki
from ontoloki.base.errors import UnknownNameError
from ontoloki.base.settings import Settings
from ontoloki.expressions.manchester import manchester
from ontoloki.features import table as table_module
from ontoloki.features.table import flatten
from ontoloki.kb.extension import Extensions
from ontoloki.numeric.matrix import MAY_NEGATE, Condition
from tests.features.worlds import SCHEMA, random_condition, selected, world
from tests.snippets import EX


def view_of(kb, target="Target", rows=None, **options):
    rows = np.arange(kb.instance_count, dtype=np.int32) if rows is None else rows
    table = flatten(kb, Settings(**options))
    return table.for_context(rows)(kb.taxonomy.numbers[EX + target])


def flags_of(kb, **options):
    table = flatten(kb, Settings(**options))
    return [manchester(table.flag(c), kb.names) for c in range(table.flags.matrix.shape[1])]


def twice(facts, kind="A"):
    """Two instances with these facts, which is the least support, and two without."""
    return "".join(f":a{n} a :{kind} ; {facts} . :b{n} a :B . " for n in range(2))


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_each_column_selects_the_instances_of_its_expression(kb_from_turtle, seed):
    kb, chance = kb_from_turtle(SCHEMA + world(seed)), random.Random(seed)
    rows = np.array(chance.sample(range(kb.instance_count), 15), dtype=np.int32)
    view, extensions = view_of(kb, rows=rows), Extensions(kb)
    flags = [Condition(column) for column in range(view.matrix.flag_count)]

    for condition in flags + [random_condition(view, chance) for _ in range(200)]:
        expected = extensions.of(view.expression(condition))[rows]
        assert np.array_equal(selected(view.matrix, ((condition,),)), expected)


def test_columns_come_in_the_order_that_a_curator_prefers(kb_from_turtle):
    kb = kb_from_turtle(
        ":Heart rdfs:subClassOf :Organ . :h1 a :Heart ; :beats true . :h2 a :Heart ; :beats true ."
        ":zoo :owns :a0, :a1 . " + twice(':has :h1, :h2 ; :colour "red"')
    )
    wanted = [
        *('colour value "red"', "has value h1", "has some Heart", "has some Organ"),
        *("has some Thing", "colour some rdfs:Literal", "inverse owns value zoo"),
        *("has some (beats value true)", "has min 2 Heart"),
    ]

    assert [flag for flag in flags_of(kb) if flag in wanted] == wanted


def test_a_path_is_preferred_to_the_class_of_a_relative(kb_from_turtle):
    kb = kb_from_turtle(
        ":Parent rdfs:subClassOf :Person . :Child rdfs:subClassOf :Person ."
        + "".join(
            f":g{n} a :Parent ; :hasChild :p{n} . :p{n} a :Parent ; :hasChild :c{n} ."
            f":c{n} a :Child ."
            for n in range(2)
        )
    )
    flags = flags_of(kb)

    assert flags.index("hasChild some (hasChild some Thing)") < flags.index("hasChild some Parent")


@pytest.mark.parametrize("schema", ["", ":domainOf owl:inverseOf :hasDomain ."])
def test_no_column_steps_straight_back(kb_from_turtle, schema):
    kb = kb_from_turtle(schema + twice(":hasDomain :d, :e"))

    assert flags_of(kb, features=("value", "existential", "inverse"), depth=3) == [
        *("hasDomain value d", "hasDomain value e", "hasDomain some Thing")
    ]


def test_identifiers_prose_and_blank_nodes_are_not_values(kb_from_turtle):
    kb = kb_from_turtle(
        twice(f':note "{"word " * 30}" ; :near _:spot ; :size "big"')
        + ':a0 :id "1" . :a1 :id "2" .'
    )

    assert flags_of(kb, features=("value",), min_support=1) == ['size value "big"']


def test_a_transitive_property_is_not_counted(kb_from_turtle):
    kb = kb_from_turtle(":in a owl:TransitiveProperty ." + twice(":in :x, :y ; :on :x, :y"))

    assert flags_of(kb, features=("count",)) == ["on min 2 Thing"]


@pytest.mark.parametrize(
    ("values", "is_upper", "cut", "expected"),
    [
        (("1", "9"), False, 4.5, "xsd:integer[>= 5]"),
        (("1", "9"), True, -4.5, "xsd:integer[<= 4]"),
        (("1", "9.5"), True, -0.0, "xsd:decimal[<= 0.0]"),
        (("2019-05-02", "2020-07-09"), False, 1.59e9, 'xsd:date[>= "2020-01-01"^^xsd:date]'),
        (("2019-05-02", "2020-07-09"), True, -1.59e9, 'xsd:date[<= "2019-12-31"^^xsd:date]'),
        (("2020-05-02", "2020-07-09"), False, 1.59e9, 'xsd:date[>= "2020-07-01"^^xsd:date]'),
    ],
)
def test_a_cut_becomes_a_round_bound(kb_from_turtle, values, is_upper, cut, expected):
    literals = [f'"{value}"^^xsd:date' if "-" in value else value for value in values]
    kb = kb_from_turtle(":x a :Target ; :p {} . :y a :B ; :p {} .".format(*literals))
    view = view_of(kb)

    expression = view.expression(Condition(view.matrix.flag_count + is_upper, cut=cut))

    assert manchester(expression, kb.names) == f"p some {expected}"


def test_only_a_measure_with_several_values_may_be_negated(kb_from_turtle):
    view = view_of(kb_from_turtle(":x a :Target ; :p 1 ; :q 1, 5 . :y a :B ; :p 2 ; :q 3 ."))

    assert (view.allowed[-4:] & MAY_NEGATE > 0).tolist() == [False, False, True, True]


def test_a_hub_is_bounded_and_reported(kb_from_turtle):
    stock = ", ".join(f":item{n}" for n in range(1000))
    kb = kb_from_turtle(
        f":north :sells {stock} . :south :sells {stock} ."
        + "".join(f":p{n} a :A ; :shopsAt :{('north', 'south')[n % 2]} ." for n in range(1000))
    )
    table = flatten(kb, Settings())

    assert table.flags.matrix.nnz < 400_000
    assert [(n.kind, n.examples) for n in table.notices] == [("bounded", ("shopsAt / sells",))]
    assert "shopsAt value north" in flags_of(kb)


def test_no_column_names_an_instance_by_way_of_a_hub(kb_from_turtle):
    kb = kb_from_turtle(
        "".join(
            f":p{n} a :A ; :bornIn :c{n % 3} ; :visited :c0, :c{n % 2 + 1} ." for n in range(30)
        )
    )

    flags = flags_of(kb)

    assert "bornIn some (inverse visited some Thing)" in flags
    assert not [flag for flag in flags if "value p" in flag]


def test_too_many_paths_are_reported(kb_from_turtle, monkeypatch):
    monkeypatch.setattr(table_module, "MAX_PATHS", 3)

    (notice,) = flatten(kb_from_turtle(SCHEMA + world(0)), Settings()).notices

    assert "rules may use the 3 commonest" in notice.message


def test_an_edit_elsewhere_leaves_the_columns_of_a_context_alone(kb_from_turtle):
    def columns(text):
        kb = kb_from_turtle(text)
        rows = np.array([kb.nodes.index(f"{EX}i{n}") for n in range(14)], dtype=np.int32)
        view = view_of(kb, rows=rows)
        return [view.expression(Condition(c)) for c in range(view.matrix.flag_count)]

    before = SCHEMA + world(1)

    assert columns(before) == columns(before + twice(":abuts :elsewhere ; :has :q", "Alien"))


def test_excluding_a_property_also_excludes_those_that_restate_it(kb_from_turtle):
    kb = kb_from_turtle(SCHEMA + world(2))

    frame = ontoloki.feature_table(kb, exclude_properties=["owns", "hasLeft"])

    words = {word.strip("()") for column in frame for word in column.split()}
    assert "near" in words
    assert words.isdisjoint({"owns", "ownedBy", "hasLeft", "has"})
    assert "2 further properties" in frame.attrs["notices"][0]
    with pytest.raises(UnknownNameError, match="did you mean 'colour'"):
        ontoloki.feature_table(kb, exclude_properties="color")


def test_the_frame_has_flags_numbers_dates_and_members(kb_from_turtle):
    kb = kb_from_turtle(
        ":A rdfs:subClassOf :Root . :B rdfs:subClassOf :Root ."
        + twice(':eats :moth ; :mass 1.5, 4.0 ; :born "2020-02-03"^^xsd:date')
    )

    frame = ontoloki.feature_table(kb, target="A", features=("value", "range"))

    assert frame.index.tolist() == [EX + name for name in ("a0", "a1", "b0", "b1")]
    assert frame["eats value moth"].tolist() == frame["member"].tolist() == [1, 1, 0, 0]
    assert frame.iloc[0][["mass some xsd:decimal (greatest)"]].tolist() == [4.0]
    assert frame["mass some xsd:decimal (least)"].dropna().tolist() == [1.5, 1.5]
    assert str(frame["born some xsd:date"].iloc[0].date()) == "2020-02-03"
    assert frame.attrs["expressions"]["eats value moth"].value == EX + "moth"


def test_the_frame_of_subclasses_has_their_restrictions(kb_from_turtle):
    part = "[ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Heart ]"
    kb = kb_from_turtle(f":Heart a owl:Class . :Valve rdfs:subClassOf :Target, {part} ."
        f":Wall rdfs:subClassOf :Target, {part} .")  # fmt: skip

    frame = ontoloki.feature_table(kb, target="Target")

    assert frame.index[frame["partOf some Heart"].to_numpy()].tolist() == [
        EX + "Valve",
        EX + "Wall",
    ]
