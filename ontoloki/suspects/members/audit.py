"""Examine the stated memberships of all instances."""

from collections.abc import Iterator
from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import spans
from ontoloki.results.records import Suspect
from ontoloki.suspects.audit import Audit, fit_of
from ontoloki.suspects.members.doubts import find_doubts
from ontoloki.suspects.members.listing import shifts_of, suspects_of
from ontoloki.suspects.members.omissions import find_omissions
from ontoloki.suspects.members.scene import Scene

NEIGHBOURS_KEPT = 5


def audit_members(kb: KnowledgeBase, scenes: Iterator[Scene]) -> Audit:
    plausibility = np.full(kb.asserted.nnz, np.nan, np.float32)
    suspects: list[Suspect] = []
    neighbours: list[csr_array] = []
    audit, shifts, examined = Audit((), np.empty(0, np.int16), 0, 0), None, 0
    for scene in scenes:
        (doubts, plausible), omissions = find_doubts(scene), find_omissions(scene)
        if shifts is None:
            # The first batch is a sample of all.
            shifts, classes = shifts_of(scene, doubts, omissions), int(scene.in_scope.sum())
            audit = Audit((), audit.fit, classes, 0, model=scene.model)
        if np.array_equal(scene.batch.rows, scene.reference.rows[scene.batch.own]):
            neighbours.append(_neighbours(scene))
        starts, lengths = kb.asserted.indptr[scene.batch.rows], np.diff(scene.batch.asserted.indptr)
        plausibility[spans(starts, lengths)] = plausible
        suspects += suspects_of(scene, doubts, omissions, shifts)
        examined += scene.examined_count
        # Or it would stay in memory while the next is made.
        del scene
    suspects.sort(key=lambda each: (-each.confidence, each.instance, each.class_))
    return audit._replace(
        suspects=tuple(suspects),
        fit=fit_of(plausibility),
        instances_examined=examined,
        neighbours=reduce(add, neighbours) if neighbours else None,
    )


def _neighbours(scene: Scene) -> csr_array:
    batch, known, size = scene.batch, scene.reference.rows, scene.kb.instance_count
    rows, similarity = batch.neighbours.rows, batch.neighbours.similarity[:, :NEIGHBOURS_KEPT]
    owners, places = similarity.nonzero()
    cells = similarity[owners, places], (batch.rows[owners], known[rows[owners, places]])
    return csr_array(cells, shape=(size, size))
