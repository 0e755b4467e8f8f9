"""The restrictions that a class might have, each with the signs for it.

Every sign leaves out the class's own axioms, so that the classes whose axioms are known show
what the signs are worth.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontoloki.kb.relations import distinct, gather, pairs_of, relation, tidy
from ontoloki.proposals.arrays import (
    Flags,
    Floats,
    Ints,
    Tally,
    at,
    best_of,
    cells,
    find,
    joined,
    numbered,
    rows_of,
)
from ontoloki.proposals.judge import Judge, Signs
from ontoloki.proposals.mentions import EXACT, LABEL, LOOSE, Mentions, Wording
from ontoloki.proposals.stock import Stock
from ontoloki.text.phrases import mixed

_LEAST_SHARE = 0.15
"""Of like cases that have a restriction, for it to be considered at all."""
_FAMILY = 12
_TELLING_CUE = 0.45


@dataclass(frozen=True, kw_only=True, eq=False)
class Leads:
    """In the order of their keys."""

    key: Ints
    mention: Ints
    """The row in which the class names the filler, or -1."""
    mask: Ints
    """The words of the label that it accounts for."""
    is_stated: Flags
    is_shared: Flags
    """The rule of the class finds it in the subclasses."""
    is_implied: Flags
    """The class has it through a parent."""
    has: Floats
    """The log odds that such a class states it."""
    defines: Floats
    """The log odds that it is in the class's definition, if the class has one."""
    framed: Tally
    """Classes whose name differs only in the filler, and those that have this shape of it."""
    kindred: Tally
    """Classes nearby that name such a filler, and those that have this shape of it."""
    siblings: Tally
    worded: Tally
    """Classes with a word of this one's label, and those that have this very restriction."""
    word: Ints
    """The mask of that word."""


class _Cued(NamedTuple):
    key: Ints
    tally: Tally
    mask: Ints


class _Habit(NamedTuple):
    """For groups of mentions, how often the class has each shape with the filler it names."""

    group: Ints
    is_trial: Flags
    trials: Ints
    wins: csr_array

    def proposed(self) -> tuple[Ints, Ints]:
        """Mentions, with the shapes that are not rare in their group."""
        groups, shapes = pairs_of(self.wins)
        usual = self.wins.data >= _LEAST_SHARE * self.trials[groups]
        return gather(relation(groups[usual], shapes[usual], self.wins.shape), self.group)

    def tally(self, mentions: Ints, shapes: Ints, is_win: Flags) -> Tally:
        groups, is_trial = self.group[mentions], self.is_trial[mentions]
        wins = cells(self.wins, groups, shapes) - (is_win & is_trial)
        return Tally(wins, self.trials[groups] - is_trial)


def find_leads(stock: Stock, wording: Wording, wanted: Flags, judge: Judge) -> Leads:
    mentions = wording.mentions
    populations = {
        "all": (wanted, stock.own),
        "defined": (wanted & stock.is_defined, stock.defining),
    }
    habits = {}
    for context, group in _contexts(stock, mentions).items():
        for population, (members, keys) in populations.items():
            habits[context, population] = _habit(stock, mentions, group, members, keys)
    cued = _all_cued(stock, wording, wanted, populations)

    from_mentions = []
    for habit in habits.values():
        rows, shapes = habit.proposed()
        from_mentions.append(stock.key(mentions.owner[rows], shapes, mentions.named[rows]))
    child, parent = pairs_of(stock.is_a)
    rows, places = joined(parent, stock.defining // stock.span)
    handed = distinct(
        child[rows].astype(np.int64) * stock.span + stock.defining[places] % stock.span
    )
    # Every other defined class shows its differentiae as if they were plain superclasses, since
    # an undefined class may or may not have stated what would define it.
    shown = np.cumsum(stock.is_defined) % 2 == 0
    stated = stock.own[(find(stock.defining, stock.own) < 0) | shown[stock.own // stock.span]]
    sources = [*from_mentions, *(c.key for c in cued.values()), handed, stated, stock.shared]
    keys = distinct(np.concatenate(sources))
    owner, shape, filler = stock.parts(keys)
    # A microtubule is part of the microtubule cytoskeleton, so that is not part of a microtubule.
    is_circular = stock.is_below(filler, owner) | stock.holds(stock.key(filler, shape, owner))
    keys = keys[wanted[owner] & ~is_circular]
    owner, shape, filler = stock.parts(keys)

    is_own = {name: find(own, keys) >= 0 for name, (_, own) in populations.items()}
    mention = find(mentions.owner * stock.size + mentions.named, owner * stock.size + filler)
    named = np.flatnonzero(mention >= 0)
    signs: dict[str, Signs] = {"all": {}, "defined": {}}
    tallies: dict[tuple[str, str], Tally] = {}
    is_backed = find(handed, keys) >= 0
    signs["all"]["parent's differentia"] = is_backed.copy()
    for (context, population), habit in habits.items():
        found = habit.tally(mention[named], shape[named], is_own[population][named])
        tallies[context, population] = Tally(*(_spread(part, named, len(keys)) for part in found))
    for name, one in cued.items():
        places = find(one.key, keys)
        tallies[name] = Tally(*(at(part, places) for part in one.tally))
    for (context, population), found in tallies.items():
        signs[population][f"{context}, {population}"] = found.weight
        is_backed |= (found.wins > 0) & (found.wins >= _LEAST_SHARE * found.trials)

    mask, lacking = wording.overlap(owner, filler)
    spoken = at(mentions.mask, mention)
    word = at(cued["new word", "all"].mask, find(cued["new word", "all"].key, keys))
    mask = np.where(spoken > 0, spoken, mask)
    for name in (("new word", "all"), ("word", "defined"), ("new word", "defined")):
        is_telling = (spoken == 0) & (tallies[name].share > _TELLING_CUE)
        mask |= at(cued[name].mask, find(cued[name].key, keys)) * is_telling
    rows, parents = gather(stock.is_a, owner)
    implied = stock.holds(parents.astype(np.int64) * stock.span + keys[rows] % stock.span)
    is_implied = np.bincount(rows[implied], minlength=len(keys)) > 0
    signs["all"] |= _mention_signs(mentions, mention) | {
        "shares words": mask > 0,
        "words covered": np.bitwise_count(mask) / np.maximum(wording.labels.lengths[owner], 1),
        "filler's words lacking": np.minimum(lacking, 3),
        "filler in text": wording.share_in_text(owner, filler),
        "has text": wording.has_text[owner],
        "implied": is_implied,
    }
    has = judge.log_odds("has", owner, keys, signs["all"], is_backed & ~is_implied, is_own["all"])

    is_stated = find(stated, keys) >= 0
    is_shared = find(stock.shared, keys) >= 0
    is_given = is_stated | (is_shared & ~stock.is_defined[owner])
    given = np.bincount(owner[is_given], minlength=stock.size)[owner]
    defining = (
        signs["all"]
        | signs["defined"]
        | {
            "stated": is_given,
            "stated and named": is_given & (mask > 0),
            "stated and in text": is_given & (mention >= 0),
            "stated among others": is_given * np.log(np.maximum(given, 1)),
            "others stated": ~is_given & (given > 0),
        }
    )
    is_lead = is_backed | is_given
    is_case = is_lead & stock.is_defined[owner]
    leads = Leads(
        key=keys,
        mention=mention,
        mask=mask,
        is_stated=is_stated,
        is_shared=is_shared,
        is_implied=is_implied,
        has=np.where(is_backed, has, -np.inf),
        defines=judge.log_odds("defines", owner, keys, defining, is_case, is_own["defined"]),
        framed=tallies["frame", "all"],
        kindred=tallies["family", "all"],
        siblings=tallies["sibling", "all"],
        worded=tallies["new word", "all"],
        word=word,
    )
    return rows_of(leads, is_lead)


def _spread(values: Ints, rows: Ints, size: int) -> Ints:
    spread = np.zeros(size, dtype=np.int32)
    spread[rows] = values
    return spread


def _contexts(stock: Stock, mentions: Mentions) -> dict[str, Ints]:
    """Several ways to group the mentions that are alike."""
    families, branches = stock.kinds(_FAMILY), stock.kinds(max(2 * _FAMILY, stock.size // 20))
    is_doubtful = mentions.nested | mentions.in_ancestor | mentions.outranked
    how = mixed(mentions.place, is_doubtful, mentions.is_ancestor)
    of_branch = mixed(how, branches[mentions.named])
    alone = np.arange(len(how), dtype=np.uint64)
    keys = {
        "frame": mixed(mentions.place, mentions.frame, mentions.outranked),
        "word before": mixed(of_branch, mentions.before),
        "word after": mixed(of_branch, mentions.after),
        "lead-in": np.where(mentions.in_text, mentions.lead_in, alone),
        "filler": mixed(how, mentions.named),
        "family": mixed(of_branch, families[mentions.owner]),
        "branch": mixed(of_branch, branches[mentions.owner]),
    }
    return {name: numbered(key) for name, key in keys.items()}


def _habit(stock: Stock, mentions: Mentions, group: Ints, members: Flags, keys: Ints) -> _Habit:
    owner, shape, filler = stock.parts(keys)
    rows = find(mentions.owner * stock.size + mentions.named, owner * stock.size + filler)
    won = (rows >= 0) & members[owner]
    size, is_trial = group.max(initial=0) + 1, members[mentions.owner]
    ones = np.ones(np.count_nonzero(won), dtype=np.int32)
    wins = csr_array((ones, (group[rows[won]], shape[won])), shape=(size, len(stock.shapes)))
    return _Habit(group, is_trial, np.bincount(group[is_trial], minlength=size), wins)


def _mention_signs(mentions: Mentions, rows: Ints) -> Signs:
    in_label = mentions.place == LABEL
    signs = {
        "in label": in_label,
        "in synonym": mentions.in_synonym,
        "in text": mentions.in_text,
        "verbatim": mentions.verbatim,
        "verbatim in label": mentions.verbatim & in_label,
        "by synonym": mentions.name == EXACT,
        "by loose synonym": mentions.name == LOOSE,
        "nested": mentions.nested,
        "outranked": mentions.outranked,
        "in ancestor's name": mentions.in_ancestor,
        "an ancestor": mentions.is_ancestor,
    }
    return {name: at(sign, rows) for name, sign in signs.items()}


def _all_cued(
    stock: Stock, wording: Wording, wanted: Flags, populations: dict[str, tuple[Flags, Ints]]
) -> dict[tuple[str, str], _Cued]:
    """A *cue* is a word, a pair of words or a parent that goes with one whole restriction."""
    labels = wording.labels
    owners, hashes, masks = [], [], []
    for starts, length in labels.runs(2):
        owners.append(labels.phrase_of[starts])
        hashes.append(labels.bag(starts, starts + length))
        masks.append((2**length - 1) << (starts - labels.starts[owners[-1]]))
    cues = numbered(np.concatenate(hashes))
    shape = stock.size, cues.max(initial=0) + 1
    words = csr_array((np.concatenate(masks), (np.concatenate(owners), cues)), shape=shape)
    has_word = words.astype(bool)
    new_words = tidy(words.multiply(has_word > tidy(stock.is_a @ has_word)).tocsr())
    matrices = {
        ("word", "defined"): words,
        ("new word", "defined"): new_words,
        ("new word", "all"): new_words,
        ("sibling", "defined"): stock.is_a,
        ("sibling", "all"): stock.is_a,
    }
    return {
        name: _cued(stock, matrix, wanted, *populations[name[1]])
        for name, matrix in matrices.items()
    }


def _cued(stock: Stock, cues: csr_array, wanted: Flags, members: Flags, keys: Ints) -> _Cued:
    """For each class and restriction, the cue of the class that speaks best for it."""
    owner, cue = pairs_of(cues)
    trials = np.bincount(cue[members[owner]], minlength=cues.shape[1])
    keys = keys[members[keys // stock.span]]
    rows, held_cue = gather(cues, keys // stock.span)
    pairs = held_cue.astype(np.int64) * stock.span + keys[rows] % stock.span
    pairs, wins = np.unique(pairs, return_counts=True)
    usual = wins >= 2 * _LEAST_SHARE * trials[pairs // stock.span]
    pairs, wins = pairs[usual], wins[usual]

    cell = np.flatnonzero(wanted[owner])
    rows, places = joined(cue[cell], pairs // stock.span)
    cell = cell[rows]
    found = owner[cell].astype(np.int64) * stock.span + pairs[places] % stock.span
    others = Tally(
        wins[places] - (find(keys, found) >= 0), trials[cue[cell]] - members[owner[cell]]
    )
    best = np.flatnonzero(others.wins)
    best = best[best_of(found[best], others.weight[best])]
    masks = cues.data[cell[best]].astype(np.int64)
    return _Cued(found[best], Tally(others.wins[best], others.trials[best]), masks)
