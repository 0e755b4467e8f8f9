"""The chance that an instance belongs in a class, whatever it is itself stated to be."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.names import Resolver
from ontoloki.base.settings import Settings
from ontoloki.expressions.model import (
    Expression,
    Named,
    Not,
    Range,
    Some,
    Value,
    all_of,
    any_of,
    conjuncts,
)
from ontoloki.features.measures import scales_of
from ontoloki.features.predicates import predicates_of
from ontoloki.features.serials import without_serials
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers, tidy
from ontoloki.prediction import signs as sign
from ontoloki.prediction.blend import Blend, fit_blend, surroundings
from ontoloki.prediction.neighbours import Neighbours
from ontoloki.prediction.reference import Reference
from ontoloki.prediction.signs import Pairs
from ontoloki.prediction.traits import Describer, Recipe, spans_of
from ontoloki.results.records import ClassResult
from ontoloki.text.descriptions import COMMENTS, DEFINITIONS, EXACT_SYNONYMS, LOOSE_SYNONYMS

MOST_REFERENCE = 100_000
BATCH = 100_000
BATCH_MEMBERSHIPS = 4_000_000
"""Stated or implied. Where instances have very many each, a batch has fewer instances."""
MOST_BATCHES = 10
"""Of the reference instances. Each batch reads all their memberships, so more cost too much."""
LEAST_OF_A_CLASS = 20
"""Beyond the sample, a small class has this many of its members among the reference instances."""
SAMPLED_PAIRS = 200_000
"""Pairs that nothing points to, shared among the classes, from which to learn how rare they are."""
RELIABLE_FROM = 0.3
MOST_TESTS = 300
MOST_CLAUSES = 6
"""A longer rule lists families, each of which is a trait already."""
BROAD_FROM = 5
"""A clause with fewer members would only repeat which those are."""


class Chances(NamedTuple):
    """Pairs of an instance and a class."""

    instance: Numbers
    class_: Numbers
    is_member: NDArray[np.bool_]
    weight: NDArray[np.float32]
    log_odds: NDArray[np.float32]
    prior: NDArray[np.float32]
    closeness: NDArray[np.float32]
    """The similarity of the nearest neighbour that is a member."""
    company: NDArray[np.float32]
    """The class's greatest share among the members of the instance's other classes."""
    vote: NDArray[np.float32]
    fact_rate: NDArray[np.float32]
    word_rate: NDArray[np.float32]
    """The greatest share of members among the holders of one of its facts, and of its words."""

    def where(self, chosen: NDArray) -> "Chances":
        return Chances._make(column[chosen] for column in self)


class Batch(NamedTuple):
    """Some instances as the model sees them."""

    rows: Numbers
    """Their numbers in the knowledge base. All else here counts from 0, in this order."""
    matrix: csr_array
    asserted: csr_array
    own: Numbers
    neighbours: Neighbours


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    recipe: Recipe
    reference: Reference
    blend: Blend

    def chances(self, batch: Batch, classes: Numbers, sample: int = 0) -> Chances:
        pairs = self.reference.pairs(*batch[1:], classes, sample)
        return _joined(self.blend, pairs, batch)


def batch_of(
    reference: Reference, rows: Numbers, matrix: csr_array, asserted: csr_array, own: Numbers
) -> Batch:
    return Batch(rows, matrix, asserted, own, reference.neighbours(matrix, own))


def in_batches(reference: Reference, rows: Numbers) -> Iterator[Numbers]:
    size = min(BATCH, max(_room(reference), 1 + len(reference.rows) // MOST_BATCHES))
    return (rows[start : start + size] for start in range(0, len(rows), size))


def own_batch(reference: Reference, own: Numbers) -> Batch:
    """Some of the reference instances, each to be judged by the others."""
    rows, matrix, asserted = reference.rows[own], reference.matrix[own], reference.asserted[own]
    return batch_of(reference, rows, matrix, asserted, own)


def _room(reference: Reference) -> int:
    return 1 + BATCH_MEMBERSHIPS * len(reference.rows) // max(1, reference.members.nnz)


def reference_rows(kb: KnowledgeBase, order: Numbers) -> Numbers:
    """All the instances in this order or, of very many, the first, and a few of every class."""
    if len(order) <= MOST_REFERENCE:
        return order
    by_class = kb.asserted[order].tocsc()
    starts = np.repeat(by_class.indptr[:-1], np.diff(by_class.indptr))
    is_kept = np.arange(len(order)) < MOST_REFERENCE
    is_kept[by_class.indices[np.arange(by_class.nnz) - starts < LEAST_OF_A_CLASS]] = True
    return order[is_kept]


def recipe_for(kb: KnowledgeBase, settings: Settings, classes: Sequence[ClassResult]) -> Recipe:
    """Without what is excluded, and what only tells the row or the batch, as for the rules."""
    scales = scales_of(kb.attributes)
    measuring = without_serials(scales, kb, settings.keep_properties)[0]
    barred = {each.property for each in scales} - {each.property for each in measuring}
    prose = *EXACT_SYNONYMS, *LOOSE_SYNONYMS, *DEFINITIONS, *COMMENTS
    resolver = Resolver(kb.names, {*kb.links, *kb.attributes, *prose}, "property")
    for name in filter(None, (settings.group_by, *settings.exclude_properties)):
        barred.update(resolver.find(name))
    known = tuple(sorted(predicates_of(kb, settings.exclude_properties).kept - barred))
    tests = tuple(dict.fromkeys(islice(_tests(classes), MOST_TESTS)))
    texts = tuple(kind for kind in prose if kind not in barred)
    return Recipe(known, tuple(spans_of(kb, known)), tests, texts)


def reference_for(kb: KnowledgeBase, describe: Describer, rows: Numbers) -> Reference:
    matrix, traits = describe(rows)
    return Reference(
        rows=rows,
        traits=traits,
        matrix=tidy(matrix),
        asserted=kb.asserted[rows],
        ancestors=kb.taxonomy.ancestors,
    )


def train(recipe: Recipe, reference: Reference, classes: Numbers) -> tuple[Model, Batch, Chances]:
    """The model; and the first reference instances, which taught it, with their chances."""
    batch = own_batch(reference, np.arange(len(reference.rows), dtype=np.int32)[: _room(reference)])
    parts = list(reference.pairs(*batch[1:], classes, max(10, SAMPLED_PAIRS // len(classes))))
    blend = fit_blend(parts, surroundings(batch.neighbours, np.diff(batch.matrix.indptr)))
    model = Model(recipe=recipe, reference=reference, blend=blend)
    return model, batch, _joined(blend, _emptying(parts), batch)


def _emptying(parts: list[Pairs]) -> Iterator[Pairs]:
    while parts:
        yield parts.pop(0)


def _joined(blend: Blend, parts: Iterable[Pairs], batch: Batch) -> Chances:
    around = surroundings(batch.neighbours, np.diff(batch.matrix.indptr))
    kept = [sign.PRIOR, sign.NEAREST_MEMBER, sign.COMPANY]
    kept += sign.VOTE, sign.BEST_FACT, sign.BEST_WORD
    columns = [
        (*(column.copy() for column in part[:4]), blend.log_odds(part, around), *part.signs[kept])
        for part in parts
    ]
    return Chances._make(map(np.concatenate, zip(*columns, strict=True)))


def _tests(classes: Sequence[ClassResult]) -> Iterator[Expression]:
    """What the best rules found that no plain trait says: counts, second hops, conjunctions."""
    reliable = [each for each in classes if each.significant and (each.score or 0) >= RELIABLE_FROM]
    reliable.sort(key=lambda result: -(result.interval or (0, 0))[0])
    rules = {
        result.iri: (result.context, list(map(_untyped, broad)))
        for result in reliable
        if (broad := [c.tree for c in result.clauses if c.members >= BROAD_FROM])
        and len(broad) <= MOST_CLAUSES
    }
    for context, clauses in rules.values():
        # A rule holds within its context, and so only where the context's rule does.
        chain = [clauses]
        while context in rules:
            context, above = rules[context]
            chain.append(above)
        if not _is_plain(whole := all_of(map(any_of, chain))):
            yield whole
        parts = (part for clause in clauses for part in conjuncts(clause))
        parts = (part.operand if isinstance(part, Not) else part for part in parts)
        yield from (part for part in parts if not (_is_plain(part) or isinstance(part, Range)))


def _untyped(clause: Expression) -> Expression:
    """Without the instance's own types, which a new instance does not have yet."""
    parts = conjuncts(clause)
    return all_of(p for p in parts if type(p.operand if isinstance(p, Not) else p) is not Named)


def _is_plain(test: Expression) -> bool:
    if isinstance(test, Some):
        return isinstance(test.filler, Named) and test.at_least == 1
    return isinstance(test, Value | Named)
