"""Classes that the data does not tell apart."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import spans
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.records import Caveat
from ontoloki.scoring.trial import Trial

_LEAST_OWN_MEMBERS = 5
# With no rule to go by, fewer members than this say more about the sample than about the classes.
_LEAST_WITHOUT_RULE = 15
_MOST_SEPARATION = 0.25
_MOST_OF_CONTEXT = 0.8
_NAMES_SHOWN = 3


class Footprint(NamedTuple):
    """The instances that a class's rule matched while they were held out."""

    target: int
    context: int | None
    context_size: int
    matched: NDArray[np.int32]
    hits: int
    score: float


def footprint_of(trial: Trial) -> Footprint:
    task, hits = trial.task, trial.held_out.members_matched
    matched = task.rows.compress(trial.predicted)
    return Footprint(task.target, task.context, len(task.rows), matched, hits, trial.score)


def confusable_caveats(
    kb: KnowledgeBase, footprints: Sequence[Footprint]
) -> dict[int, list[Caveat]]:
    """For each scored class that has any, its twins and its confusable siblings."""
    caveats: dict[int, list[Caveat]] = {}
    for group in _same_members(kb, [footprint.target for footprint in footprints]):
        for target in group:
            twins = [other for other in group[: _NAMES_SHOWN + 1] if other != target]
            message = f"has the same members as {_listed(kb, twins, len(group) - 1)}"
            caveats[target] = [Caveat(kind="same_members", message=message, about=_iris(kb, twins))]
    for target, siblings in _confusable_siblings(kb, footprints).items():
        message = f"no rule tells it from {_listed(kb, siblings, len(siblings))}"
        caveat = Caveat(kind="confusable_siblings", message=message, about=_iris(kb, siblings))
        caveats.setdefault(target, []).append(caveat)
    return caveats


def _same_members(kb: KnowledgeBase, classes: Iterable[int]) -> Iterator[list[int]]:
    groups: dict[bytes, list[int]] = {}
    for target in sorted(classes):
        groups.setdefault(row_of(kb.members, target).tobytes(), []).append(target)
    return (group for group in groups.values() if len(group) > 1)


def _confusable_siblings(
    kb: KnowledgeBase, footprints: Sequence[Footprint]
) -> dict[int, list[int]]:
    families: dict[tuple[int, int | None], list[Footprint]] = {}
    for footprint in footprints:
        for parent in row_of(kb.taxonomy.parents, footprint.target).tolist() or [-1]:
            families.setdefault((parent, footprint.context), []).append(footprint)
    marks = np.zeros(kb.instance_count, dtype=np.uint8)
    pairs: dict[frozenset[int], tuple[Footprint, Footprint]] = {}
    for family in families.values():
        for first, second in _worth_comparing(kb, family) if len(family) > 1 else ():
            if first is not second:
                pairs.setdefault(frozenset((first.target, second.target)), (first, second))
    found: dict[int, set[int]] = {}
    for first, second in pairs.values():
        if _are_confused(kb, first, second, marks):
            found.setdefault(first.target, set()).add(second.target)
            found.setdefault(second.target, set()).add(first.target)
    return {target: sorted(siblings) for target, siblings in found.items()}


def _worth_comparing(
    kb: KnowledgeBase, family: Sequence[Footprint]
) -> Iterator[tuple[Footprint, Footprint]]:
    """Siblings that fill the context together, or of which one's rule takes in the other."""
    members = [row_of(kb.members, each.target) for each in family]
    sizes, greedy = list(map(len, members)), []
    by_size = sorted(range(len(family)), key=sizes.__getitem__, reverse=True)
    for first, size in zip(family, sizes, strict=True):
        if first.score >= _MOST_SEPARATION:
            if (
                2 * first.hits >= size
                and 2 * (len(first.matched) - first.hits) >= _LEAST_OWN_MEMBERS
            ):
                greedy.append(first)
        elif size >= _LEAST_WITHOUT_RULE:
            least = max(_MOST_OF_CONTEXT * first.context_size - size, _LEAST_WITHOUT_RULE)
            for place in by_size:
                if sizes[place] < least:
                    break
                yield first, family[place]
    if not greedy:
        return
    everyone = np.concatenate(members)
    order = np.argsort(everyone)
    everyone, owners = everyone[order], np.repeat(np.arange(len(family)), sizes)[order]
    for first in greedy:
        starts = everyone.searchsorted(first.matched)
        taken = owners[spans(starts, everyone.searchsorted(first.matched, "right") - starts)]
        for place, count in zip(*np.unique(taken, return_counts=True), strict=True):
            if 2 * count >= sizes[place]:
                yield first, family[place]


def _are_confused(
    kb: KnowledgeBase, first: Footprint, second: Footprint, marks: NDArray[np.uint8]
) -> bool:
    """Whether both rules treat the members of only one class like those of only the other."""
    ours, theirs = row_of(kb.members, first.target), row_of(kb.members, second.target)
    sets = [each.astype(np.intp) for each in (ours, theirs, first.matched, second.matched)]
    for bit, instances in enumerate(sets):
        marks[instances] |= 1 << bit
    own = [seen[seen & 3 != 3] for seen in (marks[sets[0]], marks[sets[1]])]
    for instances in sets:
        marks[instances] = 0
    # Classes that share most of their members overlap, which is another matter.
    if any(
        len(only) < max(_LEAST_OWN_MEMBERS, len(members) / 2)
        for only, members in zip(own, (ours, theirs), strict=True)
    ):
        return False
    our_rule, their_rule = (
        [int(np.count_nonzero(only & bit)) / len(only) for only in own] for bit in (4, 8)
    )
    return max(our_rule[0] - our_rule[1], their_rule[1] - their_rule[0]) < _MOST_SEPARATION


def _iris(kb: KnowledgeBase, classes: Iterable[int]) -> tuple[str, ...]:
    return tuple(kb.taxonomy.iris[number] for number in classes)


def _listed(kb: KnowledgeBase, classes: Sequence[int], total: int) -> str:
    shown = ", ".join(map(kb.names.describe, _iris(kb, classes[:_NAMES_SHOWN])))
    return shown + (f" and {total - _NAMES_SHOWN} more" if total > _NAMES_SHOWN else "")
