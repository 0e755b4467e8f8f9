"""`ontoloki study`."""

from itertools import chain
from pathlib import Path
from typing import Any, get_args

import click

from ontoloki.base.settings import LearnerName, Sampler
from ontoloki.base.wording import counted
from ontoloki.cli.options import PATH, ChoiceList, given, loading_options

_SHOWN = ("score", "significant", "recovered", "caught", "average_precision", "cpu_seconds")


def _factors(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, list[str]]:
    factors: dict[str, list[str]] = {}
    for text in texts:
        name, _sign, values = text.partition("=")
        if not values:
            raise click.BadParameter(f"write {text!r} as NAME=VALUE,VALUE")
        factors.setdefault(name, []).extend(values.split(","))
    return factors


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Where the files go.")
@click.option(
    "--vary",
    multiple=True,
    callback=_factors,
    metavar="NAME=VALUE,...",
    help="An option of synth and its values: scrambled=0,0.1,0.5. One value fixes it.",
)
@click.option(
    "--learner", type=ChoiceList(get_args(LearnerName)), multiple=True, help="Try each of these."
)
@click.option(
    "--negatives", type=ChoiceList(get_args(Sampler)), multiple=True, help="Try each of these."
)
@click.option(
    "--repeats", type=click.IntRange(min=1), help="Runs, each with its own seed.  [default: 3]"
)
@click.option("--timed", is_flag=True, help="Also record CPU time, which differs from run to run.")
@click.option("--root", metavar="NAME", help="Study only this branch of FILES.")
@click.option("--min-members", type=int, help="Score classes with this many members.  [default: 5]")
@click.option("--min-support", type=int, help="Members that a clause needs.  [default: 2]")
@click.option(
    "--exclude-property",
    "exclude_properties",
    multiple=True,
    metavar="NAME",
    help="Keep a property out of the rules.",
)
@click.option("--seed", type=int, help="The seed of the first repeat.  [default: 0]")
@click.option("--jobs", type=int, help="Threads to score with.  [default: all cores]")
@loading_options
def command(files: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Measure how scores, rules and suspects respond to known damage.

    With FILES, scramble their assignments, to show what ontoloki would catch in your data.
    Without, generate controls. Unless something else is swept, `scrambled` runs from 0 to 1.
    """
    from ontoloki.api.study import study

    for name in ("learner", "negatives"):
        options[name] = tuple(dict.fromkeys(chain.from_iterable(options[name])))
    found = study(*files, out=out, progress=True, **given(options))
    measures = [name for name in _SHOWN if name in found.measures]
    table = [[*found.varied, *measures]] + [
        [str(row[name]) for name in found.varied]
        + ["-" if row[name] is None else f"{row[name]:.3f}" for name in measures]
        for row in found.means
    ]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    click.echo(f"{counted(len(found.runs), 'run')} on {found.subject}. Means over the repeats:\n")
    for row in table:
        click.echo("  ".join(map(str.rjust, row, widths)))
    click.echo(f"\nPlots are in {out / 'study.html'}, and every run in {out / 'study.tsv'}.")
