"""Add to results what the reasoner has to say, and what exports and reviews will need."""

from collections.abc import Iterator

from msgspec.structs import replace

from ontoloki.evaluation.terms import terms_of
from ontoloki.evaluation.trials import trials_of
from ontoloki.evaluation.written import how_written
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import NO_INSTANCE, Named, Some, conjuncts
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import components, distinct, pairs_of, relation
from ontoloki.kb.taxonomy import Taxonomy, row_of
from ontoloki.reasoning.axioms import Axiom
from ontoloki.results.document import Results
from ontoloki.results.records import Equivalence, Unsatisfiable

MAX_EXPLAINED = 25
"""An explanation takes about a tenth of a second, and one fault often has many victims."""


def with_reasoning(results: Results, kb: KnowledgeBase) -> Results:
    groups = sorted(kb.equivalent.items())
    return replace(
        results,
        stated=_stated_otherwise(kb.taxonomy),
        unsatisfiable=tuple(_unsatisfiable(kb)),
        terms=terms_of(kb, results.labels),
        trials=trials_of(results, kb),
        written=how_written(results, kb),
        equivalent=tuple(Equivalence(classes=iris, stated=stated) for iris, stated in groups),
    )


def _stated_otherwise(taxonomy: Taxonomy) -> dict[str, tuple[str, ...]]:
    iris, stated, parents = taxonomy.iris, taxonomy.stated, taxonomy.parents
    differing = distinct(pairs_of((stated > parents) + (parents > stated))[0])
    return {
        iris[child]: tuple(iris[parent] for parent in row_of(stated, child).tolist())
        for child in differing.tolist()
    }


def _unsatisfiable(kb: KnowledgeBase) -> Iterator[Unsatisfiable]:
    """First the classes where a fault arises, then those that only inherit one."""
    if not kb.unsatisfiable:
        return
    iris, writer, through = kb.taxonomy.iris, ManchesterWriter(kb.names), _inherited_faults(kb)
    for rank, number in enumerate(n for n in kb.unsatisfiable if n not in through):
        why = kb.reasoner.why(Named(iris[number]), NO_INSTANCE) if rank < MAX_EXPLAINED else ()
        # What HermiT finds comes as a bare statement, which explains nothing.
        if kb.settings.reason and why == (Axiom(Named(iris[number]), NO_INSTANCE),):
            why = ()
        yield Unsatisfiable(class_=iris[number], why=tuple(axiom.text(writer) for axiom in why))
    for number, source in sorted(through.items()):
        yield Unsatisfiable(class_=iris[number], through=iris[source])


def _inherited_faults(kb: KnowledgeBase) -> dict[int, int]:
    """For each unsatisfiable class with an unsatisfiable parent or filler, the first of those."""
    numbers, empty = kb.taxonomy.numbers, set(kb.unsatisfiable)
    needs = [(n, parent) for n in empty for parent in row_of(kb.taxonomy.is_a, n).tolist()]
    needs += [
        (numbers[iri], numbers.get(part.filler.iri, -1))
        for iri, kind, expression in kb.axioms
        if kind != "DisjointWith" and numbers.get(iri) in empty
        for part in conjuncts(expression)
        if isinstance(part, Some) and isinstance(part.filler, Named)
    ]
    needs = sorted((pair for pair in needs if pair[1] in empty), reverse=True)
    links = relation([n for n, _ in needs], [n for _, n in needs], kb.taxonomy.is_a.shape)
    # Classes that need each other cannot all be excused.
    cycle = components(links, strong=True)
    return {number: source for number, source in needs if cycle[number] != cycle[source]}
