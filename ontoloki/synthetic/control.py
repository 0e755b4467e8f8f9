"""A control knowledge base: its plan is held in memory, and its instances come in batches.

Every class, the root and inner classes too, has instances of its own. So no class is the union
of its children, or the complement of its siblings.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from ontoloki.base.names import Names
from ontoloki.base.settings import InstanceMode, LoadSettings
from ontoloki.base.vocabulary import OWL, SUBCLASS_OF, TYPE, Literal
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import Expression, Named, Value, all_of
from ontoloki.kb.build import build_knowledge_base
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of, reflexive_closure, relation
from ontoloki.kb.taxonomy import row_of
from ontoloki.read.collector import Collector
from ontoloki.synthetic.dependent import Original, dependent_triples, rows_of
from ontoloki.synthetic.hierarchy import parents_of
from ontoloki.synthetic.patterns import BASE, PATTERNS, PREFIX, TRAITS, Facts, Slot, Triple
from ontoloki.synthetic.recipe import Recipe, RuleKind
from ontoloki.synthetic.scramble import Move, deal_again

_BATCH = 100_000
_NOISE_VALUES = 10
_MISSES_PER_MEMBER = 1.5
_MOST_MISSES = 0.8


class PlantedRule(Struct, frozen=True, kw_only=True):
    """A class is exactly those members of its parent that satisfy `tree`."""

    iri: str
    parent: str
    kind: RuleKind
    rule: str
    """Manchester syntax, the parent first."""
    tree: Expression


class Batch(NamedTuple):
    """Instance `holders[i]` has the fact `Control.facts[facts[i]]`."""

    instances: range
    holders: NDArray[np.int32]
    facts: NDArray[np.int32]


class _Assignments(NamedTuple):
    instances: NDArray[np.int32]
    true: NDArray[np.int32]
    stated: NDArray[np.int32]


class Control:
    """The classes, rules and instances that a recipe gives, with their answer key."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self._parents = parents_of(recipe)
        size = len(self._parents)
        self.classes = [f"{BASE}Class{number:0{len(str(size - 1))}}" for number in range(size)]
        rng = np.random.default_rng(recipe.seed)
        self._kinds = [recipe.rules[at % len(recipe.rules)] for at in rng.permutation(size - 1)]
        self._patterns = [PATTERNS[kind](Slot(at)) for at, kind in enumerate(self._kinds, 1)]
        self._shares = rng.permutation(np.geomspace(1, recipe.imbalance, size))
        self._shares *= (1 - recipe.outside) / self._shares.sum()
        self._shares[0] += recipe.outside
        links = relation(range(1, size), self._parents[1:], (size, size))
        self._ancestors = reflexive_closure(links)

        self._numbers = {Value(TYPE, iri): number for number, iri in enumerate(self.classes)}
        noise = [[Value(p, f"{BASE}noise{n}")] for p in TRAITS for n in range(_noise(recipe))]
        self._noise = self._numbered(noise).ravel()
        self._hits = [self._numbered(pattern.hits) for pattern in self._patterns]
        self._misses = [self._numbered(pattern.misses) for pattern in self._patterns]
        self.facts = list(self._numbers)

    def __repr__(self) -> str:
        return f"<Control: {len(self.classes)} classes, {self.recipe.instances} instances>"

    @cached_property
    def rules(self) -> tuple[PlantedRule, ...]:
        """One for each class but the root."""
        names, rules = Names({}, {}), []
        for number, (kind, pattern) in enumerate(zip(self._kinds, self._patterns, strict=True), 1):
            iri, parent = self.classes[number], self.classes[self._parents[number]]
            text = manchester(all_of([Named(parent), pattern.rule]), names)
            rules.append(
                PlantedRule(iri=iri, parent=parent, kind=kind, rule=text, tree=pattern.rule)
            )
        return tuple(rules)

    def moves(self) -> Iterator[Move]:
        """The assignments that scrambling changed."""
        for batch in self._ranges():
            instances, true, stated = self._assign(batch)
            for at in np.flatnonzero(true != stated).tolist():
                name = BASE + self.instance_name.format(batch.start + instances[at])
                for row in rows_of(name, self.recipe):
                    yield Move(row, self.classes[true[at]], self.classes[stated[at]])

    def fresh(self, instances: int | None = None) -> "Control":
        """Other instances of the same classes, independent and with nothing scrambled."""
        recipe = structs.replace(self.recipe, scrambled=0, dependence="none")
        size = instances or recipe.instances
        return Control(structs.replace(recipe, instances=size, draw=recipe.draw + 1))

    @property
    def instance_name(self) -> str:
        """A template for the local name of an instance, given its number."""
        return f"item{self.recipe.draw}_{{:0{len(str(self.recipe.instances - 1))}}}"

    def ontology(self) -> list[Triple]:
        """The declarations, the hierarchy, and the individuals that rules refer to."""
        background = [triple for pattern in self._patterns for triple in pattern.background]
        kinds = dict.fromkeys(str(kind) for _, property, kind in background if property == TYPE)
        statements = [(f.property, f.value) for f in self.facts] + [t[1:] for t in background]
        properties = {
            property: "DatatypeProperty" if isinstance(value, Literal) else "ObjectProperty"
            for property, value in statements
            if property != TYPE
        }
        return [
            (BASE.rstrip("/"), TYPE, OWL + "Ontology"),
            *((iri, TYPE, OWL + kind) for iri, kind in properties.items()),
            *((iri, TYPE, OWL + "Class") for iri in (*self.classes, *kinds)),
            *((rule.iri, SUBCLASS_OF, rule.parent) for rule in self.rules),
            *background,
        ]

    def batches(self) -> Iterator[Batch]:
        for batch in self._ranges():
            instances, true, stated = self._assign(batch)
            holders, facts = self._describe(batch, instances, true)
            # The first facts are the classes, so a class number is also that of its assertion.
            table = relation(
                np.concatenate([instances, holders]),
                np.concatenate([stated, facts]),
                (len(batch), len(self.facts)),
            )
            yield Batch(batch, *pairs_of(table))

    def dependent_triples(self) -> Iterator[Triple]:
        """The instances and their facts, for a recipe whose rows depend on each other."""
        rng, facts = self._rng(range(0), 3), self.facts

        def noise() -> list[Value]:
            return [facts[n] for n in rng.choice(self._noise, self.recipe.noise_features)]

        name = (BASE + self.instance_name).format
        originals = (
            Original(name(batch.instances[holder]), [facts[fact] for _, fact in its])
            for batch in self.batches()
            for holder, its in groupby(zip(batch.holders, batch.facts, strict=True), itemgetter(0))
        )
        return dependent_triples(originals, self.recipe, noise)

    def knowledge_base(self) -> KnowledgeBase:
        """What loading the written control would give, without the file."""
        collector = Collector()
        collector.declare([(PREFIX, BASE)])
        for triple in self.ontology():
            collector.add(*triple)
        if self.recipe.dependence == "none":
            self._collect_instances(collector)
        else:
            for triple in self.dependent_triples():
                collector.add(*triple)
        has_individuals = self.recipe.dependence != "inheritance"
        mode: InstanceMode = "individuals" if has_individuals else "subclasses"
        return build_knowledge_base(collector.finish([]), LoadSettings(instances=mode))

    def _collect_instances(self, collector: Collector) -> None:
        numbers, name = collector.numbers, (BASE + self.instance_name).format
        predicates = np.array([numbers[fact.property] for fact in self.facts], dtype=np.int32)
        values = np.array([numbers[fact.value] for fact in self.facts], dtype=np.int32)
        inverse = np.array([fact.inverse for fact in self.facts])
        for instances, holders, facts in self.batches():
            terms = np.fromiter((numbers[name(number)] for number in instances), np.int32)
            triples = np.column_stack([terms[holders], predicates[facts], values[facts]])
            triples[inverse[facts]] = triples[inverse[facts], ::-1]
            collector.triples.frombytes(triples.tobytes())

    def _numbered(self, alternatives: Sequence[Facts]) -> NDArray[np.int32]:
        numbers = self._numbers
        rows = [[numbers.setdefault(f, len(numbers)) for f in facts] for facts in alternatives]
        return np.array(rows, dtype=np.int32)

    def _ranges(self) -> Iterator[range]:
        total = self.recipe.instances
        step = max(_BATCH * 10 // max(10, self.recipe.noise_features), len(self.classes))
        return (range(start, min(start + step, total)) for start in range(0, total, step))

    def _rng(self, batch: range, purpose: int) -> np.random.Generator:
        """Separate streams, so that scrambling more leaves the facts as they were."""
        return np.random.default_rng([self.recipe.seed, self.recipe.draw, batch.start, purpose])

    def _assign(self, batch: range) -> _Assignments:
        rng, size = self._rng(batch, 1), len(batch)
        # Evenly spaced draws give each class its share to within one instance.
        draws = (rng.permutation(size) + rng.random()) / size
        twice = rng.permutation(size)[: round(self.recipe.multiple * size)]
        draws = np.concatenate([draws, rng.random(len(twice))])
        classes = np.searchsorted(np.cumsum(self._shares)[:-1], draws, side="right")
        instances = np.concatenate([np.arange(size), twice])
        instances, true = relation(instances, classes, (size, len(self.classes))).nonzero()
        return _Assignments(instances, true, deal_again(true, self.recipe.scrambled, rng))

    def _describe(
        self, batch: range, instances: NDArray[np.int32], classes: NDArray[np.int32]
    ) -> tuple[NDArray, NDArray]:
        """The facts of instances that truly are in these classes, each with its holder."""
        rng, size = self._rng(batch, 2), len(batch)
        asserted = relation(instances, classes, (size, len(self.classes)))
        members = (asserted @ self._ancestors).T.tocsr()
        holders: list[NDArray] = [np.arange(size).repeat(self.recipe.noise_features)]
        facts = [rng.choice(self._noise, len(holders[0]))]

        def deal(rows: NDArray, alternatives: NDArray[np.int32]) -> None:
            turns = (np.arange(len(rows)) + rng.integers(len(alternatives))) % len(alternatives)
            holders.append(rows.repeat(alternatives.shape[1]))
            facts.append(alternatives[turns].ravel())

        inside = np.zeros(size, dtype=bool)
        for number, pattern in enumerate(self._patterns, 1):
            own = row_of(members, number)
            deal(rng.permutation(own), self._hits[number - 1])
            if pattern.misses:
                inside[own] = True
                around = row_of(members, self._parents[number])
                others = around[~inside[around]]
                inside[own] = False
                wanted = min(_MISSES_PER_MEMBER * len(own), _MOST_MISSES * len(others))
                taken = len(others) if pattern.misses_everyone else round(wanted)
                deal(rng.choice(others, taken, replace=False), self._misses[number - 1])
        all_holders, all_facts = np.concatenate(holders), np.concatenate(facts)
        kept = rng.random(len(all_facts)) >= self.recipe.missing
        return all_holders[kept], all_facts[kept]


def _noise(recipe: Recipe) -> int:
    return max(_NOISE_VALUES, 2 * recipe.noise_features)
