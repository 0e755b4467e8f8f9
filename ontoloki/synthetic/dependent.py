"""Turn a control's independent instances into data whose rows depend on each other.

Classes are assigned, and scrambled, before that. So a fully scrambled control is noise of which
each observation appears several times over, and must still score nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ontoloki.base.vocabulary import OWL, SUBCLASS_OF, TYPE
from ontoloki.expressions.model import Value
from ontoloki.synthetic.patterns import BASE, Triple
from ontoloki.synthetic.recipe import Recipe

BATCH = BASE + "in_batch"
KNOWS = BASE + "knows"


class Original(NamedTuple):
    iri: str
    facts: Sequence[Value]
    """Its classes among them."""


Noise = Callable[[], Sequence[Value]]
"""Draws the irrelevant facts of one more row."""


def rows_of(iri: str, recipe: Recipe) -> list[str]:
    """The rows that state the classes of one original."""
    if recipe.dependence in ("replicates", "batches"):
        return [f"{iri}_{number}" for number in range(recipe.group_size)]
    return [iri]


def dependent_triples(
    originals: Iterable[Original], recipe: Recipe, noise: Noise
) -> Iterator[Triple]:
    if recipe.dependence == "inheritance":
        yield from _inheritance(originals, recipe.group_size, noise)
        return
    clique: list[str] = []
    for iri, facts in originals:
        for row in rows_of(iri, recipe):
            yield from _triples(row, facts)
            if recipe.dependence == "batches":
                yield from _triples(row, [Value(BATCH, f"{iri}_batch"), *noise()])
        if recipe.dependence == "cliques":
            clique = clique if len(clique) < recipe.group_size else []
            for peer in clique:
                yield from ((iri, KNOWS, peer), (peer, KNOWS, iri))
            clique.append(iri)


def _triples(row: str, facts: Iterable[Value]) -> Iterator[Triple]:
    for fact in facts:
        if fact.inverse:
            yield str(fact.value), fact.property, row
        else:
            yield row, fact.property, fact.value


def _inheritance(originals: Iterable[Original], size: int, noise: Noise) -> Iterator[Triple]:
    """Each original is a class, atop a binary tree whose other classes state only noise."""
    blanks = map("_:r{}".format, count())
    for iri, facts in originals:
        family = [iri, *(f"{iri}_{number}" for number in range(1, size))]
        for place, heir in enumerate(family):
            yield heir, TYPE, OWL + "Class"
            for fact in [Value(TYPE, family[(place - 1) // 2]), *noise()] if place else facts:
                if fact.property == TYPE:
                    yield heir, SUBCLASS_OF, fact.value
                else:
                    yield heir, SUBCLASS_OF, (restriction := next(blanks))
                    yield restriction, TYPE, OWL + "Restriction"
                    yield restriction, OWL + "onProperty", fact.property
                    yield restriction, OWL + "hasValue", fact.value
