"""OWL functional syntax, in which the ODK keeps its edit files."""

from pathlib import Path

from ontoloki.base.vocabulary import Literal, Term
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.owl.axioms import Form, MalformedError, Ontology
from ontoloki.read.owl.tokens import Tokens, tokens_of
from ontoloki.read.streams import MAX_EXPRESSION_DEPTH, too_deep


def read_functional(path: Path, into: Collector, tally: Tally) -> None:
    with tokens_of(path, into, tally) as tokens:
        read_document(tokens, Ontology(into, tally))


def read_document(tokens: Tokens, ontology: Ontology) -> None:
    while tokens.accept("Prefix"):
        tokens.expect("(")
        prefix = tokens.take()
        tokens.expect("=")
        tokens.declare(prefix)
        tokens.expect(")")
    tokens.expect("Ontology")
    tokens.expect("(")
    ontology.name(*[tokens.iri() for _ in range(2) if ":" in tokens.next or "<" in tokens.next])
    while not tokens.accept(")"):
        name = tokens.take()
        tokens.expect("(")
        ontology.state(Form(name, arguments(tokens, 1)))
    if tokens.next:
        raise MalformedError(f"{tokens.take()[:60]!r} stands after the end of the ontology")


def arguments(tokens: Tokens, depth: int) -> list[Term | Form]:
    if depth > MAX_EXPRESSION_DEPTH:
        raise MalformedError(too_deep(MAX_EXPRESSION_DEPTH))
    found: list[Term | Form] = []
    while (token := tokens.take()) != ")":
        if token[0] == '"':
            found.append(tokens.literal(token))
        elif token == "(":
            found.append(Form("", arguments(tokens, depth + 1)))
        elif token.isalpha() and tokens.accept("("):
            found.append(Form(token, arguments(tokens, depth + 1)))
        else:
            found.append(Literal(token) if token.isdecimal() else tokens.iris[token])
    return found
