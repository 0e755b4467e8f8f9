"""Texts as runs of numbered words, so that any stretch of one can be compared in a single step."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.kb.relations import relation, spans
from ontoloki.text.words import signed_words, word_places

Hashes = NDArray[np.uint64]

MAX_WORDS = 40
"""The rest of a longer text is not read."""

_END = "\0"
_TEXTS_AT_ONCE = 500
_BASE = 0x9E3779B97F4A7C15
_POWERS = np.array([pow(_BASE, n, 2**64) for n in range(3 * MAX_WORDS)], dtype=np.uint64)
_INVERSES = np.array([pow(_BASE, -n, 2**64) for n in range(MAX_WORDS + 1)], dtype=np.uint64)


def mixed(*parts: NDArray[np.integer | np.bool_]) -> Hashes:
    """One hash of several columns of numbers."""
    state: np.uint64 | Hashes = np.uint64(1)
    for part in parts:
        state = (state + part.astype(np.uint64)) * np.uint64(0xBF58476D1CE4E5B9)
        state ^= state >> np.uint64(29)
    return np.asarray(state)


def shifted(hashes: Hashes, places: NDArray[np.integer]) -> Hashes:
    """What stretches add to the hash of a phrase in which they have so many words before them."""
    return hashes * _POWERS[places]


@dataclass(frozen=True, kw_only=True, eq=False)
class Phrases:
    owners: NDArray[np.int32]
    """What each phrase is said of."""
    texts: Sequence[str]
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    words: NDArray[np.int32]
    """Of all the phrases, end to end."""

    def __len__(self) -> int:
        return len(self.owners)

    def stretch(self, phrases: NDArray, start: NDArray | int, end: NDArray | int) -> Hashes:
        """A hash of the words from `start` up to `end` in each of these. No words give 0."""
        first = self.starts[phrases]
        return (self._sums[first + end] - self._sums[first + start]) * _INVERSES[start]

    @cached_property
    def hashes(self) -> Hashes:
        return self.stretch(np.arange(len(self)), 0, self.lengths)

    def word(self, phrases: NDArray, place: NDArray | int) -> NDArray[np.int32]:
        """The word at this place in each of these phrases, or -1 outside it."""
        is_inside = (place >= 0) & (place < self.lengths[phrases])
        return self._padded[np.where(is_inside, self.starts[phrases] + place, -1)]

    def split(self, phrase: int, start: int, end: int) -> tuple[str, str, str]:
        """A phrase as it is written: what comes before a stretch, the stretch, and the rest."""
        text = self.texts[phrase]
        if len(text.casefold()) != len(text):
            text = text.casefold()
        places = word_places(text)
        left = places[start][0] if start else 0
        right = max(left, places[end - 1][1]) if end < len(places) else len(text)
        return text[:left], text[left:right], text[right:]

    def bags(self, shape: tuple[int, int]) -> csr_array:
        """Owners by words."""
        return relation(np.repeat(self.owners, self.lengths), self.words, shape)

    @cached_property
    def _padded(self) -> NDArray[np.int32]:
        return np.append(self.words, np.int32(-1))

    @cached_property
    def _sums(self) -> Hashes:
        places = np.arange(len(self.words)) - np.repeat(self.starts, self.lengths)
        return np.append(np.uint64(0), shifted(mixed(self.words, self.words), places).cumsum())


def read_phrases(
    *groups: Sequence[tuple[int, str]], words_in: Callable[[str], list[str]] = signed_words
) -> tuple[list[str], list[Phrases]]:
    """All the words in sorted order, and each group of owners and texts as phrases."""
    # Splitting at spaces is several times quicker than into words, and few chunks are new.
    chunks: dict[str, int] = defaultdict(count(1).__next__, {_END: 0})
    read = [_chunks_of(group, chunks) for group in groups]
    spelled = list(map(words_in, chunks))
    words = sorted(set(chain.from_iterable(spelled)))
    rank = {word: number for number, word in enumerate(words)}
    numbers = np.fromiter(map(rank.__getitem__, chain.from_iterable(spelled)), np.int32)
    sizes = np.fromiter(map(len, spelled), np.int64)
    firsts, phrases = np.cumsum(sizes) - sizes, []
    for group, (ends, cells) in zip(groups, read, strict=True):
        ends = np.append(0, np.cumsum(sizes[cells]))[ends]
        lengths = np.minimum(np.diff(ends), MAX_WORDS)
        phrases.append(
            Phrases(
                owners=np.array([owner for owner, _ in group], dtype=np.int32),
                texts=[text for _, text in group],
                starts=np.cumsum(lengths) - lengths,
                lengths=lengths,
                words=numbers[spans(firsts[cells], sizes[cells])][spans(ends[:-1], lengths)],
            )
        )
    return words, phrases


def _chunks_of(
    group: Sequence[tuple[int, str]], numbers: dict[str, int]
) -> tuple[NDArray, NDArray]:
    """Where each text's chunks start, and their numbers. Many are split at once, between marks."""
    found = [np.zeros(1, np.int32)]
    for first in range(0, len(group), _TEXTS_AT_ONCE):
        texts = [text.replace(_END, " ") for _, text in group[first : first + _TEXTS_AT_ONCE]]
        split = f" {_END} ".join([*texts, ""]).split()
        found.append(np.fromiter(map(numbers.__getitem__, split), np.int32, len(split)))
    cells = np.concatenate(found)
    return np.flatnonzero(cells == 0), cells
