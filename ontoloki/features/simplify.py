"""Shorten a learned rule without changing which instances it selects.

Only what the hierarchy, counts and bounds imply is used, never a coincidence in the data. The one
exception is that a property of which no node has two values is taken to be functional.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloki.base.vocabulary import Literal
from ontoloki.expressions.model import (
    EVERYTHING,
    Expression,
    Named,
    Not,
    Or,
    Range,
    Some,
    Value,
    all_of,
    any_of,
)
from ontoloki.expressions.ranges import ANY_LITERAL
from ontoloki.kb.extension import limits_of, node_number
from ontoloki.kb.literals import meaning_of
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.taxonomy import row_of
from ontoloki.numeric.matrix import Clauses, Condition

_Clause = dict[Expression, Condition]
_Conjunction = tuple[Expression, ...]
_Shelves = dict[Hashable, list[int]]
"""The positions of clauses, each under the key of one of its conditions, or else under None."""

_REMEMBERED = 2**14


class SimpleRule(NamedTuple):
    clauses: Clauses
    """The clauses that remain, in the order given, each with the conditions that remain."""
    parts: tuple[Expression, ...]
    """Each of those clauses as an expression."""
    tree: Expression
    """Their disjunction, with shared conditions factored out."""


class Simplifier:
    """Simplifies rules over one knowledge base. Threads may share it."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._key = lru_cache(_REMEMBERED)(partial(_key, kb))
        self._keys_above = lru_cache(_REMEMBERED)(partial(_keys_above, kb))

    def __reduce__(self) -> tuple[type["Simplifier"], tuple[KnowledgeBase]]:
        """A cluster's worker starts with nothing remembered."""
        return Simplifier, (self._kb,)

    def rule(self, clauses: Clauses, expression: Callable[[Condition], Expression]) -> SimpleRule:
        # Most clauses are one value that no other clause tests. Those take no part in the work.
        uses = Counter(condition.column for clause in clauses for condition in clause)
        parts: dict[int, Expression] = {}
        others: dict[int, _Clause] = {}
        for position, clause in enumerate(clauses):
            is_lone = len(clause) == 1 and uses[clause[0].column] == 1
            if is_lone and isinstance(value := expression(clause[0]), Value):
                parts[position] = value
            else:
                others[position] = self._lean({expression(each): each for each in clause})
        self._drop_needless_negations(list(others.values()))
        shelves = self._shelved(others)
        for position in reversed(list(others)):
            narrow = others.pop(position)
            if not self._is_covered(narrow, others, shelves):
                others[position] = narrow
        others = dict(sorted(others.items()))
        if {} in others.values():
            return SimpleRule(((),), (EVERYTHING,), EVERYTHING)
        parts = {at: p for at, p in parts.items() if not self._is_covered((p,), others, shelves)}

        merged = {position: self._merged(tuple(clause)) for position, clause in others.items()}
        tree = _disjunction(parts | _factored(merged))
        parts |= {position: all_of(clause) for position, clause in merged.items()}
        kept = sorted(parts)
        remaining = (tuple(others[at].values()) if at in others else clauses[at] for at in kept)
        return SimpleRule(tuple(remaining), tuple(map(parts.__getitem__, kept)), tree)

    def implies(self, narrow: Expression, wide: Expression) -> bool:
        """Whether one condition is sure to hold wherever the other does."""
        if wide in (narrow, EVERYTHING):
            return True
        match narrow, wide:
            case Named(), Named():
                return self._key(wide) in self._keys_above(narrow)
            case Not(inner), Not(outer):
                return self.implies(outer, inner)
            case Value(p, one, False), Not(Value(q, other, False)):
                return p == q and one != other and p in self._functional
            case Some(p, inner, inverse, count), Some(q, outer, back, fewer):
                return (p, inverse) == (q, back) and count >= fewer and self.implies(inner, outer)
            case Value(p, str(), inverse), Some(q, Named() as filler, back, 1):
                is_typed = filler == EVERYTHING or self._key(wide) in self._keys_above(narrow)
                return is_typed and (p, inverse) == (q, back)
            case Value(p, Literal()) | Range(p), Range(q, datatype) if datatype == ANY_LITERAL:
                return p == q
            case Value(p, Literal() as literal), Range(q) as limited if p == q:
                low, high = limits_of(limited)
                magnitude = meaning_of(literal).magnitude
                return literal.datatype == limited.datatype and low <= magnitude <= high
            case Range(p, datatype) as inner, Range(q, same) as outer if (p, datatype) == (q, same):
                (low, high), (lower_still, higher_still) = limits_of(inner), limits_of(outer)
                return lower_still <= low and high <= higher_still
        return False

    def _lean(self, clause: _Clause) -> _Clause:
        for condition in list(clause)[::-1]:
            if any(self.implies(other, condition) for other in clause if other is not condition):
                del clause[condition]
        return clause

    def _covers(self, wide: _Clause, narrow: _Conjunction | _Clause) -> bool:
        return all(any(self.implies(have, need) for have in narrow) for need in wide)

    def _drop_needless_negations(self, clauses: list[_Clause]) -> None:
        """`a or (not a and b)` is `a or b`. Every path of a decision tree has this form."""
        negating = [c for c in clauses if len(c) > 1 and any(isinstance(e, Not) for e in c)]
        holding: dict[Expression, list[_Clause]] = {}
        for clause in clauses if negating else ():
            for condition in clause:
                holding.setdefault(condition, []).append(clause)
        is_shorter = True
        while is_shorter:
            is_shorter = False
            for clause in negating:
                for negation in [each for each in clause if isinstance(each, Not)]:
                    opposite = (*(e for e in clause if e is not negation), negation.operand)
                    others = holding.get(negation.operand, ())
                    if any(self._covers(o, opposite) for o in others if o is not clause):
                        del clause[negation]
                        is_shorter = True

    def _shelved(self, clauses: dict[int, _Clause]) -> _Shelves:
        """A clause covers only what implies all its conditions, so the rarest can stand for it."""
        keys = {
            position: [key for key in map(self._key, clause) if key is not None]
            for position, clause in clauses.items()
        }
        uses = Counter(key for each in keys.values() for key in each)
        shelves: _Shelves = {}
        for position, each in keys.items():
            shelves.setdefault(min(each, key=uses.__getitem__, default=None), []).append(position)
        return shelves

    def _is_covered(
        self, narrow: _Conjunction | _Clause, clauses: dict[int, _Clause], shelves: _Shelves
    ) -> bool:
        keys = [None, *(key for each in narrow for key in self._keys_above(each) if key in shelves)]
        rivals = (rival for key in keys for rival in shelves.get(key, ()) if rival in clauses)
        return any(self._covers(clauses[rival], narrow) for rival in rivals)

    def _merged(self, conditions: _Conjunction) -> _Conjunction:
        merged: list[Expression] = []
        for condition in conditions:
            for position, earlier in enumerate(merged):
                if interval := self._interval(earlier, condition):
                    merged[position] = interval
                    break
            else:
                merged.append(condition)
        return tuple(merged)

    def _interval(self, one: Expression, other: Expression) -> Expression | None:
        """A lower and an upper bound as one range, if they must be bounds on the same value."""
        match one, other:
            case Some(p, inner, False, 1), Some(q, outer, False, 1) if p == q:
                interval = self._interval(inner, outer)
                return Some(p, interval) if interval and p in self._functional else None
            case Range(p, datatype, low, high) as first, Range(q, same, floor, ceiling):
                are_opposite = not (low and floor) and not (high and ceiling)
                if (p, datatype) == (q, same) and are_opposite and p in self._functional:
                    return replace(first, low=low or floor, high=high or ceiling)
        return None

    @cached_property
    def _functional(self) -> frozenset[str]:
        kb = self._kb
        matrices = [*kb.links.items(), *((p, each.holders) for p, each in kb.attributes.items())]
        several = {p for p, matrix in matrices if (np.diff(matrix.indptr) > 1).any()}
        return frozenset(p for p, _ in matrices) - several


def _key(kb: KnowledgeBase, condition: Expression) -> Hashable:
    """The path of a condition and the class or value at its end; None if it ends otherwise."""
    match condition:
        case Named(iri) if condition != EVERYTHING:
            return kb.taxonomy.numbers.get(iri, iri)
        case Some(property, filler, inverse) if (end := _key(kb, filler)) is not None:
            return property, inverse, end
    return condition if isinstance(condition, Value) else None


def _keys_above(kb: KnowledgeBase, condition: Expression) -> frozenset[Hashable]:
    """The key of any condition that this one implies is among these, or None."""
    keys = {_key(kb, condition)}
    match condition:
        case Named(iri) if iri in kb.taxonomy.numbers:
            keys.update(row_of(kb.taxonomy.ancestors, kb.taxonomy.numbers[iri]).tolist())
        case Some(property, filler, inverse):
            keys.update((property, inverse, end) for end in _keys_above(kb, filler))
        case Value(property, str(iri), inverse) if (node := node_number(kb, iri)) is not None:
            for kind in row_of(kb.types, node).tolist():
                above = row_of(kb.taxonomy.ancestors, kind).tolist()
                keys.update((property, inverse, end) for end in above)
    return frozenset(keys - {None})


def _disjunction(alternatives: dict[int, Expression]) -> Expression:
    if len(alternatives) < 2:
        return any_of(alternatives.values())
    return Or(tuple(map(alternatives.__getitem__, sorted(alternatives))))


def _factored(clauses: dict[int, _Conjunction]) -> dict[int, Expression]:
    """Alternatives by position, with the most shared condition taken out first."""
    alternatives = {position: all_of(clause) for position, clause in clauses.items()}
    waiting = dict(clauses)
    while len(waiting) > 1:
        shared, count = Counter(e for clause in waiting.values() for e in clause).most_common(1)[0]
        if count == 1:
            break
        rests = [
            tuple(each for each in clause if each != shared)
            for clause in waiting.values()
            if shared in clause
        ]
        factors = dict(_factors(rests, waiting))
        positions = sorted(position for used in factors.values() for position in used)
        for position in positions:
            del waiting[position], alternatives[position]
        remainder = _disjunction(_factored(dict(enumerate(rests))))
        alternatives[positions[0]] = all_of([any_of(factors), remainder])
    return alternatives


def _factors(
    rests: Sequence[_Conjunction], clauses: dict[int, _Conjunction]
) -> Iterator[tuple[Expression, list[int]]]:
    """Each condition that stands beside every one of these rests, with the clauses so made."""
    unused = {frozenset(clause): position for position, clause in clauses.items()}
    for clause in clauses.values():
        extra = [each for each in clause if each not in rests[0]]
        if len(extra) == 1 and not any(extra[0] in rest for rest in rests):
            products = {frozenset((*rest, *extra)) for rest in rests}
            if products <= unused.keys():
                yield extra[0], [unused.pop(product) for product in products]
