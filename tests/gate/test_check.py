import csv
import random
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import ontoloki
from benchmarks.gate import Release, caught, false_alarm

BAT = "http://example.org/Bat"


def failed(results, **options):
    return {(found.rule, found.class_) for found in ontoloki.check(results, **options).failures}


def bats(count):
    return [f"bat{number}" for number in range(count)]


def test_statistical_findings_warn_but_do_not_fail(run, slipped):
    assert run("check", slipped).exit_code == 0
    strict = run("check", slipped, "--fail-on", "warn")
    assert strict.exit_code == 1
    assert "WARN doubtful_member: 2" in strict.output


def test_a_regression_names_the_class_and_the_members(run, clean, spoilt):
    result = run("check", spoilt, "--baseline", clean)

    assert result.exit_code == 1
    assert "bat (http://example.org/Bat)" in result.output
    assert "30 → 20 members" in result.output
    assert "lost 10: bat0" in result.output
    assert run("check", spoilt, "--baseline", clean, "--fail-on", "none").exit_code == 0


def test_mending_and_standing_still_pass_at_any_level(clean, spoilt):
    assert failed(clean, baseline=spoilt, fail_on="INFO") == set()
    assert failed(spoilt, baseline=spoilt, fail_on="INFO", min_score=0.99) == set()


def test_old_warnings_do_not_fail(clean, slipped):
    assert failed(slipped, baseline=clean, fail_on="WARN")
    assert not failed(slipped, baseline=slipped, fail_on="WARN")


def test_a_drop_caused_by_changed_facts_fails(release, clean):
    def refeed(text):
        return text.replace(":foodBat", ":foodOwl", 18)

    assert failed(release(refeed), baseline=clean) >= {("score_dropped", BAT)}


def test_splitting_a_class_along_its_facts_passes(release):
    def two_diets(text):
        return text.replace(":foodBat", ":fruit", 12)

    moved = dict.fromkeys(bats(12), "FruitBat")
    split = release(two_diets, moved=moved, extra=":FruitBat rdfs:subClassOf :Animal .")

    assert failed(split, baseline=release(two_diets)) == set()


def test_members_scattered_beyond_the_context_fail_though_the_score_holds(release):
    plants = " ".join(f":Tree{n} rdfs:subClassOf :Plant . :tree{n} a :Tree{n} ." for n in range(9))
    new = release(moved={f"bat{n}": f"Tree{n}" for n in range(9)}, extra=plants)

    assert ontoloki.load_results(new)["bat"].score == 1
    assert ("members_misplaced", BAT) in failed(new, baseline=release(extra=plants))


def test_a_little_damage_everywhere_fails_the_ontology():
    for name, share in (("old", 0), ("new", 0.1)):
        ontoloki.synth(out=name, scrambled=share)
        ontoloki.evaluate(f"{name}/kb.ttl", out=name)

    assert ("ontology_score_dropped", None) in failed("new", baseline="old")


def test_a_class_that_lost_its_members_fails(release, clean):
    assert failed(release(dropped=bats(28)), baseline=clean) == {("members_lost", BAT)}


def test_slipping_one_member_under_the_minimum_only_warns(release):
    outcome = ontoloki.check(release(dropped=bats(26)), baseline=release(dropped=bats(25)))

    assert outcome.passed
    assert [found.rule for found in outcome.findings] == ["no_longer_scored"]


@pytest.mark.parametrize(
    ("extra", "expected"),
    [("", {("class_vanished", BAT)}), (":Bat a owl:Class ; owl:deprecated true .", set())],
)
def test_a_class_may_go_only_by_being_made_obsolete(release, clean, extra, expected):
    gone = release(lambda text: text.partition("\n")[2], dropped=bats(30), extra=extra)

    assert failed(gone, baseline=clean) == expected


def test_a_class_that_left_the_chosen_branch_has_not_vanished(release):
    def rehang(text):
        return text.replace(":Bat rdfs:subClassOf :Animal", ":Bat rdfs:subClassOf :Club")

    scope = {"root": "Animal"}

    assert failed(release(rehang, scope), baseline=release(settings=scope)) == set()


def test_different_settings_are_refused_by_name(run, release, clean):
    other = release(settings={"min_members": 7})

    for words in (("check", other, "--baseline", clean), ("diff", clean, other)):
        result = run(*words)
        assert result.exit_code == 2
        assert "min_members is 5 in the " in result.output
        assert "but 7" in result.output
    assert run("trend", clean, other).exit_code == 2


def test_settings_that_cannot_change_a_score_are_no_obstacle(release, clean):
    same = release(settings={"instances": "individuals", "learner": ["rules", "oner"]})

    assert failed(same, baseline=clean) == set()


def test_a_failed_check_still_writes_every_format(run, clean, spoilt, monkeypatch):
    Path("summary").write_text("earlier\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    outs = ("--out", "c.tsv", "--out", "c.xml", "--out", "c.md")

    result = run("check", spoilt, "--baseline", clean, *outs)

    header, *rows = csv.reader(Path("c.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    errors = [row[2] for row in rows if row[0] == "ERROR"]
    assert header == ["Level", "Rule Name", "Subject", "Property", "Value"]
    assert "bat (http://example.org/Bat)" in errors
    suite = ElementTree.parse("c.xml").find("testsuite")
    assert [case.get("name") for case in suite.findall("testcase[failure]")] == errors
    assert suite.get("failures") == str(len(errors))
    assert Path("c.md").read_text("utf-8").startswith("## ontoloki check failed")
    assert Path("summary").read_bytes() == b"earlier\n" + Path("c.md").read_bytes()
    assert result.output.count("\n::error ") == min(10, len(errors))  # GitHub shows no more.


def test_an_unknown_format_writes_nothing(run, clean):
    result = run("check", clean, "--out", "c.tsv", "--out", "c.pdf")

    assert result.exit_code == 2
    assert not Path("c.tsv").exists()


def test_a_profile_sets_levels_and_leaves_out_rules(clean, slipped):
    Path("profile.txt").write_bytes(b"\xef\xbb\xbf# ours\r\n\r\nerror\tdoubtful_member\r\n")

    found = failed(slipped, baseline=clean, min_score=1, profile="profile.txt")

    assert {rule for rule, _ in found} == {"doubtful_member"}


def test_a_misspelt_rule_in_a_profile_is_an_error(run, clean):
    Path("profile.txt").write_text("WARN\tno_pattern\nERROR\tscore_droped\n")

    result = run("check", clean, "--profile", "profile.txt")

    assert result.exit_code == 2
    assert "line 2: no rule named 'score_droped'; did you mean 'score_dropped'?" in result.output


@pytest.mark.parametrize("seed", range(4))
def test_growth_passes_and_scrambling_is_caught(tmp_path, seed):
    release, rng = Release.control(tmp_path, seed, instances=625), random.Random(seed)

    assert not false_alarm(release, rng)
    assert caught(release, rng, swap=seed % 2 == 0) == ("consistent", True)


@pytest.mark.parametrize("verb", ["check", "diff", "trend", "--help"])
def test_reading_results_loads_no_numeric_library(clean, spoilt, verb):
    words = [verb, spoilt, *(["--baseline"] if verb == "check" else []), clean]
    command = [sys.executable, "-X", "importtime", "-m", "ontoloki", *words]

    lines = subprocess.run(command, capture_output=True, text=True).stderr.splitlines()

    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "click" in imported
    assert imported.isdisjoint({"numpy", "pandas", "sklearn", "jinja2"})
