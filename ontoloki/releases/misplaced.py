"""Reassignments that go against the evidence, whatever they do to the score.

The score alone misses them: members moved to another branch leave the class's context, and those
that remain fit as well as ever.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from ontoloki.releases.turnover import Turnover, stated_classes
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY, ClassResult, Verdict

_LEAST = 4
_SHARE = 0.2
_ONE_DESTINATION = 0.75
_QUIET = 0.15

_Edit = tuple[ClassResult, ClassResult, Turnover]
_Found = Iterator[tuple[ClassResult, set[str]]]


def misplaced(
    old: Results, new: Results, turnovers: Mapping[str, Turnover]
) -> dict[str, tuple[str, ...]]:
    """For each class that had a pattern, the instances misplaced, if there are enough to tell."""
    edits = [
        (before, after, turnover)
        for before in old.scored
        if before.verdict.has_pattern
        and (after := new.by_iri.get(before.iri))
        and after.score is not None
        and (turnover := turnovers.get(before.iri))
        and _enough(turnover.reassigned, before)
    ]
    return {
        before.iri: tuple(sorted(instances))
        for before, instances in (*_scattered(old, new, edits), *_suspect(old, new, edits))
        if _enough(len(instances), before)
    }


def _enough(count: int, before: ClassResult) -> bool:
    return count >= max(_LEAST, _SHARE * before.members)


def _suspect(old: Results, new: Results, edits: list[_Edit]) -> _Found:
    """Those moved into or out of a consistent class, and now likely suspects because of it."""
    known = {(suspect.instance, suspect.class_) for suspect in old.suspects}
    doubted: dict[str, set[str]] = defaultdict(set)
    claimed: dict[str, set[str]] = defaultdict(set)
    for suspect in new.suspects:
        if suspect.confidence >= LIKELY and (suspect.instance, suspect.class_) not in known:
            doubtful = suspect.kind == "doubtful"
            (doubted if doubtful else claimed)[suspect.class_].add(suspect.instance)
            claimed[suspect.better_class or ""].add(suspect.instance)
    for before, _, turnover in edits:
        if before.verdict is Verdict.CONSISTENT:
            branch = new.branch(before.iri)
            intruders = {one for iri in branch for one in doubted[iri]} & set(turnover.gained)
            strays = {one for iri in branch for one in claimed[iri]} & set(turnover.lost)
            yield before, intruders | strays


def _scattered(old: Results, new: Results, edits: list[_Edit]) -> _Found:
    """Members that fitted the rule and were strewn over other classes.

    A correction takes away members that the rule missed. A split or a merge sends members to new
    classes, or all to one. Withdrawn annotations send them nowhere, though in a busy release they
    gain other classes as often as the members that stay.
    """
    members = {before.iri: old.members_of(before.iri) for before, _, moved in edits if moved.lost}
    everyone = set().union(*members.values())
    was, now = stated_classes(everyone, old), stated_classes(everyone, new)
    established = old.by_iri.keys() | old.asserted.keys()
    joined = {one: established.intersection(now[one]).difference(was[one]) for one in everyone}
    for before, after, turnover in edits:
        assert before.held_out and after.held_out
        moved = {instance for instance in turnover.lost if joined[instance]}
        if not moved:
            continue
        stayed = members[before.iri].difference(turnover.lost, turnover.departed)
        usual = sum(bool(joined[instance]) for instance in stayed) / max(1, len(stayed))
        commonest = max(Counter(iri for one in moved for iri in joined[one]).values())
        fitted = before.held_out.members_matched - after.held_out.members_matched
        # So many would have fitted if they were picked blindly, and none if the rule picked them.
        by_chance = before.held_out.recall * len(moved)
        if (
            usual <= _QUIET
            and commonest <= _ONE_DESTINATION * len(moved)
            and fitted >= by_chance / 2
        ):
            yield before, moved
