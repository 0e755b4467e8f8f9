"""Whole definitions: each likely genus of a class with each choice of its likeliest leads."""

from dataclasses import dataclass

import numpy as np

from ontoloki.kb.relations import distinct, gather, pairs_of
from ontoloki.prediction.logistic import chance
from ontoloki.proposals.arrays import (
    Flags,
    Floats,
    Ints,
    Tally,
    at,
    best_of,
    find,
    joined,
    numbered,
    ranks,
    rows_of,
    tally,
)
from ontoloki.proposals.judge import Judge, Signs
from ontoloki.proposals.leads import Leads
from ontoloki.proposals.mentions import Wording
from ontoloki.proposals.stock import Stock
from ontoloki.text.phrases import mixed

MOST_LEADS = 4
_MOST_GENERA = 4
_LEAST_LEAD = -3.5
_LEAST_GENUS = -4.5
_MOST_NEEDS = 62
_NO_SHAPE = -1


@dataclass(frozen=True, kw_only=True, eq=False)
class Drafts:
    """The best definition for each class that has any lead, defined already or not."""

    owner: Ints
    genus: Ints
    leads: Ints
    """Rows of `MOST_LEADS` places among the leads, with -1 for those left out."""
    chance: Floats
    """That it is exactly what the editors would write, if they defined the class."""
    rest: Ints
    """The mask of the words that neither the genus nor a differentia accounts for."""
    template: Tally
    """The definitions whose class is named in the same way, and those made in the same way."""
    is_right: Flags


@dataclass(frozen=True, kw_only=True, eq=False)
class _Genera:
    owner: Ints
    genus: Ints
    mask: Ints
    log_odds: Floats


def draft_definitions(stock: Stock, wording: Wording, leads: Leads, judge: Judge) -> Drafts:
    top = np.flatnonzero(leads.defines > _LEAST_LEAD)
    top = top[best_of(leads.key[top] // stock.span, leads.defines[top], MOST_LEADS)]
    lead_owner, lead_shape, lead_filler = stock.parts(leads.key[top])
    owners = distinct(lead_owner)
    genera = _genera(stock, wording, owners, judge)

    slots = np.full((len(owners), MOST_LEADS), -1)
    slots[owners.searchsorted(lead_owner), ranks(lead_owner)] = np.arange(len(top))
    choices = (np.arange(1, 2**MOST_LEADS)[:, None] >> np.arange(MOST_LEADS) & 1).astype(bool)
    odds = np.append(leads.defines[top], -100)
    merit = odds[slots] @ choices.T
    which, choice = np.nonzero(merit > merit.max(axis=1, initial=-100, keepdims=True) - 5)
    rows, genus_row = joined(owners[which], genera.owner)
    which, choice = which[rows], choice[rows]
    chosen, owner, genus = (
        np.where(choices[choice], slots[which], -1),
        owners[which],
        genera.genus[genus_row],
    )

    pairs, lead = joined(genera.owner, lead_owner)
    restriction = leads.key[top] % stock.span
    genus_holds = np.zeros((len(genera.owner), MOST_LEADS), dtype=bool)
    genus_holds[pairs, ranks(lead_owner)[lead]] = stock.holds(
        genera.genus[pairs] * stock.span + restriction[lead]
    )
    is_chosen = chosen >= 0
    count = is_chosen.sum(axis=1)
    idle = (genus_holds[genus_row] & is_chosen).sum(axis=1)

    def union(values: Ints) -> Ints:
        return np.bitwise_or.reduce(at(values, chosen), axis=1)

    masks, genus_mask, whole = (
        at(leads.mask[top], chosen),
        genera.mask[genus_row],
        wording.whole[owner],
    )
    lead_mask = union(leads.mask[top])
    rest = whole & ~(genus_mask | lead_mask | union(wording.shape_overlap(lead_owner, lead_shape)))
    is_named = at(wording.mentions.mask, leads.mention[top]) > 0
    makes = at(mixed(lead_shape, np.where(is_named, -1, lead_filler)), chosen).sum(axis=1)
    shapes = at(mixed(lead_shape, lead_shape), chosen).sum(axis=1)
    is_defining = at(find(stock.defining, leads.key[top]) >= 0, chosen).sum(axis=1) == count
    is_defining &= count == stock.differentia_count[owner]
    is_right = is_defining & (genus == stock.genus[owner])
    is_case = stock.is_defined[owner] & (idle < count)

    framing = wording.bag(owner, whole & ~union(leads.mask[top] * is_named))
    keys = {
        "template": mixed(
            wording.bag(owner, rest),
            makes,
            genus_mask > 0,
            genus_mask & lead_mask > 0,
            genus_mask > lead_mask,
        ),
        "template with genus": mixed(framing, makes, genus),
        "genus with shapes": mixed(shapes, genus),
        "genus with fillers": mixed(at(mixed(lead_filler, lead_filler), chosen).sum(axis=1), genus),
    }
    tallies = {name: _tally_by_class(key, owner, is_case, is_right) for name, key in keys.items()}
    left = np.bitwise_count(rest & ~wording.linking[owner])
    left_out = at(np.logaddexp(0, leads.defines[top]), slots).sum(axis=1)[which]
    fit = at(leads.defines[top], chosen).sum(axis=1) - left_out
    signs: Signs = {name: found.weight for name, found in tallies.items()}
    signs |= {
        "leads": fit,
        "genus": -np.logaddexp(0, -genera.log_odds[genus_row]),
        "two differentiae": count == 2,
        "more differentiae": count > 2,
        "genus has a differentia": idle > 0,
        "name accounted for": left == 0,
        "words left": np.minimum(left, 4),
        "genus and differentia overlap": genus_mask & lead_mask > 0,
        "differentiae overlap": np.bitwise_count(masks).sum(axis=1) > np.bitwise_count(lead_mask),
        "differentia adds no word": (is_chosen & (masks & ~genus_mask[:, None] == 0)).sum(axis=1),
        "stated left out": np.minimum(
            np.bincount(leads.key[leads.is_stated] // stock.span, minlength=stock.size)[owner]
            - at(leads.is_stated[top], chosen).sum(axis=1),
            3,
        ),
    }
    needs = _Needs(stock, owners)
    met = needs.met_by_genus(genera.owner, genera.genus)[genus_row]
    by_leads = union(needs.met_by_lead(lead_owner, lead_shape, lead_filler))
    for name, wanted in needs.masks.items():
        unmet = np.bitwise_count(wanted[owner] & ~(met | by_leads))
        signs[f"{name} unexplained"] = unmet > 0
        signs[f"more {name} unexplained"] = unmet > 1
    signs["explains a parent"] = by_leads & ~met > 0

    names = mixed(owner, genus, at(mixed(leads.key[top]), chosen).sum(axis=1))
    odds = judge.log_odds("is the definition", owner, names, signs, is_case, is_right)
    chances = chance(odds) * (idle < count)
    total = np.bincount(owner, chances, minlength=stock.size)[owner]
    drafts = Drafts(
        owner=owner,
        genus=genus,
        leads=np.append(top, -1)[chosen],
        chance=chances / np.maximum(total, 1),
        rest=rest & ~wording.linking[owner],
        template=tallies["template"],
        is_right=is_right,
    )
    return rows_of(drafts, best_of(owner, chances))


def _tally_by_class(keys: Ints, owner: Ints, is_case: Flags, is_right: Flags) -> Tally:
    """As `tally`, but a class counts once in a group, and not at all for itself."""
    group = numbered(keys)
    pair = numbered(group * (owner.max(initial=0) + 1) + owner)
    size = pair.max(initial=-1) + 1
    group_of = np.zeros(size, dtype=np.int64)
    group_of[pair] = group
    flags = (np.bincount(pair[flag], minlength=size) > 0 for flag in (is_case, is_right))
    return Tally(*(part[pair] for part in tally(group_of, *flags)))


def _genera(stock: Stock, wording: Wording, owners: Ints, judge: Judge) -> _Genera:
    """The likeliest genera of each class, among its ancestors."""
    mentions, size = wording.mentions, stock.size
    child, parent = pairs_of(stock.is_a)
    rows, above = gather(stock.ancestors, owners)
    keys = owners[rows] * size + above
    if (stock.genus == stock.thing).any():
        keys = np.sort(np.append(keys, owners * size + stock.thing))
    owner, genus = np.divmod(keys, size)
    links = child.astype(np.int64) * size + parent
    is_defined = stock.genus[parent] >= 0
    handed = distinct(child[is_defined].astype(np.int64) * size + stock.genus[parent[is_defined]])
    mention = find(mentions.owner * size + mentions.named, keys)
    is_parent, is_handed = find(links, keys) >= 0, find(handed, keys) >= 0
    is_right, is_case = genus == stock.genus[owner], stock.is_defined[owner]
    usual = tally(genus, is_case, is_right)
    kept = (owner != genus) & (is_parent | is_handed | (mention >= 0) | (usual.share > 0.03))
    keys, owner, genus, mention = keys[kept], owner[kept], genus[kept], mention[kept]

    mask, lacking = wording.overlap(owner, genus)
    spoken = at(mentions.mask, mention)
    mask = np.where(spoken > 0, spoken, wording.echo(owner, genus))
    rows, parents = gather(stock.is_a, owner)
    is_primitive = ~stock.is_defined[parents]
    is_apart = ~stock.is_below(genus[rows], parents)
    signs: Signs = {
        "parent": is_parent[kept],
        "only parent": is_parent[kept] & (np.diff(stock.is_a.indptr)[owner] == 1),
        "defined parent": is_parent[kept] & stock.is_defined[genus],
        "parent's genus": is_handed[kept],
        "primitive parent apart": np.bincount(rows[is_primitive & is_apart], minlength=len(owner))
        > 0,
        "usual genus": Tally(usual.wins[kept], usual.trials[kept]).weight,
        "ever a genus": usual.wins[kept] > 0,
        "in label": spoken > 0,
        "in synonym": at(mentions.in_synonym, mention),
        "in text": at(mentions.in_text, mention),
        "opens text": at(mentions.opens_text, mention),
        "in ancestor's name": at(mentions.in_ancestor, mention),
        "words covered": np.bitwise_count(mask) / np.maximum(wording.labels.lengths[owner], 1),
        "words lacking": np.minimum(lacking, 3),
        "share in text": wording.share_in_text(owner, genus),
    }
    odds = judge.log_odds("is the genus", owner, keys, signs, is_case[kept], is_right[kept])
    best = np.flatnonzero(odds > _LEAST_GENUS)
    best = best[best_of(owner[best], odds[best], _MOST_GENERA)]
    return rows_of(_Genera(owner=owner, genus=genus, mask=mask, log_odds=odds), best)


class _Needs:
    """What a definition would have to imply for a class's parents to follow from it.

    That is each primitive parent, and the genus and differentiae of each defined one. Each need
    of a class has a bit.
    """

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
