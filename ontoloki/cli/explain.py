"""`ontoloki explain`."""

from pathlib import Path

import click

from ontoloki.cli.options import PATH


@click.command("explain")
@click.argument("results", type=PATH)
@click.argument("name")
@click.option(
    "--top", type=click.IntRange(min=1), help="Entries to print of each list.  [default: 15]"
)
def command(results: Path, name: str, top: int | None) -> None:
    """Show one instance or class, with all that was found about it.

    RESULTS is a results.json or its folder. NAME is an IRI, a CURIE, a label or a local name.
    """
    from ontoloki.api.explain import explain
    from ontoloki.report.explanation import TOP

    click.echo(explain(results, name).text(top or TOP), nl=False)
