"""`ontoloki.similarity`: how alike classes and instances are."""

from pathlib import Path
from typing import Any, Unpack, overload

from ontoloki.api.keywords import spelled_out
from ontoloki.api.load import load_with
from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.files import StrPath, spares_inputs, write_files
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.notices import Notice
from ontoloki.base.settings import LoadKeywords, LoadSettings
from ontoloki.embeddings.catalogue import check_choices, vectors_for
from ontoloki.embeddings.options import METHODS, VectorSettings
from ontoloki.read.sources import Source
from ontoloki.semantic.agreement import roc_page
from ontoloki.semantic.answers import ScoredPairs
from ontoloki.semantic.catalogue import formula_measure
from ontoloki.semantic.comparer import Comparer
from ontoloki.semantic.items import ItemNames
from ontoloki.semantic.options import UNTRAINED, Combiner, InformationSource, MeasureSettings
from ontoloki.semantic.pairs import read_mappings

MEASURES = (*UNTRAINED, *METHODS)


class _Keywords(LoadKeywords, total=False):
    measure: str
    combine: Combiner
    information: InformationSource
    part_of: bool | None
    alpha: float | None
    beta: float | None
    corpus: StrPath | None
    bridges: StrPath | None
    vectors: StrPath | None
    seed: int | None
    catalog: StrPath | None


@overload
def similarity(*sources: Source, pairs: None = None, **options: Unpack[_Keywords]) -> Comparer: ...
@overload
def similarity(
    *sources: Source,
    pairs: StrPath,
    out: StrPath | None = None,
    plot: StrPath | None = None,
    **options: Unpack[_Keywords],
) -> ScoredPairs: ...
@seldom_collecting()
@spares_inputs
@spelled_out(LoadSettings, MeasureSettings, instances="individuals")
def similarity(
    *sources: Source,
    pairs: StrPath | None = None,
    out: StrPath | None = None,
    plot: StrPath | None = None,
    **options: Unpack[_Keywords],
) -> Comparer | ScoredPairs:
    """Score a file of pairs; or, without one, return a `Comparer` to put questions to.

    Args:
        *sources: As for `load`, or a knowledge base from it.
        pairs: A table of pairs of classes or instances.
        out, plot: A file for those rows with their similarity, and a page of ROC curves.
        measure: A formula, such as phenodigm, lin or resnik, or a method of `embed`.
        combine: How the similarities of two sets of classes become one.
        information: Whether information content comes from the instances or the structure.
        part_of: Whether parts lie below their wholes. By default, as memberships pass.
        alpha, beta: Tversky's weights for what only the first class has, and only the second;
            or the powers of path and specificity in al-mubaid-nguyen.
        corpus: Text for context-vectors, a sentence or note a line. By default the definitions.
        bridges: Mappings between ontologies, for al-mubaid-bridges.
        vectors, seed: For a learned measure: what `embed` saved, or the seed to learn with.
        **options: As for `load`.

    Example:
        >>> lin = ontoloki.similarity("fixtures/phosphatases.ttl", measure="lin")
        >>> lin.pair("PTEN", "PTEN") > lin.pair("PTEN", "ALPL")
        True
        >>> lin.query({"mine": ["GO:0004725", "GO:0004722"]}, k=3)[0].rank
        1
    """
    if pairs is None:
        if out or plot:
            raise SettingsError("`out` and `plot` need a file of `pairs`")
        return _comparer(sources, **options)
    if not Path(pairs).exists():
        raise InputError("no such file", pairs)
    scored = _comparer(sources, **options).pairs_file(pairs)
    files = {Path(out): scored.tsv()} if out else {}
    if plot:
        if not scored.curves:
            raise InputError("a ROC plot needs a column that marks pairs as true and false", pairs)
        measure = options.get("measure") or MeasureSettings().measure
        files[Path(plot)] = roc_page(scored.curves, f"{measure} on {Path(pairs).name}")
    write_files(files)
    return scored


def _comparer(
    sources: tuple[Source, ...],
    *,
    catalog: StrPath | None = None,
    bridges: StrPath | None = None,
    corpus: StrPath | None = None,
    vectors: StrPath | None = None,
    seed: int | None = None,
    **options: Any,
) -> Comparer:
    own = {key: options.pop(key) for key in MeasureSettings.__struct_fields__ if key in options}
    settings = MeasureSettings.from_options(**own)
    if settings.measure not in MEASURES:
        raise SettingsError(f"no measure {settings.measure!r}; choose from {', '.join(MEASURES)}")
    if bridges and settings.measure != "al-mubaid-bridges":
        raise SettingsError("only the measure al-mubaid-bridges uses bridges")
    if corpus and settings.measure != "context-vectors":
        raise SettingsError("only the measure context-vectors uses a corpus")
    if own.get("combine") and settings.measure == "simgic":
        raise SettingsError("simgic compares whole sets, so it has nothing to combine")
    learning = None
    if settings.measure in METHODS:
        learning = VectorSettings.from_options(method=settings.measure, seed=seed)
        check_choices(learning, vectors, None)
    elif vectors:
        raise SettingsError(f"saved vectors go with one of the measures {', '.join(METHODS)}")
    # Classes are compared as classes, so there is no call to make instances of them.
    loading = LoadSettings.from_options(**{"instances": "individuals", **options})
    kb = load_with(sources, loading, catalog)
    names = ItemNames(kb)
    unused: list[Notice] = []
    mappings = None
    if bridges:
        mappings, unused = read_mappings(bridges, names)
    if learning:
        learned = vectors_for(kb, learning, vectors)
        measure, notices = learned.measure(settings.combine), learned.notices
    else:
        measure, notices = formula_measure(kb, settings, mappings, corpus)
    loaded = (notice for file in kb.files for notice in file.notices)
    return Comparer(kb, settings, measure, names, (*loaded, *kb.notices, *unused, *notices))
