"""Status 1 is for a failed check alone."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = [sys.executable, "-m", "ontoloki"]
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and devices")


def ran(*words, stdout=subprocess.PIPE, program=PROGRAM, **variables):
    command, env = [*program, *map(str, words)], os.environ | variables
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=env)


def test_a_label_that_the_pipe_cannot_encode_is_escaped(release, clean):
    new = release(lambda text: text.replace('"bat"', '"\u03b2 bat"'))

    done = ran("check", new, "--baseline", clean, PYTHONIOENCODING="cp1252")

    assert done.returncode == 0
    assert rb"\u03b2 bat" in done.stdout


@on_posix
def test_a_reader_that_has_gone_does_not_change_the_verdict(clean, spoilt):
    reading, writing = os.pipe()
    os.close(reading)
    jobs = (
        ("check", clean),
        ("check", spoilt, "--baseline", clean),
        ("diff", clean, spoilt),
        ("-h",),
    )

    done = [ran(*words, stdout=writing) for words in jobs]

    os.close(writing)
    assert [(one.returncode, one.stderr) for one in done] == [(n, b"") for n in (0, 1, 141, 141)]


@on_posix
def test_a_closed_standard_output_does_not_change_the_verdict(clean):
    done = ran("check", clean, program=["sh", "-c", '"$@" >&-', "sh", *PROGRAM])

    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_no_failed_check(clean):
    with Path("/dev/full").open("wb") as full:
        done = ran("check", clean, stdout=full)

    assert done.returncode == 2
    assert b"No space left" in done.stderr
    assert b"Traceback" not in done.stderr


def test_a_fault_of_our_own_is_no_failed_check(clean):
    broken = "import ontoloki.api.check as c, ontoloki.cli; c.judge = None; ontoloki.cli.main()"

    done = ran("check", clean, program=[sys.executable, "-c", broken], GITHUB_STEP_SUMMARY="job")

    assert done.returncode == 2
    assert b"Traceback" in done.stderr
    assert "a fault in ontoloki" in Path("job").read_text("utf-8")


@pytest.mark.parametrize("verb", ["check", "evaluate"])
def test_the_reason_reaches_the_job_summary(run, monkeypatch, verb):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "job")

    assert run(verb, "absent.json").exit_code == 2
    assert Path("job").read_text("utf-8").startswith("## ontoloki could not run\n\nabsent.json: ")
