"""The property axioms that rules rely on, which results keep so that exports can follow them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ontoloki.expressions.model import Expression, properties_of

if TYPE_CHECKING:
    from ontoloki.kb.model import KnowledgeBase


def role_fields(
    kb: KnowledgeBase, rules: Iterable[Expression], others: Iterable[str]
) -> dict[str, Any]:
    """`Results.implied_by` and `Results.transitive`, for these rules' properties and others."""
    below: dict[str, list[tuple[str, bool]]] = {}
    for (lower, is_inverse), uppers in kb.properties.implied.items():
        for upper, is_upper_inverse in uppers:
            if not is_upper_inverse and (lower, is_inverse) != (upper, False):
                below.setdefault(upper, []).append((lower, is_inverse))
    if not (below or kb.properties.transitive):
        return {}
    used = {property for rule in rules for property in properties_of(rule)} | set(others)
    used |= {lower for property in used for lower, _ in below.get(property, ())}
    return {
        "implied_by": {p: tuple(sorted(below[p])) for p in sorted(used & below.keys())},
        "transitive": tuple(sorted(used & kb.properties.transitive)),
    }
