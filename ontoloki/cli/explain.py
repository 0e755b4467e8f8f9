"""`ontoloki explain`."""

import os

import click


@click.command("explain")
@click.argument("words", metavar="[RESULTS] NAME", nargs=-1, required=True)
@click.option(
    "--top", type=click.IntRange(min=1), help="Entries to print of each list.  [default: 15]"
)
def command(words: tuple[str, ...], top: int | None) -> None:
    """Show one instance or class, with all that was found about it.

    RESULTS is a results.json or its folder; by default, the `out` folder of ontoloki.toml.
    NAME is an IRI, a CURIE, a label, a synonym or a local name.
    """
    from ontoloki.api.explain import explain
    from ontoloki.gate.config import read_config
    from ontoloki.report.explanation import TOP

    first, *rest = words
    if rest and (os.path.lexists(first) or not read_config().out):
        found = explain(first, " ".join(rest))
    else:
        found = explain(read_config().results(None), " ".join(words))
    click.echo(found.text(top or TOP), nl=False)
