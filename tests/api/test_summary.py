"""What `evaluate` prints."""

from pathlib import Path

from msgspec.structs import replace

import ontoloki
from ontoloki.cli.summary import summary_text
from ontoloki.gate.findings import findings_of
from ontoloki.results.records import Caveat
from ontoloki.results.terms import Terms


def test_an_imported_class_is_neither_shown_off_nor_warned_of(annotated):
    results = ontoloki.load_results(annotated)
    caveats = (Caveat(kind="definition_differs", message="They differ."),)
    results = replace(
        results,
        classes=tuple(replace(result, caveats=caveats) for result in results.scored),
        terms=Terms(borrowed=(results["cutting"].iri,)),
    )

    text = summary_text(results, Path("out"))

    assert "gluing (GO:3)" in text
    assert "cutting (GO:2)" not in text
    assert [f.subject for f in findings_of(results) if f.level == "WARN"] == ["gluing (GO:3)"]


def test_annotations_with_no_facts_get_advice(run, annotated, tmp_path):
    done = run("evaluate", *annotated.parent.glob("go.*"), "--out", tmp_path, "--jobs", 1)

    assert "Add a table of facts about the instances, or give --annotation-features" in done.output
