import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoloki.base.settings import Settings
from ontoloki.base.vocabulary import XSD
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import EVERYTHING, Named, Not, Range, Some, Value, count_conditions
from ontoloki.features.simplify import Simplifier
from ontoloki.features.table import flatten
from ontoloki.kb.extension import Extensions
from ontoloki.numeric.matrix import Condition
from tests.features.worlds import SCHEMA, random_condition, selected, world
from tests.snippets import EX

A, B, C, D = (Named(EX + name) for name in "ABCD")


def has(name, at_least=1):
    return Some(EX + "has", Named(EX + name) if name else EVERYTHING, at_least=at_least)


def within(property, low=None, high=None):
    return Range(EX + property, XSD + "integer", low, high)


@pytest.fixture(scope="module")
def kb(kb_from_turtle):
    return kb_from_turtle(
        SCHEMA + ":x a :Target ; :age 3 ; :score 1, 9 ; :has :h, :b ; :home :here . :h a :Heart .",
        instances="individuals",
    )


@pytest.mark.parametrize(
    ("clauses", "expected"),
    [
        ([[has("Organ"), has("Heart")]], "has some Heart"),
        ([[has("Heart")], [has("Organ")]], "has some Organ"),
        ([[Value(EX + "has", EX + "h")], [has("Organ")]], "has some Organ"),
        ([[has(""), has("Heart", 2), has("Heart", 3)]], "has min 3 Heart"),
        ([[has("Organ", 2), has("Heart")]], "(has min 2 Organ) and (has some Heart)"),
        ([[Not(has("Heart")), Not(has("Organ"))]], "not (has some Organ)"),
        ([[Not(Value(EX + "home", "urn:a")), Value(EX + "home", EX + "here")]], "home value here"),
        ([[within("age", "3"), within("age", "5")]], "age some xsd:integer[>= 5]"),
        ([[within("age", "3"), within("age", high="5")]], "age some xsd:integer[>= 3, <= 5]"),
        (
            [[within("score", "3"), within("score", high="5")]],
            "(score some xsd:integer[>= 3]) and (score some xsd:integer[<= 5])",
        ),
        ([[A, B], [D], [A, C]], "(A and (B or C)) or D"),
        ([[A, C], [A, D], [B, C], [B, D]], "(A or B) and (C or D)"),
        ([[A], [Not(A), B], [Not(A), Not(B), C]], "A or B or C"),
        ([[A, B], [A, Not(B)]], "A"),
        ([[B], [A], [B]], "B or A"),
        ([], "Nothing"),
    ],
)
def test_worked_examples(kb, clauses, expected):
    expressions = [expression for clause in clauses for expression in clause]
    numbered = tuple(tuple(Condition(expressions.index(e)) for e in clause) for clause in clauses)

    rule = Simplifier(kb).rule(numbered, lambda condition: expressions[condition.column])

    assert manchester(rule.tree, kb.names) == expected


@given(st.integers(0, 10**6))
def test_a_simplified_rule_selects_the_same_and_is_no_longer(kb_from_turtle, seed):
    kb, chance = kb_from_turtle(SCHEMA + world(seed)), random.Random(seed)
    rows = np.arange(kb.instance_count, dtype=np.int32)
    table = flatten(kb, Settings(depth=chance.choice([1, 2])))
    view, extensions = table.for_context(rows)(0), Extensions(kb)
    by_property = {}
    for condition in (random_condition(view, chance) for _ in range(300)):
        held = view.expression(condition._replace(negated=False))
        by_property.setdefault(getattr(held, "property", None), []).append(condition)

    # Conditions on one property are those that imply, repeat and contradict each other.
    for conditions in by_property.values():
        pool = chance.choices(conditions, k=5)
        pool += [each._replace(negated=not each.negated) for each in pool[:2]]
        clauses = tuple(tuple(chance.sample(pool, chance.randint(1, 3))) for _ in range(4))

        rule = Simplifier(kb).rule(clauses, view.expression)

        expected = selected(view.matrix, clauses)
        assert np.array_equal(extensions.of(rule.tree)[rows], expected)
        assert np.array_equal(selected(view.matrix, rule.clauses), expected)
        for clause, part in zip(rule.clauses, rule.parts, strict=True):
            assert np.array_equal(extensions.of(part)[rows], selected(view.matrix, (clause,)))
        assert count_conditions(rule.tree) <= sum(map(len, clauses))
