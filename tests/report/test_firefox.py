"""The whole job once more in Firefox, which Playwright can only drive in a build of its own."""

import shutil

import pytest

from ontoloki.charts import Page, Series, shell
from ontoloki.results.decisions import Review, read_decisions

webdriver = pytest.importorskip("selenium.webdriver")
wait = pytest.importorskip("selenium.webdriver.support.wait")

BACKGROUND = "return getComputedStyle(document.documentElement).backgroundColor"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("firefox")


@pytest.fixture(scope="module")
def firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (program and (driver := shutil.which("geckodriver"))):
        pytest.skip("firefox and geckodriver are not both on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    for name, value in {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "layout.css.prefers-color-scheme.content-override": 0,
    }.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 900)
        browser.implicitly_wait(30)
        yield browser


def open_page(firefox, folder, html, fragment=""):
    (path := folder / f"{len(html)}.html").write_text(html, encoding="utf-8")
    firefox.get(path.as_uri() + fragment)
    return lambda selector: firefox.find_element("css selector", selector)


def test_search_decide_reload_and_download(firefox, folder, report, results):
    find = open_page(firefox, folder, report)
    assert find("#spread canvas").is_displayed()
    assert firefox.execute_script(BACKGROUND) == "rgb(17, 22, 29)"

    find("#find").send_keys("P60484", webdriver.Keys.ENTER)
    assert "C2 domain of PTEN" in find("#term-view .facts").text
    find("#term-view .effect > a").click()
    webdriver.ActionChains(firefox).send_keys("nit is", webdriver.Keys.ENTER, "a").perform()
    firefox.refresh()
    assert "TNS2" in find("#case h2").text
    firefox.back()
    assert find("#case .accept[aria-pressed=true]").is_displayed()
    find("#take summary").click()
    find("#downloads > :last-child button").click()

    path = folder / "decisions.tsv"
    wait.WebDriverWait(firefox, 30).until(lambda _: path.exists() and path.stat().st_size)
    decision = Review(results, read_decisions(path)).on(results.suspects[0])
    assert (decision.decision, decision.note) == ("accept", "it is")


def test_a_compressed_plain_page_follows_its_address(firefox, folder, monkeypatch):
    monkeypatch.setattr(shell, "MOST_PLAIN_BYTES", 0)
    made = Page("Map")
    made.scatter_chart("Map", [Series("all", [0, 1], [0, 1], ["bat", "bath"])])
    made.listing(["Name", "Size"], [(["bat", 1], []), (["owl", 2], [])])

    find = open_page(firefox, folder, made.html(), "#find=bat&sort1=-size")

    assert find("figure [role=status]").text.startswith("1 found: bat")
    assert find("tbody tr").text == "owl 2"
