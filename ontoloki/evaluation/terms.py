"""Record each class as it is stated, for the review of a later release."""

from collections import defaultdict
from collections.abc import Container

from ontoloki.expressions.model import canonical
from ontoloki.kb.model import KnowledgeBase
from ontoloki.results.terms import AxiomWriter, Terms
from ontoloki.text.repeats import find_repeats


def terms_of(kb: KnowledgeBase, labelled: Container[str]) -> Terms:
    """`labelled` are the things whose labels the results have already."""
    writer, axioms, labels = AxiomWriter(), defaultdict(set), kb.names.labels
    for iri, keyword, expression in kb.axioms:
        axioms[iri].add(writer.text(keyword, canonical(expression)))
    others = sorted(iri for iri in writer.mentioned if iri in labels and iri not in labelled)
    return Terms(
        axioms={iri: tuple(sorted(axioms[iri])) for iri in sorted(axioms)},
        labels={iri: labels[iri] for iri in others},
        annotations=dict(kb.digests),
        borrowed=tuple(sorted(kb.borrowed)),
        repeats=find_repeats(kb) if kb.mode == "subclasses" else {},
    )
