"""`ontoloki.evaluate`: score every class, and write what a curator needs to see."""

from pathlib import Path
from typing import Any, Unpack

from msgspec.structs import asdict, replace

from ontoloki.api.keywords import spelled_out
from ontoloki.api.load import load_with
from ontoloki.base.cores import job_count
from ontoloki.base.files import (
    StrPath,
    check_folder,
    remove_leftovers,
    spares_inputs,
    tsv_text,
    write_files,
)
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.settings import ScoreKeywords, Settings
from ontoloki.evaluation.run import evaluate_kb
from ontoloki.evaluation.workers import Progress
from ontoloki.exports.owl import rules_turtle
from ontoloki.gate.findings import findings_of, findings_tsv
from ontoloki.prediction.similar_terms import similar_terms
from ontoloki.prediction.stored import packed_model
from ontoloki.read.sources import Source
from ontoloki.report.gather import gather_details
from ontoloki.report.page import report_html
from ontoloki.results.decisions import Review, read_decisions
from ontoloki.results.document import DETAILS_NAME, MODEL_NAME, Results
from ontoloki.results.tables import class_table
from ontoloki.scaling.slims import scaled
from ontoloki.suspects.audit import Audit
from ontoloki.suspects.evidence import read_evidence

_FILES = ("results.json", DETAILS_NAME, "report.html", "classes.tsv", "findings.tsv", "rules.ttl")
_OPTIONAL = {
    "evidence.tsv": b"instance\tinstance_label\tclass\tclass_label\t",
    MODEL_NAME: b"\x1f\x8b",
}
"""The files that only some runs write, and how each starts."""


@seldom_collecting()
@spares_inputs
@spelled_out(Settings)
def evaluate(
    *sources: Source,
    out: StrPath | None = None,
    catalog: StrPath | None = None,
    evidence: StrPath | None = None,
    decisions: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[ScoreKeywords],
) -> Results:
    """Learn and score a rule for each class.

    Args:
        *sources: Paths, rdflib graphs, owlready2 ontologies, or one knowledge base from `load`.
        out: A folder for results.json, report.html and the tables. Without it nothing is written.
        classes, root, base_iris: Score only these classes, those below one, or those whose IRI
            starts so. A name is an IRI, a CURIE, a label or a local name.
        learner: The first gives the score and the rule. Others are compared on the same folds,
            by name or as scikit-learn classifiers, which give no rule.
        negatives: Whom to train against: the nearest non-members, random ones, or all.
        distance: What nearest means: Jaccard over features, or a measure of `similarity`.
        min_members: Smaller classes are not scored.
        min_support: The members that a clause must rest on.
        folds, seed: How many folds of cross-validation, and what deals them.
        depth: How many properties a condition may chain.
        features: The kinds of condition that a rule may use.
        exclude_properties: Properties to keep out of the rules.
        keep_properties: Numbers to let in, though they look like row numbers or identifiers.
        group_by: A property, such as a patient or a batch, whose values each stay in one fold.
        count_copies: Take instances that repeat each other as separate observations.
        level, slim: First peel this many layers off the hierarchy, or keep only a subset's classes.
        evidence: A table of pairs of related instances, which back or weaken memberships.
        decisions: The table from the report's review. What it rejects is left out of the results.
        jobs, scheduler: Threads, or the address of a Dask cluster. Neither changes the results.
        progress: Called with the number of classes done, and the number of all.
        **options: As for `load`.

    Raises:
        OntolokiError: If an input or an option is at fault, or there is nothing to score.

    Example:
        >>> results = ontoloki.evaluate("fixtures/phosphatases.ttl", min_members=10)
        >>> results["phosphatidate phosphatase activity"].clauses[0].text
        "hasDomain value 'PAP2 superfamily'"
    """
    names, estimators = _names_and_estimators(options.get("learner"))
    settings = Settings.from_options(**{**options, "learner": names})
    classifiers = _classifiers([*settings.classifiers, *estimators])
    threads = job_count(jobs)
    if out is not None:
        check_folder(out, *_FILES, MODEL_NAME, *["evidence.tsv"] * bool(evidence))
    decided = read_decisions(decisions)
    kb = scaled(load_with(sources, settings, catalog), settings.level, settings.slim)
    settings = replace(settings, **asdict(kb.settings))
    if settings.slim is not None:
        # A slim's file is known by its hash among the inputs, not by the folder that it lay in.
        settings = replace(settings, slim=Path(settings.slim).name)
    pairs = None if evidence is None else read_evidence(evidence, kb)
    audits: list[Audit] = []
    found = evaluate_kb(
        kb,
        settings,
        classifiers=classifiers,
        jobs=threads,
        scheduler=scheduler,
        evidence=pairs,
        progress=progress,
        on_audit=audits.append,
    )
    review = Review(found, decided)
    results = review.without_rejected()
    model = audits[0].model and packed_model(audits[0].model, kb.taxonomy, results)
    if model:
        results.companions[MODEL_NAME] = model
    if out is not None:
        neighbours = audits[0].neighbours
        if kb.mode == "subclasses":
            neighbours = similar_terms(kb, neighbours)
        findings, details = findings_of(results), gather_details(kb, found, neighbours)
        results.companions[DETAILS_NAME] = details.packed
        contents: dict[str, str | bytes] = {
            "results.json": results.to_json(),
            DETAILS_NAME: details.packed,
            "report.html": report_html(review, findings, details),
            "classes.tsv": tsv_text(*class_table(results.classes, results.names)),
            "findings.tsv": findings_tsv(findings),
            "rules.ttl": rules_turtle(results),
        }
        if model:
            contents[MODEL_NAME] = model
        if pairs:
            contents["evidence.tsv"] = tsv_text(*pairs.assignment_table())
        write_files({Path(out, name): content for name, content in contents.items()})
        remove_leftovers(out, {n: start for n, start in _OPTIONAL.items() if n not in contents})
    return results


def _names_and_estimators(learner: Any) -> tuple[Any, list[Any]]:
    if learner in (None, [], ()):
        return learner, []
    given = learner if isinstance(learner, list | tuple) else [learner]
    names = [each for each in given if isinstance(each, str)]
    return names or None, [each for each in given if not isinstance(each, str)]


def _classifiers(learners: list[Any]) -> dict[str, Any]:
    if not learners:
        return {}
    # Importing scikit-learn takes longer than most evaluations.
    from ontoloki.learners.classifiers import classifiers_by_name

    return classifiers_by_name(learners)
