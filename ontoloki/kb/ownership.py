"""Tell the individuals that come with an ontology, such as its units or tags, from the data."""

import numpy as np

from ontoloki.base.vocabulary import OWL, RDFS, TYPE
from ontoloki.kb.graph import IRI, Flags, Graph
from ontoloki.kb.relations import distinct


def own_individuals(graph: Graph, is_class: Flags) -> Flags:
    """By term: whether only files that declare more classes than individuals say anything of it."""
    statements = graph.statements
    declares = graph.flags(graph.find((OWL + "Class", RDFS + "Class")))
    own, is_data = graph.flags(), np.ones(len(statements.subjects), dtype=bool)
    for span in statements.documents:
        typing = statements.predicates[span] == graph.numbers.get(TYPE, -1)
        subjects, types = statements.subjects[span][typing], statements.objects[span][typing]
        classes = distinct(subjects[declares[types]])
        members = distinct(subjects[is_class[types]])
        if np.count_nonzero(graph.kinds[classes] == IRI) > len(members):
            own[members], is_data[span] = True, False
    if own.any():
        own[statements.subjects[is_data]] = own[statements.annotations.instance] = False
    return own
