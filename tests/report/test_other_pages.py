"""The pages of diff, trend, scale, study and embed."""

import numpy as np
import pytest
from msgspec.structs import replace

import ontoloki
from ontoloki.charts import Page, Series
from ontoloki.embeddings import tsne
from ontoloki.releases.changes import Change

expect = pytest.importorskip("playwright.sync_api").expect

OPTION = "(node) => echarts.getInstanceByDom(node).getOption()"


@pytest.fixture(scope="module")
def controls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("controls")
    for name, scrambled in (("clean", 0), ("spoilt", 0.3)):
        ontoloki.synth(out=folder / name, scrambled=scrambled, classes=16, instances=900)
        ontoloki.evaluate(folder / name / "kb.ttl", out=folder / name, jobs=1)
    return folder / "clean", folder / "spoilt"


def edited(results, iri, **changes):
    classes = (replace(r, **changes) if r.iri == iri else r for r in results.classes)
    return replace(results, classes=tuple(classes))


def test_a_page_of_charts_draws_each_and_keeps_text_as_text(visit, markup):
    made = Page(markup)
    made.items([(markup, [markup])])
    made.table([markup, "n"], [[markup, 0.12345]])
    made.line_chart(markup, [Series(markup, [1, 2], [0.5, float("nan")], marks=[markup, None])])
    made.bar_chart(markup, [Series(markup, [markup], [3])])
    made.scatter_chart(markup, [Series(markup, [0, 1, 2], [0, 1, 2], ["a", markup, "c"])])
    made.listing([markup], [([markup], [markup])])
    page = visit(made.html())

    assert page.locator("figure:has(canvas)").count() == 3
    assert page.locator("td").all_inner_texts() == [markup, "0.123", f"{markup}\n{markup}"]
    page.get_by_label("Find a dot").fill("IMG")
    expect(page.get_by_role("status")).to_have_text(f"1 found: {markup}")
    page.locator(".bar canvas").hover()
    expect(page.locator(".bar .chart")).to_contain_text(markup)
    assert page.locator("img").count() == 0


def test_a_search_among_many_dots_moves_to_the_exact_name_and_rings_it_on_top(visit):
    x, y = np.random.default_rng(0).random((2, 4000))
    made = Page("Map")
    made.scatter_chart("Map", [Series("all", x, y, [f"P{n} (X:{n})" for n in range(4000)])])
    page = visit(made.html())

    page.get_by_label("Find a dot").fill("p39")
    page.reload()

    expect(page.get_by_role("status")).to_contain_text("1 found: P39 (X:39)")
    option = page.locator(".chart").evaluate(OPTION)
    for window, place in zip(option["dataZoom"], (x[39], y[39]), strict=True):
        assert place - 0.2 < window["startValue"] < place < window["endValue"] < place + 0.2
    inked = """(node, point) => {
        const [x, y] = echarts.getInstanceByDom(node).convertToPixel("grid", point);
        const top = [...node.querySelectorAll("canvas")].at(-1).getContext("2d");
        const { data } = top.getImageData(x, y - 24, 1, 34);
        return [24, 33, 0].map((row) => data[4 * row + 3] > 0);
    }"""
    assert page.locator(".chart").evaluate(inked, [x[39], y[39]]) == [False, True, True]


def test_twelve_lines_differ_and_a_tooltip_keeps_its_values_in_view(visit):
    made = Page("Study")
    names = [f"{'a very long name ' * 8}{n}" for n in range(12)]
    made.line_chart("Score", [Series(name, [0, 1], [n, n + 0.5]) for n, name in enumerate(names)])
    page = visit(made.html(), width=700)

    lines = page.locator(".chart").evaluate(OPTION)["series"]
    assert len({line["color"] for line in lines[:10]}) == 10
    assert len({(line["symbol"], str(line["lineStyle"]["type"])) for line in lines}) == 12
    page.locator("canvas").hover(position={"x": 600, "y": 100})
    for value in ("0.5", "11.5"):
        expect(page.locator(".tip").get_by_text(value, exact=True)).to_be_in_viewport(ratio=1)


def test_a_page_follows_the_system_theme_until_the_reader_chooses(visit):
    made = Page("Study")
    made.line_chart("Score", [Series("score", [0, 1], [0, 1])])
    page = visit(made.html(), scheme="dark")

    def colours():
        axis = page.locator(".chart").evaluate(OPTION)["xAxis"][0]["axisLabel"]["color"]
        return page.evaluate("getComputedStyle(document.documentElement).backgroundColor"), axis

    assert colours() == ("rgb(17, 22, 29)", "rgb(162, 174, 189)")
    page.get_by_role("button", name="Dark theme").click()
    assert colours() == (light := ("rgb(245, 246, 248)", "rgb(85, 97, 112)"))
    page.reload()
    assert colours() == light


def test_the_diff_names_its_releases_and_lists_every_worse_class(visit, controls, tmp_path):
    worse = ontoloki.diff(*controls, out=tmp_path / "diff.html").of_kind(Change.WORSE)
    page = visit(tmp_path / "diff.html")
    rows = page.locator("h2:has-text('Worse') ~ .listing").first.locator("tbody tr")

    expect(page.locator("h1")).to_have_text("What changed from clean to spoilt")
    assert rows.count() == len(worse) > 10
    assert rows.filter(has_text="members missed by the rule").count() == len(worse)
    expect(rows.first).to_contain_text(min(worse, key=lambda c: c.score_change).latest.label)
    page.get_by_role("button", name="New members").first.click()
    page.reload()
    sizes = [int(size) for size in rows.locator("td:nth-child(6)").all_inner_texts()]
    assert sizes == sorted((change.after.members for change in worse), reverse=True)


def test_the_diff_draws_a_class_with_a_new_context_and_says_why_another_is_not_drawn(
    visit, controls, tmp_path
):
    old = ontoloki.load_results(controls[0])
    moved, lost, same = [result for result in old.scored if result.context][:3]
    new = edited(old, moved.iri, context=None, score=0.1, interval=(0.05, 0.15))
    ontoloki.diff(old, edited(new, lost.iri, score=None), out=tmp_path / "diff.html")
    page = visit(tmp_path / "diff.html")

    for result, answer in (
        (moved, f"1 found: {old.names.describe(moved.iri)}"),
        (lost, "not drawn: no longer scored"),
        (same, "Classes that did not change are not drawn"),
    ):
        page.get_by_label("Find a dot").fill(old.names.curie(result.iri))
        expect(page.locator("figure").get_by_role("status")).to_contain_text(answer)


def test_a_trend_follows_a_merged_class_and_breaks_at_a_new_context(visit, controls, tmp_path):
    first = ontoloki.load_results(controls[0])
    merged, moved = [result for result in first.scored if result.context][:2]
    second = edited(first, moved.iri, context=None, score=0.1, interval=(0.05, 0.15))
    classes = tuple(result for result in second.classes if result.iri != merged.iri)
    third = replace(second, classes=classes, obsolete={merged.iri: moved.iri})

    followed = merged.label, moved.label
    found = ontoloki.trend(first, second, third, classes=followed, out=tmp_path / "trend.html")
    page = visit(tmp_path / "trend.html")

    assert found.classes[merged.iri].scores == [merged.score, merged.score, None]
    name = first.names.describe(moved.iri)
    expect(page.locator("main")).to_contain_text(f"It was merged into {name} in release 3.")
    expect(page.locator("main")).to_contain_text("From release 2 it is compared within all")
    lines = page.locator("figure:has-text('interval') .chart").evaluate(OPTION)["series"]
    before, after = (line for line in lines if line["name"] == name)
    assert (len(before["data"]), len(after["data"])) == (1, 2)
    assert [end["coord"][1] for end in before["markLine"]["data"][1]] == [0.05, 0.15]
    with pytest.raises(ontoloki.OntolokiError, match="no class named 'unicorn'"):
        ontoloki.trend(first, third, classes="unicorn")


def test_scaling_sets_the_measures_side_by_side_on_one_axis(visit, phosphatases, tmp_path):
    slims = {"one": "GO:0004725 GO:0008138", "other": "GO:0004722 GO:0004724"}
    for name, terms in slims.items():
        (tmp_path / f"{name}.txt").write_text(f"GO:0004721 {terms}".replace(" ", "\n"))
    found = ontoloki.scale(phosphatases, slims=[tmp_path / f"{n}.txt" for n in slims], out=tmp_path)
    page = visit(tmp_path / "scaling.html")

    charts = [c.evaluate(OPTION) for c in page.locator("figure:has-text('Combined') .chart").all()]
    assert len(charts) == len({row.combiner for row in found.similarities})
    assert len({(chart["yAxis"][0]["min"], chart["yAxis"][0]["max"]) for chart in charts}) == 1
    assert {line["name"] for line in charts[0]["series"]} == {
        row.measure for row in found.similarities
    }
    expect(page.locator("main")).to_contain_text("Fluctuation is the change of similarity")


def test_a_map_finds_a_point_that_was_sampled_out(visit, phosphatases, tmp_path, monkeypatch):
    pytest.importorskip("gensim")
    monkeypatch.setattr(tsne, "MOST_POINTS", 40)
    drawn = ontoloki.embed(phosphatases, map=True, epochs=1, out=tmp_path).map
    page = visit(tmp_path / "map.html")

    assert len({*drawn.names, *drawn.undrawn}) == drawn.total == 279
    name, beside = min(drawn.undrawn.items())
    page.get_by_label("Find a dot").fill(name.split()[0])
    expect(page.get_by_role("status")).to_contain_text(f"1 found: {name}, not in the sample")
    ringed = page.locator(".chart").evaluate(OPTION)["series"][-1]["data"]
    assert ringed[0][:2] == pytest.approx(drawn.points[beside], abs=1e-3)
