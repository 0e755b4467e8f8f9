"""Keep some classes of a knowledge base, and lift its instances to them.

A class's *layer* is its height: 0 with no kept class below it. Level k is what remains when the
k lowest layers are gone.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, diags_array

from ontoloki.base.errors import SettingsError
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.notices import Notices
from ontoloki.kb.provenance import Provenance
from ontoloki.kb.relations import pairs_of, reflexive_closure
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.semantic.hierarchy import links_of, longest_routes
from ontoloki.semantic.measure import Items


def layers_of(links: csr_array) -> Items:
    """For each class, the last level at which it is left."""
    return longest_routes(links.T.tocsr())


def class_layers(kb: KnowledgeBase, part_of: bool | None = None) -> Items:
    return layers_of(links_of(kb.taxonomy, part_of))


def at_level(kb: KnowledgeBase, level: int, part_of: bool | None = None) -> KnowledgeBase:
    if not level:
        return kb
    layers = class_layers(kb, part_of)
    if level > (top := layers.max(initial=0)):
        raise SettingsError(f"no class is left at level {level}; the highest level is {top}")
    return keeping(kb, np.flatnonzero(layers >= level), f"peeled off at level {level}")


def keeping(kb: KnowledgeBase, kept: np.ndarray, reason: str) -> KnowledgeBase:
    """Only these classes, which must be sorted. Each has the members that it had."""
    old = kb.taxonomy
    renumbered = {number: new for new, number in enumerate(kept.tolist())}
    is_a = links_among(old.is_a, kept)
    taxonomy = Taxonomy(
        iris=tuple(old.iris[number] for number in renumbered),
        numbers={iri: renumbered[n] for iri, n in old.numbers.items() if n in renumbered},
        is_a=is_a,
        stated=old.stated[kept][:, kept].sorted_indices(),
        part_of=_without(links_among(links_of(old, part_of=True), kept), reflexive_closure(is_a)),
        parents=links_among(old.parents, kept),
    )
    lift = _nearest_kept(old.parents, kept)
    asserted = _lifted(kb.asserted, kept, lift, taxonomy.parents)
    notices = Notices(kb.names)
    notices.count("remapped", len(old) - len(kept), f"classes {reason}, their members lifted")
    lost = np.flatnonzero((np.diff(asserted.indptr) == 0) & (np.diff(kb.asserted.indptr) > 0))
    lost_iris = (kb.nodes[instance] for instance in lost.tolist())
    notices.count("info", len(lost), "instances in none of the remaining classes", lost_iris)
    return replace(
        kb,
        taxonomy=taxonomy,
        asserted=asserted,
        types=_lifted(kb.types, kept, lift, taxonomy.parents),
        denied=(kb.denied @ old.descendants[:, kept]).sorted_indices(),
        set_aside=_lifted(kb.set_aside, kept, lift, taxonomy.parents),
        relations={renumbered[n]: iri for n, iri in kb.relations.items() if n in renumbered},
        definitions={renumbered[n]: rule for n, rule in kb.definitions.items() if n in renumbered},
        inferred={renumbered[n]: count for n, count in kb.inferred.items() if n in renumbered},
        provenance=kb.provenance and _lifted_provenance(kb.provenance, kept, lift),
        subsets={
            name: np.flatnonzero(np.isin(kept, classes)).astype(np.int32)
            for name, classes in kb.subsets.items()
        },
        unsatisfiable=tuple(renumbered[n] for n in kb.unsatisfiable if n in renumbered),
        notices=(*kb.notices, *notices.found),
    )


def links_among(links: csr_array, kept: np.ndarray) -> csr_array:
    """Links between kept classes, and new ones where only removed classes joined two."""
    stated = links[kept][:, kept]
    reached = links[kept] @ _nearest_kept(links, kept)
    return (stated + _without(reached, reached @ _strictly_above(reached))).sorted_indices()


def _nearest_kept(links: csr_array, kept: np.ndarray) -> csr_array:
    """All classes by kept classes: itself, or the first kept class on each way up."""
    removed = np.ones(links.shape[0], bool)
    removed[kept] = False
    return reflexive_closure(diags_array(removed, dtype=bool, format="csr") @ links)[:, kept]


def _lifted(stated: csr_array, kept: np.ndarray, lift: csr_array, parents: csr_array) -> csr_array:
    """Memberships of kept classes stay. Others rise, unless a lower one says as much."""
    risen = stated @ lift
    return (stated[:, kept] + _without(risen, risen @ _strictly_above(parents))).sorted_indices()


def _lifted_provenance(provenance: Provenance, kept: np.ndarray, lift: csr_array) -> Provenance:
    annotations, classes = pairs_of(lift[provenance.classes])
    return replace(
        provenance,
        from_signatures=provenance.from_signatures[kept],
        citations=provenance.citations[:, annotations],
        classes=classes,
        instances=provenance.instances[annotations],
        evidence=provenance.evidence[annotations],
    )


def _strictly_above(links: csr_array) -> csr_array:
    return links @ reflexive_closure(links)


def _without(cells: csr_array, unwanted: csr_array) -> csr_array:
    return csr_array(cells > unwanted).sorted_indices()
