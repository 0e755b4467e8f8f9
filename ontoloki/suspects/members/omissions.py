"""Memberships that the evidence is for, and that the input does not state."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Numbers, gather
from ontoloki.negatives.context import NOWHERE
from ontoloki.prediction.logistic import Floats, logit
from ontoloki.suspects.members.scene import Flags, Scene, best_of_each

SHORTLIST = 30_000
"""Of a batch's likeliest omissions, at least so many are looked into."""
NEARLY_AS_SURE = 0.7
"""In log odds. Of the classes that one omission leaves out, the deepest this sure is named."""
BROADEST_ANNOTATION = 0.15
"""A term that more of the instances have says too little to be worth proposing."""
RICH_FROM = 1000
"""With fewer classes, as in a slim, a broad term may be the best that there is."""
RELATED = 0.5
"""Classes that share this much of the smaller are one omission, or one denial."""

WEIGHTS = {
    "none": -2.94,
    "likely": 1.18,
    "likely beside its siblings": -0.08,
    "clash": -1.9,
    "filed too high": 2.67,
    "nearer a stranger": -3.31,
}
"""In log odds. `python -m benchmarks.suspect_weights` fits them."""


class Cases(NamedTuple):
    pair: NDArray[np.intp]
    """The place among the chances."""
    signs: Floats
    """A row for each of the `WEIGHTS`."""
    instead_of: Numbers
    """The stated class above the missing one, or `NOWHERE`."""


class Omissions(NamedTuple):
    """One for each instance that has any."""

    pair: NDArray[np.intp]
    log_odds: Floats
    instead_of: Numbers


def missing_cases(scene: Scene) -> Cases:
    chances, (_, probability, usual) = scene.chances, scene.placed
    is_open = _is_proposable(scene)[chances.class_] & scene.is_open
    # What no one count speaks for is often the model's own whim.
    is_open &= scene.plainest > 0.5
    pairs = np.flatnonzero(is_open & ~chances.is_member & (probability > (1 + 3 * usual) / 4))
    is_annotation = scene.is_annotation[chances.class_[pairs]]
    promise = np.where(is_annotation, _annotation_odds(scene, pairs), logit(probability[pairs]))
    order = np.argsort(-promise, kind="stable")
    pairs = np.sort(pairs[order[: max(SHORTLIST, len(scene.batch.rows))]])
    pairs = pairs[~_is_ruled_out(scene, chances.instance[pairs], chances.class_[pairs])]
    instances, classes = chances.instance[pairs], chances.class_[pairs]

    owners, stated = gather(scene.specific, instances)
    above = np.flatnonzero(scene.is_below(classes[owners], stated))
    above = above[best_of_each(owners[above], -scene.sizes[stated[above]])]
    instead_of = np.full(len(pairs), NOWHERE, np.int32)
    instead_of[owners[above]] = stated[above]
    signs = (
        np.ones(len(pairs)),
        logit(scene.probability[pairs]),
        logit(probability[pairs].clip(max=0.999)) - logit(usual[pairs].clip(max=0.99)).clip(min=0),
        -np.log(scene.clashes(pairs).harmony),
        np.where(instead_of == NOWHERE, 0, scene.sorted_shares[instead_of]),
        scene.batch.neighbours.similarity[instances, 0] - chances.closeness[pairs],
    )
    return Cases(pairs, np.array(signs), instead_of)


def find_omissions(scene: Scene) -> Omissions:
    """The omissions; those of types as if they were as common as planted."""
    pairs, signs, instead_of = missing_cases(scene)
    instances, classes = scene.chances.instance[pairs], scene.chances.class_[pairs]
    log_odds = np.array(list(WEIGHTS.values())) @ signs
    log_odds = np.where(scene.is_annotation[classes], _annotation_odds(scene, pairs), log_odds)
    log_odds += np.log(scene.partner_odds(instances, classes))

    surest = best_of_each(instances, log_odds)
    surest = surest[instances[surest].searchsorted(instances)]
    is_close = log_odds >= log_odds[surest] - NEARLY_AS_SURE
    below = np.flatnonzero(is_close & scene.is_below(classes, classes[surest]))
    depths = np.diff(scene.kb.taxonomy.ancestors.indptr)
    named = below[best_of_each(instances[below], depths[classes[below]] + log_odds[below] / 100)]
    return Omissions(pairs[named], log_odds[named], instead_of[named])


def _is_proposable(scene: Scene) -> Flags:
    is_broad = scene.sizes > BROADEST_ANNOTATION * scene.reference.matrix.shape[0]
    is_wanted = ~(scene.is_annotation & is_broad & (len(scene.sizes) > RICH_FROM))
    for name, classes in scene.kb.subsets.items():
        if "do_not_annotate" in name:
            is_wanted[classes] = False
    return is_wanted


def _annotation_odds(scene: Scene, pairs: NDArray[np.intp]) -> Floats:
    """Annotation is unfinished everywhere, and most of all where an instance is little studied.

    One that has many annotations and lacks the obvious one is more often a known exception. The
    same goes for one that no member closely resembles.
    """
    chances = scene.chances
    studied = np.diff(scene.batch.asserted.indptr)[chances.instance[pairs]]
    rate = np.maximum(chances.fact_rate[pairs], chances.word_rate[pairs] / 2)
    sure = np.sqrt(np.minimum(scene.probability[pairs], chances.vote[pairs]) * rate) + 1e-4
    sure *= chances.closeness[pairs].clip(0.01, 0.98)
    return logit(sure) - np.log(1 + studied)


def _is_ruled_out(scene: Scene, instances: Numbers, classes: Numbers) -> Flags:
    """A protein that is known to be no kinase is not proposed for phosphorylation either."""
    ruled_out = scene.is_barred(instances, classes)
    owners, denied = gather(scene.kb.denied, scene.batch.rows[instances])
    is_related = scene.overlap(classes[owners], denied) >= RELATED
    ruled_out[owners[is_related & scene.is_annotation[denied]]] = True
    return ruled_out
