"""The classes of a hierarchy as terms: where each stands, and what is written about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.expressions.model import Named, Some, conjuncts
from ontoloki.kb.cells import Cells
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Flags, Numbers, gather, relation, spans
from ontoloki.prediction.logistic import Floats
from ontoloki.text.descriptions import COMMENTS, DEFINITIONS, EXACT_SYNONYMS, names_of, texts_of
from ontoloki.text.phrases import Phrases, read_phrases
from ontoloki.text.vectors import rarities
from ontoloki.text.words import unhumped

_ACCESSION = re.compile(r"[/#][A-Z]+_\d+$")
"""The prefix of an identifier such as GO_0005634 is no name."""
_MAX_SYNONYMS = 6
_DEFINITION_LENGTH = 200
"""In characters. A definition says what a thing is at its start, and then strays."""


class Restrictions(NamedTuple):
    """The existential restrictions with a named filler that terms state, in order of term."""

    owners: Numbers
    properties: Numbers
    fillers: Numbers
    starts: NDArray[np.intp]
    iris: list[str]
    """Of the properties."""

    def of(self, terms: NDArray) -> tuple[NDArray, NDArray]:
        """For each restriction of these terms: which of them has it, and its row."""
        counts = self.starts[terms + 1] - self.starts[terms]
        return np.repeat(np.arange(len(terms)), counts), spans(self.starts[terms], counts)


@dataclass(frozen=True, kw_only=True, eq=False)
class Terms:
    kb: KnowledgeBase
    words: Sequence[str]
    names: Phrases
    synonyms: Phrases
    definitions: Phrases

    def __len__(self) -> int:
        return len(self.names)

    @property
    def ancestors(self) -> csr_array:
        return self.kb.taxonomy.ancestors

    @cached_property
    def is_under(self) -> Cells:
        """Whether one term is another, or below it."""
        return Cells(self.ancestors)

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        """How many terms each branch has, its top included."""
        return np.bincount(self.ancestors.indices, minlength=len(self))

    @cached_property
    def name_words(self) -> csr_array:
        """Terms by words."""
        return self.names.bags((len(self), len(self.words)))

    @cached_property
    def synonym_words(self) -> csr_array:
        return self.synonyms.bags(self.name_words.shape)

    @cached_property
    def definition_words(self) -> csr_array:
        return self.definitions.bags(self.name_words.shape)

    @cached_property
    def is_described(self) -> Flags:
        """Whether a term has any word or restriction to be judged by."""
        has_words = np.diff((self.name_words + self.definition_words).indptr) > 0
        return has_words | (np.diff(self.fillers.indptr) > 0)

    @cached_property
    def is_bare(self) -> Flags:
        """Whether a term has only its label."""
        said = self.synonym_words, self.definition_words, self.fillers
        return np.logical_and.reduce([np.diff(matrix.indptr) == 0 for matrix in said])

    @cached_property
    def restrictions(self) -> Restrictions:
        numbers = self.kb.taxonomy.numbers
        found = {
            (numbers[iri], part.property, numbers[filler.iri])
            for iri, kind, expression in self.kb.axioms
            if kind != "DisjointWith" and iri in numbers
            for part in conjuncts(expression)
            if isinstance(part, Some) and not part.inverse
            for filler in conjuncts(part.filler)
            if isinstance(filler, Named) and filler.iri in numbers
        }
        roles = {role: n for n, role in enumerate(sorted({role for _, role, _ in found}))}
        rows = [(term, roles[role], filler) for term, role, filler in sorted(found)]
        owners, properties, fillers = np.array(rows, dtype=np.int32).reshape(-1, 3).T
        starts = owners.searchsorted(np.arange(len(self) + 1))
        return Restrictions(owners, properties, fillers, starts, list(roles))

    @cached_property
    def fillers(self) -> csr_array:
        """Terms by the terms that their own restrictions point to."""
        stated = self.restrictions
        return relation(stated.owners, stated.fillers, self.ancestors.shape)

    def share_named(self, children: NDArray, parents: NDArray, has: Cells | None = None) -> Floats:
        """How much of each parent's name is in the child's texts. Rare words count most."""
        pairs, words = gather(self.name_words, parents)
        weights = self._rarities[words]
        found = np.bincount(
            pairs, weights * (has or self.is_said)(children[pairs], words), len(parents)
        )
        return found / np.bincount(pairs, weights, len(parents)).clip(1e-9)

    def quoted(self, term: int) -> str:
        return f"“{self.kb.names.label(self.kb.taxonomy.iris[term])}”"

    def described(self, term: int) -> str:
        """With its identifier, which the report turns into a link."""
        return self.kb.names.describe(self.kb.taxonomy.iris[term])

    @cached_property
    def is_said(self) -> Cells:
        """Whether a word is in any text of a term."""
        return Cells(self.name_words + self.synonym_words + self.definition_words)

    @cached_property
    def _rarities(self) -> Floats:
        return rarities(self.name_words)


def least_large(pairs: NDArray, tops: NDArray, sizes: NDArray, large: int, count: int) -> NDArray:
    """Of each pair's branches, the top of the smallest that is large, or else of the largest.

    The pairs are in order and each has a branch. No size or top exceeds `count`.
    """
    ranks = np.where(sizes >= large, sizes, 2 * count - sizes) * count + tops
    return np.minimum.reduceat(ranks, np.flatnonzero(np.diff(pairs, prepend=-1))) % count


def read_terms(kb: KnowledgeBase) -> Terms:
    iris = kb.taxonomy.iris
    names = [name if " " in name else unhumped(name) for name in names_of(kb, iris)]
    for term, iri in enumerate(iris):
        if iri not in kb.names.labels and _ACCESSION.search(iri):
            names[term] = ""
    synonyms = texts_of(kb, iris, EXACT_SYNONYMS)
    definitions = texts_of(kb, iris, COMMENTS) | texts_of(kb, iris, DEFINITIONS)
    words, (labels, other_names, openings) = read_phrases(
        list(enumerate(names)),
        [(term, text) for term, texts in synonyms.items() for text in texts[:_MAX_SYNONYMS]],
        [(term, definitions[term][0][:_DEFINITION_LENGTH]) for term in sorted(definitions)],
    )
    return Terms(kb=kb, words=words, names=labels, synonyms=other_names, definitions=openings)
