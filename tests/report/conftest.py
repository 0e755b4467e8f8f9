"""Pages in a real browser. A test also fails on a console error or on any second request."""

import shutil

import pytest
from msgspec.structs import replace

import ontoloki
from ontoloki.base.vocabulary import OBO
from ontoloki.expressions.model import And, Named, Some
from ontoloki.gate.findings import findings_of
from ontoloki.report.gather import gather_details
from ontoloki.report.page import report_html
from ontoloki.results.decisions import Review, read_decisions
from ontoloki.results.records import Proposal, Suspect

GO, UNIPROT = OBO + "GO_", "http://purl.uniprot.org/uniprot/"


@pytest.fixture(scope="session")
def markup():
    return '</script><img src=x onerror="alert(1)"><!-- {{7*7}} {a|b}'


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    playwright.expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def context(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(20_000)
    return context


@pytest.fixture(scope="package")
def tab(context):
    """One for all tests, since each new one costs a process."""
    return context.new_page()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a page, given as its HTML or as its path."""
    problems, opened = [], []

    def open_page(page, fragment="", width=1280, scheme="light"):
        path = tmp_path / f"page{len(opened)}.html"
        html = page if isinstance(page, str) else page.read_text("utf-8")
        path.write_text(html, encoding="utf-8")
        opened.append(path.as_uri())
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(color_scheme=scheme)
        tab.goto(path.as_uri() + fragment)
        return tab

    listeners = {
        "console": lambda message: problems.append(message.text),
        "pageerror": lambda error: problems.append(str(error)),
        "request": lambda r: r.url.startswith((*opened, "blob:")) or problems.append(r.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    tab.evaluate("location.protocol === 'file:' && localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


@pytest.fixture(scope="package")
def demo(phosphatases):
    """The demo, with suspects and a proposal that do not depend on how those are found."""
    kb = ontoloki.load(phosphatases)
    found = ontoloki.evaluate(kb, learner=["rules", "oner"], jobs=1)
    suspects = (
        Suspect(
            instance=UNIPROT + "P60484",
            class_=GO + "0051717",
            kind="doubtful",
            confidence=0.9,
            why=("is unlike MINPP1 (UniProtKB:Q9UNW1), as it has domain PS51182",),
            reasons=("hasDomain value PS50056",),
            rule_of=GO + "0008138",
            better_class=GO + "0004035",
        ),
        Suspect(instance=UNIPROT + "Q63HR2", class_=GO + "0004725", kind="missing", confidence=0.7),
        Suspect(
            instance=UNIPROT + "Q3ZCQ8", class_=GO + "0004725", kind="doubtful", confidence=0.2
        ),
    )
    tree = And((Named(GO + "0016791"), Some(OBO + "BFO_0000050", Named(GO + "0004721"))))
    proposal = Proposal(class_=GO + "0008195", kind="definition", tree=tree, confidence=0.6)
    return kb, replace(found, suspects=suspects, proposals=(proposal,))


@pytest.fixture(scope="package")
def results(demo):
    return demo[1]


@pytest.fixture(scope="package")
def report_of(demo):
    def html(results, decisions=None, kb=demo[0], neighbours=None):
        review = Review(results, read_decisions(decisions))
        findings = findings_of(review.without_rejected())
        return report_html(review, findings, gather_details(kb, results, neighbours))

    return html


@pytest.fixture(scope="package")
def report(report_of, results):
    return report_of(results)
