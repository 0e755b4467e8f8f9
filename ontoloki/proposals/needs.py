"""What a definition would have to imply for the parents of its class to follow from it."""

import numpy as np

from ontoloki.kb.relations import Flags, gather
from ontoloki.proposals.arrays import Ints, joined, ranks
from ontoloki.proposals.stock import Stock

_MOST_NEEDS = 62
_NO_SHAPE = -1


class Needs:
    """Each primitive parent, and the genus and differentiae of each defined one, has a bit."""

    def __init__(self, stock: Stock, owners: Ints) -> None:
        self._stock = stock
        rows, parents = gather(stock.is_a, owners)
        child, is_defined = owners[rows], stock.genus[parents] >= 0
        links, places = joined(parents, stock.defining // stock.span)
        _, shapes, fillers = stock.parts(stock.defining[places])
        owner = np.append(child, child[links])
        order = np.argsort(owner, kind="stable")
        self._owner = owner[order]
        self._shape = np.append(np.full(len(child), _NO_SHAPE), shapes)[order]
        self._class = np.append(np.where(is_defined, stock.genus[parents], parents), fillers)[order]
        self._bit = 1 << np.minimum(ranks(self._owner), _MOST_NEEDS)
        is_primitive = np.append(~is_defined, np.zeros(len(links), dtype=bool))[order]
        kinds = {
            "primitive parent": is_primitive,
            "parent's genus": ~is_primitive & (self._shape == _NO_SHAPE),
            "parent's differentia": self._shape != _NO_SHAPE,
        }
        self.masks = {k: self._bits(self._owner[f], f, stock.size) for k, f in kinds.items()}

    def met_by_genus(self, owners: Ints, genera: Ints) -> Ints:
        rows, need = joined(owners, self._owner)
        is_named, stock = self._shape[need] == _NO_SHAPE, self._stock
        held = stock.holds(stock.key(genera[rows], self._shape[need].clip(0), self._class[need]))
        met = np.where(is_named, stock.is_below(genera[rows], self._class[need]), held)
        return self._bits(rows[met], need[met], len(owners))

    def met_by_lead(self, owners: Ints, shapes: Ints, fillers: Ints) -> Ints:
        rows, need = joined(owners, self._owner)
        rows, need = rows[self._shape[need] != _NO_SHAPE], need[self._shape[need] != _NO_SHAPE]
        stock, filler = self._stock, fillers[rows]
        met = stock.is_below(filler, self._class[need]) & stock.implies(
            shapes[rows], self._shape[need]
        )
        met |= stock.holds(stock.key(filler, self._shape[need], self._class[need]))
        return self._bits(rows[met], need[met], len(owners))

    def _bits(self, rows: Ints, needs: Ints | Flags, size: int) -> Ints:
        bits = np.zeros(size, dtype=np.int64)
        np.bitwise_or.at(bits, rows, self._bit[needs])
        return bits
