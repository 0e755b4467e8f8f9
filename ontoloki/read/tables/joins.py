"""Refuse a table that speaks of nothing that the other inputs know.

Such a table would add no feature and no member, and the run would blame the ontology.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ontoloki.base.errors import InputError
from ontoloki.base.names import LOCAL, Names
from ontoloki.base.vocabulary import TYPE
from ontoloki.read.collector import Collector
from ontoloki.read.tables.directory import Directory, Mask
from ontoloki.read.tables.layouts import Layout


@dataclass(eq=False)
class Reach:
    """The terms that one table mentions, by their cells."""

    layout: Layout
    subjects: dict[str, int] = field(default_factory=dict)
    classes: dict[str, int] = field(default_factory=dict)
    values: dict[str, int] = field(default_factory=dict)

    def terms(self) -> list[int]:
        return [*self.subjects.values(), *self.classes.values(), *self.values.values()]


def check_joins(tables: Sequence[Reach], known: int, into: Collector) -> None:
    """`known` is the number of terms that the inputs other than tables gave."""
    directory = Directory(into)
    _check_headers(tables, directory)
    joined = np.arange(len(into.numbers)) < known
    # A hierarchy stands by itself, and so do memberships where there is nothing else to join.
    founders = [table for table in tables if table.layout.is_hierarchy]
    if not known and not founders:
        founders = [table for table in tables if table.layout.having(TYPE)] or list(tables)
    for table in founders:
        joined[table.terms()] = True
    waiting = [table for table in tables if table not in founders]
    while ready := [table for table in waiting if _joins(table, joined, directory)]:
        waiting = [table for table in waiting if table not in ready]
        for table in ready:
            names, noun = (
                (table.classes, "classes") if table.classes else (table.subjects, "identifiers")
            )
            lone = [name for name, number in names.items() if not joined[number]]
            table.layout.tally.note(
                "info", f"{noun} that no other input has", *lone[:3], count=len(lone)
            )
            joined[table.terms()] = True
    useful = {table.layout.grid.path for table in tables if table not in waiting}
    for table in waiting:
        if table.layout.grid.path not in useful:
            raise _joins_nothing(table, joined, directory, Names({}, into.prefixes))
        table.layout.tally.note(
            "skipped", "sheets that join nothing", table.layout.grid.table.sheet
        )


def _check_headers(tables: Sequence[Reach], directory: Directory) -> None:
    for grid in (table.layout.grid for table in tables if not table.layout.grid.has_known_heading):
        heading = grid.header[grid.subject]
        if directory.by_identifier({heading}, [directory.individuals], None):
            reason = f"the first row is about {heading!r}, where a header should be"
            raise grid.error(reason, is_headless=True)


def _joins(table: Reach, joined: Mask, directory: Directory) -> bool:
    if joined[[*table.subjects.values(), *table.classes.values()]].any():
        return True
    # Classes as values are features, unless nothing has members; then they were meant as classes.
    things = directory.individuals | (directory.classes & directory.individuals.any())
    return bool((joined & things)[list(table.values.values())].any())


def _joins_nothing(table: Reach, joined: Mask, directory: Directory, names: Names) -> InputError:
    sides = [
        (table.subjects, directory.individuals),
        (table.classes or table.subjects, directory.classes),
    ]
    sides.append((table.subjects, directory.everything))
    advice = "use the same ones, or declare a prefix with --prefix"
    if not table.classes and not (directory.individuals & joined).any():
        advice = "no input has instances, so add one, or say which column has the classes"
    for cells, pool in sides:
        if example := directory.example(pool & joined):
            ours, theirs = next(iter(cells)), names.curie(example).removeprefix(LOCAL)
            return table.layout.grid.error(
                f"the table joins nothing: it has identifiers such as {ours!r}, and the other "
                f"inputs such as {theirs!r}; {advice}",
                table.layout.line_of(ours),
            )
    return table.layout.grid.error("the table joins nothing: the other inputs name nothing")
