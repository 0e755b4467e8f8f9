"""P@N: how many of a term's N nearest by a measure are among its N nearest by a reference."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.base.notices import Notice
from ontoloki.semantic.items import UNKNOWN, ItemNames
from ontoloki.semantic.measure import Measure
from ontoloki.semantic.pairs import read_pairs
from ontoloki.semantic.search import nearest

SIZES = (3, 5, 10, 20)

Reference = Mapping[int, Sequence[int]]
"""For each item its neighbours, nearest first."""


class Precision(NamedTuple):
    n: int
    precision: float
    chance: float
    terms: int
    """Those for which the reference lists at least `n` neighbours."""


def read_reference(path: StrPath, names: ItemNames) -> tuple[Reference, list[Notice]]:
    """A term and a neighbour in each row, nearest first unless a column gives their `rank`."""
    table = read_pairs(path, names)
    at = {name.casefold().replace("bor", "bour"): n for n, name in enumerate(table.header)}
    rows = table.rows
    if "rank" in at and (ranks := table.numbers(at["rank"])) is not None:
        rows = [rows[place] for place in np.argsort(ranks, kind="stable")]
    second = at.get("neighbour", 1)
    first = at.get("term", int(second == 0))
    terms, neighbours = ([row[column] for row in rows] for column in (first, second))
    lists: dict[int, dict[int, None]] = defaultdict(dict)
    for term, other in np.column_stack([names.numbers(terms), names.numbers(neighbours)]).tolist():
        if UNKNOWN not in (term, other) and term != other:
            lists[term][other] = None
    if max(map(len, lists.values()), default=0) < SIZES[0]:
        raise InputError(f"lists no known term with {SIZES[0]} or more known neighbours", path)
    return {term: list(found) for term, found in lists.items()}, names.notices(terms + neighbours)


def precision_at(measure: Measure, reference: Reference) -> tuple[Precision, ...]:
    """Neighbours are sought among all the terms that the reference names."""
    queries = np.array(sorted(reference), np.int32)
    candidates = np.unique(np.concatenate([queries, *reference.values()])).astype(np.int32)
    found, _ = nearest(measure, queries, candidates, SIZES[-1])
    lists = list(zip(map(reference.__getitem__, queries.tolist()), found.tolist(), strict=True))
    figures = []
    for n in SIZES:
        hits = [len({*theirs[:n]} & {*ours[:n]}) for theirs, ours in lists if len(theirs) >= n]
        if hits:
            figures.append(
                Precision(n, sum(hits) / len(hits) / n, n / (len(candidates) - 1), len(hits))
            )
    return tuple(figures)
