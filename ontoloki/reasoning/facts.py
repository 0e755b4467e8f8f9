"""The log of facts: its memory, and the questions that it answers."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ontoloki.base.errors import InputError
from ontoloki.numeric.uncompiled import unless_small
from ontoloki.reasoning import rules
from ontoloki.reasoning.roles import RoleTables
from ontoloki.reasoning.rules import DONE, IS_FULL, LABEL, SEEDED, SIZE, Table, X, Y

Numbers = NDArray[np.int32]
Pairs = tuple[Numbers, Numbers]

MAX_FACTS = 2**26
"""That many take 2 GB."""
_FACTS_A_SEED = 8
_FEW_STEPS = 50_000


class TooManyFactsError(InputError):
    def __init__(self) -> None:
        super().__init__(f"too large to reason over: more than {MAX_FACTS:,} conclusions follow")


def fact_rows(label: ArrayLike, x: ArrayLike, y: ArrayLike) -> Table:
    """Facts without a tag, from columns or single numbers."""
    rows = np.zeros((*np.broadcast(label, x, y).shape, 4), dtype=np.int32)
    rows[..., LABEL], rows[..., X], rows[..., Y] = label, x, y
    return rows


class Facts:
    """Always closed under the rules, unless `add` has raised."""

    def __init__(self, roles: RoleTables) -> None:
        self._roles, self._steps = roles, 0
        self._log = np.zeros((1, rules.COLUMNS), dtype=np.int32)
        self._slots = np.zeros(2, dtype=np.int32)
        self.heads = np.zeros((0, rules.HEADS), dtype=np.int32)
        self._tally = np.zeros(6, dtype=np.int64)
        self._tally[[SIZE, DONE]] = 1

    def __len__(self) -> int:
        return int(self._tally[SIZE])

    @property
    def steps(self) -> int:
        """How many conclusions were ever drawn, new or not."""
        return int(self._tally[rules.STEPS])

    def allow_concepts(self, count: int) -> None:
        if (lacking := count - len(self.heads)) > 0:
            self.heads = np.pad(self.heads, ((0, lacking + count // 4), (0, 0)))

    def add(self, seeds: Table) -> None:
        tally = self._tally
        tally[SEEDED] = tally[IS_FULL] = 0
        while True:
            self._run("saturate", len(seeds), self.heads, tally, seeds, self._roles)
            if not tally[IS_FULL]:
                return
            self._enlarge(_FACTS_A_SEED * len(seeds))
            tally[IS_FULL] = 0

    def forget(self, size: int) -> None:
        if size < len(self):
            self._run("forget", len(self) - size, self.heads, self._tally, size)

    def since(self, size: int) -> Table:
        return self._log[size : len(self)]

    def find(self, label: int, x: ArrayLike, y: ArrayLike) -> Table:
        """The place of each of these facts in the log, or 0."""
        wanted = fact_rows(label, x, y)
        found = np.zeros(wanted.shape[:-1], dtype=np.int32)
        self._run("look_up", found.size, wanted.reshape(-1, 4), found.reshape(-1))
        return found

    def above(self, concept: int) -> list[int]:
        found, cell, fact = [], self._log.item, self.heads.item(concept, rules.BELOW)
        while fact:
            found.append(cell(fact, Y))
            fact = cell(fact, rules.NEXT_BY_X)
        return found

    def _run(self, name: str, steps: int, *arguments: object) -> None:
        """Compiling takes seconds, in which Python would do a small ontology many times over."""
        before = len(self)
        self._steps += steps
        function, is_small = getattr(rules, name), max(self._steps, len(self._log)) <= _FEW_STEPS
        if (chosen := unless_small(function, is_small=is_small)) is function:
            function(self._log, self._slots, *arguments)
        else:
            chosen(*map(_viewed, (self._log, self._slots, *arguments)))
            self._steps += abs(len(self) - before)

    def _enlarge(self, expected: int) -> None:
        if (size := len(self)) >= MAX_FACTS:
            raise TooManyFactsError
        room = min(1 << max(2 * size - 1, expected, 1000).bit_length(), MAX_FACTS)
        log = np.zeros((room, rules.COLUMNS), dtype=np.int32)
        log[:size] = self._log[:size]
        self._log, self._slots = log, np.zeros(2 * room, dtype=np.int32)
        self._run("look_up", size, log[1:size], np.arange(1, size, dtype=np.int32))


def _viewed(argument: object) -> object:
    """A memory view gives its cells as Python's own numbers, several times faster than an array."""
    if isinstance(argument, RoleTables):
        return tuple(map(_viewed, argument))
    return argument.data if isinstance(argument, np.ndarray) else argument
