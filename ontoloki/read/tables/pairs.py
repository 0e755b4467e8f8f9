"""Tables whose rows start with the names of two things, or of one. The header may be left out."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.base.notices import Notice
from ontoloki.read.tables.rows import Row, read_rows

USUAL_HEADER = ("first", "second")
_IDENTIFIER = re.compile(r"\S+:\S+")
_NUMBER = re.compile(r"[-+]?[\d.,]*\d")

Test = Callable[[str], object]


class NamedRows(NamedTuple):
    format: str
    header: Row
    rows: list[Row]
    notices: list[Notice]


def read_named_rows(
    path: StrPath,
    is_known: Test,
    *,
    is_exact: Test = lambda _: False,
    names: int = 2,
    columns: Collection[str] = (),
) -> NamedRows:
    """The tests tell a name that finds a thing, and one that does so in its own letter case."""

    def is_data(row: list[str], below: list[str]) -> bool:
        return not row[0].startswith("#") and _is_data(row, below, names, is_known, is_exact)

    table = read_rows(path, columns=(*USUAL_HEADER, *columns), is_data=is_data)
    (line, header), rows = table.header, list(table.rows)
    if len(header) < names:
        raise InputError("expected two columns of names, but found one", path, line)
    notices = []
    for message, lost in (("title rows", table.titles), ("rows that are comments", table.left_out)):
        if texts := tuple(" ".join(row.cells)[:60] for row in lost):
            notices.append(
                Notice(kind="skipped", message=message, count=len(texts), examples=texts[:3])
            )
    if not any(header):
        header = [*USUAL_HEADER, *(f"column_{number + 1}" for number in range(2, len(header)))]
    elif names > 1 and any(map(is_known, header[:names])):
        message = f"{header[0]!r} and {header[1]!r} were read as headings"
        notices.append(Notice(kind="info", message=message))
    return NamedRows(table.format, Row(line, header), rows, notices)


def _is_data(
    row: Sequence[str], below: Sequence[str], names: int, is_known: Test, is_exact: Test
) -> bool:
    """A heading may happen to be a label ("disease"), and a first pair may hold an unknown term."""
    own, others = row[:names], below[:names]
    if any(map(_IDENTIFIER.fullmatch, own)):
        return True
    if any(map(_NUMBER.fullmatch, row)):
        return any(map(is_known, own))
    # The headings "a" and "b" may stand above the classes A and B.
    if any(map(is_exact, others)) and not any(map(is_exact, own)):
        return False
    return all(map(is_known, own)) and (names == 1 or not all(map(_IDENTIFIER.fullmatch, others)))
