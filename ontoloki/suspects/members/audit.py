"""Fit the model to the stated memberships, and list those that it would change."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.settings import Settings
from ontoloki.features.predicates import predicates_of
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, distinct, spans
from ontoloki.kb.scope import classes_in_scope
from ontoloki.negatives.context import Contexts
from ontoloki.prediction.model import (
    BATCH,
    Batch,
    Chances,
    Model,
    batch_of,
    recipe_for,
    reference_for,
    reference_rows,
    train,
)
from ontoloki.prediction.traits import Describer
from ontoloki.results.records import LIKELY, ClassResult, Suspect
from ontoloki.suspects.audit import Audit, fit_of
from ontoloki.suspects.evidence import Evidence
from ontoloki.suspects.members.doubts import Doubts, find_doubts, slip_floor
from ontoloki.suspects.members.omissions import Omissions, find_omissions, omission_floor
from ontoloki.suspects.members.reasons import Explainer
from ontoloki.suspects.members.scene import NOWHERE, Scene

LEAST_CONFIDENCE = 0.02
MOST_LEADS = 3000
"""Suspects that are not likely."""
NEIGHBOURS_KEPT = 5


def audit_members(
    kb: KnowledgeBase,
    settings: Settings,
    contexts: Contexts,
    results: Sequence[ClassResult],
    evidence: Evidence | None = None,
    is_exemplar: NDArray[np.bool_] | None = None,
) -> Audit:
    """Only exemplars are learned from, as a copy would vouch for its original."""
    sizes, scope = np.array(contexts.sizes), classes_in_scope(kb, settings)
    scope = scope[(sizes[scope] > 0) & (sizes[scope] < kb.instance_count)]
    plausibility = np.full(kb.asserted.nnz, np.nan, np.float32)
    if not (sizes[scope] > 1).any():
        return Audit((), fit_of(plausibility), 0, 0)
    above = np.array([NOWHERE if (c := contexts.of(n)) is None else c for n in range(len(sizes))])
    classes = distinct(np.append(scope, above[scope]).astype(np.int32))
    classes, order = classes[classes != NOWHERE], contexts.rows(None)

    rows = reference_rows(kb, order if is_exemplar is None else order[is_exemplar[order]])
    recipe = recipe_for(kb, rows, predicates_of(kb, settings.exclude_properties).kept, results)
    describe = Describer(kb, recipe)
    model, *first = train(recipe, reference_for(kb, describe, rows), classes)
    scenes = (
        Scene(
            kb=kb,
            reference=model.reference,
            batch=batch,
            chances=chances,
            contexts=above,
            in_scope=np.isin(np.arange(len(sizes)), scope),
            evidence=evidence,
        )
        for batch, chances in chain([first], _others(kb, model, describe, rows, classes))
    )
    opening = next(scenes)
    floors = slip_floor(opening), omission_floor(opening)
    suspects: list[Suspect] = []
    examined = 0
    for scene in chain([opening], scenes):
        doubts, plausible = find_doubts(scene, floors[0])
        omissions = find_omissions(scene, floors[1], doubts, LEAST_CONFIDENCE)
        starts, lengths = kb.asserted.indptr[scene.batch.rows], np.diff(scene.batch.asserted.indptr)
        plausibility[spans(starts, lengths)] = plausible
        suspects += _records(scene, doubts, omissions)
        has_class = scene.batch.asserted @ (kb.taxonomy.ancestors @ scene.in_scope)
        examined += int(np.count_nonzero(scene.is_examined & has_class))
    suspects.sort(key=lambda each: (-each.confidence, each.instance, each.class_))
    listed = sum(each.confidence >= LIKELY for each in suspects) + MOST_LEADS
    neighbours = _neighbours(kb, opening.batch)
    return Audit(
        tuple(suspects[:listed]), fit_of(plausibility), len(scope), examined, neighbours, model
    )


def _others(
    kb: KnowledgeBase, model: Model, describe: Describer, known: Numbers, classes: Numbers
) -> Iterator[tuple[Batch, Chances]]:
    """The instances beyond the reference, a batch at a time."""
    is_left = np.ones(kb.instance_count, dtype=bool)
    is_left[known] = False
    left = np.flatnonzero(is_left).astype(np.int32)
    for start in range(0, len(left), BATCH):
        rows = left[start : start + BATCH]
        matrix = model.reference.aligned(describe(rows))
        batch = batch_of(model.reference, rows, matrix, kb.asserted[rows], np.full_like(rows, -1))
        yield batch, model.chances(batch, classes)


def _neighbours(kb: KnowledgeBase, batch: Batch) -> csr_array:
    rows, similarity = (each[:, :NEIGHBOURS_KEPT] for each in batch.neighbours)
    owners, places = similarity.nonzero()
    cells = similarity[owners, places], (batch.rows[owners], batch.rows[rows[owners, places]])
    return csr_array(cells, shape=(kb.instance_count, kb.instance_count))


def _records(scene: Scene, doubts: Doubts, omissions: Omissions) -> Iterator[Suspect]:
    kb, chances, iris = scene.kb, scene.chances, scene.kb.taxonomy.iris
    # Rounding first keeps the order the same on every processor.
    confidence = np.append(doubts.confidence, omissions.confidence).round(4)
    share = len(scene.batch.rows) / kb.instance_count
    room = np.count_nonzero(confidence >= LIKELY) + int(np.ceil(MOST_LEADS * min(1, 2 * share)))
    kept = np.argsort(-confidence, kind="stable")[:room]
    if not len(kept := kept[confidence[kept] >= LEAST_CONFIDENCE]):
        return
    pairs = np.append(doubts.pair, omissions.pair)[kept]
    rows, judged = scene.batch.rows[chances.instance[pairs]], chances.class_[pairs]
    named = np.append(doubts.stated, chances.class_[omissions.pair])[kept]
    further = np.append(doubts.better, omissions.instead_of)[kept]
    supports = scene.evidence.supports(rows, named) if scene.evidence else [None] * len(kept)
    columns = rows, named, judged, further, chances.is_member[pairs], confidence[kept]
    for row, target, ancestor, other, is_member, sure, support, reasons in zip(
        *(column.tolist() for column in columns),
        supports,
        Explainer(scene, pairs).reasons(),
        strict=True,
    ):
        another = None if other == NOWHERE else iris[other]
        yield Suspect(
            instance=kb.nodes[row],
            class_=iris[target],
            kind="doubtful" if is_member else "missing",
            confidence=sure,
            reasons=reasons.conditions,
            rule_of=None if ancestor == target else iris[ancestor],
            better_class=another if is_member else None,
            instead_of=None if is_member else another,
            support=support,
            why=reasons.why,
        )
