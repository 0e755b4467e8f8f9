"""How many mistakes this input has, and so how likely one surprise is to be a mistake.

True exceptions grow rarer as the evidence against them mounts. Slips ignore the evidence, so they
show as a floor below which the rate of surprises does not fall. The level of that floor is
measured where the model is surest. How flat it is says how much of it is slips.
"""

from typing import NamedTuple

import numpy as np

from ontoloki.prediction.logistic import Floats

SUREST, NEXT_SUREST = 0.25, 0.6
"""Where the two bands end, as shares of all the chances to slip."""
LEAST_RATE = 0.002
"""Slips that crowd in one corner of an ontology leave no trace in the bands."""
EDGE = 3
"""A surprise that the model expects this many times as often as the floor is a true exception."""
MOST_ODDS = 50


class Floor(NamedTuple):
    level: float
    """The rate of surprises where the model is surest."""
    flatness: float
    """The share of those that are taken to be slips."""
    edge: float

    @property
    def slips(self) -> float:
        return self.level * self.flatness

    def odds(self, expected: Floats, proneness: Floats | float = 1) -> Floats:
        """That a surprise is a slip, given the rate at which the model expects such surprises."""
        steepness = (expected / self.edge) ** 2
        genuine = expected * steepness / (1 + steepness) + self.level - self.slips
        slips = (self.slips + LEAST_RATE) * proneness
        # The last term keeps those on the floor in the model's order.
        return slips / (genuine + (slips + expected) / MOST_ODDS)


def floor_of(expected: Floats, chances: Floats, surprises: Floats) -> Floor:
    """From the expected rate of each chance to slip, with its weight, and that of each surprise."""
    order = np.argsort(expected, kind="stable")
    expected, total = expected[order], np.cumsum(chances[order], dtype=np.float64)
    if not len(total) or not total[-1]:
        return Floor(0.0, 0.0, 1.0)
    bounds = expected[total.searchsorted(total[-1] * np.array([SUREST, NEXT_SUREST]))]
    near, far = total[expected.searchsorted(bounds, "right") - 1]
    first, both = (int(np.count_nonzero(surprises <= bound)) for bound in bounds)
    # Few surprises cannot show a slope, and the floor has the benefit of the doubt.
    flatness = min(1, (first + 1 + first**0.5) / (both * near / far + 1))
    level = min(1, both / far if flatness == 1 else first / near)
    return Floor(_short(level), _short(flatness**2), _short(EDGE * max(level, bounds[1], 1e-4)))


def _short(figure: float) -> float:
    return float(f"{figure:.2g}")
