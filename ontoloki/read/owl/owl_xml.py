"""OWL/XML: the functional syntax with angle brackets."""

from pathlib import Path
from typing import Any
from xml.parsers import expat

from ontoloki.base.errors import InputError
from ontoloki.base.memo import Memo
from ontoloki.base.names import WELL_KNOWN_PREFIXES
from ontoloki.base.vocabulary import Literal
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.owl.axioms import Form, MalformedError, Ontology, literal, resolved
from ontoloki.read.streams import MAX_EXPRESSION_DEPTH, base_iri, too_deep
from ontoloki.read.xml import safe_xml


def read_owl_xml(path: Path, into: Collector, tally: Tally) -> None:
    builder = _Builder(base_iri(path), into, Ontology(into, tally))
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.text.append
    try:
        for block in safe_xml(path):
            parser.Parse(block)
        parser.Parse("", True)
    except (MalformedError, expat.ExpatError) as error:
        raise InputError(f"not valid OWL/XML: {error}", path, parser.CurrentLineNumber) from None


class _Builder:
    def __init__(self, base: str, into: Collector, ontology: Ontology) -> None:
        self.text: list[str] = []
        self._base, self._into, self._ontology = base, into, ontology
        self._prefixes = dict(WELL_KNOWN_PREFIXES)
        self._open: list[tuple[dict[str, str], Form]] = []
        self._iris = Memo(self._resolve)
        self._blanks: Memo[str, str] = Memo(lambda _: into.blank())

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open:
            iri = attributes.get("ontologyIRI")
            self._base = attributes.get("xml:base") or iri or self._base
            self._ontology.name(iri, attributes.get("versionIRI"))
        if len(self._open) > MAX_EXPRESSION_DEPTH:
            raise MalformedError(too_deep(MAX_EXPRESSION_DEPTH))
        self._open.append((attributes, Form(tag.rpartition(":")[2], [])))
        self.text.clear()

    def end(self, tag: str) -> None:
        attributes, form = self._open.pop()
        if form.name == "Prefix":
            prefix, stem = attributes.get("name", ""), attributes.get("IRI", "")
            self._prefixes[prefix] = stem
            self._into.declare([(prefix, stem)])
        elif form.name == "Import":
            self._ontology.state(Form("Import", [self._iris["".join(self.text).strip()]]))
        elif len(self._open) == 1:
            self._ontology.state(_with_keys_grouped(form) if form.name == "HasKey" else form)
        elif self._open:
            parent = self._open[-1][1]
            parts = self._parts(form, attributes)
            declared = parent.name == "Declaration" and form.name != "Annotation"
            parent.arguments.extend([Form(form.name, parts)] if declared else parts)

    def _parts(self, form: Form, attributes: dict[str, str]) -> list[Any]:
        """What this element adds to the arguments of its parent."""
        if "IRI" in attributes:
            return [self._iris[attributes["IRI"]]]
        if "abbreviatedIRI" in attributes:
            return [self._expand(attributes["abbreviatedIRI"])]
        if "nodeID" in attributes:
            return [self._blanks[attributes["nodeID"]]]
        if "facet" in attributes:
            return [self._iris[attributes["facet"]], *form.arguments]
        if "cardinality" in attributes:
            return [Form(form.name, [Literal(attributes["cardinality"]), *form.arguments])]
        text = "".join(self.text)
        if form.name == "Literal":
            datatype = attributes.get("datatypeIRI")
            return [literal(text, datatype and self._iris[datatype], attributes.get("xml:lang"))]
        if form.name == "IRI":
            return [self._iris[text.strip()]]
        return [self._expand(text.strip()) if form.name == "AbbreviatedIRI" else form]

    def _resolve(self, reference: str) -> str:
        prefix, colon, rest = reference.partition("#")[0].partition(":")
        if colon:
            # horned-owl writes CURIEs where IRIs belong.
            abbreviated = prefix in self._prefixes and not rest.startswith("//")
            return self._expand(reference) if abbreviated else reference
        # The OWL API writes what follows the base, whether or not that is a relative IRI.
        if reference.startswith("#") or self._base.endswith("#"):
            return f"{self._base.partition('#')[0]}#{reference.removeprefix('#')}"
        return (
            self._base + reference if reference.startswith("/") else resolved(self._base, reference)
        )

    def _expand(self, curie: str) -> str:
        prefix, _, name = curie.partition(":") if ":" in curie else ("", "", curie)
        if prefix not in self._prefixes:
            raise MalformedError(f"the prefix of {curie[:60]!r} is not declared")
        return self._prefixes[prefix] + name


def _with_keys_grouped(axiom: Form) -> Form:
    parts = [p for p in axiom.arguments if not isinstance(p, Form) or p.name != "Annotation"]
    return Form(axiom.name, [*parts[:1], Form("", parts[1:])])
