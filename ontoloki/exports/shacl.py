"""Rules as SHACL Core shapes, which report members that do not fit and non-members that do."""

from collections.abc import Iterable, Mapping, Sequence
from textwrap import indent

from ontoloki.base.vocabulary import STRING, Literal
from ontoloki.exports.axioms import Axiom, context_of
from ontoloki.exports.graph_terms import (
    BUILT_IN,
    UNORDERED,
    Chain,
    GraphTerms,
    Link,
    truth_spellings,
)
from ontoloki.exports.terms import Terms, quoted, statement
from ontoloki.expressions.membership import membership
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
    all_of,
    any_of,
)
from ontoloki.expressions.ranges import ANY_LITERAL
from ontoloki.kb.literals import DATE_TYPES, meaning_of
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult

_INSTANCE = "ontoloki:Instance"
# A learned rule has exceptions, so to break it is no violation.
_REPORTING = ("a sh:NodeShape", "sh:severity sh:Warning")


def rules_shacl(
    results: Results, classes: Sequence[ClassResult], axioms: Mapping[str, Sequence[Axiom]]
) -> str:
    """For each class a shape that its rule's matches conform to, and shapes for its axioms."""
    writer = _Writer(results)
    blocks = [block for result in classes for block in writer.shapes(result, axioms[result.iri])]
    if any(result.context is None for result in classes):
        own_type = f'[ sh:not [ sh:pattern "{BUILT_IN}" ] ]'
        writer.shared[_INSTANCE] = _having("rdf:type", own_type)
    blocks += [statement(name, ["a sh:NodeShape", test]) for name, test in writer.shared.items()]
    prefixes = writer.term.declarations("ontoloki", "rdf", "rdfs", "sh", "xsd")
    return "\n\n".join(["\n".join(prefixes), *blocks]) + "\n"


def shape_iri(iri: str, role: str = "rule") -> str:
    return f"urn:ontoloki:{role}:{iri}"


def _having(path: str, shape: str, at_least: int = 1) -> str:
    counted = f"sh:qualifiedMinCount {at_least} ; sh:qualifiedValueShape {shape}"
    return f"sh:property [ sh:path {path} ; {counted} ]"


def _sorting_from(bound: str, *, upwards: bool) -> str:
    """A pattern for the text that equals the bound, or first differs from it in this direction."""
    beyond = [
        f"{bound[:at]}[{int(digit) + 1}-9]" if upwards else f"{bound[:at]}[0-{int(digit) - 1}]"
        for at, digit in enumerate(bound)
        if digit not in ("-", "9" if upwards else "0")
    ]
    return f"^({'|'.join([bound, *beyond])})"


class _Writer:
    def __init__(self, results: Results) -> None:
        self._graph = GraphTerms(results, "SHACL")
        self._names = results.names
        self.term = Terms(results.names)
        self.shared: dict[str, str] = {}
        """Constraints that several shapes refer to, by name."""

    def shapes(self, result: ClassResult, axioms: Sequence[Axiom]) -> Iterable[str]:
        rule, context = self.term(shape_iri(result.iri)), context_of(result)
        target = membership(result.iri, result.relation)
        name, tree = self._names.describe(result.iri), result.tree or EVERYTHING
        yield statement(
            rule,
            [
                "a sh:NodeShape",
                f"rdfs:label {quoted(result.rule or '')}",
                f"ontoloki:ruleOf {self.term(result.iri)}",
                self._within(context, all_of([context, tree])),
            ],
        )
        directions = {axiom.direction for axiom in axioms}
        if directions - {"sufficient"}:
            message = f"A member of {name} that does not fit its rule: {result.rule}"
            lines = [self._targets(target), f"sh:message {quoted(message)}", f"sh:node {rule}"]
            yield statement(self.term(shape_iri(result.iri, "doubtful")), [*_REPORTING, *lines])
        if directions - {"necessary"}:
            enough = any_of(axiom.left for axiom in axioms if axiom.direction == "sufficient")
            fits = rule if "equivalent" in directions else f"[ {self._within(context, enough)} ]"
            message = f"Fits the rule of {name}, but is not a member"
            lines = [
                self._targets(context),
                f"sh:message {quoted(message)}",
                f"sh:or ( [ sh:not {fits} ] {self._shape(target)} )",
            ]
            yield statement(self.term(shape_iri(result.iri, "missing")), [*_REPORTING, *lines])

    def _within(self, context: Expression, expression: Expression) -> str:
        constraint = self._constraint(expression)
        return f"sh:node {_INSTANCE} ;\n    {constraint}" if context == EVERYTHING else constraint

    def _targets(self, members: Expression) -> str:
        if isinstance(members, Some):
            return f"sh:targetSubjectsOf {self.term(members.property)}"
        if isinstance(members, Named) and members != EVERYTHING:
            return f"sh:targetClass {', '.join(map(self.term, self._graph.spellings(members.iri)))}"
        return "sh:targetSubjectsOf rdf:type"

    def _shape(self, expression: Expression) -> str:
        return f"[ {self._constraint(expression)} ]"

    def _constraint(self, expression: Expression) -> str:
        match expression:
            case And(operands) | Or(operands):
                items = indent("\n".join(map(self._shape, operands)), "    ")
                return f"sh:{'and' if isinstance(expression, And) else 'or'} (\n{items} )"
            case Not(operand):
                return f"sh:not {self._shape(operand)}"
            case Named(iri) if expression != EVERYTHING:
                tests = [f"sh:class {self.term(each)}" for each in self._graph.spellings(iri)]
                return f"sh:or ( [ {' ] [ '.join(tests)} ] )" if len(tests) > 1 else tests[0]
            case Some(property, Named(iri), False, 1) if self._graph.annotates(property, iri):
                return f"sh:node {self._annotation_shape(property, iri)}"
            case Some(property, filler, inverse, at_least):
                test = self._constraint(filler)
                if isinstance(filler, And | Or | Not):
                    test = f"{self._constraint(EVERYTHING)} ; {test}"
                return _having(self._path(property, inverse), f"[ {test} ]", at_least)
            case Value(property, str(individual), inverse):
                path = self._path(property, inverse)
                return f"sh:property [ sh:path {path} ; sh:hasValue {self.term(individual)} ]"
            case Value(property, Literal() as literal):
                return _having(self._path(property), f"[ {self._equal_to(literal)} ]")
            case Range(property):
                return _having(self._path(property), f"[ {self._between(expression)} ]")
        return "sh:nodeKind sh:BlankNodeOrIRI"

    def _annotation_shape(self, relation: str, iri: str) -> str:
        """Written once, since it lists every class whose annotations pass up to this one."""
        name = self.term(shape_iri(iri, "annotated"))
        if name not in self.shared:
            path = f"( {self.term(relation)} [ sh:zeroOrOnePath rdf:type ] )"
            below = " ".join(map(self.term, self._graph.below(iri)))
            self.shared[name] = _having(path, f"[ sh:in ( {below} ) ]")
        return name

    def _equal_to(self, literal: Literal) -> str:
        """SHACL compares terms, where OWL and the table compare values."""
        meaning, spellings = meaning_of(literal), [self.term(literal)]
        if meaning.magnitude == meaning.magnitude:
            return f"sh:minInclusive {spellings[0]} ; sh:maxInclusive {spellings[0]}"
        if texts := truth_spellings(literal):
            spellings = [self.term(Literal(text, literal.datatype)) for text in texts]
        elif literal.datatype == STRING and not literal.language:
            # These are one term in RDF 1.1, but two to rdflib and so to pySHACL.
            spellings.append(f"{spellings[0]}^^xsd:string")
        return f"sh:in ( {' '.join(spellings)} )"

    def _between(self, restriction: Range) -> str:
        datatype = restriction.datatype
        if datatype == ANY_LITERAL:
            return "sh:nodeKind sh:Literal"
        tests = [f"sh:datatype {self.term(datatype)}"] if datatype in DATE_TYPES else []
        for facet, bound in (("min", restriction.low), ("max", restriction.high)):
            if bound is not None and datatype in UNORDERED:
                pattern = _sorting_from(bound.removesuffix("Z"), upwards=facet == "min")
                tests.append(f'sh:node [ sh:pattern "{pattern}" ]')
            elif bound is not None:
                tests.append(f"sh:{facet}Inclusive {self.term(Literal(bound, datatype))}")
        return " ; ".join(tests)

    def _path(self, property: str, inverse: bool = False) -> str:
        return self._either(self._graph.alternatives(property, inverse))

    def _either(self, paths: Iterable[Link | Chain]) -> str:
        texts = [
            f"[ sh:oneOrMorePath {self._either(path.links)} ]"
            if isinstance(path, Chain)
            else ("[ sh:inversePath {} ]" if path.inverse else "{}").format(
                self.term(path.property)
            )
            for path in paths
        ]
        return f"[ sh:alternativePath ( {' '.join(texts)} ) ]" if len(texts) > 1 else texts[0]
