"""Record each class as it is stated, for the review of a later release."""

from collections import defaultdict
from collections.abc import Container

from ontoloki.expressions.model import canonical
from ontoloki.kb.model import KnowledgeBase
from ontoloki.results.terms import AxiomWriter, Terms, annotation_kind, short
from ontoloki.text.repeats import find_repeats


def terms_of(kb: KnowledgeBase, labelled: Container[str]) -> Terms:
    """`labelled` are the things whose labels the results have already."""
    writer, axioms, labels = AxiomWriter(), defaultdict(set), kb.names.labels
    for iri, keyword, expression in kb.axioms:
        axioms[iri].add(writer.text(keyword, canonical(expression)))
    named = writer.mentioned.union(p for p in kb.digests if annotation_kind(p) == short(p))
    others = sorted(iri for iri in named if iri in labels and iri not in labelled)
    return Terms(
        axioms={iri: tuple(sorted(axioms[iri])) for iri in sorted(axioms)},
        labels={iri: labels[iri] for iri in others},
        annotations=_annotations(kb),
        borrowed=tuple(sorted(kb.borrowed)),
        repeats=find_repeats(kb) if kb.mode == "subclasses" else {},
    )


def _annotations(kb: KnowledgeBase) -> dict[str, dict[str, int]]:
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for property, digests in kb.digests.items():
        kind = annotation_kind(property)
        for iri, digest in digests.items():
            found[iri][kind] = found[iri].get(kind, 0) + digest
    return {iri: found[iri] for iri in sorted(found)}
