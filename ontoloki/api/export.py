"""`ontoloki.export`: saved rules, proposals and suspects in the formats of other tools."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.base.files import StrPath, spares_inputs, write_files
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.notices import Notice
from ontoloki.base.wording import counted
from ontoloki.exports.axioms import TOLERANCE, claims_of, has_rule
from ontoloki.exports.changes import Changes
from ontoloki.exports.dosdp import pattern_files
from ontoloki.exports.graph_terms import GraphTerms
from ontoloki.exports.kgcl import kgcl_refusal, kgcl_text
from ontoloki.exports.owl import axioms_turtle
from ontoloki.exports.robot import Template
from ontoloki.exports.selection import Selection
from ontoloki.exports.shacl import rules_shacl
from ontoloki.exports.sparql import rules_sparql
from ontoloki.exports.sparql_update import update_refusal, update_text
from ontoloki.exports.worksheet import worksheet_text
from ontoloki.gate.config import read_config
from ontoloki.results.decisions import ACCEPT, Review, read_decisions
from ontoloki.results.document import Results, load_results
from ontoloki.results.records import LIKELY, ClassResult

if TYPE_CHECKING:
    import rdflib

Format = Literal["owl", "shacl", "sparql", "robot", "dosdp", "kgcl", "sparql-update", "tsv"]
_OF_SUSPECTS = ("kgcl", "sparql-update", "tsv")


class Export(NamedTuple):
    text: str
    summary: str
    """What the text holds: "12 axioms about 9 classes"."""
    notices: tuple[Notice, ...]

    def __repr__(self) -> str:
        return f"<Export: {self.summary}>"

    def graph(self) -> "rdflib.Graph":
        """An `owl` or `shacl` export as an rdflib graph."""
        import rdflib

        try:
            return rdflib.Graph().parse(data=self.text, format="turtle")
        except SyntaxError:
            raise OntolokiError("only the formats owl and shacl are RDF graphs") from None


@seldom_collecting()
@spares_inputs
def export(
    results: Results | StrPath,
    format: Format,
    *,
    out: StrPath | None = None,
    classes: str | Sequence[str] = (),
    root: str | None = None,
    all_rules: bool = False,
    tolerance: float = TOLERANCE,
    equivalences: bool = False,
    min_confidence: float = LIKELY,
    decisions: StrPath | None = None,
    config: StrPath | None = None,
) -> Export:
    """Write rules, proposals or suspects for another tool.

    Args:
        results: What `evaluate` returned, its `results.json`, or the folder with that.
        format: `owl` and `robot` hold axioms, `shacl` and `sparql` apply the rules, and `kgcl`
            and `sparql-update` act on the suspects. `tsv` lists those, and `dosdp` the patterns.
        out: The file to write, or for `dosdp` the folder. Without it, the text is only returned.
        classes, root: Keep to these classes, and to this one with all below it.
        all_rules: Include what is not good enough to propose. Harmful axioms still stay out.
        tolerance: The share of exceptions that an axiom may have.
        equivalences: Add an `EC %` column to a ROBOT template.
        min_confidence: The least confidence of a suspect or a proposal.
        decisions: The table from the report's review. Only what it accepts is written, whatever
            the confidence, and a definition is written as one.
        config: The project file, which may name the decisions. By default `ontoloki.toml`.

    Raises:
        OntolokiError: If the results or an option are at fault.

    Example:
        >>> shapes = ontoloki.export("fixtures/results-format-1.json", "shacl")
        >>> "sh:NodeShape" in shapes.text
        True
    """
    if format not in get_args(Format):
        raise SettingsError(
            f"no format named {format!r}; choose from {', '.join(get_args(Format))}"
        )
    for name, share in (("tolerance", tolerance), ("min_confidence", min_confidence)):
        if not 0 <= share <= 1:
            raise SettingsError(f"{name} must lie between 0 and 1, not {share}")
    loaded = load_results(results)
    unwritten: tuple[Notice, ...] = ()
    if review := _review(loaded, format, decisions, config):
        loaded, min_confidence, equivalences = review.only_accepted(), 0, True
        unwritten = _unwritten(review, loaded, format)
    named = {loaded[name].iri for name in ([classes] if isinstance(classes, str) else classes)}
    if root:
        known = {*loaded.by_iri, *loaded.children}
        named |= loaded.branch(loaded.names.resolve(root, known, "class", loaded.obsolete))
    chosen = [result for result in loaded.classes if not named or result.iri in named]
    files = None
    if format == "dosdp":
        least = 0 if all_rules else min_confidence
        files = pattern_files(loaded, named, least, with_existing=review is None)
        exported = _patterns(loaded, files, named, least)
    elif format in _OF_SUSPECTS:
        exported = _suspects(loaded, format, named, min_confidence, review)
    elif format in ("shacl", "sparql"):
        exported = _rules(loaded, chosen, format, all_rules, tolerance)
    else:
        selection = Selection(
            loaded, tolerance=tolerance, all_rules=all_rules, min_confidence=min_confidence
        )
        exported = _axioms(loaded, chosen, format, selection, all_rules, equivalences)
    if out is not None:
        texts = {"": exported.text} if files is None else files
        write_files({Path(out, name): text for name, text in texts.items()})
    return exported._replace(notices=exported.notices + unwritten)


def _unwritten(review: Review, accepted: Results, format: Format) -> tuple[Notice, ...]:
    """What was accepted, and yet is not in this file."""
    lost = tuple(f"line {row.line}" for row in review.unmatched() if row.decision == ACCEPT)
    message = "accepted rows that these results neither suspect nor propose"
    notices = (Notice(kind="skipped", message=message, count=len(lost), examples=lost[:3]),)
    if format in _OF_SUSPECTS:
        others = {"accepted proposals, which --format robot writes": len(accepted.proposals)}
    else:
        others = {"accepted links, which --format kgcl writes": len(accepted.suspects)}
    return (notices if lost else ()) + _skipped(others)


def _review(
    results: Results, format: Format, decisions: StrPath | None, config: StrPath | None
) -> Review | None:
    """None if there are no decisions, or if the format holds rules, which are not reviewed."""
    of_instances = results.summary.mode != "subclasses"
    if format in ("shacl", "sparql") or (of_instances and format in ("owl", "robot")):
        if decisions:
            raise SettingsError(
                f"here {format} holds rules, which are not reviewed; accepted suspects are"
                " written by the formats sparql-update and kgcl"
            )
        return None
    path = decisions or read_config(config).decisions
    return Review(results, read_decisions(path)) if path else None


def _rules(
    results: Results,
    chosen: Sequence[ClassResult],
    format: Format,
    all_rules: bool,
    tolerance: float,
) -> Export:
    graph, left_out = GraphTerms(results, format.upper()), _weak(results, chosen, all_rules)
    ruled = []
    for result in (result for result in chosen if has_rule(result, all_rules=all_rules)):
        if reason := graph.obstacle(result):
            left_out[reason] += 1
        else:
            ruled.append(result)
    if format == "sparql":
        summary = f"a query of {counted(len(ruled), 'rule')}"
        return Export(rules_sparql(results, ruled), summary, _skipped(left_out))
    claims = {r.iri: claims_of(r, tolerance=tolerance, all_rules=all_rules) for r in ruled}
    claimed = sum(map(bool, claims.values()))
    summary = f"shapes for {counted(len(ruled), 'rule')}, {claimed:,} of them enforced"
    return Export(rules_shacl(results, ruled, claims), summary, _skipped(left_out))


def _axioms(
    results: Results,
    chosen: Sequence[ClassResult],
    format: Format,
    selection: Selection,
    all_rules: bool,
    equivalences: bool,
) -> Export:
    by_class = [(result, selection.about(result)) for result in chosen]
    axioms = [axiom for _, each in by_class for axiom in each]
    left_out = _weak(results, chosen, all_rules) + selection.left_out
    if format == "owl":
        text, about = axioms_turtle(results, by_class, all_rules), sum(bool(e) for _, e in by_class)
        summary = f"{counted(len(axioms), 'axiom')} about {counted(about, 'class')}"
    else:
        template = Template(results, axioms, equivalences=equivalences)
        text, summary = template.text(), f"a template of {counted(len(template.rows), 'row')}"
        left_out += template.left_out
    notices = _skipped(left_out)
    if axioms and results.trials is None:
        message = "No reasoner has tried these axioms on the ontology. Evaluate again to have that."
        notices += (Notice(kind="info", message=message),)
    return Export(text, summary, notices)


def _patterns(
    results: Results, files: Mapping[str, str], classes: set[str], min_confidence: float
) -> Export:
    """The text has the patterns alone, as one YAML stream."""
    patterns = [text for name, text in files.items() if name.endswith(".yaml")]
    tabled = {iri for pattern in results.patterns for iri in pattern.proposed}
    left_out: Counter[str] = Counter()
    for proposal in (p for p in results.proposals if not classes or p.class_ in classes):
        if proposal.confidence < min_confidence:
            left_out[f"proposals with a confidence below {min_confidence:g}"] += 1
        elif proposal.kind != "definition" or proposal.class_ not in tabled:
            left_out["proposals that are no definition, or have a `value`; see --format owl"] += 1
    summary = f"{counted(len(patterns), 'pattern')}, each with its table,"
    return Export("---\n".join(patterns), summary if patterns else "no pattern", _skipped(left_out))


def _weak(results: Results, chosen: Sequence[ClassResult], all_rules: bool) -> Counter[str]:
    if all_rules or results.summary.mode == "subclasses":
        return Counter()
    count = sum(has_rule(result, all_rules=True) and not has_rule(result) for result in chosen)
    return Counter({"rules of classes with no pattern found; see --all-rules": count})


def _suspects(
    results: Results,
    format: Format,
    classes: set[str],
    min_confidence: float,
    review: Review | None,
) -> Export:
    found = [
        suspect
        for suspect in results.suspects
        if not classes or classes & {suspect.class_, suspect.rule_of}
    ]
    confident = [suspect for suspect in found if suspect.confidence >= min_confidence]
    weak = f"suspects with a confidence below {min_confidence:g} (see --min-confidence)"
    left_out = {weak: len(found) - len(confident)}
    if format == "tsv":
        summary = f"a table of {counted(len(confident), 'suspect')}"
        return Export(worksheet_text(confident, results, review), summary, _skipped(left_out))
    changes = Changes(results, kgcl_refusal if format == "kgcl" else update_refusal)
    made = list(filter(None, map(changes.of, confident)))
    text = kgcl_text(made, results) if format == "kgcl" else update_text(made, results)
    summary = f"changes for {counted(len(made), 'suspect')}"
    return Export(text, summary, _skipped(left_out | changes.left_out))


def _skipped(counts: Mapping[str, int]) -> tuple[Notice, ...]:
    return tuple(
        Notice(kind="skipped", count=count, message=message)
        for message, count in counts.items()
        if count
    )
