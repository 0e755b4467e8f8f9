"""What `evaluate` prints: what was read, the result, and where to look."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ontoloki.base.outline import one_line, shortened
from ontoloki.base.wording import counted
from ontoloki.report.page import learner_means
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY, ClassResult, Verdict

SHOWN = 5
RULE_WIDTH = 200


def summary_text(results: Results, out: Path) -> str:
    sections = [_read(results), _score(results), _learners(results), _classes(results)]
    sections += [_suspects(results), iter([f"Open {out / 'report.html'} to see every class."])]
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _read(results: Results) -> Iterator[str]:
    for file in results.inputs:
        counts = ", ".join(f"{count:,} {noun}" for noun, count in file.read.items())
        yield f"Read {one_line(file.name)} ({file.format}): {counts}"
        yield from (f"  {one_line(str(notice))}" for notice in file.notices)
    yield from (one_line(str(notice)) for notice in results.notices)


def _score(results: Results) -> Iterator[str]:
    summary = results.summary
    yield (
        "No class could be scored."
        if summary.score is None
        else (
            f"Score {summary.score:.2f} (0 is chance, 1 is a perfect rule for every class):"
            f" the mean of {summary.classes_scored:,} of {counted(summary.classes, 'class')},"
            f" covering {summary.instances_covered:,} of {counted(summary.instances, 'instance')}."
        )
    )
    verdicts = Counter(result.verdict for result in results.classes)
    yield from (f"  {verdicts[verdict]:>7,} {verdict}" for verdict in Verdict if verdicts[verdict])


def _learners(results: Results) -> Iterator[str]:
    if results.scored and results.scored[0].comparison:
        yield f"{'Learner':<10}{'Score':>7}{'F1':>7}{'Correct':>9}{'Conditions':>12}"
    for name, (score, f1, accuracy, conditions) in learner_means(results):
        yield f"{name:<10}{score:>7.3f}{f1:>7.3f}{accuracy:>9.1%}{conditions:>12.1f}"


def _classes(results: Results) -> Iterator[str]:
    if results.settings.classes:
        yield from _listed("Classes", results.classes, results)
        return
    found = [result for result in results.scored if result.verdict.has_pattern]
    found.sort(key=lambda result: -(result.interval or (0, 0))[0])
    yield from _listed("Best supported", found[:SHOWN], results)


def _listed(heading: str, classes: Sequence[ClassResult], results: Results) -> Iterator[str]:
    if classes:
        yield f"{heading}:"
    for result in classes:
        score = "   -" if result.score is None else f"{result.score:.2f}"
        name = one_line(results.names.describe(result.iri))
        yield f"  {score} {name}: {counted(result.members, 'member')}, {result.verdict}"
        if result.rule:
            yield f"       {shortened(one_line(result.rule), RULE_WIDTH)}"
        yield from (f"       ! {one_line(caveat.message)}" for caveat in result.caveats)


def _suspects(results: Results) -> Iterator[str]:
    summary, describe = results.summary, results.names.describe
    if not summary.classes_examined:
        yield "No class has a rule that is reliable enough to look for errors."
        return
    likely = [suspect for suspect in results.suspects if suspect.confidence >= LIKELY]
    yield (
        f"{counted(len(likely), 'likely error')} among the"
        f" {counted(summary.instances_examined, 'instance')} that could be examined,"
        f" in {counted(summary.classes_examined, 'class')} with a reliable rule"
        + (":" if likely else ".")
    )
    for suspect in likely[:SHOWN]:
        claim = "does not fit" if suspect.kind == "doubtful" else "may be missing from"
        line = f"{describe(suspect.instance)} {claim} {describe(suspect.class_)}"
        better = f"; it fits {describe(suspect.better_class)}" if suspect.better_class else ""
        yield f"  {suspect.confidence:.0%} {one_line(line + better)}"
