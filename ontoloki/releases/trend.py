"""Scores across any number of releases."""

from collections.abc import Callable, Sequence
from statistics import fmean

from msgspec import Struct

from ontoloki.base.files import tsv_text
from ontoloki.base.outline import Markdown, Outline, Terminal
from ontoloki.releases.changes import PATTERNS
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Summary, Verdict

_MOVERS = 7


class Point(Struct, frozen=True):
    """One class in one release."""

    members: int
    verdict: Verdict
    score: float | None
    interval: tuple[float, float] | None
    context: str | None

    @classmethod
    def of(cls, result: ClassResult) -> "Point":
        return cls(result.members, result.verdict, result.score, result.interval, result.context)


class History(Struct, frozen=True, kw_only=True):
    iri: str
    name: str
    """Label and CURIE, as in the last release that scored the class."""
    points: tuple[Point | None, ...]
    """One a release; None where the release lacks the class."""

    @property
    def scores(self) -> list[float | None]:
        return [point.score if point else None for point in self.points]

    @property
    def clear_change(self) -> float:
        """The gap between the first and the last interval, by sign; 0 if they overlap.

        Only releases that share the last one's context count: the others asked another question.
        """
        scored = [point for point in self.points if point and point.interval]
        intervals = [p.interval for p in scored if p.interval and p.context == scored[-1].context]
        if not intervals:
            return 0
        first, last = intervals[0], intervals[-1]
        return max(0, last[0] - max(0, first[1])) - max(0, first[0] - max(0, last[1]))


class Trend(Struct, frozen=True, kw_only=True):
    releases: tuple[str, ...]
    summaries: tuple[Summary, ...]
    classes: dict[str, History]
    """By IRI, each class that any release scored."""
    followed: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Trend: {len(self.classes)} classes over {len(self.releases)} releases>"

    @property
    def like_for_like(self) -> list[float | None]:
        """Mean scores over the classes that every release scored, which new ones cannot shift."""
        rows = [one.scores for one in self.classes.values() if None not in one.scores]
        columns = range(len(self.releases))
        return [fmean(row[at] or 0 for row in rows) if rows else None for at in columns]

    def verdict_counts(self, verdict: Verdict) -> list[int]:
        columns = zip(*(history.points for history in self.classes.values()), strict=True)
        return [sum(p.verdict is verdict for p in column if p) for column in columns]

    def groups(self) -> list[tuple[str, list[History]]]:
        """The classes worth a look, under their headings."""
        ranked = sorted(self.classes.values(), key=lambda history: -history.clear_change)
        groups = [
            ("Followed classes", [self.classes[iri] for iri in self.followed]),
            ("Firmed up most", [one for one in ranked[:_MOVERS] if one.clear_change > 0]),
            ("Weakened most", [one for one in ranked[::-1][:_MOVERS] if one.clear_change < 0]),
        ]
        return [(heading, histories) for heading, histories in groups if histories]


class TrendBuilder:
    """Takes releases one at a time and keeps little of each, so that dozens fit in memory."""

    def __init__(self) -> None:
        self._summaries: list[Summary] = []
        self._points: list[dict[str, Point]] = []
        self._names: dict[str, str] = {}

    def add(self, results: Results, followed: Sequence[str] = ()) -> None:
        self._summaries.append(results.summary)
        self._points.append({result.iri: Point.of(result) for result in results.classes})
        for iri in (*(result.iri for result in results.scored), *followed):
            self._names[iri] = results.names.describe(iri)

    def build(self, releases: Sequence[str], followed: Sequence[str]) -> Trend:
        classes = {
            iri: History(iri=iri, name=name, points=tuple(one.get(iri) for one in self._points))
            for iri, name in sorted(self._names.items())
        }
        return Trend(
            releases=tuple(releases),
            summaries=tuple(self._summaries),
            classes=classes,
            followed=tuple(followed),
        )


def trend_text(trend: Trend) -> str:
    return str(_summarised(trend, Terminal()))


def trend_markdown(trend: Trend) -> str:
    return str(_summarised(trend, Markdown("ontoloki trend")))


def trend_tsv(trend: Trend) -> str:
    return tsv_text(
        ("release", "iri", "class", "members", "verdict", "score", "score_low", "score_high"),
        (
            (release, one.iri, one.name, p.members, p.verdict, p.score, *(p.interval or ("", "")))
            for one in trend.classes.values()
            for release, p in zip(trend.releases, one.points, strict=True)
            if p
        ),
    )


def trend_html(trend: Trend) -> str:
    from ontoloki.charts import Page, Series

    page, releases = Page("Scores across releases"), trend.releases
    page.text(
        "A score of 0 is chance and 1 is a perfect rule. New classes are small and tend to score "
        "low, so also watch the like-for-like mean, over the classes that every release scored."
    )
    means = [
        Series("all scored classes", releases, [summary.score for summary in trend.summaries]),
        Series("like for like", releases, trend.like_for_like),
    ]
    page.line_chart("Mean score", means, y_label="score")
    verdicts = [Series(v, releases, trend.verdict_counts(v)) for v in PATTERNS]
    page.bar_chart("Classes with a pattern", verdicts, y_label="classes", stacked=True)
    page.table(*_release_table(trend))
    for heading, histories in trend.groups():
        page.heading(heading)
        scores = [Series(one.name, releases, one.scores) for one in histories]
        sizes = [
            Series(one.name, releases, [p and p.members for p in one.points]) for one in histories
        ]
        page.line_chart("Score", scores, y_label="score", y_range=(None, 1))
        page.line_chart("Members", sizes, y_label="members")
        page.table(*_class_table(trend, histories))
    return page.html()


TREND_FORMATS: dict[str, Callable[[Trend], str]] = {
    ".html": trend_html,
    ".md": trend_markdown,
    ".tsv": trend_tsv,
}

_Table = tuple[Sequence[str], list[Sequence[str]]]


def _summarised(trend: Trend, out: Outline) -> Outline:
    out.table(*_release_table(trend))
    for heading, histories in trend.groups():
        out.heading(heading)
        out.table(*_class_table(trend, histories))
    return out


def _release_table(trend: Trend) -> _Table:
    consistent = trend.verdict_counts(Verdict.CONSISTENT)
    columns = zip(trend.releases, trend.summaries, trend.like_for_like, consistent, strict=True)
    return ("Release", "Score", "Like for like", "Scored", "Consistent", "Instances"), [
        (
            *(release, f"{summary.score:.3f}", "" if alike is None else f"{alike:.3f}"),
            *(f"{count:,}" for count in (summary.classes_scored, fully, summary.instances)),
        )
        for release, summary, alike, fully in columns
    ]


def _class_table(trend: Trend, histories: Sequence[History]) -> _Table:
    def cell(point: Point | None) -> str:
        if point is None:
            return ""
        return f"{'none' if point.score is None else f'{point.score:.2f}'} ({point.members:,})"

    header = ("Class: score (members)", *trend.releases)
    return header, [(one.name, *map(cell, one.points)) for one in histories]
