"""Decide whether a result passes."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import astuple, replace

from ontoloki.gate.config import Exemption, Threshold
from ontoloki.gate.findings import Finding, findings_of, in_report_order
from ontoloki.gate.policy import Exemptions, resolved, shortfalls
from ontoloki.gate.regressions import regressions
from ontoloki.gate.rules import RULES, Level
from ontoloki.releases.changes import Diff, compare
from ontoloki.releases.comparable import require_comparable
from ontoloki.releases.method import have_same_inputs
from ontoloki.results.document import Results


class Outcome(Struct, frozen=True, kw_only=True):
    """What a check found."""

    results: Results
    baseline: Results | None
    fail_on: Level | None
    rules: tuple[str, ...]
    """The rules that were run."""
    findings: tuple[Finding, ...]
    """Those that count, the gravest first."""
    excused: tuple[tuple[Finding, str], ...]
    """Those that the baseline had too or that an exception accepts, each with the reason."""

    def __repr__(self) -> str:
        return f"<Outcome: {'passed' if self.passed else 'failed'}, {len(self.findings)} findings>"

    def fails(self, found: Finding) -> bool:
        return self.fail_on is not None and found.level.rank <= self.fail_on.rank

    @property
    def failures(self) -> list[Finding]:
        return list(filter(self.fails, self.findings))

    @property
    def passed(self) -> bool:
        return not self.failures


def judge(
    results: Results,
    baseline: Results | None,
    *,
    fail_on: Level | None,
    profile: Mapping[str, Level] | None,
    thresholds: Sequence[Threshold],
    exceptions: Sequence[Exemption],
) -> Outcome:
    levels = profile or {name: rule.level for name, rule in RULES.items()}
    thresholds = resolved(thresholds, results)
    candidates = [*findings_of(results), *shortfalls(results, thresholds)]
    old: set[object] = set()
    if baseline:
        require_comparable(baseline, results, "the baseline", "the new results")
        diff = compare(baseline, results)
        if baseline.method != results.method:
            old.update(map(_identity, _of_unedited(findings_of(results), diff)))
        candidates += regressions(diff)
        # A threshold on a class that the baseline lacked was not missed there.
        known = {None, *baseline.by_iri, *baseline.children}
        earlier = [found for found in shortfalls(baseline, thresholds) if found.class_ in known]
        old.update(map(_identity, [*findings_of(baseline), *earlier]))
        old.update((f"{s.kind}_member", s.class_, s.instance) for s in baseline.suspects)

    exemptions = Exemptions(exceptions, [results, baseline] if baseline else [results])
    counted, excused = [], []
    for found in candidates:
        if found.rule not in levels:
            continue
        if reason := exemptions.reason_for(found):
            excused.append((found, f"accepted: {reason}"))
        elif old and _identity(found) in old:
            excused.append((found, "already in the baseline"))
        else:
            counted.append(found)
    counted += [found for found in exemptions.unused() if found.rule in levels]
    return Outcome(
        results=results,
        baseline=baseline,
        fail_on=fail_on,
        rules=tuple(levels),
        findings=tuple(in_report_order(_at_level(f, levels[f.rule]) for f in counted)),
        excused=tuple(excused),
    )


def _of_unedited(findings: Sequence[Finding], diff: Diff) -> list[Finding]:
    """Those about nothing that changed, which are new only by the method that found them."""
    if have_same_inputs(diff.old, diff.new):
        return list(findings)
    edited = {change.iri for change in diff.changes if change.turnover.total or not change.before}
    moved = {one for change in diff.changes for side in astuple(change.turnover) for one in side}
    return [
        found
        for found in findings
        if found.class_
        and (found.instance not in moved if found.instance else found.class_ not in edited)
    ]


def _at_level(found: Finding, level: Level) -> Finding:
    """A finding on weak evidence is below its rule's level, and no profile raises it."""
    return replace(found, level=level) if found.level is RULES[found.rule].level else found


def _identity(found: Finding) -> object:
    """What stays the same while labels, file names and counts change."""
    if found.rule == "input_skipped":
        return found.rule, re.sub(r"^[\d,]+", "", found.value)
    return found.rule, found.class_, found.instance or found.property
