"""Where the instances come from: their files, and what annotations such as dct:source say."""

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.names import LABELS
from ontoloki.base.vocabulary import TYPE
from ontoloki.kb.graph import Graph
from ontoloki.kb.nodes import Nodes
from ontoloki.kb.properties import Properties
from ontoloki.kb.relations import Numbers, relation


def read_origins(graph: Graph, nodes: Nodes) -> Numbers | None:
    """For each instance, the one file that gives it a type, or -1. None unless they differ."""
    statements, count = graph.statements, nodes.instance_count
    if len(spans := statements.documents + statements.tables) < 2:
        return None
    origins, files = np.full(count, -1, dtype=np.int32), np.zeros(count, dtype=np.int32)
    for number, span in enumerate(spans):
        is_typing = statements.predicates[span] == graph.numbers.get(TYPE, -1)
        typed = nodes.node_of[statements.subjects[span][is_typing]]
        typed = typed[(typed >= 0) & (typed < count)]
        origins[typed] = number
        files[typed] += 1
    origins[files > 1] = -1
    return origins if (origins != origins[:1]).any() else None


def read_remarks(graph: Graph, nodes: Nodes, properties: Properties) -> dict[str, csr_array]:
    """For each annotation property that instances have: nodes by its values, in no order."""
    remarks = {}
    for property in sorted(properties.annotating.difference(LABELS)):
        subjects, objects = graph.pairs(property)
        holders = nodes.node_of[subjects]
        if (kept := (holders >= 0) & (holders < nodes.instance_count)).any():
            values, columns = np.unique(objects[kept], return_inverse=True)
            remarks[property] = relation(holders[kept], columns, (len(nodes.iris), len(values)))
    return remarks
