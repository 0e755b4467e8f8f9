"""The restrictions that a class might have, each with the signs for it.

Every sign leaves out the class's own axioms, so that the classes whose axioms are known show
what the signs are worth.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ontoloki.kb.relations import Flags, distinct, gather, pairs_of
from ontoloki.prediction.logistic import Floats
from ontoloki.proposals.arrays import Ints, Tally, at, find, joined, rows_of
from ontoloki.proposals.habits import (
    LEAST_SHARE,
    Habit,
    Teachers,
    are_misfits,
    contexts,
    cued,
    word_cues,
)
from ontoloki.proposals.judge import Judge, Signs
from ontoloki.proposals.mentions import ANALOGY, EXACT, LABEL, LOOSE, Mentions
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording

_TELLING_CUE = 0.45
_ALL, _DEFINED = "all", "defined"
_Name = tuple[str, str]
"""What makes cases alike, and which of those two they are drawn from."""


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


class _Evidence:
    """Tallies over all classes' restrictions, and over the differentiae of defined ones."""

    def __init__(self, stock: Stock, wording: Wording, wanted: Flags) -> None:
        self._stock, self._wording = stock, wording
        self.teachers = {
            _ALL: Teachers(wanted, stock.own),
            _DEFINED: Teachers(wanted & stock.is_defined, stock.defining),
        }
        self._habits = {
            (context, among): Habit(stock, wording, group, teachers)
            for context, group in contexts(stock, wording).items()
            for among, teachers in self.teachers.items()
        }
        words, new_words = word_cues(stock, wording)
        cues = {("word", _DEFINED): words}
        for among in self.teachers:
            cues |= {("new word", among): new_words, ("sibling", among): stock.is_a}
        self._cued = {
            name: cued(stock, matrix, wanted, self.teachers[name[1]])
            for name, matrix in cues.items()
        }

    def suggested(self) -> Iterator[Ints]:
        mentions = self._wording.mentions
        for habit in self._habits.values():
            rows, shapes = habit.suggested()
            yield self._stock.key(mentions.owner[rows], shapes, mentions.named[rows])
        yield from (one.key for one in self._cued.values())

    def tallies(
        self, keys: Ints, mention: Ints, is_win: dict[str, Flags]
    ) -> tuple[dict[_Name, Tally], dict[_Name, Ints]]:
        """Each kind of tally for these keys, and the mask of the word behind each cue."""
        named, tallies, masks = np.flatnonzero(mention >= 0), {}, {}
        rows, shapes = mention[named], self._stock.parts(keys[named])[1]
        places = np.where(mention >= 0, np.cumsum(mention >= 0) - 1, -1)
        for name, habit in self._habits.items():
            tallies[name] = habit.tally(rows, shapes, is_win[name[1]][named]).of(places)
        for name, one in self._cued.items():
            places = find(one.key, keys)
            tallies[name], masks[name] = one.tally.of(places), at(one.mask, places)
        return tallies, masks


def find_leads(stock: Stock, wording: Wording, wanted: Flags, judge: Judge) -> Leads:
    evidence, handed, stated = _Evidence(stock, wording, wanted), _handed(stock), _stated(stock)
    keys = _sensible(stock, wanted, [*evidence.suggested(), handed, stated, stock.shared])
    owner, _, filler = stock.parts(keys)
    is_win = {among: find(own, keys) >= 0 for among, (_, own) in evidence.teachers.items()}
    mention = wording.find(owner, filler)
    tallies, cue_masks = evidence.tallies(keys, mention, is_win)

    is_handed = find(handed, keys) >= 0
    is_backed, weights = is_handed.copy(), {among: Signs() for among in is_win}
    for (context, among), found in tallies.items():
        weights[among][f"{context}, {among}"] = found.weight
        is_backed |= (found.wins > 0) & (found.wins >= LEAST_SHARE * found.trials)
    is_backed &= ~are_misfits(stock, keys, is_win[_ALL])
    mask, lacking = _masks(stock, wording, keys, mention, tallies, cue_masks)

    is_implied, novel = _is_implied(stock, keys), wording.novel[owner]
    signs = weights[_ALL] | _mention_signs(wording.mentions, mention)
    signs |= {
        "shares words": mask > 0,
        "words covered": wording.share(owner, mask),
        "completes the name": wording.completes(owner, mask),
        "has a new word": mask & novel > 0,
        "has all new words": (novel > 0) & (novel & ~mask == 0),
        "filler's words lacking": np.minimum(lacking, 3),
        "filler has no name": wording.whole[filler] == 0,
        "filler of the same ontology": stock.sources[filler] == stock.sources[owner],
        "filler in text": wording.share_in_text(owner, filler),
        "has text": wording.text_lengths[owner] > 0,
    }
    has = judge.log_odds("has", owner, keys, signs, is_backed & ~is_implied, is_win[_ALL])

    is_stated, is_shared = find(stated, keys) >= 0, find(stock.shared, keys) >= 0
    is_given = is_stated | (is_shared & ~stock.is_defined[owner])
    given = np.bincount(owner[is_given], minlength=stock.size)[owner]
    signs |= weights[_DEFINED] | {
        "parent's differentia": is_handed,
        "implied": is_implied,
        "stated": is_given,
        "stated and named": is_given & (mask > 0),
        "stated and mentioned": is_given & (mention >= 0),
        "stated with no name": is_given & signs["filler has no name"],
        "stated among others": is_given * np.log(np.maximum(given, 1)),
        "others stated": ~is_given & (given > 0),
    }
    is_case = (is_backed | is_given) & stock.is_defined[owner]
    leads = Leads(
        key=keys,
        mention=mention,
        mask=mask,
        is_stated=is_stated,
        is_shared=is_shared,
        is_implied=is_implied,
        has=np.where(is_backed, has, -np.inf),
        defines=judge.log_odds("defines", owner, keys, signs, is_case, is_win[_DEFINED]),
        framed=tallies["frame", _ALL],
        kindred=tallies["family", _ALL],
        siblings=tallies["sibling", _ALL],
        worded=tallies["new word", _ALL],
        word=cue_masks["new word", _ALL],
    )
    return rows_of(leads, is_backed | is_given)


def _masks(
    stock: Stock,
    wording: Wording,
    keys: Ints,
    mention: Ints,
    tallies: dict[_Name, Tally],
    cue_masks: dict[_Name, Ints],
) -> tuple[Ints, Ints]:
    """The words of the label that each accounts for, and how many of its filler's are not there."""
    owner, shape, filler = stock.parts(keys)
    whole, (mask, lacking) = wording.whole[owner], wording.overlap(owner, filler)
    # Whatever has all of a name is named after its class, and tells nothing of what it means.
    mask *= (mask != whole) & (lacking <= np.bitwise_count(mask) + 1)
    # A word may go with a restriction and not mean it, as "potential" goes with a unit of volts.
    can_define = np.isin(shape, stock.parts(stock.defining)[1])
    for name, cue_mask in cue_masks.items():
        if name[0] != "sibling":
            mask |= cue_mask * (
                can_define & (cue_mask != whole) & (tallies[name].share > _TELLING_CUE)
            )
    spoken = at(wording.mentions.mask, mention)
    return np.where(spoken > 0, spoken, mask), lacking


def _handed(stock: Stock) -> Ints:
    """The differentiae of each class's parents."""
    child, parent = pairs_of(stock.is_a)
    rows, places = joined(parent, stock.defining // stock.span)
    return distinct(stock.moved(stock.defining[places], child[rows]))


def _stated(stock: Stock) -> Ints:
    """An undefined class may or may not state what would define it. So that there are cases of
    both, every other defined class shows its differentiae as if they were plain superclasses."""
    is_shown = np.cumsum(stock.is_defined) % 2 == 0
    return stock.own[(find(stock.defining, stock.own) < 0) | is_shown[stock.own // stock.span]]


def _sensible(stock: Stock, wanted: Flags, sources: list[Ints]) -> Ints:
    """A microtubule is part of the microtubule cytoskeleton, so that is not part of one."""
    keys = distinct(np.concatenate(sources))
    keys = keys[wanted[keys // stock.span]]
    owner, shape, filler = stock.parts(keys)
    return keys[~(stock.is_below(filler, owner) | stock.holds(stock.key(filler, shape, owner)))]


def _is_implied(stock: Stock, keys: Ints) -> Flags:
    rows, parents = gather(stock.is_a, keys // stock.span)
    return np.bincount(rows[stock.holds(stock.moved(keys[rows], parents))], minlength=len(keys)) > 0


def _mention_signs(mentions: Mentions, rows: Ints) -> Signs:
    in_label = mentions.place == LABEL
    signs = {
        "in label": in_label,
        "by analogy": mentions.place == ANALOGY,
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
