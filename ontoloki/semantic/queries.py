"""A table of queries: lists of classes, such as the findings in patients, one class a row."""

from pathlib import Path

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.base.notices import Notice
from ontoloki.read.tables.rows import column_name, read_rows
from ontoloki.semantic.items import UNKNOWN, ItemNames

_COLUMNS = ("query", "class")


def read_queries(path: StrPath, names: ItemNames) -> tuple[dict[str, list[str]], list[Notice]]:
    """Each query's known classes, in the order of the file, and what was left out."""
    table = read_rows(path, columns=_COLUMNS)
    header = list(map(column_name, table.header.cells))
    if not set(_COLUMNS) <= set(header):
        reason = "expected the headings 'query' and 'class', and one class in each row below"
        raise InputError(reason, Path(path), table.header.line)
    queries: dict[str, list[str]] = {}
    for line, cells in table.rows:
        query, term = (cells[header.index(column)] for column in _COLUMNS)
        if not query:
            raise InputError("the row does not name its query; every row must", Path(path), line)
        queries.setdefault(query, []).append(term)
    known = {
        query: [term for term in terms if names.class_of(term) != UNKNOWN]
        for query, terms in queries.items()
    }
    if not any(known.values()):
        raise InputError("its column 'class' names no class of the input", path)
    lost = {
        "queries with no known class": [query for query in known if not known[query]],
        "rows with no class": [query for query in queries for term in queries[query] if not term],
        "columns that a query does not use": [n for n in header if n and n not in _COLUMNS],
        "rows that are comments": [" ".join(row.cells)[:60] for row in table.left_out],
    }
    notices = names.notices([term for terms in queries.values() for term in terms], classes=True)
    notices += (
        Notice(kind="skipped", message=message, count=len(found), examples=tuple(found[:3]))
        for message, found in lost.items()
        if found
    )
    return {query: terms for query, terms in known.items() if terms}, notices
