"""`ontoloki export`."""

from pathlib import Path
from typing import Any

import click

from ontoloki.cli.options import PATH, given


@click.command("export")
@click.argument("results", type=PATH, required=False)
@click.option(
    "--format",
    type=click.Choice(
        ["owl", "shacl", "sparql", "robot", "dosdp", "kgcl", "sparql-update", "tsv"],
        case_sensitive=False,
    ),
    required=True,
    help="owl and robot hold axioms, and dosdp design patterns; shacl and sparql apply the rules;"
    " kgcl changes suspect links between classes, and sparql-update any suspects;"
    " tsv lists the suspects, to hand on.",
)
@click.option(
    "--out", type=PATH, required=True, help="The file, or for dosdp the folder, to write."
)
@click.option("--class", "classes", multiple=True, metavar="NAME", help="Only these classes.")
@click.option("--root", metavar="NAME", help="Only this class and those below it.")
@click.option("--all-rules", is_flag=True, help="Also rules that are not good enough to propose.")
@click.option(
    "--tolerance",
    type=float,
    help="The share of exceptions that an axiom may have.  [default: 0.05]",
)
@click.option("--equivalences", is_flag=True, help="robot: write definitions in an EC column.")
@click.option(
    "--min-confidence",
    type=float,
    help="The least confidence of a suspect or proposal.  [default: 0.5]",
)
@click.option("--decisions", type=PATH, help="From the report's review. Only accepted ones go.")
@click.option("--config", type=PATH, help="The project file.  [default: ontoloki.toml]")
def command(results: Path | None, out: Path, **options: Any) -> None:
    """Write the rules, proposals or suspects in RESULTS for another tool.

    RESULTS is a results.json or its folder; by default, the `out` folder of ontoloki.toml.
    """
    from ontoloki.api.export import export
    from ontoloki.gate.config import read_config

    exported = export(read_config(options["config"]).results(results), out=out, **given(options))
    for notice in exported.notices:
        click.echo(notice)
    click.echo(f"Wrote {exported.summary} to {out}")
