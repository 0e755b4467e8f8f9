"""The instances whose classes are known, against which any instance is measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from ontoloki.kb.relations import Numbers, relation, tidy
from ontoloki.negatives.context import contexts_of
from ontoloki.prediction import signs
from ontoloki.prediction.neighbours import Neighbours, Places, lines_of, nearest
from ontoloki.prediction.overlaps import in_common
from ontoloki.prediction.signs import Asked, Counts, Pairs
from ontoloki.prediction.traits import Described, Trait, Word
from ontoloki.text.vectors import rarities

SEARCH_STEPS = 6_000_000
"""How many holders of a trait may be visited, summed over the reference instances."""
LEAST_REACH = 30
PAIRS_PER_INSTANCE = 200
"""Roughly how many classes an instance is measured against, at most."""
LEAST_POINTER = 0.02
PAIRS_AT_ONCE = 250_000
WORD_WEIGHT = 0.85
ABSTAINING = 0.2


@dataclass(frozen=True, kw_only=True, eq=False)
class Reference:
    rows: Numbers
    """Their numbers in the knowledge base that was evaluated."""
    traits: Sequence[Trait]
    matrix: csr_array
    """Instances by traits. Their order is that of a hash, so that any first few are a sample."""
    asserted: csr_array
    ancestors: csr_array

    @cached_property
    def members(self) -> csr_array:
        return tidy((self.asserted @ self.ancestors).T.tocsr())

    @cached_property
    def sizes(self) -> Numbers:
        return np.diff(self.members.indptr)

    @cached_property
    def contexts(self) -> Numbers:
        return contexts_of(self.sizes, self.ancestors)

    @cached_property
    def holders(self) -> Numbers:
        return np.bincount(self.matrix.indices, minlength=len(self.traits)).astype(np.int32)

    def shared(self, first: NDArray, second: NDArray) -> Numbers:
        """How many members each class has in common with the class beside it."""
        is_larger, members = self.sizes[first] >= self.sizes[second], self._counts.members
        larger, smaller = np.where(is_larger, [first, second], [second, first])
        return in_common(members, larger, members, smaller, len(self.rows))

    def holding(self, classes: NDArray, traits: NDArray) -> Numbers:
        """How many members of each class have the trait beside it."""
        holders = lines_of(self.matrix.tocsc())
        return in_common(self._counts.members, classes, holders, traits, len(self.rows))

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """A rare trait weighs more; one that nothing else has only makes its holder seem remote."""
        shared = np.where(self.holders > 1, self.holders / (self.holders + 1), 0.3)
        kind = np.where(self.is_word, WORD_WEIGHT, 1)
        return (np.sqrt(rarities(self.matrix), dtype=np.float64) * shared * kind).round(3)

    def aligned(self, described: Described) -> csr_array:
        """The same instances by the traits that are known here."""
        columns = [self._columns.get(trait, -1) for trait in described.traits]
        shape = len(columns), len(self.traits)
        return tidy(described.matrix @ relation(np.arange(len(columns)), columns, shape))

    def places_of(self, matrix: csr_array, places: Numbers) -> Numbers:
        """These places, where the reference instance there has just the same traits; else -1."""
        differences = matrix - self.matrix[places].astype(np.int8)
        return np.where(np.diff(differences.indptr) == 0, places, -1).astype(np.int32)

    def neighbours(self, matrix: csr_array, own: Numbers) -> Neighbours:
        reach = max(LEAST_REACH, SEARCH_STEPS // self.matrix.shape[0])
        return nearest(matrix, own, self.matrix, self.weights, reach)

    def pairs(
        self,
        matrix: csr_array,
        asserted: csr_array,
        own: Numbers,
        neighbours: Neighbours,
        classes: Numbers,
        sample: int = 0,
    ) -> Iterator[Pairs]:
        """The signs of these instances, some of the classes at a time."""
        asked = self._asked(matrix, asserted, own, neighbours)
        scratch, room = signs.scratch_for(self._counts, asked), PAIRS_AT_ONCE + len(own)
        least = max(LEAST_POINTER, self.members.nnz / self.matrix.shape[0] / PAIRS_PER_INSTANCE)
        classes = classes[np.argsort(self.contexts[classes], kind="stable")]
        while len(classes):
            out = Pairs(
                instance=np.empty(room, np.int32),
                class_=np.empty(room, np.int32),
                is_member=np.empty(room, np.bool_),
                weight=np.empty(room, np.float32),
                signs=np.empty((signs.SIGN_COUNT, room), np.float32),
            )
            done, filled = signs.measure(
                self._counts, asked, classes, min(least, 0.5), sample, scratch, out
            )
            yield Pairs._make(column[..., :filled] for column in out)
            classes = classes[done:]

    def _asked(
        self, matrix: csr_array, asserted: csr_array, own: Numbers, neighbours: Neighbours
    ) -> Asked:
        rows, places = np.nonzero(neighbours.similarity)
        votes = neighbours.similarity**2 * neighbours.similarity
        # A lone neighbour, or a few remote ones, do not carry the whole vote.
        votes /= votes.sum(axis=1, keepdims=True) + ABSTAINING * votes[:, :1] + np.float32(1e-4)
        cells = np.arange(len(rows)), (neighbours.rows[rows, places], rows)
        admirers = csr_array(cells, shape=(self.matrix.shape[0], len(own)))
        traits, first_classes = _with_classes(matrix, asserted)
        return Asked(
            traits=lines_of(traits),
            first_classes=first_classes,
            holders=lines_of(traits.tocsc()),
            members=lines_of((asserted @ self.ancestors).tocsc()),
            own=own,
            admirers=lines_of(admirers),
            similarity=neighbours.similarity[rows, places][admirers.data],
            votes=votes[rows, places][admirers.data],
        )

    @cached_property
    def _counts(self) -> Counts:
        traits, first_classes = _with_classes(self.matrix, self.asserted)
        relatives = lines_of(self.ancestors + self.ancestors.T.tocsr())
        return Counts(
            traits=lines_of(traits),
            first_classes=first_classes,
            members=lines_of(self.members),
            contexts=self.contexts,
            holders=np.bincount(traits.indices, minlength=traits.shape[1]).astype(np.int32),
            is_word=self.is_word,
            weights=self.weights,
            relatives=relatives._replace(cells=relatives.cells + np.uint32(len(self.traits))),
        )

    @cached_property
    def is_word(self) -> NDArray[np.bool_]:
        return np.array([type(trait) is Word for trait in self.traits], dtype=bool)

    @cached_property
    def _columns(self) -> dict[Trait, int]:
        return {trait: column for column, trait in enumerate(self.traits)}


def _with_classes(matrix: csr_array, asserted: csr_array) -> tuple[csr_array, Places]:
    """Each row's traits and then its classes; and where those start."""
    first_classes = matrix.indptr[1:] + asserted.indptr[:-1]
    return hstack([matrix, asserted], format="csr"), first_classes.astype(np.uint32)
