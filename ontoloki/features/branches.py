"""Divide the descendants of a class into branches that owe each other nothing.

A restriction that one class hands down to fifty is one observation. So a *branch* is a topmost
member that states anything, its *head*, with those below it; and a member keeps only what it has
from within its branch. A member below two heads joins one of them.

With two branches, too few to cross-validate, the larger is split: its head stands alone and hands
nothing down, as the target does not.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from ontoloki.features import descent
from ontoloki.features.descent import Holders, Lines
from ontoloki.kb.relations import Flags, Numbers, gather
from ontoloki.kb.taxonomy import Taxonomy, row_of
from ontoloki.numeric.matrix import Matrix
from ontoloki.numeric.uncompiled import unless_small

LEAST_BRANCHES = 3
"""One to hold out, and two for a clause to rest on."""
_FEW_STEPS = 50_000
_COMMON = 64
"""A column that one class in so many has is also kept as bits, in at most twice the room."""
_Function = TypeVar("_Function", bound=Callable[..., object])


class Inheritance:
    """What each class states, and what it holds once it has inherited too."""

    def __init__(self, taxonomy: Taxonomy, own: csr_array, held: csr_array) -> None:
        self.taxonomy, self.held, self.width = taxonomy, held, held.shape[1]
        self.parents, self.parent_counts = (
            _lines(taxonomy.parents),
            np.diff(taxonomy.parents.indptr),
        )
        self.by_class = _lines(own), _lines(held)
        self.by_column = _holders(own), _holders(held)
        self.states, self.held_counts = np.diff(own.indptr) > 0, np.diff(held.indptr)
        self.holder_counts = np.diff(self.by_column[1][0])
        self.depths = np.diff(taxonomy.ancestors.indptr)
        self.steps = int(self.depths.astype(np.int64) @ self.held_counts)
        """The restrictions of each member of each class, in all."""

    def runnable(self, function: _Function) -> _Function:
        is_small = self.steps + self.taxonomy.ancestors.nnz < _FEW_STEPS
        return unless_small(function, is_small=is_small)


class Context:
    """Some classes as rows, with all below them."""

    def __init__(self, inheritance: Inheritance, rows: Numbers) -> None:
        self.inheritance, self.rows = inheritance, np.ascontiguousarray(rows, dtype=np.int32)
        self.positions = np.arange(len(rows), dtype=np.int32)
        self.places = np.full(len(inheritance.taxonomy), -1, dtype=np.int32)
        self.places[rows] = self.positions
        self.states = inheritance.states[rows]
        lower, upper, _ = self.links_from(rows)
        lower, upper = lower[upper >= 0], upper[upper >= 0]
        is_below_top = np.zeros(len(rows), dtype=bool)
        is_below_top[lower] = True
        self.cousins = self.heads(lower, upper, self.states & is_below_top)
        """For each row, its head among the branches of the topmost ones.

        A target's non-members are held out by these. Else a condition that no branch of theirs
        happens to have would be chosen in training, and then tested on the very same branches.
        """
        tops = rows[~is_below_top]
        # In order, a column that all the tops have is a run as long as they are many.
        columns = np.sort(gather(inheritance.held, tops)[1])
        ends = columns[len(tops) - 1 :]
        self.universal: Numbers = ends[ends == columns[: len(ends)]]
        """The columns that every row holds."""

    def links_from(self, classes: Numbers) -> Numbers:
        """From the top down: each class's row, its parent's row or -1, and that parent."""
        known = self.inheritance
        order = self.places[classes[known.depths[classes].argsort()]]
        links = np.empty((3, known.parent_counts[classes].sum()), dtype=np.int32)
        known.runnable(descent.list_links)(known.parents, self.rows, self.places, order, links)
        return links

    def heads(self, lower: Numbers, upper: Numbers, hands_down: Flags) -> Numbers:
        """For each row, a topmost one above it that hands something down; else itself."""
        heads = np.where(hands_down, self.positions, np.int32(-1))
        self.inheritance.runnable(descent.find_heads)(lower, upper, self.rows, heads)
        return np.where(heads < 0, self.positions, heads)


class Support(NamedTuple):
    columns: Numbers
    """Those in use, in order."""
    by_heads: Numbers
    by_members: Numbers
    """A member counts once for each way in which it has the column."""


class Branches:
    """The members of one target, as rows of a context."""

    def __init__(self, context: Context, target: int, members: Numbers) -> None:
        self._context, self._target, known = context, target, context.inheritance
        self.members = context.places[members]
        # The last place answers for a parent outside the context.
        is_member = np.zeros(len(context.rows) + 1, dtype=bool)
        is_member[self.members] = True
        self.is_member = is_member[:-1]
        lower, upper, parents = context.links_from(members)
        is_inside = is_member[upper]
        # A link to a parent that is no kin of the target is stated as much as a restriction is.
        outer = np.flatnonzero(~is_inside & (known.held_counts[parents] > 0))
        outer = outer[~among(parents[outer], row_of(known.taxonomy.ancestors, target))]
        adopted, foreign = lower[outer], parents[outer]
        lower, upper = lower[is_inside], upper[is_inside]
        self._states = context.states & self.is_member
        self._states[adopted] = True

        self._hands_down = self._states.copy()
        self.heads = self._whole = context.heads(lower, upper, self._hands_down)
        """For each row of a member, the row of its branch's head."""
        while 1 < (count := self._count()) < LEAST_BRANCHES and self._split():
            self.heads = context.heads(lower, upper, self._hands_down)
        self.count = count
        within, of_head = self.heads[lower] == self.heads[upper], self.heads[adopted] == adopted
        self._links = lower[within], upper[within], adopted[of_head], foreign[of_head]

    def support(self, *, heads_only: bool) -> Support:
        """What the members state, and what the heads have by their foreign parents.

        What the target has too counts only if the parent states it, as they may share its source.
        """
        rows, known = self._context.rows, self._context.inheritance
        sources = self._sources(heads_only)
        room = min(known.width, known.held_counts[sources[descent.OWNER]].sum())
        slots, table = np.zeros(known.width, np.int32), np.zeros((room, descent.FIELDS), np.int32)
        slots[row_of(known.held, self._target)] = 1
        size = known.runnable(descent.tally_columns)(*known.by_class, rows, sources, slots, table)
        table = table[:size]
        if self.heads is not self._whole:
            # Those below a split head have its restrictions whatever they state, so these are
            # evidence only if another whole branch has them too.
            is_shared = table[:, descent.BRANCH] == descent.SEVERAL
            table = table[is_shared | (table[:, descent.BY_SPLIT] == 0)]
        fields = table.take(table[:, descent.COLUMN].argsort(), axis=0).T
        return Support(fields[descent.COLUMN], fields[descent.BY_HEADS], fields[descent.BY_MEMBERS])

    def matrix(self, columns: Numbers) -> Matrix:
        """Members have what they have from their branch, and the others all that they hold."""
        context, known = self._context, self._context.inheritance
        rows, places, is_other = context.rows, context.places, ~self.is_member
        # The target is a non-member of itself, but no counterexample to its own definition.
        if places[self._target] >= 0:
            is_other[places[self._target]] = False
        sides = self.is_member, is_other, np.zeros(len(rows), dtype=bool)
        starts = np.zeros(len(columns) + 1, np.int64)
        cells = np.empty(np.minimum(known.holder_counts[columns], len(rows)).sum() + 1, np.int32)
        known.runnable(descent.fill_columns)(
            *known.by_column, rows, places, sides, self._links, self._target, columns, starts, cells
        )
        cells = cells[: starts[-1]]
        by_row = np.zeros(len(rows) + 1, np.int64), np.empty_like(cells)
        known.runnable(descent.transpose)(starts, cells, *by_row)
        return Matrix(*by_row, starts, cells, np.empty((0, len(rows))))

    def _count(self) -> int:
        return int(np.count_nonzero(self.heads[self.members] == self.members))

    def _split(self) -> bool:
        """Let the head with the most staters below it hand nothing down, if there is one."""
        context, staters = self._context, self.members[self._states[self.members]]
        above = context.rows[self.heads[staters[self.heads[staters] != staters]]]
        if len(above):
            classes, counts = np.unique(above, return_counts=True)
            self._hands_down[context.places[classes[counts.argmax()]]] = False
        return len(above) > 0

    def _sources(self, heads_only: bool) -> Numbers:
        context, (lower, upper, adopted, foreign) = self._context, self._links
        heirs = np.ones(len(context.rows), np.int32)
        context.inheritance.runnable(descent.count_heirs)(lower, upper, heirs)
        own = self.members[self.heads[self.members] == self.members] if heads_only else self.members
        rows, owners = np.concatenate((own, adopted)), np.concatenate((context.rows[own], foreign))
        order = rows.argsort()
        rows = rows[order]
        sums = self.heads[rows] == rows, heirs[rows], ~self._hands_down[rows]
        return np.array((rows, *sums, self._whole[rows], owners[order]), dtype=np.int32)


def among(values: NDArray, ordered: NDArray) -> Flags:
    if not len(ordered):
        return np.zeros(len(values), dtype=bool)
    return ordered.take(ordered.searchsorted(values), mode="clip") == values


def _holders(matrix: csr_array) -> Holders:
    starts, classes = _lines(matrix.tocsc())
    size, width = matrix.shape
    common = np.flatnonzero(np.diff(starts) > size // _COMMON)
    firsts, bits = np.full(width, -1, np.int32), np.empty((len(common), (size + 7) // 8), np.uint8)
    firsts[common] = np.arange(len(common)) * bits.shape[1]
    for line, column in enumerate(common.tolist()):
        flags = np.zeros(size, dtype=bool)
        flags[classes[starts[column] : starts[column + 1]]] = True
        bits[line] = np.packbits(flags, bitorder="little")
    return starts, classes, firsts, bits.ravel()


def _lines(matrix: csr_array | csc_array) -> Lines:
    return matrix.indptr.astype(np.int32, copy=False), matrix.indices.astype(np.int32, copy=False)
