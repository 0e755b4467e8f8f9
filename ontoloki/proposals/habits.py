"""Count how often words go with restrictions, always leaving out the class that is asked about.

A *habit* links the context of a mention to a shape: what follows "regulation of" is regulated.
A *cue* is a word, a pair of words or a parent that goes with one whole restriction: "hepatic"
with being part of the liver.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontoloki.kb.relations import Flags, gather, holds_at, pairs_of, relation, tidy
from ontoloki.proposals.arrays import Ints, Tally, best_of, find, joined, numbered
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
from ontoloki.text.phrases import mixed

LEAST_SHARE = 0.15
"""Of like cases that have a restriction, for it to be considered at all."""
_LEAST_CUE_SHARE = 0.3
_FAMILY = 12
_TELLING_USES = 20


class Teachers(NamedTuple):
    """Some classes, and the keys of those of their restrictions that count."""

    classes: Flags
    keys: Ints


class Habit:
    def __init__(self, stock: Stock, wording: Wording, group: Ints, teachers: Teachers) -> None:
        """`group` is the same number for the mentions that are alike."""
        owner, shape, filler = stock.parts(teachers.keys)
        rows = wording.find(owner, filler)
        won, size = (rows >= 0) & teachers.classes[owner], group.max(initial=0) + 1
        entries = np.ones(np.count_nonzero(won), dtype=np.int32), (group[rows[won]], shape[won])
        self._wins = csr_array(entries, shape=(size, len(stock.shapes)))
        self._group, self._is_trial = group, teachers.classes[wording.mentions.owner]
        self._trials = np.bincount(group[self._is_trial], minlength=size).astype(np.int32)

    def suggested(self) -> tuple[Ints, Ints]:
        """Mentions, with the shapes that are not rare in their group."""
        groups, shapes = pairs_of(self._wins)
        usual = self._wins.data >= LEAST_SHARE * self._trials[groups]
        return gather(relation(groups[usual], shapes[usual], self._wins.shape), self._group)

    def tally(self, mentions: Ints, shapes: Ints, is_win: Flags) -> Tally:
        groups, is_trial = self._group[mentions], self._is_trial[mentions]
        wins = holds_at(self._wins, groups, shapes) - (is_win & is_trial)
        return Tally(wins, self._trials[groups] - is_trial)


def contexts(stock: Stock, wording: Wording) -> dict[str, Ints]:
    """Several ways to group the mentions that are alike."""
    mentions = wording.mentions
    families, branches = stock.kinds(_FAMILY), stock.kinds(_branch_size(stock))
    is_doubtful = mentions.nested | mentions.in_ancestor | mentions.outranked
    completes = wording.completes(mentions.owner, mentions.mask)
    how = mixed(mentions.place, is_doubtful & ~completes, mentions.is_ancestor, completes)
    of_branch = mixed(how, branches[mentions.named])
    alone = np.arange(len(how), dtype=np.uint64)
    keys = {
        "frame": mixed(mentions.place, mentions.frame, mentions.outranked),
        "word before": mixed(of_branch, mentions.before),
        "word after": mixed(of_branch, mentions.after),
        "lead-in": np.where(mentions.in_text, mentions.lead_in, alone),
        "filler": mixed(how, mentions.named),
        "family": mixed(of_branch, families[mentions.owner]),
        "ontologies": mixed(how, stock.sources[mentions.owner], stock.sources[mentions.named]),
        "branch": mixed(of_branch, branches[mentions.owner]),
    }
    return {name: numbered(key) for name, key in keys.items()}


def are_misfits(stock: Stock, keys: Ints, is_own: Flags) -> Flags:
    """Whether the filler is of a kind that never has this shape: nothing is part of a quality."""
    (_, shape, filler), (_, used_shape, used) = stock.parts(keys), stock.parts(stock.own)
    is_misfit = np.zeros(len(keys), dtype=bool)
    for group in (stock.sources, stock.kinds(_branch_size(stock))):
        entries = np.ones(len(used), dtype=np.int32), (group[used], used_shape)
        uses = csr_array(entries, shape=(stock.size, len(stock.shapes)))
        trials = np.bincount(group[used], minlength=stock.size)[group[filler]]
        is_misfit |= (trials >= _TELLING_USES) & (holds_at(uses, group[filler], shape) == is_own)
    return is_misfit


def _branch_size(stock: Stock) -> int:
    return max(2 * _FAMILY, stock.size // 20)


class Cued(NamedTuple):
    """For each class and restriction, the cue of the class that speaks best for it."""

    key: Ints
    tally: Tally
    mask: Ints


def word_cues(stock: Stock, wording: Wording) -> tuple[csr_array, csr_array]:
    """Classes by words and pairs of words, as masks: all, and those that no parent has."""
    labels, owners, hashes, masks = wording.labels, [], [], []
    for starts, length in labels.runs(2):
        owners.append(labels.phrase_of[starts])
        hashes.append(labels.bag(starts, starts + length))
        masks.append((2**length - 1) << (starts - labels.starts[owners[-1]]))
    cues = numbered(np.concatenate(hashes))
    shape = stock.size, cues.max(initial=0) + 1
    words = csr_array((np.concatenate(masks), (np.concatenate(owners), cues)), shape=shape)
    has_word = words.astype(bool)
    return words, tidy(words.multiply(has_word > tidy(stock.is_a @ has_word)).tocsr())


def cued(stock: Stock, cues: csr_array, wanted: Flags, teachers: Teachers) -> Cued:
    owner, cue = pairs_of(cues)
    trials = np.bincount(cue[teachers.classes[owner]], minlength=cues.shape[1])
    keys = teachers.keys[teachers.classes[teachers.keys // stock.span]]
    rows, held_cue = gather(cues, keys // stock.span)
    pairs, wins = np.unique(stock.moved(keys[rows], held_cue), return_counts=True)
    usual = wins >= _LEAST_CUE_SHARE * trials[pairs // stock.span]
    pairs, wins = pairs[usual], wins[usual]

    cell = np.flatnonzero(wanted[owner])
    matched, places = joined(cue[cell], pairs // stock.span)
    cell = cell[matched]
    found = stock.moved(pairs[places], owner[cell])
    is_win, is_trial = find(keys, found) >= 0, teachers.classes[owner[cell]]
    others = Tally(wins[places] - is_win, trials[cue[cell]] - is_trial)
    won = np.flatnonzero(others.wins)
    best = won[best_of(found[won], others.weight[won])]
    return Cued(found[best], others.of(best), cues.data[cell[best]].astype(np.int64))
