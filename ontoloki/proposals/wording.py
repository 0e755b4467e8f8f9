"""The words of every class, and how those of two classes compare.

A *mask* has one bit for each word of a class's label, set for the words that something covers.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.names import Names
from ontoloki.expressions.model import Expression, mentioned_iris
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Flags
from ontoloki.prediction.logistic import Floats
from ontoloki.proposals.arrays import Ints, find, joined, numbered
from ontoloki.proposals.mentions import (
    EXACT,
    LABEL,
    LOOSE,
    TEXT,
    NameIndex,
    by_analogy,
    mentions_in,
    merged,
)
from ontoloki.proposals.stock import HOLE, Stock
from ontoloki.text.descriptions import (
    DEFINITIONS,
    EXACT_SYNONYMS,
    LOOSE_SYNONYMS,
    names_of,
    texts_of,
)
from ontoloki.text.phrases import Hashes, mixed
from ontoloki.text.stems import Stemmed, read_stems

_TEXT_LENGTH = 160
_LEAST_SWAPS = 3


class Wording:
    """The names and texts of all classes, and the mentions in those of the classes given."""

    def __init__(self, kb: KnowledgeBase, stock: Stock, wanted: Flags) -> None:
        self._stock, iris = stock, stock.taxonomy.iris
        self.label_texts = [*names_of(kb, iris), ""]
        definitions = texts_of(kb, iris, DEFINITIONS).items()
        self.labels, exact, loose, texts, shapes = read_stems(
            list(enumerate(self.label_texts)),
            *(
                [(n, name) for n, names in texts_of(kb, iris, kinds).items() for name in names]
                for kinds in (EXACT_SYNONYMS, LOOSE_SYNONYMS)
            ),
            [(n, _opening(first)) for n, (first, *_) in definitions if wanted[n]],
            [(n, _words_of(shape, kb.names)) for n, shape in enumerate(stock.shapes)],
        )
        index = NameIndex({LABEL: self.labels, EXACT: exact, LOOSE: loose})
        self._places = _matrix(self.labels, stock.size, bits=True)
        self._label_words = self._places.astype(bool)
        self._name_words = self._label_words + _matrix(exact, stock.size)
        self._text_words = _matrix(texts, stock.size)
        self._shape_words = _matrix(shapes, len(stock.shapes))
        self.text_lengths = np.bincount(texts.owners, texts.lengths, stock.size)
        self.whole = (1 << self.labels.lengths) - 1
        """The mask of all of each label."""
        self.linking = np.zeros(stock.size, dtype=np.int64)
        """The mask of its words such as "involved in", for which a property stands."""
        places = np.flatnonzero(self.labels.is_linking)
        owners = self.labels.phrase_of[places]
        np.bitwise_or.at(self.linking, owners, 1 << (places - self.labels.starts[owners]))
        self.mentions = merged(
            [
                mentions_in(stock, index, LABEL, self.labels, wanted),
                by_analogy(stock, index, self.labels, self._swaps(wanted), wanted),
                mentions_in(stock, index, EXACT, exact, wanted),
                mentions_in(stock, index, TEXT, texts, wanted),
            ],
            stock.size,
        )

    def find(self, owners: Ints, named: Ints) -> Ints:
        """The row in which each class mentions the other, or -1."""
        return find(self._pairs, owners * self._stock.size + named)

    @cached_property
    def _pairs(self) -> Ints:
        return self.mentions.owner * self._stock.size + self.mentions.named

    def completes(self, owners: Ints, masks: Ints) -> Flags:
        """Whether an ancestor's name is all that the label has beside these words."""
        mentions, rows = self.mentions, np.flatnonzero(masks)
        above = np.flatnonzero(mentions.is_ancestor & (mentions.mask > 0))
        pairs, places = joined(owners[rows], mentions.owner[above])
        rows, others = rows[pairs], mentions.mask[above[places]]
        telling = (self.whole & ~self.linking)[owners[rows]]
        fits = (telling & ~(masks[rows] | others) == 0) & (masks[rows] & others == 0)
        return np.bincount(rows[fits], minlength=len(owners)) > 0

    @cached_property
    def novel(self) -> Ints:
        """The mask of the words in each label that no parent's label has."""
        inherited = self._stock.is_a @ self._label_words
        return self.whole & ~self.linking & ~self._places.multiply(inherited).sum(axis=1)

    def share(self, owners: Ints, masks: Ints) -> Floats:
        """How much of each label the mask covers."""
        return np.bitwise_count(masks) / np.maximum(self.labels.lengths[owners], 1)

    def overlap(self, owners: Ints, others: Ints) -> tuple[Ints, Ints]:
        """The mask of the words that the other's label has too, and how many more it has."""
        common = self._places[owners].multiply(self._label_words[others]).tocsr()
        lacking = np.diff(self._label_words.indptr)[others] - np.diff(common.indptr)
        return common.sum(axis=1), lacking

    def echo(self, owners: Ints, others: Ints) -> Ints:
        """The mask of the words that any exact name of the other has too."""
        return self._places[owners].multiply(self._name_words[others]).sum(axis=1)

    def shape_overlap(self, owners: Ints, shapes: Ints) -> Ints:
        return self._places[owners].multiply(self._shape_words[shapes]).sum(axis=1)

    def share_in_text(self, owners: Ints, others: Ints) -> Floats:
        """How much of the other's label is somewhere in the owner's text."""
        common = self._text_words[owners].multiply(self._label_words[others]).tocsr()
        return np.diff(common.indptr) / np.maximum(np.diff(self._label_words.indptr)[others], 1)

    def bag(self, owners: Ints, masks: Ints) -> Hashes:
        """The hash of the words of each label that the mask has."""
        bags, rows = np.zeros(len(owners), dtype=np.uint64), np.flatnonzero(masks)
        left, starts = masks[rows], self.labels.starts[owners[rows]]
        while len(rows):
            lowest = left & -left
            bags[rows] += self.labels.hashes[starts + np.bitwise_count(lowest - 1)]
            more = left != lowest
            rows, starts, left = rows[more], starts[more], (left ^ lowest)[more]
        return bags

    def _swaps(self, wanted: Flags) -> tuple[Hashes, Hashes]:
        """Words in a class's label, and those that often stand in their place in its filler's."""
        owner, _, filler = self._stock.parts(self._stock.own)
        owner, filler = owner[wanted[owner]], filler[wanted[owner]]
        common = self.overlap(owner, filler)[0]
        old = self.bag(owner, self.whole[owner] & ~common)
        new = self.bag(filler, self.whole[filler] & ~self.overlap(filler, owner)[0])
        rows = np.flatnonzero((common > 0) & (old > 0) & (new > 0))
        swap = numbered(mixed(old[rows], new[rows]))
        kinds = np.unique(mixed(swap, self.bag(owner[rows], common[rows])), return_index=True)[1]
        is_usual = np.bincount(swap[kinds])[swap] >= _LEAST_SWAPS
        rows = rows[is_usual][np.unique(swap[is_usual], return_index=True)[1]]
        rows = rows[np.argsort(old[rows], kind="stable")]
        return old[rows], new[rows]


def _matrix(texts: Stemmed, height: int, *, bits: bool = False) -> csr_array:
    """Owners by stems, and with `bits` the mask of each."""
    places = np.arange(len(texts.stems)) - texts.starts[texts.phrase_of]
    entries = 1 << places if bits else np.ones(len(places), dtype=bool)
    where = texts.owners[texts.phrase_of], texts.stems
    return csr_array((entries, where), shape=(height, texts.stem_count))


def _opening(text: str) -> str:
    """The first sentence, without "a", which in a name means something."""
    return text[:_TEXT_LENGTH].partition(". ")[0].removeprefix("A ").replace(" a ", " ")


def _words_of(shape: Expression, names: Names) -> str:
    return " ".join(names.label(iri) for iri in mentioned_iris(shape) if iri != HOLE.iri)
