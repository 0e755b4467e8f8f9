"""`ontoloki similarity`."""

import math
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from ontoloki.base.files import replacing, tsv_text
from ontoloki.base.notices import Notice
from ontoloki.cli.options import PATH, given, loading_options
from ontoloki.embeddings.options import METHODS
from ontoloki.semantic.options import COMBINERS, UNTRAINED, InformationSource

if TYPE_CHECKING:
    from ontoloki.semantic.answers import ScoredPairs
    from ontoloki.semantic.comparer import Comparer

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
@click.option(
    "--query",
    type=PATH,
    help="Rank the instances for lists of classes: a table with the columns query and class.",
)
@click.option("--matrix", is_flag=True, help="Compare each term with each.")
@click.option("--nearest", type=click.IntRange(1), metavar="K", help="List each term's K nearest.")
@click.option("--term", "terms", multiple=True, metavar="NAME", help="For --matrix or --nearest.")
@click.option("--terms", "terms_file", type=PATH, help="The same, one a line.  [default: all]")
@click.option(
    "--among",
    type=click.Choice(("classes", "instances"), case_sensitive=False),
    help="What all terms are, and where neighbours are sought.",
)
@click.option("--candidates", type=PATH, help="Compare only with these, one a line.")
@click.option(
    "--only",
    multiple=True,
    metavar="PREFIX|CLASS",
    help="Compare only with what has this CURIE prefix, or is in this class.",
)
@click.option("--why", is_flag=True, help="Add the best-matching classes, and where they meet.")
@click.option(
    "--out", type=PATH, help="The table to write, or a .html page.  [default: standard output]"
)
@click.option("--plot", type=PATH, help="An HTML page for the ROC curve of true and false pairs.")
@click.option(
    "--measure",
    type=click.Choice((*UNTRAINED, *METHODS), case_sensitive=False),
    help="[default: resnik]",
)
@click.option("--combine", type=COMBINER, help="For instances.  [default: best-match-average]")
@INFORMATION
@PART_OF
@click.option(
    "--alpha",
    type=float,
    help="In tversky the weight of the first term (0.5); in al-mubaid-nguyen of the path (1).",
)
@click.option("--beta", type=float, help="Likewise of the second term, or of the specificity.")
@click.option("--corpus", type=PATH, help="Text for context-vectors.  [default: the definitions]")
@click.option("--bridges", type=PATH, help="Mappings between two ontologies.  [default: by label]")
@click.option("--vectors", type=PATH, help="For a learned measure: the vectors.txt of `embed`.")
@click.option("--seed", type=int, help="For a learned measure.  [default: 0]")
@loading_options
def command(
    files: tuple[Path, ...],
    pair: tuple[str, str] | None,
    pairs: Path | None,
    query: Path | None,
    matrix: bool,
    nearest: int | None,
    terms: tuple[str, ...],
    terms_file: Path | None,
    among: Any,
    candidates: Path | None,
    only: tuple[str, ...],
    why: bool,
    out: Path | None,
    plot: Path | None,
    **options: Any,
) -> None:
    """Measure how alike classes or instances are. Larger is more alike.

    \b
    Three measures to try first:
      phenodigm  to rank diseases or genes for a list of findings (--query)
      resnik     to compare annotated things, such as proteins
      lin        to compare classes, on a scale from 0 to 1

    Further columns of --pairs that hold ratings are correlated with the similarity, and those
    that hold true and false get a ROC AUC.
    """
    if query and not (matrix or nearest or pair or pairs):
        nearest = 10
    is_page = out is not None and out.suffix.lower() in (".html", ".htm")
    if sum(map(bool, (pair, pairs, matrix, nearest))) != 1:
        raise click.UsageError("give one of --pair, --pairs, --query, --matrix and --nearest")
    if (terms or terms_file or among or query or candidates or only) and (pair or pairs):
        raise click.UsageError(
            "--pair and --pairs take no --term, --terms, --query, --among, --candidates or --only"
        )
    if query and (terms or terms_file):
        raise click.UsageError("--query takes the place of --term and --terms")
    if (why or is_page) and (pairs or matrix):
        raise click.UsageError("--why and a page go with --pair, --query or --nearest")
    if plot and not pairs:
        raise click.UsageError("--plot goes with --pairs")
    from ontoloki.api.similarity import similarity
    from ontoloki.semantic.pairs import read_names
    from ontoloki.semantic.queries import read_queries

    if pairs:
        scored = similarity(*files, pairs=pairs, out=out, plot=plot, **given(options))
        if not out:
            click.echo(scored.tsv(), nl=False)
        echo_notices(scored.notices)
        click.echo("\n".join(_summary(scored)), err=not out)
        return
    comparer = similarity(*files, **given(options))
    echo_notices(comparer.notices)
    notices: list[Notice] = []

    def read(reader: Callable[[Path, Any], tuple[Any, list[Notice]]], path: Path | None) -> Any:
        found, remarks = reader(path, comparer.names) if path else (None, [])
        echo_notices(remarks)
        notices.extend(remarks)
        return found

    terms += tuple(read(read_names, terms_file) or ())
    queries = read(read_queries, query)
    narrowed = {"among": among, "candidates": read(read_names, candidates), "only": only}
    if matrix:
        ask = comparer.query_matrix if queries else comparer.matrix
        _write(ask(queries or terms, **narrowed).tsv_lines(), out)
        return
    rank = comparer.query if queries else comparer.nearest
    results: Sequence[Any] = rank(queries or terms, k=nearest, **narrowed) if nearest else [pair]
    if is_page:
        _write([comparer.page(results, queries or (), notices).encode()], out)
    else:
        _write([_table(comparer, results, queries, pair, why).encode()], out)


def _table(
    comparer: "Comparer",
    results: Sequence[Any],
    queries: dict[str, list[str]] | None,
    pair: tuple[str, str] | None,
    why: bool,
) -> str:
    from ontoloki.semantic.answers import Hit, Neighbour
    from ontoloki.semantic.reasons import in_one_line

    header: tuple[str, ...] = Hit._fields if queries else Neighbour._fields
    if pair:
        header, value = ("first", "second", "similarity"), comparer.pair(*pair)
        results = [(*pair, None if math.isnan(value) else value)]
    if not why:
        return tsv_text(header, results)

    def reason(row: Any) -> str:
        first = queries[row.query] if queries else row[0]
        return in_one_line(comparer.why(first, pair[1] if pair else row.neighbour))

    return tsv_text((*header, "why"), ((*row, reason(row)) for row in results))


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
