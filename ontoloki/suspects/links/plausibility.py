"""How well a term fits under a parent, as the log odds that the link is real and not random.

What it means to find a trait near the parent, or not to, is learnt from the hierarchy itself, by
setting its links against random ones. No link counts towards the weights that judge it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.cells import Cells
from ontoloki.kb.relations import Flags, gather
from ontoloki.prediction.logistic import Floats, fit_logistic
from ontoloki.suspects.links.terms import Terms
from ontoloki.suspects.links.traits import NOWHERE, Found, Kind, Traits

_MAX_EXAMPLES = 25_000
_RANDOM_PER_LINK = 4
_SHRINKAGE = 8
"""What is usual for traits of one kind and frequency counts for as much as so many sightings."""
_OF_A_LABEL = [Kind.NAME, Kind.LAST_WORD, Kind.STEM, Kind.PARENT]


class _Signs(NamedTuple):
    """A term with only a label is judged against how other terms would fare with only theirs."""

    whole: Floats
    by_label: Floats
    is_bare: Flags


class Plausibility:
    def __init__(self, terms: Terms, children: NDArray, parents: NDArray, seed: int) -> None:
        """Learn from these links, and judge them."""
        self._terms, self.traits = terms, Traits(terms)
        self.children, self.parents = children, parents
        self._echoes = [
            _Echoes(terms, has, children, parents)
            for has in (terms.is_said, Cells(terms.name_words))
        ]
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

        examples = random.permutation(len(order))[:_MAX_EXAMPLES]
        self._whole = _told_apart(real_signs.whole[examples], false_signs.whole)
        self._by_label = _told_apart(real_signs.by_label[examples], false_signs.by_label)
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

    def _log_odds(self, signs: _Signs) -> Floats:
        whole, by_label = signs.whole @ self._whole, signs.by_label @ self._by_label
        return np.where(signs.is_bare, by_label, whole).round(3)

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
        *,
        is_real: bool = False,
    ) -> _Signs:
        terms, count = self._terms, len(children)
        weights = table[found.traits, found.circles]
        slots = 2 * (found.pairs * len(Kind) + self.traits.kind_of[found.traits]) + (weights < 0)
        # The words of one text repeat each other, so their weights add as a vector's parts do.
        totals = np.sqrt(np.bincount(slots, weights**2, 2 * count * len(Kind)))
        totals = totals.reshape(count, len(Kind), 2)
        rest = terms.sizes[parents] - terms.sizes[children] * terms.is_under(children, parents)
        depth = np.diff(terms.ancestors.indptr)[parents]
        place = np.log(rest), rest == 1, np.log(depth), np.ones(count)
        said, named = (echoes.signs(children, parents, is_real) for echoes in self._echoes)
        of_label = totals[:, _OF_A_LABEL].reshape(count, 2 * len(_OF_A_LABEL))
        return _Signs(
            whole=np.column_stack((totals.reshape(count, 2 * len(Kind)), *place, *said)),
            by_label=np.column_stack((of_label, *place, *named)),
            is_bare=terms.is_bare[children],
        )


class _Echoes:
    """How far children repeat the words of their parents' names."""

    def __init__(self, terms: Terms, has: Cells, children: NDArray, parents: NDArray) -> None:
        self._terms, self._has = terms, has
        pairs, words = gather(terms.name_words, parents)
        is_kept = has(children[pairs], words)
        self._kept = np.bincount(words, is_kept, len(terms.words))
        self._lost = np.bincount(words, ~is_kept, len(terms.words))

    def signs(self, children: NDArray, parents: NDArray, is_real: bool) -> tuple[NDArray, ...]:
        """How much of the name is repeated, and how surprising the loss of the rest is."""
        pairs, words = gather(self._terms.name_words, parents)
        absent = ~self._has(children[pairs], words)
        kept, lost = self._kept[words[absent]], self._lost[words[absent]] - is_real
        surprise = np.log((kept + lost + 2) / (lost + 1))
        share = self._terms.share_named(children, parents, self._has)
        return share, share > 0.999, np.sqrt(np.bincount(pairs[absent], surprise**2, len(children)))


def _told_apart(real: Floats, false: Floats) -> Floats:
    is_real = np.arange(len(real) + len(false)) < len(real)
    balance = np.where(is_real, 1, len(real) / max(1, len(false)))
    return fit_logistic(np.vstack((real, false)), is_real, balance, stiffness=3)


def _random_links(
    terms: Terms, children: NDArray, parents: NDArray, random: np.random.Generator
) -> tuple[NDArray, NDArray]:
    """Some of these links, and a wrong parent for each: half are parents already, half any term."""
    drawn = random.permutation(len(children) * _RANDOM_PER_LINK)[:_MAX_EXAMPLES] % len(children)
    others = np.sort(random.choice(np.append(parents, children), len(drawn)))
    kept = ~terms.is_under(children[drawn], others) & ~terms.is_under(others, children[drawn])
    return drawn[kept], others[kept]
