"""Memberships that the evidence is for, and that the input does not state."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Numbers, gather
from ontoloki.prediction.logistic import Floats
from ontoloki.suspects.members.doubts import APART, MOST_CHANCES, Doubts
from ontoloki.suspects.members.floors import Floor, floor_of
from ontoloki.suspects.members.scene import NOWHERE, Flags, Scene, beside, best_of_each

NEARLY_AS_SURE = 0.85
"""Of the classes that one omission leaves out, the most specific is named that is this sure."""
BROADEST_ANNOTATION = 0.15
"""A term that more of the instances have says too little to be worth proposing."""
UNSTUDIED = 1.0
"""How prone an instance with no other annotation is to lack one, as a rate of omissions."""
RELATED = 0.5
"""Classes that share this much of the smaller are one omission, or one denial."""


class Omissions(NamedTuple):
    pair: NDArray[np.intp]
    """The place among the chances."""
    confidence: Floats
    instead_of: Numbers
    """The stated class above the missing one, or `NOWHERE`."""


def omission_floor(scene: Scene) -> Floor:
    chances = scene.chances
    pairs = np.flatnonzero(_is_open(scene) & (scene.probability > chances.prior))
    step = 1 + len(pairs) // MOST_CHANCES
    sample, others = pairs[::step], pairs[~chances.is_member[pairs]]
    weights = scene.probability[sample] * step
    return floor_of(_absence(scene, sample), weights, _absence(scene, others))


def find_omissions(scene: Scene, floor: Floor, doubts: Doubts, least: float) -> Omissions:
    """Each instance's surest omission, unless a doubt of it proposes that class already."""
    chances = scene.chances
    is_lifted = scene.probability > (1 + 2 * chances.prior) / 3
    pairs = np.flatnonzero(_is_open(scene) & ~chances.is_member & is_lifted)
    instances, classes = chances.instance[pairs], chances.class_[pairs]
    absence = _absence(scene, pairs)
    odds = floor.odds(absence, scene.partner_odds(instances, classes))
    odds = np.where(scene.is_annotation[classes], _annotation_odds(scene, pairs), odds)
    # A class that does not go with those stated would replace one, which only a doubt may propose.
    ceiling = np.minimum(1, chances.exclusion[pairs] / APART) * (1 - absence**2)
    confidence = odds / (1 + odds) * ceiling * (1 - floor.level**2)

    kept = np.flatnonzero(confidence >= least * NEARLY_AS_SURE)
    kept = kept[~_is_ruled_out(scene, instances[kept], classes[kept])]
    pairs, confidence = _one_each(scene, pairs[kept], confidence[kept])
    instances, classes = chances.instance[pairs], chances.class_[pairs]

    omission, doubt = beside(doubts.instance, instances)
    is_told = (doubts.better[doubt] != NOWHERE) & (doubts.confidence[doubt] >= least)
    omission, doubt = omission[is_told], doubt[is_told]
    confidence[omission[scene.overlap(classes[omission], doubts.better[doubt]) >= RELATED]] = 0

    owners, stated = gather(scene.specific, instances)
    above = np.flatnonzero(scene.is_below(classes[owners], stated))
    above = above[best_of_each(owners[above], -scene.sizes[stated[above]])]
    instead_of = np.full(len(pairs), NOWHERE, np.int32)
    instead_of[owners[above]] = stated[above]
    return Omissions(pairs, confidence, instead_of)


def _is_open(scene: Scene) -> Flags:
    is_wanted = scene.in_scope & (scene.sizes < 0.9 * scene.reference.matrix.shape[0])
    is_broad = scene.sizes > BROADEST_ANNOTATION * scene.reference.matrix.shape[0]
    is_wanted &= ~(scene.is_annotation & is_broad & (scene.kb.provenance is not None))
    for name, classes in scene.kb.subsets.items():
        if "do_not_annotate" in name:
            is_wanted[classes] = False
    return is_wanted[scene.chances.class_] & scene.is_examined[scene.chances.instance]


def _absence(scene: Scene, pairs: NDArray[np.intp]) -> Floats:
    """How often the model expects such an instance to be outside, beside how often any is."""
    return (1 - scene.probability[pairs]) / (1 - scene.chances.prior[pairs])


def _annotation_odds(scene: Scene, pairs: NDArray[np.intp]) -> Floats:
    """Annotation is unfinished everywhere, and most of all where an instance is little studied.

    One that has many annotations and lacks the obvious one is more often a known exception. The
    same goes for one that no member closely resembles.
    """
    chances = scene.chances
    studied = np.diff(scene.batch.asserted.indptr)[chances.instance[pairs]]
    sure = scene.probability[pairs] * chances.closeness[pairs]
    partners = scene.partner_odds(chances.instance[pairs], chances.class_[pairs])
    return UNSTUDIED / (1 + studied) * partners * sure / (1 - sure)


def _is_ruled_out(scene: Scene, instances: Numbers, classes: Numbers) -> Flags:
    """A protein that is known to be no kinase is not proposed for phosphorylation either."""
    ruled_out = scene.is_barred(instances, classes)
    owners, denied = gather(scene.kb.denied, scene.batch.rows[instances])
    is_related = scene.overlap(classes[owners], denied) >= RELATED
    ruled_out[owners[is_related & scene.is_annotation[denied]]] = True
    return ruled_out


def _one_each(
    scene: Scene, pairs: NDArray[np.intp], confidence: Floats
) -> tuple[NDArray[np.intp], Floats]:
    instances, classes = scene.chances.instance[pairs], scene.chances.class_[pairs]
    surest = best_of_each(instances, confidence)
    surest = surest[instances[surest].searchsorted(instances)]
    is_close = confidence >= NEARLY_AS_SURE * confidence[surest]
    below = np.flatnonzero(is_close & scene.is_below(classes, classes[surest]))
    depths = np.diff(scene.kb.taxonomy.ancestors.indptr)
    named = below[best_of_each(instances[below], depths[classes[below]] + confidence[below])]
    return pairs[named], confidence[named]
