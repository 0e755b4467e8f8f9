"""Suspects as a SPARQL 1.1 Update request, with one operation for each change."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

from ontoloki.base.names import LOCAL
from ontoloki.base.vocabulary import OWL, SKOS, SUBCLASS_OF, TYPE
from ontoloki.exports.changes import Change, Edge
from ontoloki.exports.terms import Terms, bracketed
from ontoloki.results.document import Results

_ANNOTATED = [f"{OWL}annotated{part}" for part in ("Source", "Property", "Target")]


def update_refusal(results: Results, edge: Edge) -> str | None:
    if edge.subject.startswith("_:"):
        return "suspects that are blank nodes, which an update cannot name"
    if results.written and edge.property in results.written.types and edge.object.startswith(LOCAL):
        return "suspects in classes that the graph gives as text"
    return None


def update_text(changes: Iterable[Change], results: Results) -> str:
    term = Terms(results.names)
    operations = update_operations(changes, results, term)
    prefixes = "\n".join(term.declarations(form="PREFIX {}: {}"))
    return "\n\n".join(filter(None, (prefixes, operations))) + "\n"


def update_operations(
    changes: Iterable[Change], results: Results, term: Callable[[str], str] = bracketed
) -> str:
    """By default with whole IRIs, since not every engine takes a prefix between operations."""
    operations = []

    def data(verb: str, edges: Iterable[Edge]) -> str:
        return f"{verb} DATA {{ {' '.join(' '.join(map(term, edge)) + ' .' for edge in edges)} }}"

    def notes_on(edge: Edge) -> str:
        """From an annotation that stayed behind, the OWL API would bring the axiom back."""
        about = (
            f"{term(part)} {term(value)}" for part, value in zip(_ANNOTATED, edge, strict=True)
        )
        return f"DELETE {{ ?axiom ?p ?o }} WHERE {{ ?axiom {' ; '.join(about)} ; ?p ?o }}"

    for comments, removed, added in changes:
        spellings = list(_spellings(removed, results)) if removed else []
        steps = [data("DELETE", spellings), *map(notes_on, spellings)] if spellings else []
        steps += [data("INSERT", [added])] if added else []
        operations.append("".join(f"# {line}\n" for line in comments) + " ;\n".join(steps))
    return " ;\n\n".join(operations)


def _spellings(edge: Edge, results: Results) -> Iterator[Edge]:
    """Each triple by which the graph may be saying it."""
    properties = [edge.property]
    if written := results.written:
        for others, usual in ((written.types, TYPE), (written.subclasses, SUBCLASS_OF)):
            if edge.property in others:
                properties = [*others, usual]
    ends = _names_for(edge.subject, results), _names_for(edge.object, results)
    for property, subject, object in product(properties, *ends):
        yield Edge(subject, property, object)
        if property == SKOS + "broader":
            yield Edge(object, SKOS + "narrower", subject)


def _names_for(iri: str, results: Results) -> list[str]:
    same = (name for one in results.equivalent if iri in one.classes for name in one.classes)
    return list(dict.fromkeys((iri, *results.former_names.get(iri, ()), *same)))
