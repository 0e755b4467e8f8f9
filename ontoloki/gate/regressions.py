"""The findings that need a baseline."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ontoloki.base.wording import counted
from ontoloki.gate.findings import Finding, borrowed_in, finding
from ontoloki.gate.rules import Level
from ontoloki.releases.changes import Change, ClassChange, Diff
from ontoloki.releases.edits import Edit
from ontoloki.releases.explain import reasons, scores
from ontoloki.releases.method import have_same_inputs
from ontoloki.releases.turnover import Ancestry
from ontoloki.results.document import Results
from ontoloki.results.records import Verdict

_KEPT = 2 / 3
_KINDS = (
    Change.WORSE,
    Change.OTHER_CONTEXT,
    Change.NO_LONGER_SCORED,
    Change.OUT_OF_SCOPE,
    Change.REMOVED,
)


def regressions(diff: Diff, edits: Iterable[Edit]) -> Iterator[Finding]:
    if diff.old.method != diff.new.method:
        value = "the baseline was scored by another method; store these results in its place"
        if apart := diff.of_kind(Change.OTHER_METHOD):
            value += f". Until then {counted(len(apart), 'class')} cannot be compared"
        yield finding("method_changed", None, value, diff.new.names)
    if diff.shift is not None and diff.shift < 0:
        value = f"the classes scored in both fell by {-diff.shift:.2f} on average"
        yield finding("ontology_score_dropped", None, value, diff.new.names, "score")
    yield from _losses(diff.old, diff.new)
    edited = Ancestry(diff.new.parents).of_all(e.iri for e in edits if e.is_class and e.is_logical)
    # An import is cut to what is used, so its classes come and go.
    borrowed = borrowed_in(diff.old)
    for change in diff.of_kind(*_KINDS):
        risen = change.kind is Change.OTHER_CONTEXT and change.score_change > 0
        if change.before and change.before.score is not None and not risen:
            rule = _rule_for(change)
            value = _told(rule, change, diff)
            results = diff.new if change.after else diff.old
            found = finding(rule, change.iri, value, results.names, "score")
            is_slight = diff.new.summary.mode == "subclasses" and _is_slight(rule, change, edited)
            is_slight |= change.iri in borrowed
            yield replace(found, level=Level.WARN) if is_slight else found


def _told(rule: str, change: ClassChange, diff: Diff) -> str:
    before, after = change.before, change.after
    if rule == "members_lost" and before and after and diff.new.summary.mode == "subclasses":
        return f"had {before.members:,} descendants, and now has {after.members or 'none'}"
    opening = f"score {scores(change)}" if after else scores(change)
    return "; ".join([opening, *reasons(diff, change)])


def _is_slight(rule: str, change: ClassChange, edited: set[str]) -> bool:
    """Among subclasses, small classes are regrouped daily, and a rule rests on few branches."""
    assert change.before
    if rule == "members_lost":
        return not change.before.verdict.has_pattern
    return rule == "score_dropped" and not change.turnover.total and change.iri not in edited


def _losses(old: Results, new: Results) -> Iterator[Finding]:
    """Scores cannot show these, as what is left fits as well as ever."""
    if old.method != new.method and have_same_inputs(old, new):
        return
    if new.summary.mode == "subclasses":
        retired = len(new.obsolete.keys() & old.instances)
        counts = {"term": (len(old.instances) - retired, len(new.instances))}
    else:
        counts = {"instance": (len(old.instances), len(new.instances))}
    if new.summary.mode == "individuals" and old.method == new.method:
        stated = [sum(map(len, one.asserted.values())) for one in (old, new)]
        counts["stated membership"] = stated[0], stated[1]
    for noun, (before, after) in counts.items():
        if after <= before * _KEPT:
            value = f"has {counted(after, noun)}, where the baseline has {before:,}"
            yield finding("instances_lost", None, f"{value}; is an input missing?", new.names)
            return


def _rule_for(change: ClassChange) -> str:
    before, after = change.before, change.after
    assert before
    if after is None:
        return "class_vanished" if change.kind is Change.REMOVED else "no_longer_scored"
    if change.kind is Change.OTHER_CONTEXT:
        return "context_changed"
    if change.kind is Change.WORSE:
        return "members_misplaced" if change.misplaced else "score_dropped"
    if after.verdict is Verdict.TOO_FEW_MEMBERS and after.members <= before.members * _KEPT:
        return "members_lost"
    if after.verdict is Verdict.NO_PROPERTIES and before.significant:
        return "score_dropped"
    # Such as a class that slipped one member under the minimum.
    return "no_longer_scored"
