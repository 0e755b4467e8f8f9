"""`ontoloki.evaluate`: score every class, and write what a curator needs to see."""

from pathlib import Path
from typing import Any

from msgspec.structs import asdict, replace

from ontoloki.api.load import load_with
from ontoloki.base.cores import job_count
from ontoloki.base.files import StrPath, check_folder, spares_inputs, tsv_text, write_files
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.settings import Settings
from ontoloki.evaluation.run import evaluate_kb
from ontoloki.evaluation.workers import Progress
from ontoloki.exports.owl import rules_turtle
from ontoloki.gate.findings import findings_of, findings_tsv
from ontoloki.read.sources import Source
from ontoloki.report.page import report_html
from ontoloki.results.document import Results
from ontoloki.results.tables import class_table
from ontoloki.scaling.slims import scaled
from ontoloki.suspects.evidence import read_evidence


@seldom_collecting()
@spares_inputs
def evaluate(
    *sources: Source,
    out: StrPath | None = None,
    catalog: StrPath | None = None,
    evidence: StrPath | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Results:
    """Learn and score a rule for each class.

    Sources are paths, rdflib graphs, owlready2 ontologies or one loaded knowledge base, and the
    options are the fields of `Settings`. With `out`, that folder gets results.json, report.html,
    classes.tsv, findings.tsv and rules.ttl. Neither `jobs` nor `scheduler` changes the results.
    """
    settings = Settings.from_options(**options)
    threads = job_count(jobs)
    if out is not None:
        check_folder(out)
    kb = scaled(load_with(sources, settings, catalog), settings.level, settings.slim)
    settings = replace(settings, **asdict(kb.settings))
    if settings.slim is not None:
        # A slim's file is known by its hash among the inputs, not by the folder that it lay in.
        settings = replace(settings, slim=Path(settings.slim).name)
    pairs = None if evidence is None else read_evidence(evidence, kb)
    results = evaluate_kb(
        kb, settings, jobs=threads, scheduler=scheduler, evidence=pairs, progress=progress
    )
    if out is not None:
        findings = findings_of(results)
        contents: dict[str, str | bytes] = {
            "results.json": results.to_json(),
            "report.html": report_html(results, findings),
            "classes.tsv": tsv_text(*class_table(results.classes, results.names)),
            "findings.tsv": findings_tsv(findings),
            "rules.ttl": rules_turtle(results),
        }
        if pairs:
            contents["evidence.tsv"] = tsv_text(*pairs.assignment_table())
        write_files({Path(out, name): content for name, content in contents.items()})
    return results
