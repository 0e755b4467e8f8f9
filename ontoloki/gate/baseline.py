"""What a check needs of an earlier release, and a file of it that is fit to commit.

The file has one line for each term, instance, score and finding, in order, so that a small edit
makes a small diff and two branches merge.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple

from ontoloki.gate import baseline_lines as lines
from ontoloki.gate.findings import Finding, findings_of
from ontoloki.releases.successors import classes_of
from ontoloki.releases.turnover import stated_classes
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Verdict
from ontoloki.results.terms import Terms, short

Identity = tuple[str, str | None, str]
"""A finding's rule, its class, and its instance or else its property."""

_STEADY_SCORE = 0.02
_STEADY_SIZE = 0.02


class Baseline(NamedTuple):
    results: Results
    """From a baseline file, these have no rules, reasons or proposals."""
    known: frozenset[Identity]


def identity_of(found: Finding) -> Identity:
    """What stays the same while labels, file names and counts change."""
    if found.rule == "input_skipped":
        return found.rule, None, re.sub(r"^[\d,]+|: 1$", "", found.value).strip()
    return found.rule, found.class_, found.instance or found.property


def baseline_of(results: Results) -> Baseline:
    suspects = ((f"{one.kind}_member", one.class_, one.instance) for one in results.suspects)
    return Baseline(results, frozenset({*map(identity_of, findings_of(results)), *suspects}))


def baseline_text(results: Results, earlier: Mapping[str, lines.Score]) -> Iterator[str]:
    """A score that has hardly moved from the `earlier` one is left as it was."""
    header = lines.Header(
        ontoloki_baseline=lines.BASELINE_VERSION,
        ontoloki_version=results.ontoloki_version,
        method=results.method,
        settings=results.settings,
        prefixes=results.prefixes,
    )
    encode, terms = msgspec.json.Encoder().encode, results.terms or Terms()
    for group in (
        [header],
        (lines.Input(file.name, file.sha256) for file in results.inputs),
        _classes(results, terms),
        _others(results, terms),
        _instances(results),
        _scores(results, earlier),
        _known(results),
        [lines.End(results.summary)],
    ):
        yield from (encode(line).decode() + "\n" for line in group)


def _classes(results: Results, terms: Terms) -> Iterator[lines.Class]:
    borrowed, empty = set(terms.borrowed), {one.class_ for one in results.unsatisfiable}
    for iri in sorted(classes_of(results)):
        yield lines.Class(
            short(iri),
            results.labels.get(iri),
            parents=tuple(map(short, results.parents.get(iri, ()))),
            stated=tuple(map(short, results.stated[iri])) if iri in results.stated else None,
            axioms=terms.axioms.get(iri, ()),
            annotations=terms.annotations.get(iri),
            borrowed=iri in borrowed,
            in_scope=iri in results.by_iri,
            unsatisfiable=iri in empty,
        )


def _others(results: Results, terms: Terms) -> Iterator[lines.Line]:
    for iri, successor in results.obsolete.items():
        label, digests = results.labels.get(iri), terms.annotations.get(iri)
        axioms = terms.axioms.get(iri, ())
        yield lines.Obsolete(short(iri), successor and short(successor), label, digests, axioms)
    yield from (lines.Name(short(iri), label) for iri, label in terms.labels.items())


def _instances(results: Results) -> Iterator[lines.Instance]:
    """None, if the classes are the instances."""
    if results.summary.mode == "subclasses" and not (
        results.settings.level or results.settings.slim
    ):
        return
    classes = stated_classes(set(results.instances), results)
    for iri in results.instances:
        yield lines.Instance(short(iri), tuple(map(short, classes[iri])), results.labels.get(iri))


def _scores(results: Results, earlier: Mapping[str, lines.Score]) -> Iterator[lines.Score]:
    for result in results.classes:
        if result.verdict is not Verdict.TOO_FEW_MEMBERS:
            line = _score(result)
            yield was if (was := earlier.get(line.id)) and _is_steady(was, line) else line


def _score(result: ClassResult) -> lines.Score:
    return lines.Score(
        short(result.iri),
        result.verdict,
        result.members,
        result.score,
        result.interval,
        result.significant,
        result.context and short(result.context),
        astuple(result.held_out) if result.held_out else None,
    )


def _is_steady(was: lines.Score, now: lines.Score) -> bool:
    return (
        (was.verdict, was.context) == (now.verdict, now.context)
        and (not was.interval, not was.held_out) == (not now.interval, not now.held_out)
        and abs((was.score or 0) - (now.score or 0)) <= _STEADY_SCORE
        and abs(was.members - now.members) <= _STEADY_SIZE * was.members
    )


def _known(results: Results) -> Iterator[lines.Known]:
    known = set(map(identity_of, findings_of(results)))
    for rule, iri, about in sorted(known, key=lambda each: (each[0], each[1] or "", each[2])):
        yield lines.Known(rule, iri and short(iri), short(about))
