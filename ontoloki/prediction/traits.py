"""What the model may know of an instance: its facts, its words, and the rules that it meets.

A trait is a value, not a column number, so that it means the same in another knowledge base.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from ontoloki.base.vocabulary import XSD
from ontoloki.expressions.model import EVERYTHING, Expression, Named, Range, Some, Value
from ontoloki.expressions.ranges import ANY_LITERAL
from ontoloki.features.flags import MAX_CATEGORY_LENGTH
from ontoloki.features.paths import used_columns
from ontoloki.kb.extension import Extensions
from ontoloki.kb.model import Attribute, KnowledgeBase
from ontoloki.kb.relations import Numbers, distinct, pairs_of, relation
from ontoloki.text.descriptions import (
    names_of,
    texts_of,
)
from ontoloki.text.vectors import bags
from ontoloki.text.words import words_of

MOST_VALUES = 100
"""An instance with more values for one property is a hub, and no one of them says much."""
MOST_WORDS = 60
"""Of one instance's prose."""
BINS = (2, 4, 8, 16)
"""A number lies in one span at each grain, so that nearer numbers share more spans."""
MOST_NUMBERS = 200_000
"""Of one property, from which to find the spans."""
ENDING = 3
"""The letters of a name's ending, which tells a plant's family from an animal's."""


class Word(Struct, frozen=True, gc=False, tag="word", tag_field="op"):
    text: str
    """With a leading hyphen, the ending of a name."""


class Span(Struct, frozen=True, gc=False, tag="span", tag_field="op"):
    """A number or date from `low` up to, but not at, `high`."""

    property: str
    low: float
    high: float
    text: str


class Beside(Struct, frozen=True, gc=False, tag="beside", tag_field="op"):
    """A link to something that has this value, or a number in this span."""

    property: str
    inverse: bool
    trait: Value | Span


Trait = Expression | Word | Span | Beside


class Recipe(Struct, frozen=True):
    """The traits that cannot be read off an instance alone."""

    properties: tuple[str, ...]
    spans: tuple[Span, ...]
    tests: tuple[Expression, ...]
    texts: tuple[str, ...]
    """The kinds of synonym, definition and comment whose words count."""


class Described(NamedTuple):
    matrix: csr_array
    traits: Sequence[Trait]


def spans_of(kb: KnowledgeBase, properties: Iterable[str]) -> Iterator[Span]:
    """Cut each property's numbers into parts of equal size."""
    for property in sorted(kb.attributes.keys() & set(properties)):
        attribute = kb.attributes[property]
        held = attribute.holders.indices[:: 1 + attribute.holders.nnz // MOST_NUMBERS]
        held = held[~np.isnan(attribute.magnitudes[held])]
        held = held[np.argsort(attribute.magnitudes[held], kind="stable")]
        spans: dict[Span, None] = {}
        for count in BINS if len(held) else ():
            cuts = held[np.arange(1, count) * len(held) // count].tolist()
            # A code such as 0 or 1 fills whole parts, so the next value up is a cut too.
            values = attribute.magnitudes[held]
            after = values.searchsorted(attribute.magnitudes[cuts], "right")
            is_heavy = after - values.searchsorted(attribute.magnitudes[cuts]) > len(held) / count
            cuts += held[after[is_heavy & (after < len(held))]].tolist()
            spans |= dict.fromkeys(_between(property, attribute, cuts, values[0]))
        yield from spans


def _between(property: str, attribute: Attribute, cuts: list[int], least: float) -> Iterator[Span]:
    shown = {float(attribute.magnitudes[cut]): attribute.literals[cut].lexical for cut in cuts}
    bounds = [-np.inf, *sorted(bound for bound in shown if bound > least), np.inf]
    for low, high in zip(bounds, bounds[1:] if len(bounds) > 2 else (), strict=False):
        limits = [f"{w} {shown[b]}" for w, b in (("at least", low), ("under", high)) if b in shown]
        yield Span(property, low, high, " and ".join(limits))


class Describer:
    """Lists the traits of any nodes of one knowledge base, a batch at a time."""

    def __init__(self, kb: KnowledgeBase, recipe: Recipe) -> None:
        self._kb, self._recipe = kb, recipe
        self._attributes = {p: kb.attributes[p] for p in recipe.properties if p in kb.attributes}

    def __call__(self, rows: Numbers) -> Described:
        parts = [
            *self._links(rows),
            *self._literals(rows),
            self._tests(rows),
            self._words(rows),
        ]
        matrix = hstack([part.matrix for part in parts], format="csr", dtype=bool)
        return Described(matrix, [trait for part in parts for trait in part.traits])

    def _links(self, rows: Numbers) -> Iterator[Described]:
        kb = self._kb
        for property, inverse, links in self._roles:
            if not (links.indptr[rows + 1] > links.indptr[rows]).any():
                continue
            holders, ends = pairs_of(links[rows])
            # A link to itself would show an instance its own classes.
            holders, ends = holders[ends != rows[holders]], ends[ends != rows[holders]]
            yield _described(
                holders, np.zeros_like(ends), len(rows), [Some(property, EVERYTHING, inverse)]
            )
            reached = relation(holders, ends, (len(rows), len(kb.nodes)))
            kinds, classes = used_columns(reached @ kb.types @ kb.taxonomy.ancestors)
            fillers = (Named(kb.taxonomy.iris[number]) for number in classes.tolist())
            yield Described(kinds, [Some(property, filler, inverse) for filler in fillers])
            yield from self._beside(property, inverse, reached)
            is_few = np.bincount(holders, minlength=len(rows))[holders] <= MOST_VALUES
            nodes, columns = np.unique(ends[is_few], return_inverse=True)
            is_named = np.array([not kb.nodes[n].startswith("_:") for n in nodes.tolist()], bool)
            values = [Value(property, kb.nodes[node], inverse) for node in nodes.tolist()]
            columns = np.where(is_named[columns], columns, -1)
            yield _described(holders[is_few], columns, len(rows), values)

    def _beside(self, property: str, inverse: bool, reached: csr_array) -> Iterator[Described]:
        if not self._attributes:
            return
        reached, ends = used_columns(reached)
        for matrix, traits in self._literals(ends):
            kept = [
                (column, Beside(property, inverse, trait))
                for column, trait in enumerate(traits)
                if isinstance(trait, Span | Value)
            ]
            yield Described(reached @ matrix[:, [c for c, _ in kept]], [t for _, t in kept])

    def _literals(self, rows: Numbers) -> Iterator[Described]:
        for property, attribute in self._attributes.items():
            holders, held = pairs_of(attribute.holders[rows])
            if not len(held):
                continue
            yield _described(holders, held * 0, len(rows), [Range(property, ANY_LITERAL)])
            magnitudes = attribute.magnitudes[held]
            if spans := self._spans.get(property):
                low, high = np.array([(span.low, span.high) for span in spans]).T
                cell, span = ((magnitudes[:, None] >= low) & (magnitudes[:, None] < high)).nonzero()
                yield _described(holders[cell], span, len(rows), spans)
            used = distinct(held[np.isnan(magnitudes)]).tolist()
            kept = [n for n in used if len(attribute.literals[n].lexical) <= MAX_CATEGORY_LENGTH]
            values = [Value(property, attribute.literals[number]) for number in kept]
            yield Described(attribute.holders[rows][:, kept], values)

    def _tests(self, rows: Numbers) -> Described:
        passes = [np.flatnonzero(bits[rows >> 3] >> (rows & 7) & 1) for bits in self._passes]
        columns = np.repeat(np.arange(len(passes)), [len(each) for each in passes])
        holders = np.concatenate([rows[:0], *passes])
        return _described(holders, columns, len(rows), self._recipe.tests)

    def _words(self, rows: Numbers) -> Described:
        names = names_of(self._kb, [self._kb.nodes[row] for row in rows.tolist()])
        documents = list(map(_name_words, names))
        for position, row in enumerate(rows.tolist()) if self._prose else ():
            documents[position] += words_of(" ".join(self._prose.get(row, ())))[:MOST_WORDS]
        matrix, words = bags(documents)
        return Described(matrix, list(map(Word, words)))

    @cached_property
    def _roles(self) -> list[tuple[str, bool, csr_array]]:
        links = {p: self._kb.links[p] for p in self._recipe.properties if p in self._kb.links}
        return [
            (property, inverse, matrix.T.tocsr() if inverse else matrix)
            for property, matrix in links.items()
            for inverse in (False, True)
        ]

    @cached_property
    def _spans(self) -> dict[str, list[Span]]:
        spans: dict[str, list[Span]] = {}
        for span in self._recipe.spans:
            spans.setdefault(span.property, []).append(span)
        return spans

    @cached_property
    def _passes(self) -> list[NDArray[np.uint8]]:
        holds = Extensions(self._kb).of
        return [np.packbits(holds(test), bitorder="little") for test in self._recipe.tests]

    @cached_property
    def _prose(self) -> dict[int, list[str]]:
        """Synonyms, definitions, and the values that are text of several words."""
        prose = texts_of(self._kb, self._kb.nodes, self._recipe.texts)
        for attribute in self._attributes.values():
            literals = attribute.literals
            is_text = [" " in each.lexical and _is_string(each.datatype) for each in literals]
            nodes, held = pairs_of(attribute.holders)
            wanted = np.array(is_text, dtype=bool)[held]
            for node, number in zip(nodes[wanted].tolist(), held[wanted].tolist(), strict=True):
                prose.setdefault(node, []).append(literals[number].lexical)
        return prose


def _is_string(datatype: str) -> bool:
    return not datatype.startswith(XSD) or datatype == XSD + "string"


def _name_words(name: str) -> list[str]:
    words = words_of(name)
    endings = (word[-ENDING:] for word in words[-1:] if len(word) > ENDING + 1 and word.isalpha())
    return [*words, *("-" + ending for ending in endings)]


def _described(
    holders: NDArray, columns: NDArray, count: int, traits: Sequence[Trait]
) -> Described:
    return Described(relation(holders, columns, (count, len(traits))), traits)
