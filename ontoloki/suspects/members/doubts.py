"""Stated memberships that the evidence is against.

An instance that is merely unlike the other members is seldom misfiled: most exceptions are sound.
A doubt needs a second sign to be likely: a class that fits and would take this one's place, or
another class of the instance that does not go with this one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.annotations import EVIDENCE_GROUPS
from ontoloki.kb.relations import Numbers, gather, holds_at, pairs_of, relation
from ontoloki.negatives.context import NOWHERE
from ontoloki.prediction.logistic import Floats
from ontoloki.suspects.members.scene import APART, Flags, Scene, beside, best_of_each

SHORTLIST = 30_000
"""Of a batch's least plausible memberships, at least so many are looked into."""
AMONG_ITS_KIND = 0.45
"""No membership is doubted that has this share of the neighbours' vote."""
MOST_RIVALS = 12
STATED_RIVAL = 0.75
TELLING_SKILL = 0.25
"""Among classes that are told apart less well than this, a misfit is less of a surprise."""
NAMED_FROM = 0.78
"""The chance that a better class must have to be named, and its share among one trait's holders."""
BY_EXPERIMENT = 0.15
"""Annotations from experiments are withdrawn about a seventh as often as others."""

WEIGHTS = {
    "none": -1.57,
    "unlikely": 0.34,
    "unlikely beside its siblings": 0.09,
    "small class": -3.95,
    "rival": 1.11,
    "any sign": 0.21,
    "stated again": -3.29,
    "nearer a stranger": 1.72,
    "company": -2.51,
}
"""In log odds. `python -m benchmarks.suspect_weights` fits them."""


class Cases(NamedTuple):
    """Memberships that are less likely than a guess would be."""

    pair: NDArray[np.intp]
    """The place among the chances."""
    signs: Floats
    """A row for each of the `WEIGHTS`."""
    clashing: Numbers
    """Another class of the instance that does not go with it, or `NOWHERE`."""
    clash: Floats
    """The log odds that this adds. Real mistakes in the data would spoil a fitted weight."""
    better: NDArray[np.intp]
    """The place among the chances of a class to give instead, or `NOWHERE`."""


class Doubts(NamedTuple):
    """One for each instance that has any."""

    pair: NDArray[np.intp]
    """The class that does not fit, which is the stated one or an ancestor."""
    log_odds: Floats
    stated: Numbers
    """The class to take away."""
    clashing: Numbers
    better: NDArray[np.intp]


def doubtful_cases(scene: Scene) -> Cases:
    chances, (is_within, probability, usual) = scene.chances, scene.placed
    is_open = scene.is_open & chances.is_member
    is_open &= is_within & (usual < 1) & (chances.vote < AMONG_ITS_KIND)
    pairs = np.flatnonzero(is_open & (probability < usual.clip(0.3, 0.8)))
    shares = scene.sizes[chances.class_[pairs]] / scene.population
    unlikely = np.log(shares.clip(1e-7, 1) / scene.probability[pairs])
    among_siblings = np.log(usual[pairs] / probability[pairs])
    order = np.argsort(-unlikely - among_siblings, kind="stable")
    kept = np.sort(order[: max(SHORTLIST, len(scene.batch.rows))])
    pairs = pairs[kept]
    instances, classes = chances.instance[pairs], chances.class_[pairs]

    rivalry, better = _rivals(scene, instances, classes)
    clashing, harmony = scene.clashes(pairs)
    # A stated class that fits is a rival too, though an instance may now and then have both.
    fitting = scene.held(instances, clashing.clip(min=0))
    rivalry = np.maximum(rivalry, np.minimum(STATED_RIVAL, fitting * (1 - harmony**2)))
    is_placed = _has_another_home(scene, instances, classes) | ((harmony < 1) & (fitting > 0.25))
    signs = (
        np.ones(len(pairs)),
        np.minimum(unlikely[kept], np.log(1 + scene.sizes[classes]) + 2),
        among_siblings[kept],
        1 / np.sqrt(scene.sizes[classes].clip(min=1)),
        -np.log(1.01 - rivalry),
        np.log(np.maximum(rivalry, 1 - np.exp(-unlikely[kept])).clip(min=0.05)),
        np.log(np.bincount(_behind(scene, instances, classes)[0], minlength=len(pairs))),
        scene.batch.neighbours.similarity[instances, 0] - chances.closeness[pairs],
        chances.company[pairs],
    )
    return Cases(
        pairs,
        np.array(signs),
        clashing,
        -fitting * np.log(harmony),
        np.where(is_placed, NOWHERE, better),
    )


def find_doubts(scene: Scene) -> tuple[Doubts, Floats]:
    """The doubts, as if mistakes were as common as planted; and how plausible each assertion is."""
    cases = doubtful_cases(scene)
    instances, classes = scene.chances.instance[cases.pair], scene.chances.class_[cases.pair]
    log_odds = np.array(list(WEIGHTS.values())) @ cases.signs + cases.clash
    # Of an instance's many classes any one may be the slip, and all the more may seem a rival.
    log_odds -= np.log(scene.partner_odds(instances, classes) * scene.crowding[instances])
    log_odds += np.log((_skill(scene)[classes] / TELLING_SKILL).clip(1e-3, 1))

    case, stated = _behind(scene, instances, classes)
    log_odds = log_odds[case] + np.log(_proneness(scene, instances[case], stated))
    plausibility = _plausibility(scene, instances[case], stated, log_odds)
    first = best_of_each(instances[case], log_odds)
    case = case[first]
    named = stated[first], cases.clashing[case], cases.better[case]
    return Doubts(cases.pair[case], log_odds[first], *named), plausibility


def _skill(scene: Scene) -> Floats:
    """For each class, how well the classes of its context are told apart: from 0 by chance to 1."""
    chances, (_, probability, usual) = scene.chances, scene.placed
    pairs = np.flatnonzero(chances.is_member & (usual < 0.9) & scene.is_examined[chances.instance])
    groups, size = scene.contexts[chances.class_[pairs]] + 1, len(scene.sizes) + 1
    gains = np.bincount(groups, probability[pairs] - usual[pairs], size)
    return (gains / (np.bincount(groups, 1 - usual[pairs], size) + 1))[scene.contexts + 1]


def _behind(scene: Scene, instances: Numbers, classes: Numbers) -> tuple[NDArray[np.intp], Numbers]:
    """The assertions that these memberships follow from: which membership, and the class stated."""
    owners, stated = gather(scene.specific, instances)
    is_behind = scene.is_below(stated, classes[owners])
    return owners[is_behind], stated[is_behind]


def _rivals(scene: Scene, instances: Numbers, classes: Numbers) -> tuple[Floats, NDArray]:
    """How well the best class that could replace each of these fits; and the one to name."""
    chances, (_, probability, usual) = scene.chances, scene.placed
    is_asked = np.bincount(instances, minlength=len(scene.batch.rows)) > 0
    gain = (probability - usual) / (1.001 - usual)
    pairs = np.flatnonzero(~chances.is_member & (gain > 0.1) & is_asked[chances.instance])
    pairs = pairs[np.lexsort((-gain[pairs], chances.instance[pairs]))]
    owners = chances.instance[pairs]
    pairs = pairs[np.arange(len(pairs)) - owners.searchsorted(owners) < MOST_RIVALS]
    pairs = pairs[~scene.is_barred(chances.instance[pairs], chances.class_[pairs])]

    doubt, places = beside(chances.instance[pairs], instances)
    rival = pairs[places]
    one, other = classes[doubt], chances.class_[rival]
    is_peer = scene.are_peers(one, other)
    doubt, one, other = doubt[is_peer], one[is_peer], other[is_peer]
    rival = rival[is_peer]
    apartness = (1 - scene.overlap(one, other) / APART).clip(min=0)
    rivalry, better = np.zeros(len(instances)), np.full(len(instances), NOWHERE)
    np.maximum.at(rivalry, doubt, gain[rival] * apartness)
    plainest = np.maximum(chances.fact_rate[rival], chances.word_rate[rival])
    is_sure = np.minimum(scene.probability[rival], plainest) >= NAMED_FROM
    is_sure &= (apartness > 0) & scene.in_scope[other]
    sure, depths = np.flatnonzero(is_sure), np.diff(scene.kb.taxonomy.ancestors.indptr)
    named = sure[best_of_each(doubt[sure], depths[other[sure]] + scene.probability[rival[sure]])]
    better[doubt[named]] = rival[named]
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
    is_home = scene.held(instances[owners], others) >= scene.shares[others] / 2
    is_home &= (trees[others] == trees[doubted]) | (scene.contexts[doubted] == NOWHERE)
    is_home &= scene.are_peers(others, doubted) & ~scene.is_below(others, doubted)
    return np.bincount(owners[is_home], minlength=len(instances)) > 0


def _plausibility(scene: Scene, instances: Numbers, stated: Numbers, log_odds: Floats) -> Floats:
    """Beside each cell of the batch's `asserted`. Any doubt ranks below all that have none."""
    owners, classes = pairs_of(scene.batch.asserted)
    plausibility = scene.held(owners, classes).astype(np.float64).round(3)
    plausibility[~(scene.is_examined[owners] & scene.in_scope[classes])] = np.nan
    width = np.int64(len(scene.sizes))
    cells = (owners * width + classes).searchsorted(instances * width + stated)
    np.fmin.at(plausibility, cells, -np.exp(log_odds))
    return plausibility
