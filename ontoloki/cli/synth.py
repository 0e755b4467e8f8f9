"""`ontoloki synth`."""

from itertools import chain
from pathlib import Path
from typing import Any, get_args

import click

from ontoloki.cli.options import PATH, ChoiceList, given
from ontoloki.synthetic.recipe import RULE_KINDS, DependenceKind


@click.command()
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Where the files go.")
@click.option("--instances", type=int, help="How many instances.  [default: 500]")
@click.option("--classes", type=int, help="How many classes, with the root.  [default: 25]")
@click.option("--depth", type=int, help="Levels below the root.")
@click.option("--branching", type=int, help="Subclasses of a class.  [default: 5]")
@click.option(
    "--rule",
    "rules",
    type=ChoiceList(RULE_KINDS),
    multiple=True,
    help="A kind of rule to plant.  [default: value, conjunction, disjunction]",
)
@click.option("--imbalance", type=float, help="Largest class over smallest.  [default: 1]")
@click.option("--outside", type=float, metavar="SHARE", help="Instances kept for the root alone.")
@click.option("--multiple", type=float, metavar="SHARE", help="Instances with a second class.")
@click.option("--noise-features", type=int, help="Irrelevant facts an instance.  [default: 5]")
@click.option("--missing", type=float, metavar="SHARE", help="Facts to leave out.")
@click.option("--scrambled", type=float, metavar="SHARE", help="Assignments to deal out again.")
@click.option(
    "--dependence",
    type=click.Choice(get_args(DependenceKind), False),
    help="Make rows depend on each other.  [default: none]",
)
@click.option("--group-size", type=int, help="Rows that depend on each other.  [default: 5]")
@click.option("--seed", type=int, help="Fixes the rules and the instances.  [default: 0]")
@click.option("--draw", type=int, help="Another number gives other instances of the same rules.")
def command(out: Path, **options: Any) -> None:
    """Generate a control knowledge base with its answer key.

    A SHARE runs from 0, the default, to 1.
    """
    from ontoloki.api.synth import synth

    options["rules"] = tuple(chain.from_iterable(options["rules"]))
    control = synth(out=out, **given(options))
    click.echo(
        f"Wrote {control.recipe.instances:,} instances of {len(control.classes):,} classes "
        f"to {out / 'kb.ttl'}.\n"
        f"The answers are in {out / 'key.json'} and {out / 'scrambled.tsv'}."
    )
