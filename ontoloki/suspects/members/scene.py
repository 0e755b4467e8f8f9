"""One batch of instances with their chances, and the questions that suspects ask of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, gather, holds_at, relation
from ontoloki.prediction.logistic import Floats, chance, logit
from ontoloki.prediction.model import Batch, Chances
from ontoloki.prediction.reference import Reference
from ontoloki.suspects.evidence import Evidence

Flags = NDArray[np.bool_]

NOWHERE = -1
_NEGLIGIBLE = 0.05
_WORDS_AT_ONCE = 4_000_000


@dataclass(frozen=True, kw_only=True, eq=False)
class Scene:
    kb: KnowledgeBase
    reference: Reference
    batch: Batch
    chances: Chances
    contexts: Numbers
    """For each class, the ancestor that it is compared within, or `NOWHERE`."""
    in_scope: Flags
    evidence: Evidence | None

    @cached_property
    def is_examined(self) -> Flags:
        """Whether anything is known of each instance that another has too."""
        return self.batch.neighbours.similarity[:, 0] > 0

    @cached_property
    def probability(self) -> Floats:
        """From the facts and words, drawn halfway up to what the instance's other classes say."""
        chances = self.chances
        said = logit(chances.company.clip(1e-6, 0.999)) - chances.log_odds
        gain = np.where(chances.company > 2 * chances.prior, said.clip(min=0) / 2, 0)
        return chance(chances.log_odds + gain).clip(1e-7, 1 - 1e-6)

    @cached_property
    def is_annotation(self) -> Flags:
        """For each class, whether instances are annotated to it, and so to any number like it."""
        flags = np.zeros(len(self.contexts), dtype=bool)
        flags[list(self.kb.relations)] = True
        return flags

    def temptation(self, pairs: NDArray[np.intp]) -> Floats:
        """How likely a slip is to give these pairs: any class, or one beside the right one."""
        instances, classes = self.chances.instance[pairs], self.chances.class_[pairs]
        prior, context = self.chances.prior[pairs], self.contexts[classes]
        within = holds_at(self.likely, instances, context.clip(min=0))
        return (prior + np.where(context == NOWHERE, prior, within * self.shares[classes])) / 2

    @cached_property
    def sizes(self) -> Numbers:
        return np.diff(self.reference.members.indptr)

    @cached_property
    def shares(self) -> Floats:
        """Each class's share of its context."""
        around = np.append(self.sizes, self.reference.matrix.shape[0])[self.contexts]
        return (self.sizes / np.maximum(1, around)).astype(np.float32)

    def is_below(self, lower: NDArray, upper: NDArray) -> Flags:
        """Whether each class is the one beside it, or lies under it."""
        return holds_at(self.kb.taxonomy.ancestors, lower, upper)

    def overlap(self, first: NDArray, second: NDArray) -> Floats:
        """The members that two classes share, as a share of the smaller."""
        keys, back = np.unique(first * np.int64(len(self.sizes)) + second, return_inverse=True)
        classes, places = np.unique(np.array(divmod(keys, len(self.sizes))), return_inverse=True)
        owners, members = gather(self.reference.members, classes)
        bits = np.zeros((len(classes), self.reference.matrix.shape[0] // 64 + 1), np.uint64)
        np.add.at(bits.ravel(), owners * bits.shape[1] + (members >> 6), _BITS[members & 63])
        parts = np.array_split(places, 1 + len(keys) * bits.shape[1] // _WORDS_AT_ONCE, axis=1)
        shared = [np.bitwise_count(bits[one] & bits[other]).sum(axis=1) for one, other in parts]
        smaller = np.minimum(self.sizes[first], self.sizes[second])
        return np.concatenate(shared)[back] / np.maximum(1, smaller)

    def is_barred(self, instances: NDArray, classes: NDArray) -> Flags:
        """Whether the input denies these memberships, or has them in a form that was left out."""
        rows, barred = self.batch.rows[instances], np.zeros(len(instances), dtype=bool)
        owners, denied = gather(self.kb.denied, rows)
        barred[owners[self.is_below(classes[owners], denied)]] = True
        owners, aside = gather(self.kb.set_aside, rows)
        barred[owners[self.is_below(aside, classes[owners])]] = True
        return barred

    def partner_odds(self, instances: NDArray, classes: NDArray) -> Floats:
        if self.evidence is None:
            return np.ones(len(instances))
        return self.evidence.odds_of_membership(self.batch.rows[instances], classes)

    @cached_property
    def specific(self) -> csr_array:
        """The stated memberships that no other implies."""
        stated, taxonomy = self.batch.asserted, self.kb.taxonomy
        return stated > stated @ taxonomy.parents @ taxonomy.ancestors

    @cached_property
    def likely(self) -> csr_array:
        """Instances by classes: the probabilities that are not negligible."""
        kept = np.flatnonzero(self.probability > _NEGLIGIBLE)
        cells = self.probability[kept], (self.chances.instance[kept], self.chances.class_[kept])
        return csr_array(cells, shape=self.batch.asserted.shape)


_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)


def best_of_each(groups: NDArray, merits: NDArray) -> NDArray[np.intp]:
    """The position of the greatest merit in each group; of equals, the first."""
    order = np.lexsort((-merits, groups))
    return order[np.flatnonzero(np.diff(groups[order], prepend=-1))]


def beside(groups: NDArray, asked: NDArray) -> tuple[NDArray[np.intp], Numbers]:
    """Each position in `asked` with each position in `groups` that has the same number."""
    size = max(groups.max(initial=0), asked.max(initial=0)) + 1
    return gather(relation(groups, np.arange(len(groups)), (size, len(groups))), asked)
