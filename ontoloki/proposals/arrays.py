"""Grouping and counting over tables that are held as one array to a column."""

from dataclasses import fields, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Flags, spans
from ontoloki.prediction.logistic import Floats

Ints = NDArray[np.integer]
_Table = TypeVar("_Table")


class Tally(NamedTuple):
    """How many other cases are like each one, and in how many of those the thing was so."""

    wins: NDArray
    trials: NDArray

    def of(self, places: Ints) -> "Tally":
        """Some rows, and no cases for -1."""
        return Tally(at(self.wins, places), at(self.trials, places))

    def is_usual(self, *, least: int, share: float) -> Flags:
        return (self.wins >= least) & (self.wins >= share * self.trials)

    @property
    def weight(self) -> Floats:
        """Log odds, from 0 for no cases. One win tells more than one loss, since wins are rare."""
        wins = self.wins.astype(np.float32)
        return np.log((1 + 10 * wins) / (1 + np.maximum(self.trials - wins, 0, dtype=np.float32)))

    @property
    def share(self) -> Floats:
        return (self.wins / (self.trials + 1)).astype(np.float32)


def tally(groups: Ints, is_trial: Flags, is_win: Flags) -> Tally:
    """For each row, over the other rows of its group."""
    is_win = is_win & is_trial
    size = groups.max(initial=0) + 1
    wins, trials = (np.bincount(groups[f], minlength=size)[groups] - f for f in (is_win, is_trial))
    return Tally(wins, trials)


def numbered(keys: NDArray) -> Ints:
    """Equal keys get one number, from 0 up."""
    order = np.argsort(keys)
    numbers = np.empty(len(keys), dtype=np.int64)
    numbers[order] = np.cumsum(are_first(keys[order])) - 1
    return numbers


def are_first(ordered: NDArray) -> Flags:
    return np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]


def best_of(groups: Ints, merit: NDArray, most: int = 1) -> Ints:
    """The best rows of each group, by group and then by merit. The earlier row wins a tie."""
    order = np.lexsort((-merit, groups))
    return order[ranks(groups[order]) < most]


def ranks(ordered: NDArray) -> Ints:
    """The position of each row within its group."""
    rows = np.arange(len(ordered))
    return rows - np.maximum.accumulate(np.where(are_first(ordered), rows, 0))


def find(ordered: NDArray, keys: NDArray) -> Ints:
    """Where each key is, or -1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    places = np.minimum(ordered.searchsorted(keys), len(ordered) - 1)
    return np.where(ordered[places] == keys, places, -1)


def joined(keys: NDArray, ordered: NDArray) -> tuple[Ints, Ints]:
    """Every pair of a key and an equal one of `ordered`, as their two positions."""
    starts = ordered.searchsorted(keys)
    lengths = ordered.searchsorted(keys, side="right") - starts
    return np.repeat(np.arange(len(keys)), lengths), spans(starts, lengths)


def at(values: NDArray, places: Ints) -> NDArray:
    """The values at these places, and zero for -1."""
    return np.append(values, np.zeros(1, dtype=values.dtype))[places]


def rows_of(table: _Table, rows: Ints | Flags) -> _Table:
    """Some rows of a dataclass whose fields are columns."""
    given: Any = table
    places: NDArray = np.flatnonzero(rows) if rows.dtype == bool else rows
    columns = {field.name: getattr(given, field.name) for field in fields(given)}
    return replace(
        given,
        **{name: c.of(places) if type(c) is Tally else c[places] for name, c in columns.items()},
    )
