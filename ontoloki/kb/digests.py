"""Short digests of each class's annotations, by which a later release can tell what was edited."""

import zlib
from collections import defaultdict
from collections.abc import Container

import numpy as np

from ontoloki.base.names import LABELS
from ontoloki.base.vocabulary import OBO_IN_OWL, OWL, RDF, SKOS, SUBCLASS_OF
from ontoloki.kb.graph import BLANK, IRI, Graph
from ontoloki.kb.relations import distinct

# These are compared in full, or only repeat the IRI.
_LEFT_OUT = (*LABELS, SUBCLASS_OF, RDF, OWL, SKOS + "broader", SKOS + "narrower", OBO_IN_OWL + "id")
_RANGE = 1 << 24


def annotation_digests(graph: Graph, classes: Container[str]) -> dict[str, dict[str, int]]:
    """For each annotation property: the classes that have it, each with a digest of its values."""
    digests: dict[str, dict[str, int]] = defaultdict(dict)
    for predicate in graph.predicates:
        if predicate.startswith(_LEFT_OUT):
            continue
        subjects, objects = graph.pairs(predicate)
        kept = (graph.kinds[subjects] == IRI) & (graph.kinds[objects] != BLANK)
        pairs = distinct(subjects[kept] * np.int64(len(graph)) + objects[kept])
        subjects, objects = np.divmod(pairs, len(graph))
        each = [zlib.crc32(text.encode(errors="replace")) for text in graph.texts(objects)]
        holders, starts = np.unique(subjects, return_index=True)
        sums = np.add.reduceat(np.array(each, dtype=np.int64), starts) % _RANGE
        for iri, digest in zip(graph.texts(holders), sums.tolist(), strict=True):
            if iri in classes:
                digests[predicate][iri] = digest
    return dict(digests)
