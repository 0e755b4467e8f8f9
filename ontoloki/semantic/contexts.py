"""Context vectors (Pedersen et al. 2007): classes are alike if their words keep like company.

A word's vector says which common words share a line of the corpus with it. A class's vector is
the sum over the words that describe it, so two classes can be alike with no word in common.
"""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.base.memo import Memo
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.notices import Notices
from ontoloki.kb.relations import pairs_of, tidy
from ontoloki.read.streams import lines
from ontoloki.semantic.cosine import Cosine, unit_rows
from ontoloki.semantic.measure import Items
from ontoloki.text import vectors
from ontoloki.text.descriptions import DEFINITIONS, EXACT_SYNONYMS, names_of, texts_of
from ontoloki.text.stems import stem
from ontoloki.text.words import words_of

CONTEXTS = 2000
"""How many of the commonest words a vector has a place for."""


class ContextVectors:
    def __init__(self, kb: KnowledgeBase, links: csr_array, corpus: StrPath | None) -> None:
        """Without a corpus, each class's description is a line of it."""
        self._kb, self._corpus, iris = kb, corpus, kb.taxonomy.iris
        names, texts = names_of(kb, iris), texts_of(kb, iris, (*EXACT_SYNONYMS, *DEFINITIONS))
        own = (" ".join([name, *texts.get(number, ())]) for number, name in enumerate(names))
        given = filter(str.strip, lines(Path(corpus))) if corpus else ()
        rows, count = _bags(chain(names, own, given)), len(iris)
        # A bare name has too few words, so those of the parents' names are added.
        self._described = tidy(rows[count : 2 * count] + links @ rows[:count])
        self._lines = rows[2 * count :]
        self.notices = Notices(kb.names)

    def of_all(self) -> Cosine:
        weights, company = self._factors(np.arange(self._described.shape[0], dtype=np.int32))
        silent = np.flatnonzero(weights @ np.asarray(company.any(axis=1)) == 0)
        if self._corpus and len(silent) == weights.shape[0]:
            reason = "no word of any class is in it; expected text, a sentence or note on each line"
            raise InputError(reason, self._corpus)
        message = "classes whose words have no context, and so are like nothing"
        self.notices.count(
            "info", len(silent), message, (self._kb.taxonomy.iris[n] for n in silent)
        )
        return Cosine(lambda items: weights[items] @ company)

    def of(self, classes: Items) -> Cosine:
        weights, company = self._factors(classes)
        return Cosine(lambda items: weights[items] @ company)

    def _factors(self, classes: Items) -> tuple[csr_array, np.ndarray]:
        """Classes by words, and words by contexts. Their product is too large to keep."""
        described = self._described[classes]
        words = np.unique(described.indices)
        company = _company(self._lines if self._corpus else described, words)
        return vectors.unit_rows(described[:, words]), company


def _bags(texts: Iterable[str]) -> csr_array:
    stems = Memo(stem)
    return vectors.bags({stems[word] for word in words_of(text)} for text in texts)[0]


def _company(corpus: csr_array, words: Items) -> np.ndarray:
    """Positive pointwise mutual information. With bare counts, "of" and "the" make all alike."""
    corpus = corpus.astype(np.int32)
    holders = np.bincount(corpus.indices, minlength=corpus.shape[1])
    contexts = np.argsort(-holders, kind="stable")[: min(CONTEXTS, np.count_nonzero(holders))]
    together = (corpus[:, words].T @ corpus[:, contexts]).tocsr()
    word, context = pairs_of(together)
    expected = holders[words[word]] * holders[contexts[context]] / max(corpus.shape[0], 1)
    company = np.zeros(together.shape, np.float32)
    company[word, context] = np.log(together.data / expected).clip(min=0)
    return unit_rows(company)
