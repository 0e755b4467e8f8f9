"""Turn a learner's rule into what a person reads: class expressions, broadest clause first."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import EVERYTHING, Expression, Named, all_of
from ontoloki.features.simplify import Simplifier
from ontoloki.features.view import TargetView
from ontoloki.kb.model import KnowledgeBase
from ontoloki.learners.packed import match, pack
from ontoloki.numeric.arrays import empty, zeros
from ontoloki.numeric.compiled import compiled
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
        clauses, rows, starts = validation.clauses, validation.clause_rows, validation.clause_starts
        while True:
            table, matched = _broadest_first(rows, starts, is_member)
            numbers, *counts = table.T.tolist()
            ordered = map(clauses.__getitem__, numbers)
            clauses = tuple([each if len(each) < 2 else tuple(sorted(each)) for each in ordered])
            simple = self._simplifier.rule(clauses, view.expression)
            if simple.clauses == clauses:
                break
            clauses, no_folds = simple.clauses, np.zeros(len(is_member), np.int8)
            _, rows, starts = match(view.matrix, pack([clauses]), no_folds, 0)

        text = self._manchester.text
        genus = Named(self._iris[context]) if context is not None and clauses else EVERYTHING
        return ShownRule(
            text(all_of([genus, simple.tree])),
            simple.tree,
            tuple(map(Clause, map(text, simple.parts), simple.parts, *counts)),
            confusion_of(matched, is_member),
            matched,
        )


@compiled
def _broadest_first(
    rows: NDArray[np.int32], starts: NDArray[np.int64], is_member: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """A line for each clause, with the fields above; and the rows that any clause matches.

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
    table, kept = empty((count, NEW_MEMBERS + 1), np.int64), 0
    for place in range(count):
        start, end, new = starts[order[place]], starts[order[place] + 1], 0
        for entry in range(start, end):
            new += is_member[rows[entry]] & (not matched[rows[entry]])
        if new:
            for entry in range(start, end):
                matched[rows[entry]] = True
            table[kept, NUMBER], table[kept, NEW_MEMBERS] = order[place], new
            table[kept, MEMBERS], table[kept, OTHERS] = members[place], end - start - members[place]
            kept += 1
    return table[:kept], matched
