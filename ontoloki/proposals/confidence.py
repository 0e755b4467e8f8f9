"""From how well an axiom fits the ontology's habits to how likely it is to be true.

The classes that editors defined are those that could be defined. Of an undefined class it has
also to be asked whether it has the differentiae at all, and whether they say all that it is. The
factors for that are estimates from a reading of GO and the Cell Ontology of 2015.
"""

import numpy as np

from ontoloki.kb.relations import Flags
from ontoloki.prediction.logistic import Floats, chance
from ontoloki.proposals.arrays import at, find, joined, numbered
from ontoloki.proposals.drafts import Drafts
from ontoloki.proposals.leads import Leads
from ontoloki.proposals.mentions import TEXT
from ontoloki.proposals.stock import Stock
from ontoloki.proposals.wording import Wording
from ontoloki.text.phrases import mixed

LEAST, MOST = 0.3, 0.99
_ALWAYS_LISTED = 0.7
_WANTED_PRECISION = 0.77
_BENEFIT_OF_DOUBT = 1
"""In cases, so that one or two odd definitions do not shorten the list."""
_USUAL_ENOUGH = 0.25
"""Editors leave out much that is true, so what this share of like classes state is no oddity."""
_ONE_EXAMPLE = 0.5
"""One class with "light" in its name detects light, but a light melanocyte does not."""
_FEW = 20
_WORD_LEFT_OUT = 0.45
_OMISSION = 0.8
"""Of the classes that lack what their like all have, the share that are not true exceptions."""
_NOT_NAMED = 0.5


def is_accounted_for(leads: Leads, drafts: Drafts) -> Flags:
    """Whether each word of the name is in the definition, or is one that editors leave out; or
    the text says the same; or the subclasses bear out what the class's own words mention."""
    is_shown = at(~(leads.is_shared & (leads.mention >= 0)), drafts.leads).sum(axis=1) == 0
    is_usual = drafts.template.is_usual(least=2, share=0.35)
    has_words = at(leads.mask, drafts.leads).any(axis=1)
    is_named = ~drafts.is_all_genus & (((drafts.rest == 0) & has_words) | is_usual)
    return is_named | drafts.is_the_text | is_shown


def of_definitions(stock: Stock, leads: Leads, drafts: Drafts) -> Floats:
    is_known = leads.is_stated | leads.is_shared | leads.is_implied
    has = np.sqrt(np.minimum(chance(leads.has) / _USUAL_ENOUGH, 1))
    is_hunch = (leads.mention < 0) & (leads.worded.wins < 2) & (leads.siblings.wins < 2)
    doubt = np.where(is_known, 0, 1 - has * np.where(is_hunch, _ONE_EXAMPLE, 1))
    necessary = (1 - at(doubt, drafts.leads)).prod(axis=1)
    is_told = at((leads.mask > 0) | (leads.mention >= 0), drafts.leads).any(axis=1)
    left = np.where(is_told, np.bitwise_count(drafts.rest).clip(1, 2), 2)
    left *= ~is_accounted_for(leads, drafts)
    # Without definitions to go by, the editors have no habit that the genus could be at odds with.
    freedom = _FEW / (_FEW + np.count_nonzero(stock.is_defined[drafts.owner]))
    fit = drafts.exact + freedom * np.maximum(drafts.equivalent - drafts.exact, 0)
    confidence = fit * necessary * _WORD_LEFT_OUT**left

    # A definition that suits several classes is true of one at most.
    restrictions = leads.key % stock.span
    same = numbered(mixed(drafts.genus, at(mixed(restrictions, restrictions), drafts.leads).sum(1)))
    total = np.bincount(same, confidence)[same]
    return np.minimum(confidence**2 / np.maximum(total, 1e-9), MOST)


def least_to_list(stock: Stock, leads: Leads, drafts: Drafts, confidences: Floats) -> float:
    """How far down the drafts for defined classes, made blind, are mostly their definitions."""
    is_blind = ~at(leads.is_stated, drafts.leads).any(axis=1)
    rows = np.flatnonzero(stock.is_defined[drafts.owner] & is_blind & (confidences >= LEAST))
    rows = rows[np.argsort(-confidences[rows], kind="stable")]
    surplus = np.cumsum(drafts.is_exact[rows] - _WANTED_PRECISION) + _BENEFIT_OF_DOUBT
    if not len(rows) or surplus[-1] >= 0:
        return LEAST
    return min(_ALWAYS_LISTED, confidences[rows[surplus >= 0]].min(initial=1))


def of_restrictions(stock: Stock, wording: Wording, leads: Leads) -> Floats:
    """Zero unless like classes have it, and the class has nothing in its place."""
    is_worded = leads.worded.is_usual(least=2, share=0.5)
    is_mentioned = (leads.mention >= 0) & (
        leads.framed.is_usual(least=2, share=0.3) | leads.kindred.is_usual(least=2, share=0.3)
    )
    is_named = is_worded | (is_mentioned & (at(wording.mentions.place, leads.mention) != TEXT))
    is_backed = is_named | is_mentioned | leads.siblings.is_usual(least=3, share=0.6)
    confidence = chance(leads.has) * _OMISSION * np.where(is_named, 1, _NOT_NAMED) * is_backed

    rows = np.flatnonzero(confidence > 0.1)
    rows = rows[~stock.holds(leads.key[rows])]
    own = np.flatnonzero(find(stock.own, leads.key) >= 0)
    pairs, places = joined(leads.key[rows] // stock.span, leads.key[own] // stock.span)
    new, old = rows[pairs], own[places]
    words = np.where(leads.mention >= 0, leads.mask, leads.word)
    has_words = (words[new] > 0) & (words[new] & ~leads.mask[old] == 0)
    has_filler = leads.key[new] % stock.size == leads.key[old] % stock.size
    is_open = np.zeros(len(confidence), dtype=bool)
    is_open[rows] = True
    is_open[new[has_words | has_filler]] = False
    return confidence * is_open
