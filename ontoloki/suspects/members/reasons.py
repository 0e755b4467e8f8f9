"""Why a membership is doubted or proposed, in counts that a curator can check."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from ontoloki.base.memo import Memo
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import Expression, Named, Not, count_conditions
from ontoloki.kb.relations import gather, holds_at, pairs_of, tidy
from ontoloki.prediction.traits import Span, Trait, Word
from ontoloki.report.words import plain_words
from ontoloki.suspects.members.doubts import APART
from ontoloki.suspects.members.scene import Scene, best_of_each

MOST_CONDITIONS = 3
"""A longer rule settles nothing for a reader."""


class Reasons(NamedTuple):
    why: tuple[str, ...]
    conditions: tuple[str, ...]
    """The facts cited, in Manchester syntax."""


class _Cited(NamedTuple):
    """A column for each pair, or -1; and how many other instances have it, inside and in all."""

    column: list[int]
    inside: list[int]
    holders: list[int]


class Explainer:
    """Counts for some pairs at once. Columns are the traits, and then the stated classes."""

    def __init__(self, scene: Scene, pairs: NDArray[np.intp]) -> None:
        self._scene, self._names, reference = scene, scene.kb.names, scene.reference
        self._instances, self._classes = scene.chances.instance[pairs], scene.chances.class_[pairs]
        self._is_member, batch = scene.chances.is_member[pairs], scene.batch
        self._is_counted = batch.own[self._instances] >= 0
        self._sizes = scene.sizes[self._classes] - (self._is_counted & self._is_member)
        known = hstack([reference.matrix, reference.asserted], format="csr", dtype=np.int32)
        self._own = tidy(hstack([batch.matrix, batch.asserted], format="csr")[self._instances])
        self._holders = np.bincount(known.indices, minlength=known.shape[1])
        classes, self._places = np.unique(self._classes, return_inverse=True)
        self._inside: csr_array = tidy(reference.members[classes] @ known)
        self._said, self._written = Memo(self._in_words), Memo(self._in_manchester)

    def reasons(self) -> Iterator[Reasons]:
        rows = zip(self._classes.tolist(), self._sizes.tolist(), *self._neighbours(), strict=True)
        cited = self._cite()
        for at, (target, size, members, neighbours) in enumerate(rows):
            name = self._names.label(self._scene.kb.taxonomy.iris[target])
            found = {kind: [part[at] for part in each] for kind, each in cited.items()}
            found = {kind: counts for kind, counts in found.items() if counts[0] >= 0}
            why = [self._sentence(kind, *counts, size, name) for kind, counts in found.items()]
            if neighbours > 1 and (2 * members < neighbours) == self._is_member[at]:
                among = f"{members or 'no'} member{'s' * (members != 1)}"
                why.append(f"has {among} of {name} among its {neighbours} nearest instances")
            conditions = (self._written[found[kind][0], kind == "against"] for kind in found)
            yield Reasons(tuple(why), tuple(filter(None, conditions)))

    def _sentence(
        self, kind: str, column: int, inside: int, holders: int, size: int, name: str
    ) -> str:
        said = self._said[column, kind == "lacked"]
        if kind == "lacked":
            return f"{said}, unlike {_share(inside, size, 'other member')} of {name}"
        if kind == "clash":
            return f"{said}, like {_share(inside, size, 'other member')} of {name}"
        verb = "is" if inside == 1 or holders == 1 else "are"
        return f"{said}; {_share(inside, holders, 'other')} like that {verb} in {name}"

    def _cite(self) -> dict[str, _Cited]:
        scene, traits = self._scene, len(self._scene.reference.traits)
        pair, column = pairs_of(self._own)
        is_member, counted = self._is_member[pair], self._is_counted[pair]
        inside = holds_at(self._inside, self._places[pair], column) - (counted & is_member)
        holders, is_class = self._holders[column] - counted, column >= traits
        other, target = (column - traits).clip(min=0), self._classes[pair]
        is_other = is_class & ~scene.is_below(other, target) & ~scene.is_below(target, other)
        prior = (self._sizes[pair] + 0.5) / scene.reference.matrix.shape[0]
        lift, rate = (inside + 0.5) / (holders * prior + 0.5), inside / (holders + 2)
        is_for, is_against = ~is_member & (rate > 0.4), is_member & (lift < APART)
        is_fact, is_word = self._is_fact[column], self._is_word[column]

        def best(is_eligible: NDArray[np.bool_], merits: NDArray) -> _Cited:
            cells = (each[is_eligible] for each in (pair, merits, column, inside, holders))
            return self._best(*cells)

        return {
            "clash": best(is_against & is_other, -lift),
            "lacked": self._lacked(),
            "against": best(is_against & is_fact, -lift),
            "fact": best(is_for & is_fact & (lift > 1.1), rate),
            "word": best(is_for & is_word & (lift > 2), rate),
            "company": best(is_for & is_other & (lift > 2) & (rate > 0.7), rate),
        }

    def _lacked(self) -> _Cited:
        """The fact that most members have, beyond what any instance does, and the doubted lacks."""
        counts, total = self._inside, self._scene.reference.matrix.shape[0]
        place, column = pairs_of(counts)
        sizes = self._scene.sizes[np.unique(self._classes)][place]
        is_usual = self._is_fact[column] & (2 * counts.data >= sizes) & (counts.data > 2)
        usual = csr_array(
            (counts.data * is_usual, counts.indices, counts.indptr), counts.shape, copy=True
        )
        usual.eliminate_zeros()
        pair, column = gather(usual, self._places)
        inside, holders = holds_at(usual, self._places[pair], column), self._holders[column]
        merits = inside / (self._sizes[pair] + 1) - holders / total / 2
        kept = self._is_member[pair] & ~holds_at(self._own, pair, column)
        kept &= inside * total > 1.1 * holders * self._sizes[pair]
        return self._best(*(each[kept] for each in (pair, merits, column, inside, holders)))

    def _best(self, pair: NDArray, merits: NDArray, *counts: NDArray) -> _Cited:
        first, cited = best_of_each(pair, merits), np.full((3, len(self._classes)), -1)
        cited[:, pair[first]] = [each[first] for each in counts]
        return _Cited(*cited.tolist())

    def _neighbours(self) -> tuple[list[int], list[int]]:
        rows, similarity = (each[self._instances] for each in self._scene.batch.neighbours)
        classes = np.repeat(self._classes, rows.shape[1])
        is_member = holds_at(self._scene.reference.members, classes, rows.ravel())
        is_near = similarity > 0
        return (is_member.reshape(rows.shape) & is_near).sum(1).tolist(), is_near.sum(1).tolist()

    @cached_property
    def _is_word(self) -> NDArray[np.bool_]:
        return np.append(self._scene.reference.is_word, np.zeros(len(self._scene.sizes), bool))

    @cached_property
    def _is_fact(self) -> NDArray[np.bool_]:
        flags = [_is_short_fact(trait) for trait in self._scene.reference.traits]
        return np.array(flags + [False] * len(self._scene.sizes), dtype=bool)

    def _in_words(self, cited: tuple[int, bool]) -> str:
        (column, is_lacked), traits = cited, self._scene.reference.traits
        if column >= len(traits):
            iri = self._scene.kb.taxonomy.iris[column - len(traits)]
            return f"is also in {self._names.label(iri)}"
        match trait := traits[column]:
            case Word(text) if text.startswith("-"):
                return f"has a name that ends in “{text}”"
            case Word(text):
                return f"has “{text}” in its name or text"
            case Span(property, text=text):
                verb = "does not have" if is_lacked else "has"
                return f"{verb} {self._names.label(property)} {text}"
        words = plain_words(Not(trait) if is_lacked else trait, self._names)
        return "".join(self._names.label(w.iri) if isinstance(w, Named) else w for w in words)

    def _in_manchester(self, cited: tuple[int, bool]) -> str:
        (column, is_negated), traits = cited, self._scene.reference.traits
        if column >= len(traits) or isinstance(trait := traits[column], Word | Span):
            return ""
        condition: Expression = Not(trait) if is_negated else trait
        return self._writer.text(condition)

    @cached_property
    def _writer(self) -> ManchesterWriter:
        return ManchesterWriter(self._names)


def _is_short_fact(trait: Trait) -> bool:
    if isinstance(trait, Word | Span):
        return isinstance(trait, Span)
    return count_conditions(trait) <= MOST_CONDITIONS


def _share(some: int, total: int, noun: str) -> str:
    if total == 1:
        return f"the one {noun}" if some else f"no {noun}"
    return f"{'all' if some == total else f'{some:,}' if some else 'none'} of the {total:,} {noun}s"
