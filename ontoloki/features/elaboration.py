"""Which columns say more than a plain fact, and what each must earn to stand in a rule."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from ontoloki.features.flags import EndTest, Flags
from ontoloki.features.paths import Step

Kinds = NDArray[np.int8]


class Elaboration(IntEnum):
    NONE = 0
    SECOND_HOP = 1
    HOP_BACK = 2
    """`country some (inverse assembly value Volvo_FH)`: mostly a list of countries in disguise."""
    AMOUNT_KNOWN = 3
    """`has_domain min 3 Thing`, or having any fact at all: how well an instance is described."""


RELUCTANCE = {
    Elaboration.SECOND_HOP: 0.0,
    Elaboration.HOP_BACK: 12.0,
    Elaboration.AMOUNT_KNOWN: 18.0,
}
"""Nats, on top of luck. Such conditions often hold beyond chance, and still mean nothing."""


def kind_of_path(steps: Sequence[Step], depth: int) -> Elaboration:
    """Of a condition that chains `depth` properties, the first of which are these steps."""
    if any(step.inverse for step in steps[1:]):
        return Elaboration.HOP_BACK
    return Elaboration.SECOND_HOP if depth > 1 else Elaboration.NONE


def kinds_of(flags: Flags) -> Kinds:
    by_family = [kind_of_path(family.steps, family.depth) for family in flags.families]
    kinds = np.array(by_family, dtype=np.int8)[flags.family]
    is_of_thing = np.array([family.test is EndTest.ANYTHING for family in flags.families], bool)
    kinds[is_of_thing[flags.family] & (flags.at_least > 1)] = Elaboration.AMOUNT_KNOWN
    return kinds


def surcharges(kinds: Kinds) -> NDArray[np.float32]:
    """For columns of these kinds: what the best of its kind reaches by luck, and the reluctance."""
    tried = np.bincount(kinds, minlength=len(Elaboration)).tolist()
    nats = [0.0, *(math.log(1 + tried[kind]) + more for kind, more in RELUCTANCE.items())]
    return np.array(nats, np.float32).take(kinds)
