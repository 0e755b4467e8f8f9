"""The outcome of a study: one row a run, and the means over repeats."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any

from ontoloki.base.files import tsv_text
from ontoloki.base.wording import counted

if TYPE_CHECKING:
    import pandas as pd

MEASURES = {
    "classes_scored": "Classes scored",
    "score": "Ontology score",
    "consistent": "Share of classes that are consistent",
    "significant": "Share of classes that are significant",
    "p_below_005": "Share of classes with p < 0.05, before correction",
    "conditions": "Conditions in the median rule",
    "recovered": "Share of planted rules recovered exactly",
    "fresh_score": "Score of the learned rules on fresh, unscrambled instances",
    "interval_coverage": "Share of 95% intervals that hold the rule's true score",
    "planted": "Instances with a planted mistake, k",
    "suspects": "Suspects listed",
    "caught": "Share of planted mistakes that are listed",
    "precision_at_k": "Share of the first k suspects that are planted mistakes",
    "average_precision": "Average precision of the suspects",
    "cpu_seconds": "CPU seconds to evaluate",
}


@dataclass(frozen=True, kw_only=True)
class Study:
    subject: str
    """What was studied, as a phrase."""
    levels: Mapping[str, Sequence[Any]]
    """The values of each factor, `learner` and `negatives` among them."""
    runs: Sequence[Mapping[str, Any]]

    def __repr__(self) -> str:
        return f"<Study: {counted(len(self.runs), 'run')} on {self.subject}>"

    @cached_property
    def varied(self) -> list[str]:
        return [name for name, values in self.levels.items() if len(values) > 1]

    @cached_property
    def measures(self) -> list[str]:
        return [name for name in MEASURES if any(run.get(name) is not None for run in self.runs)]

    @cached_property
    def means(self) -> list[dict[str, Any]]:
        """One row for each combination of factors, with the score's spread over the repeats."""
        groups: dict[tuple[Any, ...], list[Mapping[str, Any]]] = {}
        for run in self.runs:
            groups.setdefault(tuple(run[name] for name in self.levels), []).append(run)
        rows = []
        for key, runs in groups.items():
            row = dict(zip(self.levels, key, strict=True))
            for name in self.measures:
                values = [run[name] for run in runs if run.get(name) is not None]
                row[name] = fmean(values) if values else None
                if name == "score":
                    row["score_sd"] = stdev(values) if len(values) > 1 else None
            rows.append(row)
        return rows

    def tsv(self) -> str:
        return tsv_text(*self._table())

    def frame(self) -> pd.DataFrame:
        """The rows of `study.tsv`."""
        import pandas as pd

        header, rows = self._table()
        return pd.DataFrame(rows, columns=header)

    def _table(self) -> tuple[list[str], list[list[Any]]]:
        factors = [*self.levels, "repeat"]
        return factors + self.measures, [
            [run[name] for name in factors]
            + [None if run.get(name) is None else round(run[name], 4) for name in self.measures]
            for run in self.runs
        ]
