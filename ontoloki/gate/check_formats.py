"""A check's outcome for the terminal, a pull request, a test viewer and GitHub's annotations."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from msgspec.structs import replace

from ontoloki.base.outline import Item, Markdown, Terminal, one_line, shortened, with_remainder
from ontoloki.base.wording import counted
from ontoloki.gate.findings import Finding, findings_tsv, in_report_order
from ontoloki.gate.outcome import Outcome
from ontoloki.gate.places import Places
from ontoloki.gate.rules import Level
from ontoloki.gate.term_notes import TermNotes
from ontoloki.results.records import Summary

# GitHub takes 65,536 characters in a comment, and shows ten annotations of a kind.
_COMMENT_SIZE = 60_000
_ANNOTATIONS = 10
_LINE = 700
_ESCAPES = {ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n:,"}
_ROWS = 5
_NOTABLE = 0.01
_TERMS = 25
_BRIEFLY = 10
"""For each term that is told in full, so many more are named."""


def check_text(outcome: Outcome, rows: int | None) -> str:
    """Up to `rows` findings a rule, and terms; by default every ERROR, and a few of the others."""
    out, notes = Terminal(), _notes(outcome)
    out.text(_headline(outcome))
    for line in _standing(outcome, notes):
        out.text(line)
    if notes and notes.edits:
        errors = sum(notes.level(edit) is Level.ERROR for edit in notes.edits)
        shown = notes.edits[: max(errors, _TERMS) if rows is None else rows]
        out.heading("What changed")
        out.items(with_remainder(list(map(notes.item, shown)), len(notes.edits)))
        if remark := notes.unlabelled(shown):
            out.text(remark)
    for heading, group in _groups(outcome, notes):
        if outcome.fails(group[0]) or group[0].level is not Level.INFO:
            out.heading(heading)
            every = group[0].level is Level.ERROR and rows is None
            out.items(_first(group, len(group) if every else _ROWS if rows is None else rows))
    return str(out)


def check_markdown(outcome: Outcome) -> str:
    most, notes = _TERMS, _notes(outcome)
    while len(text := _markdown(outcome, notes, most)) > _COMMENT_SIZE:
        most //= 2
    return text


def check_tsv(outcome: Outcome) -> str:
    """An excused finding is INFO, so that an ERROR in the file is always one that counts."""
    excused = [
        replace(found, level=Level.INFO, value=f"{found.value} ({why})")
        for found, why in outcome.excused
    ]
    return findings_tsv(in_report_order([*outcome.findings, *excused]))


def check_junit(outcome: Outcome) -> str:
    """A failed test for each failure, a skipped one for each exception, a passed one a rule."""
    suite = ElementTree.Element("testsuite", name="ontoloki")

    def case(rule: str, name: str) -> ElementTree.Element:
        classname = f"ontoloki.{rule}"
        return ElementTree.SubElement(suite, "testcase", classname=classname, name=one_line(name))

    failures = outcome.failures
    for found in failures:
        message = one_line(found.value)
        test = case(found.rule, found.subject)
        ElementTree.SubElement(test, "failure", type=found.level, message=message).text = message
    accepted = [(found, why) for found, why in outcome.excused if why.startswith("accepted")]
    for found, why in accepted:
        ElementTree.SubElement(case(found.rule, found.subject), "skipped", message=one_line(why))
    failed, totals = {f.rule for f in failures}, Counter(f.rule for f in outcome.findings)
    for rule in outcome.rules:
        if rule not in failed:
            note = f"{totals[rule]:,} findings, none at a level that fails"
            ElementTree.SubElement(case(rule, rule), "system-out").text = note
    counts = {"tests": len(suite), "failures": len(failures), "errors": 0, "skipped": len(accepted)}
    suite.attrib |= {name: str(count) for name, count in counts.items()}
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def github_annotations(outcome: Outcome, folder: Path) -> list[str]:
    """Failures, and warnings about edited terms. Each is put on its line of a file in `folder`."""
    places, notes = Places(outcome.results, outcome.baseline, folder), _notes(outcome)
    told = notes.told if notes else set()
    warnings = [found for found in outcome.findings if found in told and not outcome.fails(found)]
    errors = sorted(outcome.failures, key=lambda found: found not in told)
    commands = []
    for kind, findings in (("error", errors), ("warning", warnings)):
        for found in findings[:_ANNOTATIONS]:
            term = found.instance or found.class_
            place = term and places.of(term, found.instance and found.class_)
            where = f"file={place.file.translate(_ESCAPES)},line={place.line}," if place else ""
            text = shortened(one_line(f"{found.subject}: {found.value}"), _LINE).replace("%", "%25")
            commands.append(f"::{kind} {where}title=ontoloki {found.rule}::{text}")
    return commands


CHECK_FORMATS: dict[str, Callable[[Outcome], str]] = {
    ".tsv": check_tsv,
    ".xml": check_junit,
    ".md": check_markdown,
}


def _headline(outcome: Outcome) -> str:
    if outcome.passed:
        warnings = sum(found.level is Level.WARN for found in outcome.findings)
        is_news = outcome.baseline is not None and warnings > 0
        return "ontoloki check passed" + f", with {counted(warnings, 'warning')}" * is_news
    return f"ontoloki check failed: {counted(len(outcome.failures), 'finding')} to fix"


def _notes(outcome: Outcome) -> TermNotes | None:
    return TermNotes(outcome.review, outcome.findings) if outcome.review else None


def _standing(outcome: Outcome, notes: TermNotes | None) -> list[str]:
    score = _score(outcome.results.summary).capitalize()
    if outcome.baseline:
        score += f"; the baseline has {_score(outcome.baseline.summary).removeprefix('score ')}"
    levels = Counter(found.level for found in outcome.findings)
    tally = ", ".join(f"{levels[level]:,} {level}" for level in Level)
    tally = f"{'New findings' if outcome.baseline else 'Findings'}: {tally}"
    if outcome.excused:
        tally += f". Old or accepted, and not counted: {len(outcome.excused):,}"
    change = notes.summary() if notes else "There is no baseline, so no change was reviewed."
    return [change, f"{score}.", f"{tally}."]


def _score(summary: Summary) -> str:
    if summary.score is None:
        return "no score"
    return f"score {summary.score:.2f} over {counted(summary.classes_scored, 'class')}"


def _item(found: Finding) -> Item:
    lead = (
        f"{found.subject}: {found.property}" if found.rule == "below_threshold" else found.subject
    )
    return shortened(lead, _LINE), [shortened(found.value, _LINE)]


def _first(findings: Sequence[Finding], most: int) -> list[Item]:
    return with_remainder(list(map(_item, findings[:most])), len(findings))


def _groups(outcome: Outcome, notes: TermNotes | None) -> list[tuple[str, list[Finding]]]:
    """The findings that do not stand beside a term."""
    rest = (found for found in outcome.findings if not notes or found not in notes.told)
    grouped = (list(group) for _, group in groupby(rest, lambda f: (f.level, f.rule)))
    return [(f"{group[0].level} {group[0].rule}: {len(group):,}", group) for group in grouped]


def _markdown(outcome: Outcome, notes: TermNotes | None, most: int) -> str:
    out, groups = Markdown(_headline(outcome)), _groups(outcome, notes)
    lead, *standing = _standing(outcome, notes)
    out.text(lead if notes else " ".join([lead, *standing]))
    # A wrong link can lower many scores, so the link comes before them.
    has_cause = notes is not None and bool(notes.told)
    if notes and has_cause:
        _terms(out, notes, most)
    for heading, group in groups:
        if outcome.fails(group[0]):
            out.heading(heading)
            out.items(_first(group, most))
    if notes and not has_cause:
        if notes.edits and not outcome.passed:
            out.heading("What changed")
        _terms(out, notes, most)
    mild = [(heading, group) for heading, group in groups if not outcome.fails(group[0])]
    if notes:
        mild = [(heading, group) for heading, group in mild if not _is_chatter(group[0])]
        if outcome.baseline and _has_moved(outcome.baseline.summary, outcome.results.summary):
            out.text(f"{standing[0]} It says how well rules tell each class from its neighbours.")
    for heading, group in mild:
        out.folded(heading, _first(group, most))
    return str(out)


def _has_moved(old: Summary, new: Summary) -> bool:
    return abs((old.score or 0) - (new.score or 0)) >= _NOTABLE


def _is_chatter(found: Finding) -> bool:
    """Weak leads come and go with any edit, anywhere in the ontology. The table has them."""
    return found.level is Level.INFO and found.class_ is not None


def _terms(out: Markdown, notes: TermNotes, most: int) -> None:
    shown = notes.edits[:most]
    out.items(notes.items(shown))
    if rest := notes.edits[most:]:
        named = list(map(notes.brief, rest[: _BRIEFLY * most]))
        out.folded(f"{len(rest):,} more", with_remainder(named, len(rest)))
    for edits, summary in (
        (notes.minor, "with minor edits"),
        (notes.borrowed, "from other ontologies"),
    ):
        if edits:
            unnamed = max(0, len(edits) - _BRIEFLY * most)
            items = notes.grouped(edits[: _BRIEFLY * most])
            out.folded(f"{len(edits):,} {summary}", with_remainder(items, len(items) + unnamed))
    for remark in filter(None, (notes.unlabelled(shown), notes.legend(shown))):
        out.text(remark)
