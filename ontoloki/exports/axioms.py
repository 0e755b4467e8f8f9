"""Decide what a rule entitles us to claim, and in which direction. Every export follows this."""

from typing import Literal as OneOf
from typing import NamedTuple

from ontoloki.base.vocabulary import XSD, Literal
from ontoloki.base.wording import confidence_text
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.membership import membership
from ontoloki.expressions.model import (
    EVERYTHING,
    NO_INSTANCE,
    Expression,
    Range,
    Some,
    Value,
    all_of,
    is_closed_world,
    walk,
)
from ontoloki.expressions.ranges import ANY_LITERAL
from ontoloki.kb.literals import INTEGERS, meaning_of
from ontoloki.results.records import ClassResult, Verdict

TOLERANCE = 0.05
"""The share of exceptions that an axiom may have, in each direction that it claims."""
MIN_HELD_OUT = 0.8
"""A whole rule must also reach this precision, or recall, on instances that it has not seen."""
MIN_CLAUSE_MEMBERS = 5
MAX_CLAUSE_CHANCE = 0.001
"""A clause is one of many tried, so it needs more members in a row than luck would give."""
MAX_COUNT = 4
"""To test a higher count HermiT tries every way of merging the neighbours, and may never finish."""

_CLOSED_WORLD = "closed-world: a reasoner will not infer it from missing facts or distinct names"
_OWL2_DATATYPES = {ANY_LITERAL, *INTEGERS} | {
    XSD + name
    for name in (
        *("decimal", "double", "float", "boolean", "dateTime", "dateTimeStamp", "anyURI"),
        *("string", "normalizedString", "token", "language", "Name", "NCName", "NMTOKEN"),
        *("hexBinary", "base64Binary"),
    )
}


class Axiom(NamedTuple):
    """`left EquivalentTo right`, or `left SubClassOf right`, with how it fares on the data."""

    direction: OneOf["equivalent", "necessary", "sufficient"]
    """What the rule is for the class. If sufficient, it is on the left; else on the right."""
    left: Expression
    right: Expression
    support: int = 0
    """The members that the rule matches."""
    precision: float = 0.0
    recall: float = 0.0
    confidence: float | None = None
    why: tuple[str, ...] = ()
    """A proposal has these two in place of those figures."""
    consequences: str = ""

    @property
    def keyword(self) -> str:
        return "EquivalentTo" if self.direction == "equivalent" else "SubClassOf"

    @property
    def closed_world(self) -> bool:
        return is_closed_world(self.left) or is_closed_world(self.right)

    @property
    def in_owl2(self) -> bool:
        """HermiT refuses a whole file for one literal outside OWL 2, such as an xsd:date."""
        return all(map(_in_owl2, (*walk(self.left), *walk(self.right))))

    @property
    def counts_high(self) -> bool:
        parts = (*walk(self.left), *walk(self.right))
        return any(isinstance(part, Some) and part.at_least > MAX_COUNT for part in parts)

    @property
    def comment(self) -> str:
        if self.confidence is None:
            figures = f"precision {self.precision:g}, recall {self.recall:g}"
            parts = [f"Learned by ontoloki: support {self.support}, {figures}"]
        else:
            parts = [f"Proposed by ontoloki: {confidence_text(self.confidence)}", *self.why]
        if self.closed_world:
            parts.append(_CLOSED_WORLD)
        return "; ".join(part.rstrip(".") for part in (*parts, self.consequences) if part)

    def text(self, writer: ManchesterWriter) -> str:
        return f"{writer.text(self.left)} {self.keyword} {writer.text(self.right)}"


def _in_owl2(part: Expression) -> bool:
    if type(part) is Value and type(value := part.value) is Literal and not value.language:
        return value.datatype in _OWL2_DATATYPES and not meaning_of(value).ill_typed
    return type(part) is not Range or part.datatype in _OWL2_DATATYPES


def has_rule(result: ClassResult, *, all_rules: bool = False) -> bool:
    """Whether a pattern was found; or with `all_rules`, whether there is any rule at all."""
    is_pattern = result.verdict in (Verdict.CONSISTENT, Verdict.PARTLY_CONSISTENT)
    return result.tree not in (None, NO_INSTANCE) and (is_pattern or all_rules)


def context_of(result: ClassResult) -> Expression:
    return membership(result.context, result.relation) if result.context else EVERYTHING


def axioms_of(
    result: ClassResult, *, tolerance: float = TOLERANCE, all_rules: bool = False
) -> list[Axiom]:
    """The claims that can be proposed as OWL; or with `all_rules`, all of them."""
    claims = claims_of(result, tolerance=tolerance, all_rules=all_rules)
    if all_rules:
        return claims
    axioms = []
    for claim in (claim for claim in claims if claim.in_owl2):
        if claim.direction == "necessary" or not claim.counts_high:
            axioms.append(claim)
        elif claim.direction == "equivalent":
            axioms.append(claim._replace(direction="necessary"))
    return axioms


def claims_of(result: ClassResult, *, tolerance: float, all_rules: bool) -> list[Axiom]:
    """What the data supports.

    With `all_rules`, a rule that earns no claim is claimed whole, in its better direction.
    """
    fitted, tree = result.fitted, result.tree
    if not (has_rule(result, all_rules=all_rules) and fitted and tree):
        return []
    target, context = membership(result.iri, result.relation), context_of(result)

    def sufficient(rule: Expression, members: int, others: int) -> Axiom:
        precision, recall = members / max(1, members + others), members / fitted.members
        left = all_of([context, rule])
        return Axiom("sufficient", left, target, members, round(precision, 4), round(recall, 4))

    def holds(matched: int, exceptions: int) -> bool:
        return matched > 0 and exceptions <= tolerance * (matched + exceptions) + 1e-9

    whole = sufficient(tree, fitted.members_matched, fitted.others_matched)
    necessary = whole._replace(direction="necessary", left=target, right=whole.left)
    # Much that lies in the nucleus is no protein, so nothing follows from an annotation.
    may_be_necessary = result.relation is None and not result.clauses_left_out
    axioms = []
    if result.significant and has_rule(result):
        floor = min(MIN_HELD_OUT, 1 - tolerance)
        is_precise = holds(fitted.members_matched, fitted.others_matched)
        is_sufficient = is_precise and (result.precision or 0) >= floor
        is_complete = holds(fitted.members_matched, fitted.members_missed)
        if may_be_necessary and is_complete and (result.recall or 0) >= floor:
            if is_sufficient:
                return [necessary._replace(direction="equivalent")]
            axioms.append(necessary)
        prevalence = fitted.members / (fitted.members + fitted.others)
        axioms += [
            sufficient(clause.tree, clause.members, clause.others)
            for clause in result.clauses
            if holds(clause.members, clause.others)
            and clause.members >= MIN_CLAUSE_MEMBERS
            and prevalence**clause.members <= MAX_CLAUSE_CHANCE
        ]
    if all_rules and not axioms:
        return [necessary if may_be_necessary and whole.recall > whole.precision else whole]
    return axioms
