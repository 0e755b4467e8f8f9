import gzip
import json
import shutil
from pathlib import Path

import pytest

import ontoloki
from ontoloki.results.details import DETAILS_VERSION, details_of
from ontoloki.results.document import FORMAT_VERSION

STORED = sorted(Path(__file__).parents[2].glob("fixtures/results-format-*.json"))
DETAILED = sorted(STORED[0].parent.glob("details-format-*"))


def holds_all_of(new, old):
    """A later release may add keys, but may not lose or change anything."""
    if isinstance(old, dict):
        return all(key in new and holds_all_of(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds_all_of, new, old))
    return new == old


def test_every_format_version_has_a_stored_file():
    versions = [json.loads(path.read_bytes())["format_version"] for path in STORED]
    assert versions == list(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_a_stored_result_opens_whole(path):
    results = ontoloki.load_results(path)

    assert holds_all_of(json.loads(results.to_json()), json.loads(path.read_bytes()))
    assert results.suspects
    assert ontoloki.check(results, baseline=path).passed


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"format_version": 99}', "upgrade ontoloki"),
        (STORED[0].read_bytes()[:2000], "not a results.json"),
        (b"<html>", "not a results.json"),
    ],
    ids=["newer", "truncated", "not JSON"],
)
def test_a_file_that_cannot_be_read_is_refused(run, tmp_path, content, cause):
    (tmp_path / "results.json").write_bytes(content)
    refused = run("check", tmp_path)
    assert refused.exit_code == 2
    assert cause in refused.output


def test_every_version_of_the_details_still_explains():
    assert [folder.name[-1] for folder in DETAILED] == list(map(str, range(1, DETAILS_VERSION + 1)))
    for folder in DETAILED:
        stored = json.loads(gzip.decompress((folder / "details.json.gz").read_bytes()))
        details = details_of(ontoloki.load_results(folder))

        assert holds_all_of(json.loads(gzip.decompress(details.packed)), stored)
        assert ("has call", "click") in ontoloki.explain(folder, "bat0").facts


def test_details_of_a_later_format_are_refused(run, tmp_path):
    shutil.copy(DETAILED[0] / "results.json", tmp_path)
    (tmp_path / "details.json.gz").write_bytes(gzip.compress(b'{"format_version": 99}'))

    refused = run("explain", tmp_path, "bat0")

    assert refused.exit_code == 2
    assert "upgrade ontoloki" in refused.output


def test_a_report_stands_for_its_results_and_a_baseline_does_not(run):
    results = ontoloki.load_results(DETAILED[0] / "report.html")
    refused = run("diff", STORED[0].with_name("baseline-format-1.jsonl"), STORED[0])

    assert ("bat" in results, "cow" in results) == (True, False)
    assert tuple(results) == results.classes
    assert refused.exit_code == 2
    assert "serves only `check`" in refused.output
