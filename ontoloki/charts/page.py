"""A page built from top to bottom out of headings, text, tables and charts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from ontoloki.charts.shell import ASSETS, document, render


@dataclass(frozen=True, slots=True)
class Series:
    """Named points. Any iterables will do, numpy arrays too; None or NaN leaves a gap."""

    name: str
    x: Iterable[Any]
    """Numbers, or strings for an axis of categories."""
    y: Iterable[Any]
    labels: Iterable[str] | None = None
    """What each point of a scatter chart is called."""
    dashed: bool = False
    """Draw a line as a grey reference, such as chance."""
    intervals: Iterable[tuple[float, float] | None] | None = None
    """For each point of a line, the ends of its whisker."""
    marks: Iterable[str | None] | None = None
    """A word for each point of a line that cannot be compared with the last. The line breaks."""
    hidden: bool = False
    """Show these dots only to a search, which then gives the name of the series as a remark."""


class Page:
    """Every string given to it stays text. Charts in a row stand side by side on a wide screen."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._blocks: list[dict[str, Any]] = []
        self._scripted: list[dict[str, Any]] = []

    def heading(self, text: str) -> None:
        self._blocks.append({"kind": "heading", "text": text})

    def text(self, paragraph: str) -> None:
        self._blocks.append({"kind": "text", "text": paragraph})

    def items(self, items: Iterable[tuple[str, Sequence[str]]]) -> None:
        """A list, each entry with its details under it."""
        self._blocks.append({"kind": "list", "entries": list(items)})

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Numbers are right-aligned and rounded to three places."""
        cells = [[_plain(cell) for cell in row] for row in rows]
        numeric = [
            not any(isinstance(row[column], str) for row in cells) for column in range(len(header))
        ]
        shown = [[_shown(cell) for cell in row] for row in cells]
        self._blocks.append({"kind": "table", "header": header, "numeric": numeric, "rows": shown})

    def listing(
        self, header: Sequence[str], rows: Iterable[tuple[Sequence[object], Sequence[str]]]
    ) -> None:
        """A table of any length that readers can sort and search. A row is cells and details."""
        cells = [[*map(_plain, row), details] for row, details in rows]
        decimals = [
            2 * any(isinstance(row[column], float) for row in cells)
            for column in range(len(header))
        ]
        self._scripted.append(
            {"kind": "listing", "header": header, "rows": cells, "decimals": decimals}
        )
        self._blocks.append({"kind": "listing"})

    def line_chart(
        self,
        title: str,
        series: Iterable[Series],
        *,
        x_label: str = "",
        y_label: str = "",
        y_range: tuple[float | None, float | None] | None = None,
        log_x: bool = False,
    ) -> None:
        self._add("line", title, series, x=x_label, y=y_label, range=y_range, log=log_x)

    def bar_chart(
        self,
        title: str,
        series: Iterable[Series],
        *,
        x_label: str = "",
        y_label: str = "",
        stacked: bool = False,
    ) -> None:
        self._add("bar", title, series, x=x_label, y=y_label, stacked=stacked)

    def scatter_chart(
        self,
        title: str,
        series: Iterable[Series],
        *,
        x_label: str = "",
        y_label: str = "",
        limits: tuple[float, float] | None = None,
        absent: Mapping[str, Sequence[str]] | None = None,
        otherwise: str = "",
    ) -> None:
        """Readers can zoom, point at a dot for its label, and search the labels.

        `limits` are those of both axes. `absent` gives, for each reason, the labels that have no
        dot. A search that finds nothing at all says `otherwise`.
        """
        search = {"absent": list((absent or {}).items()), "otherwise": otherwise}
        self._add("scatter", title, series, x=x_label, y=y_label, range=limits, **search)

    def html(self) -> str:
        body = render(ASSETS / "page.html", title=self._title, blocks=self._blocks)
        return document(self._title, body, self._scripted, [ASSETS / "dots.js", ASSETS / "page.js"])

    def _add(self, kind: str, title: str, series: Iterable[Series], **options: object) -> None:
        self._scripted.append({"kind": kind, "series": list(map(_drawn, series)), **options})
        self._blocks.append({"kind": kind, "text": title})


def _drawn(series: Series) -> dict[str, object]:
    columns = [series.x, series.y] + ([] if series.labels is None else [series.labels])
    return {
        "name": series.name,
        "dashed": series.dashed,
        "hidden": series.hidden,
        "points": [list(map(_plain, point)) for point in zip(*columns, strict=True)],
        "intervals": None if series.intervals is None else list(series.intervals),
        "marks": None if series.marks is None else list(series.marks),
    }


def _plain(value: object) -> str | float | None:
    if value is None or isinstance(value, bool):
        return None if value is None else ("yes" if value else "no")
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(f"{float(value):.6g}") if math.isfinite(value) else None
    return str(value)


def _shown(cell: str | float | None) -> str:
    if isinstance(cell, int):
        return f"{cell:,}"
    return f"{cell:.3f}" if isinstance(cell, float) else cell or ""
