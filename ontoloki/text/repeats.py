"""Classes that seem to repeat another, by their names or their definitions."""

from collections import defaultdict
from collections.abc import Iterator

from ontoloki.kb.model import KnowledgeBase
from ontoloki.results.terms import Repeat
from ontoloki.text.descriptions import DEFINITIONS, EXACT_SYNONYMS, texts_of
from ontoloki.text.words import signed_words

_MOST_ALIKE = 4
"""What more classes share is a stock phrase."""
_SHORTEST_DEFINITION = 30


def find_repeats(kb: KnowledgeBase) -> dict[str, Repeat]:
    iris = kb.taxonomy.iris
    found: dict[str, Repeat] = {}
    for one, other, why in sorted(_pairs(kb), key=lambda pair: pair[:2]):
        if one != other and iris[one] not in kb.borrowed:
            found.setdefault(iris[one], Repeat(of=iris[other], why=why))
    return found


def _pairs(kb: KnowledgeBase) -> Iterator[tuple[int, int, str]]:
    iris, labels = kb.taxonomy.iris, kb.names.labels
    named = defaultdict(list)
    for number, iri in enumerate(iris):
        if key := _key(labels.get(iri, "")):
            named[key].append(number)
    for alike in named.values():
        yield from _among(alike, "their names are the same, or nearly")
    for number, synonyms in texts_of(kb, iris, EXACT_SYNONYMS).items():
        for synonym in synonyms:
            # Abbreviations clash by chance.
            for other in () if synonym.isupper() else named.get(_key(synonym), ())[:_MOST_ALIKE]:
                why = f"“{synonym}” is the name of one and an exact synonym of the other"
                yield from ((number, other, why), (other, number, why))
    defined = defaultdict(list)
    for number, (definition, *_) in texts_of(kb, iris, DEFINITIONS).items():
        if len(definition) >= _SHORTEST_DEFINITION:
            defined[definition].append(number)
    for alike in defined.values():
        yield from _among(alike, "they have the same text definition")


def _among(alike: list[int], why: str) -> Iterator[tuple[int, int, str]]:
    if 1 < len(alike) <= _MOST_ALIKE:
        yield from ((one, other, why) for one in alike for other in alike)


def _key(name: str) -> str:
    """The same for "neurons of the retina" and "retina neuron"."""
    text = f" {' '.join(signed_words(name))} ".replace(" the ", " ")
    head, _, tail = text.partition(" of ")
    return (f" {tail}{head.lstrip()} " if tail else text).replace("s ", " ").strip()
