"""Whole definitions: each likely genus of a class with each choice of its likeliest leads."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Flags, distinct
from ontoloki.prediction.logistic import Floats, chance
from ontoloki.proposals.arrays import (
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
from ontoloki.proposals.genera import common_genus, genus_masks, likely_genera
from ontoloki.proposals.judge import Judge, Signs
from ontoloki.proposals.leads import Leads
from ontoloki.proposals.needs import Needs
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
from ontoloki.text.phrases import Hashes, mixed

_MOST_LEADS = 4
_CHOICES = (np.arange(1, 2**_MOST_LEADS)[:, None] >> np.arange(_MOST_LEADS) & 1).astype(bool)
_LEAST_LOG_ODDS = -3.5
_WORDS_OF_A_CLAUSE = 4
"""Beside the filler: "that is found in"."""
_WIDEST_GAP = 5
"""In log odds, between the best choice of leads for a class and the last that is tried."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Drafts:
    """The best definition for each class that has any lead, defined already or not."""

    owner: Ints
    genus: Ints
    leads: Ints
    """For each, a row of places among the leads, filled up with -1."""
    exact: Floats
    """The chance that it is what the editors would write, if they defined the class."""
    equivalent: Floats
    """The same, but for a genus that is narrower than theirs and so means the same."""
    is_exact: Flags
    """It is the definition that the class has."""
    rest: Ints
    """The mask of the words that neither the genus nor a differentia accounts for."""
    is_all_genus: Flags
    """The genus has every word of the name, so the name tells nothing of the differentiae."""
    is_the_text: Flags
    """The text definition says this, and next to nothing else."""
    template: Tally
    """The definitions whose class is named in the same way, and those made in the same way."""


class _Tries:
    """One row for each class, genus and choice of leads."""

    def __init__(self, stock: Stock, wording: Wording, leads: Leads, judge: Judge) -> None:
        self._stock, self._wording = stock, wording
        top = np.flatnonzero(leads.defines > _LEAST_LOG_ODDS)
        self.top = top[best_of(leads.key[top] // stock.span, leads.defines[top], _MOST_LEADS)]
        self.leads = rows_of(leads, self.top)
        self.parts = lead_owner, lead_shape, _ = stock.parts(self.leads.key)
        self.owners = distinct(lead_owner)
        self.genera = likely_genera(stock, wording, self.owners, judge)

        slots = np.full((len(self.owners), _MOST_LEADS), -1)
        slots[self.owners.searchsorted(lead_owner), ranks(lead_owner)] = np.arange(len(self.top))
        merit = np.append(self.leads.defines, -100).astype(float)[slots] @ _CHOICES.T
        which, choice = np.nonzero(merit > merit.max(axis=1, keepdims=True) - _WIDEST_GAP)
        rows, self.genus_row = joined(self.owners[which], self.genera.owner)
        self.chosen = np.where(_CHOICES[choice], slots[which], -1)[rows].T.copy()
        self.owner, self.genus = self.owners[which[rows]], self.genera.genus[self.genus_row]
        self.count = (self.chosen >= 0).sum(axis=0)

        self.genus_mask, self.lead_mask = (
            self.genera.mask[self.genus_row],
            self.any(self.leads.mask),
        )
        self.spoken = at(wording.mentions.mask, self.leads.mention)
        covered = self.lead_mask | self.any(wording.shape_overlap(lead_owner, lead_shape))
        self.unsaid = wording.whole[self.owner] & ~covered
        """The mask of the words that are left for the genus to account for."""

    def sum(self, values: NDArray) -> NDArray:
        """Over the leads of each try."""
        return at(values, self.chosen).sum(axis=0)

    def any(self, masks: Ints) -> Ints:
        return np.bitwise_or.reduce(at(masks, self.chosen), axis=0)

    def hashed(self, *columns: Ints) -> Hashes:
        return self.sum(mixed(*columns, columns[0]))

    def idle(self) -> Ints:
        """How many of the differentiae the genus has already."""
        genera, lead_owner = self.genera, self.parts[0]
        pairs, lead = joined(genera.owner, lead_owner)
        holds = np.zeros((_MOST_LEADS, len(genera.owner)), dtype=bool)
        keys = self._stock.moved(self.leads.key[lead], genera.genus[pairs])
        holds[ranks(lead_owner)[lead], pairs] = self._stock.holds(keys)
        return (holds[:, self.genus_row] & (self.chosen >= 0)).sum(axis=0)

    def make(self) -> Hashes:
        """Its shapes, with those fillers that the name does not spell out."""
        _, shape, filler = self.parts
        return self.hashed(shape, np.where(self.spoken > 0, -1, filler))

    def frame(self) -> Hashes:
        """The name without the fillers."""
        return self._wording.bag(
            self.owner, self._wording.whole[self.owner] & ~self.any(self.spoken)
        )


def draft_definitions(stock: Stock, wording: Wording, leads: Leads, judge: Judge) -> Drafts:
    tries = _Tries(stock, wording, leads, judge)
    owner, genus, idle = tries.owner, tries.genus, tries.idle()
    is_defining = tries.sum(find(stock.defining, tries.leads.key) >= 0) == tries.count
    is_defining &= tries.count == stock.differentia_count[owner]
    is_exact = is_defining & (genus == stock.genus[owner])
    is_case = stock.is_defined[owner] & (idle < tries.count)

    framed = mixed(tries.frame(), tries.make())
    tallies = _tallies(wording, tries, framed, is_case, is_exact)
    signs: Signs = {name: found.weight for name, found in tallies.items()}
    signs |= _lead_signs(tries) | _word_signs(wording, tries) | _parent_signs(stock, tries)
    signs["genus has a differentia"] = idle > 0
    keys = mixed(owner, genus, tries.hashed(tries.leads.key))
    chances = chance(judge.log_odds("is the definition", owner, keys, signs, is_case, is_exact))
    chances *= idle < tries.count
    best = best_of(owner, chances)
    best = best[chances[best] > 0]

    is_same = is_defining & (stock.genus[owner] >= 0)
    is_same = is_same[best] & stock.is_below(genus[best], stock.genus[owner[best]].clip(0))
    signs = {name: sign[best] for name, sign in signs.items()}
    same = judge.log_odds("means the same", owner[best], keys[best], signs, is_case[best], is_same)
    unsaid = (tries.unsaid & ~wording.linking[owner])[best]
    drafts = Drafts(
        owner=owner[best],
        genus=genus[best],
        leads=np.append(tries.top, -1)[tries.chosen.T[best]],
        exact=chances[best] / np.maximum(np.bincount(owner, chances)[owner[best]], 1),
        equivalent=chance(same),
        is_exact=is_exact[best],
        rest=unsaid & ~tries.genus_mask[best],
        is_all_genus=wording.whole[owner[best]] & ~tries.genus_mask[best] == 0,
        is_the_text=signs["is the text"],
        template=tallies["template"].of(best),
    )
    return _with_common_genera(stock, wording, drafts, numbered(framed[best]), unsaid)


def _with_common_genera(
    stock: Stock, wording: Wording, drafts: Drafts, groups: Ints, unsaid: Ints
) -> Drafts:
    """Where no class named in this way is defined, give them all one genus, as a pattern would."""
    rows = np.flatnonzero(np.bincount(groups, stock.is_defined[drafts.owner])[groups] == 0)
    common = common_genus(stock, drafts.owner[rows], groups[rows])
    rows, common = rows[common >= 0], common[common >= 0]
    rest = unsaid[rows] & ~genus_masks(wording, drafts.owner[rows], common)
    fits = rest == 0
    genus, left = drafts.genus.copy(), drafts.rest.copy()
    genus[rows[fits]], left[rows[fits]] = common[fits], 0
    return replace(drafts, genus=genus, rest=left)


def _tallies(
    wording: Wording, tries: _Tries, framed: Hashes, is_case: Flags, is_right: Flags
) -> dict[str, Tally]:
    genus, leads, (_, shape, filler) = tries.genus_mask, tries.lead_mask, tries.parts
    order = mixed(genus > 0, genus & leads > 0, genus > leads)
    keys = {
        "template": mixed(wording.bag(tries.owner, tries.unsaid & ~genus), tries.make(), order),
        "template with genus": mixed(framed, tries.genus),
        "genus with shapes": mixed(tries.hashed(shape), tries.genus),
        "genus with fillers": mixed(tries.hashed(filler), tries.genus),
    }
    return {
        name: _tally_by_class(key, tries.owner, is_case, is_right) for name, key in keys.items()
    }


def _tally_by_class(keys: Hashes, owner: Ints, is_case: Flags, is_right: Flags) -> Tally:
    """As `tally`, but a class counts once in a group, and not at all for itself."""
    group = numbered(keys)
    pair = numbered(group * (owner.max(initial=0) + 1) + owner)
    size = pair.max(initial=-1) + 1
    group_of = np.zeros(size, dtype=np.int64)
    group_of[pair] = group
    flags = (np.bincount(pair[flag], minlength=size) > 0 for flag in (is_case, is_right))
    return tally(group_of, *flags).of(pair)


def _lead_signs(tries: _Tries) -> Signs:
    leads, lead_owner = tries.leads, tries.parts[0]
    all_left_out = np.bincount(lead_owner, np.logaddexp(0, leads.defines))[tries.owner]
    fit, stated = tries.sum(leads.defines) - all_left_out, tries.sum(leads.is_stated)
    return {
        "leads": fit,
        "leads if stated": fit * (stated == tries.count),
        "genus": -np.logaddexp(0, -tries.genera.log_odds[tries.genus_row]),
        "two differentiae": tries.count == 2,
        "more differentiae": tries.count > 2,
        "all stated": stated == tries.count,
        "stated left out": np.minimum(
            np.bincount(lead_owner, leads.is_stated)[tries.owner] - stated, 3
        ),
        "guessed": tries.sum(~leads.is_stated & (leads.mention < 0)),
    }


def _word_signs(wording: Wording, tries: _Tries) -> Signs:
    genus, leads, masks = tries.genus_mask, tries.lead_mask, tries.leads.mask
    telling = wording.whole[tries.owner] & ~wording.linking[tries.owner]
    left = np.bitwise_count(tries.unsaid & telling & ~genus)
    is_mute = (at(masks, tries.chosen) & ~genus == 0) & (tries.chosen >= 0)
    return {
        "name accounted for": left == 0,
        "name spelled out": telling & ~(genus | tries.any(tries.spoken)) == 0,
        "is the text": _is_the_text(wording, tries),
        "words left": np.minimum(left, 4),
        "genus and differentia overlap": genus & leads > 0,
        "differentiae overlap": tries.sum(np.bitwise_count(masks)) > np.bitwise_count(leads),
        "differentia adds no word": is_mute.sum(axis=0),
    }


def _is_the_text(wording: Wording, tries: _Tries) -> Flags:
    mentions, lengths, genera = wording.mentions, wording.labels.lengths, tries.genera
    opens = at(mentions.opens_text, wording.find(genera.owner, genera.genus))[tries.genus_row]
    has_all = tries.sum(at(mentions.in_text, tries.leads.mention)) == tries.count
    said = lengths[tries.genus] + tries.sum(lengths[tries.parts[2]] + _WORDS_OF_A_CLAUSE)
    return opens & has_all & (wording.text_lengths[tries.owner] <= said)


def _parent_signs(stock: Stock, tries: _Tries) -> Signs:
    needs = Needs(stock, tries.owners)
    by_genus = needs.met_by_genus(tries.genera.owner, tries.genera.genus)[tries.genus_row]
    by_leads = tries.any(needs.met_by_lead(*tries.parts))
    signs: Signs = {"explains a parent": by_leads & ~by_genus > 0}
    for name, masks in needs.masks.items():
        unmet = np.bitwise_count(masks[tries.owner] & ~(by_genus | by_leads))
        signs |= {f"{name} unexplained": unmet > 0, f"more {name} unexplained": unmet > 1}
    return signs
