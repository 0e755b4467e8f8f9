"""Deciding in the report, and taking the decisions home."""

import csv

import pyoxigraph
import pytest

import ontoloki
from ontoloki.results.decisions import Review, read_decisions

expect = pytest.importorskip("playwright.sync_api").expect


def download(page, name, folder):
    if not page.locator("#downloads").is_visible():
        page.locator("#take summary").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_decisions_by_keyboard_survive_a_reload_and_are_read_back(visit, report, results, tmp_path):
    page, note = visit(report, "#review"), '=1+1 "größer" a r'

    page.keyboard.press("n")
    page.keyboard.type(note)
    for key in ("Enter", "a", "r", "a", "a", "u"):
        page.keyboard.press(key)
    page.reload()

    expect(page.locator("#progress")).to_contain_text("2 accepted, 1 rejected, and 0 likely")
    expect(page.locator("#case h2").first).to_contain_text("TIMM50")
    path = download(page, "as a table", tmp_path)
    assert [(row["kind"], row["decision"], row["note"]) for row in rows_of(path)] == [
        ("doubtful", "accept", "'" + note),
        ("missing", "reject", ""),
        ("definition", "accept", ""),
    ]
    review = Review(results, read_decisions(path))
    assert review.on(results.suspects[0]).note == note
    assert review.only_accepted().suspects == results.suspects[:1]
    assert review.only_accepted().proposals == results.proposals
    assert review.without_rejected().suspects == results.suspects[::2]


def test_deciding_by_mouse_in_a_class_view_shows_in_the_review(visit, report):
    page = visit(report, "#class=GO:0004725")
    suspect = page.locator("#term-view .leads > li:has-text('TNS2')")

    suspect.get_by_label("Note").fill("a pseudophosphatase")
    suspect.get_by_role("button", name="Reject").click()
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#first-list")).not_to_contain_text("TNS2")

    page.get_by_role("link", name="Review").first.click()
    page.get_by_label("Decision", exact=True).select_option("reject")
    expect(page.locator("#queue a")).to_contain_text(["TNS2"])
    expect(page.locator("#note")).to_have_value("a pseudophosphatase")
    page.get_by_role("button", name="Reject").click()
    expect(page.locator("#progress")).to_contain_text("0 rejected")


def test_a_later_report_keeps_quiet_and_its_download_loses_no_decision(
    visit, report_of, results, tmp_path
):
    earlier = tmp_path / "earlier.tsv"
    earlier.write_text(
        "instance\tclass\tkind\tdecision\tnote\n"
        "PTEN\tGO:0051717\tdoubtful\treject\tshown in vitro\n"
        "UniProtKB:GONE\tGO:0004725\tmissing\treject\tlong ago\n"
    )
    page = visit(report_of(results, earlier), "#review")

    expect(page.locator("#review-view")).not_to_contain_text("PTEN may")
    page.get_by_role("button", name="Accept").click()

    rows = rows_of(download(page, "as a table", tmp_path))
    assert [(row["instance_label"], row["decision"], row["note"]) for row in rows] == [
        ("PTEN", "reject", "shown in vitro"),
        ("TNS2", "accept", ""),
        ("", "reject", "long ago"),
    ]


def test_a_file_that_a_colleague_changed_outranks_the_browser(visit, report_of, results, tmp_path):
    visit(report_of(results), "#review").get_by_role("button", name="Accept").click()
    (theirs := tmp_path / "theirs.csv").write_text(
        "instance,class,kind,decision\nPTEN,GO:0051717,doubtful,reject\n"
    )

    page = visit(report_of(results, theirs), "#review&state=reject")

    expect(page.locator("#queue a")).to_contain_text(["PTEN"])


def applied(update, source):
    """The triples that an independent SPARQL engine removes and adds."""
    store = pyoxigraph.Store()
    store.load(path=source)
    before = set(store)
    store.update(update)
    return [
        {(quad.subject.value, quad.object.value) for quad in quads}
        for quads in (before - set(store), set(store) - before)
    ]


@pytest.mark.parametrize("moves", [True, False])
def test_accepted_edits_download_and_apply_as_the_export_does(
    visit, report, results, phosphatases, tmp_path, moves
):
    page, (pten, tns2, _) = visit(report, "#review"), results.suspects

    page.get_by_label("Add it to alkaline phosphatase activity").set_checked(moves)
    page.get_by_role("button", name="Accept").click()
    page.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Accept").click()

    edits = download(page, "2 edits as SPARQL", tmp_path).read_text()
    expect(page.locator("#downloads")).to_contain_text("robot query")
    removed, added = applied(edits, phosphatases)
    assert removed == {(pten.instance, pten.class_)}
    assert added == {(tns2.instance, tns2.class_), *[(pten.instance, pten.better_class)] * moves}
    decisions = download(page, "as a table", tmp_path)
    exported = ontoloki.export(results, "sparql-update", decisions=decisions)
    assert applied(exported.text, phosphatases) == [removed, added]


def test_a_link_and_a_definition_in_the_cell_ontology_are_accepted_and_exported(
    visit, data, tmp_path
):
    results = ontoloki.evaluate(*data.glob("obo/cl-2026/**/cl-edit.owl*"), out=tmp_path, jobs=1)
    page = visit(tmp_path / "report.html", "#review&kind=missing")
    link = next(s for s in results.suspects if s.kind == "missing" and not s.instead_of)

    expect(page.locator("#case")).to_contain_text("Parents")
    page.keyboard.press("a")
    page.get_by_label("Kind", exact=True).select_option("definition")
    page.get_by_role("button", name="Accept").click()

    names = ("as KGCL", "as a ROBOT template", "as SPARQL", "as a table")
    kgcl, template, update, decisions = (download(page, name, tmp_path) for name in names)
    child, parent = map(results.names.curie, (link.instance, link.class_))
    assert kgcl.read_text() == f"create edge {child} rdfs:subClassOf {parent}\n"
    assert kgcl.read_text() in ontoloki.export(results, "kgcl", decisions=decisions).text
    assert template.read_text() == ontoloki.export(results, "robot", decisions=decisions).text
    assert len(template.read_text().splitlines()) == 3
    (tmp_path / "empty.nt").touch()
    assert applied(update.read_text(), tmp_path / "empty.nt")[1] == {(link.instance, link.class_)}
