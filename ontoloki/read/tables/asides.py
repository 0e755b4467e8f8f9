"""Columns that are about a row or a term, and so are no facts about an instance."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.answers import answer_of
from ontoloki.read.annotations.evidence import is_evidence
from ontoloki.read.annotations.relations import RELATIONS
from ontoloki.read.curies import IDENTIFIER
from ontoloki.read.tables.cells import MISSING
from ontoloki.read.tables.directory import Directory
from ontoloki.read.tables.roles import Role, key_of

if TYPE_CHECKING:
    from ontoloki.read.tables.grids import Grid

_NEGATING = ("not", "negated", "isnegated", "negation", "negate", "excluded", "isexcluded")
_NOT = re.compile(r"(?:^|[|,;\s])not(?:$|[|,;\s_])", re.IGNORECASE)
_NEVER = re.compile(r"0+ ?/ ?\d+|0+(?:[.,]0+)? ?%|excluded(?: \(.*)?|HP:0040285", re.IGNORECASE)
_ASPECT = re.compile(r"[PFCIMH]|BP|MF|CC|(?:\w+[ _])?(?:process|function|component)", re.IGNORECASE)
_OF_THE_TERM = ("aspect", "namespace", "ontology", "category")
_NAMING = re.compile(r"name|label|term|desc|title|text")


def evident_roles(grid: "Grid") -> Iterator[tuple[int, str]]:
    """The roles that a column's heading and cells leave no doubt about."""
    classes = [n for n, name in enumerate(grid.names) if name == "class"]
    has_terms = any(IDENTIFIER.match(cell) for n in classes for cell in grid.distinct(n)[:20])
    for position, heading in enumerate(map(key_of, grid.header)):
        if heading in (
            "instance",
            "class",
            "property",
            "predicate",
            "attribute",
            "value",
            "object",
        ):
            continue
        cells = [cell for cell in grid.distinct(position) if cell not in MISSING and cell != "-"]
        if not cells:
            continue
        if heading in _NEGATING and all(_negates(cell) is not None for cell in cells):
            yield position, "not"
        elif _is_qualifier(heading, cells, has_terms):
            yield position, "qualifier"
        elif has_terms and heading == "frequency" and any(map(_NEVER.fullmatch, cells)):
            yield position, "frequency"
        elif has_terms and heading.startswith("evidence") and all(map(is_evidence, cells)):
            yield position, "evidence"
        elif has_terms and heading in _OF_THE_TERM and all(map(_ASPECT.fullmatch, cells)):
            yield position, "ignore"


def _is_qualifier(heading: str, cells: list[str], has_terms: bool) -> bool:
    if heading.startswith("qualifier") and any(map(_NOT.search, cells)):
        return True
    rests = (_NOT.sub("", cell).lower().replace(" ", "_") for cell in cells)
    are_known = all(not rest or rest in RELATIONS for rest in rests)
    return are_known and (has_terms or any(map(_NOT.search, cells)))


def _negates(cell: str) -> bool | None:
    if cell in MISSING or cell in ("", "-"):
        return False
    return True if cell.lower() in (*_NEGATING, "x", "absent") else answer_of(cell)


def denying(grid: "Grid", role: Role, cells: NDArray[np.int32]) -> NDArray[np.bool_]:
    """The rows that this column turns into their opposite."""
    says = np.zeros(len(grid.texts), dtype=bool)
    for number in np.unique(cells).tolist():
        cell = grid.texts[number]
        if role.role == "qualifier":
            says[number] = bool(_NOT.search(cell))
        elif role.role == "frequency":
            says[number] = bool(_NEVER.fullmatch(cell))
        elif role.role == "not":
            answer = cell.casefold() == role.detail.casefold() if role.detail else _negates(cell)
            if answer is None:
                reason = f"{cell!r} is neither yes nor no; name the cell that negates a row"
                line = int(grid.lines[(cells == number).argmax()])
                raise grid.error(f"{reason}, as in '{role.column}=not absent'", line)
            says[number] = answer
    return says[cells]


def names_beside(grid: "Grid", known: Directory) -> Iterator[tuple[int, int]]:
    """Each column that only spells out another's identifiers, with that other."""
    others = [n for n in range(len(grid.header)) if n != grid.subject and n not in grid.long]
    owners = [n for n in others if all(map(IDENTIFIER.match, grid.distinct(n)[:20] or [""]))]
    subjects = grid.cells[:, grid.subject]
    for position in set(others) - set(owners) if owners and not grid.is_hierarchy else ():
        names = grid.cells[:, position]
        for owner in owners:
            if grid.names[position] == "class" or not _go_together(grid.cells[:, owner], names):
                continue
            is_named_so = _NAMING.search(grid.names[position]) and not _go_together(subjects, names)
            if is_named_so or _are_labels(grid.distinct(position), known):
                yield position, owner
                break


def _go_together(identifiers: NDArray[np.int32], names: NDArray[np.int32]) -> bool:
    """Whether they are one to one, but for a few that were renamed or share a name."""
    both = (identifiers > 0) & (names > 0)
    pairs = np.unique(identifiers[both].astype(np.int64) << 32 | names[both])
    sides = len(np.unique(pairs >> 32)), len(np.unique(pairs & 0xFFFFFFFF))
    return len(pairs) > 1 and min(sides) >= 0.9 * len(pairs)


def _are_labels(cells: list[str], known: Directory) -> bool:
    sample = {re.split(r"[|;]", cell)[0].strip() for cell in cells[:200]}
    return 2 * len(known.by_label(sample, [known.classes], str.casefold)) > len(sample)
