"""Real data sets, and the mistakes that the benchmarks of suspects plant in them."""

from functools import cache
from typing import NamedTuple

import numpy as np

import ontoloki
from benchmarks.common import data_folder
from ontoloki.base.settings import Settings
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import pairs_of, relation
from ontoloki.kb.scope import classes_in_scope
from ontoloki.kb.taxonomy import row_of
from ontoloki.synthetic.scramble import with_memberships


class DataSet(NamedTuple):
    files: tuple[str, ...]
    root: str | None = None
    depth: int = 2


HUMAN = "go-human/go.obo.gz", "go-human/goa_human.gaf.gz", "go-human/domains.tsv.gz"
YEAST = (
    "go-yeast/go-basic.obo.gz",
    "go-yeast/goa_yeast.gaf.gz",
    "go-yeast/protein_properties.tsv.gz",
)
HEPATITIS = "concept-learning/hepatitis/kb.owl.gz", "concept-learning/hepatitis/labels.ttl"
DBPEDIA = "graphs/dbpedia50/instances.nt.gz", "graphs/dbpedia50/hierarchy.nt.gz"
DATA_SETS = {
    "phosphatases": DataSet(("phosphatases.ttl",)),
    "family": DataSet(("concept-learning/family/kb.owl.gz",)),
    "kinases": DataSet(HUMAN, "GO:0016301"),
    "peptidases": DataSet(HUMAN, "GO:0008233"),
    "yeast-transporters": DataSet(YEAST, "GO:0005215"),
    "hepatitis": DataSet(HEPATITIS, "Example"),
    # A second hop takes the rules several times as long here, for the same scores.
    "dbpedia50": DataSet(DBPEDIA, depth=1),
    "codex": DataSet(("graphs/codex/codex-m.nt.gz",), depth=1),
}
MISTAKES = ("retyped", "sibling", "added", "removed")
SHARE = 0.05


@cache
def loaded(files: tuple[str, ...]) -> KnowledgeBase:
    return ontoloki.load(*(data_folder() / name for name in files))


def clean_set(name: str) -> tuple[KnowledgeBase, np.ndarray, tuple[str, ...]]:
    """The knowledge base, the classes to plant in, and the IRIs of those to evaluate."""
    files, root, _ = DATA_SETS[name]
    clean = loaded(files)
    scope, sizes = classes_in_scope(clean, Settings(root=root)), np.diff(clean.members.indptr)
    # The branch's top is tested against instances in which nothing was planted.
    below = scope[sizes[scope] < sizes[scope].max()]
    return clean, scope, tuple(clean.taxonomy.iris[number] for number in below)


def plant(kb: KnowledgeBase, scope: np.ndarray, mistake: str, seed: int) -> KnowledgeBase:
    """Give one instance in twenty a mistake, among the classes large enough to be scored."""
    rng, taxonomy = np.random.default_rng(seed), kb.taxonomy
    instances, classes = pairs_of(kb.asserted)
    in_scope, kept, added = np.isin(classes, scope), np.ones(len(classes), dtype=bool), []
    sizes, memberships = np.diff(kb.members.indptr), kb.members.T.tocsr()
    large = scope[(sizes[scope] >= 5) & (sizes[scope] < sizes[scope].max())]
    eligible = np.unique(instances[in_scope])
    for instance in rng.permutation(eligible):
        own = np.intersect1d(large, row_of(memberships, instance))
        others, stated = np.setdiff1d(large, own), in_scope & (instances == instance)
        if mistake in ("sibling", "removed") and len(own):
            left = rng.choice(own)
            stated &= np.isin(classes, row_of(taxonomy.descendants, left))
            parents = np.intersect1d(row_of(taxonomy.parents, left), scope)
            siblings = [c for c in others if np.isin(row_of(taxonomy.parents, c), parents).any()]
            others = siblings if mistake == "sibling" else parents
        if len(own) and len(others):
            kept &= ~stated | (mistake == "added")
            added.append((instance, rng.choice(others)))
        if len(added) >= SHARE * len(eligible):
            break
    pairs = np.concatenate([np.column_stack([instances, classes])[kept], added])
    return with_memberships(kb, relation(*pairs.T, kb.asserted.shape))


def swap_types(kb: KnowledgeBase, share: float, seed: int) -> KnowledgeBase:
    """Give some instances all the types of another, which shares none with them."""
    rng, donors = np.random.default_rng(seed), np.arange(kb.instance_count)
    for instance in rng.permutation(kb.instance_count)[: int(share * kb.instance_count)]:
        own = row_of(kb.asserted, instance)
        while np.isin(row_of(kb.asserted, donors[instance]), own).any():
            donors[instance] = rng.integers(kb.instance_count)
    return with_memberships(kb, kb.asserted[donors])
