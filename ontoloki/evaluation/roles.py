"""The property axioms that rules rely on, which results keep so that exports can follow them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ontoloki.expressions.model import Expression, Range, Some, Value, walk

if TYPE_CHECKING:
    from ontoloki.kb.model import KnowledgeBase


def role_fields(kb: KnowledgeBase, rules: Iterable[Expression]) -> dict[str, Any]:
    """`Results.implied_by` and `Results.transitive`, for the properties in these rules."""
    below: dict[str, list[tuple[str, bool]]] = {}
    for (lower, is_inverse), uppers in kb.properties.implied.items():
        for upper, is_upper_inverse in uppers:
            if not is_upper_inverse and (lower, is_inverse) != (upper, False):
                below.setdefault(upper, []).append((lower, is_inverse))
    if not (below or kb.properties.transitive):
        return {}
    parts = (part for rule in rules for part in walk(rule))
    used = {part.property for part in parts if isinstance(part, Value | Some | Range)}
    used |= {lower for property in used for lower, _ in below.get(property, ())}
    return {
        "implied_by": {p: tuple(sorted(below[p])) for p in sorted(used & below.keys())},
        "transitive": tuple(sorted(used & kb.properties.transitive)),
    }
