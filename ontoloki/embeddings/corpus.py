"""A knowledge base as sentences: one axiom each, with each identifier a single token.

Most sentences of the published corpus only say that something lies under a vast class. So each
sentence here has a chance of being read in an epoch, which falls as its object gets commoner.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.errors import OntolokiError
from ontoloki.base.notices import Notice
from ontoloki.base.vocabulary import LABEL
from ontoloki.expressions.model import And, Expression, Named, Not, Or, Range, Some, Value, walk
from ontoloki.kb.axioms import UNREADABLE
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, pairs_of, reflexive_closure, spans
from ontoloki.semantic.traits import words_of

LEAST_CLASSES = 10_000
"""Pruning spares this many classes, so it leaves a small ontology whole."""
MOST_DISTINCT_NUMBERS = 20
"""A property with more distinct numbers than this is a measurement, not a set of categories."""
MOST_INFERRED = 150_000_000
"""Sentences. So many take about 8 GB."""

_COMMON_ASSERTED = 200
_COMMON_INFERRED = 10
_SCHEMA_CHANCE = 0.25
_SENTENCES_AT_ONCE = 20_000
_SPACE = re.compile(r"\s")


@dataclass(frozen=True, kw_only=True, eq=False)
class Corpus:
    """Sentences end to end, each starting with its subject. Token ``i`` is item ``i``, if any."""

    vocabulary: Sequence[str]
    tokens: Numbers
    lengths: Numbers
    chances: NDArray[np.float32]
    asserted: NDArray[np.bool_]
    notices: tuple[Notice, ...]

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        starts = np.cumsum(self.lengths, dtype=np.int64)
        starts -= self.lengths
        return starts

    def sentences(self, order: NDArray[np.integer]) -> Iterator[list[str]]:
        spellings = np.array(self.vocabulary, dtype=object)
        for start in range(0, len(order), _SENTENCES_AT_ONCE):
            chosen = order[start : start + _SENTENCES_AT_ONCE]
            lengths = self.lengths[chosen]
            words = spellings[self.tokens[spans(self.starts[chosen], lengths)]].tolist()
            yield from (words[a:b] for a, b in pairwise([0, *lengths.cumsum().tolist()]))

    def lines(self) -> Iterator[str]:
        return (" ".join(words) + "\n" for words in self.sentences(np.arange(len(self.lengths))))


def build_corpus(kb: KnowledgeBase, *, with_text: bool) -> Corpus:
    """The corpus of Onto2Vec or, with the text of labels, synonyms and definitions, OPA2Vec."""
    inferred = kb.taxonomy.ancestors.nnz + (kb.members.nnz if kb.mode == "individuals" else 0)
    if inferred > MOST_INFERRED:
        raise OntolokiError(
            f"the hierarchy implies {inferred:,} links and memberships, each a sentence of the"
            f" corpus; the limit is {MOST_INFERRED:,}"
        )
    writer = _Writer(kb)
    writer.add_class_axioms()
    if kb.mode == "individuals":
        writer.add_memberships()
        writer.add_facts()
    if with_text:
        writer.add_sentences(
            sorted((iri, property, *words_of(text)) for iri, property, text in texts_of(kb))
        )
    return writer.corpus()


def texts_of(kb: KnowledgeBase) -> Iterator[tuple[str, str, str]]:
    """Subject, annotation property and text. A class with no label goes by its local name."""
    names = kb.names
    yield from ((iri, LABEL, label) for iri, label in names.labels.items())
    for iri in kb.taxonomy.iris:
        if iri not in names.labels and ":" not in names.label(iri):
            yield iri, LABEL, names.label(iri)
    for property, (subjects, texts) in kb.texts.items():
        yield from ((iri, property, text) for iri, text in zip(subjects, texts, strict=True))


def token_of(name: str) -> str:
    """The name without white space, which separates tokens in a corpus and in a vector file."""
    return _SPACE.sub("%20", name)


class _Vocabulary(dict[str, int]):
    def __init__(self, items: Iterable[str]) -> None:
        self.spellings = list(items)
        super().__init__(zip(self.spellings, range(len(self.spellings)), strict=True))

    def __missing__(self, name: str) -> int:
        number = self[name] = len(self.spellings)
        self.spellings.append(name)
        return number

    def numbers(self, names: Iterable[str]) -> Numbers:
        return np.fromiter(map(self.__getitem__, names), np.int32)


class _Writer:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._classes = kb, len(kb.taxonomy)
        instances = kb.nodes[: kb.instance_count] if kb.mode == "individuals" else ()
        self._vocabulary = _Vocabulary(chain(kb.taxonomy.iris, instances))
        self._vocabulary.update(kb.taxonomy.numbers)
        self._class_chances = _SCHEMA_CHANCE * _classes_to_train(kb)
        self._parts: list[tuple[NDArray, ...]] = []
        self._notices: list[Notice] = []

    def add_class_axioms(self) -> None:
        is_a, keyword = self._kb.taxonomy.is_a, self._vocabulary["SubClassOf"]
        below, above = pairs_of(is_a)
        self._add_triples(below, keyword, above, self._class_chances[below], asserted=True)
        below, above = pairs_of(reflexive_closure(is_a) > is_a)
        below, above = below[below != above], above[below != above]
        chances = self._class_chances[below] * _inferred_chances(above)
        self._add_triples(below, keyword, above, chances, asserted=False)
        self.add_sentences(
            sorted(
                (iri, kind, *_spelled(expression))
                for iri, kind, expression in self._kb.axioms
                if UNREADABLE not in walk(expression)
            )
        )

    def add_memberships(self) -> None:
        kb = self._kb
        verbs = self._vocabulary.numbers(kb.relations.get(c, "Type") for c in range(self._classes))
        instances, classes = pairs_of(kb.asserted)
        chances = _asserted_chances(classes)
        self._add_triples(instances + self._classes, verbs[classes], classes, chances, True)
        instances, classes = pairs_of(kb.members.T.tocsr() > kb.asserted)
        chances = _inferred_chances(classes)
        self._add_triples(instances + self._classes, verbs[classes], classes, chances, False)

    def add_facts(self) -> None:
        kb, vocabulary = self._kb, self._vocabulary
        others = vocabulary.numbers(kb.nodes[kb.instance_count :])
        nodes = np.r_[np.arange(kb.instance_count, dtype=np.int32) + self._classes, others]
        for property, links in sorted(kb.links.items()):
            subjects, values = pairs_of(links)
            chances = _asserted_chances(values)
            self._add_triples(nodes[subjects], vocabulary[property], nodes[values], chances, True)
        measurements = []
        for property, attribute in sorted(kb.attributes.items()):
            if np.isfinite(attribute.magnitudes).sum() > MOST_DISTINCT_NUMBERS:
                measurements.append(kb.names.label(property))
                continue
            # "true" means something else under each property.
            literals = vocabulary.numbers(f"{property}={v.lexical}" for v in attribute.literals)
            subjects, values = pairs_of(attribute.holders)
            chances = _asserted_chances(values)
            self._add_triples(
                nodes[subjects], vocabulary[property], literals[values], chances, True
            )
        if measurements:
            message = "properties that hold measurements or dates, which make no sentences"
            count, examples = len(measurements), tuple(measurements[:3])
            self._notices.append(
                Notice(kind="skipped", message=message, count=count, examples=examples)
            )

    def add_sentences(self, sentences: Sequence[Sequence[str]]) -> None:
        """Those whose subject is an item, or a token of an earlier sentence."""
        sentences = [s for s in sentences if len(s) > 2 and s[0] in self._vocabulary]
        subjects = self._vocabulary.numbers(sentence[0] for sentence in sentences)
        chances = np.append(self._class_chances, _SCHEMA_CHANCE)[subjects.clip(max=self._classes)]
        tokens = self._vocabulary.numbers(chain.from_iterable(sentences))
        self._add(tokens, np.fromiter(map(len, sentences), np.int32), chances, asserted=True)

    def corpus(self) -> Corpus:
        tokens, lengths, chances, asserted = map(np.concatenate, zip(*self._parts, strict=True))
        return Corpus(
            vocabulary=list(map(token_of, self._vocabulary.spellings)),
            tokens=tokens,
            lengths=lengths,
            chances=chances,
            asserted=asserted,
            notices=tuple(self._notices),
        )

    def _add_triples(
        self,
        subjects: Numbers,
        verbs: Numbers | int,
        objects: Numbers,
        chances: NDArray,
        asserted: bool,
    ) -> None:
        triples = np.empty((len(subjects), 3), np.int32)
        triples[:, 0], triples[:, 1], triples[:, 2] = subjects, verbs, objects
        self._add(triples.ravel(), np.full(len(triples), 3, np.int32), chances, asserted)

    def _add(self, tokens: Numbers, lengths: Numbers, chances: NDArray, asserted: bool) -> None:
        flags = np.full(len(lengths), asserted)
        self._parts.append((tokens, lengths, chances.astype(np.float32), flags))


def _asserted_chances(objects: Numbers) -> NDArray[np.float64]:
    return np.sqrt(_COMMON_ASSERTED / np.bincount(objects).clip(min=_COMMON_ASSERTED))[objects]


def _inferred_chances(objects: Numbers) -> NDArray[np.float64]:
    return (_COMMON_INFERRED / np.bincount(objects).clip(min=_COMMON_INFERRED))[objects]


def _classes_to_train(kb: KnowledgeBase) -> NDArray[np.bool_]:
    """The roots and the classes that have instances, then the largest; all, if none has any."""
    taxonomy = kb.taxonomy
    if kb.mode != "individuals" or not kb.instance_count:
        return np.ones(len(taxonomy), dtype=bool)
    kept = (np.diff(kb.members.indptr) > 0) | (np.diff(taxonomy.parents.indptr) == 0)
    kept[np.lexsort((-np.diff(taxonomy.descendants.indptr), ~kept))[:LEAST_CLASSES]] = True
    return kept


def _spelled(expression: Expression) -> list[str]:
    """Manchester syntax with identifiers for names, and without brackets."""
    match expression:
        case Named(iri):
            return [iri]
        case Some(property, filler, inverse, at_least):
            quantifier = ["some"] if at_least == 1 else ["min", str(at_least)]
            return ["inverse"] * inverse + [property, *quantifier, *_spelled(filler)]
        case Value(property, value, inverse):
            token = value if isinstance(value, str) else f"{property}={value.lexical}"
            return ["inverse"] * inverse + [property, "value", token]
        case Range(property, datatype, low, high):
            bounds = ((">=", low), ("<=", high))
            return [property, "some", datatype, *(sign + end for sign, end in bounds if end)]
        case Not(operand):
            return ["not", *_spelled(operand)]
        case And(operands) | Or(operands):
            joint = "and" if isinstance(expression, And) else "or"
            return [word for part in sorted(map(_spelled, operands)) for word in (joint, *part)][1:]
