"""Rules as an OWL ontology in Turtle.

It is written as text, in a fixed order, since every evaluation writes it: a graph library would
take longer than the scoring, and would name blank nodes anew on each run.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ontoloki.base.vocabulary import OWL, Literal
from ontoloki.exports.axioms import Axiom, has_rule
from ontoloki.exports.selection import Selection
from ontoloki.exports.terms import Terms, quoted, statement
from ontoloki.expressions.model import (
    And,
    Expression,
    Named,
    Not,
    Or,
    Range,
    Some,
    Value,
    is_closed_world,
    walk,
)
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult

_ANNOTATIONS = (
    "rule",
    "verdict",
    "score",
    "support",
    "precision",
    "recall",
    "confidence",
    "closedWorld",
)


def rules_turtle(results: Results) -> str:
    """The export that `evaluate` writes unasked."""
    selection = Selection(results)
    return axioms_turtle(results, [(result, selection.about(result)) for result in results.classes])


def axioms_turtle(
    results: Results, by_class: Iterable[tuple[ClassResult, list[Axiom]]], all_rules: bool = False
) -> str:
    """The axioms, and an annotation for every pattern found."""
    writer = _Writer(results)
    for result, axioms in by_class:
        if has_rule(result, all_rules=all_rules):
            writer.describe(result)
        for axiom in axioms:
            writer.claim(axiom)
    return writer.document()


def schema_turtle(results: Results, tests: Iterable[Expression]) -> str:
    """All that the results know of the ontology that these tests were learned in."""
    writer = _Writer(results)
    writer.recall(tests)
    return writer.document()


class _Writer:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._term = Terms(results.names)
        self._blocks: list[str] = []
        self._declared: set[tuple[str, str]] = set()
        self._described: dict[Expression, str] = {}
        self._tested: set[str] = set()
        self._annotated: set[str] = set()
        self._annotation_classes = {result.iri for result in results.classes if result.relation}

    def describe(self, result: ClassResult) -> None:
        lines = [
            f"ontoloki:rule {quoted(result.rule or '')}",
            f"ontoloki:verdict {quoted(result.verdict)}",
            f"ontoloki:score {result.score:.4f}",
        ]
        if result.tree and is_closed_world(result.tree):
            lines.append("ontoloki:closedWorld true")
        if result.relation:
            self._annotated.update(filter(None, (result.iri, result.context)))
        self._blocks.append(statement(self._entity(result.iri, "Class"), lines))

    def claim(self, axiom: Axiom) -> None:
        rule = axiom.left if axiom.direction == "sufficient" else axiom.right
        self._tested.update(part.iri for part in walk(rule) if isinstance(part, Named))
        left, right = self._node(axiom.left), self._node(axiom.right)
        relation = "owl:equivalentClass" if axiom.direction == "equivalent" else "rdfs:subClassOf"
        lines = [
            "a owl:Axiom",
            f"owl:annotatedSource {left}",
            f"owl:annotatedProperty {relation}",
            f"owl:annotatedTarget {right}",
            f"rdfs:comment {quoted(axiom.comment)}",
        ]
        if axiom.confidence is None:
            lines += [
                f"ontoloki:support {axiom.support}",
                f"ontoloki:precision {axiom.precision:.4f}",
                f"ontoloki:recall {axiom.recall:.4f}",
            ]
        else:
            lines.append(f"ontoloki:confidence {axiom.confidence:.4f}")
        if axiom.closed_world:
            lines.append("ontoloki:closedWorld true")
        self._blocks.append(f"{left} {relation} {right} .\n" + statement("[]", lines))

    def recall(self, tests: Iterable[Expression]) -> None:
        results = self._results
        for tree in tests:
            self._nested(tree)
        for iri in (*results.asserted, *results.by_iri):
            self._entity(iri, "Class")
        pairs = [(child, parent) for child, above in results.parents.items() for parent in above]
        self._blocks += self._subclass_links(pairs)

    def document(self) -> str:
        background = [*self._hierarchy(), *self._property_axioms()]
        labels = self._results.labels
        declarations = [
            f"{self._term(iri)} a owl:{kind}"
            + (f" ; rdfs:label {quoted(labels[iri])} ." if iri in labels else " .")
            for kind, iri in sorted(self._declared)
        ]
        sections = [
            self._term.declarations("ontoloki", "owl", "rdfs", "xsd"),
            ['[] a owl:Ontology ; rdfs:comment "Rules that ontoloki learned from instances." .'],
            [f"ontoloki:{name} a owl:AnnotationProperty ." for name in _ANNOTATIONS],
            *([block] for block in self._blocks),
            declarations,
            background and ["# From the ontology: what the rules rely on.", *background],
        ]
        return "\n\n".join("\n".join(section) for section in sections if section) + "\n"

    def _hierarchy(self) -> list[str]:
        """The links below the classes that rules test, so that the file works on its own."""
        results = self._results
        # Annotations also pass along part_of, and in subclass mode there is nothing to classify.
        if results.summary.mode == "subclasses" or results.settings.annotation_features:
            return []
        below: set[str] = set()
        for iri in sorted(self._tested - self._annotated):
            if iri not in below:
                below |= results.branch(iri)
        links = ((iri, parent) for iri in sorted(below) for parent in results.parents.get(iri, ()))
        # A link that members pass along is no subclass link if it is part_of.
        is_a = (
            link
            for link in links
            if link[0] not in self._annotation_classes or link[1] in results.stated_parents(link[0])
        )
        return self._subclass_links(link for link in is_a if link[1] in below)

    def _subclass_links(self, links: Iterable[tuple[str, str]]) -> list[str]:
        return [
            f"{self._entity(child, 'Class')} rdfs:subClassOf {self._entity(parent, 'Class')} ."
            for child, parent in links
        ]

    def _property_axioms(self) -> Iterator[str]:
        results = self._results
        used = {(kind, iri) for kind, iri in self._declared if kind.endswith("Property")}
        used |= {(kind, q) for kind, p in used for q, _ in results.implied_by.get(p, ())}
        for kind, upper in sorted(used):
            name = self._entity(upper, kind)
            if upper in results.transitive:
                yield f"{name} a owl:TransitiveProperty ."
            for lower, inverse in results.implied_by.get(upper, ()):
                yield f"{self._role(lower, kind, inverse)} rdfs:subPropertyOf {name} ."

    def _role(self, property: str, kind: str, inverse: bool) -> str:
        name = self._entity(property, kind)
        return f"[ owl:inverseOf {name} ]" if inverse else name

    def _entity(self, iri: str, kind: str) -> str:
        if not iri.startswith(OWL):
            self._declared.add((kind, iri))
        return self._term(iri)

    def _node(self, expression: Expression) -> str:
        """A name for one side of an axiom, which its annotation must repeat."""
        if isinstance(expression, Named):
            return self._nested(expression)
        node = f"_:rule{len(self._blocks)}"
        self._blocks.append(f"{node} {self._description(expression)} .")
        return node

    def _nested(self, expression: Expression) -> str:
        if isinstance(expression, Named):
            return self._entity(expression.iri, "Class")
        if (text := self._described.get(expression)) is None:
            text = self._described[expression] = f"[ {self._description(expression)} ]"
        return text

    def _description(self, expression: Expression) -> str:
        match expression:
            case And(operands) | Or(operands):
                join = "intersectionOf" if isinstance(expression, And) else "unionOf"
                items = "".join(f"\n    {self._nested(operand)}" for operand in operands)
                return f"a owl:Class ; owl:{join} ({items} )"
            case Not(operand):
                return f"a owl:Class ; owl:complementOf {self._nested(operand)}"
            case Value(property, str(individual), inverse):
                test = f"owl:hasValue {self._entity(individual, 'NamedIndividual')}"
                return self._on_link(property, inverse, test)
            case Some(property, filler, inverse, 1):
                return self._on_link(
                    property, inverse, f"owl:someValuesFrom {self._nested(filler)}"
                )
            case Some(property, filler, inverse, at_least):
                count = f'owl:minQualifiedCardinality "{at_least}"^^xsd:nonNegativeInteger'
                test = f"{count} ; owl:onClass {self._nested(filler)}"
                return self._on_link(property, inverse, test)
            case Value(property, literal):
                return self._on_attribute(property, f"owl:hasValue {self._term(literal)}")
            case Range(property):
                return self._on_attribute(property, f"owl:someValuesFrom {self._range(expression)}")
        raise AssertionError(expression)

    def _on_link(self, property: str, inverse: bool, test: str) -> str:
        role = self._role(property, "ObjectProperty", inverse)
        return f"a owl:Restriction ; owl:onProperty {role} ; {test}"

    def _on_attribute(self, property: str, test: str) -> str:
        role = self._entity(property, "DatatypeProperty")
        return f"a owl:Restriction ; owl:onProperty {role} ; {test}"

    def _range(self, restriction: Range) -> str:
        if restriction.also:
            datatypes = (restriction.datatype, *restriction.also)
            each = (self._range(replace(restriction, datatype=d, also=())) for d in datatypes)
            return f"[ a rdfs:Datatype ; owl:unionOf ( {' '.join(each)} ) ]"
        datatype = restriction.datatype
        facets = " ".join(
            f"[ xsd:{facet}Inclusive {self._term(Literal(bound, datatype))} ]"
            for facet, bound in (("min", restriction.low), ("max", restriction.high))
            if bound is not None
        )
        limits = f"owl:onDatatype {self._term(datatype)} ; owl:withRestrictions ( {facets} )"
        return f"[ a rdfs:Datatype ; {limits} ]" if facets else self._term(datatype)
