"""One summary, written for a terminal or as Markdown. In both, a label stays a label."""

import re
from collections.abc import Iterable, Sequence
from typing import Protocol

Item = tuple[str, Sequence[str]]
"""A line that leads, and the details under it."""

_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]+")
_RUNNER_COMMAND = re.compile(r"##(?=\w*\[)|^:(?=:)")
_MARKDOWN = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|^\d+[.)](?!\S)")
_AUTOLINK = re.compile(r"(@|#|www(?=\.)|:(?=//|[\w+-]+:))", re.IGNORECASE)


class Outline(Protocol):
    """`charts.Page` is one too."""

    def heading(self, text: str) -> None: ...
    def text(self, paragraph: str) -> None: ...
    def items(self, items: Iterable[Item]) -> None: ...
    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None: ...


def one_line(text: str) -> str:
    """Text that can neither steer a terminal nor be taken for a command by a CI runner."""
    return _RUNNER_COMMAND.sub(r"\g<0> ", _CONTROLS.sub(" ", text).strip())


def markdown(text: str) -> str:
    text = one_line(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # GitHub finds mentions, links and emoji after it has undone escapes; a word joiner stops it.
    return _AUTOLINK.sub(r"\1&NoBreak;", _MARKDOWN.sub(_escape_last, text))


def _escape_last(found: re.Match[str]) -> str:
    return f"{found[0][:-1]}\\{found[0][-1]}"


class Terminal:
    def __init__(self) -> None:
        self._lines: list[str] = []

    def heading(self, text: str) -> None:
        self._lines += ["", one_line(text)]

    def text(self, paragraph: str) -> None:
        self._lines.append(one_line(paragraph))

    def items(self, items: Iterable[Item]) -> None:
        for lead, details in items:
            self._lines.append(f"  {one_line(lead)}")
            self._lines += [f"      {one_line(detail)}" for detail in details]

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        grid = [list(map(one_line, row)) for row in (header, *rows)]
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        self._lines += ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in grid]

    def __str__(self) -> str:
        return "\n".join(self._lines).lstrip("\n") + "\n"


class Markdown:
    def __init__(self, title: str) -> None:
        self._blocks = [f"## {markdown(title)}"]

    def heading(self, text: str) -> None:
        self._blocks.append(f"### {markdown(text)}")

    def text(self, paragraph: str) -> None:
        self._blocks.append(markdown(paragraph))

    def items(self, items: Iterable[Item]) -> None:
        lines = []
        for lead, details in items:
            lines += [f"- {markdown(lead)}", *(f"  - {markdown(detail)}" for detail in details)]
        self._blocks.append("\n".join(lines))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        lines = [f"| {' | '.join(map(markdown, row))} |" for row in (header, *rows)]
        lines.insert(1, "|" + " --- |" * len(header))
        self._blocks.append("\n".join(lines))

    def folded(self, summary: str, items: Iterable[Item]) -> None:
        """A list that opens on a click. The summary must be the program's own words."""
        self._blocks.append(f"<details><summary>{summary}</summary>")
        self.items(items)
        self._blocks.append("</details>")

    def __str__(self) -> str:
        return "\n\n".join(filter(None, self._blocks)) + "\n"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def with_remainder(items: Sequence[Item], total: int) -> list[Item]:
    return [*items, (f"… and {total - len(items):,} more", ())] if total > len(items) else [*items]
