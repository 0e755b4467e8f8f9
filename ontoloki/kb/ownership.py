"""Tell what only comes along with an ontology, such as its units or its imports, from the rest."""

import re
from collections.abc import Sequence

import numpy as np

from ontoloki.base.names import local_name
from ontoloki.base.vocabulary import OBO, OWL, RDFS, SUBCLASS_OF, TYPE
from ontoloki.kb.graph import IRI, Graph
from ontoloki.kb.relations import Flags, distinct

_ID_SPACE = re.compile(re.escape(OBO) + r"([A-Za-z][A-Za-z0-9]*)_")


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


def borrowed_classes(graph: Graph, iris: Sequence[str]) -> frozenset[str]:
    """Those of the classes that belong to other ontologies, whether imported or merged in.

    An ontology that is named after an OBO id space, as `cl.owl` is, owns no other id space. Any
    other namespace is borrowed if only imports give its classes parents.
    """
    statements = graph.statements
    is_given = np.ones(len(statements.subjects), dtype=bool)
    for span in statements.imported:
        is_given[span] = False

    def subjects(rows: Flags) -> set[str]:
        found = distinct(statements.subjects[rows])
        return set(graph.texts(found[graph.kinds[found] == IRI]))

    declares = is_given & (statements.objects == graph.numbers.get(OWL + "Ontology", -1))
    declares &= statements.predicates == graph.numbers.get(TYPE, -1)
    titles = subjects(declares) - set(graph.texts(graph.pairs(OWL + "imports")[1]))
    names = {part.casefold() for title in titles for part in re.split(r"[/.#-]", title)}
    spaces = {iri: found[1].casefold() for iri in iris if (found := _ID_SPACE.match(iri))}
    named = names.intersection(spaces.values())
    borrowed = {iri for iri, space in spaces.items() if named and space not in named}
    if statements.imported:
        places = statements.predicates == graph.numbers.get(SUBCLASS_OF, -1)
        theirs = set(map(namespace_of, subjects(places & ~is_given)))
        theirs -= set(map(namespace_of, subjects(places & is_given)))
        borrowed |= {i for i in iris if spaces.get(i) not in named and namespace_of(i) in theirs}
    return frozenset(borrowed)


def namespace_of(iri: str) -> str:
    return found[0] if (found := _ID_SPACE.match(iri)) else iri.removesuffix(local_name(iri))
