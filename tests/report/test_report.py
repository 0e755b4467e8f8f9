"""The pages in a real browser. Every test also fails on a console error or a second request."""

import pytest
from msgspec.structs import replace

import ontoloki
from ontoloki.gate.findings import findings_of
from ontoloki.report.page import report_html
from ontoloki.results.records import Caveat, Support

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

MARKUP = '</script><img src=x onerror="alert(1)"><!-- {{7*7}} {a|b}'
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def results(phosphatases):
    return ontoloki.evaluate(phosphatases, learner=["rules", "oner"])


@pytest.fixture(scope="module")
def report(results):
    return report_html(results, findings_of(results))


def listed(page):
    return page.locator("#class-table tbody a.term").all_inner_texts()


def test_the_first_screen_gives_the_verdict_and_what_to_fix(visit, report, results):
    page = visit(report)

    expect(page.locator("h1")).to_contain_text(f"of {len(results.scored)} scored classes")
    expect(page.locator(".figures")).to_contain_text(f"{results.summary.score:.2f}")
    for part in (".figures", "#spread:has(canvas)", "#first li >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_search_by_label_curie_and_iri(visit, report):
    page = visit(report)

    for text in ("Alkaline  phos", "go:0004035", "http://purl.obolibrary.org/obo/GO_0004035"):
        page.fill("#search", text)
        assert listed(page)[0] == "alkaline phosphatase activity"
    page.fill("#search", "no such class")
    expect(page.locator("#class-table")).to_have_text("No class matches.")


def test_sort(visit, report, results):
    page = visit(report)
    best, worst = (pick(r.score for r in results.scored) for pick in (max, min))

    assert results[listed(page)[0]].score == best
    page.get_by_role("button", name="Score").click()
    assert results[listed(page)[0]].score == worst
    page.get_by_role("button", name="Members").click()
    assert listed(page)[0] == "phosphatase activity"


def test_the_first_screen_counts_the_warnings(visit, report, results):
    warnings = sum(found.level != "INFO" for found in findings_of(results))

    assert f"({warnings} warning" in visit(report).locator("#first-list").inner_text()


def test_filter_by_verdict_and_by_branch(visit, report, results):
    page = visit(report)

    page.locator("#tally .v0").click()
    assert set(listed(page)) == {r.label for r in results.scored if r.verdict == "consistent"}

    page.locator("#icicle").get_by_role("link", name="phosphoprotein phosphatase").click()
    page.get_by_role("link", name="List this branch").click()
    page.get_by_role("button", name="Show more").first.click()
    branch = results.branch(results["GO:0004721"].iri)
    assert set(listed(page)) == {results.by_iri[iri].label for iri in branch}


def test_open_a_class_follow_a_link_and_come_back_by_keyboard(visit, report, results):
    page, wanted = visit(report), results["GO:0004725"]

    page.fill("#search", "GO:0004725")
    page.locator("#class-table a").first.focus()
    page.keyboard.press("Enter")

    expect(page.locator("#class h1")).to_be_focused()
    assert page.url.endswith("#class=GO:0004725")
    expect(page.locator("#class pre").first).to_have_text(wanted.rule)
    counts = wanted.held_out
    assert page.locator(".confusion tbody td").all_inner_texts() == [
        *(str(counts.members_matched), str(counts.members_missed)),
        *(str(counts.others_matched), str(counts.others_rejected)),
    ]
    context = results.by_iri[wanted.context].label
    page.locator("#class").get_by_role("link", name=context, exact=True).first.press("Enter")
    expect(page.locator("#class h1")).to_contain_text(context)
    page.go_back()
    page.go_back()
    expect(page.locator("#class-table a").first).to_be_focused()
    expect(page.locator("#search")).to_have_value("GO:0004725")


def test_a_shared_link_opens_its_class_and_the_axiom_can_be_copied(visit, report):
    page = visit(report, "#class=GO:0004725")

    page.get_by_role("button", name="Copy axiom").first.click()

    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert "SubClassOf" in copied or "EquivalentTo" in copied
    assert "'protein tyrosine phosphatase activity'" in copied


def test_the_views_fit_a_phone(visit, report, results):
    page = visit(report, width=360)

    views = page.evaluate("""() => [null, ...scored, ...classes.slice(0, 9)].map((item) => {
        history.replaceState(null, "", item ? linkTo(item) : "#");
        route();
        return [document.documentElement.scrollWidth, document.querySelector("main").innerText];
    })""")

    assert len(views) == len(results.scored) + 10
    for width, text in views:
        assert width == PHONE["width"], text
        assert not any(word in text for word in ("undefined", "NaN", "null", "[object"))


def test_optional_results_are_shown(visit, results):
    extended = replace(
        results["GO:0004725"],
        caveats=(Caveat(kind="definition_agrees", message="It agrees with its definition."),),
        support=Support(partners=40, in_class=30, expected=4.5, p_value=1e-9),
        similar=((results["GO:0004035"].iri, 0.61),),
    )
    classes = tuple(extended if r.iri == extended.iri else r for r in results.classes)
    fuller = replace(results, classes=classes)

    page = visit(report_html(fuller, findings_of(fuller)), "#class=GO:0004725")

    for text in ("agrees with its definition", "30 of 40 related", "alkaline phosphatase", "oner"):
        expect(page.locator("#class")).to_contain_text(text)
    page.get_by_role("link", name="Back to the overview").click()
    expect(page.locator("#levels canvas")).to_be_visible()


def test_markup_in_a_label_stays_text_in_the_report(visit, results):
    marked = replace(results, labels=dict.fromkeys([*results.labels, *results.instances], MARKUP))
    page = visit(report_html(marked, findings_of(marked)))

    assert set(listed(page)) == {MARKUP}
    page.locator("#class-table a").first.click()
    expect(page.locator("#class h1")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
