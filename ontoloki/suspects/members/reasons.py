"""Why a membership is doubted or proposed, in counts that a curator can check."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.memo import Memo
from ontoloki.base.names import Names
from ontoloki.base.wording import counted
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import EVERYTHING, Named, Not, Range, Some, Value, conjuncts
from ontoloki.kb.relations import Numbers, gather, holds_at, pairs_of
from ontoloki.negatives.context import NOWHERE
from ontoloki.prediction.traits import Beside, Span, Trait, Word
from ontoloki.report.words import plain_words
from ontoloki.suspects.members.scene import APART, Flags, Scene, best_of_each

MOST_CONDITIONS = 3
"""A longer rule settles nothing for a reader."""
TELLING = 0.4
"""The share of a trait's holders that must be members for it to be cited."""
LEAST_FOR_A_WORD = 5
"""A word that fewer members have, such as a first name, may well be a coincidence."""
USUAL = 0.6
"""The share of members that must have a fact for its absence to be cited."""


class Reasons(NamedTuple):
    why: tuple[str, ...]
    conditions: tuple[str, ...]
    """In Manchester syntax: the facts that a doubted member lacks, or that a missing one has."""


class _Count(NamedTuple):
    """A trait or a class, and the other instances that have it: inside the class, and in all."""

    subject: int
    inside: int
    holders: int


_Counts = list[_Count | None]
"""For each of some pairs, the most telling count of one kind."""


class Explainer:
    """Finds the most telling reason of each kind, for many pairs at once."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._names, self._reference = scene, scene.kb.names, scene.reference
        # Not bound methods: a cycle would keep every batch in memory until the run ends.
        known = self._reference.traits, self._names
        self._said = Memo(partial(_in_words, *known))
        self._written = Memo(partial(_in_manchester, *known))
        self._is_fact = np.array(list(map(_is_citable, self._reference.traits)), dtype=bool)
        words = [type(each) is Word and each.text[0] != "-" for each in self._reference.traits]
        self._is_word = np.array(words, dtype=bool)

    def of_doubts(
        self, pairs: NDArray[np.intp], stated: Numbers, clashing: Numbers, better: NDArray[np.intp]
    ) -> Iterator[Reasons]:
        scene, iris = self._scene, self._scene.kb.taxonomy.iris
        classes, own = scene.chances.class_[pairs], self._is_counted(pairs)
        sizes = (scene.sizes[classes] - own).tolist()
        shared = (self._reference.shared(classes, clashing.clip(min=0)) - own).tolist()
        pair, trait, inside, holders, lift = self._traits(pairs)
        is_against = self._is_fact[trait] & (lift < APART / 2)
        against = _best(len(pairs), is_against, -lift, pair, trait, inside, holders)
        lacked, near = self._lacked(pairs), self._neighbours(pairs)
        for_rivals = self.of_omissions(better[better != NOWHERE], "it")
        for at, (judged, size) in enumerate(zip(classes.tolist(), sizes, strict=True)):
            it, why = "this class" if judged == stated[at] else self._names.label(iris[judged]), []
            if clashing[at] != NOWHERE:
                also, like = self._names.describe(iris[clashing[at]]), _are(shared[at], size)
                why.append(f"is also in {also}, as {like} of {it}")
            if usual := lacked[at]:
                unlike = _share(usual.inside, size, "other member")
                why.append(f"{self._said[usual.subject, True]}, unlike {unlike} of {it}")
            if odd := against[at]:
                why.append(_like_that(self._said[odd.subject, False], odd, it))
            if 2 * near[at].inside < near[at].holders or not why:
                why.append(_nearest(near[at], it))
            if better[at] != NOWHERE:
                rival = self._names.describe(iris[scene.chances.class_[better[at]]])
                why.append(f"fits {rival}: {next(for_rivals).why[0]}")
            yield Reasons(tuple(why), self._written[usual.subject] if usual else ())

    def of_omissions(self, pairs: NDArray[np.intp], it: str = "this class") -> Iterator[Reasons]:
        pair, trait, inside, holders, lift = self._traits(pairs)
        rate, cells = inside / (holders + 2), (pair, trait, inside, holders)
        is_for, is_word = rate > TELLING, self._is_word[trait]
        facts = _best(len(pairs), is_for & self._is_fact[trait] & (lift > 1.1), rate, *cells)
        words = _best(
            len(pairs), is_for & is_word & (lift > 2) & (inside >= LEAST_FOR_A_WORD), rate, *cells
        )
        found = zip(facts, words, self._company(pairs), self._neighbours(pairs), strict=True)
        for fact, word, company, near in found:
            cited = sorted(filter(None, (fact, word)), key=lambda c: -c.inside / (c.holders + 2))
            why = [_like_that(self._said[count.subject, False], count, it) for count in cited]
            if company:
                also = self._names.describe(self._scene.kb.taxonomy.iris[company.subject])
                why.append(_like_that(f"is in {also}", company, it))
            if 2 * near.inside > near.holders or not why:
                why.append(_nearest(near, it))
            yield Reasons(tuple(why), self._written[fact.subject] if fact else ())

    def _is_counted(self, pairs: NDArray[np.intp]) -> Flags:
        return self._scene.batch.own[self._scene.chances.instance[pairs]] >= 0

    def _traits(self, pairs: NDArray[np.intp]) -> tuple[NDArray, ...]:
        """Each pair's traits, with their other holders inside and in all, and their lift."""
        chances = self._scene.chances.where(pairs)
        pair, trait = gather(self._scene.batch.matrix, chances.instance)
        own = self._is_counted(pairs)[pair]
        inside = self._reference.holding(chances.class_[pair], trait)
        inside, holders = inside - (own & chances.is_member[pair]), self._reference.holders[trait]
        lift = (inside + 0.5) / ((holders - own) * chances.prior[pair] + 0.5)
        return pair, trait, inside, holders - own, lift

    def _lacked(self, pairs: NDArray[np.intp]) -> _Counts:
        """The fact that most members have, and far fewer of the others, and that each lacks."""
        scene, facts = self._scene, np.flatnonzero(self._is_fact)
        classes, places = np.unique(scene.chances.class_[pairs], return_inverse=True)
        counts = self._reference.members[classes] @ self._reference.matrix[:, facts].astype(
            np.int32
        )
        place, column = pairs_of(counts)
        trait, inside, sizes = facts[column], counts.data, scene.sizes[classes[place]]
        holders = self._reference.holders[trait]
        elsewhere = (holders - inside) / (self._reference.matrix.shape[0] - sizes + 1)
        merits = inside / sizes - elsewhere
        usual = np.flatnonzero((inside >= USUAL * (sizes - 1)) & (inside > 2) & (merits > 0.3))
        by_class = csr_array((usual >= 0, (place[usual], usual)), (len(classes), len(place) + 1))
        pair, cell = gather(by_class, places)
        lacks = ~holds_at(scene.batch.matrix, scene.chances.instance[pairs][pair], trait[cell])
        return _best(
            len(pairs), lacks, merits[cell], pair, trait[cell], inside[cell], holders[cell]
        )

    def _company(self, pairs: NDArray[np.intp]) -> _Counts:
        """The instance's class whose other members are most often in the missing one."""
        scene = self._scene
        pair, other = gather(scene.specific, scene.chances.instance[pairs])
        target = scene.chances.class_[pairs][pair]
        inside, holders = (
            scene.reference.shared(target, other),
            scene.sizes[other] - self._is_counted(pairs)[pair],
        )
        rate = inside / (holders + 2)
        is_telling = (rate > 0.7) & (rate > 2 * scene.chances.prior[pairs][pair])
        is_telling &= ~scene.is_below(target, other)
        return _best(len(pairs), is_telling, rate, pair, other, inside, holders)

    def _neighbours(self, pairs: NDArray[np.intp]) -> list[_Count]:
        """How many of the nearest are members, and how many there are."""
        chances = self._scene.chances.where(pairs)
        rows, similarity = (each[chances.instance] for each in self._scene.batch.neighbours)
        pair, place = similarity.nonzero()
        owners, stated = gather(self._reference.asserted, rows[pair, place])
        is_inside = self._scene.is_below(stated, chances.class_[pair[owners]])
        members = pair[np.bincount(owners[is_inside], minlength=len(pair)) > 0]
        inside, found = (
            np.bincount(each, minlength=len(pairs)).tolist() for each in (members, pair)
        )
        return [_Count(NOWHERE, *counts) for counts in zip(inside, found, strict=True)]


def _in_words(traits: Sequence[Trait], names: Names, cited: tuple[int, bool]) -> str:
    (column, is_lacked), label = cited, names.label
    match trait := traits[column]:
        case Word(text):
            return f"has “{text}” in its name or text"
        case Span(property, text=text):
            return f"{'does not have' if is_lacked else 'has'} {label(property)} {text}"
    assert not isinstance(trait, Word | Span | Beside)
    parts = (plain_words(part, names) for part in ([Not(trait)] if is_lacked else conjuncts(trait)))
    return " and ".join(
        "".join(label(w.iri) if isinstance(w, Named) else w for w in words) for words in parts
    )


def _in_manchester(traits: Sequence[Trait], names: Names, column: int) -> tuple[str, ...]:
    if isinstance(trait := traits[column], Word | Span | Beside):
        return ()
    return tuple(map(ManchesterWriter(names).text, conjuncts(trait)))


def _is_citable(trait: Trait) -> bool:
    """Whether it is a fact, or a few. How many facts there are, or what is absent, is no reason."""
    kind = type(trait)
    if isinstance(trait, Word | Span | Beside) or kind is Value:
        return kind is Span or kind is Value
    parts = conjuncts(trait)
    return len(parts) <= MOST_CONDITIONS and all(
        isinstance(part, Value | Range)
        or (isinstance(part, Some) and (part.at_least == 1 or part.filler != EVERYTHING))
        for part in parts
    )


def _best(
    count: int, is_eligible: Flags, merits: NDArray, pair: NDArray, *cells: NDArray
) -> _Counts:
    eligible = np.flatnonzero(is_eligible)
    first = eligible[best_of_each(pair[eligible], merits[eligible])]
    found: _Counts = [None] * count
    for at, *counts in np.array([each[first] for each in (pair, *cells)]).T.tolist():
        found[at] = _Count(*counts)
    return found


def _share(some: int, total: int, noun: str) -> str:
    if total == 1:
        return f"the one {noun}" if some else f"no {noun}"
    return f"{'all' if some == total else f'{some:,}' if some else 'none'} of the {total:,} {noun}s"


def _are(some: int, total: int) -> str:
    return f"{'is' if some < 2 else 'are'} {_share(some, total, 'other member')}"


def _like_that(said: str, count: _Count, it: str) -> str:
    verb = "is" if count.inside < 2 else "are"
    return f"{said}; {_share(count.inside, count.holders, 'other')} like that {verb} in {it}"


def _nearest(count: _Count, it: str) -> str:
    among = counted(count.inside, "member") if count.inside else "no member"
    return f"has {among} of {it} among its {counted(count.holders, 'nearest instance')}"
