"""`ontoloki.export`: saved rules and suspects in the formats of other tools."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from ontoloki.base.errors import SettingsError
from ontoloki.base.files import StrPath, spares_inputs, write_files
from ontoloki.base.notices import Notice
from ontoloki.base.wording import counted
from ontoloki.exports.axioms import TOLERANCE, axioms_of, claims_of, has_rule
from ontoloki.exports.kgcl import commands_for
from ontoloki.exports.owl import rules_turtle
from ontoloki.exports.robot import template_rows, template_text
from ontoloki.exports.shacl import rules_shacl
from ontoloki.exports.sparql import rules_sparql
from ontoloki.results.document import Results, load_results
from ontoloki.results.records import ClassResult

Format = Literal["owl", "shacl", "sparql", "robot", "kgcl"]


class Export(NamedTuple):
    text: str
    summary: str
    """What the text holds: "12 axioms about 9 classes"."""
    notices: tuple[Notice, ...]


@spares_inputs
def export(
    results: Results | StrPath,
    format: Format,
    *,
    out: StrPath | None = None,
    classes: str | Sequence[str] = (),
    all_rules: bool = False,
    tolerance: float = TOLERANCE,
    equivalences: bool = False,
    min_confidence: float = 0.5,
) -> Export:
    """Rules as OWL, SHACL, SPARQL or a ROBOT template; or suspects as KGCL.

    `all_rules` includes the rules that are not good enough to propose. `tolerance` is the share
    of exceptions that an axiom may have. `equivalences` adds an `EC %` column to a template, and
    `min_confidence` chooses the suspects.
    """
    if format not in get_args(Format):
        raise SettingsError(
            f"no format named {format!r}; choose from {', '.join(get_args(Format))}"
        )
    for name, share in (("tolerance", tolerance), ("min_confidence", min_confidence)):
        if not 0 <= share <= 1:
            raise SettingsError(f"{name} must lie between 0 and 1, not {share}")
    loaded = load_results(results)
    named = {loaded[name].iri for name in ([classes] if isinstance(classes, str) else classes)}
    chosen = [result for result in loaded.classes if not named or result.iri in named]
    if format == "kgcl":
        exported = _suspects(loaded, named, min_confidence)
    else:
        exported = _rules(loaded, chosen, format, all_rules, tolerance, equivalences)
    if out is not None:
        write_files({Path(out): exported.text})
    return exported


def _rules(
    results: Results,
    chosen: Sequence[ClassResult],
    format: Format,
    all_rules: bool,
    tolerance: float,
    equivalences: bool,
) -> Export:
    ruled = [result for result in chosen if has_rule(result, all_rules=all_rules)]
    weak = sum(has_rule(result, all_rules=True) for result in chosen) - len(ruled)
    left_out = {"rules of classes with no pattern found; see --all-rules": weak}
    if format == "sparql":
        summary = f"a query of {counted(len(ruled), 'rule')}"
        return Export(rules_sparql(results, ruled), summary, _skipped(left_out))
    claims = {r.iri: claims_of(r, tolerance=tolerance, all_rules=all_rules) for r in ruled}
    claimed = sum(map(bool, claims.values()))
    if format == "shacl":
        summary = f"shapes for {counted(len(ruled), 'rule')}, {claimed:,} of them enforced"
        return Export(rules_shacl(results, ruled, claims), summary, _skipped(left_out))

    by_class = [axioms_of(r, tolerance=tolerance, all_rules=all_rules) for r in ruled]
    axioms, proposed = [axiom for each in by_class for axiom in each], sum(map(bool, by_class))
    left_out |= {
        "rules that are not good enough to propose; see --all-rules": len(ruled) - claimed,
        "rules with a high count, or a datatype outside OWL 2 such as xsd:date": claimed - proposed,
    }
    if format == "owl":
        text = rules_turtle(results, ruled, tolerance=tolerance, all_rules=all_rules)
        summary = f"{counted(len(axioms), 'axiom')} about {counted(proposed, 'class')}"
    else:
        rows = template_rows(axioms, results.names, equivalences=equivalences)
        text = template_text(rows, equivalences=equivalences)
        summary = f"a template of {counted(len(rows), 'row')}"
        left_out["rules that are only sufficient, or not in OWL 2 EL"] = proposed - len(rows)
    return Export(text, summary, _skipped(left_out))


def _suspects(results: Results, classes: set[str], min_confidence: float) -> Export:
    found = [
        suspect
        for suspect in results.suspects
        if not classes or classes & {suspect.class_, suspect.rule_of}
    ]
    confident = [suspect for suspect in found if suspect.confidence >= min_confidence]
    named = [suspect for suspect in confident if not suspect.instance.startswith("_:")]
    commands = commands_for(named, results)
    left_out = {
        f"suspects with a confidence below {min_confidence:g}": len(found) - len(confident),
        "suspects that are blank nodes, which KGCL cannot name": len(confident) - len(named),
    }
    summary = f"{counted(len(commands), 'command')} for {counted(len(named), 'suspect')}"
    return Export("".join(f"{line}\n" for line in commands), summary, _skipped(left_out))


def _skipped(counts: dict[str, int]) -> tuple[Notice, ...]:
    return tuple(
        Notice(kind="skipped", count=count, message=message)
        for message, count in counts.items()
        if count
    )
