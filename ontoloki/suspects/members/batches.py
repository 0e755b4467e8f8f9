"""Fit the model to the stated memberships, and have it judge every instance."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ontoloki.base.settings import Settings
from ontoloki.features.groups import Groups
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, distinct
from ontoloki.kb.scope import classes_in_scope
from ontoloki.negatives.context import NOWHERE
from ontoloki.prediction.logistic import Floats
from ontoloki.prediction.model import (
    Batch,
    batch_of,
    in_batches,
    own_batch,
    recipe_for,
    reference_for,
    reference_rows,
    train,
)
from ontoloki.prediction.reference import Reference
from ontoloki.prediction.traits import Describer
from ontoloki.results.records import ClassResult
from ontoloki.suspects.evidence import Evidence
from ontoloki.suspects.members.scene import Scene


class Learners(NamedTuple):
    """The instances to learn from."""

    order: Numbers
    """All instances, in the order of a hash."""
    groups: Groups | None = None
    """A copy is not learned from, as it would vouch for its original."""


def scenes_of(
    kb: KnowledgeBase,
    settings: Settings,
    learners: Learners,
    results: Sequence[ClassResult],
    evidence: Evidence | None = None,
) -> Iterator[Scene]:
    """All instances, a batch at a time; none unless a class has two members and a non-member."""
    sizes, scope = np.diff(kb.members.indptr), classes_in_scope(kb, settings)
    scope = scope[(sizes[scope] > 0) & (sizes[scope] < kb.instance_count)]
    if not (sizes[scope] > 1).any():
        return
    order, groups = learners
    rows = reference_rows(kb, order[groups.is_exemplar[order]] if groups else order)
    recipe = recipe_for(kb, settings, results)
    describe = Describer(kb, recipe)
    reference = reference_for(kb, describe, rows)
    classes = distinct(np.append(scope, reference.contexts[scope]).astype(np.int32))
    classes, in_scope = classes[classes != NOWHERE], np.isin(np.arange(len(sizes)), scope)
    is_flawless = np.zeros(len(sizes), dtype=bool)
    is_flawless[[kb.taxonomy.numbers[each.iri] for each in results if each.score == 1]] = True
    model, first, chances = train(recipe, reference, classes)
    scene_of = partial(
        Scene,
        kb=kb,
        model=model,
        in_scope=in_scope,
        is_flawless=is_flawless,
        sorted_shares=_sorted_shares(kb, reference),
        evidence=evidence,
    )
    yield scene_of(batch=first, chances=chances)
    del chances
    for batch in _others(kb, reference, len(first.rows), describe, groups):
        yield scene_of(batch=batch, chances=model.chances(batch, classes))


def _sorted_shares(kb: KnowledgeBase, reference: Reference) -> Floats:
    below = reference.asserted @ kb.taxonomy.parents @ reference.ancestors
    return np.bincount(below.indices, minlength=len(reference.sizes)) / reference.sizes.clip(min=1)


def _others(
    kb: KnowledgeBase, reference: Reference, done: int, describe: Describer, groups: Groups | None
) -> Iterator[Batch]:
    """The rest of the reference instances, and then those beyond."""
    for own in in_batches(reference, np.arange(done, len(reference.rows), dtype=np.int32)):
        yield own_batch(reference, own)
    places = np.full(kb.instance_count, -1, np.int32)
    places[reference.rows] = np.arange(len(reference.rows))
    for rows in in_batches(reference, np.flatnonzero(places < 0).astype(np.int32)):
        matrix, asserted = reference.aligned(describe(rows)), kb.asserted[rows]
        own = np.full_like(rows, -1)
        if groups:
            # A copy is judged as its original is.
            own = reference.places_of(matrix, places[groups.first[rows]])
            own[np.diff((asserted - reference.asserted[own].astype(np.int8)).indptr) > 0] = -1
        yield batch_of(reference, rows, matrix, asserted, own)
