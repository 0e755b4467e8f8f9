"""Classify the ontology, and keep what was stated apart from what was inferred."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.notices import Notice
from ontoloki.expressions.model import Named, conjuncts
from ontoloki.kb.logic import Logic
from ontoloki.kb.notices import Notices
from ontoloki.kb.relations import Numbers, pairs_of, relation, tidy, without_cycles
from ontoloki.kb.taxonomy import Taxonomy, ancestors_of
from ontoloki.reasoning.facts import TooManyFactsError
from ontoloki.reasoning.reasoner import Reasoner


class Classification(NamedTuple):
    reasoner: Reasoner
    above: csr_array
    """A row lists all above a satisfiable class. Empty if the links say it all."""
    unsatisfiable: Numbers


def classify(iris: list[str], links: csr_array, logic: Logic, notices: Notices) -> Classification:
    reasoner = Reasoner(iris, pairs_of(links), logic.axioms, logic.role_axioms, logic.ranges)
    if reasoner.can_infer or logic.classes_left_out:
        message = "axioms that the reasoner leaves out as ELK does, such as `only` and inverses"
        count = len(logic.classes_left_out) + logic.properties_left_out
        notices.count("info", count, message, set(logic.classes_left_out).intersection(iris))
    unchanged = Classification(reasoner, relation([], [], links.shape), links.indices[:0])
    if not reasoner.can_infer:
        return unchanged
    # The reasoner would take a minute to find that a hierarchy is too deep.
    ancestors_of(without_cycles(links)[1])
    try:
        found = reasoner.conclusions()
    except TooManyFactsError as error:
        notices.found.append(Notice(kind="bounded", message=f"The ontology is {error}."))
        return unchanged
    message = "unsatisfiable classes, which keep their stated place"
    notices.count("info", len(found.unsatisfiable), message, (iris[n] for n in found.unsatisfiable))
    return Classification(reasoner, relation(*found.below, links.shape), found.unsatisfiable)


def redundant_links(taxonomy: Taxonomy, reasoner: Reasoner, stated: csr_array) -> csr_array:
    """Those of these stated links that the other axioms entail too."""
    indirect = stated > taxonomy.is_a
    children, parents = pairs_of(stated > indirect)
    # Only an axiom that ends in the parent can lead there another way.
    sides = [right for axiom in reasoner.axioms for _, right, _ in axiom.inclusions()]
    ends = {part.iri for side in sides for part in conjuncts(side) if isinstance(part, Named)}
    is_end = np.zeros(len(taxonomy), dtype=bool)
    is_end[[taxonomy.numbers[iri] for iri in ends if iri in taxonomy.numbers]] = True
    children, parents = children[is_end[parents]], parents[is_end[parents]]
    if not len(children):
        return tidy(indirect)
    try:
        positions = reasoner.positions(taxonomy.iris)
        found = reasoner.are_redundant(positions[children], positions[parents])
    except TooManyFactsError:
        found = np.ones(len(children), dtype=bool)
    return tidy(indirect + relation(children[found], parents[found], indirect.shape))
