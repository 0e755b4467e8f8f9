"""How often the proposals are the very axioms that editors wrote.

Definitions: a fifth of an ontology's own are removed, with any superclass that repeats a
differentia. Each of those classes keeps the parents that were inferred for it. The baseline takes
the longest class name in the label as the filler, with the genus and property that are commonest
where the rest of the label is the same.

With `--edits`, a tenth of the restrictions stated of undefined classes are removed instead, and
one definition in fifty gets a random filler from the same ontology as the right one.

    python -m benchmarks.proposals [--edits] [NAME...]
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

import ontoloki
from benchmarks.common import data_folder
from ontoloki.api.load import read_statements
from ontoloki.base.settings import Settings
from ontoloki.base.vocabulary import OWL, SUBCLASS_OF, TYPE
from ontoloki.expressions.model import (
    Expression,
    Named,
    Some,
    all_of,
    canonical,
    conjuncts,
    substituted,
)
from ontoloki.kb.axioms import ExpressionReader
from ontoloki.kb.build import build_knowledge_base
from ontoloki.kb.graph import BLANK, Graph
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.scope import own_classes
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.records import LIKELY

ONTOLOGIES = {
    "GO": "go-human/go.obo.gz",
    "CL-2015": "obo/cl-2015/cl-edit.owl",
    "CL-2026": "obo/cl-2026/ontology/cl-edit.owl",
    "PATO": "formats/pato-edit.obo",
    "ECO": "formats/eco.obo",
    "SIO": "formats/sio.owl",
    "NIF": "obo/cl-2015/imports/nif_import.owl",
}
SETTINGS = Settings(instances="subclasses")


class Editable:
    """An ontology as it was read, and its triples to change."""

    def __init__(self, name: str) -> None:
        self._statements = read_statements([data_folder() / ONTOLOGIES[name]], SETTINGS, None)
        self.kb = build_knowledge_base(self._statements, SETTINGS)
        self.graph, self.numbers = Graph(self._statements), self._statements.numbers
        self.reader, read = ExpressionReader(self.graph), self._statements
        self.triples = np.column_stack((read.subjects, read.predicates, read.objects))
        is_own, iris = own_classes(self.kb, SETTINGS), self.kb.taxonomy.iris
        self.own = [iris[number] for number in np.flatnonzero(is_own)]
        self.definitions = {iris[n]: tree for n, tree in self.kb.definitions.items() if is_own[n]}

    def said(self, iris: Iterable[str], predicate: str) -> Iterator[tuple[int, str, Expression]]:
        """The rows that relate these classes to an anonymous one."""
        subjects, predicates, objects = self.triples.T
        is_about = self.graph.flags(self.graph.find(iris))[subjects]
        is_about &= (self.graph.kinds[objects] == BLANK) & (predicates == self.numbers[predicate])
        for row in np.flatnonzero(is_about).tolist():
            yield row, self.graph.text(subjects[row]), canonical(self.reader.read(objects[row]))

    def remove(self, rows: list[int]) -> None:
        """They turn into declarations, so that the other triples keep their places."""
        self.triples[rows, 1:] = self.numbers[TYPE], self.numbers[OWL + "Class"]

    def edited(self, added: Iterable[tuple[str, str, str]] = ()) -> KnowledgeBase:
        new = ([self.numbers[term] for term in triple] for triple in added)
        triples = np.vstack((self.triples, *new)).astype(np.int32).T.copy()
        columns = dict(zip(("subjects", "predicates", "objects"), triples, strict=True))
        return build_knowledge_base(replace(self._statements, **columns), SETTINGS)


def sample(items: Iterable, one_in: int) -> list:
    listed = list(items)
    chosen = np.random.default_rng(0).permutation(len(listed))[: len(listed) // one_in]
    return [listed[place] for place in sorted(chosen)]


def without_a_fifth(name: str) -> tuple[KnowledgeBase, dict[str, Expression]]:
    ontology = Editable(name)
    gone, taxonomy = dict(sample(ontology.definitions.items(), 5)), ontology.kb.taxonomy
    ontology.remove([row for row, _, _ in ontology.said(gone, OWL + "equivalentClass")])
    stated = ontology.said(gone, SUBCLASS_OF)
    ontology.remove([row for row, iri, tree in stated if tree in conjuncts(gone[iri])])
    links = [
        (iri, SUBCLASS_OF, taxonomy.iris[parent])
        for iri in gone
        for parent in row_of(taxonomy.is_a, taxonomy.numbers[iri])
    ]
    return ontology.edited(links), gone


def by_label_alone(kb: KnowledgeBase, iris: Iterable[str]) -> Iterator[tuple[str, Expression]]:
    taxonomy, label = kb.taxonomy, kb.names.label
    classes = {label(iri): iri for iri in taxonomy.iris}

    def longest(iri: str, but: Iterable[str]) -> str | None:
        words, skipped = label(iri).split(), {iri, *but}
        runs = (" ".join(words[a:b]) for a in range(len(words)) for b in range(len(words) + 1))
        found = [classes[run] for run in runs if run in classes and classes[run] not in skipped]
        return max(found, key=lambda named: len(label(named)), default=None)

    def frame(iri: str, filler: str) -> str:
        return label(iri).replace(label(filler), "_")

    habits: dict[str, Counter] = defaultdict(Counter)
    for number, tree in kb.definitions.items():
        match conjuncts(tree):
            case (Named() as genus, Some(property, Named(filler))):
                habits[frame(taxonomy.iris[number], filler)][property, genus] += 1
    for iri in iris:
        above = (taxonomy.iris[n] for n in row_of(taxonomy.ancestors, taxonomy.numbers[iri]))
        if (filler := longest(iri, above)) and (habit := habits.get(frame(iri, filler))):
            property, genus = habit.most_common(1)[0][0]
            yield iri, all_of([genus, Some(property, Named(filler))])


def tell(what: str, wanted: int, hits: list[bool]) -> None:
    share, precision = sum(hits) / max(wanted, 1), sum(hits) / max(len(hits), 1)
    print(f"  {what}: {sum(hits)} of {wanted} ({share:.0%}), {precision:.0%} of {len(hits)} given")


def measure_definitions(name: str) -> None:
    kb, gone = without_a_fifth(name)
    # Of the names that one class has, any will do.
    first = {Named(iri): Named(kb.taxonomy.iris[n]) for iri, n in kb.taxonomy.numbers.items()}

    def is_right(iri: str, tree: Expression) -> bool:
        return canonical(substituted(tree, first)) == canonical(substituted(gone[iri], first))

    proposals = ontoloki.evaluate(kb, jobs=1).proposals
    given = [p for p in proposals if p.kind == "definition" and p.class_ in gone]
    for what, least in (("all listed", 0), ("likely", LIKELY), ("from 0.8", 0.8)):
        hits = [is_right(p.class_, p.tree) for p in given if p.confidence >= least]
        tell(what, len(gone), hits)
    tell("baseline", len(gone), [is_right(*guess) for guess in by_label_alone(kb, gone)])


def measure_edits(name: str) -> None:
    ontology = Editable(name)
    undefined = set(ontology.own) - set(ontology.definitions)
    stated = sorted(ontology.said(undefined, SUBCLASS_OF), key=lambda said: repr(said[1:]))
    removed = sample(stated, 10)
    ontology.remove([row for row, _, _ in removed])
    swapped = _swap_fillers(ontology)
    results = ontoloki.evaluate(ontology.edited(), jobs=1)

    gone = {(iri, tree) for _, iri, tree in removed}
    given = {(p.class_, part) for p in results.proposals for part in conjuncts(p.tree)}
    print(f"  restrictions proposed again: {len(gone & given)} of {len(gone)}")
    flagged = [r.iri for r in results.classes if any(c.kind == "name_disagrees" for c in r.caveats)]
    tell("wrong fillers flagged", len(swapped), [iri in swapped for iri in flagged])


def _swap_fillers(ontology: Editable) -> set[str]:
    simple, taxonomy = {}, ontology.kb.taxonomy
    for iri, tree in ontology.definitions.items():
        match conjuncts(tree):
            case (Named(), Some(_, Named()) as differentia):
                simple[iri] = differentia
    chosen, random = dict(sample(simple.items(), 50)), np.random.default_rng(0)
    # With a filler that is in use, two classes would merge, which is reported in any case.
    used, wrong = {part.filler.iri for part in simple.values()}, {}
    for iri, part in chosen.items():
        space = part.filler.iri.rstrip("0123456789")
        free = [other for other in taxonomy.iris if other.startswith(space) and other not in used]
        wrong[iri] = free[random.integers(len(free))]
    triples, numbers = ontology.triples, ontology.numbers
    lists = dict(ontology.graph.term_pairs(OWL + "intersectionOf"))
    nodes = [
        (node, iri)
        for row, iri, _ in ontology.said(chosen, OWL + "equivalentClass")
        for node in ontology.reader.items(lists.get(triples[row, 2], -1))
    ]
    repeats = ontology.said(chosen, SUBCLASS_OF)
    ontology.remove([row for row, iri, tree in repeats if tree == chosen[iri]])
    is_filler = triples[:, 1] == numbers[OWL + "someValuesFrom"]
    for node, iri in nodes:
        triples[is_filler & (triples[:, 0] == node), 2] = numbers[wrong[iri]]
    return set(chosen)


if __name__ == "__main__":
    for chosen_name in [word for word in sys.argv[1:] if word != "--edits"] or ONTOLOGIES:
        print(chosen_name)
        (measure_edits if "--edits" in sys.argv else measure_definitions)(chosen_name)
