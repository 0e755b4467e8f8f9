"""Classes that the data uses, though the ontology has retired them or does not define them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ontoloki.base.vocabulary import OWL, RDFS, SUBCLASS_OF, TYPE
from ontoloki.kb.graph import IRI, Graph
from ontoloki.kb.hierarchy import Hierarchy
from ontoloki.kb.notices import Notices
from ontoloki.kb.ownership import namespace_of
from ontoloki.kb.relations import Flags, Numbers, distinct


def report_misuse(
    graph: Graph, hierarchy: Hierarchy, members: Numbers, types: Numbers, notices: Notices
) -> None:
    """Warn of these memberships, as far as their classes are retired or undefined."""
    known, retired = hierarchy.class_of >= 0, hierarchy.retired
    undefined = graph.flags(
        np.fromiter(
            _undefined(graph, known & ~retired & ~hierarchy.concepts, distinct(types)), np.int32
        )
    )
    for chosen, rule, message in (
        (retired & ~known, "obsolete_class_used", "of obsolete classes with no one replacement"),
        (retired & known, "obsolete_class_used", "moved from obsolete classes to replacements"),
        (undefined, "undefined_class_used", "of classes that the ontology does not define"),
    ):
        pairs = distinct(
            members[chosen[types]].astype(np.int64) * len(graph) + types[chosen[types]]
        )
        notices.uses("warning", rule, f"memberships {message}", graph.texts(pairs % len(graph)))


def _undefined(graph: Graph, is_class: Flags, used: Numbers) -> Iterator[int]:
    """Nothing needs declaring, so this goes by namespaces in which most classes are declared."""
    statements = graph.statements
    declares = graph.flags(graph.find((OWL + "Class", RDFS + "Class")))
    declared = graph.flags()
    # A table declares whatever it uses, so only ontologies count.
    for span in statements.documents:
        is_typing = statements.predicates[span] == graph.numbers.get(TYPE, -1)
        declared[statements.subjects[span][is_typing & declares[statements.objects[span]]]] = True
    placed = declared | graph.flags(*graph.pairs(SUBCLASS_OF, OWL + "equivalentClass"))
    loose = used[is_class[used] & ~placed[used]].tolist()
    if not loose:
        return
    spaces = [_loosely(graph.text(term)) for term in loose]
    owned = (declared & (graph.kinds == IRI)).nonzero()[0]
    defined, lacking = Counter(map(_loosely, graph.texts(owned))), Counter(spaces)
    for term, space in zip(loose, spaces, strict=True):
        if defined[space] > lacking[space] or _has_twin(graph, graph.text(term), placed):
            yield term


def _loosely(iri: str) -> str:
    return namespace_of(iri).replace("https:", "http:", 1)


def _has_twin(graph: Graph, iri: str, placed: Flags) -> bool:
    """Whether the ontology has the same class under https in place of http, or the reverse."""
    rest = iri.partition(":")[2]
    return bool(placed[graph.find((f"http:{rest}", f"https:{rest}"))].any())
