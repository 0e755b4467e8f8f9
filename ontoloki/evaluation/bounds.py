"""Keep the rules that are stored in proportion to the input.

Where classes have several parents, a thousand small families can each be a clause of a thousand
classes. The longest rules then keep only their broadest clauses. Their figures stay as they are.
"""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ontoloki.base.notices import Notice
from ontoloki.base.outline import shortened
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import EVERYTHING, Named, all_of, any_of
from ontoloki.kb.model import KnowledgeBase
from ontoloki.results.records import ClassResult

FREE_CLAUSES = 20_000
"""About 5 MB of results. One more clause is stored for each fact and each membership."""
LEAST_KEPT = 10


def within_bound(
    kb: KnowledgeBase, classes: Sequence[ClassResult]
) -> tuple[tuple[ClassResult, ...], tuple[Notice, ...]]:
    """The classes, with the longest rules cut to one length; and a notice if any was."""
    lengths = np.array([len(result.clauses) for result in classes])
    longest = int(lengths.max(initial=0))
    limits = range(min(LEAST_KEPT, longest) + 1, longest + 1)
    fitting = bisect_right(limits, _room(kb), key=lambda limit: lengths.clip(max=limit).sum())
    if fitting == len(limits):
        return tuple(classes), ()
    limit, writer = limits[fitting] - 1, ManchesterWriter(kb.names)
    cut = [result.iri for result in classes if len(result.clauses) > limit]
    notice = Notice(
        kind="bounded",
        count=len(cut),
        message=f"rules stored with only their {limit} broadest clauses, though scored whole",
        examples=tuple(map(kb.names.describe, cut[:5])),
    )
    return tuple(_cut(result, limit, writer) for result in classes), (notice,)


def _room(kb: KnowledgeBase) -> int:
    facts = [kb.asserted, *kb.links.values(), *(each.holders for each in kb.attributes.values())]
    return FREE_CLAUSES + sum(matrix.nnz for matrix in facts)


def _cut(result: ClassResult, limit: int, writer: ManchesterWriter) -> ClassResult:
    if len(result.clauses) <= limit:
        return result
    tree = any_of(clause.tree for clause in result.clauses[:limit])
    rule = writer.text(all_of([Named(result.context) if result.context else EVERYTHING, tree]))
    return replace(
        result,
        rule=rule,
        tree=tree,
        clauses=result.clauses[:limit],
        comparison=tuple(
            replace(each, rule=shortened(each.rule, len(rule))) for each in result.comparison
        ),
        clauses_left_out=len(result.clauses) - limit,
    )
