"""Weigh signs by what they meant in this ontology, as far as it has cases to tell."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from ontoloki.kb.relations import Flags
from ontoloki.prediction.logistic import Floats, fit_logistic
from ontoloki.proposals.arrays import Ints

Signs = dict[str, NDArray]
Weights = Mapping[str, Mapping[str, float]]
"""For each question, the weight of each sign."""

_MOST_CASES = 12_000
_STIFFNESS = 4.0


@cache
def usual_weights() -> Weights:
    """As fitted by `benchmarks.proposal_weights`."""
    return json.loads(files(__package__).joinpath("usual.json").read_bytes())


class Judge:
    def __init__(self, usual: Weights | None = None) -> None:
        self._usual = usual_weights() if usual is None else usual

    def log_odds(
        self, question: str, owners: Ints, keys: Ints, signs: Signs, is_case: Flags, is_true: Flags
    ) -> Floats:
        """For every row. The rows that are cases have a known answer; `keys` name the rows."""
        signs = {"always": np.ones(len(keys), dtype=bool), **signs}
        weights = np.array([self._usual.get(question, {}).get(name, 0.0) for name in signs])
        cases = np.flatnonzero(is_case)
        if len(cases):
            cases = cases[np.linspace(0, len(cases) - 1, min(len(cases), _MOST_CASES), dtype=int)]
            table = np.column_stack([sign[cases] for sign in signs.values()])
            weights = fit_logistic(table, is_true[cases], usual=weights, stiffness=_STIFFNESS)
        total = np.zeros(len(keys), dtype=np.float32)
        for weight, sign in zip(weights.astype(np.float32), signs.values(), strict=True):
            total += weight * sign.astype(np.float32, copy=False)
        return total.round(3)
