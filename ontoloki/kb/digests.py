"""Short digests of each class's annotations, by which a later release can tell what was edited."""

import zlib
from collections.abc import Container

import numpy as np

from ontoloki.base.names import LABELS
from ontoloki.base.vocabulary import OBO, OBO_IN_OWL, OWL, RDF, SKOS, SUBCLASS_OF
from ontoloki.kb.graph import BLANK, IRI, Graph

Digests = tuple[int, int, int]
"""Of the text definitions, the synonyms and all other annotations; 0 where there are none."""

_DEFINING = (OBO + "IAO_0000115", SKOS + "definition")
_NAMING = (OBO + "IAO_0000118", SKOS + "altLabel")
# These are compared in full, or only repeat the IRI.
_LEFT_OUT = (*LABELS, SUBCLASS_OF, RDF, OWL, SKOS + "broader", SKOS + "narrower", OBO_IN_OWL + "id")
_RANGE = 1 << 24


def annotation_digests(graph: Graph, classes: Container[str]) -> dict[str, Digests]:
    sums = np.zeros((len(graph), 3), dtype=np.int64)
    for predicate in graph.predicates:
        if predicate.startswith(_LEFT_OUT):
            continue
        subjects, objects = graph.pairs(predicate)
        kept = (graph.kinds[subjects] == IRI) & (graph.kinds[objects] != BLANK)
        pairs = np.unique(subjects[kept] * np.int64(len(graph)) + objects[kept])
        subjects, objects = np.divmod(pairs, len(graph))
        start = zlib.crc32(predicate.encode(errors="replace"))
        digests = [
            zlib.crc32(text.encode(errors="replace"), start) for text in graph.texts(objects)
        ]
        np.add.at(sums[:, _kind(predicate)], subjects, np.array(digests, dtype=np.int64))
    annotated = np.flatnonzero(sums.any(axis=1))
    rows = zip(graph.texts(annotated), (sums[annotated] % _RANGE).tolist(), strict=True)
    return {iri: tuple(digests) for iri, digests in sorted(rows) if iri in classes}


def _kind(predicate: str) -> int:
    if predicate in _DEFINING:
        return 0
    return 1 if predicate in _NAMING or predicate.endswith("Synonym") else 2
