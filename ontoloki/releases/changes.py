"""What happened to each class between two releases."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct

from ontoloki.expressions.model import canonical
from ontoloki.releases.method import remeasured
from ontoloki.releases.misplaced import misplaced
from ontoloki.releases.noise import beyond_noise, mean_shift, score_change
from ontoloki.releases.turnover import Turnover, turnovers
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Verdict

PATTERNS = (Verdict.CONSISTENT, Verdict.PARTLY_CONSISTENT)
_RENAMED_OVERLAP = 0.8


class Change(StrEnum):
    WORSE = "worse"
    BETTER = "better"
    OTHER_CONTEXT = "scored against other neighbours"
    OTHER_METHOD = "scored by another method"
    NO_LONGER_SCORED = "no longer scored"
    NEWLY_SCORED = "newly scored"
    OUT_OF_SCOPE = "no longer in scope"
    REMOVED = "removed"
    RENAMED = "renamed"
    MERGED = "merged"
    OBSOLETED = "made obsolete"
    ADDED = "added"
    WITHIN_NOISE = "within noise"


class ClassChange(Struct, frozen=True, kw_only=True):
    iri: str
    kind: Change
    before: ClassResult | None
    after: ClassResult | None
    turnover: Turnover
    successor: str | None = None
    """The class that took its place, if it was merged or renamed."""
    misplaced: tuple[str, ...] = ()
    """Instances that were moved into or out of it, against the evidence of the rules."""

    @property
    def latest(self) -> ClassResult:
        result = self.after or self.before
        assert result
        return result

    @property
    def score_change(self) -> float:
        """With a missing score taken as 0."""
        return score_change(self.before, self.after) if self.before and self.after else 0

    @property
    def rule_changed(self) -> bool:
        old, new = self.before and self.before.tree, self.after and self.after.tree
        return bool(old and new and old != new and canonical(old) != canonical(new))


class Diff(Struct, frozen=True, kw_only=True):
    old: Results
    new: Results
    changes: tuple[ClassChange, ...]
    """Each class whose score, rule, members or standing changed, in IRI order."""
    shift: float | None
    """The mean change of score, if the classes moved together by more than noise."""
    names: tuple[str, str] = ("the old release", "the new")

    def __repr__(self) -> str:
        counts = (f"{len(found)} {kind}" for kind in Change if (found := self.of_kind(kind)))
        return f"<Diff: {', '.join(counts) or 'no change'}>"

    def of_kind(self, *kinds: Change) -> list[ClassChange]:
        """The largest change of score first, then the largest class."""
        found = (change for change in self.changes if change.kind in kinds)
        return sorted(found, key=lambda c: (-abs(c.score_change), -c.latest.members))


def compare(old: Results, new: Results) -> Diff:
    moves = turnovers(old, new)
    incomparable = remeasured(old, new, moves)
    pairs = [
        (before, after)
        for before in old.scored
        if (after := new.by_iri.get(before.iri))
        and after.score is not None
        and before.iri not in incomparable
    ]
    real, misfits = beyond_noise(pairs, moves), misplaced(old, new, moves)
    newcomers = {iri: moves[iri] for iri in new.by_iri if iri in moves and iri not in old.by_iri}
    changes = []
    for iri in sorted(old.by_iri.keys() | new.by_iri.keys()):
        before, after = old.by_iri.get(iri), new.by_iri.get(iri)
        turnover, successor = moves.get(iri, Turnover()), None
        if iri in incomparable and before and before.score not in (None, after and after.score):
            kind = Change.OTHER_METHOD
        elif after is None:
            kind, successor = _fate(iri, new, turnover, newcomers)
        elif before is None:
            kind = Change.ADDED
        elif iri in misfits and iri not in incomparable:
            kind = Change.WORSE
        else:
            kind = _movement(before, after, iri in real)
        change = ClassChange(
            iri=iri,
            kind=kind,
            before=before,
            after=after,
            turnover=turnover,
            successor=successor,
            misplaced=misfits.get(iri, ()) if kind is Change.WORSE else (),
        )
        quiet = kind is Change.WITHIN_NOISE and not (turnover.total or change.score_change)
        if not quiet or change.rule_changed:
            changes.append(change)
    return Diff(old=old, new=new, changes=tuple(changes), shift=mean_shift(pairs))


def _movement(before: ClassResult, after: ClassResult, real: bool) -> Change:
    if (before.score is None) != (after.score is None):
        return Change.NEWLY_SCORED if before.score is None else Change.NO_LONGER_SCORED
    if not real:
        return Change.WITHIN_NOISE
    if before.context != after.context:
        # The two scores answer different questions.
        return Change.OTHER_CONTEXT
    return Change.WORSE if score_change(before, after) < 0 else Change.BETTER


def _fate(
    iri: str, new: Results, turnover: Turnover, newcomers: Mapping[str, Turnover]
) -> tuple[Change, str | None]:
    if iri in new.obsolete:
        return Change.MERGED if new.obsolete[iri] else Change.OBSOLETED, new.obsolete[iri]
    if iri in new.parents or iri in new.asserted or new.settings.level or new.settings.slim:
        return Change.OUT_OF_SCOPE, None
    members = set(turnover.lost)
    for added, other in newcomers.items() if members else ():
        least = _RENAMED_OVERLAP * max(len(members), len(other.gained))
        if len(other.gained) >= least and len(members.intersection(other.gained)) >= least:
            return Change.RENAMED, added
    return Change.REMOVED, None
