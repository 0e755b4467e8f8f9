"""Stated memberships that the evidence is against.

An instance that is merely unlike the other members is seldom misfiled: most exceptions are sound.
A doubt is likely only with a second sign: a class that fits and would take this one's place, or
another class of the instance that does not go with this one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.annotations import EVIDENCE_GROUPS
from ontoloki.kb.relations import Numbers, gather, holds_at, pairs_of, relation
from ontoloki.prediction.logistic import Floats
from ontoloki.suspects.members.floors import Floor, floor_of
from ontoloki.suspects.members.scene import NOWHERE, Flags, Scene, beside, best_of_each

MOST_CHANCES = 200_000
"""The pairs that are sampled to find the floor."""
SHORTLIST = 20_000
"""Of the least plausible memberships in a batch, so many get a search for a rival class."""
MOST_RIVALS = 12
ALONE = 0.15
"""The most confidence that a doubt can have without a second sign."""
APART = 0.3
"""Classes that share fewer members than this, of the smaller or of those expected, keep apart."""
NAMED_FROM = 0.7
"""The chance that a better class must have to be named."""
BY_EXPERIMENT = 0.15
"""Annotations from experiments are withdrawn about a seventh as often as others."""


class Doubts(NamedTuple):
    instance: Numbers
    stated: Numbers
    """The class to take away."""
    pair: NDArray[np.intp]
    """The place among the chances of the class that does not fit: the stated one or an ancestor."""
    confidence: Floats
    better: Numbers
    """A class to give in its place, or `NOWHERE`."""


def slip_floor(scene: Scene) -> Floor:
    chances = scene.chances
    is_open = scene.in_scope[chances.class_] & scene.is_examined[chances.instance]
    # Nothing can be wrongly put in a class that nearly everything is in.
    is_open &= chances.prior < 0.9
    pairs = np.flatnonzero(is_open)
    step = 1 + len(pairs) // MOST_CHANCES
    sample, members = pairs[::step], _odd_members(scene, is_open)
    tempting = scene.temptation(sample)
    return floor_of(
        scene.probability[sample] / tempting,
        tempting * chances.weight[sample] * step,
        scene.probability[members] / scene.temptation(members),
    )


def find_doubts(scene: Scene, floor: Floor) -> tuple[Doubts, Floats]:
    """Each instance's most doubtful membership; and how plausible every stated one is."""
    chances = scene.chances
    pairs = _odd_members(
        scene, scene.in_scope[chances.class_] & scene.is_examined[chances.instance]
    )
    lift = scene.probability[pairs] / scene.temptation(pairs)
    shortlist = np.argsort(lift * chances.exclusion[pairs], kind="stable")
    shortlist = shortlist[: max(SHORTLIST, len(scene.batch.rows))]
    shortlist = np.sort(shortlist[lift[shortlist] < 1])
    pairs, lift = pairs[shortlist], lift[shortlist]
    instances, classes = chances.instance[pairs], chances.class_[pairs]

    rivalry, better = _rivals(scene, floor, instances, classes)
    exclusion = np.minimum(1, chances.exclusion[pairs] / APART)
    second = 1 - (1 - rivalry) * exclusion
    odds = floor.odds(lift, 1 / exclusion / scene.partner_odds(instances, classes))
    # Where the floor is nearly as high as chance, the classes mean nothing and none is odd.
    ceiling = (ALONE + (1 - ALONE) * second) * (1 - lift**2) * (1 - floor.level**2)

    doubt, stated = gather(scene.specific, instances)
    is_behind = scene.is_below(stated, classes[doubt])
    doubt, stated = doubt[is_behind], stated[is_behind]
    # It would take a slip in each assertion that leads there.
    odds = (
        odds[doubt] * _proneness(scene, instances[doubt], stated) / np.bincount(doubt)[doubt] ** 2
    )
    confidence = odds / (1 + odds) * ceiling[doubt]
    plausibility = _plausibility(scene, instances[doubt], stated, confidence)

    first = best_of_each(instances[doubt], confidence)
    doubt, stated = doubt[first], stated[first]
    is_placed = _has_another_home(scene, instances[doubt], classes[doubt])
    better = np.where(is_placed, NOWHERE, better[doubt])
    return Doubts(instances[doubt], stated, pairs[doubt], confidence[first], better), plausibility


def _odd_members(scene: Scene, is_open: Flags) -> NDArray[np.intp]:
    """The memberships that are less likely than a guess within their context would be."""
    chances = scene.chances
    is_odd = scene.probability < scene.shares[chances.class_]
    return np.flatnonzero(is_open & chances.is_member & is_odd)


def _rivals(
    scene: Scene, floor: Floor, instances: Numbers, classes: Numbers
) -> tuple[Floats, Numbers]:
    """How well the best class that could replace each of these fits; and the one to name."""
    chances, trees = scene.chances, scene.kb.taxonomy.trees
    # With many slips about, no class seems to fit as well as it does.
    fit = (scene.probability - floor.slips * chances.prior) / max(0.5, 1 - floor.slips)
    gain = (fit.clip(max=1) - chances.prior) / (1 - chances.prior)
    is_asked = np.bincount(instances, minlength=len(scene.batch.rows)) > 0
    pairs = np.flatnonzero(~chances.is_member & (gain > 0.1) & is_asked[chances.instance])
    pairs = pairs[np.lexsort((-gain[pairs], chances.instance[pairs]))]
    owners = chances.instance[pairs]
    pairs = pairs[np.arange(len(pairs)) - owners.searchsorted(owners) < MOST_RIVALS]
    pairs = pairs[~scene.is_barred(chances.instance[pairs], chances.class_[pairs])]

    doubt, rival = beside(chances.instance[pairs], instances)
    one, other = classes[doubt], chances.class_[pairs[rival]]
    is_peer = (trees[one] == trees[other]) | ~(
        scene.is_annotation[one] | scene.is_annotation[other]
    )
    doubt, rival, one, other = doubt[is_peer], pairs[rival[is_peer]], one[is_peer], other[is_peer]
    apartness = (1 - scene.overlap(one, other) / APART).clip(min=0)
    rivalry, better = np.zeros(len(instances)), np.full(len(instances), NOWHERE, np.int32)
    np.maximum.at(rivalry, doubt, gain[rival] * apartness)
    sure = np.flatnonzero((fit[rival] >= NAMED_FROM) & (apartness > 0) & scene.in_scope[other])
    depths = np.diff(scene.kb.taxonomy.ancestors.indptr)
    named = sure[best_of_each(doubt[sure], depths[other[sure]] + fit[rival[sure]])]
    better[doubt[named]] = other[named]
    return rivalry, better


def _proneness(scene: Scene, instances: Numbers, stated: Numbers) -> Floats:
    """How liable these assertions are to be wrong, for the way in which they were made."""
    if (made := scene.kb.provenance) is None:
        return np.ones(len(instances))
    is_shown = np.isin(made.codes, EVIDENCE_GROUPS["EXPERIMENTAL"])[made.evidence]
    shown = relation(made.instances[is_shown], made.classes[is_shown], scene.kb.asserted.shape)
    return np.where(holds_at(shown, scene.batch.rows[instances], stated), BY_EXPERIMENT, 1)


def _has_another_home(scene: Scene, instances: Numbers, classes: Numbers) -> Flags:
    """Whether each instance is stated to be in a class that fits, apart from this one."""
    owners, others = gather(scene.specific, instances)
    trees, doubted = scene.kb.taxonomy.trees, classes[owners]
    is_home = holds_at(scene.likely, instances[owners], others) >= scene.shares[others] / 2
    is_home &= (trees[others] == trees[doubted]) & ~scene.is_below(others, doubted)
    return np.bincount(owners[is_home], minlength=len(instances)) > 0


def _plausibility(scene: Scene, instances: Numbers, stated: Numbers, doubt: Floats) -> Floats:
    """Beside each cell of the batch's `asserted`. Any doubt ranks below all that have none."""
    chances, width = scene.chances, np.int64(len(scene.contexts))
    owners, classes = pairs_of(scene.batch.asserted)
    keys = owners * width + classes
    plausibility = np.full(len(keys), np.nan)
    pairs = np.flatnonzero(chances.is_member & scene.is_examined[chances.instance])
    pairs = pairs[holds_at(scene.batch.asserted, chances.instance[pairs], chances.class_[pairs])]
    cells = keys.searchsorted(chances.instance[pairs] * width + chances.class_[pairs])
    plausibility[cells] = scene.probability[pairs].round(3)
    np.fmin.at(plausibility, keys.searchsorted(instances * width + stated), -doubt)
    return plausibility
