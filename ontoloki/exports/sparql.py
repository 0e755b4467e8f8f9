"""Rules as one SPARQL 1.1 query, which selects each class with its rule's matches."""

from collections.abc import Iterable, Sequence
from itertools import count
from textwrap import indent

from ontoloki.base.vocabulary import XSD, Literal
from ontoloki.exports.axioms import context_of
from ontoloki.exports.graph_terms import (
    BUILT_IN,
    TIME_ZONE,
    UNORDERED,
    Chain,
    GraphTerms,
    Link,
    truth_spellings,
)
from ontoloki.exports.terms import Terms, quoted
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
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult

_NUMBERS = {XSD + name for name in ("integer", "decimal", "double", "float")}


def rules_sparql(results: Results, classes: Sequence[ClassResult]) -> str:
    writer = _Writer(results)
    body = _union(list(map(writer.group, classes))) if classes else "FILTER (1 = 0)"
    prefixes = writer.term.declarations("rdfs", form="PREFIX {}: {}")
    query = f"SELECT DISTINCT ?instance ?class WHERE {{\n{indent(body, '  ')}\n}}"
    return "\n".join([*prefixes, "", query, "ORDER BY ?class ?instance", ""])


def _union(groups: Sequence[str]) -> str:
    """Nested in twenties, since engines recurse once for each UNION in a row."""
    if len(groups) > 20:
        return _union([_union(groups[start : start + 20]) for start in range(0, len(groups), 20)])
    return "\nUNION\n".join(f"{{\n{indent(group, '  ')}\n}}" for group in groups)


class _Writer:
    def __init__(self, results: Results) -> None:
        self._graph = GraphTerms(results, "SPARQL")
        self._numbers = count(1)
        self.term = Terms(results.names)
        self._typed, self._below = (
            self._either(map(Link, properties))
            for properties in (self._graph.types, self._graph.subclasses)
        )

    def group(self, result: ClassResult) -> str:
        self._numbers = count(1)
        context = context_of(result)
        lines = [f"# {' '.join(f'{result.label}: {result.rule}'.split())}".replace("\\", "")]
        if context == EVERYTHING:
            lines.append(
                f'?instance {self._typed} ?type . FILTER (!REGEX(STR(?type), "{BUILT_IN}"))'
            )
        lines += self._patterns("?instance", context)
        lines += self._filtered("?instance", result.tree or EVERYTHING)
        return "\n".join([*lines, f"BIND ({self.term(result.iri)} AS ?class)"])

    def _filtered(self, subject: str, expression: Expression) -> list[str]:
        """Lines that keep the solutions in which the subject, already bound, satisfies it."""
        counts: list[str] = []
        tests = expression.operands if isinstance(expression, And) else (expression,)
        filters = [f"FILTER ({self._test(subject, test, counts)})" for test in tests]
        return counts + filters

    def _test(self, subject: str, expression: Expression, counts: list[str]) -> str:
        match expression:
            case And(operands) | Or(operands):
                join = "\n  && " if isinstance(expression, And) else "\n  || "
                return f"({join.join(self._test(subject, each, counts) for each in operands)})"
            case Not(operand):
                return f"!({self._test(subject, operand, counts)})"
            case Some(property, filler, inverse, at_least) if at_least > 1:
                # Engines disagree on a subquery inside EXISTS, so the count is joined on outside.
                value, total = self._variable("v"), self._variable("count")
                inner = " ".join(self._step(subject, property, inverse, value, filler))
                counts.append(
                    f"OPTIONAL {{ SELECT {subject} (COUNT(DISTINCT {value}) AS {total})"
                    f"\n  WHERE {{ {inner} }} GROUP BY {subject} }}"
                )
                return f"COALESCE({total}, 0) >= {at_least}"
        if expression == EVERYTHING:
            return "true"
        return f"EXISTS {{ {' '.join(self._patterns(subject, expression))} }}"

    def _patterns(self, subject: str, expression: Expression) -> list[str]:
        """Lines that have a solution for each subject that satisfies it."""
        match expression:
            case Named(iri) if expression != EVERYTHING:
                path = f"{self._typed}/{self._below}*"
                return self._reaching(subject, path, self._graph.spellings(iri))
            case Some(property, Named(iri), False, 1) if self._graph.annotates(property, iri):
                return self._reaching(subject, f"{self.term(property)}/a?", self._graph.below(iri))
            case Some(property, filler, inverse, 1):
                return self._step(subject, property, inverse, self._variable("v"), filler)
            case Value(property, str(individual), inverse):
                return [f"{subject} {self._path(property, inverse)} {self.term(individual)} ."]
            case Value(property, Literal() as literal):
                value = self._variable("v")
                test = self._equal_to(value, literal)
                return [f"{subject} {self._path(property)} {value} . FILTER ({test})"]
            case Range(property):
                value = self._variable("v")
                test = self._within(value, expression)
                return [f"{subject} {self._path(property)} {value} . FILTER ({test})"]
        return [] if expression == EVERYTHING else self._filtered(subject, expression)

    def _step(
        self, subject: str, property: str, inverse: bool, value: str, filler: Expression
    ) -> list[str]:
        lines = [f"{subject} {self._path(property, inverse)} {value} ."]
        if filler == EVERYTHING or isinstance(filler, And | Or | Not):
            lines.append(f"FILTER (!isLiteral({value}))")
        if isinstance(filler, Named) and filler != EVERYTHING:
            # As a plain pattern, Oxigraph would list the whole class again for every instance.
            return lines + self._filtered(value, filler)
        return lines + self._patterns(value, filler)

    def _reaching(self, subject: str, path: str, classes: Sequence[str]) -> list[str]:
        if len(classes) == 1:
            return [f"{subject} {path} {self.term(classes[0])} ."]
        variable, listed = self._variable("c"), ", ".join(map(self.term, classes))
        return [f"{subject} {path} {variable} . FILTER ({variable} IN ({listed}))"]

    def _equal_to(self, value: str, literal: Literal) -> str:
        if not (spellings := truth_spellings(literal)):
            return f"{value} = {self.term(literal)}"
        # To SPARQL `TRUE` is no boolean at all, though spreadsheets write it so.
        texts = ", ".join(map(quoted, spellings))
        return f"DATATYPE({value}) = {self.term(literal.datatype)} && STR({value}) IN ({texts})"

    def _within(self, value: str, restriction: Range) -> str:
        datatype = restriction.datatype
        if datatype == ANY_LITERAL:
            return f"isLiteral({value})"
        is_text = datatype in UNORDERED
        tests = [
            f"isNumeric({value})"
            if datatype in _NUMBERS
            else f"DATATYPE({value}) = {self.term(datatype)}"
        ]
        low, high = restriction.low, restriction.high
        if datatype == XSD + "dateTime":
            # A time with no zone counts as UTC. SPARQL would leave its order undefined.
            in_utc = f'{self.term(datatype)}(CONCAT(STR({value}), "Z"))'
            value = f'IF(TZ({value}) = "", {in_utc}, {value})'
            low, high = (at and (at if TIME_ZONE.search(at) else at + "Z") for at in (low, high))
        for sign, bound in ((">=", low), ("<=", high)):
            if bound is not None and is_text:
                text = bound.removesuffix("Z")
                tests.append(
                    f"SUBSTR(STR({value}), 1, {len(text)}) {sign} {self.term(Literal(text))}"
                )
            elif bound is not None:
                tests.append(f"{value} {sign} {self.term(Literal(bound, datatype))}")
        return " && ".join(tests)

    def _path(self, property: str, inverse: bool = False) -> str:
        return self._either(self._graph.alternatives(property, inverse))

    def _either(self, paths: Iterable[Link | Chain]) -> str:
        texts = [
            f"({self._either(path.links)})+"
            if isinstance(path, Chain)
            else "^" * path.inverse + self.term(path.property)
            for path in paths
        ]
        return f"({'|'.join(texts)})" if len(texts) > 1 else texts[0]

    def _variable(self, stem: str) -> str:
        return f"?{stem}{next(self._numbers)}"
