"""`ontoloki check`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ontoloki.cli.options import PATH
from ontoloki.cli.process import add_to_job_summary


@click.command("check")
@click.argument("results", type=PATH, required=False)
@click.option("--baseline", type=PATH, help="Earlier results. A regression from them is an ERROR.")
@click.option(
    "--fail-on",
    metavar="ERROR|WARN|INFO|none",
    help="The mildest level that fails the check.  [default: ERROR]",
)
@click.option("--profile", type=PATH, help="The rules to run, one LEVEL<TAB>rule_name a line.")
@click.option("--min-score", type=float, help="The least mean score of the ontology.")
@click.option("--decisions", type=PATH, help="From the report's review. Rejected ones stay quiet.")
@click.option("--config", type=PATH, help="Thresholds and exceptions.  [default: ontoloki.toml]")
@click.option(
    "--out", type=PATH, multiple=True, help="Write a .tsv, .xml (JUnit) or .md file. Repeatable."
)
@click.option(
    "--print",
    "rows",
    type=click.IntRange(min=0),
    metavar="N",
    help="Findings to print for each rule.  [default: every ERROR, 5 of the others]",
)
def command(rows: int | None, **options: Any) -> None:
    """Fail if RESULTS regressed from a baseline or miss a threshold.

    RESULTS is a results.json or its folder; by default, the `out` folder of ontoloki.toml.
    Findings that the baseline had too never fail. On GitHub Actions the outcome also goes to the
    job summary, and failures become annotations.
    """
    from ontoloki.api.check import check
    from ontoloki.gate.check_formats import check_markdown, check_text, github_annotations

    outcome = check(**options)
    if os.environ.get("GITHUB_STEP_SUMMARY"):
        add_to_job_summary(check_markdown(outcome))
    lines = [check_text(outcome, rows).removesuffix("\n")]
    if os.environ.get("GITHUB_ACTIONS") == "true":
        lines += github_annotations(outcome, Path(os.environ.get("GITHUB_WORKSPACE", ".")))
    # The verdict stands, whether or not anyone is still reading.
    with suppress(BrokenPipeError):
        click.echo("\n".join(lines))
    if not outcome.passed:
        raise SystemExit(1)
