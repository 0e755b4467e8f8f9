"""A similarity measure as the sampler's distance, blind to the target's memberships.

An instance's classes in the target's line, above or below, would say which side it is on, so they
are hidden. Information content comes from structure, as counts of instances would carry the
memberships of the test rows.
"""

import numpy as np

from ontoloki.base.errors import SettingsError
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.taxonomy import row_of
from ontoloki.semantic import kernels
from ontoloki.semantic.catalogue import class_measure
from ontoloki.semantic.hierarchy import RootedHierarchy, links_of
from ontoloki.semantic.measure import Items, Scores
from ontoloki.semantic.options import FORMULAS, MeasureSettings

_MOST_MEMBERS = 1000
_PROFILE_CLASSES = 32
_MEASURES = tuple(name for name in FORMULAS if name != "al-mubaid-bridges")


class BlindSimilarity:
    def __init__(self, kb: KnowledgeBase, measure: str) -> None:
        if measure not in _MEASURES:
            choices = ", ".join(("jaccard", *_MEASURES))
            raise SettingsError(f"no distance named {measure!r}; choose from {choices}")
        self._asserted = kb.asserted
        self._above = RootedHierarchy(links_of(kb.taxonomy)).ancestors
        self._below = self._above.T.tocsr()
        settings = MeasureSettings(measure=measure, information="structure")
        self._measure, _ = class_measure(kb, settings)

    def to_members(self, target: int, members: Items, candidates: Items) -> Scores:
        """Each candidate's best-match average with the classes commonest among the members.

        NaN where the candidate, or every member, has no class outside the target's line. Only
        the first thousand members are read, so pass them in a random order.
        """
        visible = np.ones(self._above.shape[0], bool)
        visible[row_of(self._above, target)] = visible[row_of(self._below, target)] = False
        held = self._asserted[members[:_MOST_MEMBERS]].indices
        classes, counts = np.unique(held[visible[held]], return_counts=True)
        if not len(classes):
            return np.full(len(candidates), np.nan)
        profile = np.argsort(-counts, kind="stable")[:_PROFILE_CLASSES]

        owners, owned = self._asserted[candidates].nonzero()
        owners, owned = owners[visible[owned]].astype(np.int32), owned[visible[owned]]
        offered, places = np.unique(owned, return_inverse=True)
        cells = self._measure.block(offered, classes[profile])
        matches = np.zeros((len(candidates), len(profile)))
        kernels.pour(cells, places.astype(np.int32), matches, owners, True)
        from_members = np.average(matches, axis=1, weights=counts[profile])
        sizes = np.bincount(owners, minlength=len(candidates))
        own_total = np.bincount(owners, cells.max(axis=1)[places], len(candidates))
        return (from_members + own_total / np.where(sizes, sizes, np.nan)) / 2
