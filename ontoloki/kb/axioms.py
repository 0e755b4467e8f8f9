"""Class expressions, read back from the blank nodes that the RDF mapping of OWL spreads them on."""

from collections.abc import Mapping
from dataclasses import dataclass

from ontoloki.base.vocabulary import OWL, RDF, RDFS, SUBCLASS_OF, XSD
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
    canonical,
    conjuncts,
    walk,
)
from ontoloki.kb.graph import BLANK, IRI, Graph
from ontoloki.kb.relations import Numbers

UNREADABLE = Named(OWL + "unreadable")
"""Stands for what has no form among our expressions, such as `Self` or a list of individuals."""

Axiom = tuple[str, str, Expression]
"""A class, the Manchester keyword for the kind of axiom, and what the class is related to."""

_MAX_PARTS = 200
_OPERATORS = ("intersectionOf", "unionOf", "disjointUnionOf", "complementOf")
_CARDINALITIES = {
    "minCardinality": (True, False),
    "minQualifiedCardinality": (True, False),
    "maxCardinality": (False, True),
    "maxQualifiedCardinality": (False, True),
    "cardinality": (True, True),
    "qualifiedCardinality": (True, True),
}
_KEYS = (
    *_OPERATORS,
    *_CARDINALITIES,
    *("onProperty", "inverseOf", "someValuesFrom", "allValuesFrom", "hasValue", "onClass"),
    *("onDataRange", "onDatatype", "withRestrictions"),
)


class ExpressionReader:
    """Reads the expression at any node. A cyclic or endless one comes out as UNREADABLE."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._first = dict(graph.term_pairs(RDF + "first"))
        self._rest = dict(graph.term_pairs(RDF + "rest"))
        self._low = dict(graph.term_pairs(XSD + "minInclusive"))
        self._high = dict(graph.term_pairs(XSD + "maxInclusive"))
        self._parts: dict[int, dict[str, int]] = {}
        for key in _KEYS:
            for node, part in graph.term_pairs(OWL + key):
                self._parts.setdefault(node, {})[key] = part
        self._budget = 0

    def read(self, node: int) -> Expression:
        self._budget = _MAX_PARTS
        return self._expression(node)

    def read_operator(self, operator: str, operand: int) -> Expression:
        self._budget = _MAX_PARTS
        return self._combination({operator: operand})

    def items(self, head: int) -> list[int]:
        """The members of an RDF list."""
        cells: dict[int, int] = {}
        while head in self._first and head not in cells:
            cells[head] = self._first[head]
            head = self._rest.get(head, -1)
        return list(cells.values())

    def role(self, node: int) -> tuple[str, bool]:
        """The property at this node, and whether it is inverted."""
        name, inverted = self._graph.text(node), self._parts.get(node, {}).get("inverseOf")
        if name.startswith("_:") and inverted is not None:
            return self._graph.text(inverted), True
        return name, False

    def _expression(self, node: int) -> Expression:
        term = self._graph.terms[node]
        if isinstance(term, str) and not term.startswith("_:"):
            return Named(term)
        self._budget -= 1
        parts = self._parts.get(node, {}) if self._budget > 0 else {}
        return self._restriction(parts) if "onProperty" in parts else self._combination(parts)

    def _combination(self, parts: dict[str, int]) -> Expression:
        if "complementOf" in parts:
            return Not(self._expression(parts["complementOf"]))
        for operator in _OPERATORS:
            if operator in parts and (items := self.items(parts[operator])):
                join = all_of if operator == "intersectionOf" else any_of
                return join([self._expression(item) for item in items])
        return UNREADABLE

    def _restriction(self, parts: dict[str, int]) -> Expression:
        property, inverse = self.role(parts["onProperty"])
        if property.startswith("_:"):
            return UNREADABLE
        if "hasValue" in parts:
            value = self._graph.terms[parts["hasValue"]]
            is_blank = isinstance(value, str) and value.startswith("_:")
            return UNREADABLE if is_blank else Value(property, value, inverse)
        if "someValuesFrom" in parts:
            filler = parts["someValuesFrom"]
            return self._range(property, filler) or Some(
                property, self._expression(filler), inverse
            )
        if "allValuesFrom" in parts:
            return Not(Some(property, Not(self._expression(parts["allValuesFrom"])), inverse))
        key = next((key for key in _CARDINALITIES if key in parts), None)
        if key is None or not (count := self._graph.text(parts[key]).strip()).isdecimal():
            return UNREADABLE
        if "onDataRange" in parts:
            return UNREADABLE
        counted = self._expression(parts["onClass"]) if "onClass" in parts else EVERYTHING
        has_least, has_most = _CARDINALITIES[key]
        bounds: list[Expression] = []
        if has_least and int(count):
            bounds.append(Some(property, counted, inverse, int(count)))
        if has_most:
            bounds.append(Not(Some(property, counted, inverse, int(count) + 1)))
        return all_of(bounds)

    def _range(self, property: str, filler: int) -> Expression | None:
        """The restriction to a datatype, or None if the filler is a class."""
        parts = self._parts.get(filler, {})
        datatype = self._graph.text(parts.get("onDatatype", filler))
        if not datatype.startswith((XSD, RDF, RDFS + "Literal")):
            return None
        low = high = None
        for facet in self.items(parts.get("withRestrictions", -1)):
            if facet in self._low:
                low = self._graph.text(self._low[facet])
            elif facet in self._high:
                high = self._graph.text(self._high[facet])
            else:
                return UNREADABLE
        return Range(property, datatype, low, high)


@dataclass(frozen=True, slots=True, kw_only=True)
class ClassAxioms:
    """What named classes are said to be, beyond being below other named classes."""

    definitions: list[tuple[str, Expression]]
    conditions: list[tuple[str, Expression]]
    """Each conjunct of a definition or of an anonymous superclass, other than a named class."""
    parents: list[tuple[str, str]]
    """The links between named classes that those expressions imply."""
    superclasses: list[tuple[str, Expression]]
    """The anonymous ones."""
    disjoint: list[tuple[str, Expression]]

    def listed(self) -> list[Axiom]:
        groups = {
            "EquivalentTo": self.definitions,
            "SubClassOf": self.superclasses,
            "DisjointWith": self.disjoint,
        }
        return [(iri, kind, part) for kind, group in groups.items() for iri, part in group]


def read_class_axioms(graph: Graph, reader: ExpressionReader) -> ClassAxioms:
    def described(subjects: Numbers, objects: Numbers) -> list[tuple[str, Expression]]:
        kept = (graph.kinds[subjects] == IRI) & (graph.kinds[objects] == BLANK)
        expressions = map(reader.read, objects[kept].tolist())
        return list(zip(graph.texts(subjects[kept]), expressions, strict=True))

    left, right = graph.pairs(OWL + "equivalentClass")
    definitions = described(left, right) + described(right, left)
    for operator in _OPERATORS:
        subjects, operands = graph.pairs(OWL + operator)
        named = graph.kinds[subjects] == IRI
        for iri, operand in zip(
            graph.texts(subjects[named]), operands[named].tolist(), strict=True
        ):
            definitions.append((iri, reader.read_operator(operator, operand)))

    below, above = graph.pairs(SUBCLASS_OF)
    superclasses = described(below, above)
    conditions: list[tuple[str, Expression]] = []
    parents = []
    for iri, expression in definitions + superclasses:
        for part in conjuncts(expression):
            if isinstance(part, Named):
                parents.append((iri, part.iri))
            else:
                conditions.append((iri, part))
    for iri, expression in definitions + described(above, below):
        if isinstance(expression, Or | Named):
            alternatives = expression.operands if isinstance(expression, Or) else (expression,)
            parents += [(part.iri, iri) for part in alternatives if isinstance(part, Named)]
    disjoint = graph.term_pairs(OWL + "disjointWith")
    return ClassAxioms(
        definitions=definitions,
        conditions=conditions,
        parents=parents,
        superclasses=superclasses,
        disjoint=[(graph.text(one), reader.read(other)) for one, other in disjoint],
    )


def definitions_of(axioms: ClassAxioms, numbers: Mapping[str, int]) -> dict[int, Expression]:
    """One definition for each class that has a readable one, whatever the order of the input."""
    found: dict[int, list[Expression]] = {}
    for iri, expression in axioms.definitions:
        if iri in numbers and UNREADABLE not in walk(expression):
            found.setdefault(numbers[iri], []).append(canonical(expression))
    return {number: min(found[number], key=repr) for number in sorted(found)}
