"""Find a sheet's header and its columns' roles: as the user says, or else by its format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path

from ontoloki.base.errors import InputError
from ontoloki.read.tables.profiles import PROFILES, Profile
from ontoloki.read.tables.roles import OTHERS, Assignment, Role, parse_roles, placed, positions_of
from ontoloki.read.tables.rows import Opening, Row, Table, is_comment

_VERSION = re.compile(r"#\s*(?:version|date):\s*(\S+)")


@dataclass(frozen=True, slots=True)
class Recognised:
    table: Table
    roles: dict[int, Role] | None = None
    """None if they are left to the header and the cells."""
    profile: Profile | None = None
    version: str | None = None


def as_assigned(opening: Opening, assignment: Assignment, path: Path, strict: bool) -> Recognised:
    """Unless `strict`, the table may lack some of the columns, as new rows lack their classes."""
    if assignment.is_by_number:
        table = opening.headless()
    else:
        table = opening.headed(_best_header(opening, assignment))
    header = table.header
    for role in assignment.roles:
        if not strict and role.role not in ("instance", "name"):
            continue
        for column in (role.column, role.detail) if role.role == "name" else (role.column,):
            if column != OTHERS and not positions_of(column, header.cells):
                have = ", ".join(header.cells) if any(header.cells) else f"1 to {len(header.cells)}"
                reason = f"--columns names {column!r}, but the columns are {have[:300]}"
                raise InputError(reason, path, header.line)
    return Recognised(table, placed(assignment.roles, header.cells))


def _best_header(opening: Opening, assignment: Assignment) -> int:
    headings = [role.column for role in assignment.roles if not role.column.isdecimal()]
    counts = [sum(bool(positions_of(h, row.cells)) for h in headings) for row in opening.sample]
    return counts.index(max(counts)) if any(counts) else opening.header_position(())


def by_profile(opening: Opening, path: Path) -> Recognised | None:
    sample = opening.sample
    for profile in PROFILES:
        if profile.header:
            wide = (
                n for n, row in enumerate(sample) if len(row.cells) > 2 and row.cells[0][:1] != "#"
            )
            if (start := next(wide, None)) is not None and profile.fits(path, sample[start:]):
                header = Row(sample[start].line, profile.header.split(", "))
                return _shaped(opening, profile, header, start, path)
            continue
        for position, row in enumerate(sample[:40]):
            if profile.is_header(row) and profile.fits(path, sample[position + 1 :]):
                return _shaped(opening, profile, row, position + 1, path)
    return None


def _shaped(opening: Opening, profile: Profile, header: Row, start: int, path: Path) -> Recognised:
    def reshaped() -> Iterator[Row]:
        assert profile.reshape
        for row in filterfalse(is_comment, opening.rows_from(start)):
            try:
                yield from (Row(row.line, c) for c in profile.reshape(row.cells, header.cells))
            except ValueError as error:
                raise InputError(f"not valid {profile.name}: {error}", path, row.line) from None

    if profile.reshape:
        titles = tuple(row for row in opening.sample[:start] if row is not header)
        table = opening.below(header, reshaped(), titles=titles)
    else:
        table = opening.headed(start - 1)
    stated = (_VERSION.match(row.cells[0]) for row in table.titles)
    titles = tuple(row for row in table.titles if not row.cells[0].startswith("#"))
    return Recognised(
        replace(table, titles=titles),
        placed(parse_roles(profile.roles), table.header.cells),
        profile,
        next((match[1] for match in stated if match), None),
    )
