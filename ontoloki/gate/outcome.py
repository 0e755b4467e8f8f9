"""Decide whether a result passes."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import astuple, replace

from ontoloki.gate.baseline import Baseline, Identity, identity_of
from ontoloki.gate.config import Exemption, Threshold
from ontoloki.gate.findings import Finding, findings_of, in_report_order
from ontoloki.gate.policy import Exemptions, resolved, shortfalls
from ontoloki.gate.regressions import regressions
from ontoloki.gate.review import TermReview
from ontoloki.gate.rules import MILDER, RULES, Level
from ontoloki.releases.changes import Change, Diff, compare
from ontoloki.releases.comparable import require_comparable
from ontoloki.releases.method import have_same_inputs
from ontoloki.releases.successors import find_successors, renamed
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
    review: TermReview | None = None
    """With a baseline: its `edits` say what changed, term by term."""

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
    baseline: Baseline | None,
    *,
    fail_on: Level | None,
    profile: Mapping[str, Level] | None,
    thresholds: Sequence[Threshold],
    exceptions: Sequence[Exemption],
    upheld: Container[tuple[str | None, str | None]] = (),
) -> Outcome:
    """`upheld` are the instances, with their classes, whose doubts a curator has rejected."""
    levels = profile or {name: rule.level for name, rule in RULES.items()}
    thresholds = resolved(thresholds, results)
    own = findings_of(results)
    candidates = [*own, *shortfalls(results, thresholds)]
    old: set[Identity] = set()
    unrelated: set[Finding] = set()
    review = None
    if baseline:
        require_comparable(baseline.results, results, "the baseline", "the new results")
        diff, successors = _compared(baseline.results, results)
        review = TermReview(diff.old, results, successors)
        old = _known(baseline, successors)
        old.update(map(identity_of, _foregone(diff, own, thresholds)))
        unrelated = set(review.unrelated(own))
        candidates = [*review.findings(own), *candidates, *regressions(diff, review.edits)]

    exemptions = Exemptions(exceptions, [results, baseline.results] if baseline else [results])
    counted, excused = [], []
    for found in _each_once(found for found in candidates if found.rule in levels):
        if reason := exemptions.reason_for(found) or exemptions.reason_for(_milder(found)):
            excused.append((found, f"accepted: {reason}"))
        elif _milder(found).rule == "doubtful_member" and (found.instance, found.class_) in upheld:
            excused.append((found, "rejected in review"))
        elif old and identity_of(found) in old:
            excused.append((found, "already in the baseline"))
        elif found in unrelated:
            excused.append((found, "not from this change"))
        else:
            counted.append(found)
    counted += [found for found in exemptions.unused() if found.rule in levels]
    return Outcome(
        results=results,
        baseline=baseline.results if baseline else None,
        fail_on=fail_on,
        rules=tuple(levels),
        findings=tuple(in_report_order(_at_level(f, levels[f.rule]) for f in counted)),
        excused=tuple(excused),
        review=review,
    )


def _compared(baseline: Results, results: Results) -> tuple[Diff, dict[str, str]]:
    """The comparison once the baseline goes by today's identifiers; and those that changed."""
    successors = find_successors(baseline, results)
    diff = compare(renamed(baseline, successors), results)
    by_members = {c.successor: c.iri for c in diff.of_kind(Change.RENAMED) if c.successor}
    if by_members:
        successors |= {before: after for after, before in by_members.items()}
        diff = compare(renamed(baseline, successors), results)
    return diff, successors


def _known(baseline: Baseline, successors: Mapping[str, str]) -> set[Identity]:
    return {
        (rule, iri and successors.get(iri, iri), successors.get(about, about))
        for rule, iri, about in baseline.known
    }


def _foregone(diff: Diff, own: Sequence[Finding], thresholds: Sequence[Threshold]) -> list[Finding]:
    """What the baseline would have had, with today's thresholds and today's method."""
    # A threshold on a class that the baseline lacked was not missed there.
    classes = {None, *diff.old.by_iri, *diff.old.children}
    missed = [found for found in shortfalls(diff.old, thresholds) if found.class_ in classes]
    return missed if diff.old.method == diff.new.method else missed + _of_unedited(own, diff)


def _each_once(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Without those that an earlier finding, from the review, says already."""
    said = set()
    for found in findings:
        if (plain := _milder(found)).rule not in MILDER.values():
            yield found
        elif identity_of(plain) not in said:
            said.add(identity_of(plain))
            yield found


def _milder(found: Finding) -> Finding:
    return replace(found, rule=MILDER[found.rule]) if found.rule in MILDER else found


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
