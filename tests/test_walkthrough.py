"""The commands of docs/walkthrough.md run as printed, and print what the page shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGE = (ROOT / "docs" / "walkthrough.md").read_text("utf-8")
AFTER_INSTALLING = PAGE[PAGE.index("## 2. ") :]
INSTALLED = """
python() { "$PYTHON" "$@"; }
ontoloki() { python -m ontoloki "$@"; }
"""
NEXT_BLOCK = "--- next block ---"

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")


def steps(page):
    """Each block of commands, with the lines of output that the page shows for it."""
    found = []
    for language, body in re.findall(r"^```(sh|text)\n(.*?)^```", page, re.M | re.S):
        if language == "sh":
            found.append((body, []))
        else:
            found[-1][1].extend(line.strip(" …") for line in body.splitlines() if line)
    return found


def without_estimates(text):
    """Confidences and percentiles may move by a point with the processor's rounding."""
    return re.sub(r"\d+%|percentile \d+", "#", text)


def absent(lines, output):
    return [line for line in lines if without_estimates(line) not in without_estimates(output)]


@pytest.fixture(scope="module")
def outputs(tmp_path_factory, phosphatases):
    clone = tmp_path_factory.mktemp("clone")
    (clone / "fixtures").mkdir()
    shutil.copy(phosphatases, clone / "fixtures")
    script = f"echo '{NEXT_BLOCK}'\n".join(commands for commands, _ in steps(AFTER_INSTALLING))
    # On GitHub Actions, the planted mistake would reach the real job's summary.
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("GITHUB_")}
    run = subprocess.run(
        ["bash", "-e", "-c", INSTALLED + script],
        cwd=clone,
        env=inherited | {"PYTHON": sys.executable, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout.split(NEXT_BLOCK)


def test_each_step_prints_what_the_page_shows(outputs):
    shown = [lines for _, lines in steps(AFTER_INSTALLING)]

    assert any(shown)
    for lines, output in zip(shown, outputs, strict=True):
        assert absent(lines, output) == [], output


def test_an_applied_fix_is_not_suggested_again(outputs):
    after_the_fix = next(output for output in outputs if "check passed" in output)

    assert "% CTDSPL2 " in outputs[0]
    assert "% CTDSPL2 " not in after_the_fix


def test_the_readme_shows_what_the_demo_prints(outputs):
    shown = next(lines for _, lines in steps((ROOT / "README.md").read_text("utf-8")) if lines)

    assert absent(shown, outputs[0]) == []
