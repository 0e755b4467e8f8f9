"""What results keep of each class as it is stated, so that a later release can be reviewed.

Axioms are in Manchester syntax with identifiers for names. Neither a label nor a prefix is in that
text, so it differs only where the axiom does.
"""

import re
from collections.abc import Callable, Mapping

from msgspec import Struct

from ontoloki.base.names import Names, local_name
from ontoloki.base.vocabulary import OBO
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import Expression, Named

_CURIE = r"[A-Z][A-Za-z0-9]*:[A-Za-z0-9]+"
_OBO_IRI = re.compile(re.escape(OBO) + _CURIE.replace(":", "_"))
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_SHORT = re.compile(rf"<(.*)>|({_CURIE})", re.S)
_NAME = re.compile(rf'"(?:\\.|[^"\\])*"(?:[@^][^\s()]+)?|<(?![= ])([^>]*)>|\b({_CURIE})\b', re.S)

DEFINITION = "text definition"
_USUAL_NAMES = {
    "IAO_0000115": DEFINITION,
    "definition": DEFINITION,
    "IAO_0000116": "editor note",
    "IAO_0000233": "term tracker item",
    "IAO_0100001": "replacement",
    "hasDbXref": "cross-reference",
    "inSubset": "subset",
}


class Repeat(Struct, frozen=True):
    """Another class that a class seems to repeat."""

    of: str
    why: str


class Terms(Struct, frozen=True, kw_only=True, omit_defaults=True):
    axioms: dict[str, tuple[str, ...]] = {}
    """For each class, what is said of it other than its named parents."""
    labels: dict[str, str] = {}
    """Of the other things that those axioms name, and of annotation properties."""
    annotations: dict[str, dict[str, int]] = {}
    """If the instances are subclasses: for each, a digest of every kind of annotation."""
    borrowed: tuple[str, ...] = ()
    """The classes of other ontologies."""
    repeats: dict[str, Repeat] = {}


class _Identifiers(Names):
    def __init__(self) -> None:
        super().__init__({}, {})
        self.used: set[str] = set()

    def distinct_label(self, iri: str) -> str:
        self.used.add(iri)
        return identifier(iri)


class AxiomWriter:
    def __init__(self) -> None:
        names = _Identifiers()
        self._writer, self.mentioned = ManchesterWriter(names), names.used

    def text(self, keyword: str, expression: Expression) -> str:
        return f"{keyword} {self._writer.text(expression)}"


def annotation_kind(property: str) -> str:
    """As in "exact synonym". It is not the label, which an edit can change."""
    name = local_name(property)
    if name in _USUAL_NAMES or _OBO_IRI.fullmatch(property):
        return _USUAL_NAMES.get(name) or identifier(property)
    return _HUMP.sub(" ", name).lower().removeprefix("has ")


def identifier(iri: str) -> str:
    """The CURIE of an OBO term, which needs no prefix to be declared, and any other IRI in full."""
    return iri.removeprefix(OBO).replace("_", ":") if _OBO_IRI.fullmatch(iri) else iri


def short(iri: str) -> str:
    """The identifier, unless that could be taken for a CURIE."""
    return f"<{iri}>" if _SHORT.fullmatch(iri) else identifier(iri)


def in_full(name: str) -> str:
    """The reverse of `short`."""
    found = _SHORT.fullmatch(name)
    return (_iri(found) or "") if found else name


def iris_in(axiom: str) -> list[str]:
    return [iri for found in _NAME.finditer(axiom) if (iri := _iri(found))]


def with_labels(axiom: str, names: Names) -> str:
    writer = ManchesterWriter(names)
    return _replaced(axiom, lambda iri: writer.text(Named(iri)))


def with_successors(axiom: str, successors: Mapping[str, str]) -> str:
    def text_of(iri: str) -> str:
        name = identifier(iri := successors.get(iri, iri))
        return f"<{iri}>" if name == iri else name

    return _replaced(axiom, text_of)


def _replaced(axiom: str, text_of: Callable[[str], str]) -> str:
    return _NAME.sub(lambda found: text_of(iri) if (iri := _iri(found)) else found[0], axiom)


def _iri(found: re.Match[str]) -> str | None:
    return OBO + found[2].replace(":", "_") if found[2] else found[1]
