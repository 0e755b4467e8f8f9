"""Defined classes whose name says one thing and whose definition another."""

from collections.abc import Iterator

import numpy as np

from ontoloki.expressions.model import mentioned_iris
from ontoloki.prediction.logistic import chance
from ontoloki.proposals.arrays import at, best_of, joined
from ontoloki.proposals.leads import Leads
from ontoloki.proposals.mentions import LABEL, LOOSE, Wording
from ontoloki.proposals.reasons import Reasons
from ontoloki.proposals.stock import Stock
from ontoloki.results.records import Caveat

_SURE = 0.7
_LEAST_LIKE_CASES = 3
_SAME_NAMING = 0.8


def name_disagreements(
    stock: Stock, wording: Wording, leads: Leads, reasons: Reasons
) -> dict[int, Caveat]:
    return dict(
        [
            *_other_genus(stock, wording, reasons),
            *_other_differentia(stock, wording, leads, reasons),
        ]
    )


def _other_differentia(
    stock: Stock, wording: Wording, leads: Leads, reasons: Reasons
) -> Iterator[tuple[int, Caveat]]:
    """The name calls for a restriction, and the definition has another filler or property."""
    mentions = wording.mentions
    is_plain = (mentions.place == LABEL) & (mentions.name != LOOSE) & ~mentions.outranked
    like = np.maximum(leads.framed.wins, leads.kindred.wins)
    rows = np.flatnonzero(
        at(is_plain, leads.mention) & (chance(leads.has) > _SURE) & (like >= _LEAST_LIKE_CASES)
    )
    rows = rows[~stock.holds(leads.key[rows])]
    pairs, places = joined(leads.key[rows] // stock.span, stock.defining // stock.span)
    rows, written = rows[pairs], stock.defining[places]
    owner, shape, filler = stock.parts(leads.key[rows])
    _, written_shape, written_filler = stock.parts(written)

    # A filler that the class's own words speak of, or that is a kind or part of the one named, is
    # a matter of taste.
    spoken = wording.find(owner, written_filler)
    is_spoken = at(~mentions.nested & (mentions.place == LABEL), spoken)
    is_spoken |= (spoken >= 0) & ~at(
        mentions.verbatim & (mentions.name == LABEL), leads.mention[rows]
    )
    is_narrower = wording.overlap(written_filler, filler)[1] == 0
    has_other_filler = (shape == written_shape) & ~is_spoken & ~is_narrower
    is_settled = leads.framed.share[rows] > _SAME_NAMING
    has_other_shape = (filler == written_filler) & is_settled
    found = np.flatnonzero(has_other_filler | has_other_shape)
    for pair in found[best_of(owner[found], leads.has[rows[found]])].tolist():
        expected, actual = (
            stock.expression(int(k)) for k in (leads.key[rows[pair]], written[pair])
        )
        suggested, defined = map(reasons.text, (expected, actual))
        message = f"Its name suggests {suggested}, but its definition has {defined}."
        yield (
            int(owner[pair]),
            Caveat(kind="name_disagrees", message=message, about=tuple(mentioned_iris(expected))),
        )


def _other_genus(stock: Stock, wording: Wording, reasons: Reasons) -> Iterator[tuple[int, Caveat]]:
    """Beside its fillers, the name is that of a usual genus which the class is not below."""
    mentions = wording.mentions
    owner, _, filler = stock.parts(stock.defining)
    covered = np.zeros(stock.size, dtype=np.int64)
    np.bitwise_or.at(covered, owner, at(mentions.mask, wording.find(owner, filler)))
    rest = (wording.whole & ~covered & ~wording.linking)[mentions.owner]
    is_rest = (rest > 0) & (mentions.mask & ~wording.linking[mentions.owner] == rest)
    is_rest &= (covered > 0)[mentions.owner] & (stock.genus >= 0)[mentions.owner]
    rows = np.flatnonzero(is_rest & mentions.verbatim & (mentions.name == LABEL))
    # Where the words are an ancestor's name as well, that is who is meant.
    rows = rows[
        mentions.is_ancestor[rows]
        | ~np.isin(mentions.owner[rows], mentions.owner[is_rest & mentions.is_ancestor])
    ]
    named, is_below = mentions.named[rows], mentions.is_ancestor[rows]
    wins, trials = (np.bincount(named, w, stock.size)[named] for w in (is_below, None))
    rows = rows[~is_below & (wins >= 2) & (wins >= _SAME_NAMING * (trials - 1))]
    for row in rows.tolist():
        owner_number = int(mentions.owner[row])
        expected, actual = map(
            stock.named, (int(mentions.named[row]), int(stock.genus[owner_number]))
        )
        message = (
            f"Its name suggests the genus {reasons.text(expected)}, but it is not below that; "
            f"its definition has {reasons.text(actual)}."
        )
        yield owner_number, Caveat(kind="name_disagrees", message=message, about=(expected.iri,))
