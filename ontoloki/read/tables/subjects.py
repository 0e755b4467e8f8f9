"""What a table is about where its header leaves that open: the other inputs decide."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from ontoloki.base.names import local_name
from ontoloki.base.vocabulary import TYPE
from ontoloki.read.curies import IDENTIFIER
from ontoloki.read.tables.directory import Directory
from ontoloki.read.tables.grids import FRACTION, NUMERAL, SUBJECTS, Grid

_SAMPLE = 200
_FEW_VALUES = 20


def settle_subjects(grids: Sequence[Grid], known: Directory) -> None:
    """Move a table's identifier column, or mark it as a hierarchy, where the joins show that."""
    for grid in (grid for grid in grids if not grid.roles):
        may_be_hierarchy = grid.parents and not grid.having(TYPE) and "instance" not in grid.names
        has_choice = len(grid.candidates) > 1 and sorted(grid.names) != ["id", "label"]
        if grid.is_hierarchy or not (may_be_hierarchy or has_choice):
            continue
        joins = _Joins(grid, [other for other in grids if other is not grid], known)
        if joins.share_of_instances(grid.subject):
            continue
        if may_be_hierarchy and not joins.share_of_instances(grid.parents[0]):
            has_facts = set(grid.having(None)) - {grid.subject, *grid.parents}
            grid.is_hierarchy = not has_facts or joins.names_classes(grid.subject)
        if not grid.is_hierarchy:
            _move_subject(grid, joins)


def _move_subject(grid: Grid, joins: "_Joins") -> None:
    own = grid.distinct(grid.subject)
    are_numbers = all(map(NUMERAL.fullmatch, own))
    is_measured = are_numbers and any(map(FRACTION.fullmatch, own))
    are_few = len(own) < min(_FEW_VALUES, len(grid.cells) / 3)
    # A customer or a date may have many values, but it repeats where another column does not.
    is_outdone = bool(grid.having(TYPE)) and 2 * len(own) <= len(grid.cells) and _has_key(grid)
    is_category = (are_few or is_outdone) and not any(map(IDENTIFIER.fullmatch, own))
    is_unfit = grid.names[grid.subject] not in SUBJECTS and (is_measured or is_category)
    # Memberships may well be of new instances, and facts about the values of other facts.
    if not is_unfit and (grid.having(TYPE) or (not are_numbers and joins.is_known(grid.subject))):
        return
    for column in grid.candidates[1:]:
        # A column that repeats more than the first is a link to the instances.
        is_key = is_unfit or len(grid.distinct(column)) >= len(own)
        if is_key and joins.share_of_instances(column) > 0.5:
            grid.subject = column
            grid.tally.note("info", "later columns read as the identifier", grid.header[column])
            return
    if is_unfit and grid.having(TYPE):
        grid.is_settled = False
        heading = grid.header[grid.subject]
        raise grid.error(f"the column {heading!r} does not seem to identify the instances")


def _has_key(grid: Grid) -> bool:
    columns = (grid.distinct(column) for column in grid.candidates[1:] if not grid.long)
    return any(len(c) == len(grid.cells) and not any(map(FRACTION.fullmatch, c)) for c in columns)


class _Joins:
    """What the other inputs know of a sample of each column, going by the ends of identifiers."""

    def __init__(self, grid: Grid, others: Sequence[Grid], known: Directory) -> None:
        self._others, self._known = others, known
        self._samples = {column: _sample(grid, column) for column in grid.candidates + grid.parents}

    def share_of_instances(self, column: int) -> float:
        sample = self._samples[column]
        return len(sample & self._instances) / max(len(sample), 1)

    def names_classes(self, column: int) -> bool:
        cells = (c for grid in self._others for n in grid.having(TYPE) for c in grid.distinct(n))
        return bool(self._found(self._samples[column], self._known.classes, cells))

    def is_known(self, column: int) -> bool:
        cells = (cell for grid in self._others for cell in grid.texts)
        return bool(self._found(self._samples[column], self._known.everything, cells))

    @cached_property
    def _instances(self) -> set[str]:
        names, pool = set().union(*self._samples.values()), self._known.individuals
        typing = (grid for grid in self._others if grid.having(TYPE) and not grid.is_hierarchy)
        members = (cell for grid in typing for cell in grid.distinct(grid.subject))
        labelled = self._known.by_label(names, [pool], str.casefold)
        return self._found(names, pool, members) | labelled.keys()

    def _found(self, names: set[str], pool: np.ndarray, cells: Iterable[str]) -> set[str]:
        in_files = self._known.by_identifier(names, [pool], None)
        return names.intersection(map(_bare, cells)) | in_files.keys()


def _sample(grid: Grid, column: int) -> set[str]:
    cells = grid.distinct(column)
    return set(map(_bare, cells[:: len(cells) // _SAMPLE + 1]))


def _bare(name: str) -> str:
    return local_name(name.strip("<>")) if ":" in name and IDENTIFIER.fullmatch(name) else name
