"""Zhang and Haglin's study: what is left at each level, and how similarity drifts with it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from ontoloki.charts import Page, Series
from ontoloki.kb.relations import relation
from ontoloki.scaling.levels import layers_of, links_among
from ontoloki.scaling.slims import Slim
from ontoloki.semantic.measure import DECIMALS, Items, Measure
from ontoloki.semantic.options import Combiner
from ontoloki.semantic.sets import SetMeasure


@dataclass(frozen=True, slots=True, kw_only=True)
class Remainder:
    """What one level leaves of one ontology."""

    ontology: str
    level: int
    classes: int
    class_share: float
    edges: int
    edge_share: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Drift:
    """The similarity of two ontologies at one level."""

    first: str
    second: str
    measure: str
    combiner: str
    level: int
    similarity: float
    fluctuation: float | None
    """The change since level 0, as a signed share of it; None if that was 0."""


class Peeled:
    """One ontology or slim, level by level. What lies below what is read from the full links."""

    def __init__(self, slim: Slim, links: csr_array) -> None:
        self.name, self._classes = slim.name, slim.classes
        self._links = links_among(links, slim.classes)
        self._layers = layers_of(self._links)
        self.level_count = int(self._layers.max()) + 1

    def classes(self, level: int) -> Items:
        return self._classes[self._layers >= level]

    def remainders(self) -> list[Remainder]:
        # A link goes when its lower end does.
        classes, edges = (
            np.bincount(self._layers, weights)[::-1].cumsum()[::-1].astype(int).tolist()
            for weights in (None, np.diff(self._links.indptr))
        )
        return [
            Remainder(
                ontology=self.name,
                level=level,
                classes=classes[level],
                class_share=round(classes[level] / classes[0], DECIMALS),
                edges=edges[level],
                edge_share=round(edges[level] / edges[0], DECIMALS) if edges[0] else None,
            )
            for level in range(self.level_count)
        ]


def drifts(
    first: Peeled,
    second: Peeled,
    measures: Mapping[str, Measure],
    combiners: Sequence[Combiner],
    class_count: int,
) -> list[Drift]:
    """Up to the level at which either is down to one layer. Measures see the unscaled ontology."""
    levels = min(first.level_count, second.level_count)
    members = [ontology.classes(level) for ontology in (first, second) for level in range(levels)]
    owners = np.repeat(np.arange(len(members)), list(map(len, members)))
    sets = relation(owners, np.concatenate(members), (len(members), class_count))
    rows, columns = np.arange(2 * levels, dtype=np.int32).reshape(2, levels)
    found = []
    for (name, measure), combiner in product(measures.items(), combiners):
        block = SetMeasure(measure, sets, combiner).block(rows, columns)
        scores = block.diagonal().round(DECIMALS).tolist()
        found += [
            Drift(
                first=first.name,
                second=second.name,
                measure=name,
                combiner=combiner,
                level=level,
                similarity=score,
                fluctuation=round(score / scores[0] - 1, DECIMALS) if scores[0] else None,
            )
            for level, score in enumerate(scores)
        ]
    return found


def scaling_page(remainders: Sequence[Remainder], similarities: Sequence[Drift]) -> str:
    page = Page("Ontological scaling")
    page.text("Each level removes the lowest layer: the classes that have none left below them.")
    for title, field in (("Classes left", "class_share"), ("Edges left", "edge_share")):
        curves = _curves([(row.ontology, row.level, getattr(row, field)) for row in remainders])
        page.line_chart(title, curves, x_label="Level", y_label="Share", y_range=(0, 1))
    page.table(
        ("Ontology", "Level", "Classes", "Share of classes", "Edges", "Share of edges"),
        list(map(astuple, remainders)),
    )
    if similarities:
        page.heading("How the similarity of two ontologies moves")
        page.text(
            "Fluctuation is the change of similarity since level 0, as a share of it: at -0.10 the"
            " two look a tenth less alike than they did whole. The nearer a line stays to 0, the"
            " better the scaled ontologies stand in for the whole ones under that measure. Unlike"
            " similarity, it is on one scale for every measure, and so are all these charts."
        )
    shares = [0, *(row.fluctuation or 0 for row in similarities)]
    limits = math.floor(10 * min(shares)) / 10, math.ceil(10 * max(shares)) / 10
    for pair in dict.fromkeys((row.first, row.second) for row in similarities):
        page.heading(" and ".join(pair))
        _compare(page, [row for row in similarities if (row.first, row.second) == pair], limits)
    return page.html()


def _compare(page: Page, rows: Sequence[Drift], limits: tuple[float, float]) -> None:
    """The measures side by side: a chart for each combiner, and then their similarities."""
    for combiner in dict.fromkeys(row.combiner for row in rows):
        points = [(r.measure, r.level, r.fluctuation) for r in rows if r.combiner == combiner]
        title = f"Combined by {combiner.replace('-', ' ')}"
        page.line_chart(
            title, _curves(points), x_label="Level", y_label="Fluctuation", y_range=limits
        )
    lines: dict[tuple[str, str], list[Drift]] = {}
    for row in rows:
        lines.setdefault((row.measure, row.combiner.replace("-", " ")), []).append(row)
    levels = [f"Level {level}" for level in dict.fromkeys(row.level for row in rows)]
    page.table(
        ("Similarity by", "Combiner", *levels, "Largest fluctuation"),
        [
            (
                *key,
                *(row.similarity for row in line),
                max((row.fluctuation for row in line), key=lambda share: abs(share or 0)),
            )
            for key, line in lines.items()
        ],
    )


def _curves(points: Sequence[tuple[str, int, float | None]]) -> list[Series]:
    return [
        Series(
            name,
            [str(level) for of, level, _ in points if of == name],
            [value for of, _, value in points if of == name],
        )
        for name in dict.fromkeys(name for name, _, _ in points)
    ]
