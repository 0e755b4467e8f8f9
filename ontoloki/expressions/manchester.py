"""Class expressions in Manchester syntax, with labels for names, as Protege shows them."""

import re

from ontoloki.base.memo import Memo
from ontoloki.base.names import Names
from ontoloki.base.vocabulary import STRING, XSD, Literal
from ontoloki.expressions.model import And, Expression, Named, Not, Or, Range, Some, Value

_PLAIN_NAME = re.compile(r"[^\W\d][\w-]*(:[\w.-]*\w)?")
_KEYWORDS = frozenset(
    {"and", "or", "not", "that", "some", "only", "value", "min", "max", "exactly", "inverse"}
    | {"Self", "true", "false"}
)
_BARE_LITERALS = {
    XSD + "integer": re.compile(r"[+-]?\d+"),
    XSD + "decimal": re.compile(r"[+-]?\d+\.\d+"),
    XSD + "boolean": re.compile("true|false"),
}


class ManchesterWriter:
    """Remembers the text of each expression, for writing many rules over the same names."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.text = Memo(self._text).__getitem__
        self._bracketed = Memo(self._operand).__getitem__

    def _text(self, expression: Expression) -> str:
        names = self._names
        match expression:
            case And(operands):
                return " and ".join(map(self._bracketed, operands))
            case Or(operands):
                return " or ".join(map(self._bracketed, operands))
            case Named(iri):
                return _name(iri, names)
            case Value(property, value, inverse):
                shown = _name(value, names) if isinstance(value, str) else _literal(value, names)
                return f"{_property(property, inverse, names)} value {shown}"
            case Some(property, filler, inverse, at_least):
                word = "some" if at_least == 1 else f"min {at_least}"
                return f"{_property(property, inverse, names)} {word} {self._bracketed(filler)}"
            case Range(property, datatype, low, high):
                facets = ", ".join(
                    f"{sign} {_literal(Literal(bound, datatype), names)}"
                    for sign, bound in ((">=", low), ("<=", high))
                    if bound is not None
                )
                restricted = names.curie(datatype) + (f"[{facets}]" if facets else "")
                return f"{_name(property, names)} some {restricted}"
            case Not(Some(property, filler, inverse, at_least)) if at_least > 1:
                subject = _property(property, inverse, names)
                return f"{subject} max {at_least - 1} {self._bracketed(filler)}"
            case Not(operand):
                return f"not {self._bracketed(operand)}"

    def _operand(self, expression: Expression) -> str:
        text = self.text(expression)
        return text if isinstance(expression, Named) else f"({text})"


def manchester(expression: Expression, names: Names) -> str:
    return ManchesterWriter(names).text(expression)


def _property(iri: str, inverse: bool, names: Names) -> str:
    return f"inverse {_name(iri, names)}" if inverse else _name(iri, names)


def _name(iri: str, names: Names) -> str:
    label = names.distinct_label(iri)
    if label == iri:
        return f"<{iri}>"
    if _PLAIN_NAME.fullmatch(label) and label not in _KEYWORDS:
        return label
    return _quoted(label, "'")


def _literal(literal: Literal, names: Names) -> str:
    bare = _BARE_LITERALS.get(literal.datatype)
    if bare and bare.fullmatch(literal.lexical):
        return literal.lexical
    text = _quoted(literal.lexical, '"')
    if literal.language:
        return f"{text}@{literal.language}"
    return text if literal.datatype == STRING else f"{text}^^{names.curie(literal.datatype)}"


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
