"""Turn what OWL says of individuals by way of class expressions into plain triples."""

from itertools import count

from ontoloki.base.vocabulary import OWL, TYPE, Literal
from ontoloki.expressions.model import And, Expression, Named, Not, Some, Value, canonical
from ontoloki.kb.axioms import UNREADABLE, ExpressionReader
from ontoloki.kb.graph import BLANK, IRI, Graph, Triple
from ontoloki.kb.notices import Notices
from ontoloki.read.statements import DENIED

WITNESS = "_:some-"
"""Starts the name of a value that is only said to exist. It has types but is no instance."""


def unfold_assertions(graph: Graph, reader: ExpressionReader, notices: Notices) -> list[Triple]:
    """The triples that say what anonymous types and classes defined by `owl:oneOf` do."""
    triples = _enumerated(graph, reader)
    left_out: list[str] = []
    witnesses = (f"{WITNESS}{number}" for number in count())

    def unfold(subject: str, expression: Expression) -> None:
        match expression:
            case And(operands):
                for operand in operands:
                    unfold(subject, operand)
            case Named(iri) if expression != UNREADABLE:
                triples.append((subject, TYPE, iri))
            case Not(Named(iri)):
                triples.append((subject, DENIED, iri))
            case Value(property, value, inverse) if not (inverse and isinstance(value, Literal)):
                link(subject, property, value, inverse)
            case Some(property, filler, inverse):
                link(subject, property, witness := next(witnesses), inverse)
                unfold(witness, filler)
            case _:
                left_out.append(subject)

    def link(subject: str, property: str, value: str | Literal, inverse: bool) -> None:
        triples.append((value, property, subject) if inverse else (subject, property, value))

    subjects, types = graph.pairs(TYPE)
    anonymous = graph.kinds[types] == BLANK
    expressions = (canonical(reader.read(node)) for node in types[anonymous].tolist())
    for subject, expression in set(zip(graph.texts(subjects[anonymous]), expressions, strict=True)):
        unfold(subject, expression)
    message = "class assertions that give no type and no value, such as `only` and `max`"
    notices.count("skipped", len(left_out), message, left_out)
    return triples


def _enumerated(graph: Graph, reader: ExpressionReader) -> list[Triple]:
    lists = dict(graph.term_pairs(OWL + "oneOf"))
    equivalents = graph.term_pairs(OWL + "equivalentClass") if lists else []
    pairs = [*equivalents, *((b, a) for a, b in equivalents), *((node, node) for node in lists)]
    return [
        (graph.terms[item], TYPE, graph.text(named))
        for named, node in pairs
        if node in lists and graph.kinds[named] == IRI
        for item in reader.items(lists[node])
    ]
