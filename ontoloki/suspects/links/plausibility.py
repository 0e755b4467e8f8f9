"""How well a term fits under a parent, as the log odds that the link is real and not random.

What it means to find a trait near the parent, or not to, is learnt from the hierarchy itself, by
setting its links against random ones. No link counts towards the weights that judge it.
"""

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import gather
from ontoloki.prediction.logistic import fit_logistic
from ontoloki.suspects.links.terms import Floats, Terms
from ontoloki.suspects.links.traits import NOWHERE, Found, Kind, Traits

_MAX_EXAMPLES = 25_000
_RANDOM_PER_LINK = 4
_SHRINKAGE = 8
"""What is usual for traits of one kind and frequency counts for as much as so many sightings."""


class Plausibility:
    def __init__(self, terms: Terms, children: NDArray, parents: NDArray, seed: int) -> None:
        """Learn from these links, and judge them."""
        self._terms, self.traits = terms, Traits(terms)
        self.children, self.parents = children, parents
        self._kept = _words_kept(terms, children, parents)
        random = np.random.default_rng(seed)
        drawn, others = _random_links(terms, children, parents, random)
        # Cells are found sooner when those of one parent are sought together.
        order = parents.argsort(kind="stable")
        real = children[order], parents[order], parents[order]
        false = children[drawn], others, parents[drawn]
        real_found, false_found = self.traits.find(*real), self.traits.find(*false)
        real_shares, real_left_out = self._shares(real_found)
        false_shares, false_left_out = self._shares(false_found)
        self.weights = real_shares - false_shares
        """Traits by circles: what finding the one in the other says for a link."""
        real_signs = self._signs(*real[:2], real_found, real_left_out - false_shares, is_real=True)
        false_signs = self._signs(*false[:2], false_found, real_shares - false_left_out)

        examples = real_signs[random.permutation(len(order))[:_MAX_EXAMPLES]]
        is_real = np.arange(len(examples) + len(drawn)) < len(examples)
        balance = np.where(is_real, 1, len(examples) / max(1, len(drawn)))
        signs = np.vstack((examples, false_signs))
        self._coefficients = fit_logistic(signs, is_real, balance, stiffness=3)
        self.of_links = self._log_odds(real_signs)[order.argsort()]
        self.of_random = self._log_odds(false_signs)
        self.random_children = children[drawn]
        self.can_tell = len(drawn) > 0 and np.median(self.of_links) > np.median(self.of_random) + 1
        """Whether real links fit clearly better than random ones."""
        self.good = np.quantile(self.of_links, 0.2).clip(1, 2)
        """From here on, a term fits well."""

    def of(self, children: NDArray, parents: NDArray) -> Floats:
        """For links that are not there."""
        found = self.traits.find(children, parents, parents)
        return self._log_odds(self._signs(children, parents, found, self.weights))

    def _log_odds(self, signs: Floats) -> Floats:
        return (signs @ self._coefficients).round(3)

    def _shares(self, found: Found) -> tuple[Floats, Floats]:
        """Traits by circles: the log of the share found there, and the same less one sighting."""
        traits, width = self.traits, NOWHERE + 1
        cells = np.bincount(found.traits * width + found.circles, None, len(traits.kind_of) * width)
        counts = cells.reshape(-1, width)
        groups = np.log2(traits.holders).astype(int) * len(Kind) + traits.kind_of
        totals = np.full((groups.max(initial=0) + 1, width), 0.5)
        np.add.at(totals, groups, counts)
        usual = _SHRINKAGE * (totals / totals.sum(1, keepdims=True))[groups]
        sightings = counts.sum(1, keepdims=True) + _SHRINKAGE
        fewer = (counts - 1).clip(0)
        return np.log((counts + usual) / sightings), np.log((fewer + usual) / (sightings - 1))

    def _signs(
        self,
        children: NDArray,
        parents: NDArray,
        found: Found,
        table: Floats,
        is_real: bool = False,
    ) -> Floats:
        terms, weights = self._terms, table[found.traits, found.circles]
        width = 2 * len(Kind)
        slots = found.pairs * width + 2 * self.traits.kind_of[found.traits] + (weights < 0)
        # The words of one text repeat each other, so their weights add as a vector's parts do.
        totals = np.sqrt(np.bincount(slots, weights**2, len(children) * width)).reshape(-1, width)
        rest = terms.sizes[parents] - terms.sizes[children] * terms.is_under(children, parents)
        named = terms.share_named(children, parents)
        depth = np.log(np.diff(terms.ancestors.indptr)[parents])
        lacking = self._lacking(children, parents, is_real)
        others = np.log(rest), rest == 1, depth, named, named > 0.999, lacking, np.ones(len(rest))
        return np.column_stack((totals, *others))

    def _lacking(self, children: NDArray, parents: NDArray, is_real: bool) -> Floats:
        """How surprising the words of the parent's name are that the child does not have."""
        pairs, words = gather(self._terms.name_words, parents)
        absent = ~self._terms.is_said(children[pairs], words)
        kept, lost = self._kept[:, words[absent]]
        surprise = np.log((kept + lost - is_real + 2) / (lost - is_real + 1))
        return np.sqrt(np.bincount(pairs[absent], surprise**2, len(children)))


def _words_kept(terms: Terms, children: NDArray, parents: NDArray) -> Floats:
    """For each word of a parent's name: how many children have it too, and how many do not."""
    pairs, words = gather(terms.name_words, parents)
    is_kept = terms.is_said(children[pairs], words)
    return np.stack([np.bincount(words, side, len(terms.words)) for side in (is_kept, ~is_kept)])


def _random_links(
    terms: Terms, children: NDArray, parents: NDArray, random: np.random.Generator
) -> tuple[NDArray, NDArray]:
    """Some of these links, and a wrong parent for each: half are parents already, half any term."""
    drawn = random.permutation(len(children) * _RANDOM_PER_LINK)[:_MAX_EXAMPLES] % len(children)
    others = np.sort(random.choice(np.append(parents, children), len(drawn)))
    kept = ~terms.is_under(children[drawn], others) & ~terms.is_under(others, children[drawn])
    return drawn[kept], others[kept]
