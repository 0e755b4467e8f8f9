"""A t-SNE map of the vectors, coloured by one level of the hierarchy."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import eye_array

from ontoloki.base.errors import OntolokiError
from ontoloki.charts import Page, Series
from ontoloki.embeddings.vectors import Vectors
from ontoloki.kb.model import KnowledgeBase
from ontoloki.semantic.cosine import unit_rows
from ontoloki.semantic.items import ItemNames, Kind
from ontoloki.semantic.measure import Items
from ontoloki.semantic.search import nearest

MOST_POINTS = 10_000
MOST_FINDABLE = 100_000
LEAST_POINTS = 5
MOST_COLOURS = 6
_NEIGHBOURS = 10
_REST = "other"


class Subject(NamedTuple):
    """What a map is to show."""

    title: str
    items: Items
    groups: NDArray[np.str_]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Map:
    title: str
    names: list[str]
    groups: NDArray[np.str_]
    points: NDArray[np.float32]
    total: int
    """How many there were to draw, before sampling."""
    agreement: NDArray[np.float64]
    """For each point, the share of its nearest others, by vector, that are of its group."""
    undrawn: dict[str, int]
    """For those that were sampled out, by name: the point with the most similar vector."""

    def html(self) -> str:
        page = Page(self.title)
        sample = f"A random {len(self.names):,} of " if len(self.names) < self.total else "All "
        page.text(
            f"{sample}{self.total:,}, laid out by t-SNE. Points that lie together have similar"
            " vectors; the axes and the distances between clusters mean nothing."
        )
        names, sizes = np.unique(self.groups, return_counts=True)
        ordered = names[np.lexsort((-sizes, names == _REST))].tolist()
        rows = {name: np.flatnonzero(self.groups == name) for name in ordered}
        series = [
            Series(name, self.points[at, 0], self.points[at, 1], [self.names[row] for row in at])
            for name, at in rows.items()
        ]
        x, y = self.points[list(self.undrawn.values())].T
        remark = "not in the sample, so shown where its nearest point lies"
        series.append(Series(remark, x, y, self.undrawn, hidden=True))
        findable = len(self.names) + len(self.undrawn)
        only = f"only {findable:,} of the " * (findable < self.total)
        otherwise = f"The map knows {only}{self.title[0].lower()}{self.title[1:]} with a vector."
        page.scatter_chart("Map", series, otherwise=otherwise)
        page.table(
            ("Group", "Points", f"Of the {_NEIGHBOURS} nearest, in the group", "By chance"),
            [
                (name, len(at), self.agreement[at].mean(), (len(at) - 1) / (len(self.names) - 1))
                for name, at in rows.items()
            ],
        )
        return page.html()


def subject_of(
    kb: KnowledgeBase, names: ItemNames, root: int | None, level: int, among: Kind | None
) -> Subject:
    """What lies under `root`, each in the group with most of its classes, or else the larger."""
    taxonomy = kb.taxonomy
    tops = np.flatnonzero(np.diff(taxonomy.parents.indptr) == 0) if root is None else [root]
    children, groups = taxonomy.parents.T.tocsr(), np.array(tops)
    seen = groups
    # Several roots are themselves the first level.
    for _ in range(level - (len(groups) > 1)):
        groups = np.setdiff1d(children[groups].indices, seen)
        seen = np.union1d(seen, groups)
        if not len(groups):
            raise OntolokiError(f"the hierarchy to map has no level {level}")

    among = among or ("instances" if names.instance_count else "classes")
    classes = kb.asserted[: names.instance_count]
    if among == "classes":
        classes = eye_array(len(taxonomy), dtype=bool, format="csr")
    inside = np.flatnonzero(classes @ taxonomy.ancestors[:, tops].sum(axis=1))
    votes = (classes[inside].astype(np.int32) @ taxonomy.ancestors[:, groups]).tocoo()
    order = np.lexsort((votes.col, -np.bincount(votes.col)[votes.col], -votes.data, votes.row))
    rows, first = np.unique(votes.row[order], return_index=True)
    columns = votes.col[order[first]]
    largest = np.argsort(-np.bincount(columns), kind="stable")[:MOST_COLOURS]
    labels = np.full(len(inside), _REST, dtype=object)
    for column in largest:
        labels[rows[columns == column]] = kb.names.distinct_label(taxonomy.iris[groups[column]])

    title = among.capitalize()
    if root is not None:
        title += f" under {kb.names.describe(taxonomy.iris[root])}"
    _require_points(len(inside), title)
    return Subject(title, names.all_of(among)[inside], labels)


def draw_map(vectors: Vectors, subject: Subject, seed: int) -> Map:
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    if vectors.is_score:
        raise OntolokiError("sparse vectors are single scores, which leave nothing to map")
    present = np.flatnonzero(np.isin(subject.items, vectors.present))
    _require_points(len(present), subject.title)
    shuffled = np.random.default_rng(seed).permutation(present)
    drawn = np.sort(shuffled[:MOST_POINTS])
    items, groups = subject.items[drawn], subject.groups[drawn].astype(str)
    values = unit_rows(vectors.values[items])
    with threadpool_limits(1):
        layout = TSNE(perplexity=min(30, (len(items) - 1) / 3), max_iter=600, random_state=seed)
        points = layout.fit_transform(values)
    near, _ = nearest(vectors.measure(), items, items, min(_NEIGHBOURS, len(items) - 1))
    rest = subject.items[np.sort(shuffled[MOST_POINTS:MOST_FINDABLE])]
    beside = np.searchsorted(items, nearest(vectors.measure(), rest, items, 1)[0][:, 0])

    def described(chosen: Items) -> list[str]:
        return [vectors.kb.names.describe(vectors.names.iri(item)) for item in chosen.tolist()]

    return Map(
        title=subject.title,
        names=described(items),
        groups=groups,
        points=points,
        total=len(present),
        agreement=(groups[np.searchsorted(items, near)] == groups[:, None]).mean(axis=1),
        undrawn=dict(zip(described(rest), beside.tolist(), strict=True)),
    )


def _require_points(count: int, title: str) -> None:
    if count < LEAST_POINTS:
        raise OntolokiError(f"{title}: a map needs {LEAST_POINTS} points, and there are {count}")
