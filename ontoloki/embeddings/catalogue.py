"""The learned methods, by name."""

from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ontoloki.base.errors import InputError, OntolokiError, SettingsError
from ontoloki.base.files import StrPath
from ontoloki.base.notices import Notice
from ontoloki.embeddings.corpus import build_corpus
from ontoloki.embeddings.formats import read_rows_of, read_vectors
from ontoloki.embeddings.options import VectorSettings
from ontoloki.embeddings.sparse import fit_weights, vertices_of
from ontoloki.embeddings.training import gensim_models, item_vectors, train_tokens
from ontoloki.embeddings.vectors import DECIMALS, Rows, Vectors
from ontoloki.kb.model import KnowledgeBase
from ontoloki.semantic.cosine import unit_rows
from ontoloki.semantic.items import ItemNames


def check_choices(
    settings: VectorSettings, saved: StrPath | None, word_vectors: StrPath | None
) -> None:
    """Refuse what cannot work before any time goes into loading."""
    tuned = settings.dimensions or settings.epochs or settings.full_corpus or word_vectors
    if tuned and (saved or settings.method == "sparse"):
        what = "saved vectors are not trained again" if saved else "sparse has no corpus"
        raise SettingsError(f"{what}, so dimensions, epochs, corpus and word vectors do not apply")
    if word_vectors and settings.method != "opa2vec":
        raise SettingsError("only opa2vec reads text, and so only it can start from word vectors")
    if word_vectors and settings.dimensions:
        raise SettingsError("the word vectors fix the dimensions")
    for path in filter(None, (saved, word_vectors)):
        if not Path(path).is_file():
            raise InputError("no such file", path)
    if not saved and settings.method != "sparse":
        gensim_models()


def vectors_for(
    kb: KnowledgeBase,
    settings: VectorSettings,
    saved: StrPath | None = None,
    word_vectors: StrPath | None = None,
) -> Vectors:
    """Read from the file `saved`, or else learned."""
    if not len(kb.taxonomy):
        raise OntolokiError("the input has no classes")
    if saved:
        return read_vectors(Path(saved), kb)
    # Sums split over threads would differ in their last digits with the number of cores.
    with threadpool_limits(1):
        if settings.method == "sparse":
            return _sparse_vectors(kb)
        return _word2vec_vectors(kb, settings, word_vectors)


def _word2vec_vectors(
    kb: KnowledgeBase, settings: VectorSettings, word_vectors: StrPath | None
) -> Vectors:
    names = ItemNames(kb)
    corpus = build_corpus(kb, with_text=settings.method == "opa2vec")
    notices, words = list(corpus.notices), {}
    if word_vectors:
        words = read_rows_of(Path(word_vectors), set(corpus.vocabulary), "word")
        notices.append(Notice(kind="info", message="words with a given vector", count=len(words)))
    tokens = train_tokens(corpus, settings, words)
    values = item_vectors(corpus, tokens, kb.taxonomy, names.class_count + names.instance_count)
    lacking = ~values.any(axis=1)
    values[lacking] = np.nan
    untrained = ~tokens[: len(values)].any(axis=1) & ~lacking
    if count := int(untrained.sum()):
        message = "classes and instances left out of training, and placed by their axioms"
        notices.append(Notice(kind="info", message=message, count=count))
    if count := int(lacking.sum()):
        message = "classes that have no vector, because no axiom says anything of them"
        examples = tuple(map(names.curie, np.flatnonzero(lacking)[:3].tolist()))
        notices.append(Notice(kind="skipped", message=message, count=count, examples=examples))
    return Vectors(kb=kb, names=names, values=_rounded(unit_rows(values)), notices=tuple(notices))


def _sparse_vectors(kb: KnowledgeBase) -> Vectors:
    names, vertices = ItemNames(kb), vertices_of(kb)
    weights = fit_weights(vertices)
    scores = vertices.table @ weights
    scores += vertices.targets.mean() - scores.mean()
    asserted = kb.asserted[: names.instance_count]
    means = asserted @ scores / np.diff(asserted.indptr).clip(min=1)
    heaviest = np.argsort(-np.abs(weights), kind="stable")[: np.count_nonzero(weights)]
    flat = Notice(kind="info", message="no feature tells the classes apart, so all have one score")
    return Vectors(
        kb=kb,
        names=names,
        notices=() if weights.any() else (flat,),
        values=_rounded(np.r_[scores, means][:, None]),
        weights=tuple((vertices.features[c], round(float(weights[c]), DECIMALS)) for c in heaviest),
    )


def _rounded(values: np.ndarray) -> Rows:
    return values.round(DECIMALS).astype(np.float32, copy=False)
