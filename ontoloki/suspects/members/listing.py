"""From the doubts and omissions of a batch to suspects, in which a mistake stands once."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Numbers
from ontoloki.negatives.context import NOWHERE
from ontoloki.prediction.logistic import Floats, chance
from ontoloki.results.records import LIKELY, Suspect
from ontoloki.suspects.members.doubts import Doubts
from ontoloki.suspects.members.omissions import RELATED, Omissions
from ontoloki.suspects.members.prevalence import prevalence_shift
from ontoloki.suspects.members.reasons import Explainer, Reasons
from ontoloki.suspects.members.scene import Flags, Scene, beside

BOTH_MAY_HOLD = 0.65
"""The most confidence in a doubt that rests on another class: a footballer may yet be a painter."""
ROOMY = 1.25
"""Instances have at most this many classes each, on average, where classes compete."""
LEAST_CONFIDENCE = 0.02
LEAST_EVIDENCE = -3.0
"""A lead needs that confidence, or these log odds before mistakes are found to be rare."""
LEAD_SHARE = 0.1
"""Of the instances: how many leads of each kind follow the likely suspects."""
LEAST_LEADS, MOST_LEADS = 20, 2500


class Shifts(NamedTuple):
    """What the share of mistakes in this input adds to the log odds of each kind."""

    doubts: float
    omissions: float


def shifts_of(scene: Scene, doubts: Doubts, omissions: Omissions) -> Shifts:
    count, typed = scene.examined_count, omissions.log_odds[_is_type(scene, omissions)]
    return Shifts(prevalence_shift(doubts.log_odds, count), prevalence_shift(typed, count))


def suspects_of(
    scene: Scene, doubts: Doubts, omissions: Omissions, shifts: Shifts
) -> list[Suspect]:
    doubted = _capped(scene, doubts, chance(doubts.log_odds + shifts.doubts))
    is_type = _is_type(scene, omissions)
    omitted = chance(omissions.log_odds + shifts.omissions * is_type)
    # That two other holders of a fact are members is a lead, and no more.
    omitted = _under(np.where(is_type, scene.plainest[omissions.pair] ** 2, 1), omitted)
    omitted[_is_told(scene, doubts, doubted, omissions, omitted)] = 0
    share = min(LEAD_SHARE, MOST_LEADS / scene.kb.instance_count)
    leads, explainer = max(LEAST_LEADS, ceil(share * scene.examined_count)), Explainer(scene)
    kept = _listed(doubted, doubts.log_odds, leads), _listed(omitted, omissions.log_odds, leads)
    return [
        *_doubtful(scene, explainer, doubts, doubted, kept[0]),
        *_missing(scene, explainer, omissions, omitted, kept[1]),
    ]


def _is_type(scene: Scene, omissions: Omissions) -> Flags:
    """The odds of a missing annotation are final, being those of later curation."""
    return ~scene.is_annotation[scene.chances.class_[omissions.pair]]


def _capped(scene: Scene, doubts: Doubts, confidence: Floats) -> Floats:
    """Where instances have many classes each, classes do not compete and no doubt is sure."""
    crowding = float(scene.crowding[scene.has_class].mean()) if scene.has_class.any() else 1
    may_be_both = (doubts.clashing != NOWHERE) & (doubts.better == NOWHERE)
    cap = np.minimum(round(ROOMY / crowding, 2), np.where(may_be_both, BOTH_MAY_HOLD, 1))
    return _under(cap, confidence)


def _under(cap: NDArray, confidence: Floats) -> Floats:
    """A low confidence stays nearly as it is, and the order among the high ones is kept."""
    return confidence / (1 + confidence * (1 / cap - 1))


def _is_told(
    scene: Scene, doubts: Doubts, doubted: Floats, omissions: Omissions, omitted: Floats
) -> NDArray[np.intp]:
    """The omissions that are the other half of a doubt, so that a move stands once."""
    instances, classes = scene.chances.instance, scene.chances.class_
    omission, doubt = beside(instances[doubts.pair], instances[omissions.pair])
    missing, better = classes[omissions.pair[omission]], doubts.better[doubt]
    is_named = (better != NOWHERE) & (scene.overlap(missing, classes[better]) >= RELATED)
    is_surer = doubted[doubt] >= omitted[omission]
    is_type = ~scene.is_annotation[missing]
    # Adding a type beside the one that it contradicts would only make matters worse.
    clashes = is_type & (scene.clashes(omissions.pair[omission]).other != NOWHERE)
    return omission[clashes | (is_surer & (is_named | is_type))]


def _listed(confidence: Floats, log_odds: Floats, leads: int) -> NDArray[np.intp]:
    room = np.count_nonzero(confidence >= LIKELY) + leads
    kept = np.argsort(-confidence, kind="stable")[:room]
    is_lead = (confidence >= LEAST_CONFIDENCE) | ((log_odds >= LEAST_EVIDENCE) & (confidence > 0))
    return kept[is_lead[kept]]


def _doubtful(
    scene: Scene, explainer: Explainer, doubts: Doubts, confidence: Floats, kept: NDArray
) -> Iterator[Suspect]:
    pairs, stated, clashing = doubts.pair[kept], doubts.stated[kept], doubts.clashing[kept]
    better = doubts.better[kept]
    judged = np.where(scene.chances.class_[pairs] == stated, NOWHERE, scene.chances.class_[pairs])
    reasons = explainer.of_doubts(pairs, stated, clashing, better)
    better = np.where(better == NOWHERE, NOWHERE, scene.chances.class_[better])
    return _records(
        scene, pairs, stated, confidence[kept], reasons, rule_of=judged, better_class=better
    )


def _missing(
    scene: Scene, explainer: Explainer, omissions: Omissions, confidence: Floats, kept: NDArray
) -> Iterator[Suspect]:
    pairs, instead_of = omissions.pair[kept], omissions.instead_of[kept]
    classes, reasons = scene.chances.class_[pairs], explainer.of_omissions(pairs)
    return _records(scene, pairs, classes, confidence[kept], reasons, instead_of=instead_of)


def _records(
    scene: Scene,
    pairs: NDArray[np.intp],
    named: Numbers,
    confidence: Floats,
    explained: Iterator[Reasons],
    **further: Numbers,
) -> Iterator[Suspect]:
    if not len(pairs):
        return
    kb, rows = scene.kb, scene.batch.rows[scene.chances.instance[pairs]]
    iris = (*kb.taxonomy.iris, None)
    supports = scene.evidence.supports(rows, named) if scene.evidence else [None] * len(pairs)
    for at, reasons in enumerate(explained):
        yield Suspect(
            instance=kb.nodes[rows[at]],
            class_=kb.taxonomy.iris[named[at]],
            kind="doubtful" if scene.chances.is_member[pairs[at]] else "missing",
            # Rounded, so that the order is the same on every processor.
            confidence=round(min(float(confidence[at]), 0.9999), 4),
            reasons=reasons.conditions,
            support=supports[at],
            why=reasons.why,
            **{field: iris[classes[at]] for field, classes in further.items()},
        )
