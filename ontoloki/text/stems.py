"""Phrases compared loosely: without the order of their words, their endings, or "of the".

The hash of a run of words is the sum of its stems' hashes, so "epithelium of the bronchus" is
"bronchial epithelium". A *place* is the position of a word among those of all the phrases.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ontoloki.text.phrases import Hashes, Phrases, mixed, read_phrases
from ontoloki.text.words import unhumped, words_of

Places = NDArray[np.integer]

_IDLE = frozenset({"of", "the", "an"})
_LINKING = frozenset({"at", "by", "during", "for", "from", "in", "involved", "on", "to", "with"})
_ENDING = re.compile(
    r"(?:e?ly|(?<=p)ses?|(?<=[opy])(?:sis|tic)"
    r"|[aeiouy]*(?:ory|ion|ing|ed|ical|al|ic|ary|ar|ous|ian|um)?e?(?:(?<!s)s)?)$"
)
_LEAST_STEM = 4


def stem(word: str) -> str:
    """Without the English or Latin ending that tells a noun from its plural or adjective."""
    if len(word) <= _LEAST_STEM or not word.isalpha():
        return word
    short = word[: _ENDING.search(word, _LEAST_STEM).start()]  # type: ignore[union-attr]
    # A ventricle is ventricular.
    return short[:-2] + "l" if short.endswith("cul") else short


def telling_words(chunk: str) -> list[str]:
    """The words in what stands between two spaces."""
    words = words_of(chunk if chunk.islower() else unhumped(chunk))
    return [word for word in words if word not in _IDLE]


class Stemmed:
    def __init__(
        self, phrases: Phrases, stem_of: Places, stem_count: int, links: NDArray[np.bool_]
    ) -> None:
        self.phrases, self.stem_count = phrases, stem_count
        self.owners, self.starts, self.lengths = phrases.owners, phrases.starts, phrases.lengths
        self.stems, self.is_linking = stem_of[phrases.words], links[phrases.words]
        self.hashes = mixed(*[np.arange(stem_count)] * 2)[self.stems]

    @cached_property
    def phrase_of(self) -> Places:
        return np.repeat(np.arange(len(self.phrases)), self.lengths)

    def bag(self, starts: Places, ends: Places) -> Hashes:
        """The hash of each run."""
        return self._sums[ends] - self._sums[starts]

    def runs(self, longest: int, is_read: NDArray | None = None) -> Iterator[tuple[Places, int]]:
        """For each length up to the longest, the places at which a run of that length starts."""
        places = np.arange(len(self.stems))
        room = (self.starts + self.lengths)[self.phrase_of] - places
        if is_read is not None:
            room *= is_read[self.phrase_of]
        for length in range(1, longest + 1):
            places, room = places[room >= length], room[room >= length]
            yield places, length

    @cached_property
    def _sums(self) -> Hashes:
        return np.append(np.uint64(0), np.cumsum(self.hashes))


def read_stems(*groups: Sequence[tuple[int, str]]) -> list[Stemmed]:
    """Each group of owners and texts, with the stems numbered alike in all."""
    words, read = read_phrases(*groups, words_in=telling_words)
    numbers: dict[str, int] = {}
    stem_of = np.array([numbers.setdefault(stem(word), len(numbers)) for word in words], np.int32)
    links = np.array([word in _LINKING for word in words], dtype=bool)
    return [Stemmed(phrases, stem_of, len(numbers), links) for phrases in read]
