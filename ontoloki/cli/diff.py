"""`ontoloki diff`."""

from pathlib import Path

import click

from ontoloki.cli.options import PATH


@click.command("diff")
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    help="Worse and better classes to show; other lists get half.  [default: 5]",
)
@click.option(
    "--out",
    type=PATH,
    multiple=True,
    help="Write the summary as .md, or every change as .html or .tsv. Repeatable.",
)
def command(old: Path, new: Path, top: int | None, out: tuple[Path, ...]) -> None:
    """Show which classes changed between two releases, and why.

    OLD and NEW are results.json files, or their folders, made with the same settings.
    """
    from ontoloki.api.diff import diff
    from ontoloki.releases.diff_formats import TOP, diff_text

    top = top or TOP
    click.echo(diff_text(diff(old, new, top=top, out=out), top), nl=False)
