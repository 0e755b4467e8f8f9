"""One label for each thing, in the preferred language where there is a choice."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain

import numpy as np

from ontoloki.base.names import LABELS, NAMES, Names
from ontoloki.base.vocabulary import Literal
from ontoloki.kb.builtins import TEXTS
from ontoloki.kb.graph import IRI, LITERAL, Graph
from ontoloki.kb.taxonomy import Taxonomy


def choose_labels(graph: Graph, language: str) -> dict[str, str]:
    """Prefer the language, a dialect of it, no language, then English; then the first in order."""
    wanted = language.casefold().replace("_", "-")

    @cache
    def distance(tag: str) -> int:
        is_dialect = _main(tag) == _main(language)
        preferences = tag.casefold() == wanted, is_dialect, not tag, _main(tag) == "en", True
        return preferences.index(True)

    best: dict[int, tuple[bool, int, int, str]] = {}
    for rank, property in enumerate((*LABELS, *NAMES)):
        stands_in = property in NAMES
        subjects, objects = graph.pairs(property)
        for subject, number in zip(subjects.tolist(), objects.tolist(), strict=True):
            label = graph.terms[number]
            if isinstance(label, Literal) and (text := " ".join(label.lexical.split())):
                shared = label.lexical if text == label.lexical else text
                choice = stands_in, distance(label.language), rank, shared
                if choice < best.setdefault(subject, choice):
                    best[subject] = choice
    return {graph.text(subject): choice[-1] for subject, choice in best.items()}


def read_texts(graph: Graph, language: str) -> dict[str, tuple[list[str], list[str]]]:
    """For synonyms, definitions and comments: the IRIs described, and the texts, in no order."""
    main = _main(language)
    texts = {}
    for property in TEXTS:
        subjects, objects = graph.pairs(property)
        kept = (graph.kinds[subjects] == IRI) & (graph.kinds[objects] == LITERAL)
        subjects, objects = subjects[kept], objects[kept]
        tags = [graph.terms[number][2] for number in objects.tolist()]
        fitting = {tag for tag in set(tags) if _main(tag) in ("", main)}
        kept = np.fromiter(map(fitting.__contains__, tags), dtype=bool, count=len(tags))
        if kept.any():
            texts[property] = graph.texts(subjects[kept]), graph.texts(objects[kept])
    return texts


def final_names(
    names: Names,
    taxonomy: Taxonomy,
    renamed: Mapping[str, str],
    in_rules: Iterable[str],
    classes: Iterable[str],
    properties: Iterable[str],
) -> Names:
    """Names under which merged things keep a label, and no two things in a rule read alike."""
    labels = dict(names.labels)
    parsed_blanks = {iri: labels.pop(iri) for iri in names.labels if iri.startswith("_:")}
    merged = {iri: taxonomy.iris[number] for iri, number in taxonomy.numbers.items()}
    for old, new in chain(merged.items(), renamed.items()):
        if label := labels.get(old) or parsed_blanks.get(old):
            labels.setdefault(new, label)

    final = Names(labels, names.prefixes, classes=set(classes), properties=set(properties))
    first: dict[str, str] = {}
    namesakes: set[str] = set()
    for iri in in_rules:
        if iri not in labels and (other := first.setdefault(final.label(iri), iri)) != iri:
            namesakes.update((iri, other))
    # Results keep only labels and prefixes, so the CURIE has to stand as the label.
    labels.update({iri: final.curie(iri) for iri in sorted(namesakes)})
    return final


def _main(language: str) -> str:
    return language.casefold().replace("_", "-").partition("-")[0]
