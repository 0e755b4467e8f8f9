"""Each class's most similar classes, by Lin's measure, without comparing all with all.

Of the classes that meet a class at some ancestor, those with the least information content score
best. So the few most general classes below each of its ancestors are the only candidates.
"""

import numpy as np

from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import distinct, gather, pairs_of, relation, spans
from ontoloki.semantic.hierarchy import RootedHierarchy, links_of
from ontoloki.semantic.information import information_of
from ontoloki.semantic.measure import Items

Similar = tuple[tuple[str, float], ...]


def most_similar(kb: KnowledgeBase, classes: Items, count: int = 5) -> dict[int, Similar]:
    """For each of `classes`, the IRIs and scores of the best others among them, best first."""
    hierarchy = RootedHierarchy(links_of(kb.taxonomy))
    content = information_of(kb, hierarchy).content
    ranked = distinct(classes)
    ranked = ranked[np.argsort(content[ranked], kind="stable")]
    above = hierarchy.ancestors[ranked]

    ancestor, candidate = pairs_of(above.T.tocsr())
    general = (_places(ancestor) <= count) & (content[ancestor] > 0)
    offers = relation(ancestor[general], ranked[candidate[general]], (hierarchy.size,) * 2)
    lowest, highest = np.full(hierarchy.size, np.inf), np.zeros(hierarchy.size)
    np.minimum.at(lowest, ancestor[general], content[ranked[candidate[general]]])
    np.maximum.at(highest, ancestor[general], content[ranked[candidate[general]]])
    del ancestor, candidate, general

    # An ancestor with a full offer sets a score that the best must reach, and most fall short of.
    sizes, least = np.diff(offers.indptr), np.zeros(hierarchy.size)
    seeker, ancestor = pairs_of(above)
    seeker, ancestor = ranked[seeker[sizes[ancestor] > 0]], ancestor[sizes[ancestor] > 0]
    worst = 2 * content[ancestor] / (content[seeker] + highest[ancestor])
    np.maximum.at(least, seeker, worst * (sizes > count)[ancestor])
    is_hopeful = 2 * content[ancestor] / (content[seeker] + lowest[ancestor]) >= least[seeker]
    seeker, ancestor = seeker[is_hopeful], ancestor[is_hopeful]

    offer, b = gather(offers, ancestor)
    a = seeker[offer]
    scores = 2 * content[ancestor[offer]] / (content[a] + content[b])
    hopeful = np.flatnonzero((scores >= least[a]) & (a != b))
    best_first = hopeful[np.lexsort((b[hopeful], -scores[hopeful], a[hopeful]))]
    a, b, scores = a[best_first], b[best_first], scores[best_first]
    firsts = np.sort(np.unique(a.astype(np.int64) * hierarchy.size + b, return_index=True)[1])
    chosen = firsts[_places(a[firsts]) < count]
    found: dict[int, list[tuple[str, float]]] = {number: [] for number in classes.tolist()}
    columns = a[chosen].tolist(), b[chosen].tolist(), scores[chosen].round(4).tolist()
    for number, other, score in zip(*columns, strict=True):
        found[number].append((kb.taxonomy.iris[other], score))
    return {number: tuple(others) for number, others in found.items()}


def _places(groups: Items) -> Items:
    """Each entry's place within its run of equal, sorted values."""
    sizes = np.bincount(groups)
    return spans(np.zeros_like(sizes), sizes).astype(np.int32)
