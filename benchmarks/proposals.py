"""How often the proposals are the very definitions that editors wrote.

A fifth of an ontology's own definitions are removed, with any superclass that repeats a
differentia. Each of those classes keeps the parents that were inferred for it.

    python -m benchmarks.proposals [NAME...]
"""

from dataclasses import replace

import numpy as np

from benchmarks.common import data_folder
from ontoloki.api.load import read_statements
from ontoloki.base.settings import Settings
from ontoloki.base.vocabulary import OWL, SUBCLASS_OF, TYPE
from ontoloki.expressions.model import Expression, canonical, conjuncts
from ontoloki.kb.axioms import ExpressionReader
from ontoloki.kb.build import build_knowledge_base
from ontoloki.kb.graph import BLANK, Graph
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.scope import own_classes
from ontoloki.kb.taxonomy import row_of

ONTOLOGIES = {
    "GO": "go-human/go.obo.gz",
    "CL-2015": "obo/cl-2015/cl-edit.owl",
    "CL-2026": "obo/cl-2026/ontology/cl-edit.owl",
    "PATO": "formats/pato-edit.obo",
    "ECO": "formats/eco.obo",
    "SIO": "formats/sio.owl",
}
SETTINGS = Settings(instances="subclasses")


def without_a_fifth(name: str, seed: int = 0) -> tuple[KnowledgeBase, dict[str, Expression]]:
    """The ontology with a fifth of its definitions gone, and those definitions."""
    statements = read_statements([data_folder() / ONTOLOGIES[name]], SETTINGS, None)
    whole = build_knowledge_base(statements, SETTINGS)
    iris, is_own = whole.taxonomy.iris, own_classes(whole, SETTINGS)
    defined = np.random.default_rng(seed).permutation([n for n in whole.definitions if is_own[n]])
    gone = {iris[n]: whole.definitions[n] for n in sorted(defined[: len(defined) // 5])}

    graph = Graph(statements)
    reader, numbers = ExpressionReader(graph), statements.numbers
    subjects, predicates = statements.subjects, statements.predicates.copy()
    objects = statements.objects.copy()
    is_about = graph.flags(graph.find(gone))[subjects] & (graph.kinds[objects] == BLANK)
    removed = is_about & (predicates == numbers[OWL + "equivalentClass"])
    for row in np.flatnonzero(is_about & (predicates == numbers[SUBCLASS_OF])):
        differentiae = conjuncts(gone[graph.text(subjects[row])])
        removed[row] = canonical(reader.read(int(objects[row]))) in differentiae
    # Turned into declarations, so that the other triples keep their places.
    predicates[removed], objects[removed] = numbers[TYPE], numbers[OWL + "Class"]
    links = [
        (numbers[iri], numbers[SUBCLASS_OF], numbers[iris[parent]])
        for iri in gone
        for parent in row_of(whole.taxonomy.is_a, whole.taxonomy.numbers[iri])
    ]
    triples = np.vstack((np.column_stack((subjects, predicates, objects)), links)).astype(np.int32)
    columns = dict(zip(("subjects", "predicates", "objects"), triples.T.copy(), strict=True))
    return build_knowledge_base(replace(statements, **columns), SETTINGS), gone
