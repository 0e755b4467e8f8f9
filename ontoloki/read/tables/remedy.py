"""The --columns option that would settle a table, for a user to correct and paste."""

import shlex

from ontoloki.base.names import local_name
from ontoloki.base.vocabulary import LABEL, SUBCLASS_OF, TYPE
from ontoloki.read.curies import IDENTIFIER
from ontoloki.read.tables.directory import Directory
from ontoloki.read.tables.grids import FRACTION, Grid

_ROLES = {LABEL: "label", TYPE: "class", SUBCLASS_OF: "parent"}
_SHOWN = 12


def remedy(grid: Grid, known: Directory, *, is_headless: bool = False) -> str:
    roles = [_ROLES.get(meaning or "", "fact") for meaning in grid.meanings]
    for position, role in zip(grid.long, ("property", "value"), strict=False):
        roles[position] = role
    free = [n for n, role in enumerate(roles) if role == "fact"]
    if "class" not in roles:
        for position in [n for n in free if _names_classes(grid, n, known)][:1]:
            roles[position] = "class"
    subject = grid.subject if grid.is_hierarchy else _likeliest_key(grid, roles)
    roles[subject] = "class" if grid.is_hierarchy else "instance"
    entries = [
        f"{heading if heading and not is_headless else number + 1}={role}"
        for number, heading, role in zip(grid.numbers, grid.header, roles, strict=True)
        if role != "fact" or len(roles) <= _SHOWN
    ]
    entries += ["*=fact"] * (len(roles) > _SHOWN)
    entries += [f"{role.column}={role.role} {role.detail}".strip() for role, _ in grid.asides]
    option = shlex.quote(f"{grid.tally.name}: {', '.join(entries)}")
    return f"To say what each column is for, correct and add: --columns {option}"


def _likeliest_key(grid: Grid, roles: list[str]) -> int:
    if grid.is_settled and roles[grid.subject] != "class":
        return grid.subject
    free = [n for n, role in enumerate(roles) if role in ("fact", "label")] or [grid.subject]
    cells = {n: grid.distinct(n) for n in free}
    return max(free, key=lambda n: (not any(map(FRACTION.fullmatch, cells[n])), len(cells[n])))


def _names_classes(grid: Grid, column: int, known: Directory) -> bool:
    cells = grid.distinct(column)[:100]
    names = {
        local_name(cell) if "://" in cell else cell.replace(":", "_")
        for cell in filter(IDENTIFIER.fullmatch, cells)
    }
    found = len(known.by_identifier(names, [known.classes], None))
    return 2 * (found + len(known.by_label(set(cells), [known.classes], str.casefold))) > len(cells)
