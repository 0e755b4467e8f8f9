"""The findings that need a baseline."""

from collections.abc import Iterator

from ontoloki.base.wording import counted
from ontoloki.gate.findings import Finding, finding
from ontoloki.releases.changes import Change, ClassChange, Diff
from ontoloki.releases.explain import reasons, scores
from ontoloki.results.records import Verdict

_KINDS = (
    Change.WORSE,
    Change.OTHER_CONTEXT,
    Change.NO_LONGER_SCORED,
    Change.OUT_OF_SCOPE,
    Change.REMOVED,
)


def regressions(diff: Diff) -> Iterator[Finding]:
    if diff.old.method != diff.new.method:
        value = "the baseline was scored by another method; store these results in its place"
        if apart := diff.of_kind(Change.OTHER_METHOD):
            value += f". Until then {counted(len(apart), 'class')} cannot be compared"
        yield finding("method_changed", None, value, diff.new.names)
    if diff.shift is not None and diff.shift < 0:
        value = f"the classes scored in both fell by {-diff.shift:.2f} on average"
        yield finding("ontology_score_dropped", None, value, diff.new.names, "score")
    for change in diff.of_kind(*_KINDS):
        risen = change.kind is Change.OTHER_CONTEXT and change.score_change > 0
        if change.before and change.before.score is not None and not risen:
            rule = _rule_for(change)
            value = "; ".join([scores(change), *reasons(diff, change)])
            results = diff.new if change.after else diff.old
            yield finding(rule, change.iri, value, results.names, "score")


def _rule_for(change: ClassChange) -> str:
    before, after = change.before, change.after
    assert before
    if after is None:
        return "class_vanished" if change.kind is Change.REMOVED else "no_longer_scored"
    if change.kind is Change.OTHER_CONTEXT:
        return "context_changed"
    if change.kind is Change.WORSE:
        return "members_misplaced" if change.misplaced else "score_dropped"
    if after.verdict is Verdict.TOO_FEW_MEMBERS and after.members <= before.members * 2 / 3:
        return "members_lost"
    if after.verdict is Verdict.NO_PROPERTIES and before.significant:
        return "score_dropped"
    # Such as a class that slipped one member under the minimum.
    return "no_longer_scored"
