"""How much evidence the held-out rows are, when some of them depend on each other."""

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.wording import counted
from ontoloki.features.dependence import Dependence
from ontoloki.results.records import Caveat, Confusion, Verdict
from ontoloki.scoring.folds import confusion_of


def shortage_of(
    dependence: Dependence, is_member: NDArray[np.bool_], least: int
) -> tuple[Verdict, tuple[Caveat]] | None:
    """Why the class cannot be tested, if its members or the others are too few observations."""
    groups, is_member = dependence.groups[dependence.exemplars], is_member[dependence.exemplars]
    for side, verdict, whose in (
        (groups[is_member], Verdict.TOO_FEW_MEMBERS, "its members"),
        (groups[~is_member], Verdict.NO_CONTRAST, "the non-members"),
    ):
        count = len(side) if (side != side[0]).any() else 1
        if count < least:
            message = f"{whose} amount to only {counted(count, 'independent observation')}"
            return verdict, (Caveat(kind="few_observations", message=message),)
    return None


def observations_of(
    predicted: NDArray[np.bool_], is_member: NDArray[np.bool_], dependence: Dependence
) -> Confusion:
    """The counts of independent rows that would be worth as much as these."""
    exemplars = dependence.exemplars
    groups, predicted = dependence.groups[exemplars], predicted[exemplars]
    is_member = is_member[exemplars]
    counts = confusion_of(predicted, is_member)
    sizes = np.bincount(groups)
    if sizes.max() == 1:
        return counts
    # Kish's design effect for an association: groups cost as far as both the class and the
    # rule's answer go by group. A batch in which members and others are mixed costs nothing.
    inflation, by_class = _clustering(is_member, groups, sizes)
    _, by_answer = _clustering(predicted, groups, sizes)
    fellow_members = np.square(np.bincount(groups[is_member])).sum() / counts.members - 1
    members = max(1, round(counts.members / (1 + fellow_members * by_class * by_answer)))
    others = max(1, round(counts.others / (1 + max(0.0, inflation - 1) * by_answer)))
    hits = round(members * counts.recall)
    false_hits = round(others * counts.others_matched / counts.others)
    return Confusion(
        members_matched=hits,
        members_missed=members - hits,
        others_matched=false_hits,
        others_rejected=others - false_hits,
    )


def _clustering(
    values: NDArray[np.bool_], groups: NDArray[np.int32], sizes: NDArray[np.intp]
) -> tuple[float, float]:
    """By how much the groups inflate the variance of a total, and that as a share of the most
    that they could, which is the correlation within them."""
    share, held = values.mean(), np.bincount(groups, values)
    if not (apart := len(values) * share * (1 - share)):
        return 1.0, 1.0
    inflation = np.square(held - sizes * share).sum() / apart
    most = np.square(held * (1 - share) + (sizes - held) * share).sum() / apart
    return float(inflation), float(np.clip((inflation - 1) / (most - 1), 0, 1))
