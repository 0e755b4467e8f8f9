"""Axioms as a ROBOT template, limited to OWL 2 EL so that ELK can use every row.

A row is about a named class, so a template can say what is necessary for it, or equivalent to it,
but not what merely suffices. ROBOT takes no `<IRI>` in an expression, and of two things with one
name it takes either without a word. So a row has names that are safe, and labels for the reader
stand in a column that ROBOT skips.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ontoloki.base.names import local_name
from ontoloki.base.vocabulary import OBO, STRING, THING, XSD, Literal
from ontoloki.exports.axioms import Axiom
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import And, Expression, Named, Some, Value, all_of, conjuncts, walk
from ontoloki.results.document import Results

_EL_DATATYPES = {STRING, XSD + "integer", XSD + "decimal", XSD + "dateTime"}
# ROBOT knows only the prefixes registered when it was built. These have long been.
_KNOWN_PREFIX = re.compile(
    "(BFO|BTO|CARO|CHEBI|CL|CLO|DOID|ECO|ENVO|FBbt|FMA|FOODON|GO|HP|IAO|MA|MI|MONDO|MP|NCBITaxon"
    r"|NCIT|OBI|OGMS|PATO|PO|PR|RO|SO|UBERON|UO|WBbt|XAO|ZFA):\w+"
)
_SHORT_FORM = re.compile(r"[^\W\d][\w.-]*")
_KEYWORDS = {
    "and",
    "or",
    "not",
    "that",
    "some",
    "only",
    "onlysome",
    "value",
    "min",
    "max",
    "exactly",
}
_KEYWORDS |= {"inverse", "inv", "self", "true", "false"}
_BARE_IRI = re.compile(r"(https?://|urn:)[\w./:%~+-]+")
# ROBOT unescapes a cell three times over, and gives `$` a meaning as it fills in the template.
_MANGLED = re.compile(r'["\\$\x00-\x1f]')


class _UnwritableError(Exception):
    pass


def in_el(expression: Expression) -> bool:
    return all(map(_is_el_construct, walk(expression)))


class Template:
    def __init__(self, results: Results, axioms: Iterable[Axiom], *, equivalences: bool) -> None:
        self._names, self._equivalences = results.names, equivalences
        self._writer = ManchesterWriter(results.names)
        self._known = {
            (trial.left, trial.right) for trial in results.trials or () if trial.is_known
        }
        if results.written:
            self._shared = set(results.written.shared_names)
        else:
            things = {*results.labels, *results.by_iri}
            borne = Counter(
                name for iri in things for name in {local_name(iri), self._names.label(iri)}
            )
            self._shared = {name for name, bearers in borne.items() if bearers > 1}
        self.left_out: Counter[str] = Counter()
        self.rows = [row for axiom in axioms for row in self.rows_of(axiom)]

    def text(self) -> str:
        columns = [("ID", "ID"), ("Superclass", "SC %"), ("Superclass evidence", ">A rdfs:comment")]
        if self._equivalences:
            columns += [("Definition", "EC %"), ("Definition evidence", ">A rdfs:comment")]
        columns += [("In labels", "")]
        return self.lines([*zip(*columns, strict=True), *self.rows])

    @staticmethod
    def lines(rows: Iterable[Iterable[str]]) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
        return text.getvalue()

    def rows_of(self, axiom: Axiom) -> Iterator[list[str]]:
        if axiom.direction == "sufficient" or not isinstance(axiom.left, Named):
            self.left_out["axioms that are only sufficient, for which a template has no row"] += 1
            return
        iri, parts = axiom.left.iri, conjuncts(axiom.right)
        kept = [part for part in parts if in_el(part) and self._is_writable(part)]
        is_whole = len(kept) == len(parts)
        if not is_whole:
            reason = "are not in OWL 2 EL" if not in_el(axiom.right) else "ROBOT would misread"
            self.left_out[f"axioms, whole or in part, that {reason}"] += 1
        if self._equivalences and is_whole and axiom.direction == "equivalent":
            yield self._row(iri, axiom.right, axiom.comment, is_definition=True)
            return
        if axiom.direction == "equivalent":
            axiom = axiom._replace(consequences="")
        if axiom.confidence is not None:
            # OBO has a line for each condition, and none for a conjunction of them.
            news = [part for part in kept if (axiom.left, part) not in self._known]
            yield from (self._row(iri, part, axiom.comment) for part in news)
            if is_whole and not news:
                self.left_out["definitions whose conditions hold already; see --equivalences"] += 1
        elif is_whole:
            yield self._row(iri, axiom.right, axiom.comment)
        elif kept and not (kept == [parts[0]] and isinstance(parts[0], Named)):
            comment = f"Learned by ontoloki: part of a rule with recall {axiom.recall:g}"
            yield self._row(iri, all_of(kept), comment)

    def _row(
        self, iri: str, right: Expression, comment: str, *, is_definition: bool = False
    ) -> list[str]:
        # Without the parentheses ROBOT would take the whole cell for one label.
        cells, blanks = (
            [f"({self._expression(right)})", _plain(comment)],
            [""] * 2 * self._equivalences,
        )
        filled = [*blanks, *cells] if is_definition else [*cells, *blanks]
        reading = Axiom("equivalent" if is_definition else "necessary", Named(iri), right)
        return [self._curie(iri) or iri, *filled, _plain(reading.text(self._writer))]

    def _is_writable(self, expression: Expression) -> bool:
        try:
            self._expression(expression)
        except _UnwritableError:
            return False
        return True

    def _expression(self, expression: Expression) -> str:
        match expression:
            case And(operands):
                return " and ".join(map(self._operand, operands))
            case Some(property, filler):
                return f"{self._property(property)} some {self._operand(filler)}"
            case Value(property, value):
                shown = self._thing(value) if isinstance(value, str) else _literal(value)
                return f"{self._property(property)} value {shown}"
            case Named(iri):
                return "owl:Thing" if iri == THING else self._thing(iri)
        raise AssertionError(expression)

    def _operand(self, expression: Expression) -> str:
        text = self._expression(expression)
        return text if isinstance(expression, Named) else f"({text})"

    def _thing(self, iri: str) -> str:
        bare = iri if _BARE_IRI.fullmatch(iri) else None
        return _first(self._curie(iri), self._short_form(iri), bare, self._label(iri))

    def _property(self, iri: str) -> str:
        """Only a name that its input gives tells ROBOT which kind of property this is."""
        return _first(self._label(iri), self._short_form(iri))

    def _curie(self, iri: str) -> str | None:
        curie = iri.removeprefix(OBO).replace("_", ":", 1)
        return curie if iri.startswith(OBO) and _KNOWN_PREFIX.fullmatch(curie) else None

    def _short_form(self, iri: str) -> str | None:
        name = local_name(iri)
        is_usable = iri.endswith(name) and _SHORT_FORM.fullmatch(name) and name not in self._shared
        return _quoted(name) if is_usable else None

    def _label(self, iri: str) -> str | None:
        label = self._names.labels.get(iri)
        if not label or label in self._shared or label == self._names.curie(iri):
            return None
        return None if "'" in label or _MANGLED.search(label) else _quoted(label)


def _quoted(name: str) -> str:
    return name if name.isidentifier() and name.lower() not in _KEYWORDS else f"'{name}'"


def _first(*names: str | None) -> str:
    for name in filter(None, names):
        return name
    raise _UnwritableError


def _literal(literal: Literal) -> str:
    if _MANGLED.search(literal.lexical):
        raise _UnwritableError
    datatype = "" if literal.datatype == STRING else f"^^xsd:{literal.datatype.removeprefix(XSD)}"
    return f'"{literal.lexical}"{datatype}'


def _plain(text: str) -> str:
    """ROBOT's table reader takes a backslash for an escape, even before a closing quote."""
    return " ".join(text.replace("\\", "").split())


def _is_el_construct(part: Expression) -> bool:
    match part:
        case Value(_, Literal() as literal):
            return literal.datatype in _EL_DATATYPES
        case Value(_, _, False) | Some(_, _, False, 1) | Named() | And():
            return True
    return False
