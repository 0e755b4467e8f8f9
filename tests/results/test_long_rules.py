"""A long rule reads as a few clauses and a tail, and is stored in proportion to the input."""

import pytest

import ontoloki
from ontoloki.evaluation import bounds
from ontoloki.results.brief import brief_rule

FAMILIES = 120


@pytest.fixture(scope="module")
def ladder(kb_from_turtle):
    """Each class has three members with a mark of their own, and all of the next class's."""
    return kb_from_turtle(
        "".join(
            f":C{n + 1} rdfs:subClassOf :C{n} . :i{n}_{twin} a :C{n} ; :has :v{n} ."
            f" :other{n}_{twin} a :C0 ; :has :w{n} ."
            for n in range(FAMILIES)
            for twin in range(3)
        )
    )


def test_a_long_rule_reads_as_three_clauses_and_a_tail(ladder):
    results = ontoloki.evaluate(ladder, classes=["C1", "C117"], jobs=1)
    cells = results.classes_frame().set_index("label")["rule"]

    head = " or ".join(f"({clause.text})" for clause in results["C1"].clauses[:3])
    assert cells["C1"] == f"C0 and ({head} … and 116 more has values)"
    assert cells["C117"] == results["C117"].rule
    assert results["C1"].rule.count(" or ") == 118


def test_past_the_bound_rules_are_cut_but_scores_stay(ladder, monkeypatch):
    whole = ontoloki.evaluate(ladder, jobs=1)
    monkeypatch.setattr(bounds, "FREE_CLAUSES", 0)

    cut = ontoloki.evaluate(ladder, jobs=1)

    facts_and_memberships = 2 * 6 * FAMILIES
    stored = sum(len(result.clauses) for result in cut.classes)
    assert facts_and_memberships - FAMILIES < stored <= facts_and_memberships
    assert len(cut.to_json()) < len(whole.to_json()) / 3
    assert [result.score for result in cut.classes] == [result.score for result in whole.classes]
    assert brief_rule(cut["C1"], cut.names) == brief_rule(whole["C1"], whole.names)
    assert "broadest clauses" in cut.notices[-1].message


def test_a_rule_that_was_cut_is_not_exported_as_a_definition(kb_from_turtle, monkeypatch):
    kb = kb_from_turtle(
        "".join(f":i{n} a :{'AB'[n % 2]} ; :has :v{n % 40} ; :tag :t{n} ." for n in range(400))
    )
    assert "equivalentClass" in ontoloki.export(ontoloki.evaluate(kb, jobs=1), "owl").text

    monkeypatch.setattr(bounds, "FREE_CLAUSES", -10_000)

    assert "equivalentClass" not in ontoloki.export(ontoloki.evaluate(kb, jobs=1), "owl").text


def test_a_long_rule_says_which_subclass_it_mostly_describes(kb_from_turtle):
    kb = kb_from_turtle(
        ":Person rdfs:subClassOf :Animal . :Animal rdfs:subClassOf :Species ."
        + "".join(
            f":i{n} a :{'Person' if n % 40 < 18 else 'Animal' if n % 40 < 20 else 'Place'} ;"
            f" :has :v{n % 40} ; :tag :t{n} ."
            for n in range(400)
        )
    )

    results = ontoloki.evaluate(kb, jobs=1)

    def notes(name):
        return [c.message for c in results[name].caveats if c.kind == "mostly_one_subclass"]

    assert notes("Species")[0].startswith("90% of its members are in Person")
    assert not notes("Person")
