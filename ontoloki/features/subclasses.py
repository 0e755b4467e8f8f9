"""The features of subclasses: their restrictions, without what the target hands down to them.

A member keeps only the restrictions that it has from within its own branch (see `branches`).
A non-member keeps all of its own, because a proposed definition would capture it whatever their
source. Masking thus only ever takes from members, which cannot raise a score as long as no
condition is negated; and a definition with `not` in it would be of no use to a reasoner anyway.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.errors import SettingsError
from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice
from ontoloki.base.settings import Settings
from ontoloki.expressions.model import Expression, Range, Value
from ontoloki.features.branches import Branches, Context, Inheritance, among
from ontoloki.features.dependence import Dependence, dependence_of
from ontoloki.features.view import TargetView
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers
from ontoloki.kb.restrictions import Restrictions
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import MAY_HOLD, Condition, Matrix

MOST_CLAUSES = 10
MOST_COLUMNS = 48
"""For one class, if the ontology is dense."""
FREE_STEPS, STEPS_A_PAIR = 100_000_000, 50
"""An ontology is dense if the members of all its classes hold more restrictions than the first,
and the second for each of them. In GO they hold 13 million, or 23 each."""


class SubclassFeatures:
    """A `FeatureSource` whose columns are existential restrictions, the most specific first."""

    def __init__(self, kb: KnowledgeBase, restrictions: Restrictions, settings: Settings) -> None:
        self._kb, self._restrictions, self._min_support = kb, restrictions, settings.min_support
        self._taxonomy, closure = restrictions.taxonomy, restrictions.closure
        wanted = _most_specific_first(kb, restrictions, _wanted(kb, restrictions, settings))
        self._columns = closure.without_repeats(wanted)
        self._fillers = closure.filler_of[self._columns]
        own, held = (matrix[:, self._columns] for matrix in (closure.own, closure.held))
        self._inheritance = Inheritance(self._taxonomy, own, held)
        allowance = FREE_STEPS + STEPS_A_PAIR * self._taxonomy.ancestors.nnz
        self._is_dense = self._inheritance.steps > allowance
        has_children = np.diff(self._taxonomy.descendants.indptr) > 1
        is_top = has_children & (np.diff(self._taxonomy.parents.indptr) == 0)
        self._is_vague = np.append(is_top, (True, False)).take(self._fillers, mode="clip")
        """Columns whose filler is Thing, or the top of a tree."""
        self._labels = [*(kb.names.label(iri).casefold() for iri in self._taxonomy.iris), ""]
        bounds = {
            "Transitive properties and property chains imply too much, and were not followed.": (
                not closure.chains_followed
            ),
            "The classes inherit so many restrictions that each rule was learned from the"
            f" {MOST_COLUMNS} most specific that its subclasses share.": self._is_dense,
        }
        self.notices = tuple(Notice(kind="bounded", message=m) for m, hit in bounds.items() if hit)

    def __len__(self) -> int:
        return len(self._columns)

    def for_context(self, rows: Numbers) -> Callable[[int], TargetView]:
        return partial(self._view, Context(self._inheritance, rows))

    def _view(self, context: Context, target: int) -> TargetView:
        members = row_of(self._kb.members, target)
        target = self._taxonomy.numbers[self._kb.taxonomy.iris[target]]
        branches = Branches(context, target, members)
        columns = self._usable(context, target, branches)
        columns = columns[self._named_first(target, columns)]
        matrix = branches.matrix(columns)
        return TargetView(
            matrix=matrix,
            allowed=np.full(len(columns), MAY_HOLD, dtype=np.uint8),
            expression=partial(self._expression, columns),
            dependence=_dependence(matrix, context, branches),
        )

    def _usable(self, context: Context, target: int, branches: Branches) -> Numbers:
        columns, by_heads, by_members = branches.support(heads_only=self._is_dense)
        is_free = ~among(columns, context.universal)
        is_free &= ~self._gives_away(context, target, branches, columns)
        kept = np.flatnonzero(
            is_free & (by_heads >= least_support(branches.count, self._min_support))
        )
        if not len(kept):
            # No clause can rest on these. One is kept, so that the class gets the 0 it earned.
            return columns[is_free & (by_members >= self._min_support)][:1]
        if self._is_dense and len(kept) > MOST_COLUMNS:
            kept = kept[_least_outdone(by_heads[kept] * MOST_CLAUSES // branches.count)]
        return columns[kept]

    def _gives_away(
        self, context: Context, target: int, branches: Branches, columns: Numbers
    ) -> NDArray[np.bool_]:
        is_circular = among(self._fillers[columns], row_of(self._taxonomy.descendants, target))
        kin = context.places[row_of(self._taxonomy.ancestors, target)]
        related = np.concatenate((kin[kin >= 0], branches.members))
        if np.count_nonzero(context.states[related]) == np.count_nonzero(context.states):
            # Beside classes that state nothing, stating anything at all would pass for a pattern.
            return is_circular | self._is_vague[columns]
        return is_circular

    def _named_first(self, target: int, columns: NDArray) -> NDArray[np.intp]:
        """Put first the fillers that the target's label mentions, as a curator would in a tie."""
        label, labels = self._labels[target], self._labels
        fillers = np.minimum(self._fillers[columns], len(labels) - 1).tolist()
        mentioned = [len(labels[filler]) if labels[filler] in label else 0 for filler in fillers]
        return np.argsort(np.negative(mentioned), kind="stable")

    def _expression(self, columns: NDArray, condition: Condition) -> Expression:
        return self._restrictions.expression(self._columns[columns[condition.column]])


def subclass_features(kb: KnowledgeBase, settings: Settings) -> SubclassFeatures:
    if kb.restrictions is None:
        raise ValueError("the instances of this knowledge base are not subclasses")
    if settings.group_by is not None:
        raise SettingsError("--group-by groups individuals, and the instances here are subclasses")
    return SubclassFeatures(kb, kb.restrictions, settings)


def least_support(branches: int, min_support: int) -> int:
    """A rule here is a proposed definition, which a clause for a few exceptions would spoil."""
    return max(min_support, math.ceil(branches / MOST_CLAUSES))


def _least_outdone(tenths: Numbers) -> NDArray[np.intp]:
    """Of columns from the most specific on, those with the fewest before them that as many have.

    To keep those that suit the class best would let the branches held out choose the rule.
    """
    reaches = tenths[:, None] >= np.arange(MOST_CLAUSES + 1)
    outdone = reaches.cumsum(axis=0)[np.arange(len(tenths)), tenths]
    return np.sort(outdone.argsort(kind="stable")[:MOST_COLUMNS])


def _dependence(matrix: Matrix, context: Context, branches: Branches) -> Dependence | None:
    """Of the members only the heads are learned from."""
    groups = np.where(branches.is_member, branches.heads, context.cousins)
    if (groups == context.positions).all():
        return None
    return dependence_of(matrix, groups, branches.heads == context.positions)


def _wanted(kb: KnowledgeBase, restrictions: Restrictions, settings: Settings) -> NDArray[np.intp]:
    """The columns of the kinds asked for, and of properties that were not excluded."""
    closure = restrictions.closure
    resolver = Resolver(kb.names, {property for property, _ in closure.roles}, "property")
    excluded = set(map(resolver.resolve, settings.exclude_properties))
    barred = [i for i, (property, _) in enumerate(closure.roles) if property in excluded]
    wanted = np.full(len(closure.role_of), "existential" in settings.features)
    for column in np.flatnonzero(closure.filler_of > len(restrictions.taxonomy)).tolist():
        restriction = restrictions.expression(column)
        if isinstance(restriction, Value | Range):
            kind = "value" if isinstance(restriction, Value) else "range"
            wanted[column] = kind in settings.features
    return np.flatnonzero(wanted & ~np.isin(closure.role_of, barred))


def _most_specific_first(
    kb: KnowledgeBase, restrictions: Restrictions, columns: NDArray[np.intp]
) -> NDArray[np.intp]:
    """Of conditions that select the same rows a learner takes the first, and so says the most."""
    closure = restrictions.closure
    holders = np.bincount(closure.held.indices, minlength=len(closure.role_of))[columns]
    thing_and_value = 0, 1
    depths = np.append(np.diff(restrictions.taxonomy.ancestors.indptr), thing_and_value)
    filler_depths = depths[np.minimum(closure.filler_of[columns], len(restrictions.taxonomy) + 1)]
    role_depths = np.array([len(kb.properties.above(*role)) for role in closure.roles])
    return columns[np.lexsort((-role_depths[closure.role_of[columns]], -filler_depths, holders))]
