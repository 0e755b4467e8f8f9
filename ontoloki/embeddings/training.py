"""Skip-gram vectors for the classes and instances of a corpus.

Word2vec alone gives a rare token a noisy vector, and most items are rare. So each item's vector
is then joined with those of what its asserted sentences name, the rarer ones counting for more.
"""

from collections.abc import Iterator, Mapping
from types import ModuleType

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.embeddings.corpus import Corpus
from ontoloki.embeddings.options import VectorSettings
from ontoloki.embeddings.vectors import Rows
from ontoloki.kb.relations import spans
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.semantic.cosine import unit_rows
from ontoloki.semantic.hierarchy import longest_routes

DIMENSIONS = 64
OWN_SHARE = 0.25
"""The length of an item's own vector, where that of its context is 1."""

_USUAL_SENTENCES = 2_000_000
_MOST_SENTENCES = 20_000_000
_LEAST_EPOCHS, _MOST_EPOCHS = 3, 100
_LIMIT = 300_000_000
"""On the sentences that a user may ask for. Their shuffled order takes 5 GB."""


def gensim_models() -> ModuleType:
    try:
        from gensim import models
    except ImportError:
        raise OntolokiError(
            "Onto2Vec and OPA2Vec need gensim: pip install 'ontoloki[embeddings]'"
        ) from None
    return models


def train_tokens(corpus: Corpus, settings: VectorSettings, words: Mapping[str, Rows]) -> Rows:
    """A centred vector for each token, zero if it was never read. `words` keep theirs."""
    order = _reading_order(corpus, settings)
    counts = _token_counts(corpus, order)
    read = np.flatnonzero(counts)
    if not len(read):
        raise OntolokiError("the input has no axioms, memberships or facts to learn from")
    keys = [corpus.vocabulary[token] for token in read.tolist()]
    model = gensim_models().Word2Vec(
        vector_size=next(map(len, words.values()), settings.dimensions or DIMENSIONS),
        sg=1,
        window=5,
        negative=4,
        # Ten times the usual rate, since most tokens are read only a few dozen times.
        alpha=0.25,
        # A fixed threshold would thin out every token of a small vocabulary.
        sample=min(4 / len(read), 0.5),
        min_count=1,
        seed=settings.seed,
        # A second thread would race the first, and no two runs would agree.
        workers=1,
    )
    model.build_vocab_from_freq(dict(zip(keys, counts[read].tolist(), strict=True)))
    vectors = np.zeros((len(counts), model.vector_size), np.float32)
    for token, spelling in enumerate(corpus.vocabulary if words else ()):
        vectors[token] = words.get(spelling, 0)
    vectors = unit_rows(vectors)
    places = np.array([model.wv.key_to_index[key] for key in keys])
    given = vectors[read].any(axis=1)
    model.wv.vectors[places[given]] = vectors[read[given]]
    # Left free, they would soon forget the far larger corpus that they came from.
    model.wv.vectors_lockf = np.ones(len(keys), np.float32)
    model.wv.vectors_lockf[places[given]] = 0
    model.train(_Reading(corpus, order), total_examples=len(order), epochs=1)

    vectors[read] = model.wv.vectors[places]
    vectors[vectors.any(axis=1)] -= model.wv.vectors.mean(axis=0)
    return vectors


def item_vectors(corpus: Corpus, tokens: Rows, taxonomy: Taxonomy, items: int) -> Rows:
    """Unit vectors for the classes, then for the instances."""
    context, vectors = _contexts(corpus, items), unit_rows(tokens)
    classes = len(taxonomy)
    instances = _centred(context[classes:] @ vectors)
    instances += OWN_SHARE * _centred(vectors[classes:items])
    # From the top down, so that a class that was never read can take after its parents.
    depths = longest_routes(taxonomy.parents)
    for layer in np.split(np.argsort(depths, kind="stable"), np.bincount(depths).cumsum()[:-1]):
        vectors[layer] = unit_rows(OWN_SHARE * vectors[layer] + unit_rows(context[layer] @ vectors))
    return np.concatenate([_centred(vectors[:classes]), unit_rows(instances)])


class _Reading:
    """gensim refuses a generator, though one pass is all that it is asked for."""

    def __init__(self, corpus: Corpus, order: NDArray[np.int64]) -> None:
        self._corpus, self._order = corpus, order

    def __iter__(self) -> Iterator[list[str]]:
        return self._corpus.sentences(self._order)


def _reading_order(corpus: Corpus, settings: VectorSettings) -> NDArray[np.int64]:
    """The sentences of all epochs in one shuffle."""
    chances = np.ones_like(corpus.chances) if settings.full_corpus else corpus.chances
    per_epoch = max(float(chances.sum(dtype=np.float64)), 1)
    epochs = settings.epochs or min(
        max(_USUAL_SENTENCES / per_epoch, _LEAST_EPOCHS), _MOST_EPOCHS, _MOST_SENTENCES / per_epoch
    )
    if epochs * per_epoch > _LIMIT:
        raise SettingsError(
            f"{epochs:g} epochs of {per_epoch:,.0f} sentences are past the limit of {_LIMIT:,}"
        )
    random = np.random.default_rng(settings.seed)
    times = (chances * epochs + random.random(len(chances), np.float32)).astype(np.int32)
    read = np.flatnonzero(times)
    return random.permutation(np.repeat(read, times[read]))


def _token_counts(corpus: Corpus, order: NDArray[np.int64]) -> NDArray[np.int64]:
    read, times = np.unique(order, return_counts=True)
    tokens = corpus.tokens[spans(corpus.starts[read], corpus.lengths[read])]
    reads = np.repeat(times, corpus.lengths[read])
    return np.bincount(tokens, reads, len(corpus.vocabulary)).astype(np.int64)


def _contexts(corpus: Corpus, items: int) -> csr_array:
    """Items by tokens: what follows the verb in an item's asserted sentences, by rarity."""
    stated = np.flatnonzero(corpus.asserted)
    stated = stated[corpus.tokens[corpus.starts[stated]] < items]
    starts, lengths = corpus.starts[stated], corpus.lengths[stated] - 2
    cells = np.repeat(corpus.tokens[starts], lengths), corpus.tokens[spans(starts + 2, lengths)]
    # Each sentence has one vote, or the words of a definition would drown the parents.
    votes = np.repeat(1 / lengths.astype(np.float32), lengths)
    named = csr_array((votes, cells), shape=(items, len(corpus.vocabulary)))
    subjects = np.count_nonzero(np.diff(named.indptr))
    named.data *= np.log((subjects + 1) / np.bincount(named.indices).clip(min=1))[named.indices]
    return named


def _centred(vectors: Rows) -> Rows:
    """Unit rows without the direction that all share. A handful of rows have little to share."""
    vectors = unit_rows(vectors)
    present = vectors.any(axis=1)
    vectors[present] -= vectors.sum(axis=0, dtype=np.float64) / (present.sum() + 10)
    return unit_rows(vectors)
