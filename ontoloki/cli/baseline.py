"""`ontoloki baseline`."""

from typing import Any

import click

from ontoloki.cli.options import PATH


@click.command("baseline")
@click.argument("results", type=PATH, required=False)
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    help="Where to write.  [default: `baseline` in ontoloki.toml, or ontoloki-baseline.jsonl]",
)
@click.option("--config", type=PATH, help="The project file.  [default: ontoloki.toml]")
def command(**options: Any) -> None:
    """Keep what `check` needs of RESULTS, as a file to commit.

    RESULTS is a results.json or its folder; by default, the `out` folder of ontoloki.toml.
    """
    from ontoloki.api.baseline import baseline

    click.echo(f"Wrote {baseline(**options)}. Commit it, and give it to `check` as --baseline.")
