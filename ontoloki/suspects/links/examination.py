"""Examine every link of a hierarchy, and list each mistake once."""

from collections.abc import Iterator

import numpy as np

from ontoloki.base.settings import Settings
from ontoloki.kb.cells import Cells
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import distinct, pairs_of, tidy
from ontoloki.kb.scope import own_classes
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.records import LIKELY, Suspect
from ontoloki.suspects.audit import UNJUDGED, Audit, fit_of
from ontoloki.suspects.links.analogies import Analogies, Source, find_analogies
from ontoloki.suspects.links.doubts import Doubts, find_doubts
from ontoloki.suspects.links.gaps import Gaps, implications
from ontoloki.suspects.links.missing import find_missing
from ontoloki.suspects.links.neighbours import Neighbours
from ontoloki.suspects.links.plausibility import Plausibility
from ontoloki.suspects.links.reasons import why_doubtful, why_missing
from ontoloki.suspects.links.terms import Terms, read_terms

_FEWEST_LINKS = 10


def audit_links(kb: KnowledgeBase, settings: Settings) -> Audit:
    nothing = Audit((), np.full(kb.asserted.nnz, UNJUDGED, np.int16), 0, 0)
    # Once cut to a level or a slim, a hierarchy no longer has the links that were stated.
    if kb.instance_count != len(kb.taxonomy) or kb.asserted.nnz < _FEWEST_LINKS:
        return nothing
    terms = read_terms(kb)
    is_examined = own_classes(kb, settings) & terms.is_described
    # A narrower scope shortens the list, but leaves the model what it has to learn from.
    is_own = own_classes(kb, Settings()) & terms.is_described | is_examined
    children, parents = pairs_of(tidy(kb.asserted + kb.taxonomy.stated))
    children, parents = children[is_own[children]], parents[is_own[children]]
    if len(children) < _FEWEST_LINKS or not is_examined[children].any():
        return nothing

    model = Plausibility(terms, children, parents, settings.seed)
    analogies = find_analogies(terms)
    gaps = find_missing(terms, analogies, is_examined)
    neighbours = Neighbours(terms, model)
    doubts = find_doubts(terms, model, analogies, neighbours, gaps, is_examined)
    suspects = [
        *_doubtful(terms, model, analogies, doubts, gaps),
        *_missing(terms, analogies, doubts, gaps),
    ]
    suspects.sort(key=lambda suspect: -suspect.confidence)

    plausibility = np.full(kb.asserted.nnz, np.nan)
    is_direct = Cells(kb.asserted)(children, parents)
    plausibility[is_own[pairs_of(kb.asserted)[0]]] = model.of_links[is_direct]
    own = is_examined[children]
    return Audit(
        suspects=tuple(suspects),
        fit=fit_of(plausibility),
        classes_examined=len(distinct(parents[own])),
        instances_examined=len(distinct(children[own])),
        neighbours=neighbours.of(np.append(gaps.children, doubts.children)),
    )


def _doubtful(
    terms: Terms,
    model: Plausibility,
    analogies: dict[Source, Analogies],
    doubts: Doubts,
    gaps: Gaps,
) -> Iterator[Suspect]:
    iris = terms.kb.taxonomy.iris
    matches = {(int(c), int(p)): row for c, p, _, row in zip(*gaps, strict=True)}
    reasons = why_doubtful(terms, model, doubts)
    for child, parent, confidence, better, _, _, (why, broken) in zip(
        *doubts, reasons, strict=True
    ):
        if (child, better) in matches:
            why += why_missing(
                terms, analogies, matches[child, better].tolist(), terms.quoted(better)
            )[:1]
        yield Suspect(
            instance=iris[child],
            class_=iris[parent],
            kind="doubtful",
            confidence=round(float(confidence), 4),
            reasons=broken,
            better_class=iris[better] if better >= 0 else None,
            why=why,
        )


def _missing(
    terms: Terms, analogies: dict[Source, Analogies], doubts: Doubts, gaps: Gaps
) -> Iterator[Suspect]:
    taxonomy = terms.kb.taxonomy
    iris, stated = taxonomy.iris, taxonomy.stated * taxonomy.is_a
    is_move = (doubts.confidence >= LIKELY) & (doubts.better >= 0)
    mended, _ = implications(terms, gaps[:2], (doubts.children[is_move], doubts.better[is_move]))
    gaps = gaps.where(np.setdiff1d(np.arange(len(gaps.children)), mended))
    for child, parent, _, matches, confidence in zip(*gaps, gaps.confidence, strict=True):
        present = row_of(stated, child)
        above = present[terms.is_under(np.array([parent]), present)]
        yield Suspect(
            instance=iris[child],
            class_=iris[parent],
            kind="missing",
            confidence=round(float(confidence), 4),
            why=why_missing(terms, analogies, matches.tolist()),
            instead_of=iris[above[terms.sizes[above].argmin()]] if len(above) else None,
        )
