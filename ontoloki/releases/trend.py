"""Scores across any number of releases."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from statistics import fmean

from msgspec import Struct

from ontoloki.base.errors import OntolokiError
from ontoloki.base.files import tsv_text
from ontoloki.base.outline import Markdown, Outline, Terminal
from ontoloki.releases.changes import PATTERNS
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Summary, Verdict

_MOVERS = 7
_MARK = "†"


class Point(Struct, frozen=True):
    """One class in one release."""

    members: int
    verdict: Verdict
    score: float | None
    interval: tuple[float, float] | None
    context: str | None
    context_name: str

    @classmethod
    def of(cls, result: ClassResult, describe: Callable[[str], str]) -> "Point":
        within = describe(result.context) if result.context else "all instances"
        figures = result.members, result.verdict, result.score, result.interval
        return cls(*figures, result.context, within)


class History(Struct, frozen=True, kw_only=True):
    iri: str
    name: str
    """Label and CURIE, as in the last release that scored the class."""
    points: tuple[Point | None, ...]
    """One a release; None where the release lacks the class."""
    fate: str | None = None
    """What became of it, if the last release lacks it."""

    @property
    def scores(self) -> list[float | None]:
        return [point.score if point else None for point in self.points]

    @property
    def new_contexts(self) -> dict[int, str]:
        """The releases, by position, in which it was compared within another ancestor."""
        scored = [(at, p) for at, p in enumerate(self.points) if p and p.score is not None]
        return {
            at: f"compared within {point.context_name}, not {earlier.context_name}"
            for (_, earlier), (at, point) in pairwise(scored)
            if point.context != earlier.context
        }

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
    """Takes releases one at a time and keeps little of each, so that dozens fit in memory.

    A followed name means the class that had it last, which a later release may have retired.
    """

    def __init__(self, followed: Sequence[str] = ()) -> None:
        self._summaries: list[Summary] = []
        self._points: list[dict[str, Point]] = []
        self._names: dict[str, str] = {}
        self._followed: dict[str, str | OntolokiError | None] = dict.fromkeys(followed)
        self._successors: dict[str, str | None] = {}

    def add(self, results: Results) -> None:
        describe = cache(results.names.describe)
        self._summaries.append(results.summary)
        self._points.append({r.iri: Point.of(r, describe) for r in results.classes})
        self._successors |= {
            iri: results.obsolete[iri] and describe(results.obsolete[iri])
            for iri in self._names.keys() & results.obsolete.keys()
        }
        self._names |= {result.iri: describe(result.iri) for result in results.scored}
        for name, known in self._followed.items():
            try:
                # Once a release has had the class itself, its replacement is not what was meant.
                retired = {} if isinstance(known, str) else results.obsolete
                iri = results.names.resolve(name, results.by_iri, "class", retired)
                self._followed[name] = iri
                self._names[iri] = describe(iri)
            except OntolokiError as error:
                self._followed[name] = known if isinstance(known, str) else error

    def build(self, releases: Sequence[str]) -> Trend:
        for found in self._followed.values():
            if isinstance(found, OntolokiError):
                raise found
        classes = {
            iri: History(
                iri=iri,
                name=name,
                points=tuple(one.get(iri) for one in self._points),
                fate=self._fate(iri),
            )
            for iri, name in sorted(self._names.items())
        }
        return Trend(
            releases=tuple(releases),
            summaries=tuple(self._summaries),
            classes=classes,
            followed=tuple(map(str, self._followed.values())),
        )

    def _fate(self, iri: str) -> str | None:
        if iri in self._points[-1]:
            return None
        if iri not in self._successors:
            return "removed"
        return f"merged into {self._successors[iri]}" if self._successors[iri] else "made obsolete"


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
        scores = [
            Series(
                one.name,
                releases,
                one.scores,
                intervals=[point.interval if point else None for point in one.points],
                marks=[_MARK * (at in one.new_contexts) for at in range(len(releases))],
            )
            for one in histories
        ]
        sizes = [
            Series(one.name, releases, [p and p.members for p in one.points]) for one in histories
        ]
        page.line_chart("Score, with its 95% interval", scores, y_label="score", y_range=(None, 1))
        page.line_chart("Members", sizes, y_label="members")
        _tabulate(trend, histories, page)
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
        _tabulate(trend, histories, out)
    return out


def _release_table(trend: Trend) -> _Table:
    consistent = trend.verdict_counts(Verdict.CONSISTENT)
    columns = zip(trend.releases, trend.summaries, trend.like_for_like, consistent, strict=True)
    return ("Release", "Score", "Like for like", "Scored", "Consistent", "Instances"), [
        (
            *(release, *("" if s is None else f"{s:.3f}" for s in (summary.score, alike))),
            *(f"{count:,}" for count in (summary.classes_scored, fully, summary.instances)),
        )
        for release, summary, alike, fully in columns
    ]


def _tabulate(trend: Trend, histories: Sequence[History], out: Outline) -> None:
    def cell(history: History, at: int) -> str:
        if (point := history.points[at]) is None:
            return ""
        score = "none" if point.score is None else f"{point.score:.2f}"
        return f"{score} ({point.members:,})" + f" {_MARK}" * (at in history.new_contexts)

    columns = range(len(trend.releases))
    rows = [(one.name, *(cell(one, at) for at in columns)) for one in histories]
    out.table(("Class: score (members)", *trend.releases), rows)
    if remarks := [(one.name, lines) for one in histories if (lines := _remarks(trend, one))]:
        out.items(remarks)


def _remarks(trend: Trend, history: History) -> list[str]:
    remarks = [
        f"{_MARK} From {trend.releases[at]} it is {change}, so the scores are not comparable."
        for at, change in history.new_contexts.items()
    ]
    if history.fate:
        last = max(at for at, point in enumerate(history.points) if point)
        remarks.append(f"It was {history.fate} in {trend.releases[last + 1]}.")
    return remarks
