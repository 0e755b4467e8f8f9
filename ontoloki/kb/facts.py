"""Facts as matrices, with all that the axioms about their properties entail."""

from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
from scipy.sparse import csr_array

from ontoloki.base.vocabulary import Literal
from ontoloki.kb.graph import LITERAL, Graph
from ontoloki.kb.literals import meaning_of
from ontoloki.kb.model import Attribute
from ontoloki.kb.nodes import Nodes
from ontoloki.kb.notices import Notices
from ontoloki.kb.properties import Properties
from ontoloki.kb.relations import (
    Numbers,
    Pairs,
    TooLargeError,
    distinct,
    relation,
    tidy,
    transitive_closure,
)

MAX_TRANSITIVE_PAIRS = 20_000_000
"""What transitivity may add to one property. Past this, the property keeps its stated links."""


def build_links(
    graph: Graph,
    facts: Mapping[str, Pairs],
    nodes: Nodes,
    properties: Properties,
    notices: Notices,
) -> dict[str, csr_array]:
    node_of, size = nodes.node_of, len(nodes.iris)
    links: dict[str, csr_array] = {}

    def pass_up(property: str, matrix: csr_array) -> None:
        for upper, inverse in properties.above(property):
            if properties.is_feature(upper):
                turned = matrix.T.tocsr() if inverse else matrix
                links[upper] = tidy(links[upper] + turned) if upper in links else turned

    for property, (subjects, objects) in facts.items():
        if (graph.kinds[objects] != LITERAL).any():
            pass_up(property, relation(node_of[subjects], node_of[objects], (size, size)))

    too_large = []
    for property in sorted(properties.transitive & links.keys()):
        try:
            limit = links[property].nnz + MAX_TRANSITIVE_PAIRS
            pass_up(property, transitive_closure(links[property], limit))
        except TooLargeError:
            too_large.append(property)
    message = (
        "transitive properties kept to their stated links, "
        f"which imply over {MAX_TRANSITIVE_PAIRS:,} more"
    )
    notices.count("bounded", len(too_large), message, too_large)
    return dict(sorted(links.items()))


def build_attributes(
    graph: Graph,
    facts: Mapping[str, Pairs],
    nodes: Nodes,
    properties: Properties,
    notices: Notices,
) -> dict[str, Attribute]:
    gathered: dict[str, list[Pairs]] = {}
    for property, (subjects, objects) in facts.items():
        if (is_literal := graph.kinds[objects] == LITERAL).any():
            for upper, inverse in properties.above(property):
                if not inverse and properties.is_feature(upper):
                    pairs = nodes.node_of[subjects[is_literal]], objects[is_literal]
                    gathered.setdefault(upper, []).append(pairs)

    attributes = {}
    ill_typed: dict[str, list[Literal]] = {}
    for property in sorted(gathered):
        holders, objects = (np.concatenate(side) for side in zip(*gathered[property], strict=True))
        terms = distinct(objects)
        spellings = cast(list[Literal], [graph.terms[term] for term in terms.tolist()])
        literals, magnitudes, columns, unreadable = _values(spellings)
        values = columns[np.searchsorted(terms, objects)]
        attributes[property] = Attribute(
            literals=literals,
            holders=relation(holders, values, (len(nodes.iris), len(literals))),
            magnitudes=magnitudes,
        )
        if unreadable:
            ill_typed[property] = unreadable
    count = len({literal for found in ill_typed.values() for literal in found})
    message = "literals that do not fit their datatype, and so match only the same spelling"
    notices.count("info", count, message, ill_typed)
    return attributes


def _values(
    spellings: Sequence[Literal],
) -> tuple[list[Literal], np.ndarray, Numbers, list[Literal]]:
    """The values, sorted; their magnitudes; the value of each spelling; the ill-typed spellings."""
    meanings = list(map(meaning_of, spellings))
    chosen: dict[object, int] = {}
    for position, meaning in enumerate(meanings):
        rival = chosen.setdefault(meaning.key, position)
        if rival != position and _oddness(spellings[position]) < _oddness(spellings[rival]):
            chosen[meaning.key] = position
    kept = sorted(chosen.values(), key=spellings.__getitem__)
    column_of = np.zeros(len(spellings), dtype=np.int32)
    column_of[kept] = np.arange(len(kept))
    return (
        [spellings[position] for position in kept],
        np.array([meanings[position].magnitude for position in kept]),
        column_of[[chosen[meaning.key] for meaning in meanings]],
        [literal for literal, m in zip(spellings, meanings, strict=True) if m.ill_typed],
    )


def _oddness(literal: Literal) -> tuple[bool, int, Literal]:
    """Of the spellings in the data the plainest is shown, so a rule never names one that is not."""
    return literal.lexical not in ("true", "false"), len(literal.lexical), literal
