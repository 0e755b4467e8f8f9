"""A baseline from the first edition of the method, which scored dependent noise as a pattern."""

import random

import pytest
from msgspec.structs import replace

import ontoloki
from ontoloki.releases.changes import Change

FAMILIES = "Bat", "Owl", "Eel"


def zoo(strays=0):
    """Three families that eat their own food, and two classes that differ only by row number."""
    lines = [f":{name} rdfs:subClassOf :Animal ." for name in (*FAMILIES, "Early", "Late")]
    for name in FAMILIES:
        foods = ["Owl", "Eel"] * (strays // 2) * (name == "Bat") + [name] * 30
        lines += [f":{name}{n} a :{name} ; :eats :food{foods[n]} ." for n in range(30)]
    for n in range(60):
        lines.append(f":x{n} a :{'Early' if n < 30 else 'Late'} ; :row {n + 1} ; :eats :foodAny .")
    return "\n".join(lines)


def first_edition(results, **ignored):
    """As if scored without the safeguards that these options turn off."""
    return replace(results, method=1, settings=replace(results.settings, **ignored))


@pytest.fixture(scope="module")
def baseline(turtle_file):
    results = ontoloki.evaluate(turtle_file(zoo()), keep_properties="row")
    assert results["Early"].score > 0.9
    return first_edition(results, keep_properties=())


@pytest.mark.parametrize("edit", ["", ":Owl99 a :Owl ; :eats :foodOwl ."])
def test_a_score_that_the_method_took_away_is_no_regression(turtle_file, baseline, edit):
    results = ontoloki.evaluate(turtle_file(zoo() + edit))
    outcome = ontoloki.check(results, baseline=baseline, fail_on="WARN")

    assert results["Early"].score < 0.6
    assert outcome.passed
    assert "method_changed" in [found.rule for found in outcome.findings]
    assert not ontoloki.check(results, baseline=replace(baseline, method=results.method)).passed


def test_a_real_fall_is_still_caught(turtle_file, baseline):
    outcome = ontoloki.check(ontoloki.evaluate(turtle_file(zoo(strays=24))), baseline=baseline)

    assert ("score_dropped", "http://example.org/Bat") in [
        (found.rule, found.class_) for found in outcome.failures
    ]


def test_classes_with_copies_are_set_apart(turtle_file):
    draw = random.Random(0).randrange
    rows = [f"a :{'AB'[draw(2)]} ; :x 0.{draw(9999)} ; :y 0.{draw(9999)} ." for _ in range(30)]
    text = "\n".join(f":s{n}_{k} {row}" for n, row in enumerate(rows) for k in range(5))
    old = ontoloki.evaluate(turtle_file(text), count_copies=True)
    new = ontoloki.evaluate(turtle_file(text + " :other a :A ."))

    diff = ontoloki.diff(first_edition(old, count_copies=False), new)
    assert old.summary.score > 0.7
    assert {change.kind for change in diff.changes} == {Change.OTHER_METHOD}
