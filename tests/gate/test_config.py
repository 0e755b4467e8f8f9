import shutil
from pathlib import Path

import pytest

import ontoloki
from ontoloki.gate.config import read_config


def configure(text):
    Path("ontoloki.toml").write_text(text, encoding="utf-8")


def test_ci_runs_with_no_arguments(run, clean, spoilt):
    shutil.copy(spoilt.parent.parent / "kb.ttl", "zoo.ttl")
    shutil.copy(clean, "last.json")
    configure('inputs = ["zoo.ttl"]\nout = "reports"\n[check]\nbaseline = "last.json"\n')

    assert run("evaluate").exit_code == 0
    assert run("check").exit_code == 1
    assert run("check", "--baseline", "reports").exit_code == 0


def test_results_from_before_an_edit_do_not_pass(run, clean, spoilt):
    shutil.copy(clean.parent.parent / "kb.ttl", "kb.ttl")
    configure(f"inputs = ['kb.ttl']\nout = '{clean}'\n[check]\nbaseline = '{clean}'\n")
    assert run("check").exit_code == 0

    shutil.copy(spoilt.parent.parent / "kb.ttl", "kb.ttl")
    stale = run("check")

    assert stale.exit_code == 2
    assert "kb.ttl: has changed since it was evaluated" in stale.output
    assert "After an edit, evaluate again" in run("check", clean).output


def test_a_check_with_no_baseline_says_that_it_reviewed_nothing(run, clean):
    assert "no change was reviewed" in run("check", clean).output


def test_paths_start_at_the_file():
    Path("src").mkdir()
    Path("src/o.toml").write_text('inputs = "a.obo"\n[settings]\nmin_members = 9\n')

    config = read_config("src/o.toml")

    assert config.inputs == (Path("src/a.obo"),)
    assert config.settings == {"min_members": 9}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('imputs = ["a"]', "line 1: unknown key 'imputs'; did you mean 'inputs'?"),
        ("[settings]\nmin-members = 3", "line 2: unknown key 'min-members'; did you mean 'min_m"),
        ("min_members = 3", "'min_members' belongs under [settings]"),
        ('[settings]\nseed = 1\nout = "x"', "'out' belongs at the top"),
        ("[[threshold]]\nmin_score = 1", "did you mean 'thresholds'?"),
        ("[[thresholds]]\nmin_scor = 1", "did you mean 'min_score'?"),
        ("[[thresholds]]\nmin_score = 80", "<= 1.0"),
        ('[[exceptions]]\nrule = "no_pattern"', "`reason`"),
        ('[[exceptions]]\nrule = "no_pattern"\nreason = " "', "needs a reason"),
        ('[[exceptions]]\nrule = "no_patern"\nreason = "x"', "did you mean 'no_pattern'?"),
        ("[settings]\nfolds = 1", "folds"),
        ('[check]\nfail_on = "FATAL"', "choose from ERROR"),
        ("inputs = [", "ontoloki.toml"),
    ],
)
def test_a_slip_is_named(run, clean, text, message):
    configure(text)

    result = run("check", clean)

    assert result.exit_code == 2
    assert message in result.output


@pytest.mark.parametrize(
    ("threshold", "passes"),
    [
        ("min_score = 0.5", True),
        ("min_score = 0.99", False),
        ('class = "bat"\nmin_score = 0.5', True),
        ('class = "bat"\nmin_score = 0.9', False),
        ('branch = "Animal"\nmin_score = 0.5', True),
        ('branch = "Animal"\nmin_score = 0.99', False),
        ('class = "Animal"\nmin_score = 0.1', False),
    ],
)
def test_thresholds(spoilt, threshold, passes):
    configure(f"[[thresholds]]\n{threshold}")

    assert ontoloki.check(spoilt).passed is passes


def test_a_threshold_on_an_unknown_class_cannot_pass(run, clean):
    configure('[[thresholds]]\nclass = "animall"\nmin_score = 0.5')

    assert run("check", clean).exit_code == 2


def test_an_exception_excuses_one_finding_and_a_stale_one_is_reported(slipped):
    configure("""
        [[exceptions]]
        rule = "doubtful_member"
        class = "owl"
        instance = "bat0"
        reason = "Raised by owls."
        [[exceptions]]
        rule = "no_pattern"
        class = "dodo"
        reason = "Long gone."
    """)

    outcome = ontoloki.check(slipped, fail_on="WARN", out="c.tsv")

    doubtful = {found.instance for found in outcome.failures if found.rule == "doubtful_member"}
    assert doubtful == {"http://example.org/bat1"}
    assert [f.subject for f in outcome.findings if f.rule == "unused_exception"] == ["dodo"]
    assert "(accepted: Raised by owls.)" in Path("c.tsv").read_text("utf-8")
