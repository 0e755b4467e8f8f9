"""What a score means for a curator."""

from ontoloki.base.names import Names
from ontoloki.expressions.model import And, Expression, Named, Not, Or, Range, Some, Value
from ontoloki.results.records import Caveat, Verdict

FALSE_DISCOVERY_RATE = 0.05
CONSISTENT_FROM = 0.8
PARTLY_CONSISTENT_FROM = 0.2
DECIDED_FROM = 0.85


def verdict_of(score: float, significant: bool) -> Verdict:
    """A high score that is too thinly supported to be significant counts as partly consistent."""
    if significant and score >= CONSISTENT_FROM:
        return Verdict.CONSISTENT
    if score >= (PARTLY_CONSISTENT_FROM if significant else CONSISTENT_FROM):
        return Verdict.PARTLY_CONSISTENT
    return Verdict.TOO_WEAK if significant else Verdict.NO_PATTERN


def one_property_caveats(score: float, rule: Expression, names: Names) -> list[Caveat]:
    """Flag a class that one property decides: that is its definition, or its label in disguise."""
    if score < DECIDED_FROM or len(tested := _tested_properties(rule)) != 1 or None in tested:
        return []
    property = str(tested.pop())
    message = (
        f"{names.describe(property)} alone decides this class. If it only restates the"
        " membership, leave it out with --exclude-property and evaluate again."
    )
    return [Caveat(kind="decided_by_one_property", message=message, about=(property,))]


def _tested_properties(rule: Expression) -> set[str | None]:
    """The first property of each condition; None stands for a type."""
    match rule:
        case And(operands) | Or(operands):
            return set().union(*map(_tested_properties, operands))
        case Not(operand):
            return _tested_properties(operand)
        case Value(property) | Some(property) | Range(property):
            return {property}
        case Named():
            return {None}
