"""Say when a long rule describes one subclass, since the class has few other members.

In a sample that is nearly all people, the rule for "animal" begins with a place of birth.
"""

from functools import cached_property

import numpy as np

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.brief import MOST_SHOWN_WHOLE
from ontoloki.results.records import Caveat
from ontoloki.scoring.trial import Trial
from ontoloki.scoring.verdicts import PARTLY_CONSISTENT_FROM

DOMINANT_SHARE = 0.8


class SubclassShares:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def caveats(self, trial: Trial) -> list[Caveat]:
        """About the smallest subclass that has most of the members."""
        if len(trial.rule.clauses) <= MOST_SHOWN_WHOLE or trial.score < PARTLY_CONSISTENT_FROM:
            return []
        if (subclass := self._dominant.get(trial.task.target)) is None:
            return []
        size, iri = len(row_of(self._kb.members, subclass)), self._kb.taxonomy.iris[subclass]
        message = (
            f"{100 * size // trial.held_out.members}% of its members are in"
            f" {self._kb.names.describe(iri)}, so the rule mostly describes that subclass"
        )
        return [Caveat(kind="mostly_one_subclass", message=message, about=(iri,))]

    @cached_property
    def _dominant(self) -> dict[int, int]:
        """For each class that has such a subclass, the smallest."""
        sizes = np.diff(self._kb.members.indptr)
        below, above = pairs_of(self._kb.taxonomy.ancestors)
        is_dominant = (sizes[below] >= DOMINANT_SHARE * sizes[above]) & (
            sizes[below] < sizes[above]
        )
        below, above = below[is_dominant], above[is_dominant]
        order = np.argsort(sizes[below], kind="stable")
        classes, firsts = np.unique(above[order], return_index=True)
        return dict(zip(classes.tolist(), below[order[firsts]].tolist(), strict=True))
