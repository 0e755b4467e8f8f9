"""What examining the stated memberships, or the stated is_a links, comes to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.prediction.model import Model
from ontoloki.results.records import Suspect

UNJUDGED = -1


class Audit(NamedTuple):
    suspects: tuple[Suspect, ...]
    """The most confident first."""
    fit: NDArray[np.int16]
    """Beside each cell of `kb.asserted`, in its order. See `Results.fit`."""
    classes_examined: int
    instances_examined: int
    neighbours: csr_array | None = None
    """Instances by instances: the few nearest to each, with their similarity."""
    model: Model | None = None
    """What judged the memberships of individuals."""


def fit_of(plausibility: NDArray[np.floating]) -> NDArray[np.int16]:
    """In thousandths, the share that are no more plausible than each. NaN is not judged."""
    judged = np.sort(plausibility[~np.isnan(plausibility)])
    shares = 1000 * judged.searchsorted(plausibility, "right") // max(1, len(judged))
    return np.where(np.isnan(plausibility), UNJUDGED, shares).astype(np.int16)
