"""The size and speed of the report, and how soon `check` and `diff` answer.

Usage: python -m benchmarks.report RESULTS [EARLIER_RESULTS]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import CDPSession, sync_playwright

import ontoloki
from benchmarks.common import run_ontoloki, timed
from ontoloki.base.garbage import seldom_collecting
from ontoloki.gate.findings import findings_of, findings_tsv
from ontoloki.report.page import report_html
from ontoloki.results.decisions import Review
from ontoloki.results.details import details_of

REPEATS = 3
_PAINTED = "new Promise((done) => requestAnimationFrame(() => done(performance.now())))"
_SEARCH = """() => {
    const start = performance.now();
    amend({ search: "binding" });
    return performance.now() - start;
}"""


def _cpu(devtools: CDPSession) -> float:
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return next(1000 * one["value"] for one in metrics if one["name"] == "ProcessTime")


def time_the_page(path: Path) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        openings, costs, searches = [], [], []
        for _ in range(REPEATS):
            page = browser.new_page()
            devtools = page.context.new_cdp_session(page)
            devtools.send("Performance.enable")
            page.goto(path.as_uri(), timeout=0)
            page.wait_for_selector("#first-list > *")
            openings.append(page.evaluate(_PAINTED))
            page.evaluate("detailsLoaded")
            costs.append(_cpu(devtools))
            searches.append(page.evaluate(_SEARCH))
            page.close()
    figures = {"usable after": openings, "CPU, details included": costs, "first search": searches}
    for name, times in figures.items():
        print(f"{name}: {min(times) / 1000:.2f} to {max(times) / 1000:.2f} s")


@seldom_collecting()
def main() -> None:
    new, old = sys.argv[1], sys.argv[-1]
    results = ontoloki.load_results(new)
    findings, finding_time = timed(lambda: findings_of(results))
    _, table_time = timed(lambda: findings_tsv(findings))
    details = details_of(results)
    html, page_time = timed(lambda: report_html(Review(results), findings, details).encode())
    print(f"{len(findings):,} findings: {finding_time + table_time:.2f} CPU s")
    print(f"report of {len(html) / 1e6:.1f} MB: {page_time:.2f} CPU s")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        path.write_bytes(html)
        time_the_page(path)
    check = ("check", new, "--baseline", old, "--fail-on", "none")
    for words in (("--help",), check, ("diff", old, new)):
        cost = min(run_ontoloki(*words) for _ in range(REPEATS))
        print(f"{words[0]}: {cost.cpu:.2f} CPU s, {cost.wall:.2f} s")


if __name__ == "__main__":
    main()
