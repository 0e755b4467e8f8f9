import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from ontoloki.gate.config import read_config
from ontoloki.gate.rules import RULES

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
STEPS = {step.get("name"): step for step in ACTION["runs"]["steps"]}
DOCS = (ROOT / "docs" / "ci.md").read_text("utf-8")


def example(language):
    return re.search(rf"```{language}\n(.*?)```", DOCS, re.DOTALL)[1]


def git(*words):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_steps_and_the_documented_workflow():
    # actionlint reads only an action's inputs and outputs, so its steps go in as a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    git("init")
    for path, text in {
        ".github/workflows/steps.yml": yaml.safe_dump(steps),
        ".github/workflows/documented.yml": example("yaml"),
        "tools/ontoloki/action.yml": (ROOT / "action.yml").read_text("utf-8"),
    }.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")

    linted = subprocess.run(["actionlint"], capture_output=True, text=True)

    assert (linted.returncode, linted.stdout) == (0, "")


def test_the_docs_list_every_rule_at_its_level_and_show_a_valid_config():
    Path("ontoloki.toml").write_text(example("toml"), encoding="utf-8")

    assert len(read_config().thresholds) == 3
    for name, rule in RULES.items():
        assert re.search(rf"^\| {rule.level} \|[^|]*`{name}`", DOCS, re.MULTILINE)


def test_the_action_fails_a_pull_request_that_spoils_a_class(tmp_path, clean, spoilt):
    Path("origin/src").mkdir(parents=True)
    Path("origin/src/ontoloki.toml").write_text('inputs = ["kb.ttl"]\n')
    git("init", "--initial-branch=main", "origin")
    for branch, results in (("main", clean), ("edit", spoilt)):
        git("-C", "origin", "checkout", "-B", branch)
        shutil.copy(results.parent.parent / "kb.ttl", "origin/src")
        git("-C", "origin", "add", ".")
        git("-C", "origin", "commit", "-m", branch)
    git("clone", "--depth=1", (tmp_path / "origin").as_uri(), "work")
    Path("ontoloki-venv").symlink_to(sys.prefix)
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }

    def step(name, **values):
        values["CONFIG"] = "src/ontoloki.toml"
        assert values.keys() == STEPS[name]["env"].keys()
        command = ["bash", "-eo", "pipefail", "-c", STEPS[name]["run"]]
        return subprocess.run(command, cwd="work", env=os.environ | runner | values).returncode

    assert step("Evaluate", NUMBA_CACHE_DIR="") == 0
    assert step("Evaluate the base", BASE_REF="main", NUMBA_CACHE_DIR="") == 0
    outputs = dict(line.split("=", 1) for line in Path("output").read_text().splitlines())
    assert step("Check", FOLDER=outputs["folder"], BASELINE=outputs["results"], FAIL_ON="") == 1
    assert "- bat " in Path("summary").read_text("utf-8")
    assert "- bat0 " in Path("summary").read_text("utf-8")
    assert Path(outputs["folder"], "junit.xml").exists()


@pytest.mark.skipif(not shutil.which("make"), reason="make is not on PATH")
def test_the_odk_recipe_fails_once_a_baseline_is_undercut(clean, spoilt):
    Path("Makefile").write_text("REPORTDIR = reports\nSRC = kb.ttl\n" + example("make"))
    Path("ontoloki.toml").write_text('inputs = ["kb.ttl"]\n')

    def make(target):
        program = f"ONTOLOKI={sys.executable} -m ontoloki"
        return subprocess.run(["make", target, program], capture_output=True, text=True)

    shutil.copy(clean.parent.parent / "kb.ttl", ".")
    assert make("ontoloki_baseline").returncode == 0
    shutil.copy(spoilt.parent.parent / "kb.ttl", ".")
    result = make("test")

    assert result.returncode != 0
    assert "ontoloki check failed" in result.stdout
    assert Path("reports/ontoloki/check.tsv").exists()
