import csv
import html
import re
from pathlib import Path
from xml.etree import ElementTree

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ontoloki.base.outline import Markdown, one_line

LABEL = r"=1+1 <img src=x> **b** [a](b) | `c` @team\n::error::x ##[error]y \u001b[31m %0A"
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@given(st.text(alphabet="a1 _*`[]()<>&#!|~\\-+=.:/@$\n;", min_size=1).filter(str.strip))
@example("1. ![x](http://example.org) <b>&amp;</b> _a_")
@example("1.")
@example("---")
def test_markdown_renders_as_the_text_that_went_in(text):
    out = Markdown("title")
    out.text(text)
    out.items([(text, [text])])
    out.table([text], [[text]])

    rendered = PARSER.render(str(out))

    tags = ["h2", "p", "ul", "li", "ul", "li", "table", "thead", "tr", "th", "tbody", "tr", "td"]
    assert re.findall(r"<(\w+)", rendered) == tags
    shown = html.unescape(re.sub("<.*?>", "", rendered)).replace("\u2060", "")
    assert list(filter(None, shown.splitlines())) == ["title", *[one_line(text)] * 5]


def test_a_label_stays_text_in_every_output(run, release, monkeypatch):
    def relabel(text):
        return text.replace('"bat"', f'"{LABEL}"')

    old = release(relabel)
    new = release(relabel, moved={f"bat{number}": "Owl" for number in range(12)})
    monkeypatch.setenv("GITHUB_ACTIONS", "true")

    printed = [
        run("check", new, "--baseline", old, "--out=c.tsv", "--out=c.md", "--out=c.xml"),
        run("diff", old, new, "--out=d.tsv", "--out=d.md", "--out=d.html"),
        run("trend", old, new, "--class=Bat", "--out=t.tsv", "--out=t.md", "--out=t.html"),
    ]

    for result in printed:
        assert "=1+1 <img src=x>" in result.output
        assert "##[" not in result.output
        assert "\x1b" not in result.output
        for line in result.output.splitlines():
            if line.lstrip().startswith("::"):
                assert line.startswith("::error title=ontoloki ")
                assert "%0A" not in line
    for path in [*Path().glob("*.tsv"), new.with_name("findings.tsv")]:
        rows = csv.reader(path.read_text("utf-8").splitlines(), delimiter="\t")
        assert not any(cell.startswith("=") for row in rows for cell in row)
    for path in Path().glob("*.md"):
        rendered = PARSER.render(path.read_text("utf-8"))
        assert "&lt;img src=x&gt; **b** [a](b) | `c`" in rendered
        assert "@team" not in rendered
    for path in Path().glob("*.html"):
        assert "<img src=x>" not in path.read_text("utf-8")
    names = [case.get("name") for case in ElementTree.parse("c.xml").iter("testcase")]
    assert any(name.startswith("=1+1 <img src=x>") for name in names)
