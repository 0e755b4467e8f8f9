"""Predictions, of which there may be millions, as arrays and as the rows that users get."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers

NO_CLAUSE = -1
_STEPS = 10_000
"""A confidence has four decimals."""
STEP = 1 / _STEPS

Clauses = Sequence[tuple[str, str]]
"""Each as its text and the class that it belongs to."""


class Prediction(NamedTuple):
    instance: str
    class_: str
    confidence: float
    clause: str
    """The clause that fired, in Manchester syntax; empty if none did."""
    rule_of: str
    """The class that the clause belongs to: this one, or one below it."""
    asserted: bool
    """Whether the input says so already."""


class Field(NamedTuple):
    """One field of all the predictions."""

    values: Sequence[Any]
    positions: NDArray[np.integer]
    """For each prediction, its place in `values`."""

    def cells(self) -> Iterator[Any]:
        return map(self.values.__getitem__, self.positions.data)


class Found(NamedTuple):
    nodes: Numbers
    classes: Numbers
    confidence: NDArray[np.floating]
    clause: Numbers
    asserted: NDArray[np.bool_]

    @classmethod
    def of(cls, nodes: NDArray, classes: NDArray, confidence: NDArray) -> "Found":
        unsaid = np.full(len(nodes), NO_CLAUSE, np.int32), np.zeros(len(nodes), dtype=bool)
        return cls(nodes.astype(np.int32), classes.astype(np.int32), confidence, *unsaid)

    def where(self, chosen: NDArray) -> "Found":
        return Found._make(column[chosen] for column in self)

    def with_clauses_of(self, fired: "Found") -> "Found":
        if not len(fired.nodes):
            return self
        keys, known = (each.nodes.astype(np.int64) << 32 | each.classes for each in (self, fired))
        order = np.argsort(known)
        places = order.take(known.searchsorted(keys, sorter=order), mode="clip")
        return self._replace(
            clause=np.where(known[places] == keys, fired.clause[places], NO_CLAUSE)
        )

    def fields(self, kb: KnowledgeBase, clauses: Clauses, cut: "Cut") -> list[Field]:
        """By instance, the most confident first; of classes as likely, the more specific."""
        steps = np.rint(self.confidence * np.float64(_STEPS)).astype(np.int16)
        ranks = np.argsort(np.argsort(-np.diff(kb.taxonomy.ancestors.indptr), kind="stable"))
        order = np.argsort(self.nodes.astype(np.int64) << 32 | ranks[self.classes])
        order = order[np.argsort((self.nodes * np.int64(2**16) - steps)[order], kind="stable")]
        order = order[steps[order] / _STEPS >= cut.least]
        if cut.top is not None:
            nodes = self.nodes[order]
            order = order[np.arange(len(order)) - nodes.searchsorted(nodes) < cut.top]
        return [
            Field(kb.nodes, self.nodes[order]),
            Field(kb.taxonomy.iris, self.classes[order]),
            Field([step / _STEPS for step in range(_STEPS + 1)], steps[order]),
            Field([*(text for text, _ in clauses), ""], self.clause[order]),
            Field([*(owner for _, owner in clauses), ""], self.clause[order]),
            Field((False, True), self.asserted[order].view(np.int8)),
        ]


class Cut(NamedTuple):
    """Which predictions are wanted: those this confident, and so many of each node."""

    least: float
    top: int | None = None

    def bars(self, found: Found, count: int) -> NDArray[np.float64]:
        """For each node, a confidence that its best pair, and all that make the cut, reach."""
        bars, best = np.full(count, self.least, np.float64), np.zeros(count, np.float32)
        if self.top is not None:
            # The bits of a float that is not negative sort as it does.
            keys = np.sort(found.nodes.astype(np.int64) << 32 | found.confidence.view(np.int32))
            sizes = np.bincount(found.nodes, minlength=count)
            has_enough = sizes >= self.top
            last = keys[sizes.cumsum()[has_enough] - min(self.top, len(keys))]
            bars[has_enough] = last.astype(np.int32).view(np.float32).clip(min=self.least)
        np.maximum.at(best, found.nodes, found.confidence)
        return np.minimum(bars, best)


def joined(parts: Sequence[Found]) -> Found:
    nothing = Found.of(*np.empty((3, 0), np.float32))
    return Found._make(map(np.concatenate, zip(nothing, *parts, strict=True)))
