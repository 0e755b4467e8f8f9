"""Which classes the label, the synonyms and the text definition of a class speak of.

A *mask* has one bit for each word of a class's label, set for the words that something covers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.names import Names
from ontoloki.expressions.model import Expression, mentioned_iris
from ontoloki.kb.model import KnowledgeBase
from ontoloki.proposals.arrays import (
    Flags,
    Floats,
    Ints,
    are_first,
    best_of,
    find,
    joined,
    ranks,
    rows_of,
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

LABEL, EXACT, LOOSE, TEXT = range(4)
"""The kinds of phrase, the most telling first."""

_LONGEST = {LABEL: 24, EXACT: 12, TEXT: 8}
_MOST_NAMESAKES = 4
_MOST_SYNONYMS = 4
"""Of one class, to look for mentions in. Some classes have a hundred, made by a program."""
_TEXT_LENGTH = 160
_SIEVE_BITS = 22


@dataclass(frozen=True, kw_only=True, eq=False)
class Mentions:
    """One row for each class and each other that it names, in that order, at its best place."""

    owner: Ints
    named: Ints
    place: Ints
    """The kind of the owner's phrase that has it."""
    name: Ints
    """The kind of name that it goes by there."""
    mask: Ints
    verbatim: Flags
    is_ancestor: Flags
    nested: Flags
    """Inside the name of another class, which is not an ancestor."""
    outranked: Flags
    """The same words are more nearly the name of another class."""
    in_ancestor: Flags
    """Inside the name of an ancestor."""
    frame: Hashes
    """The rest of the phrase."""
    before: Hashes
    after: Hashes
    in_synonym: Flags
    in_text: Flags
    lead_in: Hashes
    """The two words before it in the text, or 0."""
    opens_text: Flags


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
        self._index = _Index({LABEL: self.labels, EXACT: exact, LOOSE: loose})
        self._places = _matrix(self.labels, stock.size, bits=True)
        self._label_words = self._places.astype(bool)
        self._name_words = self._label_words + _matrix(exact, stock.size)
        self._text_words = _matrix(texts, stock.size)
        self._shape_words = _matrix(shapes, len(stock.shapes))
        self.has_text = np.diff(self._text_words.indptr) > 0
        self.whole = (1 << self.labels.lengths) - 1
        """The mask of all of each label."""
        self.linking = np.zeros(stock.size, dtype=np.int64)
        """The mask of its words such as "involved in", for which a property stands."""
        places = np.flatnonzero(self.labels.is_linking)
        owners = self.labels.phrase_of[places]
        np.bitwise_or.at(self.linking, owners, 1 << (places - self.labels.starts[owners]))
        read = {LABEL: self.labels, EXACT: exact, TEXT: texts}.items()
        self.mentions = _merged([self._found(kind, own, wanted) for kind, own in read], stock.size)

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

    def _found(self, kind: int, texts: Stemmed, wanted: Flags) -> Mentions:
        owners = texts.owners.astype(np.int64)
        is_read = wanted[owners] & (ranks(owners) < _MOST_SYNONYMS)
        starts, ends, entries = self._index.hits(texts, is_read, _LONGEST[kind])
        text = texts.phrase_of[starts]
        kept = np.flatnonzero(owners[text] != self._index.named[entries])
        starts, ends, entries, text = starts[kept], ends[kept], entries[kept], text[kept]
        owner, named = owners[text], self._index.named[entries]
        is_ancestor = self._stock.is_below(owner, named)
        nested = _inside(starts, ends, ~is_ancestor)
        in_ancestor = _inside(starts, ends, is_ancestor)
        rows = np.flatnonzero(is_ancestor | ~nested | (kind == LABEL))
        name = self._index.kind[entries]
        first = texts.starts[text]
        verbatim = (
            texts.phrases.stretch(text, starts - first, ends - first)
            == self._index.wording[entries]
        )
        fit, stretch = 2 * (LOOSE - name) + verbatim, np.cumsum(are_first(starts) | are_first(ends))
        best_fit = np.zeros(len(starts) + 1, dtype=fit.dtype)
        np.maximum.at(best_fit, stretch, fit)
        merit = ends - starts + 64 * fit - 512 * (nested | in_ancestor)
        rows = rows[best_of((owner * self._stock.size + named)[rows], merit[rows])]

        starts, ends, text = starts[rows], ends[rows], text[rows]
        first, last = first[rows], first[rows] + texts.lengths[text]
        lead_in = mixed(texts.bag(np.maximum(starts - 2, first), starts))
        return Mentions(
            owner=owner[rows],
            named=named[rows],
            place=np.full(len(rows), kind),
            name=name[rows],
            mask=((1 << (ends - starts)) - 1 << (starts - first)) * (kind == LABEL),
            verbatim=verbatim[rows],
            is_ancestor=is_ancestor[rows],
            nested=nested[rows],
            outranked=(fit < best_fit[stretch])[rows],
            in_ancestor=in_ancestor[rows],
            frame=mixed(texts.bag(first, starts), texts.bag(ends, last)),
            before=texts.bag(np.maximum(starts - 1, first), starts),
            after=texts.bag(ends, np.minimum(ends + 1, last)),
            in_synonym=np.full(len(rows), kind == EXACT),
            in_text=np.full(len(rows), kind == TEXT),
            lead_in=lead_in * np.uint64(kind == TEXT),
            opens_text=(starts - first < 2) & (kind == TEXT),
        )


class _Index:
    """Every name of every class, by the hash of its words."""

    def __init__(self, phrases: dict[int, Stemmed]) -> None:
        columns = []
        for kind, names in phrases.items():
            whole = names.bag(names.starts, names.starts + names.lengths)
            own = whole, names.owners, np.full(len(whole), kind), names.phrases.hashes
            columns.append([column[names.lengths > 0] for column in own])
        bags, named, kinds, wordings = map(np.concatenate, zip(*columns, strict=True))
        rows = np.lexsort((named, bags))
        rows = rows[are_first(bags[rows]) | are_first(named[rows])]
        group = np.cumsum(are_first(bags[rows]))
        rows = rows[
            np.bincount(group)[group] <= np.where(kinds[rows] == LABEL, 3, 1) * _MOST_NAMESAKES
        ]
        self._bags, self.named, self.kind = bags[rows], named[rows], kinds[rows]
        self.wording = wordings[rows]
        self._sieve = np.zeros(1 << _SIEVE_BITS, dtype=bool)
        self._sieve[self._bags >> np.uint64(64 - _SIEVE_BITS)] = True

    def hits(self, texts: Stemmed, is_read: Flags, longest: int) -> tuple[Ints, Ints, Ints]:
        """Where a name starts and ends in these texts, and which entry it is, in order."""
        found = []
        for starts, length in texts.runs(longest):
            bags = texts.bag(starts, starts + length)
            passed = np.flatnonzero(self._sieve[bags >> np.uint64(64 - _SIEVE_BITS)])
            passed = passed[is_read[texts.phrase_of[starts[passed]]]]
            rows, entries = joined(bags[passed], self._bags)
            found.append((starts[passed[rows]], starts[passed[rows]] + length, entries))
        starts, ends, entries = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(starts, kind="stable")
        return starts[order], ends[order], entries[order]


def _matrix(texts: Stemmed, height: int, *, bits: bool = False) -> csr_array:
    """Owners by stems, and with `bits` the mask of each."""
    places = np.arange(len(texts.stems)) - texts.starts[texts.phrase_of]
    entries = 1 << places if bits else np.ones(len(places), dtype=bool)
    where = texts.owners[texts.phrase_of], texts.stems
    return csr_array((entries, where), shape=(height, texts.stem_count))


def _inside(starts: Ints, ends: Ints, is_outer: Flags) -> Flags:
    """Whether each run lies within a longer one of the outer runs."""
    reach = np.zeros(ends.max(initial=0) + 1, dtype=np.int64)
    np.maximum.at(reach, starts[is_outer] + 1, ends[is_outer])
    return (reach[starts + 1] > ends) | (np.maximum.accumulate(reach)[starts] >= ends)


def _merged(parts: Sequence[Mentions], size: int) -> Mentions:
    names = Mentions.__dataclass_fields__
    every = Mentions(**{name: np.concatenate([getattr(p, name) for p in parts]) for name in names})
    pairs = every.owner * size + every.named
    order = np.argsort(pairs, kind="stable")
    firsts = np.flatnonzero(are_first(pairs[order]))
    best = rows_of(every, order[firsts])
    for name in ("in_synonym", "in_text", "lead_in", "opens_text"):
        getattr(best, name)[:] = np.maximum.reduceat(getattr(every, name)[order], firsts)
    return best


def _opening(text: str) -> str:
    """The first sentence, without "a", which in a name means something."""
    return text[:_TEXT_LENGTH].partition(". ")[0].removeprefix("A ").replace(" a ", " ")


def _words_of(shape: Expression, names: Names) -> str:
    return " ".join(names.label(iri) for iri in mentioned_iris(shape) if iri != HOLE.iri)
