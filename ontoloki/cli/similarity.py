"""`ontoloki similarity`."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from ontoloki.base.files import replacing, tsv_text
from ontoloki.base.notices import Notice
from ontoloki.cli.options import PATH, given, loading_options
from ontoloki.embeddings.options import METHODS
from ontoloki.semantic.options import COMBINERS, FORMULAS, InformationSource

if TYPE_CHECKING:
    from ontoloki.semantic.comparer import ScoredPairs

INFORMATION = click.option(
    "--information",
    type=click.Choice(get_args(InformationSource), case_sensitive=False),
    help="Where information content comes from. By default from instances, if there are enough.",
)
PART_OF = click.option(
    "--part-of/--no-part-of",
    default=None,
    help="Whether a part lies below its whole. By default in GO, and where annotations pass up.",
)
COMBINER = click.Choice(COMBINERS, case_sensitive=False)


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE...")
@click.option("--pair", nargs=2, metavar="NAME NAME", help="Compare two classes or instances.")
@click.option("--pairs", type=PATH, help="Score a table whose first two columns name terms.")
@click.option("--matrix", is_flag=True, help="Compare each term with each.")
@click.option("--nearest", type=click.IntRange(1), metavar="K", help="List each term's K nearest.")
@click.option("--term", "terms", multiple=True, metavar="NAME", help="For --matrix or --nearest.")
@click.option("--terms", "terms_file", type=PATH, help="The same, one a line.  [default: all]")
@click.option(
    "--among",
    type=click.Choice(("classes", "instances"), case_sensitive=False),
    help="What all terms are, and where neighbours are sought.",
)
@click.option("--out", type=PATH, help="The table to write.  [default: standard output]")
@click.option("--plot", type=PATH, help="An HTML page for the ROC curve of true and false pairs.")
@click.option(
    "--measure",
    type=click.Choice((*FORMULAS, *METHODS), case_sensitive=False),
    help="[default: resnik]",
)
@click.option("--combine", type=COMBINER, help="For instances.  [default: best-match-average]")
@INFORMATION
@PART_OF
@click.option("--alpha", type=float, help="Tversky's weight for the first term.  [default: 0.5]")
@click.option("--beta", type=float, help="Tversky's weight for the second.  [default: 0.5]")
@click.option("--bridges", type=PATH, help="Mappings between two ontologies.  [default: by label]")
@click.option("--vectors", type=PATH, help="For a learned measure: the vectors.txt of `embed`.")
@click.option("--seed", type=int, help="For a learned measure.  [default: 0]")
@loading_options
def command(
    files: tuple[Path, ...],
    pair: tuple[str, str] | None,
    pairs: Path | None,
    matrix: bool,
    nearest: int | None,
    terms: tuple[str, ...],
    terms_file: Path | None,
    among: Any,
    out: Path | None,
    plot: Path | None,
    **options: Any,
) -> None:
    """Measure how alike classes or instances are. Larger is more alike.

    Further columns of --pairs that hold ratings are correlated with the similarity, and those
    that hold true and false get a ROC AUC.
    """
    if sum(map(bool, (pair, pairs, matrix, nearest))) != 1:
        raise click.UsageError("give one of --pair, --pairs, --matrix and --nearest")
    if (terms or terms_file or among) and (pair or pairs):
        raise click.UsageError("--term, --terms and --among go with --matrix or --nearest")
    if plot and not pairs:
        raise click.UsageError("--plot goes with --pairs")
    from ontoloki.api.similarity import similarity
    from ontoloki.semantic.comparer import Neighbour
    from ontoloki.semantic.pairs import read_terms

    if pairs:
        scored = similarity(*files, pairs=pairs, out=out, plot=plot, **given(options))
        if not out:
            click.echo(scored.tsv(), nl=False)
        echo_notices(scored.notices)
        click.echo("\n".join(_summary(scored)), err=not out)
        return
    comparer = similarity(*files, **given(options))
    echo_notices(comparer.notices)
    if terms_file:
        items, notices = read_terms(terms_file, comparer.names)
        terms += tuple(map(comparer.names.iri, items.tolist()))
        echo_notices(notices)
    if pair:
        value = comparer.pair(*pair)
        row = (*pair, None if math.isnan(value) else value)
        _write([tsv_text(("first", "second", "similarity"), [row]).encode()], out)
    elif nearest:
        neighbours = comparer.nearest(terms, k=nearest, among=among)
        _write([tsv_text(Neighbour._fields, neighbours).encode()], out)
    else:
        _write(comparer.matrix(terms, among=among).tsv_lines(), out)


def _write(chunks: Iterable[bytes], out: Path | None) -> None:
    if out is None:
        for chunk in chunks:
            click.echo(chunk, nl=False)
        return
    with replacing(out) as draft, draft.open("wb") as file:
        file.writelines(chunks)


def _summary(scored: "ScoredPairs") -> Iterable[str]:
    yield f"Scored {scored.count:,} of {len(scored.values):,} pairs."
    for name, fit in scored.correlations.items():
        yield f"{name}: Pearson {fit.pearson:.3f}, Spearman {fit.spearman:.3f}, {fit.pairs:,} pairs"
    for name, roc in scored.curves.items():
        yield f"{name}: ROC AUC {roc.auc:.3f}, {roc.positives:,} true, {roc.negatives:,} false"


def echo_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        click.echo(str(notice), err=True)
