"""The review of a change, term by term."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import ontoloki
from ontoloki.gate.check_formats import check_markdown
from ontoloki.gate.plausibility import Ranking
from ontoloki.results.records import Suspect

EX, OBO = "http://example.org/", "http://purl.obolibrary.org/obo/"


def failures(new, baseline, **options):
    found = ontoloki.check(new, baseline=baseline, **options).failures
    return {(one.rule, one.subject) for one in found}


def comment(new, baseline):
    return check_markdown(ontoloki.check(new, baseline=baseline)).replace("\\", "")


def test_a_sound_new_term_passes_and_is_described(edition, first, term):
    new = edition(add=term(900, "hilar sensory neuron", "sensory neuron", "part_of: organ"))

    assert failures(new, first) == set()
    said = comment(new, first)
    assert "hilar sensory neuron (EX:900): new, under sensory neuron (" in said
    assert "with 'part of' some organ." in said
    assert "Inferred to be under organ cell (" in said


def test_a_new_term_under_a_wrong_parent_fails_by_name(edition, first, term):
    new = edition(add=term(900, "hilar sensory neuron", "alveolar macrophage"))

    assert failures(new, first) == {("implausible_member", "hilar sensory neuron (EX:900)")}
    assert "under sensory neuron (" in comment(new, first)
    assert failures(new, new) == set()


def test_a_wrong_genus_fails_too(edition, first, term):
    definition = "intersection_of: alveolar macrophage", "intersection_of: organ"
    new = edition(add=term(900, "hilar sensory neuron", None, *definition))

    assert failures(new, first) == {("implausible_member", "hilar sensory neuron (EX:900)")}


def test_an_exception_or_a_decision_lets_it_stand(edition, first, term):
    new = edition(add=term(900, "hilar sensory neuron", "alveolar macrophage"))
    Path("no.tsv").write_text(
        "instance\tclass\tkind\tdecision\tnote\nEX:900\talveolar macrophage\tdoubtful\treject\t\n"
    )
    Path("own.toml").write_text(
        '[[exceptions]]\nrule = "doubtful_member"\ninstance = "EX:900"\nreason = "It eats."\n'
    )

    assert failures(new, first, decisions="no.tsv") == set()
    assert failures(new, first, config="own.toml") == set()


def test_terms_that_move_together_do_not_vouch_for_each_other(edition, first):
    names = [f"{place} sensory neuron" for place in ("apical", "basal", "dorsal", "medial")]

    failed = failures(edition(moves=dict.fromkeys(names, "alveolar macrophage")), first)

    assert {subject.partition(" (")[0] for _, subject in failed} >= set(names)


def test_a_second_parent_fails_only_if_it_is_of_another_kind(edition, term):
    more = "".join(term(1000 + n, f"type {n} keratinocyte", "keratinocyte") for n in range(300))
    old = ontoloki.load_results(edition(add=more))

    def rules(parent, number):
        stanza = term(900, "apical sensory neuron 2", "sensory neuron", f"is_a: {parent}")
        new = ontoloki.load_results(edition(add=more + stanza))
        link = {"instance": f"{OBO}EX_900", "class_": f"{OBO}EX_{number}"}
        new = replace(
            new,
            suspects=(Suspect(kind="doubtful", confidence=0.4, **link),),
            fit=new.fit | {f"{OBO}EX_11": (500,) * len(new.fit[f"{OBO}EX_11"])},
        )
        return [f.rule for f in ontoloki.check(new, baseline=old).findings if f.instance]

    assert rules("motor neuron", 12) == ["doubtful_member"]
    assert rules("dermal fibroblast", 31) == ["implausible_member"]


def test_a_move_says_what_follows_it(edition, first):
    said = comment(edition(moves={"sensory neuron": "motor neuron"}), first)

    assert "moved from neuron (EX:10) to motor neuron (" in said
    assert "It takes 12 descendants with it." in said


def test_a_definition_that_draws_in_other_terms_names_them(edition, first, term):
    defined = term(900, "organ neuron", None, "intersection_of: neuron", "intersection_of: organ")
    base = edition(add=term(901, "hilar neuron", "neuron", "part_of: organ"))
    new = edition(add=term(901, "hilar neuron", "neuron", "part_of: organ") + defined)

    said = comment(new, base)

    assert "organ neuron (EX:900): new; defined as neuron and ('part of' some organ)." in said
    assert "By inference it gains 1 direct subclass: hilar neuron (EX:901)." in said


def test_each_kind_of_edit_is_named(edition, term):
    old = edition(
        add=term(900, "hilar neuron", "neuron")
        + term(901, "polar neuron", "neuron")
        + term(902, "giant neuron", "neuron")
        + term(903, "dwarf neuron", "neuron", "part_of: organ")
        + term(904, "tufted neuron", "neuron")
    )
    new = edition(
        add=term(900, "hilus neuron", "neuron", 'synonym: "hilar neuron" EXACT []')
        + term(901, "obsolete polar neuron", None, "is_obsolete: true")
        + term(903, "dwarf neuron", "neuron")
        + term(994, "tufted neuron", "neuron")
    )

    said = comment(new, old)

    assert (
        "(EX:900): relabelled from “hilar neuron”; changed the “exact synonym” annotations." in said
    )
    assert "(EX:901): made obsolete." in said
    assert "giant neuron (EX:902): removed, and not made obsolete." in said
    assert "(EX:903): drops 'part of' some organ.\n  - No longer under organ cell (" in said
    assert "(EX:994): has a new identifier, in place of EX:904, with the same axioms." in said


def test_what_holds_for_many_terms_is_said_once(edition, term):
    def three(*tags):
        return edition(add="".join(term(900 + n, f"neuron {n}", "neuron", *tags) for n in range(3)))

    said = comment(three("relationship: part_of EX:77"), three())

    assert "- Each of 3: adds 'part of' some EX:77.\n  - neuron 0 (EX:900); neuron 1 (" in said
    assert said.count("no label for EX:77. Check for a mistyped identifier") == 1


def test_a_term_that_repeats_another_is_a_warning(edition, first, term):
    new = edition(add=term(900, "Neurons of the sensory", "neuron"))

    (found,) = (f for f in ontoloki.check(new, baseline=first).findings if "repeat" in f.rule)

    assert (found.level, found.subject) == ("WARN", "Neurons of the sensory (EX:900)")
    assert found.value.startswith("may repeat sensory neuron (")


def test_one_contradiction_is_one_error_and_only_when_new(edition, first, term):
    clash = term(900, "chimera", "neuron", "is_a: macrophage") + term(
        901, "cub", None, "is_a: EX:900"
    )
    new = edition(add=clash)

    assert ("newly_unsatisfiable", "chimera (EX:900)") in failures(new, first)
    assert ("newly_unsatisfiable", "cub (EX:901)") not in failures(new, first)
    assert "makes 1 other class unsatisfiable" in comment(new, first)
    assert failures(edition(add=clash + term(902, "hilar neuron", "neuron")), new) == set()


def test_a_second_term_with_the_same_definition_fails(edition, first, term):
    twin = term(900, "cell in an organ", None, "intersection_of: cell", "intersection_of: organ")

    assert "is now the same class as cell in an organ (EX:900)" in comment(edition(add=twin), first)


def test_a_baseline_of_the_first_release_raises_no_false_alarm(edition, first, term):
    faults = term(900, "chimera", "neuron", "is_a: macrophage")
    old = ontoloki.load_results(edition(add=faults))
    stated = {iri: old.stated_parents(iri) for iri in old.parents if old.stated_parents(iri)}
    old = replace(old, method=1, terms=None, fit={}, stated={}, unsatisfiable=(), parents=stated)
    sound, wrong = (term(901, "hilar sensory neuron", p) for p in ("neuron", "alveolar macrophage"))

    assert failures(edition(add=faults + sound), old) == set()
    assert failures(edition(add=faults + wrong), old) == {
        ("implausible_member", "hilar sensory neuron (EX:901)")
    }


def test_a_lead_about_an_untouched_term_is_not_put_down_to_the_change(edition, first, term):
    new = ontoloki.load_results(edition(add=term(900, "hilar neuron", "neuron")))
    lead = Suspect(instance=f"{OBO}EX_21", class_=f"{OBO}EX_30", kind="missing", confidence=0.6)

    outcome = ontoloki.check(replace(new, suspects=(lead,)), baseline=first, fail_on="WARN")

    assert outcome.passed
    assert (lead.instance, "not from this change") in [(f.instance, w) for f, w in outcome.excused]


def test_an_imported_branch_may_go_but_not_one_of_our_own(edition, first, term):
    tissues = term(800, "tissue", None) + "".join(
        term(801 + n, f"type {n} tissue", None, "is_a: EX:800", "part_of: organ") for n in range(9)
    )
    old = ontoloki.load_results(edition(add=tissues))
    imported = replace(old, terms=replace(old.terms, borrowed=tuple(old.branch(f"{OBO}EX_800"))))

    assert ("class_vanished", "tissue (EX:800)") in failures(first, old)
    assert "tissue (EX:800)" not in {subject for _, subject in failures(first, imported)}


def test_a_new_instance_of_a_wrong_class_fails_by_name(release, clean):
    wrong, right = (release(extra=f":pip a :{kind} ; :eats :foodBat .") for kind in ("Eel", "Bat"))

    assert failures(wrong, clean) == {("implausible_member", f"pip ({EX}pip)")}
    assert failures(right, clean) == set()


@pytest.mark.parametrize(
    "axiom", [":Bat owl:equivalentClass :Owl .", ":Animal rdfs:subClassOf :Bat ."]
)
def test_classes_with_different_members_may_not_become_one(release, clean, axiom):
    (merger,) = ontoloki.check(release(extra=axiom), baseline=clean).failures[:1]

    assert merger.rule == "newly_merged"
    assert f"bat ({EX}Bat)" in merger.subject + merger.value


def test_a_second_name_for_a_class_passes(release, clean):
    assert failures(release(extra=":Bat owl:equivalentClass :Aerial ."), clean) == set()


def test_a_change_of_namespace_passes(release, clean):
    def moved(text):
        return "@prefix : <https://example.com/zoo#> .\n" + text

    new = release(moved)

    assert failures(new, clean, fail_on="INFO") == set()
    assert "Instances changed: 120 with a new identifier." in comment(new, clean)


@pytest.mark.parametrize(
    "rehang",
    [
        lambda text: text.replace(":Animal", ":Beast"),
        lambda text: (
            text.replace(":Animal", ":Flier", 2).replace(":Animal", ":Crawler")
            + ":Flier rdfs:subClassOf :Animal . :Crawler rdfs:subClassOf :Animal ."
        ),
    ],
    ids=["parent renamed", "level inserted"],
)
def test_a_collapse_fails_whatever_became_of_the_parents(release, clean, rehang):
    def blur(text):
        for number, family in enumerate(("Bat", "Owl", "Eel", "Ant")):
            text = text.replace(f":food{family}", ":hay", 14 + number % 2).replace(
                f":food{family}", ":oats"
            )
        return rehang(text)

    assert ("ontology_score_dropped", "ontology") in failures(release(blur), clean)
    assert failures(release(rehang), clean) == set()


def test_the_loss_of_most_instances_fails_though_the_scores_hold(release, clean):
    assert failures(release(size=6), clean) == {("instances_lost", "ontology")}


@given(st.lists(st.integers(0, 999), min_size=1, max_size=30, unique=True))
def test_the_bar_rises_with_the_size_of_a_change(clean, positions):
    """Instance n is the n-th most doubtful of 1,000, so 2% of them may fail when alone."""
    names = tuple(f"i{n}" for n in range(1000))
    doubts = (
        Suspect(instance=name, class_="C", kind="doubtful", confidence=0.4 - n / 1e4)
        for n, name in enumerate(names[:100])
    )
    results = replace(
        ontoloki.load_results(clean),
        instances=names,
        asserted={"C": tuple(range(1000))},
        fit={"C": tuple(range(1000))},
        suspects=tuple(doubts),
    )
    claims = [(names[n], "C") for n in positions]

    together = Ranking(results, claims).implausible(claims)

    assert set(together) <= {(names[n], "C") for n in positions if n < 20 + len(positions)}
    assert bool(Ranking(results, claims[:1]).implausible(claims[:1])) == (positions[0] < 20)
    padded = [claims[0], *((names[n], "C") for n in range(500, 600))]
    assert not Ranking(results, padded).implausible(padded)
