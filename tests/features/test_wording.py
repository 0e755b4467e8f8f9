"""A rule uses the names that a curator knows, and no class stands in for another."""

import pytest

import ontoloki
from ontoloki.gate.findings import findings_of

PLAYERS = "".join(
    f":p{n} a :Player ; :team :t{n} . :b{n} a :Book ; :writer :a{n} ." for n in range(20)
)


def rules_of(kb):
    return {result.label: result.rule for result in ontoloki.evaluate(kb, jobs=1).scored}


@pytest.mark.parametrize(
    "schema",
    [
        ":club owl:equivalentProperty :team .",
        ":club owl:equivalentProperty :team . :p0 :club :t0 .",
        ":team rdfs:subPropertyOf :affiliation .",
        ":team rdfs:subPropertyOf :affiliation . :affiliation owl:inverseOf :affiliate .",
    ],
)
def test_a_rule_names_the_predicate_that_the_data_states(kb_from_turtle, schema):
    assert rules_of(kb_from_turtle(PLAYERS + schema))["Player"] == "team some Thing"


def test_a_transitive_property_is_named_though_only_its_steps_are_stated(kb_from_turtle):
    text = ":next rdfs:subPropertyOf :before . :before a owl:TransitiveProperty ." + "".join(
        f":n{n} a :{'Early' if n < 30 else 'Late'} ; :next :n{n + 1} ." for n in range(60)
    )

    assert rules_of(kb_from_turtle(text))["Early"] == "before value n30"


@pytest.mark.parametrize(
    ("namesake", "expected"),
    [
        (":Team a owl:Class ; rdfs:label 'team' .", "team some Thing"),
        (":b0 :squad :t0 . :squad rdfs:label 'team' .", "<http://example.org/team> some Thing"),
    ],
)
def test_a_label_is_shown_unless_it_could_mean_two_things(kb_from_turtle, namesake, expected):
    kb = kb_from_turtle(f"{PLAYERS} :team rdfs:label 'team' . {namesake}")

    assert rules_of(kb)["Player"] == expected


def stable(types_of, count=60):
    return "".join(
        f":h{n} a {types_of(n)} ; :colour :c{n % 3} . :d{n} a :Dog ; :colour :c{n % 3} ."
        for n in range(count)
    )


def missing_links(results):
    found = [each for each in findings_of(results) if each.rule == "missing_link"]
    return {results.names.label(each.class_): each.value for each in found}


@pytest.mark.parametrize("count", [6, 60])
def test_classes_with_the_same_members_do_not_explain_each_other(kb_from_turtle, count):
    kb = kb_from_turtle(stable(lambda n: ":Horse, :RaceHorse", count) + ":pony a :Horse .")

    results = ontoloki.evaluate(kb, jobs=1)

    assert results["Horse"].score <= 0.1
    assert results["RaceHorse"].score <= 0.1
    assert list(missing_links(results)) == (["RaceHorse"] if count == 60 else [])


def test_a_class_is_not_explained_by_its_unlinked_subclasses(kb_from_turtle):
    text = stable(lambda n: f":Horse, :{'Pony' if n % 2 else 'Racer'}")
    schema = ":Horse rdfs:subClassOf :Equid . :Racer rdfs:subClassOf :Athlete . :z a :Equid ."

    results = ontoloki.evaluate(kb_from_turtle(text + schema), jobs=1)

    assert results["Horse"].score <= 0.1
    assert results["Equid"].score <= 0.1
    links = missing_links(results)
    assert sorted(links) == ["Athlete", "Pony"]
    assert links["Pony"].startswith("may be a subclass of Horse")


def test_a_type_that_only_overlaps_is_still_evidence(kb_from_turtle):
    text = "".join(
        f":p{n} a :Person {', :Female' * (n % 2)} {', :Mother' * (n % 4 == 1)} ."
        + f":p{n} :child :c{n} ." * (n % 4 < 2)
        for n in range(80)
    )

    rules = rules_of(kb_from_turtle(text + ":Mother rdfs:subClassOf :Person ."))

    assert rules["Mother"] == "Person and Female and (child some Thing)"


def test_a_superproperty_with_next_to_no_facts_of_its_own_is_left_out_and_named(kb_from_turtle):
    more = "".join(f":p{n} :team :u{n}, :v{n} ." for n in range(20))
    kb = kb_from_turtle(f"{PLAYERS} {more} :team rdfs:subPropertyOf :link . :p0 :link :x .")

    results = ontoloki.evaluate(kb, jobs=1)

    assert results["Player"].rule == "team some Thing"
    (notice,) = (each for each in results.notices if "subproperty" in each.message)
    assert notice.examples[0].startswith("link")
