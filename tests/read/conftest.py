import gzip

import pytest
import rdflib

from ontoloki.base.vocabulary import RDF, STRING, Literal
from ontoloki.read.sources import read_sources


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file of this name, packed if the name ends in .gz."""

    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


@pytest.fixture(scope="session")
def triples():
    """The triples of some sources, as a set of terms."""

    def read(*sources, **options):
        found = read_sources(sources, **options)
        rows = zip(found.subjects, found.predicates, found.objects, strict=True)
        return {tuple(found.terms[number] for number in row) for row in rows}

    return read


@pytest.fixture(scope="session")
def as_graph():
    def node(term):
        if not isinstance(term, Literal):
            return rdflib.BNode(term[2:]) if term.startswith("_:") else rdflib.URIRef(term)
        datatype = None if term.datatype in (STRING, RDF + "langString") else term.datatype
        return rdflib.Literal(term.lexical, datatype=datatype, lang=term.language or None)

    def convert(triples):
        graph = rdflib.Graph()
        for triple in triples:
            graph.add(tuple(map(node, triple)))
        return graph

    return convert


@pytest.fixture(scope="session")
def notices():
    """The notices of all files, by message."""
    return lambda *sources, **options: {
        notice.message: notice
        for file in read_sources(sources, **options).files
        for notice in file.notices
    }
