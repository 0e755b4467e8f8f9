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
from scipy.sparse import csc_array

from ontoloki.base.errors import SettingsError
from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice
from ontoloki.base.settings import Settings
from ontoloki.expressions.model import Expression, Range, Value
from ontoloki.features.branches import among, branches_of, cousins_of
from ontoloki.features.dependence import Dependence, dependence_of
from ontoloki.features.view import TargetView
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, distinct, gather
from ontoloki.kb.restrictions import Restrictions
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import MAY_HOLD, Condition, Matrix

MOST_CLAUSES = 10


class SubclassFeatures:
    """A `FeatureSource` whose columns are existential restrictions, the most specific first."""

    def __init__(self, kb: KnowledgeBase, restrictions: Restrictions, settings: Settings) -> None:
        self._kb, self._restrictions, self._min_support = kb, restrictions, settings.min_support
        self._taxonomy, closure = restrictions.taxonomy, restrictions.closure
        wanted = _most_specific_first(kb, restrictions, _wanted(kb, restrictions, settings))
        self._columns = closure.without_repeats(wanted)
        self._fillers = closure.filler_of[self._columns]
        self._held, self._own = closure.held[:, self._columns], closure.own[:, self._columns]
        self._states = np.diff(self._own.indptr) > 0
        has_children = np.diff(self._taxonomy.descendants.indptr) > 1
        is_top = has_children & (np.diff(self._taxonomy.parents.indptr) == 0)
        self._is_vague = np.append(is_top, (True, False)).take(self._fillers, mode="clip")
        """Columns whose filler is Thing, or the top of a tree."""
        self._labels = [*(kb.names.label(iri).casefold() for iri in self._taxonomy.iris), ""]
        message = "Transitive properties and property chains imply too much, and were not followed."
        self.notices = () if closure.chains_followed else (Notice(kind="bounded", message=message),)

    def __len__(self) -> int:
        return len(self._columns)

    def for_context(self, rows: Numbers) -> Callable[[int], TargetView]:
        order, cousins = np.argsort(rows), np.empty(len(rows), dtype=np.int32)
        cousins[order] = order[cousins_of(self._taxonomy, self._states, rows[order])]
        return partial(self._view, rows, order, cousins, self._held[rows].tocsc())

    def _view(
        self, rows: Numbers, order: NDArray, cousins: Numbers, held: csc_array, target: int
    ) -> TargetView:
        members, size = row_of(self._kb.members, target), len(rows)
        target = self._taxonomy.numbers[self._kb.taxonomy.iris[target]]
        places = order[np.searchsorted(rows, members, sorter=order)]

        # The target is a non-member of itself, but no counterexample to its own definition.
        is_other = rows != target
        is_other[places] = False

        branches = branches_of(self._taxonomy, self._own, self._held, target, members)
        columns, by_heads, by_members = branches.support()
        is_universal = held.indptr[columns + 1] - held.indptr[columns] == size
        is_barred = is_universal | self._gives_away(target, columns, rows[is_other])
        least = least_support(len(distinct(branches.heads)), self._min_support)
        if not (kept := (by_heads >= least) & ~is_barred).any():
            # No clause can rest on these. One is kept, so that the class gets the 0 it earned.
            kept[((by_members >= self._min_support) & ~is_barred).nonzero()[0][:1]] = True
        columns = columns[kept]

        ranking = self._named_first(target, columns)
        rank = np.argsort(ranking)
        member, theirs = branches.holders(columns)
        position, row = gather(held, columns)
        others = (rank[position] * size + row)[is_other[row]]
        cells = distinct(np.append(rank[theirs] * size + places[member], others))
        matrix = _matrix(cells % size, cells // size, size, len(columns))
        return TargetView(
            matrix=matrix,
            allowed=np.full(len(columns), MAY_HOLD, dtype=np.uint8),
            expression=partial(self._expression, columns[ranking]),
            dependence=_dependence(matrix, cousins, places, places[branches.heads]),
        )

    def _gives_away(self, target: int, columns: NDArray, others: Numbers) -> NDArray[np.bool_]:
        is_circular = among(self._fillers[columns], row_of(self._taxonomy.descendants, target))
        if among(others[self._states[others]], row_of(self._taxonomy.ancestors, target)).all():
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


def _dependence(
    matrix: Matrix, cousins: Numbers, members: NDArray, heads: NDArray
) -> Dependence | None:
    """Of the members only the heads are learned from. All are given as positions among the rows."""
    groups, is_exemplar = cousins.copy(), np.ones(len(cousins), dtype=bool)
    groups[members], is_exemplar[members] = heads, members == heads
    if np.array_equal(groups, np.arange(len(groups))):
        return None
    return dependence_of(matrix, groups, is_exemplar)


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


def _matrix(rows: NDArray, columns: NDArray, height: int, width: int) -> Matrix:
    """From cells in column order, without the overhead of SciPy, which a small class would feel."""
    # NumPy sorts 16-bit keys by radix, in linear time.
    by_row = np.argsort(rows.astype(np.min_scalar_type(height)), kind="stable")
    return Matrix(
        row_starts=np.append(0, np.cumsum(np.bincount(rows, minlength=height))),
        row_columns=columns[by_row].astype(np.int32),
        column_starts=columns.searchsorted(np.arange(width + 1)),
        column_rows=rows.astype(np.int32),
        measures=np.empty((0, height)),
    )
