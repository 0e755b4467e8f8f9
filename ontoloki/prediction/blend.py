"""From the signs of a pair to the log odds of a membership, as the user's own memberships teach.

A logistic regression comes first. Where memberships are few, it stays near a plain average of the
neighbours' vote and the traits' rates. Where they are many, trees correct it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.prediction import signs as sign
from ontoloki.prediction.boosting import GRADES, Grades, Trees, boost
from ontoloki.prediction.logistic import fit_logistic, logit, telling_sample
from ontoloki.prediction.neighbours import Neighbours
from ontoloki.prediction.signs import Pairs

TRAINING_PAIRS = 60_000
STIFFNESS = 0.5
BLUR = 0.05

_AT_ONCE = 8192
"""The terms of so many pairs stay in the processor's cache."""
_Terms = NDArray[np.float32]
_RATES = sign.VOTE, sign.MEAN_RATE, sign.BEST_FACT, sign.NEXT_FACT, sign.BEST_WORD
_ODDS = (
    sign.FACT_ODDS,
    sign.WORD_ODDS,
    sign.WORST_ODDS,
    sign.HALLMARK,
    sign.HALLMARKS,
    sign.NEAR_ODDS,
)
_UNIT = 4.0
"""Log odds are divided by this, so that all terms lie between about -2 and 2."""
_USUAL = 0, 0.4 * _UNIT, 0.4 * _UNIT


class Blend(NamedTuple):
    coefficients: NDArray[np.float32]
    trees: Trees

    def log_odds(self, pairs: Pairs, around: _Terms) -> NDArray[np.float32]:
        log_odds = np.empty(len(pairs.instance), np.float32)
        for start in range(0, len(log_odds), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            terms = _terms(Pairs._make(column[..., some] for column in pairs), around)
            log_odds[some] = np.einsum("t,tp->p", self.coefficients, terms)
            self.trees.correct(_grades(terms), log_odds[some])
        return log_odds


def surroundings(neighbours: Neighbours, traits: NDArray[np.integer]) -> _Terms:
    """What holds for an instance in any class: how near its neighbours are, and its traits."""
    similarity = neighbours.similarity
    return np.array([similarity[:, 0], similarity[:, -1], np.log1p(traits) / _UNIT], np.float32)


def fit_blend(parts: Sequence[Pairs], around: _Terms) -> Blend:
    # The many pairs of a few broad classes would drown those of all the others.
    say = np.concatenate([1 / np.sqrt(1 + part.signs[sign.SIZE] / 100) for part in parts])
    errors = np.concatenate([abs(part.is_member - part.signs[sign.VOTE]) for part in parts])
    chosen, weights = telling_sample((errors + 0.03) * say, TRAINING_PAIRS)
    pairs = _picked(parts, chosen)
    terms, weights = _terms(pairs, around), weights * pairs.weight * say[chosen]
    # Leaving a member out lowers its class's counts by one. Blurred, that cannot give it away.
    terms[1:] += np.random.default_rng(0).uniform(-BLUR, BLUR, terms[1:].shape)
    usual = np.append(_USUAL, np.zeros(len(terms) - len(_USUAL)))
    fitted = fit_logistic(terms.T, pairs.is_member, weights, usual=usual, stiffness=STIFFNESS)
    trees = boost(_grades(terms), pairs.is_member, weights, fitted @ terms)
    return Blend(fitted.astype(np.float32), trees)


def _picked(parts: Sequence[Pairs], chosen: NDArray[np.intp]) -> Pairs:
    starts = np.cumsum([0, *(len(part.instance) for part in parts)])
    within = np.split(chosen, chosen.searchsorted(starts[1:-1]))
    picked = [
        [column[..., places - start] for column in part]
        for part, places, start in zip(parts, within, starts, strict=False)
    ]
    return Pairs._make(np.concatenate(each, axis=-1) for each in zip(*picked, strict=True))


def _terms(pairs: Pairs, around: _Terms) -> _Terms:
    signs, prior = pairs.signs, pairs.signs[sign.PRIOR]
    floor = 0.01 * prior + 0.0005
    rates = (logit(floor + signs[row] * (0.995 - floor)) / _UNIT for row in _RATES)
    odds = (_tamed(np.log(signs[row])) for row in _ODDS)
    size = logit(prior) / _UNIT, logit(signs[sign.SHARE]) / _UNIT, 1 / np.sqrt(1 + signs[sign.SIZE])
    near = signs[sign.NEAREST_MEMBER], *around.take(pairs.instance, axis=1)
    return np.array([np.ones_like(prior), *rates, *odds, *size, *near])


def _tamed(log_odds: _Terms) -> _Terms:
    """Traits are not independent, so the more that they add up to, the less each counts."""
    return np.asarray(np.copysign(np.log(1 + abs(log_odds)), log_odds) / 2, np.float32)


def _grades(terms: _Terms) -> Grades:
    return ((terms + 2) * (GRADES / 4)).clip(0, GRADES - 1).astype(np.uint8)
