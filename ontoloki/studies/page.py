"""A study as a page of plots."""

from typing import Any

from ontoloki.base.wording import counted
from ontoloki.charts import Page, Series
from ontoloki.studies.table import MEASURES, Study

_PLOTTED = ("score", "recovered", "fresh_score", "average_precision", "caught", "cpu_seconds")


def study_html(study: Study) -> str:
    page = Page("Control study")
    fixed = [f"{name} {values[0]}" for name, values in study.levels.items() if len(values) == 1]
    page.text(
        f"{counted(len(study.runs), 'run')} on {study.subject}."
        " Each point is the mean of its repeats."
        + (f" In all runs: {', '.join(fixed)}." if fixed else "")
    )
    if study.varied:
        page.heading("Plots")
        for measure in _PLOTTED:
            if measure in study.measures:
                _plot(page, study, measure)
    page.heading("Means")
    columns = [*study.varied, *(name for name in study.means[0] if name not in study.levels)]
    page.table(
        [name.replace("_", " ") for name in columns],
        ([row[name] for name in columns] for row in study.means),
    )
    page.heading("What the columns mean")
    page.table(
        ["column", "meaning"], ([name.replace("_", " "), MEASURES[name]] for name in study.measures)
    )
    return page.html()


def _plot(page: Page, study: Study, measure: str) -> None:
    """The factor with most values runs along the axis; each combination of the rest is a line."""
    along = max(study.varied, key=lambda name: (_is_numeric(study, name), len(study.levels[name])))
    lines: dict[str, list[dict[str, Any]]] = {}
    for row in study.means:
        parts = (
            f"{name} {row[name]}" if _is_numeric(study, name) else row[name]
            for name in study.varied
            if name != along
        )
        lines.setdefault(", ".join(parts) or measure.replace("_", " "), []).append(row)
    if _is_numeric(study, along):
        lines = {name: sorted(rows, key=lambda row: row[along]) for name, rows in lines.items()}
    series = [
        Series(name, [row[along] for row in rows], [row[measure] for row in rows])
        for name, rows in lines.items()
    ]
    draw = page.line_chart if _is_numeric(study, along) else page.bar_chart
    draw(MEASURES[measure], series, x_label=along.replace("_", " "))


def _is_numeric(study: Study, factor: str) -> bool:
    return not isinstance(study.levels[factor][0], str)
