"""`ontoloki classify`."""

from pathlib import Path
from typing import Any

import click

from ontoloki.base.wording import counted
from ontoloki.cli.options import PATH, given


@click.command("classify")
@click.argument("results", type=PATH)
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@click.option("--out", type=PATH, required=True, help="The TSV file of predictions.")
@click.option("--top", type=int, metavar="K", help="Give each instance's K likeliest classes.")
@click.option(
    "--min-confidence",
    type=float,
    help="Leave out less likely classes.  [default: 0.5, or 0 with --top]",
)
@click.option("--all-rules", is_flag=True, help="Also use rules that did no better than chance.")
@click.option("--catalog", type=PATH, help="The catalog-v001.xml that locates imports.")
def command(results: Path, files: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Give the instances in FILE their likely classes, as learned in RESULTS.

    The instances may be untyped, and the files need not include the ontology.
    """
    from ontoloki.api.classify import classify

    outcome = classify(results, *files, out=out, **given(options))
    for notice in outcome.notices:
        click.echo(notice)
    nodes = outcome.columns[0].positions
    instances = counted(len(set(nodes.data)), "instance")
    click.echo(f"Wrote {counted(len(nodes), 'prediction')} for {instances} to {out}")
