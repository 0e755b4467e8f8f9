"""`ontoloki.feature_table`: what the learners see, as a DataFrame."""

from typing import Any, Unpack, cast

import numpy as np
import pandas as pd
from scipy.sparse import csc_array

from ontoloki.api.keywords import spelled_out
from ontoloki.api.load import load_with
from ontoloki.base.errors import OntolokiError
from ontoloki.base.files import StrPath
from ontoloki.base.notices import Notice
from ontoloki.base.settings import Settings, TableKeywords
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import Expression, Range
from ontoloki.features.flags import along
from ontoloki.features.subclasses import subclass_features
from ontoloki.features.table import flatten
from ontoloki.kb.literals import DATE_TYPES
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.scope import find_classes
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import Condition, matrix_of
from ontoloki.read.sources import Source


@spelled_out(Settings)
def feature_table(
    *sources: Source,
    target: str | None = None,
    catalog: StrPath | None = None,
    **options: Unpack[TableKeywords],
) -> pd.DataFrame:
    """One row an instance, by IRI, and one column a feature, named in Manchester syntax.

    Flags are sparse booleans. A number or date is a column of values, or two (`greatest`, `least`)
    if an instance has several. `frame.attrs["expressions"]` maps each column to its class
    expression, and `frame.attrs["notices"]` lists the bounds that were hit.

    Args:
        *sources: As for `load`, or a knowledge base from it.
        target: A class. Its giveaways are left out, and a last column, `member`, marks its members.
        **options: As for `evaluate`.

    Example:
        >>> table = ontoloki.feature_table("fixtures/phosphatases.ttl", target="GO:0004725")
        >>> len(table), int(table["member"].sum())
        (279, 100)
    """
    settings = Settings.from_options(**options)
    kb = load_with(sources, settings, catalog)
    number = None if target is None else find_classes(kb, [target])[0]
    rows = np.arange(kb.instance_count, dtype=np.int32)
    notices: tuple[Notice, ...]
    values: dict[str, Any] = {}
    expressions: dict[str, Expression] = {}
    if kb.mode == "subclasses":
        if number is None:
            raise OntolokiError("the features of subclasses depend on the class; give a target")
        source = subclass_features(kb, settings)
        view, notices = source.for_context(rows)(number), source.notices
        matrix = view.matrix
        entries = (np.ones(len(matrix.column_rows), bool), matrix.column_rows, matrix.column_starts)
        flags = csc_array(entries, shape=(len(rows), matrix.flag_count))
        tests = [view.expression(Condition(column)) for column in range(matrix.flag_count)]
    else:
        table = flatten(kb, settings)
        columns = np.arange(table.flags.matrix.shape[1], dtype=np.int32)
        if number is not None:
            whole = matrix_of(table.flags.matrix, np.empty((0, len(rows))))
            allowed_for = table.masks(rows, whole, columns)
            columns = columns[allowed_for(number) > 0]
        flags, notices = table.flags.matrix[:, columns].tocsc(), table.notices
        tests = [table.flag(column) for column in columns.tolist()]
        for measure in table.measures:
            expression = along(measure.steps, Range(measure.scale.property, measure.scale.datatype))
            name, (greatest, negated) = manchester(expression, kb.names), measure.at(rows)
            sides = {f"{name} (greatest)": greatest, f"{name} (least)": -negated}
            for side, column in ({name: greatest} if measure.is_single else sides).items():
                is_date = measure.scale.datatype in DATE_TYPES
                values[side] = pd.to_datetime(column, unit="s", utc=True) if is_date else column
                expressions[side] = expression
    if number is not None:
        values["member"] = np.isin(rows, row_of(kb.members, number))

    names = _distinct_names(kb, tests, reserved=set(values))
    index = pd.Index(kb.nodes[: kb.instance_count], name="instance")
    frame = cast(Any, pd.DataFrame.sparse).from_spmatrix(flags, index=index, columns=names)
    frame = pd.concat([frame, pd.DataFrame(values, index=index)], axis="columns")
    frame.attrs = {
        "expressions": _Shared(zip(names, tests, strict=True), **expressions),
        "notices": [str(notice) for notice in notices],
    }
    return frame


class _Shared(dict[str, Expression]):
    """pandas deep-copies `attrs` on every operation, which would dwarf the operation."""

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self


def _distinct_names(kb: KnowledgeBase, tests: list[Expression], reserved: set[str]) -> list[str]:
    """Two things with no label may have one local name, which two columns must not."""
    names = []
    for test in tests:
        name = stem = manchester(test, kb.names)
        repeat = 1
        while name in reserved:
            repeat += 1
            name = f"{stem} ({repeat})"
        reserved.add(name)
        names.append(name)
    return names
