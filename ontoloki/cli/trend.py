"""`ontoloki trend`."""

from pathlib import Path
from typing import Any

import click

from ontoloki.cli.options import PATH


@click.command("trend")
@click.argument("results", type=PATH, nargs=-1, required=True)
@click.option(
    "--name", "names", multiple=True, help="Name each release, in order.  [default: from its path]"
)
@click.option("--class", "classes", multiple=True, metavar="NAME", help="Follow this class too.")
@click.option(
    "--out",
    type=PATH,
    multiple=True,
    help="Write plots as .html, the summary as .md, or every score as .tsv. Repeatable.",
)
def command(results: tuple[Path, ...], **options: Any) -> None:
    """Follow scores across releases.

    RESULTS are results.json files, or their folders, oldest first.
    """
    from ontoloki.api.trend import trend
    from ontoloki.releases.trend import trend_text

    click.echo(trend_text(trend(*results, **options)), nl=False)
    if not options["out"]:
        click.echo("\nFor plots, add --out trend.html")
