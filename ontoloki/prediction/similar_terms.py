"""The terms of a hierarchy that are named most alike, for a curator to compare one with."""

import numpy as np
from scipy.sparse import csr_array

from ontoloki.kb.model import KnowledgeBase
from ontoloki.prediction.neighbours import nearest
from ontoloki.text.descriptions import names_of
from ontoloki.text.vectors import bags, rarities
from ontoloki.text.words import words_of

_REACH = 200
_LEAST_SIMILARITY = 0.3
"""Below this, two names share little more than a word such as "cell"."""


def similar_terms(kb: KnowledgeBase, known: csr_array | None) -> csr_array:
    """Instances by instances: the cosine of the words of their names, for the nearest few.

    The rows that `known` has stand, since those neighbours are what a suspect was judged by.
    """
    count = kb.instance_count
    words, _ = bags(map(words_of, names_of(kb, kb.nodes[:count])))
    own = np.arange(count, dtype=np.int32)
    rows, similarity = nearest(words, own, words, rarities(words), _REACH)
    if known is not None:
        similarity[np.diff(known.indptr) > 0] = 0
    owners, places = np.nonzero(similarity >= _LEAST_SIMILARITY)
    found = csr_array((similarity[owners, places], (owners, rows[owners, places])), (count, count))
    return found if known is None else found + known
