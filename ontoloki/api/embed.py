"""`ontoloki.embed`: learn vectors for classes and instances, map them and test them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from ontoloki.api.keywords import spelled_out
from ontoloki.api.load import load_with
from ontoloki.base.errors import SettingsError
from ontoloki.base.files import (
    StrPath,
    check_folder,
    remove_leftovers,
    spares_inputs,
    tsv_text,
    write_files,
)
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.notices import Notice
from ontoloki.base.settings import LoadSettings
from ontoloki.embeddings.catalogue import check_choices, vectors_for
from ontoloki.embeddings.corpus import build_corpus
from ontoloki.embeddings.formats import table_lines, word2vec_lines
from ontoloki.embeddings.options import EmbedKeywords, EmbedSettings
from ontoloki.embeddings.precision import Precision, precision_at, read_reference
from ontoloki.embeddings.prediction import Predictions, predict_pairs, read_labelled_pairs
from ontoloki.embeddings.tsne import Map, draw_map, subject_of
from ontoloki.embeddings.vectors import Vectors
from ontoloki.kb.scope import find_classes
from ontoloki.read.sources import Source
from ontoloki.semantic.agreement import roc_page
from ontoloki.semantic.items import ItemNames


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Embedding:
    vectors: Vectors
    map: Map | None
    predictions: Predictions | None
    precision: tuple[Precision, ...]
    notices: tuple[Notice, ...]
    files: tuple[Path, ...]
    """Those that were written."""


@seldom_collecting()
@spares_inputs
@spelled_out(LoadSettings, EmbedSettings, instances="individuals")
def embed(
    *sources: Source,
    out: StrPath | None = None,
    vectors: StrPath | None = None,
    word_vectors: StrPath | None = None,
    pairs: StrPath | None = None,
    reference: StrPath | None = None,
    catalog: StrPath | None = None,
    **options: Unpack[EmbedKeywords],
) -> Embedding:
    """Learn vectors for classes and instances, map them and test them.

    Args:
        *sources: As for `load`, or a knowledge base from it.
        out: A folder for the vectors, and for whatever else is asked for.
        vectors: Saved vectors, to use in place of learning.
        word_vectors: Vectors of words, for opa2vec to start from.
        pairs: A table of true and false pairs to predict.
        reference: A table of nearest neighbours, for P@N.
        method: onto2vec reads the axioms, opa2vec their texts too; sparse learns single scores.
        dimensions, epochs: By default 64 or those of the word vectors, and as suits the size.
        full_corpus: Train on every sentence in every epoch, as the papers do.
        seed: Seeds the training and the map.
        corpus: Also write the sentences.
        map: Draw a t-SNE map. Each of the next three implies it.
        root, level, among: Map what is under this class, coloured by the classes so many steps
            below it; and whether classes or instances.
        **options: As for `load`.

    Example:
        >>> found = ontoloki.embed("fixtures/phosphatases.ttl", method="onto2vec", epochs=1)
        >>> found.vectors["PTEN"].shape
        (64,)
    """
    loading: dict[str, Any] = {"instances": "individuals", **options}
    own = {key: loading.pop(key) for key in EmbedSettings.__struct_fields__ if key in loading}
    settings = EmbedSettings.from_options(**own)
    check_choices(settings, vectors, word_vectors)
    if out is not None:
        wanted = {
            **dict.fromkeys(("vectors.txt", "vectors.tsv"), not vectors),
            **dict.fromkeys(("predictions.tsv", "roc.html"), bool(pairs)),
            **{"corpus.txt": settings.corpus, "precision.tsv": bool(reference)},
        }
        check_folder(out, *filter(wanted.get, wanted))
    mapped = settings.map or settings.root or settings.level or settings.among
    if settings.method == "sparse" and (mapped or settings.corpus):
        raise SettingsError("sparse vectors are single scores, with no map and no corpus")
    kb = load_with(sources, LoadSettings.from_options(**loading), catalog)

    # Whatever may be wrong with the rest of the request should show before training does.
    names = ItemNames(kb)
    labelled = read_labelled_pairs(pairs, names) if pairs else None
    neighbours, unknown = read_reference(reference, names) if reference else ({}, [])
    root = find_classes(kb, [settings.root])[0] if settings.root else None
    subject = subject_of(kb, names, root, settings.level or 1, settings.among) if mapped else None

    learned = vectors_for(kb, settings, vectors, word_vectors)
    drawn = draw_map(learned, subject, settings.seed) if subject else None
    predictions = predict_pairs(learned, *labelled, settings.seed) if labelled else None
    precision = precision_at(learned.measure(), neighbours) if neighbours else ()

    contents: dict[str, Iterable[str]] = {}
    if out is not None:
        if not vectors:
            contents |= {
                "vectors.txt": word2vec_lines(learned),
                "vectors.tsv": table_lines(learned),
            }
        if not vectors and learned.is_score:
            contents["weights.tsv"] = [tsv_text(("feature", "weight"), learned.weights)]
        if settings.corpus:
            contents["corpus.txt"] = build_corpus(
                kb, with_text=settings.method == "opa2vec"
            ).lines()
        if drawn:
            contents["map.html"] = [drawn.html()]
        if predictions:
            contents["predictions.tsv"] = [predictions.tsv()]
            contents["roc.html"] = [roc_page(predictions.curves, "Pair prediction")]
        if precision:
            contents["precision.tsv"] = [tsv_text(Precision._fields, precision)]
    files = {Path(out or "") / name: lines for name, lines in contents.items()}
    earlier = {} if out is None else _earlier_files(Path(out), has_new_vectors=not vectors)
    write_files(files)
    remove_leftovers(out or "", {name: earlier[name] for name in earlier.keys() - contents.keys()})
    loaded = (notice for file in kb.files for notice in file.notices)
    tested = predictions.notices if predictions else ()
    return Embedding(
        vectors=learned,
        map=drawn,
        predictions=predictions,
        precision=precision,
        notices=(*loaded, *kb.notices, *learned.notices, *unknown, *tested),
        files=tuple(files),
    )


def _earlier_files(folder: Path, *, has_new_vectors: bool) -> dict[str, bytes]:
    """What an earlier run may have left, each with the mark that it is known by."""
    page = b'<link rel="icon" href="data:,">'
    marks = {
        "map.html": page,
        "roc.html": page,
        "precision.tsv": tsv_text(Precision._fields, ()).encode(),
    }
    if (folder / "roc.html").exists():
        marks["predictions.tsv"] = b""
    if has_new_vectors and (folder / "vectors.txt").exists():
        marks |= {"corpus.txt": b"", "weights.tsv": b"feature\tweight\n"}
    return marks
