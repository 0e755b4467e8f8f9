"""Where restrictions lead, as the reasoner's facts have it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.expressions.model import Expression, Named
from ontoloki.reasoning.concepts import THING, Concepts
from ontoloki.reasoning.facts import Facts, Pairs
from ontoloki.reasoning.roles import Roles
from ontoloki.reasoning.rules import BELOW, BOTH, IMPLIES, KINDS, LABEL, LINK, TAG, X, Y


class Paths(NamedTuple):
    """A graph of concepts, by number."""

    size: int
    starts: list[int]
    """The restrictions that were asked about."""
    links: dict[str, Pairs]
    """By property: restrictions, each with a filler that it implies."""
    unjoined: dict[str, Pairs]
    """The same for each transitive property whose links have yet to be followed to their end,
    with the links of the properties below it."""
    implied: Pairs
    """Steps that lead from a filler to all that it is below. Empty if no links are unjoined."""
    fillers: dict[int, Expression]


def paths_in(facts: Facts, concepts: Concepts, roles: Roles, starts: list[int]) -> Paths:
    log, names, keys = facts.since(1), list(concepts.roles), list(concepts.numbers)
    kinds = log[:, LABEL] & KINDS - 1
    links = log[kinds == LINK]
    role, ends = links[:, LABEL] // KINDS, np.unique(links[:, Y])
    implies = np.pad(roles.tables.implies, ((0, len(names) - len(roles.numbers)), (0, 0)))
    implied = log[:0, [X, Y]]
    if roles.unjoined:
        is_conjunction = np.zeros(len(keys), dtype=bool)
        is_conjunction[log[kinds == BOTH, TAG]] = True
        is_step = (kinds == IMPLIES) | ((kinds == BELOW) & is_conjunction[log[:, Y]])
        to_thing = np.column_stack((ends, np.full_like(ends, THING)))
        implied = np.concatenate((log[is_step][:, [X, Y]], to_thing))

    def pairs(chosen: NDArray[np.bool_]) -> Pairs:
        return links[chosen, X], links[chosen, Y]

    shapes = {concept: shape for shape, concept in concepts.given_concepts.items()}
    used = [number for number in np.unique(role).tolist() if isinstance(names[number], str)]
    return Paths(
        size=len(keys),
        starts=starts,
        links={str(names[number]): pairs(role == number) for number in used},
        unjoined={str(names[number]): pairs(implies[role, number]) for number in roles.unjoined},
        implied=(implied[:, 0], implied[:, 1]),
        fillers={end: shapes.get(end) or Named(str(keys[end])) for end in ends.tolist()},
    )
