"""Why a link is doubted or missed, in plain words that read on from the term's name."""

import textwrap
from collections.abc import Iterator
from functools import cache

import numpy as np

from ontoloki.base.wording import counted
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import Named, Some
from ontoloki.kb.taxonomy import row_of
from ontoloki.suspects.links.analogies import Analogies, Source, Tally
from ontoloki.suspects.links.doubts import Doubts
from ontoloki.suspects.links.plausibility import Plausibility
from ontoloki.suspects.links.terms import Terms
from ontoloki.suspects.links.traits import IN_BRANCH, Kind
from ontoloki.suspects.links.wording import is_telling

_QUOTE_LENGTH = 110
_WORDS_SHOWN = 3
_FEW, _COMMON = 30, 0.02
"""A word of a definition is not worth quoting if over so many terms, and this share, have it."""
_PLACES = {
    "name": (Kind.NAME, Kind.LAST_WORD),
    "definition": (Kind.OPENING, Kind.DEFINITION),
}


def why_missing(
    terms: Terms, analogies: dict[Source, Analogies], matches: list[int], called: str = "it"
) -> tuple[str, ...]:
    """A reason from each source that has a match, the weightiest first. `called` is the parent."""
    sources = [source for source in Source if matches[source] >= 0]
    sources.sort(key=lambda source: -analogies[source].log_odds[matches[source]])
    if len(sources) > 1 and Source.SYNONYM in sources:
        sources.remove(Source.SYNONYM)
    return tuple(
        _swapped(terms, analogies[source], matches[source])
        if source is Source.SWAP
        else _mentioned(terms, source, analogies[source], matches[source], called)
        for source in sources
    )


def _swapped(terms: Terms, found: Analogies, row: int) -> str:
    child, parent, _, start, end = (int(column[row]) for column in found.matches)
    tail = int(terms.names.lengths[child]) - end
    before, old, after = terms.names.split(child, start, end)
    new_end = int(terms.names.lengths[parent]) - tail
    new = terms.names.split(parent, start, new_end)[1] if new_end > start else ""
    if new:
        change = f"has “{old}” where {terms.quoted(parent)} has “{new}”"
    else:
        change = f"has the name {terms.quoted(parent)} plus “{old}”"
    if new or found.by_core.linked[row] > found.by_core.unlinked[row]:
        return change + _precedent(terms, found, found.by_core, row, "pairs with this difference")
    pairs = f"pairs of the form “{before}…{after}”"
    return change + _precedent(terms, found, found.by_frame, row, pairs)


def _mentioned(terms: Terms, source: Source, found: Analogies, row: int, called: str) -> str:
    _, parent, phrase, start, end = (int(column[row]) for column in found.matches)
    before, name, after = found.texts.split(phrase, start, end)
    alias = "" if found.is_label[row] else f", a synonym of {terms.quoted(parent)}"
    if source is Source.DEFINITION:
        opening = textwrap.shorten(before + name + after, _QUOTE_LENGTH, placeholder=" …")
        said = f"is defined as “{opening}”" + (alias and f"; “{name}” is{alias[1:]}")
        others = f"terms whose definition opens with “{name}”"
    else:
        is_last = end == found.texts.lengths[phrase]
        verb = "ends in" if is_last else "contains" if start else "begins with"
        holder = "a name" if source is Source.NAME else f"a synonym, “{before}{name}{after}”,"
        said, others = f"has {holder} that {verb} “{name}”{alias}", "terms so named"
    linked, unlinked = int(found.by_core.linked[row]), int(found.by_core.unlinked[row])
    if linked > unlinked:
        return f"{said}; {_so_many(linked, unlinked, others, f'under {called}')}"
    return said


def _precedent(terms: Terms, found: Analogies, tally: Tally, row: int, others: str) -> str:
    linked, unlinked = int(tally.linked[row]), int(tally.unlinked[row])
    if not linked:
        return ""
    child, parent = (terms.described(side[tally.example[row]]) for side in found.matches[:2])
    return (
        f"; {_so_many(linked, unlinked, others, 'linked')}: for example, {child} is under {parent}"
    )


def _so_many(linked: int, unlinked: int, others: str, state: str) -> str:
    if unlinked:
        verb = "is" if linked == 1 else "are"
        return f"{linked:,} of the {linked + unlinked:,} other {others} {verb} {state}"
    if linked == 1:
        return f"the only other {others.replace('s ', ' ', 1)} is {state}"
    return f"{'both' if linked == 2 else f'all {linked:,}'} other {others} are {state}"


def why_doubtful(
    terms: Terms, model: Plausibility, doubts: Doubts
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """For each doubt in turn: the reasons, and its siblings' restriction if it has another."""
    traits = model.traits
    found = traits.find(doubts.children, doubts.parents, doubts.parents)
    weights = model.weights[found.traits, found.circles].round(4)
    is_rare = traits.holders[found.traits] < max(_FEW, _COMMON * len(terms))
    is_rare |= ~np.isin(traits.kind_of[found.traits], _PLACES["definition"])
    order = np.flatnonzero((found.circles > IN_BRANCH) & (weights < 0) & is_rare)
    order = order[np.lexsort((weights[order], found.pairs[order]))]
    bounds = found.pairs[order].searchsorted(np.arange(len(doubts.children) + 1))
    siblings = _Siblings(terms)
    for row, (child, parent, _, better, alike, is_clash) in enumerate(zip(*doubts, strict=True)):
        absent = found.traits[order[bounds[row] : bounds[row + 1]]]
        items = zip(traits.kind_of[absent].tolist(), traits.item_of[absent].tolist(), strict=True)
        why, broken = siblings.contrast(child, parent)
        why += _differences(terms, list(items), child, parent)
        if is_clash:
            why.insert(0, "is unsatisfiable, and this is the parent that it fits least")
        if not why:
            why.append(f"has little in common with {terms.quoted(parent)} or the terms under it")
        if better >= 0 and alike >= 0:
            why.append(
                f"is much like {terms.described(alike)}, which is under {terms.quoted(better)}"
            )
        yield tuple(why), broken


class _Siblings:
    """Finds where most children of a parent have one filler, and a doubted child has another."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self._children = terms, terms.kb.taxonomy.is_a.T.tocsr()
        self._usual = cache(self._commonest)

    def contrast(self, child: int, parent: int) -> tuple[list[str], tuple[str, ...]]:
        stated = self._terms.restrictions
        own = np.arange(stated.starts[child], stated.starts[child + 1])
        if not len(own) or not (usual := self._usual(parent)):
            return [], ()
        row, count, others = usual
        own = own[stated.properties[own] == stated.properties[row]]
        if not len(own) or self._terms.is_under(stated.fillers[own], stated.fillers[[row]]).any():
            return [], ()
        theirs, name = self._written(row), self._terms.quoted(parent)
        share = f"all {count:,}" if count == others else f"{count:,} of the {others:,}"
        why = (
            f"has “{self._written(own[0])}”, where {share} other children of {name} have “{theirs}”"
        )
        return [why], (theirs,)

    def _commonest(self, parent: int) -> tuple[int, int, int] | None:
        stated, children = self._terms.restrictions, row_of(self._children, parent)
        _, rows = stated.of(children)
        keys = stated.properties[rows].astype(np.int64) * len(self._terms) + stated.fillers[rows]
        _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
        if counts.max(initial=0) < max(3, len(children) / 2):
            return None
        most = int(counts.max())
        return int(rows[firsts[counts.argmax()]]), most, max(most, len(children) - 1)

    def _written(self, row: int) -> str:
        kb, stated = self._terms.kb, self._terms.restrictions
        filler = Named(kb.taxonomy.iris[stated.fillers[row]])
        return manchester(Some(stated.iris[stated.properties[row]], filler), kb.names)


def _differences(terms: Terms, traits: list[tuple[int, int]], child: int, parent: int) -> list[str]:
    """The most telling of the traits that nothing in the parent's branch has."""
    others, name = int(terms.sizes[parent] - terms.sizes[child]) - 1, terms.quoted(parent)
    unlike = f"unlike {name}" + (
        f" and the {counted(others, 'other term')} under it" * bool(others)
    )
    said = []
    for place, wanted in _PLACES.items():
        words = [terms.words[item] for kind, item in traits if kind in wanted]
        if shown := [f"“{word}”" for word in words if is_telling(word)][:_WORDS_SHOWN]:
            said.append(f"{_listed(shown)} in its {place}")
    why = [f"has {', and '.join(said)}, {unlike}"] if said else []
    beside = [terms.quoted(item) for kind, item in traits if kind == Kind.PARENT][:_WORDS_SHOWN]
    if beside:
        why.append(f"is also under {_listed(beside)}, as nothing else under {name} is")
    return why


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
