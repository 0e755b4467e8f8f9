"""What a curator should look at in one result, as rows of a ROBOT report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from ontoloki.base.files import tsv_text
from ontoloki.base.names import Names
from ontoloki.base.notices import Notice
from ontoloki.base.wording import confidence_text, counted
from ontoloki.gate.rules import RULES, Level
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY, ClassResult, Suspect, Verdict

WHOLE_ONTOLOGY = "ontology"

# With fewer members, finding no pattern says more about the sample than about the class.
_TELLING_SIZE = 15
_UNLIKELY_LISTED = 1000
_REASONS = 2


class Finding(Struct, frozen=True, kw_only=True):
    """One row of `findings.tsv`, with the IRIs that identify it from release to release."""

    level: Level
    rule: str
    subject: str
    property: str
    value: str
    class_: str | None = None
    instance: str | None = None


def finding(rule: str, iri: str | None, value: str, names: Names, property: str = "") -> Finding:
    """A finding about a class, or about the whole ontology, at the rule's default level."""
    subject = names.describe(iri) if iri else WHOLE_ONTOLOGY
    level = RULES[rule].level
    return Finding(
        level=level, rule=rule, subject=subject, property=property, value=value, class_=iri
    )


def findings_of(results: Results) -> list[Finding]:
    """Every finding that needs no baseline and no threshold. None is an ERROR."""
    sources = (_logical, _suspects, _caveats, _proposed, _patternless, _skipped)
    return in_report_order(found for source in sources for found in source(results))


def in_report_order(findings: Iterable[Finding]) -> list[Finding]:
    """By level, then by rule. Within a rule, the most pressing stay first."""
    return sorted(findings, key=lambda found: (found.level.rank, found.rule))


def findings_tsv(findings: Iterable[Finding]) -> str:
    return tsv_text(
        ("Level", "Rule Name", "Subject", "Property", "Value"),
        ((f.level.value, f.rule, f.subject, f.property, f.value) for f in findings),
    )


def borrowed_in(results: Results) -> set[str]:
    """The classes of other ontologies."""
    return set(results.terms.borrowed if results.terms else ())


def link_of(suspect: Suspect, results: Results) -> str:
    """The property by which the suspect is, or would be, in its class."""
    if (target := results.by_iri.get(suspect.class_)) and target.relation:
        return results.names.describe(target.relation)
    return "rdfs:subClassOf" if results.summary.mode == "subclasses" else "rdf:type"


def _logical(results: Results) -> Iterator[Finding]:
    names = results.names
    for empty in results.unsatisfiable:
        value = "is unsatisfiable" + (f": {'; '.join(empty.why)}" if empty.why else "")
        if empty.through:
            value += f", since {names.describe(empty.through)} is"
        yield finding("unsatisfiable_class", empty.class_, value, names)
    for group in (group for group in results.equivalent if not group.stated):
        first, *others = group.classes
        value = f"is the same class as {', '.join(map(names.describe, others))}"
        yield finding("classes_merged", first, f"{value}, by a cycle or by definitions", names)


def _suspects(results: Results) -> Iterator[Finding]:
    describe = cache(results.names.describe)
    listed = sum(suspect.confidence >= LIKELY for suspect in results.suspects) + _UNLIKELY_LISTED
    if unlisted := results.suspects[listed:]:
        value = f"{len(unlisted):,} more, with {confidence_text(unlisted[0].confidence)} or less"
        yield finding("suspects_unlisted", None, f"{value}, are in results.json", results.names)
    for suspect in results.suspects[:listed]:
        doubtful = suspect.kind == "doubtful"
        rule = f"{suspect.kind}_member"
        claim = "may not belong in" if doubtful else "may belong in"
        parts = [f"{claim} {describe(suspect.class_)}, {confidence_text(suspect.confidence)}"]
        parts += suspect.why[:_REASONS]
        if suspect.reasons and not suspect.why:
            whose = f" the rule of {describe(suspect.rule_of)}" if suspect.rule_of else ""
            parts.append(f"{'fails' if doubtful else 'meets'}{whose}: {', '.join(suspect.reasons)}")
        if better := suspect.untold_better_class(_REASONS):
            parts.append(f"fits {describe(better)} better")
        yield Finding(
            level=RULES[rule].level if suspect.confidence >= LIKELY else Level.INFO,
            rule=rule,
            subject=describe(suspect.instance),
            property=link_of(suspect, results),
            value="; ".join(parts),
            class_=suspect.class_,
            instance=suspect.instance,
        )


def _caveats(results: Results) -> Iterator[Finding]:
    kinds = Counter(caveat.kind for result in results.scored for caveat in result.caveats)
    # A leaked label decides a class and perhaps its complement. Where single properties decide
    # many classes, that is how the ontology is built.
    is_usual = kinds["decided_by_one_property"] > 2
    borrowed = borrowed_in(results)
    for result in _largest_first(result for result in results.classes if result.caveats):
        for caveat in result.caveats:
            if caveat.kind in RULES:
                found = finding(caveat.kind, result.iri, caveat.message, results.names)
                # A weak rule says nothing against a definition.
                weak = caveat.kind == "definition_differs" and result.verdict != Verdict.CONSISTENT
                weak |= caveat.kind == "decided_by_one_property" and is_usual
                # An editor cannot change an imported class.
                yield replace(found, level=Level.INFO) if weak or result.iri in borrowed else found


def _proposed(results: Results) -> Iterator[Finding]:
    for proposal in results.proposals:
        if proposal.confidence >= LIKELY:
            axiom = "owl:equivalentClass" if proposal.kind == "definition" else "rdfs:subClassOf"
            value = f"{proposal.text}, {confidence_text(proposal.confidence)}"
            yield finding(f"proposed_{proposal.kind}", proposal.class_, value, results.names, axiom)


def _patternless(results: Results) -> Iterator[Finding]:
    scored_in = Counter(result.context for result in results.scored)
    consistent_in = Counter(r.context for r in results.scored if r.verdict is Verdict.CONSISTENT)
    for result in _largest_first(r for r in results.scored if not r.verdict.has_pattern):
        value = f"scored {result.score:.2f} with {result.members:,} members"
        value += ", too weak to use" if result.significant else ", which chance could give"
        others, consistent = scored_in[result.context] - 1, consistent_in[result.context]
        odd = result.members >= _TELLING_SIZE and consistent >= max(2, others / 2)
        # Among subclasses no pattern is the norm, since most classes are primitive.
        odd &= results.summary.mode != "subclasses"
        if odd:
            value += f", while {consistent} of the {others} classes beside it are consistent"
        rule = "odd_class_out" if odd else "no_pattern"
        yield finding(rule, result.iri, value, results.names, "score")


def _skipped(results: Results) -> Iterator[Finding]:
    sources = [(file.name, file.notices) for file in results.inputs]
    for subject, notices in (*sources, (WHOLE_ONTOLOGY, results.notices)):
        for notice in notices:
            if notice.rule in RULES:
                yield from _misused(notice, results)
            elif notice.kind in ("skipped", "warning"):
                rule = "input_skipped" if notice.kind == "skipped" else "input_doubtful"
                value = notice.text if notice.kind == "skipped" else str(notice).partition(": ")[2]
                yield replace(finding(rule, None, value, results.names), subject=subject)


def _misused(notice: Notice, results: Results) -> Iterator[Finding]:
    for iri, count in notice.uses.items():
        value = f"used {counted(count, 'time')}"
        if successor := results.obsolete.get(iri):
            value += f", and read as its replacement {results.names.describe(successor)}"
        yield finding(notice.rule or "", iri, value, results.names)


def _largest_first(classes: Iterable[ClassResult]) -> list[ClassResult]:
    return sorted(classes, key=lambda result: -result.members)
