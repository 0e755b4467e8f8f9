"""Number the individuals, so that neither `owl:sameAs` nor the parse can tell in the result."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.names import LABELS, NAMES
from ontoloki.base.vocabulary import OWL, TYPE, Literal
from ontoloki.kb.assertions import WITNESS
from ontoloki.kb.graph import BLANK, IRI, LITERAL, Graph
from ontoloki.kb.literals import meaning_of
from ontoloki.kb.relations import Flags, Numbers, Pairs, components, distinct, relation

_MAX_ROUNDS = 32

Hashes = NDArray[np.uint64]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Nodes:
    iris: list[str]
    """The instances in order, then the other nodes in order."""
    instance_count: int
    node_of: Numbers
    """By term: its node, or -1."""
    renamed: dict[str, str]
    """The node of each blank node, and of each IRI that `owl:sameAs` merged into another."""

    def linked(self, links: Iterable[csr_array]) -> Iterator[str]:
        """The nodes that a rule could name: values, and whatever several values belong to."""
        has_link = np.zeros(len(self.iris), dtype=bool)
        for matrix in links:
            has_link |= np.diff(matrix.indptr) > 1
            has_link[matrix.indices] = True
        return compress(self.iris, has_link.tolist())


def number_nodes(graph: Graph, typed: Flags, described: Mapping[str, Pairs]) -> Nodes:
    """`described` holds the facts and memberships, by which a blank node is known."""
    in_use = typed.copy()
    for property, (subjects, objects) in described.items():
        in_use[subjects] = True
        in_use[objects] |= property != TYPE
    in_use &= graph.kinds != LITERAL

    leader = _leaders(graph)
    followers = np.flatnonzero(leader != np.arange(len(graph)))
    is_instance = graph.flags(leader[typed])
    is_node = graph.flags(leader[in_use])
    followers = followers[is_node[leader[followers]]]

    blanks = np.flatnonzero(is_node & (graph.kinds == BLANK))
    name_of = graph.terms
    if len(blanks):
        parsed = graph.texts(blanks)
        is_instance[blanks] &= [not name.startswith(WITNESS) for name in parsed]
        lasting = _blank_names(graph, blanks, leader, described, is_instance)
        name_of = list(name_of)
        for blank, name in zip(blanks.tolist(), lasting, strict=True):
            name_of[blank] = name

    instances = sorted(np.flatnonzero(is_instance).tolist(), key=name_of.__getitem__)
    others = sorted(np.flatnonzero(is_node & ~is_instance).tolist(), key=name_of.__getitem__)
    ordered = instances + others
    iris = cast(list[str], [name_of[term] for term in ordered])
    node_of = graph.positions(np.array(ordered, dtype=np.int32))[leader]
    renamed = np.append(followers, blanks)
    new_names = (iris[node] for node in node_of[renamed].tolist())
    return Nodes(
        iris=iris,
        instance_count=len(instances),
        node_of=node_of,
        renamed=dict(sorted(zip(graph.texts(renamed), new_names, strict=True))),
    )


def _leaders(graph: Graph) -> Numbers:
    """By term: the first IRI among those that are the same individual."""
    left, right = graph.pairs(OWL + "sameAs")
    linked = graph.flags(left, right)
    terms = np.concatenate([graph.in_order(linked & (graph.kinds == k)) for k in (IRI, BLANK)])
    position = graph.positions(terms)
    same = relation(position[left], position[right], (len(terms), len(terms)))
    leader = np.arange(len(graph), dtype=np.int32)
    leader[terms] = terms[components(same)]
    return leader


def _blank_names(
    graph: Graph,
    blanks: NDArray[np.intp],
    leader: Numbers,
    described: Mapping[str, Pairs],
    is_instance: Flags,
) -> list[str]:
    """Name each blank node by a hash of its surroundings, looking only as far as tells it apart.

    Nodes that are still alike at the end have the same features, so their order does not matter.
    """
    is_blank = graph.flags(blanks)
    labelled = {name: graph.pairs(name) for name in (*LABELS, *NAMES)}
    owners, neighbours, salts = [], [], []
    for property, pairs in (labelled | dict(described)).items():
        subjects, objects = leader[pairs[0]], leader[pairs[1]]
        for direction, (near, far) in enumerate(((subjects, objects), (objects, subjects))):
            kept = is_blank[near]
            edges = distinct(near[kept].astype(np.int64) * len(graph) + far[kept])
            owners.append(edges // len(graph))
            neighbours.append(edges % len(graph))
            salts.append(np.full(len(edges), _hash((property, direction)), dtype=np.uint64))
    owner, neighbour, salt = map(np.concatenate, (owners, neighbours, salts))

    colours = is_instance.astype(np.uint64)
    named = distinct(neighbour[~is_blank[neighbour]])
    colours[named] = np.array([_hash(graph.terms[t]) for t in named.tolist()], dtype=np.uint64)
    alike, kinds = blanks, 0
    for _ in range(_MAX_ROUNDS):
        sums = colours.copy()
        np.add.at(sums, owner, _mixed(colours[neighbour] ^ salt))
        refined = _mixed(sums[alike])
        _, group, sizes = np.unique(refined, return_inverse=True, return_counts=True)
        if len(sizes) == kinds:
            break
        colours[alike] = refined
        alike, kinds = alike[sizes[group] > 1], int((sizes > 1).sum())

    seen: Counter[int] = Counter()
    names = []
    for colour in colours[blanks].tolist():
        seen[colour] += 1
        names.append(f"_:b{colour:016x}" + (f"-{seen[colour]}" if seen[colour] > 1 else ""))
    return names


def _hash(value: object) -> int:
    if isinstance(value, Literal):
        # Serialisers respell numbers and dates.
        key, magnitude, _ = meaning_of(value)
        value = key if math.isnan(magnitude) else magnitude
    return int.from_bytes(hashlib.blake2b(ascii(value).encode(), digest_size=8).digest())


def _mixed(values: Hashes) -> Hashes:
    """Scramble the bits, so that a sum of hashes stands for the set of them."""
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        values = (values ^ (values >> np.uint64(31))) * np.uint64(multiplier)
    return values ^ (values >> np.uint64(31))
