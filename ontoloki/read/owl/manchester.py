"""Ontologies in Manchester syntax."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ontoloki.base.vocabulary import OWL, RDF, RDFS, XSD, Literal, Term
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.owl.axioms import Form, MalformedError, Ontology
from ontoloki.read.owl.functional import arguments
from ontoloki.read.owl.tokens import Tokens, tokens_of
from ontoloki.read.streams import MAX_EXPRESSION_DEPTH, too_deep

_FRAMES = {
    "Class:": "Class",
    "Datatype:": "Datatype",
    "ObjectProperty:": "ObjectProperty",
    "DataProperty:": "DataProperty",
    "AnnotationProperty:": "AnnotationProperty",
    "Individual:": "NamedIndividual",
}
# Object and data properties map to the same triples, so one name serves for both.
_SECTIONS = {
    "SubClassOf:": "SubClassOf",
    "SubPropertyOf:": "SubObjectPropertyOf",
    "InverseOf:": "InverseObjectProperties",
    "Domain:": "ObjectPropertyDomain",
    "Range:": "ObjectPropertyRange",
    "SameAs:": "SameIndividual",
    "DifferentFrom:": "DifferentIndividuals",
}
_GROUPS = {
    "EquivalentClasses:": "EquivalentClasses",
    "DisjointClasses:": "DisjointClasses",
    "EquivalentProperties:": "EquivalentObjectProperties",
    "DisjointProperties:": "DisjointObjectProperties",
    "SameIndividual:": "SameIndividual",
    "DifferentIndividuals:": "DifferentIndividuals",
}
_STARTS = {*_FRAMES, *_GROUPS, "Rule:", "Prefix:", "Import:", ""}
_QUANTIFIERS = {"some": "SomeValuesFrom", "only": "AllValuesFrom", "value": "HasValue"}
_COUNTS = {"min": "MinCardinality", "max": "MaxCardinality", "exactly": "ExactCardinality"}
_FACETS = {"<": "maxExclusive", "<=": "maxInclusive", ">": "minExclusive", ">=": "minInclusive"}
_SHORT_DATATYPES = ("integer", "decimal", "float", "string")
_NUMBER = re.compile(r"[+-]?(?=\.?\d)\d*(\.\d*)?([eE][+-]?\d+)?([fF])?")
_AFTER_EXPRESSION = {",", ")", "and", "or", "that", ""}


def read_manchester(path: Path, into: Collector, tally: Tally) -> None:
    with tokens_of(path, into, tally) as tokens:
        _Parser(tokens, Ontology(into, tally)).document()


def parse_expression(text: str, path: Path, into: Collector, ontology: Ontology) -> Term | Form:
    tokens = Tokens(path, text, into)
    expression = _Parser(tokens, ontology).description()
    if tokens.next:
        raise MalformedError(f"expected the end of the expression, found {tokens.next[:60]!r}")
    return expression


class _Parser:
    def __init__(self, tokens: Tokens, ontology: Ontology) -> None:
        self._tokens, self._ontology = tokens, ontology
        self._datatypes = {RDFS + "Literal", RDF + "PlainLiteral", OWL + "real", OWL + "rational"}

    def document(self) -> None:
        tokens = self._tokens
        while tokens.next:
            keyword = tokens.take()
            if keyword in _FRAMES:
                self._frame(_FRAMES[keyword])
            elif keyword in _GROUPS:
                self._state(_GROUPS[keyword], *self._list(self.description))
            elif keyword == "Prefix:":
                tokens.declare(tokens.take())
            elif keyword == "Ontology:":
                self._ontology.name(
                    *[tokens.iri() for _ in range(2) if tokens.next[-1:] not in ":"]
                )
            elif keyword == "Import:":
                self._state("Import", tokens.iri())
            elif keyword == "Annotations:":
                for annotation in self._list(self._annotation):
                    self._state("Annotation", *annotation)
            elif keyword == "Rule:":
                self._skip_rule()
            elif keyword.isalpha() and tokens.accept("("):
                # horned-owl appends, in functional syntax, the axioms that fit no frame.
                self._state(keyword, *arguments(tokens, 1))
            else:
                raise MalformedError(f"expected a frame such as 'Class:', found {keyword[:60]!r}")

    def _frame(self, kind: str) -> None:
        tokens = self._tokens
        self._skip_annotations(0)
        subject = self.description()
        if isinstance(subject, str) and not subject.startswith("_:"):
            self._state("Declaration", Form(kind, [subject]))
            if kind == "Datatype":
                self._datatypes.add(subject)
        while tokens.next not in _STARTS and not tokens.next.isalpha():
            self._section(tokens.take(), kind, subject)

    def _skip_rule(self) -> None:
        """A SWRL rule ends with the first atom that no comma, caret or arrow follows."""
        tokens, depth = self._tokens, 0
        self._state("DLSafeRule")
        self._skip_annotations(0)
        while True:
            token = tokens.take()
            depth += (token == "(") - (token == ")")
            if token == ")" and not depth and tokens.next not in (",", "^", "-", "("):
                return

    def _section(self, keyword: str, kind: str, subject: Term | Form) -> None:
        state = self._state
        sort = "ObjectProperties" if kind.endswith("Property") else "Classes"
        pairs = _SECTIONS | {
            "EquivalentTo:": "Equivalent" + sort,
            "DisjointWith:": "Disjoint" + sort,
        }
        if keyword in pairs:
            for other in self._list(self.description):
                state(pairs[keyword], subject, other)
        elif keyword == "Annotations:":
            for predicate, value in self._list(self._annotation):
                state("AnnotationAssertion", predicate, subject, value)
        elif keyword == "Types:":
            for other in self._list(self.description):
                state("ClassAssertion", other, subject)
        elif keyword == "Facts:":
            for name, link, value in self._list(self._fact):
                state(name, link, subject, value)
        elif keyword == "Characteristics:":
            for trait in self._list(self._tokens.take):
                state(trait + "ObjectProperty", subject)
        elif keyword == "SubPropertyChain:":
            steps = self._list(self._property, separator="o")
            state("SubObjectPropertyOf", Form("ObjectPropertyChain", steps), subject)
        elif keyword == "DisjointUnionOf:":
            state("DisjointUnion", subject, *self._list(self.description))
        elif keyword == "HasKey:":
            keys = self._list(self._property)
            while self._tokens.next and not self._tokens.next.endswith(":"):
                keys.append(self._property())
            state("HasKey", subject, Form("", keys))
        else:
            raise MalformedError(f"expected a section such as 'Types:', found {keyword[:60]!r}")

    def _state(self, name: str, *arguments: Term | Form) -> None:
        self._ontology.state(Form(name, list(arguments)))

    def _list(self, item: Callable[[], Any], separator: str = ",", depth: int = 0) -> list[Any]:
        items: list[Any] = []
        while not items or self._tokens.accept(separator):
            self._skip_annotations(depth)
            items.append(item())
        return items

    def _skip_annotations(self, depth: int) -> None:
        while self._tokens.accept("Annotations:"):
            self._list(self._annotation, depth=_deeper(depth))

    def _annotation(self) -> tuple[str, Term]:
        return self._tokens.iri(), self._value()

    def _fact(self) -> tuple[str, Term | Form, Term]:
        negative = "Negative" if self._tokens.accept("not") else ""
        link, value = self._property(), self._value()
        return f"{negative}{self._sort(value)}PropertyAssertion", link, value

    def _value(self) -> Term:
        token = self._tokens.take()
        if token[0] == '"':
            return self._tokens.literal(token)
        if number := _NUMBER.fullmatch(token):
            datatype = (
                "float"
                if number[3]
                else "double"
                if number[2]
                else "decimal"
                if number[1]
                else "integer"
            )
            return Literal(token.rstrip("fF"), XSD + datatype)
        if token in ("true", "false"):
            return Literal(token, XSD + "boolean")
        return self._tokens.iris[token]

    def _property(self) -> str | Form:
        tokens = self._tokens
        if not tokens.accept("inverse"):
            return tokens.iri()
        bracketed, link = tokens.accept("("), tokens.iri()
        if bracketed:
            tokens.expect(")")
        return Form("ObjectInverseOf", [link])

    def description(self, depth: int = 0) -> Term | Form:
        tokens, alternatives = self._tokens, [[self._primary(depth)]]
        while tokens.next in ("and", "that", "or"):
            if tokens.take() == "or":
                alternatives.append([])
            alternatives[-1].append(self._primary(depth))
        return self._join(
            "UnionOf", [self._join("IntersectionOf", all_of) for all_of in alternatives]
        )

    def _join(self, name: str, operands: list[Any]) -> Term | Form:
        return Form(self._sort(operands[0]) + name, operands) if operands[1:] else operands[0]

    def _primary(self, depth: int) -> Term | Form:
        tokens, depth = self._tokens, _deeper(depth)
        if tokens.accept("not"):
            operand = self._primary(depth)
            return Form(self._sort(operand) + "ComplementOf", [operand])
        if tokens.accept("("):
            inner = self.description(depth)
            tokens.expect(")")
            return inner
        if tokens.accept("{"):
            values = self._list(self._value)
            tokens.expect("}")
            return Form(self._sort(values[0]) + "OneOf", values)
        short = tokens.next in _SHORT_DATATYPES
        name = XSD + tokens.take() if short else self._property()
        if tokens.accept("["):
            facets = [part for facet in self._list(self._facet) for part in facet]
            tokens.expect("]")
            return Form("DatatypeRestriction", [name, *facets])
        if tokens.next in _QUANTIFIERS or tokens.next in _COUNTS or tokens.next == "Self":
            return self._restriction(name, depth)
        return name

    def _restriction(self, link: str | Form, depth: int) -> Form:
        tokens = self._tokens
        word = tokens.take()
        if word == "Self" or (word == "some" and tokens.accept("Self")):
            return Form("ObjectHasSelf", [link])
        if word in _QUANTIFIERS:
            filler = self._value() if word == "value" else self._primary(depth)
            return Form("Object" + _QUANTIFIERS[word], [link, filler])
        if not (count := tokens.take()).isdecimal():
            raise MalformedError(f"expected a number after {word!r}, found {count[:60]!r}")
        if tokens.next in _AFTER_EXPRESSION or tokens.next.endswith(":"):
            return Form("Object" + _COUNTS[word], [Literal(count), link])
        filler = self._primary(depth)
        return Form(self._sort(filler) + _COUNTS[word], [Literal(count), link, filler])

    def _facet(self) -> tuple[str, Term]:
        word = self._tokens.take()
        return XSD + _FACETS.get(word, word), self._value()

    def _sort(self, part: Term | Form) -> str:
        """Whether this is about data or about objects, which the syntax leaves unsaid."""
        if isinstance(part, Form):
            data = part.name.startswith("Data") and not part.name.endswith("Cardinality")
        else:
            data = isinstance(part, Literal) or part.startswith(XSD) or part in self._datatypes
        return "Data" if data else "Object"


def _deeper(depth: int) -> int:
    if depth >= MAX_EXPRESSION_DEPTH:
        raise MalformedError(too_deep(MAX_EXPRESSION_DEPTH))
    return depth + 1
