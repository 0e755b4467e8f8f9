"""Say which subclass links the memberships suggest, in place of a rule that would be circular."""

import numpy as np

from ontoloki.features.cotypes import co_types
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.records import Caveat


def missing_link_caveats(kb: KnowledgeBase) -> dict[int, list[Caveat]]:
    """For each class that may lack a parent, a caveat about each such parent."""
    caveats: dict[int, list[Caveat]] = {}
    if kb.mode != "individuals" or not kb.types.nnz:
        return caveats
    for lower, upper in np.column_stack(pairs_of(co_types(kb).links)).tolist():
        own, others = row_of(kb.members, lower), row_of(kb.members, upper)
        inside, parent = np.count_nonzero(np.isin(own, others)), kb.taxonomy.iris[upper]
        share = f"all {inside:,}" if inside == len(own) else f"{inside:,}"
        link = "equivalent to" if inside == len(own) == len(others) else "a subclass of"
        message = (
            f"may be {link} {kb.names.describe(parent)}, which has {share} of its members."
            " No axiom links the two"
        )
        caveat = Caveat(kind="missing_link", message=message, about=(parent,))
        caveats.setdefault(lower, []).append(caveat)
    return caveats
