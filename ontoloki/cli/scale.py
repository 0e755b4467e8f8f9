"""`ontoloki scale`."""

from pathlib import Path
from typing import Any

import click

from ontoloki.cli.options import PATH, given, loading_options
from ontoloki.cli.similarity import COMBINER, INFORMATION, PART_OF, echo_notices
from ontoloki.semantic.options import FORMULAS


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option("--out", type=PATH, metavar="DIR", help="For the tables, plots and scaled ontology.")
@click.option("--level", type=int, help="Layers to peel off the written ontology.  [default: 1]")
@click.option(
    "--slim",
    "slims",
    multiple=True,
    metavar="SUBSET|FILE",
    help="Scale this slim in place of the whole. Two or more are compared.",
)
@click.option(
    "--measure",
    "measures",
    type=click.Choice(FORMULAS, case_sensitive=False),
    multiple=True,
    help="[default: resnik, lin, jiang-conrath, simrel]",
)
@click.option(
    "--combine", "combiners", type=COMBINER, multiple=True, help="[default: the first three]"
)
@INFORMATION
@PART_OF
@loading_options
def command(files: tuple[Path, ...], out: Path | None, **options: Any) -> None:
    """Peel a hierarchy layer by layer, and lift its instances to what remains."""
    from ontoloki.api.scale import scale

    scaling = scale(*files, out=out, **given(options))
    echo_notices(scaling.notices)
    for row in scaling.levels:
        click.echo(
            f"{row.ontology}, level {row.level}: classes {row.classes:,} ({row.class_share:.1%}), "
            f"edges {row.edges:,} ({row.edge_share or 0:.1%})"
        )
    if out:
        click.echo(f"Wrote the tables, the scaled ontology and {out / 'scaling.html'}.")
    elif scaling.similarities:
        click.echo("Give --out for the similarities between the slims.")
