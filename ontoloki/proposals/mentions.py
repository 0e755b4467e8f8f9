"""Which classes the label, the synonyms and the text definition of a class speak of."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoloki.kb.relations import Flags
from ontoloki.proposals.arrays import Ints, are_first, best_of, joined, ranks, rows_of
from ontoloki.proposals.stock import Stock
from ontoloki.text.phrases import Hashes, mixed
from ontoloki.text.stems import Stemmed

LABEL, EXACT, LOOSE, TEXT, ANALOGY = range(5)
"""The kinds of phrase. The last is a label with a swap of words made."""

_LONGEST = {LABEL: 24, EXACT: 12, TEXT: 8}
_LONGEST_SWAP = 4
_MOST_NAMESAKES = 4
_MOST_ALIKE_LABELS = 12
_MOST_SYNONYMS = 4
"""Of one class, to look for mentions in. Some classes have a hundred, made by a program."""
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


class NameIndex:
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
        most = np.where(kinds[rows] == LABEL, _MOST_ALIKE_LABELS, _MOST_NAMESAKES)
        rows = rows[np.bincount(group)[group] <= most]
        self._bags, self.named, self.kind = bags[rows], named[rows], kinds[rows]
        self.wording = wordings[rows]
        self._sieve = np.zeros(1 << _SIEVE_BITS, dtype=bool)
        self._sieve[self._bags >> np.uint64(64 - _SIEVE_BITS)] = True

    def find(self, bags: Hashes) -> tuple[Ints, Ints]:
        """Which of these are names, each with its entry."""
        passed = np.flatnonzero(self._sieve[bags >> np.uint64(64 - _SIEVE_BITS)])
        rows, entries = joined(bags[passed], self._bags)
        return passed[rows], entries

    def hits(self, texts: Stemmed, is_read: Flags, longest: int) -> tuple[Ints, Ints, Ints]:
        """Where a name starts and ends in these texts, and which entry it is, in order."""
        found = []
        for starts, length in texts.runs(longest, is_read):
            rows, entries = self.find(texts.bag(starts, starts + length))
            found.append((starts[rows], starts[rows] + length, entries))
        starts, ends, entries = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(starts, kind="stable")
        return starts[order], ends[order], entries[order]


def mentions_in(
    stock: Stock, index: NameIndex, kind: int, texts: Stemmed, wanted: Flags
) -> Mentions:
    owners = texts.owners.astype(np.int64)
    is_read = wanted[owners] & (ranks(owners) < _MOST_SYNONYMS)
    starts, ends, entries = index.hits(texts, is_read, _LONGEST[kind])
    is_other = owners[texts.phrase_of[starts]] != index.named[entries]
    starts, ends, entries = starts[is_other], ends[is_other], entries[is_other]
    text, named, name = texts.phrase_of[starts], index.named[entries], index.kind[entries]
    owner, first = owners[text], texts.starts[text]
    is_ancestor = stock.is_below(owner, named)
    nested, in_ancestor = _inside(starts, ends, ~is_ancestor), _inside(starts, ends, is_ancestor)
    verbatim = texts.phrases.stretch(text, starts - first, ends - first) == index.wording[entries]
    fit, stretch = 2 * (LOOSE - name) + verbatim, np.cumsum(are_first(starts) | are_first(ends))
    best_fit = np.zeros(len(starts) + 1, dtype=fit.dtype)
    np.maximum.at(best_fit, stretch, fit)

    merit = ends - starts + 64 * fit - 512 * (nested | in_ancestor)
    rows = np.flatnonzero(is_ancestor | ~nested | (kind == LABEL))
    rows = rows[best_of((owner * stock.size + named)[rows], merit[rows])]
    starts, ends, first = starts[rows], ends[rows], first[rows]
    last, lead_in = (
        first + texts.lengths[text[rows]],
        texts.bag(np.maximum(starts - 2, first), starts),
    )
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
        lead_in=mixed(lead_in) * np.uint64(kind == TEXT),
        opens_text=(starts - first < 2) & (kind == TEXT),
    )


def by_analogy(
    stock: Stock, index: NameIndex, labels: Stemmed, swaps: tuple[Hashes, Hashes], wanted: Flags
) -> Mentions:
    """The classes whose name is a label's with one swap made: "lung morphogenesis" so speaks of
    "lung development". The swaps are in the order of their old words."""
    old, new = swaps
    starts, lengths = zip(
        *((at, np.full(len(at), n)) for at, n in labels.runs(_LONGEST_SWAP)), strict=True
    )
    start, length = np.concatenate(starts), np.concatenate(lengths)
    runs, swap = joined(labels.bag(start, start + length), old)
    owner = labels.phrase_of[start[runs]]
    whole = labels.bag(labels.starts, labels.starts + labels.lengths)[owner]
    rows, entries = index.find(whole - old[swap] + new[swap])
    owner, swap, named = owner[rows], swap[rows], index.named[entries]
    keeps_words = length[runs[rows]] < labels.lengths[owner]
    is_label = index.kind[entries] == LABEL
    rows = np.flatnonzero(wanted[owner] & (owner != named) & keeps_words & is_label)
    owner, swap, named = owner[rows], swap[rows], named[rows]
    no, frame = np.zeros(len(rows), dtype=bool), mixed(old[swap], new[swap])
    return Mentions(
        owner=owner,
        named=named,
        place=np.full(len(rows), ANALOGY),
        name=np.full(len(rows), LABEL),
        mask=no.astype(np.int64),
        verbatim=no,
        is_ancestor=stock.is_below(owner, named),
        nested=no,
        outranked=no,
        in_ancestor=no,
        frame=frame,
        before=frame,
        after=frame,
        in_synonym=no,
        in_text=no,
        lead_in=no.astype(np.uint64),
        opens_text=no,
    )


def merged(parts: Sequence[Mentions], size: int) -> Mentions:
    """Where several parts have a mention, the first gives its place."""
    names = Mentions.__dataclass_fields__
    every = Mentions(**{name: np.concatenate([getattr(p, name) for p in parts]) for name in names})
    pairs = every.owner * size + every.named
    order = np.argsort(pairs, kind="stable")
    firsts = np.flatnonzero(are_first(pairs[order]))
    best = rows_of(every, order[firsts])
    for name in ("in_synonym", "in_text", "lead_in", "opens_text"):
        getattr(best, name)[:] = np.maximum.reduceat(getattr(every, name)[order], firsts)
    return best


def _inside(starts: Ints, ends: Ints, is_outer: Flags) -> Flags:
    """Whether each run lies within a longer one of the outer runs."""
    reach = np.zeros(ends.max(initial=0) + 1, dtype=np.int64)
    np.maximum.at(reach, starts[is_outer] + 1, ends[is_outer])
    return (reach[starts + 1] > ends) | (np.maximum.accumulate(reach)[starts] >= ends)
