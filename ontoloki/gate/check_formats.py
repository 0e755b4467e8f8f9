"""A check's outcome for the terminal, a pull request, a test viewer and GitHub's annotations."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from xml.etree import ElementTree

from msgspec.structs import replace

from ontoloki.base.outline import Item, Markdown, Terminal, one_line, shortened, with_remainder
from ontoloki.base.wording import counted
from ontoloki.gate.findings import Finding, findings_tsv, in_report_order
from ontoloki.gate.outcome import Outcome
from ontoloki.gate.rules import Level

# GitHub takes 65,536 characters in a comment, and shows ten annotations of a kind.
_COMMENT_SIZE = 60_000
_ANNOTATIONS = 10
_LINE = 700
_ROWS = 5


def check_text(outcome: Outcome, rows: int | None) -> str:
    """Up to `rows` findings a rule; by default every ERROR, and a few of the others."""
    out = Terminal()
    out.text(_headline(outcome))
    for line in _standing(outcome):
        out.text(line)
    for heading, group in _groups(outcome):
        if outcome.fails(group[0]) or group[0].level is not Level.INFO:
            out.heading(heading)
            every = group[0].level is Level.ERROR and rows is None
            out.items(_first(group, len(group) if every else _ROWS if rows is None else rows))
    return str(out)


def check_markdown(outcome: Outcome) -> str:
    most = 25
    while len(text := _markdown(outcome, most)) > _COMMENT_SIZE:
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


def github_annotations(outcome: Outcome) -> list[str]:
    return [
        f"::error title=ontoloki {found.rule}::"
        + shortened(one_line(f"{found.subject}: {found.value}"), _LINE).replace("%", "%25")
        for found in outcome.failures[:_ANNOTATIONS]
    ]


CHECK_FORMATS: dict[str, Callable[[Outcome], str]] = {
    ".tsv": check_tsv,
    ".xml": check_junit,
    ".md": check_markdown,
}


def _headline(outcome: Outcome) -> str:
    if outcome.passed:
        return "ontoloki check passed"
    return f"ontoloki check failed: {counted(len(outcome.failures), 'finding')} to fix"


def _standing(outcome: Outcome) -> list[str]:
    now = outcome.results.summary
    score = f"Score {now.score:.2f} over {counted(now.classes_scored, 'class')}"
    if outcome.baseline:
        then = outcome.baseline.summary
        score += f"; the baseline has {then.score:.2f} over {then.classes_scored:,}"
    levels = Counter(found.level for found in outcome.findings)
    tally = ", ".join(f"{levels[level]:,} {level}" for level in Level)
    tally = f"{'New findings' if outcome.baseline else 'Findings'}: {tally}"
    if outcome.excused:
        tally += f". Old or accepted, and not counted: {len(outcome.excused):,}"
    return [f"{score}.", f"{tally}."]


def _item(found: Finding) -> Item:
    lead = (
        f"{found.subject}: {found.property}" if found.rule == "below_threshold" else found.subject
    )
    return shortened(lead, _LINE), [shortened(found.value, _LINE)]


def _first(findings: Sequence[Finding], most: int) -> list[Item]:
    return with_remainder(list(map(_item, findings[:most])), len(findings))


def _groups(outcome: Outcome) -> list[tuple[str, list[Finding]]]:
    grouped = (list(group) for _, group in groupby(outcome.findings, lambda f: (f.level, f.rule)))
    return [(f"{group[0].level} {group[0].rule}: {len(group):,}", group) for group in grouped]


def _markdown(outcome: Outcome, most: int) -> str:
    out = Markdown(_headline(outcome))
    out.text(" ".join(_standing(outcome)))
    for heading, group in _groups(outcome):
        if outcome.fails(group[0]):
            out.heading(heading)
            out.items(_first(group, most))
        else:
            out.folded(heading, _first(group, most))
    return str(out)
