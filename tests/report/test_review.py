"""Deciding in the report, and taking the decisions home."""

import csv

import pytest

from ontoloki.results.decisions import Review, read_decisions

expect = pytest.importorskip("playwright.sync_api").expect


def download(page, name, folder):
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
    path = download(page, "Download decisions", tmp_path)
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

    rows = rows_of(download(page, "Download decisions", tmp_path))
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
