"""The instances of a class expression, in a closed world where names are distinct."""

from bisect import bisect_left
from collections.abc import Hashable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.vocabulary import Literal
from ontoloki.expressions.model import (
    EVERYTHING,
    And,
    Expression,
    Named,
    Not,
    Or,
    Range,
    Some,
    Value,
)
from ontoloki.expressions.ranges import ANY_LITERAL
from ontoloki.kb.literals import DATE_TYPES, meaning_of
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.taxonomy import row_of

Selection = NDArray[np.bool_]

_SMALL = 1000


def node_number(kb: KnowledgeBase, iri: str) -> int | None:
    iri = kb.aliases.get(iri, iri)
    for start, end in ((0, kb.instance_count), (kb.instance_count, len(kb.nodes))):
        position = bisect_left(kb.nodes, iri, start, end)
        if position < end and kb.nodes[position] == iri:
            return position
    return None


def limits_of(restriction: Range) -> tuple[float, float]:
    """The bounds as magnitudes, infinite where open."""
    low, high = (
        default if bound is None else meaning_of(Literal(bound, restriction.datatype)).magnitude
        for bound, default in ((restriction.low, -np.inf), (restriction.high, np.inf))
    )
    return low, high


def scale_of(datatype: str) -> str:
    """Numbers of all types can be compared. A date compares with dates of its own type."""
    return datatype if datatype in DATE_TYPES else "number"


class Extensions:
    """Evaluates any number of expressions over all the nodes of one knowledge base."""

    def __init__(self, kb: KnowledgeBase, further: Mapping[str, NDArray[np.int32]] = {}) -> None:
        """`further` has nodes that count as members of a class besides those stated."""
        self._kb, self._further = kb, further
        self._backward: dict[str, csr_array] = {}
        self._small: dict[Expression, NDArray[np.intp]] = {}
        self._keys: dict[str, dict[Hashable, int]] = {}
        self._scales: dict[str, NDArray[np.str_]] = {}

    def numbers_of(self, expression: Expression) -> NDArray[np.intp]:
        """The same nodes as `of`, by number. Small sets are kept, since rules share clauses."""
        if (numbers := self._small.get(expression)) is None:
            numbers = np.flatnonzero(self.of(expression))
            if len(numbers) <= _SMALL:
                self._small[expression] = numbers
        return numbers

    def of(self, expression: Expression) -> Selection:
        match expression:
            case And(operands) | Or(operands):
                join = np.logical_and if isinstance(expression, And) else np.logical_or
                selected = self.of(operands[0])
                for operand in operands[1:]:
                    selected = join(selected, self.of(operand))
                return selected
            case Not(operand):
                return ~self.of(operand)
            case Named(iri):
                return ~self._nodes() if expression == EVERYTHING else self._typed(iri)
            case Some() | Value() | Range() if self._kb.restrictions is not None:
                return self._nodes(self._kb.restrictions.holders(expression))
            case Some(property, Named(iri), False, 1) if self._is_annotated(iri, property):
                return self._nodes(row_of(self._kb.members, self._kb.taxonomy.numbers[iri]))
            case Some(property, filler, inverse, at_least):
                return self._linked(property, self.of(filler), inverse, at_least)
            case Value(property, str(individual), inverse):
                return self._pointing_at(property, node_number(self._kb, individual), inverse)
            case Value(property, Literal() as literal):
                return self._holding(property, literal)
            case Range():
                return self._within(expression)
        raise AssertionError(expression)

    def _nodes(self, chosen: int | NDArray | None = None) -> Selection:
        selected = np.zeros(len(self._kb.nodes), dtype=bool)
        if chosen is not None:
            selected[chosen] = True
        return selected

    def _is_annotated(self, iri: str, relation: str) -> bool:
        return self._kb.relations.get(self._kb.taxonomy.numbers.get(iri, -1)) == relation

    def _typed(self, iri: str) -> Selection:
        taxonomy = self._kb.taxonomy
        is_below = np.zeros(len(taxonomy), dtype=bool)
        if iri in taxonomy.numbers:
            is_below[row_of(taxonomy.descendants, taxonomy.numbers[iri])] = True
        return (self._kb.types @ is_below) | self._nodes(self._further.get(iri))

    def _pointing_at(self, property: str, node: int | None, inverse: bool) -> Selection:
        if node is None or property not in self._kb.links:
            return self._nodes()
        if inverse:
            return self._nodes(row_of(self._kb.links[property], node))
        if property not in self._backward:
            self._backward[property] = self._kb.links[property].T.tocsr()
        return self._nodes(row_of(self._backward[property], node))

    def _linked(self, property: str, targets: Selection, inverse: bool, at_least: int) -> Selection:
        if property not in self._kb.links:
            return self._nodes()
        links = self._kb.links[property]
        weights = targets if at_least == 1 else targets.astype(np.int32)
        return (weights @ links if inverse else links @ weights) >= at_least

    def _holding(self, property: str, literal: Literal) -> Selection:
        if property not in self._kb.attributes:
            return self._nodes()
        attribute = self._kb.attributes[property]
        if property not in self._keys:
            keys = (meaning_of(each).key for each in attribute.literals)
            self._keys[property] = {key: position for position, key in enumerate(keys)}
        position = self._keys[property].get(meaning_of(literal).key, -1)
        return attribute.holders @ (np.arange(len(attribute.literals)) == position)

    def _within(self, restriction: Range) -> Selection:
        property = restriction.property
        if property not in self._kb.attributes:
            return self._nodes()
        attribute = self._kb.attributes[property]
        if restriction.datatype == ANY_LITERAL:
            return np.diff(attribute.holders.indptr) > 0
        if property not in self._scales:
            scales = [scale_of(each.datatype) for each in attribute.literals]
            self._scales[property] = np.array(scales, dtype=object)
        low, high = limits_of(restriction)
        is_within = (attribute.magnitudes >= low) & (attribute.magnitudes <= high)
        is_comparable = self._scales[property] == scale_of(restriction.datatype)
        return attribute.holders @ (is_within & is_comparable)
