"""`ontoloki evaluate`."""

import os
from pathlib import Path
from typing import Any, get_args

import click

from ontoloki.base.settings import FEATURE_KINDS, ClassifierName, LearnerName, Sampler, Settings
from ontoloki.cli.options import PATH, ChoiceList, given, loading_options

_DEFAULTS = Settings()


def _setting(flag: str, text: str, **details: Any) -> Any:
    default = getattr(_DEFAULTS, flag.removeprefix("--").replace("-", "_"))
    shown = ",".join(default) if isinstance(default, tuple) else default
    return click.option(flag, help=f"{text}  [default: {shown}]", **details)


@click.command("evaluate")
@click.argument("files", nargs=-1, type=PATH, metavar="FILE...")
@click.option("--out", type=PATH, metavar="DIR", help="Where to write.  [default: ontoloki-out]")
@click.option("--config", type=PATH, help="The project file.  [default: ontoloki.toml]")
@click.option("--class", "classes", multiple=True, metavar="NAME", help="Score only this class.")
@click.option("--root", metavar="NAME", help="Score only this class and those below it.")
@click.option(
    "--base-iri", "base_iris", multiple=True, metavar="IRI", help="Score only classes under it."
)
@_setting(
    "--learner",
    "Name several to compare them; the first gives the score. logistic and forest give no rule.",
    type=ChoiceList((*get_args(LearnerName), *get_args(ClassifierName))),
    multiple=True,
)
@_setting("--negatives", "Whom to train against.", type=click.Choice(get_args(Sampler), False))
@_setting("--distance", "What nearest means: a similarity measure.", metavar="NAME")
@_setting("--min-members", "Smaller classes are not scored.", type=int)
@_setting("--min-support", "The members that a clause must rest on.", type=int)
@_setting("--folds", "Folds of cross-validation.", type=int)
@_setting("--depth", "How many properties a condition may chain.", type=int)
@click.option(
    "--features",
    type=ChoiceList(FEATURE_KINDS),
    multiple=True,
    help="The kinds of condition that a rule may use.  [default: all]",
)
@click.option(
    "--exclude-property",
    "exclude_properties",
    multiple=True,
    metavar="NAME",
    help="Keep this property out of the rules.",
)
@click.option(
    "--keep-property",
    "keep_properties",
    multiple=True,
    metavar="NAME",
    help="Let rules read this number, though it looks like a row number.",
)
@click.option("--group-by", metavar="PROPERTY", help="Keep each patient or batch in one fold.")
@click.option(
    "--count-copies",
    is_flag=True,
    default=None,
    help="Take instances that repeat each other as separate observations.",
)
@click.option(
    "--annotation-features",
    is_flag=True,
    default=None,
    help="Let rules read an instance's annotations in other trees.",
)
@click.option("--level", type=int, help="Peel this many layers off the hierarchy first.")
@click.option("--slim", metavar="NAME|FILE", help="Keep only the classes of a subset or a slim.")
@click.option("--evidence", type=PATH, metavar="PAIRS", help="Pairs of related instances.")
@click.option("--decisions", type=PATH, help="From the report's review. Rejected ones stay quiet.")
@loading_options
@_setting("--seed", "Deals the folds.", type=int)
@click.option("--jobs", type=int, help="Threads to use.  [default: all cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Score on this Dask cluster.")
def command(files: tuple[Path, ...], config: Path | None, **options: Any) -> None:
    """Learn and score a rule for each class.

    FILE... are ontologies, annotation files and tables, which merge into one knowledge base.
    A NAME is an IRI, a CURIE, a label or a local name.
    """
    from ontoloki.gate.config import read_config

    project = read_config(config)
    if not (inputs := files or project.inputs):
        raise click.UsageError("Name the files to read, here or as `inputs` in ontoloki.toml.")
    for listed in ("learner", "features"):
        options[listed] = tuple(dict.fromkeys(name for names in options[listed] for name in names))
    paths = {name: getattr(project, name) for name in ("out", "catalog", "evidence", "decisions")}
    options = {"out": Path("ontoloki-out")} | given(paths) | project.settings | given(options)

    # Its matrices are too narrow to share out, so the threads of NumPy's library would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from tqdm import tqdm

    from ontoloki.api.evaluate import evaluate
    from ontoloki.cli.summary import summary_text

    with tqdm(desc="Scoring", unit=" classes", delay=2, leave=False, disable=None) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        results = evaluate(*inputs, progress=progress, **options)
    click.echo(summary_text(results, options["out"]))
