"""The ancestors of each class that could be its genus."""

from dataclasses import dataclass

import numpy as np

from ontoloki.kb.relations import distinct, gather, pairs_of
from ontoloki.prediction.logistic import Floats
from ontoloki.proposals.arrays import Ints, at, best_of, find, numbered, rows_of, tally
from ontoloki.proposals.judge import Judge, Signs
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording

_MOST_GENERA = 4
_LEAST_LOG_ODDS = -4.5
_LEAST_USUAL = 0.03
_LEAST_KIN = 5
_NEARLY_ALL = 0.9


@dataclass(frozen=True, kw_only=True, eq=False)
class Genera:
    """By class, the likeliest first."""

    owner: Ints
    genus: Ints
    mask: Ints
    log_odds: Floats


def likely_genera(stock: Stock, wording: Wording, owners: Ints, judge: Judge) -> Genera:
    keys, signs = _ancestors(stock, wording, owners)
    owner, genus = np.divmod(keys, stock.size)
    mentions, mention = wording.mentions, wording.find(owner, genus)
    mask = genus_masks(wording, owner, genus)
    rows, parents = gather(stock.is_a, owner)
    is_apart = ~stock.is_defined[parents] & ~stock.is_below(genus[rows], parents)
    signs |= {
        "only parent": signs["parent"] & (np.diff(stock.is_a.indptr)[owner] == 1),
        "defined parent": signs["parent"] & stock.is_defined[genus],
        "primitive parent apart": np.bincount(rows[is_apart], minlength=len(owner)) > 0,
        "of another ontology": stock.sources[genus] != stock.sources[owner],
        "in label": at(mentions.mask, mention) > 0,
        "in synonym": at(mentions.in_synonym, mention),
        "in text": at(mentions.in_text, mention),
        "opens text": at(mentions.opens_text, mention),
        "in ancestor's name": at(mentions.in_ancestor, mention),
        "words covered": wording.share(owner, mask),
        "words lacking": np.minimum(wording.overlap(owner, genus)[1], 3),
        "share in text": wording.share_in_text(owner, genus),
    }
    is_case, is_right = stock.is_defined[owner], genus == stock.genus[owner]
    odds = judge.log_odds("is the genus", owner, keys, signs, is_case, is_right)
    best = np.flatnonzero(odds > _LEAST_LOG_ODDS)
    best = best[best_of(owner[best], odds[best], _MOST_GENERA)]
    return rows_of(Genera(owner=owner, genus=genus, mask=mask, log_odds=odds), best)


def genus_masks(wording: Wording, owners: Ints, genera: Ints) -> Ints:
    spoken = at(wording.mentions.mask, wording.find(owners, genera))
    return np.where(spoken > 0, spoken, wording.echo(owners, genera))


def common_genus(stock: Stock, owners: Ints, groups: Ints) -> Ints:
    """For each class, its lowest ancestor that nearly all of its group are below, or -1."""
    rows, above = gather(stock.ancestors, owners)
    rows, above = rows[above != owners[rows]], above[above != owners[rows]]
    pairs = numbered(groups[rows] * stock.size + above)
    below, size = np.bincount(pairs)[pairs], np.bincount(groups)[groups[rows]]
    common = np.flatnonzero((size >= _LEAST_KIN) & (below >= _NEARLY_ALL * size))
    common = common[best_of(rows[common], -stock.descendant_counts[above[common]])]
    genera = np.full(len(owners), -1)
    genera[rows[common]] = above[common]
    return genera


def _ancestors(stock: Stock, wording: Wording, owners: Ints) -> tuple[Ints, Signs]:
    """Those that are a parent, a parent's genus, mentioned, or the genus of other classes."""
    size, (child, parent) = stock.size, pairs_of(stock.is_a)
    rows, above = gather(stock.ancestors, owners)
    keys = owners[rows] * size + above
    if (stock.genus == stock.thing).any():
        keys = np.sort(np.append(keys, owners * size + stock.thing))
    owner, genus = np.divmod(keys, size)
    starts, handed = child.astype(np.int64) * size, stock.genus[parent]
    usual = tally(genus, stock.is_defined[owner], genus == stock.genus[owner])
    signs: Signs = {
        "parent": find(starts + parent, keys) >= 0,
        "parent's genus": find(distinct((starts + handed)[handed >= 0]), keys) >= 0,
        "usual genus": usual.weight,
        "ever a genus": usual.wins > 0,
    }
    kept = signs["parent"] | signs["parent's genus"] | (usual.share > _LEAST_USUAL)
    kept = (kept | (wording.find(owner, genus) >= 0)) & (owner != genus)
    return keys[kept], {name: sign[kept] for name, sign in signs.items()}
