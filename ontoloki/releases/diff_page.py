"""A diff as a page, in which every class that changed can be found."""

import math

from ontoloki.charts import Page, Series
from ontoloki.releases.changes import Change, ClassChange, Diff
from ontoloki.releases.diff_formats import cause, introduce, rule_edits
from ontoloki.releases.explain import describe, reasons
from ontoloki.results.document import Results

_DRAWN = (Change.WITHIN_NOISE, Change.WORSE, Change.BETTER, Change.OTHER_CONTEXT)
_COLUMNS = (
    *("Class", "Old score", "New score", "Change"),
    *("Old members", "New members", "Gained", "Lost"),
)


def diff_html(diff: Diff) -> str:
    old, new = diff.names
    page = Page(f"What changed from {old} to {new}")
    page.text(f"Old: {old}, from {_inputs(diff.old)}. New: {new}, from {_inputs(diff.new)}.")
    introduce(diff, page)
    by_kind = {kind: diff.of_kind(kind) for kind in Change}
    for kind, changes in by_kind.items():
        if changes:
            _list(page, diff, kind, changes)
        if kind is Change.BETTER and any(map(_is_drawn, diff.changes)):
            _plot(page, diff, by_kind)
    return page.html()


def _list(page: Page, diff: Diff, kind: Change, changes: list[ClassChange]) -> None:
    page.heading(f"{kind.capitalize()}: {len(changes):,}")
    first = "change of score"
    if kind not in _DRAWN:
        first, changes = "class", sorted(changes, key=lambda c: -(c.before or c.latest).members)
    page.text(f"The largest {first} comes first. Choose a heading to sort by it.")
    page.listing(_COLUMNS, ((_row(diff, change), _details(diff, change)) for change in changes))


def _inputs(results: Results) -> str:
    return ", ".join(f.name + (f" ({f.version})" if f.version else "") for f in results.inputs)


def _scores(change: ClassChange) -> list[float | None]:
    return [side.score if side else None for side in (change.before, change.after)]


def _is_drawn(change: ClassChange) -> bool:
    return None not in _scores(change)


def _plot(page: Page, diff: Diff, by_kind: dict[Change, list[ClassChange]]) -> None:
    page.heading("Old and new scores")
    series = []
    for kind in _DRAWN:
        drawn = list(filter(_is_drawn, by_kind[kind]))
        old, new = ([_scores(change)[side] for change in drawn] for side in (0, 1))
        series.append(Series(kind, old, new, [describe(diff, change.iri) for change in drawn]))
    lowest = min(score or 0 for change in diff.changes for score in _scores(change))
    absent = {
        "scored in neither release" if kind is Change.WITHIN_NOISE else kind.value: [
            describe(diff, change.iri) for change in changes if not _is_drawn(change)
        ]
        for kind, changes in by_kind.items()
    }
    page.scatter_chart(
        "Each class that changed, and is scored in both releases",
        series,
        x_label=f"score in {diff.names[0]}",
        y_label=f"score in {diff.names[1]}",
        limits=(min(0, math.floor(10 * lowest) / 10), 1),
        absent=absent,
        otherwise="Classes that did not change are not drawn.",
    )


def _row(diff: Diff, change: ClassChange) -> list[object]:
    turnover = change.turnover
    return [
        describe(diff, change.iri),
        *_scores(change),
        float(change.score_change) if _is_drawn(change) else None,
        *(side.members if side else None for side in (change.before, change.after)),
        len(turnover.gained) + len(turnover.arrived),
        len(turnover.lost) + len(turnover.departed),
    ]


def _details(diff: Diff, change: ClassChange) -> list[str]:
    if change.kind in (Change.WORSE, Change.BETTER):
        return [*reasons(diff, change), *rule_edits(diff, change)]
    if change.successor:
        return [f"now {describe(diff, change.successor)}"]
    return cause(diff, change)
