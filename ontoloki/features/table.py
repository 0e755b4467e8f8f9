"""Flatten a knowledge base into a table in which each column equals a class expression."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.memo import Memo
from ontoloki.base.notices import Notice
from ontoloki.base.settings import Settings
from ontoloki.expressions.model import Expression, Not
from ontoloki.features.elaboration import Elaboration, Kinds, kind_of_path, kinds_of, surcharges
from ontoloki.features.flags import EndTest, FlagBuilder, Flags
from ontoloki.features.giveaways import Masks, OwnTypes, Trees
from ontoloki.features.groups import Groups, group
from ontoloki.features.measures import MAX_NEIGHBOUR_MEASURES, Quantity, measures_of, scales_of
from ontoloki.features.paths import Links, Step
from ontoloki.features.predicates import predicates_of
from ontoloki.features.serials import without_serials
from ontoloki.features.view import TargetView
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers
from ontoloki.numeric.matrix import MAY_HOLD, MAY_NEGATE, Condition, Matrix
from ontoloki.numeric.slicing import select

MAX_PATHS = 1000
"""Of two steps or more. Each costs a millisecond or two, and the rarer ones never earn a place."""


@dataclass(frozen=True, kw_only=True, eq=False)
class FeatureTable:
    """The features of every instance. Threads may share it."""

    kb: KnowledgeBase
    settings: Settings
    flags: Flags
    measures: Sequence[Quantity]
    trees: Trees
    groups: Groups | None
    """The instances that are one observation; None if each stands alone."""
    notices: tuple[Notice, ...]

    def __len__(self) -> int:
        return self.flags.matrix.shape[1] + len(self.measures)

    @cached_property
    def flag(self) -> Callable[[int], Expression]:
        return Memo(partial(self.flags.expression, kb=self.kb)).__getitem__

    def for_context(self, rows: Numbers) -> Callable[[int], TargetView]:
        """Slice these instances, in this order, once for all targets that share the context."""
        table, least = self.flags.matrix, self.settings.min_support
        slots = np.zeros(table.shape[1], np.int32)
        flags, columns = select(self._starts, table.indices, rows, least, slots)
        measures, values = self._varying(rows)
        column_starts = flags[2]
        holders = column_starts[1:] - column_starts[:-1]
        presence = (holders == np.count_nonzero(self._has_fact[rows])).nonzero()[0]
        matrix = Matrix(*flags, values, self._surcharges(columns, presence, measures))
        allowed_for = self.masks(rows, matrix, columns, presence)
        numbers, flag, flag_count = columns.data, self.flag, len(columns)

        def expression(condition: Condition) -> Expression:
            column, negated, cut = condition
            if column < flag_count:
                held = flag(numbers[column])
            else:
                position = column - flag_count
                measure, is_upper = measures[position // 2], bool(position % 2)
                held = measure.expression(values[position], cut, is_upper=is_upper)
            return Not(held) if negated else held

        def many(flags: list[int]) -> tuple[Expression, ...]:
            return tuple(map(flag, map(numbers.__getitem__, flags)))

        dependence = self.groups and self.groups.among(rows, matrix)
        return lambda target: TargetView(matrix, allowed_for(target), expression, dependence, many)

    def masks(
        self,
        rows: Numbers,
        matrix: Matrix,
        columns: Numbers,
        presence: Sequence[int] | NDArray[np.intp] = (),
    ) -> Callable[[int], NDArray[np.uint8]]:
        """What each target may read of a slice, whose flags are these columns of the table.

        The flags in `presence` hold for every row with any fact. Their negation would make a
        pattern out of the instances about which nothing is known.
        """
        negation, values = "negation" in self.settings.features, matrix.measures
        allowed = np.full(len(columns) + len(values), MAY_HOLD | MAY_NEGATE * negation, np.uint8)
        if len(values):
            # Where each row has one value, the twin measure says the opposite in an open world.
            is_single = ~(values[::2] > -values[1::2]).any(axis=1)
            allowed[len(columns) :][np.repeat(is_single, 2)] = MAY_HOLD
        allowed[np.asarray(presence, np.intp)] = MAY_HOLD
        if not self._tests_classes:
            return lambda target: allowed
        classes, own = self._types
        masks = Masks(self.trees, allowed, classes[columns], own[columns])
        type_count = int(columns.searchsorted(self._own_type_count))
        if not type_count:
            return masks.allowed
        types = OwnTypes(self.kb, self.trees, rows, matrix, negation=negation)

        def allowed_for(target: int) -> NDArray[np.uint8]:
            allowed = masks.allowed(target)
            types.settle(allowed[:type_count], target)
            return allowed

        return allowed_for

    def _surcharges(
        self, columns: Numbers, presence: NDArray[np.intp], measures: Sequence[Quantity]
    ) -> NDArray[np.float32]:
        kinds = self._kinds.take(columns)
        kinds[presence] = Elaboration.AMOUNT_KNOWN
        if measures:
            paths = [kind_of_path(each.steps, len(each.steps) + 1) for each in measures]
            kinds = np.append(kinds, np.repeat(paths, 2))
        return surcharges(kinds)

    @cached_property
    def _kinds(self) -> Kinds:
        return kinds_of(self.flags)

    def _varying(self, rows: Numbers) -> tuple[list[Quantity], NDArray[np.float64]]:
        measures, values = [], [np.empty((0, len(rows)))]
        for measure in self.measures:
            twins = measure.at(rows)
            has_support = np.count_nonzero(~np.isnan(twins[0])) >= self.settings.min_support
            if has_support and (twins != twins[:, :1]).any():
                measures.append(measure)
                values.append(twins)
        return measures, np.concatenate(values)

    @cached_property
    def _starts(self) -> NDArray[np.int64]:
        return self.flags.matrix.indptr.astype(np.int64)

    @cached_property
    def _has_fact(self) -> NDArray[np.bool_]:
        """Types come first in a row, so a row with any other fact ends in one."""
        starts, columns = self._starts, self.flags.matrix.indices
        has_fact = starts[1:] > starts[:-1]
        has_fact[has_fact] = columns[starts[1:][has_fact] - 1] >= self._own_type_count
        return has_fact

    @cached_property
    def _own_type_count(self) -> int:
        """Types of the instance itself are the first columns."""
        is_own = np.array([family.depth == 0 for family in self.flags.families], dtype=bool)
        return int(np.count_nonzero(is_own[self.flags.family]))

    @cached_property
    def _tests_classes(self) -> bool:
        return bool((self._types[0] >= 0).any())

    @cached_property
    def _types(self) -> tuple[Numbers, NDArray[np.bool_]]:
        """For each flag: the class that it tests or -1, and whether it can at the instance."""
        flags = self.flags
        is_class = np.array([family.test is EndTest.CLASS for family in flags.families], dtype=bool)
        own = np.array([family.reads_own_type for family in flags.families], dtype=bool)
        return np.where(is_class[flags.family], flags.term, -1), own[flags.family]


def flatten(kb: KnowledgeBase, settings: Settings) -> FeatureTable:
    """The table of a knowledge base of individuals, with the kinds of feature that are set."""
    grouping = () if settings.group_by is None else (settings.group_by,)
    named, left_out = predicates_of(kb, (*settings.exclude_properties, *grouping))
    links = {p: matrix for p, matrix in kb.links.items() if p in named}
    attributes = {p: attribute for p, attribute in kb.attributes.items() if p in named}
    kinds = settings.features
    depth = settings.depth if "existential" in kinds else 1
    trees = Trees(kb)
    builder = FlagBuilder(kb, attributes, trees.visible_types(), settings)
    scales = scales_of(attributes) if "range" in kinds else []
    scales, serials = without_serials(scales, kb, settings.keep_properties)
    measures: list[Quantity] = []
    unmeasured = []

    paths = Links(links, inverses="inverse" in kinds)
    for walk in paths.walks(kb.instance_count, depth, settings.min_support, MAX_PATHS):
        builder.add(walk)
        if len(walk.steps) < depth:
            found = measures_of(walk, scales, settings.min_support)
            if len(measures) + len(found) <= len(scales) + MAX_NEIGHBOUR_MEASURES:
                measures += found
            else:
                unmeasured.append(walk.steps)

    notices = [
        _notice(kb, message, concerned)
        for message, concerned in {
            "paths kept only their commonest features, to bound the table": builder.bounded,
            f"paths have no ranges: the limit is {MAX_NEIGHBOUR_MEASURES} numbers on neighbours": (
                unmeasured
            ),
            f"chains of properties were left out: rules may use the {MAX_PATHS:,} commonest": (
                paths.left_out
            ),
        }.items()
        if concerned
    ]
    groups, flags, dependent = group(kb, settings, builder.finish(), measures)
    return FeatureTable(
        kb=kb,
        settings=settings,
        flags=flags,
        measures=measures,
        trees=trees,
        groups=groups,
        notices=(*dependent, *serials, *notices, *left_out),
    )


def _notice(kb: KnowledgeBase, message: str, paths: Iterable[tuple[Step, ...]]) -> Notice:
    distinct = list(dict.fromkeys(paths))
    texts = [
        " / ".join("inverse " * step.inverse + kb.names.label(step.property) for step in steps)
        or "the instance itself"
        for steps in distinct[:5]
    ]
    return Notice(kind="bounded", count=len(distinct), message=message, examples=tuple(texts))
