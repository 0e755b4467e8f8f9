import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import ontoloki
from ontoloki.releases.turnover import Turnover, turnovers
from tests.snippets import EX


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines(), delimiter="\t"))


def kinds(old, new):
    return {
        change.iri.removeprefix(EX): (change.kind, change.successor)
        for change in ontoloki.diff(old, new).changes
    }


def test_nothing_changed(run, clean):
    assert run("diff", clean, clean).output.startswith("No class changed.")


def test_worse_one_way_is_better_the_other(clean, spoilt):
    assert kinds(clean, spoilt)["Bat"] == ("worse", None)
    assert kinds(spoilt, clean)["Bat"] == ("better", None)


def test_the_table_lists_the_members_behind_a_change(clean, spoilt):
    ontoloki.diff(clean, spoilt, out="d.tsv")

    bat = next(row for row in rows_of("d.tsv") if row["label"] == "bat")
    assert (bat["old_members"], bat["new_members"], bat["gained"]) == ("30", "20", "0")
    assert bat["members_lost"].split("|") == [f"{EX}bat{number}" for number in range(10)]


def test_each_fate_of_a_class(release):
    old = release(extra=":Dodo rdfs:subClassOf :Animal . :Moa rdfs:subClassOf :Animal .")

    def edit(text):
        lines = text.replace(":Eel ", ":Anguilla ").splitlines()
        return "\n".join(line for line in lines if not line.startswith(":Ant rdfs"))

    new = release(
        edit,
        moved={f"ant{number}": "Owl" for number in range(30)},
        extra=""":Dodo a owl:Class ; owl:deprecated true . :Ant a owl:Class ; owl:deprecated true ;
            <http://purl.obolibrary.org/obo/IAO_0100001> :Owl .""",
    )

    assert kinds(old, new) == {
        "Ant": ("merged", EX + "Owl"),
        "Dodo": ("made obsolete", None),
        "Moa": ("removed", None),
        "Eel": ("renamed", EX + "Anguilla"),
        "Anguilla": ("added", None),
        "Owl": ("within noise", None),
    }


def test_a_small_edit_is_shown_though_it_is_within_noise(run, clean, slipped):
    output = run("diff", clean, slipped).output

    assert "0 got worse" in output
    assert f"lost 2: bat0 ({EX}bat0), bat1 ({EX}bat1)" in output


def test_a_changed_rule_is_shown(run, release, clean):
    output = run("diff", clean, release(lambda text: text.replace("foodBat", "moth"))).output

    assert "rule drops: eats value foodBat" in output
    assert "rule adds: eats value moth" in output


@st.composite
def hierarchies(draw):
    parents = {
        f"C{n}": tuple(draw(st.sets(st.sampled_from([f"C{m}" for m in range(n)]), max_size=2)))
        for n in range(1, 6)
    }
    instances = tuple(draw(st.permutations("abcdefgh")))
    asserted = {f"C{n}": tuple(draw(st.sets(st.integers(0, 7), max_size=3))) for n in range(6)}
    return {"parents": parents, "instances": instances, "asserted": asserted}


@given(hierarchies(), hierarchies())
def test_turnover_is_the_difference_of_the_member_sets(clean, before, after):
    old, new = (replace(ontoloki.load_results(clean), **one) for one in (before, after))

    found = turnovers(old, new)

    for iri in before["asserted"]:
        turnover = found.get(iri, Turnover())
        assert {*turnover.gained, *turnover.arrived} == new.members_of(iri) - old.members_of(iri)
        assert {*turnover.lost, *turnover.departed} == old.members_of(iri) - new.members_of(iri)


def test_a_trend_follows_a_class_as_it_firms_up(run, release, clean, spoilt):
    small = release(dropped=[f"bat{number}" for number in range(27)])
    names = [word for name in ("2019", "2020", "2021") for word in ("--name", name)]

    result = run("trend", small, spoilt, clean, *names, "--class", "bat", "--out", "t.tsv")

    bat = [row for row in rows_of("t.tsv") if row["iri"] == EX + "Bat"]
    assert [(row["release"], row["members"]) for row in bat] == [
        *(("2019", "3"), ("2020", "20"), ("2021", "30"))
    ]
    assert [row["score"] for row in bat[::2]] == ["", "1.0"]
    assert "none (3)" in result.output


def test_like_for_like_leaves_out_classes_that_a_release_did_not_score(release, spoilt):
    small = release(dropped=[f"bat{number}" for number in range(27)])
    others = [ontoloki.load_results(spoilt)[name].score for name in ("owl", "eel", "ant")]

    assert ontoloki.trend(small, spoilt).like_for_like == pytest.approx([1, sum(others) / 3])


def test_releases_are_named_by_what_differs_in_their_paths(clean):
    for path in (Path("r/v1/results.json"), Path("r/v2.json")):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(clean.read_bytes())

    assert ontoloki.trend("r/v1", "r/v2.json").releases == ("v1", "v2")
