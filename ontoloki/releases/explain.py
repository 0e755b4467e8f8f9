"""Say why a class changed: which members came and went, and what the rule now gets wrong."""

from collections.abc import Sequence

from ontoloki.releases.changes import ClassChange, Diff
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult

_NAMED = 2


def describe(diff: Diff, iri: str) -> str:
    """A class's label and CURIE, from the older release if the newer has retired it."""
    return (
        diff.old if iri in diff.old.by_iri and iri not in diff.new.by_iri else diff.new
    ).names.describe(iri)


def scores(change: ClassChange) -> str:
    """As in ``0.91 → 0.62, 25 → 18 members``."""
    sides = [result for result in (change.before, change.after) if result]
    sizes = " → ".join(dict.fromkeys(f"{result.members:,}" for result in sides))
    noun = "member" if sides[-1].members == 1 else "members"
    if len(sides) == 1:
        return f"{sizes} {noun}" + ("" if sides[0].score is None else f", score {_score(sides[0])}")
    return f"{' → '.join(map(_score, sides))}, {sizes} {noun}"


def reasons(diff: Diff, change: ClassChange) -> list[str]:
    turnover, before, after = change.turnover, change.before, change.after
    found = []
    if change.misplaced:
        misfits = _some(change.misplaced, diff.new)
        found.append(f"{len(change.misplaced):,} reassigned against the evidence: {misfits}")
    for gains in (False, True):
        found += [f"{line}: {some}" for line, some in movement(diff, change, gains=gains)]
    if before and after and before.held_out and after.held_out:
        was, now = before.held_out, after.held_out
        if before.context != after.context:
            found.append(new_context(diff, change))
        elif not turnover.total:
            cause = f"{was.others:,} → {now.others:,} others in {_context(diff, after)}"
            same = "so their properties or the others' changed"
            found.append(f"same members, {same if was.others == now.others else cause}")
        found.append(
            f"members missed by the rule: {was.members_missed:,} → {now.members_missed:,}; "
            f"others matched: {was.others_matched:,} → {now.others_matched:,}"
        )
    return found


def movement(diff: Diff, change: ClassChange, *, gains: bool) -> list[tuple[str, str]]:
    """How many members were gained, or lost, and some of their names; nothing if none were."""
    turnover = change.turnover
    verb, when, results, other, moved, whole = (
        ("gained", "newly", diff.new, diff.old, turnover.gained, turnover.arrived)
        if gains
        else ("lost", "no longer", diff.old, diff.new, turnover.lost, turnover.departed)
    )
    if not (members := moved + whole):
        return []
    aside = f" ({_share(len(whole), members)} {when} in the data)" if whole else ""
    route = _route(change.iri, members, results, other, when)
    return [(f"{verb} {len(members):,}{aside}{route}", _some(members, results))]


def new_context(diff: Diff, change: ClassChange) -> str:
    assert change.before and change.after
    now, then = _context(diff, change.after), _context(diff, change.before)
    return f"now compared within {now}, not {then}"


def _score(result: ClassResult) -> str:
    return result.verdict.value if result.score is None else f"{result.score:.2f}"


def _context(diff: Diff, result: ClassResult) -> str:
    return describe(diff, result.context) if result.context else "all instances"


def _some(instances: Sequence[str], results: Results) -> str:
    named = ", ".join(map(results.names.describe, instances[:_NAMED]))
    return named + (f" and {len(instances) - _NAMED:,} more" if len(instances) > _NAMED else "")


def _share(count: int, members: Sequence[str]) -> str:
    return "all" if count == len(members) else f"{count:,}"


def _route(iri: str, members: Sequence[str], results: Results, other: Results, when: str) -> str:
    """The one subclass that accounts for most of these members: one that moved, if any did."""
    wanted, branch = set(members), results.branch(iri)
    shared = branch & other.branch(iri)
    rehung = [
        (len(wanted & results.members_of(below)), below)
        for below in branch - shared
        if not shared.isdisjoint(results.parents[below])
    ]
    stated = (
        (sum(results.instances[at] in wanted for at in results.asserted.get(below, ())), below)
        for below in branch
    )
    for counts, remark in ((rehung, f", {when} below it"), (stated, "")):
        count, subclass = max(counts, default=(0, iri))
        if subclass != iri and count >= max(2, len(members) / 2):
            return f", {_share(count, members)} through {results.names.describe(subclass)}{remark}"
    return ""
