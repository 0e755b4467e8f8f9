"""What a user, or the profile of a known format, says that each column of a table is for."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ontoloki.base.errors import SettingsError
from ontoloki.read.tables.directory import loosely
from ontoloki.read.tables.rows import column_name

OF_THE_ROW = ("not", "qualifier", "frequency", "evidence", "source")
"""These say how far a row holds, and nothing about its instance."""
ROLES = (
    *("instance", "class", "term", "parent", "label", "synonym", "definition", "obsolete"),
    *("property", "value", "fact", "list", "name", "ignore", *OF_THE_ROW),
)
OTHERS = "*"

_ENTRY = re.compile(r"\s*(.+?)\s*=\s*(\w+)\s*([^,=]*?)\s*(?:,|$)")


class Role(NamedTuple):
    column: str
    """A heading, a number from 1, or * for all that are not named."""
    role: str
    detail: str = ""
    """A prefix for identifiers, a fact's property, the cell that says no, or what a name is of."""


class Assignment(NamedTuple):
    """The roles in the files whose names fit a pattern."""

    pattern: str
    roles: list[Role]

    def fits(self, name: str) -> bool:
        return name == self.pattern or fnmatchcase(name, self.pattern)

    @property
    def is_by_number(self) -> bool:
        """Whether the file has no header."""
        return all(role.column.isdecimal() or role.column == OTHERS for role in self.roles)


def parse_assignment(text: str) -> Assignment:
    """Read ``genes.tsv: gene=instance, term=class``."""
    name, colon, rest = re.sub(r"^[A-Za-z]:(?=[\\/])", "", text.strip()).partition(":")
    if not colon or "=" in name or not rest.strip():
        raise SettingsError(f"bad columns {text!r}; write 'FILE: COLUMN=ROLE, COLUMN=ROLE'")
    roles = parse_roles(rest)
    given = [role.role for role in roles]
    if given.count("instance") > 1 or not {"instance", "class"} & set(given):
        reason = "one column must be the instance or, in a hierarchy, the class"
        raise SettingsError(f"bad columns for {name}: {reason}")
    if given.count("property") != given.count("value") or given.count("value") > 1:
        raise SettingsError(f"bad columns for {name}: give one property and one value, or neither")
    return Assignment(re.split(r"[\\/]", name.strip())[-1], roles)


def parse_roles(text: str) -> list[Role]:
    roles, position = [], 0
    while text[position:].strip():
        entry = _ENTRY.match(text, position)
        if not entry or entry[2].lower() not in ROLES:
            found = (entry[0] if entry else text[position:]).strip(" ,")
            raise SettingsError(
                f"bad column {found!r}; write COLUMN=ROLE, with one of {', '.join(ROLES)}"
            )
        roles.append(Role(entry[1], entry[2].lower(), entry[3]))
        position = entry.end()
    return roles


def key_of(heading: str) -> str:
    return loosely(column_name(heading))


def positions_of(column: str, header: Sequence[str]) -> list[int]:
    found = [n for n, heading in enumerate(header) if key_of(heading) == key_of(column)]
    if not found and column.isdecimal() and 0 < int(column) <= len(header):
        return [int(column) - 1]
    return found


def placed(roles: Iterable[Role], header: Sequence[str]) -> dict[int, Role]:
    """The role of each column that has one, from left to right."""
    by_position: dict[int, Role] = {}
    for role in sorted(roles, key=lambda role: role.column == OTHERS):
        is_rest = role.column == OTHERS
        for position in range(len(header)) if is_rest else positions_of(role.column, header):
            by_position.setdefault(position, role)
    return dict(sorted(by_position.items()))
