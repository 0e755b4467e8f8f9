"""The report's views, in a browser."""

import pytest
from msgspec.structs import replace
from scipy.sparse import csr_array

import ontoloki
from ontoloki.charts import shell
from ontoloki.gate.findings import findings_of
from ontoloki.report import gather, payload
from ontoloki.results.records import Caveat, Confusion, LevelScore, Support, Verdict

expect = pytest.importorskip("playwright.sync_api").expect


def listed(page):
    return page.locator("#class-table tbody a.term").all_inner_texts()


def card(page, heading):
    return page.locator(f"#term-view .card:has(> h2:has-text('{heading}'))").first


def edited(results, name, **changes):
    iri = results[name].iri
    classes = (replace(r, **changes) if r.iri == iri else r for r in results.classes)
    return replace(results, classes=tuple(classes))


def test_the_first_screen_gives_the_verdict_and_only_what_is_likely(visit, report, results):
    page = visit(report)

    expect(page.locator("#overview-view h1")).to_contain_text(
        f"of {len(results.scored)} scored classes"
    )
    expect(page.locator(".figures")).to_contain_text(f"{results.summary.score:.2f}")
    for part in (".figures", "#spread:has(canvas)", "#first li >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    first = page.locator("#first-list").inner_text()
    assert ("PTEN" in first, "TNS2" in first, "TIMM50" in first) == (True, True, False)
    assert f"({sum(found.level != 'INFO' for found in findings_of(results))} warning" in first


def test_the_first_thing_to_fix_shows_the_class_that_it_does_not_fit_and_its_rule(visit, report):
    page = visit(report)

    page.locator("#first-list a").first.click()

    expect(page.locator("#case .reasons")).to_contain_text("does not fit protein tyrosine/")
    expect(page.locator("#case .card:has-text('Its rule')").first).to_contain_text("has domain")
    page.locator("#case .reasons").get_by_role("link", name="protein tyrosine/").click()
    expect(card(page, "To review")).to_contain_text("PTEN")


def test_search_finds_anything_by_any_of_its_names(visit, report):
    page = visit(report, "#search=PTEN")
    alkaline = "alkaline phosphatase activity"

    for typed, label in {
        "pten": "PTEN",
        "P60484": "PTEN",
        "PTEN (UniProtKB:P60484)": "PTEN",
        "GO_0004035": alkaline,
        "http://purl.obolibrary.org/obo/GO_0004035": alkaline,
        f"'{alkaline}'": alkaline,
        "PF00245": "Alkaline phosphatase",
    }.items():
        page.get_by_label("Search everything").fill(typed)
        expect(page.locator("#hits a").first).to_have_text(label)
    page.keyboard.press("Enter")
    expect(card(page, "Mentioned by")).to_contain_text("ALPL")
    page.keyboard.press("/")
    page.keyboard.type("zzz")
    expect(page.locator("#hits")).to_contain_text("Nothing in this report")


def test_classes_and_findings_have_a_search_of_their_own(visit, report):
    page = visit(report, "#classes")

    for typed in ("Alkaline  phos", "go:0004035", "GO_0004035"):
        page.get_by_label("Search classes").fill(typed)
        assert listed(page)[0] == "alkaline phosphatase activity"
    page.get_by_label("Search classes").fill("PF01569")
    assert "phosphatidate phosphatase activity" in listed(page)
    page.get_by_label("Search classes").fill("no such class")
    expect(page.locator("#class-table")).to_have_text("No class matches.")
    page.get_by_role("link", name="Findings").click()
    page.get_by_label("Search findings").fill("Q63HR2")
    expect(page.locator("#finding-list > div > div > ol > li")).to_contain_text(["TNS2"])


def test_a_branch_its_sort_and_its_length_survive_back_forward_and_reload(visit, report, results):
    page = visit(report, "#hierarchy")
    branch = [results.by_iri[iri] for iri in results.branch(results["GO:0004721"].iri)]

    page.locator("#icicle").get_by_role("link", name="phosphoprotein phosphatase").click()
    page.get_by_role("link", name="List this branch").click()
    page.get_by_role("button", name="Score").click()
    page.get_by_role("button", name="Show all").click()

    assert page.url.endswith("#classes&branch=GO:0004721&sort=score")
    weakest_first = listed(page)
    assert sorted(weakest_first) == sorted(result.label for result in branch)
    assert results[weakest_first[0]].score == min(r.score for r in branch if r.score is not None)
    page.reload()
    assert listed(page) == weakest_first
    page.go_back()
    assert results[listed(page)[0]].score == max(r.score or 0 for r in branch)
    page.go_back()
    expect(page.locator("#trail a").last).to_have_text("phosphoprotein phosphatase activity")
    page.go_forward()
    page.go_forward()
    assert listed(page) == weakest_first


def test_filter_by_verdict(visit, report, results):
    page = visit(report)

    page.locator("#tally .consistent").click()

    expect(page.get_by_label("Verdict")).to_have_value("consistent")
    assert set(listed(page)) == {r.label for r in results.scored if r.verdict == "consistent"}


def test_open_a_class_follow_a_link_and_come_back_by_keyboard(visit, report, results):
    page, wanted = visit(report, "#classes"), results["GO:0004725"]

    page.get_by_label("Search classes").fill("GO:0004725")
    page.locator("#class-table tbody a").first.press("Enter")

    expect(page.locator("#term-view h1")).to_be_focused()
    assert page.url.endswith("#class=GO:0004725")
    expect(page.locator("#term-view pre").first).to_have_text(wanted.rule)
    counts = wanted.held_out
    assert page.locator(".confusion tbody td").all_inner_texts() == [
        *(str(counts.members_matched), str(counts.members_missed)),
        *(str(counts.others_matched), str(counts.others_rejected)),
    ]
    context = results.by_iri[wanted.context].label
    page.locator("#term-view").get_by_role("link", name=context, exact=True).first.press("Enter")
    expect(page.locator("#term-view h1")).to_contain_text(context)
    page.go_back()
    page.go_back()
    expect(page.locator("#class-table tbody a").first).to_be_focused()
    expect(page.get_by_label("Search classes")).to_have_value("GO:0004725")


def test_a_class_lists_all_its_members_and_exceptions_and_reload_keeps_the_place(
    visit, report, results
):
    page, wanted = visit(report, "#class=GO:0004725"), results["GO:0004725"]

    for heading, iris in {
        "Exceptions": [results.instances[at] for at in (*wanted.missed, *wanted.extra)],
        "Members:": results.members_of(wanted.iri),
    }.items():
        expect(card(page, "Members:")).to_be_visible()
        for button in card(page, heading).get_by_role("button", name="Show all").all():
            button.click()
        shown = card(page, heading).locator("a.term").all_inner_texts()
        assert sorted(shown) == sorted(map(results.names.label, iris)) != []
    last = card(page, "Members:").locator("a.term").last
    last.scroll_into_view_if_needed()
    page.reload()
    expect(last).to_be_in_viewport()


def test_a_proposed_definition_is_called_one_and_can_be_copied(visit, report):
    page = visit(report, "#class=GO:0008195")

    expect(card(page, "To review")).to_contain_text("Proposed definition")
    card(page, "To review").get_by_role("link", name="See the evidence").click()
    page.get_by_role("button", name="Copy axiom").click()

    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == (
        "'phosphatidate phosphatase activity' EquivalentTo 'phosphatase activity' and"
        " (BFO_0000050 some 'phosphoprotein phosphatase activity')"
    )


def test_a_class_shows_its_findings_and_good_news_is_no_warning(visit, report_of, results):
    fuller = edited(
        results,
        "GO:0004725",
        caveats=(Caveat(kind="definition_agrees", message="All is well."),),
        support=Support(partners=40, in_class=30, expected=4.5, p_value=1e-9),
    )
    page = visit(report_of(fuller), "#findings&kind=no_pattern")
    finding = page.locator("#finding-list .why").first.inner_text()

    page.locator("#finding-list a").first.click()
    expect(page.locator("#term-view")).to_contain_text(finding)

    page.get_by_role("link", name="Classes", exact=True).click()
    page.get_by_label("With a finding").select_option(label="Agrees with its definition (1)")
    page.locator("#class-table tbody a").click()
    expect(page.locator(".note.GOOD")).to_have_text("Agrees with its definition. All is well.")
    for text in ("30 of 40 related", "oner"):
        expect(page.locator("#term-view")).to_contain_text(text)


def test_rounding_claims_neither_perfection_nor_a_better_verdict(visit, report_of, results):
    counts = Confusion(
        members_matched=999, members_missed=1, others_matched=1, others_rejected=9**6
    )
    changes = {"held_out": counts, "score": 0.7996, "verdict": Verdict.PARTLY_CONSISTENT}
    page = visit(report_of(edited(results, "GO:0004725", **changes)), "#class=GO:0004725")

    figures = page.locator("#term-view .figures dt + dd").all_inner_texts()
    assert (figures[0], *figures[2:]) == ("0.799", ">99%", ">99%")
    expect(card(page, "How it was tested")).to_contain_text("It made 2 mistakes")
    assert "100%" not in page.locator("#term-view").inner_text()


def test_an_instance_shows_its_facts_classes_suspects_and_neighbours(visit, report_of, results):
    pten, tns2 = (results.instances.index(s.instance) for s in results.suspects[:2])
    near = csr_array(([0.75], ([pten], [tns2])), shape=(len(results.instances),) * 2)
    page = visit(report_of(results, neighbours=near), "#class=GO:0051717")

    card(page, "Members:").get_by_role("link", name="PTEN").click()

    link = page.locator("#term-view h1 a")
    expect(link).to_have_attribute("href", "http://purl.uniprot.org/uniprot/P60484")
    for text in ("C2 domain of PTEN", "phosphatidylinositol-3-phosphatase", "may not belong in"):
        expect(page.locator("#term-view")).to_contain_text(text)
    expect(page.locator("#term-view tr:has-text('TNS2')")).to_contain_text("0.75")
    expect(card(page, "To review").get_by_role("link", name="PS51182")).to_be_visible()
    card(page, "To review").get_by_role("link", name="MINPP1").click()
    expect(page.locator("#term-view h1")).to_contain_text("MINPP1")


def test_texts_and_evidence_codes_are_shown_and_texts_are_searched(visit, annotated):
    page = visit(annotated / "report.html", "#search=all cutting")

    page.locator("#hits a").first.click()
    expect(page.locator("#term-view")).to_contain_text("All cutting.")
    card(page, "Members:").get_by_role("link", name="GENE0").click()
    expect(page.locator("#term-view li:has-text('cutting') .tag").first).to_have_text("IDA, IEA")


def test_a_very_large_report_says_what_it_left_out(visit, report_of, results, monkeypatch):
    monkeypatch.setattr(shell, "MOST_PLAIN_BYTES", 1000)
    monkeypatch.setattr(gather, "MOST_BYTES", 20_000)
    monkeypatch.setattr(payload, "MOST_CLASSES", 50)
    monkeypatch.setattr(payload, "MOST_LEADS", 0)
    page = visit(report_of(results), "#term=UniProtKB:P60484")

    expect(page.locator("#term-view")).to_contain_text("C2 domain of PTEN")
    for text in ("facts, texts and classes of", "131 smallest classes", "1 least confident"):
        expect(page.locator("footer")).to_contain_text(text)
    page.evaluate("location.hash = 'class=GO:0016791'")
    expect(card(page, "Members:")).to_contain_text("has room for only")


def test_results_with_no_score_and_those_of_the_first_release_have_a_report(
    visit, report_of, results, phosphatases, kb_from_turtle
):
    unscored = tuple(replace(r, score=None, verdict=Verdict.NO_PROPERTIES) for r in results.classes)
    summary = replace(results.summary, score=None, classes_scored=0)
    page = visit(report_of(replace(results, classes=unscored, summary=summary, levels=())))
    expect(page.locator("#overview-view h1")).to_have_text("2 likely errors found")

    old = ontoloki.load_results(phosphatases.with_name("results-format-1.json"))
    page = visit(report_of(old, kb=kb_from_turtle(":a a :A .")), "#classes")
    assert set(listed(page)) <= {result.label for result in old.classes} and listed(page)


def test_the_views_fit_a_phone(visit, report):
    page = visit(report, width=360, scheme="dark")

    views = page.evaluate("""async () => {
        await detailsLoaded;
        const items = [...scored, ...classes.slice(0, 5), ...terms.slice(-5)];
        const tabs = [...document.querySelectorAll("header a")].map((link) => link.hash);
        const hashes = [...tabs, "#search=a", ...claims.map(reviewLink), ...items.map(linkTo)];
        return hashes.map((hash) => {
            history.replaceState(null, "", hash);
            redraw();
            return [document.documentElement.scrollWidth, document.querySelector("main").innerText];
        });
    }""")

    assert len({text for _, text in views}) > 40
    for width, text in views:
        assert width == 360, text
        assert not any(word in text for word in ("undefined", "NaN", "null", "[object", "false"))


def test_markup_in_a_label_stays_text(visit, report_of, results, markup):
    marked = replace(results, labels=dict.fromkeys([*results.labels, *results.instances], markup))
    page = visit(report_of(marked), "#classes")

    assert set(listed(page)) == {markup}
    page.locator("#class-table tbody a").first.click()
    expect(page.locator("#term-view h1")).to_contain_text(markup)
    page.get_by_role("link", name="Review").first.click()
    expect(page.locator("#case h2").first).to_contain_text(markup)
    assert page.locator("img").count() == 0


def test_the_chart_of_levels_ends_where_few_classes_are_left(visit, report_of, results):
    counts = (600, 40, 6, 2, 2)
    levels = [LevelScore(level=n, classes_scored=c, score=0.5) for n, c in enumerate(counts)]

    page = visit(report_of(replace(results, levels=tuple(levels))))

    expect(page.get_by_label("Mean score by level: 0.5, 0.5, 0.5.")).to_be_visible()
