"""How many mistakes this input has, and so how likely one odd membership is to be one.

The same evidence means more where mistakes are common. Their share is the one at which the
confidences add up to it (Saerens, Latinne and Decaestecker 2002). Sound exceptions look like
mistakes too, so only a part of that sum is believed.
"""

import numpy as np

from ontoloki.prediction.logistic import Floats, chance

PLANTED = 0.05
"""The share of instances with a mistake for which the weights of the evidence hold."""
BELIEVED = 0.5
LEAST_SHARE = 0.001
_ROUNDS = 50


def prevalence_shift(log_odds: Floats, examined: int) -> float:
    """What to add to the log odds of these suspects, one for each instance that has any."""
    shift = 0.0
    for _ in range(_ROUNDS):
        share = LEAST_SHARE + BELIEVED * float(chance(log_odds + shift).sum()) / max(1, examined)
        shift = float(np.log(share / (1 - share) * (1 - PLANTED) / PLANTED))
    return round(shift, 2)
