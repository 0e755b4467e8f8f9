"""How many of a hierarchy's links are as good as random, and so how far a poor fit is a mistake.

The worse the fit, the fewer sound links there are for each random one, without end. Mistakes, on
the other hand, are a fixed share of the random links at every fit. So where that ratio stops
falling, it shows the share of mistakes.
"""

from typing import NamedTuple

import numpy as np

from ontoloki.prediction.logistic import Floats

POOR = 0.0
"""The log odds below which a link is more like a random one than a real one."""

_BINS = np.linspace(0.05, 1, 20)
_SHARES = np.append(0, np.geomspace(2e-4, 0.5, 36))
_SLOPES = np.linspace(0.8, 3, 12)
"""Were the fits exact log odds, the slope would be 1. Mistakes among the links blunt them."""
_RATIOS = np.geomspace(1e-4, 3, 50)
_LEEWAY = 0.7
"""In log likelihood. The least share that explains the counts this nearly as well is taken."""
_ODDITIES = 0.003
"""Up to this share of a curated hierarchy's links can be sound and yet look random."""
_LEAST_SHARE = 1e-4
_FEWEST_RANDOM = 100


class Mistakes(NamedTuple):
    share: float
    intercept: float = 0.0
    slope: float = 1.0

    def chance(self, log_odds: Floats) -> Floats:
        """That a link with this plausibility is one of them."""
        share = max(self.share, _LEAST_SHARE)
        return share / (share + np.exp((self.intercept + self.slope * log_odds).clip(max=50)))


def estimate_mistakes(of_links: Floats, of_random: Floats) -> Mistakes:
    poor = of_random[of_random < POOR]
    if len(poor) < _FEWEST_RANDOM:
        return Mistakes(0.0)
    edges = np.unique(np.quantile(poor, _BINS))
    real, false = edges.searchsorted(of_links), edges.searchsorted(of_random)
    counts, random = (np.bincount(bins, minlength=len(edges) + 1)[:-1] for bins in (real, false))
    middles = np.bincount(false, of_random, len(edges) + 1)[:-1] / random.clip(1)
    sound = _RATIOS[:, None, None] * np.exp(_SLOPES[:, None] * (middles - middles[-1]).clip(-50, 0))
    expected = (
        (_SHARES[:, None, None, None] + sound) * random.clip(1) * len(of_links) / len(of_random)
    )
    likelihood = (counts * np.log(expected) - expected).sum(axis=-1).round(3)
    by_share = likelihood.max(axis=(1, 2))
    least = int((by_share >= by_share.max() - _LEEWAY).argmax())
    ratio, slope = np.unravel_index(likelihood[least].argmax(), likelihood[least].shape)
    if _SHARES[least] < _ODDITIES:
        return Mistakes(0.0)
    intercept = np.log(_RATIOS[ratio]) - _SLOPES[slope] * middles[-1]
    return Mistakes(float(_SHARES[least]), float(intercept), float(_SLOPES[slope]))
