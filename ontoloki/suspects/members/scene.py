"""One batch of instances with their chances, and the questions that suspects ask of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, gather, holds_at, relation
from ontoloki.negatives.context import NOWHERE
from ontoloki.prediction.logistic import Floats, chance, logit
from ontoloki.prediction.model import Batch, Chances, Model
from ontoloki.prediction.reference import Reference
from ontoloki.suspects.evidence import Evidence

Flags = NDArray[np.bool_]

_WAVERING = 0.05
"""Where the context itself seems unlikely, a class's share of it counts as a chance this large."""
APART = 0.3
"""Classes that share fewer members than this, of the smaller or of those expected, keep apart."""


class Placed(NamedTuple):
    """Beside each pair of the chances."""

    is_within: Flags
    """Whether the instance is stated to be in the class's context."""
    probability: Floats
    usual: Floats
    """The probability for an instance of which nothing more is known."""


class Clashes(NamedTuple):
    """For some pairs, the instance's class that goes least with the pair's, or `NOWHERE`."""

    other: Numbers
    harmony: Floats
    """From 1 down towards 0, as the two have fewer members in common than chance would give."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Scene:
    kb: KnowledgeBase
    model: Model
    batch: Batch
    chances: Chances
    in_scope: Flags
    is_flawless: Flags
    """For each class, whether its rule was right about every instance that it had not seen."""
    sorted_shares: Floats
    """For each class, the share of its members that are in some class below it."""
    evidence: Evidence | None

    @cached_property
    def is_examined(self) -> Flags:
        """Whether anything is known of each instance that another has too."""
        return self.batch.neighbours.similarity[:, 0] > 0

    @cached_property
    def has_class(self) -> Flags:
        return self.batch.asserted @ (self.kb.taxonomy.ancestors @ self.in_scope)

    @cached_property
    def examined_count(self) -> int:
        return int(np.count_nonzero(self.is_examined & self.has_class))

    @cached_property
    def probability(self) -> Floats:
        """From the facts and words, drawn halfway up to what the instance's other classes say."""
        chances = self.chances
        said = logit(chances.company.clip(1e-6, 0.999)) - chances.log_odds
        gain = np.where(chances.company > 2 * chances.prior, said.clip(min=0) / 2, 0)
        return chance(chances.log_odds + gain).clip(1e-7, 1 - 1e-6)

    @cached_property
    def is_open(self) -> Flags:
        """The pairs that may be questioned."""
        is_asked = self.in_scope & ~self.is_flawless
        return is_asked[self.chances.class_] & self.is_examined[self.chances.instance]

    @cached_property
    def plainest(self) -> Floats:
        """For each pair, the greatest share of members that one trait or other class shows."""
        chances = self.chances
        return np.maximum(chances.company, np.maximum(chances.fact_rate, chances.word_rate))

    @cached_property
    def placed(self) -> Placed:
        """Within a context that an instance is stated to be in, the question is only which kind."""
        chances, context = self.chances, self.contexts[self.chances.class_]
        around = self.held(chances.instance, context.clip(min=0))
        around[context == NOWHERE] = 1
        is_within, share = around > 0, self.shares[chances.class_]
        guess = _WAVERING * (1 - around)
        within = (self.probability + guess * share) / (np.maximum(around, self.probability) + guess)
        probability = np.where(is_within, within, self.probability).clip(max=1 - 1e-6)
        return Placed(is_within, probability, np.where(is_within, share, chances.prior))

    @cached_property
    def is_annotation(self) -> Flags:
        """For each class, whether instances are annotated to it, and so to any number like it."""
        flags = np.zeros(len(self.contexts), dtype=bool)
        flags[list(self.kb.relations)] = True
        return flags

    @property
    def reference(self) -> Reference:
        return self.model.reference

    @property
    def sizes(self) -> Numbers:
        return self.reference.sizes

    @property
    def contexts(self) -> Numbers:
        return self.reference.contexts

    @cached_property
    def population(self) -> int:
        """The reference instances that are in any class in scope."""
        return int(np.count_nonzero(self.in_scope @ self.reference.members))

    @cached_property
    def crowding(self) -> Floats:
        """How many classes in scope each instance is given, and at least 1."""
        return (self.specific @ self.in_scope.astype(np.float32)).clip(min=1)

    @cached_property
    def shares(self) -> Floats:
        """Each class's share of its context."""
        around = np.append(self.sizes, self.reference.matrix.shape[0])[self.contexts]
        return (self.sizes / np.maximum(1, around)).astype(np.float32)

    def is_below(self, lower: NDArray, upper: NDArray) -> Flags:
        """Whether each class is the one beside it, or lies under it."""
        return holds_at(self.kb.taxonomy.ancestors, lower, upper)

    def clashes(self, pairs: NDArray[np.intp]) -> Clashes:
        instances, classes = self.chances.instance[pairs], self.chances.class_[pairs]
        owners, others = gather(self.specific, instances)
        is_peer = self.are_peers(classes[owners], others)
        owners, others = owners[is_peer], others[is_peer]
        # A small class shows little, but the one around it may.
        owners, others = np.tile(owners, 2), np.append(others, self.contexts[others])
        owners, others = owners[others != NOWHERE], others[others != NOWHERE]
        ones = classes[owners]
        is_other = ~(self.is_below(ones, others) | self.is_below(others, ones))
        owners, ones, others = owners[is_other], ones[is_other], others[is_other]

        is_counted, context = self.batch.own[instances[owners]] >= 0, self.contexts[ones]
        is_beside = (context != NOWHERE) & self.is_below(others, context.clip(min=0))
        share = np.where(is_beside, self.shares[ones], self.chances.prior[pairs][owners])
        shared = self.reference.shared(ones, others) - (
            is_counted & self.chances.is_member[pairs][owners]
        )
        harmony = (shared + 0.5) / ((self.sizes[others] - is_counted) * share + 0.5) / APART
        worst = best_of_each(owners, -harmony)
        worst = worst[harmony[worst] < 1]
        found = Clashes(np.full(len(pairs), NOWHERE, np.int32), np.ones(len(pairs)))
        found.other[owners[worst]], found.harmony[owners[worst]] = others[worst], harmony[worst]
        return found

    def are_peers(self, first: NDArray, second: NDArray) -> Flags:
        """Whether one could take the other's place. Annotations of other aspects could not."""
        trees = self.kb.taxonomy.trees
        is_annotation = self.is_annotation[first] | self.is_annotation[second]
        return (trees[first] == trees[second]) | ~is_annotation

    def overlap(self, first: NDArray, second: NDArray) -> Floats:
        """The members that two classes share, as a share of the smaller."""
        smaller = np.minimum(self.sizes[first], self.sizes[second])
        return self.reference.shared(first, second) / np.maximum(1, smaller)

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

    def held(self, instances: NDArray, classes: NDArray) -> Floats:
        """The probability of each of these memberships if it is stated or implied, and else 0."""
        return holds_at(self._held, classes, instances)

    @cached_property
    def _held(self) -> csr_array:
        """Classes by instances, which is the order of the chances."""
        chances, kept = self.chances, self.chances.is_member
        cells = self.probability[kept], (chances.class_[kept], chances.instance[kept])
        return csr_array(cells, shape=self.batch.asserted.shape[::-1])


def best_of_each(groups: NDArray, merits: NDArray) -> NDArray[np.intp]:
    """The position of the greatest merit in each group; of equals, the first."""
    size = groups.max(initial=0) + 1
    best, first = np.full(size, merits.min(initial=0), merits.dtype), np.full(size, len(groups))
    np.maximum.at(best, groups, merits)
    tied = np.flatnonzero(merits == best[groups])
    np.minimum.at(first, groups[tied], tied)
    return first[first < len(groups)]


def beside(groups: NDArray, asked: NDArray) -> tuple[NDArray[np.intp], Numbers]:
    """Each position in `asked` with each position in `groups` that has the same number."""
    size = max(groups.max(initial=0), asked.max(initial=0)) + 1
    return gather(relation(groups, np.arange(len(groups)), (size, len(groups))), asked)
