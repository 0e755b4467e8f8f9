"""A long rule as its broadest clauses and a tail, for wherever a person reads it."""

from collections.abc import Sequence

from ontoloki.base.names import Names
from ontoloki.base.wording import counted
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import Named, Value
from ontoloki.results.records import ClassResult

MOST_SHOWN_WHOLE = 5
SHOWN_BEFORE_TAIL = 3
"""Both in clauses."""


def brief_rule(result: ClassResult, names: Names, shown: int = SHOWN_BEFORE_TAIL) -> str | None:
    """The rule if it is short, and else ``a or b or c … and 41 more has_domain values``."""
    if len(result.clauses) <= max(shown, MOST_SHOWN_WHOLE):
        return result.rule
    head = " or ".join(
        clause.text if type(clause.tree) is Named else f"({clause.text})"
        for clause in result.clauses[:shown]
    )
    text = f"{head} … {tail_of(result, names, shown)}"
    return f"{manchester(Named(result.context), names)} and ({text})" if result.context else text


def tail_of(result: ClassResult, names: Names, shown: int) -> str:
    """What the clauses after the first few are: values of one property, or just clauses."""
    rest = [clause.tree for clause in result.clauses[shown:]]
    return f"and {counted(len(rest) + result.clauses_left_out, f'more {_kind(rest, names)}')}"


def _kind(clauses: Sequence[object], names: Names) -> str:
    properties = {
        each.property if type(each) is Value and not each.inverse else None for each in clauses
    }
    only = properties.pop() if len(properties) == 1 else None
    return "clause" if only is None else f"{names.label(only)} value"
