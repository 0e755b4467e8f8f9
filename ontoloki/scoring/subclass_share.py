"""Say when a long rule describes one subclass, since the class has few other members.

In a sample that is nearly all people, the rule for "animal" begins with a place of birth.
"""

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.brief import MOST_SHOWN_WHOLE
from ontoloki.results.records import Caveat
from ontoloki.scoring.trial import Trial
from ontoloki.scoring.verdicts import PARTLY_CONSISTENT_FROM

DOMINANT_SHARE = 0.8


def subclass_share_caveats(kb: KnowledgeBase, trial: Trial) -> list[Caveat]:
    """About the smallest subclass that has most of the members."""
    if len(trial.rule.clauses) <= MOST_SHOWN_WHOLE or trial.score < PARTLY_CONSISTENT_FROM:
        return []
    below, members = row_of(kb.taxonomy.descendants, trial.task.target), trial.held_out.members
    sizes = kb.members.indptr[below + 1] - kb.members.indptr[below]
    is_dominant = (sizes >= DOMINANT_SHARE * members) & (sizes < members)
    if not is_dominant.any():
        return []
    size, subclass = min(zip(sizes[is_dominant].tolist(), below[is_dominant].tolist(), strict=True))
    iri = kb.taxonomy.iris[subclass]
    message = (
        f"{100 * size // members}% of its members are in {kb.names.describe(iri)},"
        " so the rule mostly describes that subclass"
    )
    return [Caveat(kind="mostly_one_subclass", message=message, about=(iri,))]
