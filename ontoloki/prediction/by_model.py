"""Give the nodes of another knowledge base their chance of each class."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.expressions.model import Value, properties_of
from ontoloki.kb.extension import node_number
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, distinct, gather, holds_at, pairs_of, relation, tidy
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.prediction.found import STEP, Cut, Found, joined
from ontoloki.prediction.lineage import Lineage
from ontoloki.prediction.logistic import chance
from ontoloki.prediction.model import Batch, Model, batch_of, in_batches, train
from ontoloki.prediction.traits import Beside, Describer, Span, Trait, Word
from ontoloki.results.document import Results
from ontoloki.results.records import LIKELY

ALWAYS_MEASURED = 5
"""The largest classes, so that an instance to which nothing points still gets an answer."""
SURELY_THERE = 3
"""A property is taken to be left out of an input in which so many instances should have it."""
MOST_RAISED = 10
"""Where a stated class itself seems unlikely, its kinds become only so many times as likely."""


def unrecorded(model: Model, kb: KnowledgeBase, count: int) -> list[str]:
    """The model's properties that these instances may have, though the input gives none.

    A table without a column says nothing about it. In a graph absence is information, unless the
    property should have turned up, or another has that the model does not know.
    """
    given, known = {*kb.links, *kb.attributes}, set(model.recipe.properties)
    if any("facts" in file.read for file in kb.files) or given - known - _implied(kb, known):
        return sorted(known - given)
    reference = model.reference
    usual = np.flatnonzero(
        reference.holders * np.int64(count) >= SURELY_THERE * reference.matrix.shape[0]
    )
    return sorted({p for n in usual.tolist() for p in _properties_of(reference.traits[n])} - given)


def _implied(kb: KnowledgeBase, properties: set[str]) -> set[str]:
    return {upper for property in properties for upper, _ in kb.properties.above(property)}


def without(model: Model, properties: Collection[str]) -> Model:
    """The model fitted again, as if these properties had never been recorded."""
    reference, left_out = model.reference, set(properties)
    kept = [n for n, t in enumerate(reference.traits) if left_out.isdisjoint(_properties_of(t))]
    traits = [reference.traits[column] for column in kept]
    reference = replace(reference, traits=traits, matrix=tidy(reference.matrix[:, kept]))
    classes = np.flatnonzero(np.diff(reference.members.indptr)).astype(np.int32)
    return train(model.recipe, reference, classes)[0] if len(classes) else model


def _properties_of(trait: Trait) -> Iterator[str]:
    if isinstance(trait, Beside):
        yield from (trait.property, trait.trait.property)
    elif isinstance(trait, Span):
        yield trait.property
    elif not isinstance(trait, Word):
        yield from properties_of(trait)


def rank_classes(
    kb: KnowledgeBase, model: Model, results: Results, nodes: Numbers, cut: Cut
) -> tuple[Found, int]:
    """Each node's best class and all that may make the cut; and how many had no known trait."""
    numbers, sizes = kb.taxonomy.numbers, np.diff(model.reference.members.indptr)
    wanted = results.by_iri
    is_wanted = np.isin(np.arange(len(sizes)), [numbers.get(iri, -1) for iri in wanted])
    is_wanted &= (sizes > 0) & (sizes < model.reference.matrix.shape[0])
    if not is_wanted.any():
        return joined([]), 0
    kb = _with_known_types(kb, results)
    ranker = _Ranker(model, results, is_wanted)
    # An instance is told by what it links to, and that may be new and untyped as well.
    seen = {trait.value for trait in model.reference.traits if isinstance(trait, Value)}
    unseen = [
        node for node in _untyped_neighbours(kb, nodes).tolist() if kb.nodes[node] not in seen
    ]
    if len(strangers := np.array(unseen, np.int32)):
        guessed = ranker.rank(kb, strangers, Cut(LIKELY))
        guessed = guessed.where(guessed.confidence >= LIKELY)
        types = relation(guessed.nodes, guessed.classes, kb.types.shape)
        kb = replace(kb, types=tidy(kb.types + types))
    found = ranker.rank(kb, nodes, cut)
    return found, len(nodes) - len(distinct(found.nodes))


def _with_known_types(kb: KnowledgeBase, results: Results) -> KnowledgeBase:
    """New instances may link to old ones without saying again what those are."""
    if not kb.links:
        return kb
    untyped = np.flatnonzero(np.diff(kb.types.indptr) == 0).tolist()
    places = {kb.nodes[node]: node for node in untyped}
    nodes = np.array([places.get(iri, -1) for iri in results.instances], np.int32)
    stated = [
        (nodes[list(positions)], kb.taxonomy.numbers.get(iri, -1))
        for iri, positions in results.asserted.items()
        if not (iri in results.by_iri and results.by_iri[iri].relation)
    ]
    members = np.concatenate([nodes[:0], *(each for each, _ in stated)])
    classes = np.repeat([number for _, number in stated], [len(each) for each, _ in stated])
    return replace(kb, types=tidy(kb.types + relation(members, classes, kb.types.shape)))


def _untyped_neighbours(kb: KnowledgeBase, nodes: Numbers) -> Numbers:
    is_asked = np.zeros(len(kb.nodes), dtype=bool)
    is_asked[nodes] = True
    ends = [nodes[:0]]
    for subjects, objects in map(pairs_of, kb.links.values()):
        within = is_asked[subjects] & is_asked[objects]
        ends += subjects[within], objects[within]
    linked = distinct(np.concatenate(ends))
    return linked[np.diff(kb.types.indptr)[linked] == 0]


class _Ranker:
    def __init__(self, model: Model, results: Results, is_wanted: NDArray[np.bool_]) -> None:
        self._model, self._is_wanted = model, is_wanted
        self._known: Sequence[str] = [results.instances[n] for n in model.reference.rows.tolist()]
        sizes, ancestors = np.diff(model.reference.members.indptr), model.reference.ancestors
        measured = distinct(gather(ancestors, np.flatnonzero(is_wanted))[1])
        measured = measured[np.argsort(-sizes[measured], kind="stable")]
        broad = np.flatnonzero(is_wanted[measured])[:ALWAYS_MEASURED].max(initial=0) + 1
        self._broad, self._narrow = np.sort(measured[:broad]), np.sort(measured[broad:])

    def rank(self, kb: KnowledgeBase, nodes: Numbers, cut: Cut) -> Found:
        describe, places = Describer(kb, self._model.recipe), np.full(len(kb.nodes), -1, np.int32)
        for place, iri in enumerate(self._known):
            if (node := node_number(kb, iri)) is not None:
                places[node] = place
        stated = relation(*pairs_of(kb.asserted), kb.types.shape)
        parts = []
        for rows in in_batches(self._model.reference, nodes):
            batch = self._batch(rows, describe, stated[rows], places[rows])
            parts.append(self._ranked(kb.taxonomy, batch, stated[rows], cut))
        return joined(parts)

    def _batch(self, rows: Numbers, describe: Describer, stated: csr_array, own: Numbers) -> Batch:
        """An instance that the model holds just as it is given is judged by the others alone."""
        reference = self._model.reference
        matrix = reference.aligned(describe(rows))
        own = reference.places_of(matrix, own)
        is_own = (own >= 0)[:, None]
        asserted = reference.asserted[own].multiply(is_own) + stated.multiply(~is_own)
        return batch_of(reference, rows, matrix, tidy(asserted.tocsr()), own)

    def _ranked(self, taxonomy: Taxonomy, batch: Batch, stated: csr_array, cut: Cut) -> Found:
        measured = self._measured(batch)
        # What cannot make the cut is not worth passing up to all its ancestors.
        bars = cut.bars(measured.where(self._is_wanted[measured.classes]), len(batch.rows))
        lowest = bars / np.where(np.diff(stated.indptr) > 0, MOST_RAISED, 1) - STEP
        measured = measured.where(measured.confidence >= lowest[measured.nodes])

        lineage = Lineage(taxonomy, measured.nodes, measured.classes)
        found = Found.of(lineage.nodes, lineage.classes, np.zeros(len(lineage.nodes), np.float32))
        found.confidence[lineage.places(measured.nodes, measured.classes)] = measured.confidence
        lineage.pass_up(found.confidence)
        if stated.nnz:
            held = tidy(stated @ taxonomy.ancestors)
            found = found._replace(asserted=holds_at(held, found.nodes, found.classes))
            found = _given_the_stated(found, lineage)
        is_described = np.diff(batch.matrix.indptr) > 0
        is_kept = self._is_wanted[found.classes] & is_described[found.nodes]
        found = found.where(is_kept & (found.confidence >= bars[found.nodes] - STEP))
        return found._replace(nodes=batch.rows[found.nodes])

    def _measured(self, batch: Batch) -> Found:
        parts = []
        for classes, sample in ((self._broad, len(batch.rows)), (self._narrow, 0)):
            if len(classes):
                chances = self._model.chances(batch, classes, sample)
                parts.append(Found.of(chances.instance, chances.class_, chance(chances.log_odds)))
        return joined(parts)


def _given_the_stated(found: Found, lineage: Lineage) -> Found:
    """Below a class that a node is stated to be in, the question is only which kind it is."""
    given = np.where(found.asserted & (found.confidence > 0), found.confidence, 1)
    lineage.pass_down(given)
    raised = found.confidence / (1 / MOST_RAISED + (1 - 1 / MOST_RAISED) * given)
    confidence = np.where(found.asserted, found.confidence, raised)
    lineage.pass_up(confidence)
    return found._replace(confidence=confidence)
