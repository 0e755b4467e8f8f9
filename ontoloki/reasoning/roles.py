"""The axioms about properties, as tables in which compiled code can look things up."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.reasoning.axioms import RoleAxiom

ANY = 0
"""The role above all others. Whatever has any link to the empty class is empty."""

Role = str | tuple[str, ...]
"""A property, or a path of them that a longer chain starts with."""


class RoleTables(NamedTuple):
    """A link's *origin* is its role if it was stated, else the number of roles plus its chain."""

    implies: NDArray[np.bool_]
    """Roles by roles. A role beyond this table implies only itself and `ANY`."""
    starts: NDArray[np.int32]
    """For each origin, and within it for each role of a next link: where its `chains` start."""
    chains: NDArray[np.int32]
    results: NDArray[np.int32]
    """The role that each chain implies."""
    continues: NDArray[np.bool_]
    """For each role, whether it can be the second link of a chain."""


class Roles:
    def __init__(self, axioms: Iterable[RoleAxiom]) -> None:
        self.numbers: dict[Role, int] = {(): ANY}
        by_length: list[set[tuple[int, ...]]] = [set(), set(), set()]
        for path, implied in axioms:
            steps = [self._number(step) for step in path[:1]]
            for length in range(2, len(path)):
                start = self._number(path[:length])
                by_length[2].add((*steps, self._number(path[length - 1]), start))
                steps = [start]
            steps += map(self._number, path[1:][-1:])
            by_length[len(steps)].add((*steps, self._number(implied)))
        reflexive, below, chains = map(sorted, by_length)
        implies, self.reflexive = _hierarchy(len(self.numbers), reflexive, below, chains)
        joined = [chain for chain in chains if len(set(chain)) > 1]
        is_step = implies[:, [step for chain in joined for step in chain[:2]]].sum(axis=1) > 0
        transitive = [chain[0] for chain in chains if len(set(chain)) == 1]
        self.unjoined = [role for role in transitive if not is_step[role]]
        """The transitive roles that no other chain goes through. Their links are never joined,
        which takes cubic time: whatever leads to a thing with such a restriction has it too."""
        joined += [(role,) * 3 for role in transitive if is_step[role]]
        self.tables = _tables(implies, np.array(sorted(joined), dtype=np.int32).reshape(-1, 3))

    def unjoined_below(self, role: int) -> list[int]:
        implies = self.tables.implies
        return [each for each in self.unjoined if role < len(implies) and implies[each, role]]

    def _number(self, role: Role) -> int:
        return self.numbers.setdefault(role, len(self.numbers))


def _hierarchy(
    count: int,
    reflexive: Sequence[tuple[int, ...]],
    below: Sequence[tuple[int, ...]],
    chains: Sequence[tuple[int, ...]],
) -> tuple[NDArray[np.bool_], set[int]]:
    """What each role implies, and the reflexive roles. A chain may skip a reflexive step."""
    implies = np.eye(count, dtype=bool)
    implies[:, ANY] = True

    def add(lower: int, upper: int) -> None:
        if not implies[lower, upper]:
            implies[implies[:, lower]] |= implies[upper]

    for lower, upper in below:
        add(lower, upper)
    loops: set[int] = set()
    fresh = {role for (role,) in reflexive}
    while fresh:
        loops |= fresh
        for first, second, result in chains:
            for skipped, kept in ((first, second), (second, first)):
                if skipped in loops:
                    add(kept, result)
        fresh = set(np.flatnonzero(implies[sorted(loops)].any(axis=0)).tolist()) - loops
    return implies, loops


def _tables(implies: NDArray[np.bool_], chains: NDArray[np.int32]) -> RoleTables:
    """List the chains to try, but not those whose outcome is found by bracketing to the right.

    If `a` then `b` gave a link, joining `c` to it adds nothing where `b` then `c` gives a link
    that `a` leads on to the same end. So a transitive property costs its pairs, not its triples.
    """
    count, (firsts, seconds, results) = len(implies), chains.T
    begins, ends = implies[:, firsts], implies[:, seconds]
    origins, nexts, found = ([np.empty(0, dtype=np.intp)] for _ in range(3))

    def allow(origin: int, candidates: NDArray[np.intp], wanted: NDArray[np.bool_]) -> None:
        role, position = wanted.nonzero()
        origins.append(np.full(len(role), origin))
        nexts.append(role)
        found.append(candidates[position])

    for role in np.flatnonzero(begins.any(axis=1)).tolist():
        allow(role, np.flatnonzero(begins[role]), ends[:, begins[role]])
    for number, chain in enumerate(chains.tolist()):
        outer, inner, candidates = (np.flatnonzero(begins[role]) for role in chain)
        same_end = ends[results[inner]][:, outer] @ implies[results[outer]][:, results[candidates]]
        allow(count + number, candidates, ends[:, candidates] & ~(ends[:, inner] @ same_end))
    cells = np.concatenate(origins) * count + np.concatenate(nexts)
    sizes = np.bincount(cells, minlength=(count + len(chains)) * count if len(chains) else 0)
    return RoleTables(
        implies=implies,
        starts=np.append(0, sizes.cumsum()).astype(np.int32),
        chains=np.concatenate(found).astype(np.int32),
        results=results.copy(),
        continues=ends.sum(axis=1) > 0,
    )
