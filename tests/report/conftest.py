"""Pages in a real browser. A test also fails on a console error or on any second request."""

import shutil

import pytest


@pytest.fixture(scope="session")
def markup():
    return '</script><img src=x onerror="alert(1)"><!-- {{7*7}} {a|b}'


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def context(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(30_000)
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
