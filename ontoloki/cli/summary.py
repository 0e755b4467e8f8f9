"""What `evaluate` prints: what was read, the result, and where to look."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from ontoloki.base.outline import one_line, shortened
from ontoloki.base.wording import counted
from ontoloki.gate.findings import borrowed_in
from ontoloki.report.page import learner_means
from ontoloki.report.wording import Claim, chance_text, grounds, score_text, sentence
from ontoloki.results.brief import brief_rule
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY, ClassResult, Suspect, Verdict

SHOWN = 5
REASONS = 2
LINE_WIDTH = 200


def summary_text(results: Results, out: Path) -> str:
    sections = [_read(results), _score(results), _learners(results), _classes(results)]
    sections += [_unsatisfiable(results), _suspects(results), _proposals(results)]
    sections.append(_next_steps(results, out))
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _read(results: Results) -> Iterator[str]:
    for file in results.inputs:
        counts = ", ".join(f"{count:,} {noun}" for noun, count in file.read.items())
        yield f"Read {one_line(file.name)} ({file.format}): {counts}"
        yield from (f"  {one_line(str(notice))}" for notice in file.notices)
    yield from (one_line(str(notice)) for notice in results.notices)


def _score(results: Results) -> Iterator[str]:
    summary = results.summary
    if summary.score is None:
        yield "No class could be scored:"
    else:
        yield (
            f"Score {summary.score:.2f} (0 is chance, 1 is a perfect rule for every class):"
            f" the mean of {summary.classes_scored:,} of {counted(summary.classes, 'class')},"
            f" covering {summary.instances_covered:,} of {counted(summary.instances, 'instance')}."
        )
    verdicts = Counter(result.verdict for result in results.classes)
    yield from (f"  {verdicts[verdict]:>7,} {verdict}" for verdict in Verdict if verdicts[verdict])
    if summary.score is None and verdicts[Verdict.NO_PROPERTIES] and summary.mode == "individuals":
        advice = "Rules are made of facts. Add a table of facts about the instances"
        if any(r.relation for r in results.classes) and not results.settings.annotation_features:
            advice += ", or give --annotation-features to use their other annotations"
        yield f"{advice}."


def _learners(results: Results) -> Iterator[str]:
    means = learner_means(results)
    width = max([10, *(len(name) for name, _, _ in means)])
    if means:
        yield f"{'Learner':<{width}}{'Score':>7}{'F1':>7}{'Correct':>9}{'Conditions':>12}"
    for name, (score, f1, accuracy), conditions in means:
        yield f"{name:<{width}}{score:>7.3f}{f1:>7.3f}{accuracy:>9.1%}{conditions:>12}"


def _classes(results: Results) -> Iterator[str]:
    if results.settings.classes:
        yield from _listed("Classes", results.classes, results)
        return
    found = [result for result in results.scored if result.verdict.has_pattern]
    borrowed = borrowed_in(results)
    own = [result for result in found if result.iri not in borrowed]
    best = sorted(own, key=lambda result: -(result.interval or (0, 0))[0])[:SHOWN]
    best.sort(key=lambda result: -(result.score or 0))
    yield from _listed("Best supported", best, results)


def _listed(heading: str, classes: Sequence[ClassResult], results: Results) -> Iterator[str]:
    if classes:
        yield f"{heading}:"
    for result in classes:
        score = "   -" if result.score is None else score_text(result.score)
        name = one_line(results.names.describe(result.iri))
        yield f"  {score} {name}: {counted(result.members, 'member')}, {result.verdict}"
        if rule := brief_rule(result, results.names):
            yield f"       {shortened(one_line(rule), 2 * LINE_WIDTH)}"
        yield from (f"       ! {one_line(caveat.message)}" for caveat in result.caveats)


def _suspects(results: Results) -> Iterator[str]:
    summary = results.summary
    if not summary.instances_examined:
        yield "There is too little to go on to look for errors."
        return
    unit = "term" if summary.mode == "subclasses" else "instance"
    among = f" among the {counted(summary.instances_examined, unit)} that could be examined"
    yield from _likely(results.suspects, "likely error", among, results)


def _proposals(results: Results) -> Iterator[str]:
    if results.proposals:
        yield from _likely(results.proposals, "likely axiom", " to add", results)


def _likely(claims: Sequence[Claim], noun: str, where: str, results: Results) -> Iterator[str]:
    likely = [claim for claim in claims if claim.confidence >= LIKELY]
    leads = len(claims) - len(likely)
    aside = f", and {counted(leads, 'weaker lead')}" if leads else ""
    yield f"{counted(len(likely), noun)}{where}{aside}:" if likely else f"No {noun}{where}{aside}."
    for claim in likely[:SHOWN]:
        yield f"  {chance_text(claim.confidence)} {_fitted(sentence(claim, results))}"
        for reason in islice(grounds(claim, results.names), REASONS):
            yield f"      {_fitted(reason)}"


def _unsatisfiable(results: Results) -> Iterator[str]:
    if results.unsatisfiable:
        yield f"{counted(len(results.unsatisfiable), 'class')} can have no instance:"
    for empty in results.unsatisfiable[:SHOWN]:
        yield f"  {one_line(results.names.describe(empty.class_))}"


def _next_steps(results: Results, out: Path) -> Iterator[str]:
    claims: list[Claim] = [*results.suspects[:1], *results.proposals[:1]]
    yield f"Open {out / 'report.html'} to {'review them, and to ' * bool(claims)}see every class."
    if claims:
        first = claims[0].instance if isinstance(claims[0], Suspect) else claims[0].class_
        words = ["ontoloki", "explain", str(out), one_line(results.names.curie(first))]
        yield f"For one instance or class: {shlex.join(words)}"


def _fitted(text: str) -> str:
    return shortened(one_line(text), LINE_WIDTH)
