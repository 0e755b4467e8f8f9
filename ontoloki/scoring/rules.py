"""Turn a learner's rule into what a person reads: class expressions, broadest clause first."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import EVERYTHING, Expression, Named, Or, Value, all_of, any_of
from ontoloki.features.simplify import Simplifier
from ontoloki.features.view import TargetView
from ontoloki.kb.model import KnowledgeBase
from ontoloki.learners.packed import NO_FLAG, match, pack
from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import compiled
from ontoloki.numeric.matrix import Clauses
from ontoloki.numeric.sorting import sort_falling
from ontoloki.results.records import Clause, Confusion
from ontoloki.scoring.folds import Validation, confusion_of

NUMBER, MEMBERS, OTHERS, NEW_MEMBERS = range(4)


class ShownRule(NamedTuple):
    text: str
    tree: Expression
    clauses: tuple[Clause, ...]
    fitted: Confusion
    matched: NDArray[np.bool_]
    """For each row, whether any clause matches it."""


class RuleWriter:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._iris = kb.taxonomy.iris
        self._simplifier = Simplifier(kb)
        self._manchester = ManchesterWriter(kb.names)

    def write(
        self,
        validation: Validation,
        view: TargetView,
        is_member: NDArray[np.bool_],
        context: int | None,
    ) -> ShownRule:
        table, matched = _broadest_first(
            validation.clause_rows, validation.clause_starts, is_member
        )
        parts = _listed_values(view, validation.lone_flags.take(table[NUMBER]).tolist())
        if parts is None:
            parts, tree, table, matched = self._simplified(
                validation.clauses, table, matched, view, is_member
            )
        else:
            tree = Or(parts) if len(parts) > 1 else any_of(parts)
        text = self._manchester.text
        genus = Named(self._iris[context]) if context is not None and parts else EVERYTHING
        return ShownRule(
            text(all_of([genus, tree])),
            tree,
            tuple(map(Clause, map(text, parts), parts, *table[MEMBERS:].tolist())),
            confusion_of(matched, is_member),
            matched,
        )

    def _simplified(
        self,
        clauses: Clauses,
        table: NDArray[np.int64],
        matched: NDArray[np.bool_],
        view: TargetView,
        is_member: NDArray[np.bool_],
    ) -> tuple[tuple[Expression, ...], Expression, NDArray[np.int64], NDArray[np.bool_]]:
        """Each clause and the whole as expressions, and `_broadest_first` of what is left."""
        while True:
            clauses = tuple(tuple(sorted(clauses[number])) for number in table[NUMBER].tolist())
            simple = self._simplifier.rule(clauses, view.expression)
            if simple.clauses == clauses:
                return simple.parts, simple.tree, table, matched
            clauses, no_folds = simple.clauses, np.zeros(len(is_member), np.int8)
            _, rows, starts, _ = match(view.matrix, pack([clauses]), no_folds, 0)
            table, matched = _broadest_first(rows, starts, is_member)


def _listed_values(view: TargetView, flags: list[int]) -> tuple[Expression, ...] | None:
    """Most rules only list values, and have nothing to simplify. None for any other."""
    if view.flags is None or NO_FLAG in flags:
        return None
    parts = view.flags(flags)
    return parts if set(map(type, parts)) <= {Value} else None


@compiled
def _broadest_first(
    rows: NDArray[np.int32], starts: NDArray[np.int64], is_member: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """The fields above, by clause; and the rows that any clause matches.

    A clause whose members all fit broader ones could only add false matches, and is left out.
    """
    count = len(starts) - 1
    members, order = zeros(2 * count, np.float64), empty(2 * count, np.int32)
    for clause in range(count):
        order[clause] = clause
        for entry in range(starts[clause], starts[clause + 1]):
            members[clause] += is_member[rows[entry]]
    sort_falling(members, order, count)
    matched = zeros(len(is_member), np.bool_)
    table, kept = empty((NEW_MEMBERS + 1, count), np.int64), 0
    for place in range(count):
        start, end, new = starts[order[place]], starts[order[place] + 1], 0
        for entry in range(start, end):
            new += is_member[rows[entry]] & (not matched[rows[entry]])
        if new:
            for entry in range(start, end):
                matched[rows[entry]] = True
            table[NUMBER, kept], table[NEW_MEMBERS, kept] = order[place], new
            table[MEMBERS, kept], table[OTHERS, kept] = members[place], end - start - members[place]
            kept += 1
    return table[:, :kept], matched
