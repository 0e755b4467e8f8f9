"""The values that one cell lists. A comma may be part of a name, and a semicolon of a sentence."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ontoloki.read.curies import IDENTIFIER

_MARK = re.compile(r"[|;,]")
_NO_LIST = re.compile(r"://|&#?\w+;")
"""A link, or text with an HTML entity."""
_MAX_WORDS = 6
_TERM = re.compile(r"(?<![\w/#=.-])[A-Za-z]+:\d{4,}(?=[\s()\[\],;|~^%]|$)")
_DECORATION = re.compile(r"[(\[~^%]|[^\s,;|]\s+[^\s,;|]|^[PFC]:[A-Z]+:")
_CODE = re.compile(r"(?=\S*\d)(?:[^\W\d]\S*|\d+(?:\.[\d-]+){2,})")
_FIGURES = re.compile(r"[^A-Za-z]*\d,\d.*|.*\d,? \d{4}\b.*")
"""A number with a comma in it, or a date."""


def lists_among(cells: Sequence[str], are_classes: bool) -> dict[str, list[str]]:
    """For those of a column's distinct cells that are not simply one value: their values."""
    lists = {}
    for cell in cells:
        if are_classes and _DECORATION.search(cell) and (terms := _TERM.findall(cell)):
            # As in GO:0005634(InterPro) and "nucleus [GO:0005634]".
            lists[cell] = terms
        elif _MARK.search(cell):
            lists[cell] = _items(cell, are_classes)
    marks = ",;" if are_classes else ","
    if lists and _separates(marks, {item for cell in cells for item in lists.get(cell, [cell])}):
        lists = {
            cell: [part for item in items for part in split(item, marks)]
            for cell, items in lists.items()
        }
    return {cell: items for cell, items in lists.items() if items != [cell]}


def split(cell: str, marks: str) -> list[str]:
    return [item.strip() for item in re.split(f"[{marks}]", cell) if item.strip()] or [cell]


def _items(cell: str, are_classes: bool) -> list[str]:
    if all(map(IDENTIFIER.fullmatch, items := split(cell, "|;,"))):
        return items
    if are_classes:
        return split(cell, "|")
    if IDENTIFIER.fullmatch(cell) or _NO_LIST.search(cell):
        return [cell]
    items = split(cell, "|;")
    return items if all(len(item.split()) <= _MAX_WORDS for item in items) else [cell]


def _separates(marks: str, values: set[str]) -> bool:
    """Whether most values with such a mark are made of codes, or of words that move about.

    In "Lyon, France" each word keeps its place. In a list it may come first, later or alone.
    """
    parted = {value: split(value, marks) for value in values}
    places = defaultdict(set)
    for parts in parted.values():
        for place, part in enumerate(parts):
            places[part].add((place > 0) + (len(parts) > 1))

    def is_list(value: str) -> bool:
        if all(map(_CODE.fullmatch, parted[value])) and not _NO_LIST.search(value):
            return True
        is_free = (len(places[part]) > 1 for part in parted[value])
        return all(is_free) and not _FIGURES.fullmatch(value)

    doubtful = [value for value, parts in parted.items() if len(parts) > 1]
    return 2 * sum(map(is_list, doubtful)) > len(doubtful)
