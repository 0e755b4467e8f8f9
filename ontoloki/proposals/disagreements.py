"""Defined classes whose name says one thing and whose definition another."""

from collections.abc import Iterator

import numpy as np

from ontoloki.expressions.model import Expression, mentioned_iris
from ontoloki.kb.relations import Flags
from ontoloki.prediction.logistic import chance
from ontoloki.proposals.arrays import Ints, at, best_of, joined
from ontoloki.proposals.leads import Leads
from ontoloki.proposals.mentions import LABEL, LOOSE
from ontoloki.proposals.reasons import Reasons
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
from ontoloki.results.records import Caveat

_SURE = 0.7
_NEARLY_ALL = 0.8


def name_disagreements(
    stock: Stock, wording: Wording, leads: Leads, reasons: Reasons
) -> dict[int, Caveat]:
    def caveat(expected: Expression, actual: Expression, form: str) -> Caveat:
        message = form.format(reasons.text(expected), reasons.text(actual))
        return Caveat(kind="name_disagrees", message=message, about=(*mentioned_iris(expected),))

    found = {}
    for owner, genus in _other_genera(stock, wording):
        form = "Its name suggests the genus {}, but it is not below that; its definition has {}."
        found[owner] = caveat(stock.named(genus), stock.named(stock.genus[owner]), form)
    for suggested, written in _other_differentiae(stock, wording, leads):
        form = "Its name suggests {}, but its definition has {}."
        expected, actual = stock.expression(suggested), stock.expression(written)
        found[written // stock.span] = caveat(expected, actual, form)
    return found


def _called_for(stock: Stock, wording: Wording, leads: Leads) -> tuple[Ints, Flags]:
    """The leads that a name clearly calls for and its class lacks; and whether the very wording
    settles the property."""
    mentions = wording.mentions
    is_plain = (mentions.place == LABEL) & (mentions.name != LOOSE) & ~mentions.outranked
    is_settled = leads.framed.is_usual(least=3, share=_NEARLY_ALL)
    is_likely = (chance(leads.has) > _SURE) & (leads.framed.wins + leads.kindred.wins >= 3)
    rows = np.flatnonzero(at(is_plain, leads.mention) & (is_settled | is_likely))
    rows = rows[~stock.holds(leads.key[rows])]
    return rows, is_settled[rows]


def _other_differentiae(stock: Stock, wording: Wording, leads: Leads) -> Iterator[tuple[int, int]]:
    """The key that the name calls for, and the one with another filler or property in its place."""
    mentions, (rows, is_settled) = wording.mentions, _called_for(stock, wording, leads)
    pairs, places = joined(leads.key[rows] // stock.span, stock.defining // stock.span)
    rows, written = rows[pairs], stock.defining[places]
    owner, shape, filler = stock.parts(leads.key[rows])
    _, written_shape, written_filler = stock.parts(written)

    # A filler that the class's own words speak of is a matter of taste. So is one that is named
    # after the one called for, and one with no label may be either.
    spoken = wording.find(owner, written_filler)
    is_exact = (mentions.verbatim & (mentions.name == LABEL))[leads.mention[rows]]
    is_spoken = at(~mentions.nested & (mentions.place == LABEL), spoken)
    is_spoken |= (spoken >= 0) & ~is_exact
    is_alike = wording.overlap(written_filler, filler)[1] == 0
    is_other = ~is_spoken & ~is_alike & (wording.whole[written_filler] > 0)
    has_other_shape = (filler == written_filler) & is_settled[pairs]
    found = np.flatnonzero(((shape == written_shape) & is_other) | has_other_shape)
    found = found[best_of(owner[found], leads.has[rows[found]])]
    return zip(leads.key[rows[found]].tolist(), written[found].tolist(), strict=True)


def _other_genera(stock: Stock, wording: Wording) -> Iterator[tuple[int, int]]:
    """Classes whose name, beside its fillers, is that of a usual genus which they are not below."""
    mentions, (defined, _, filler) = wording.mentions, stock.parts(stock.defining)
    covered = np.zeros(stock.size, dtype=np.int64)
    np.bitwise_or.at(covered, defined, at(mentions.mask, wording.find(defined, filler)))
    rest = (wording.whole & ~covered & ~wording.linking) * ((covered > 0) & (stock.genus >= 0))
    owner, is_below = mentions.owner, mentions.is_ancestor
    is_rest = (rest[owner] > 0) & (mentions.mask & ~wording.linking[owner] == rest[owner])
    # Where the words are an ancestor's name as well, that is who is meant.
    is_meant = is_below | ~np.isin(owner, owner[is_rest & is_below])
    rows = np.flatnonzero(is_rest & is_meant & mentions.verbatim & (mentions.name == LABEL))
    named, is_below = mentions.named[rows], is_below[rows]
    wins, trials = (np.bincount(named, weights, stock.size)[named] for weights in (is_below, None))
    rows = rows[~is_below & (wins >= 2) & (wins >= _NEARLY_ALL * (trials - 1))]
    return zip(owner[rows].tolist(), mentions.named[rows].tolist(), strict=True)
