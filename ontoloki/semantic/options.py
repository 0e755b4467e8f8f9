"""The choices that define a measure. The command line reads them without loading any maths."""

from typing import Annotated, Literal, get_args

import msgspec

from ontoloki.base.errors import SettingsError
from ontoloki.base.settings import Options

Combiner = Literal["best-match-average", "average", "maximum", "pooled-best-match-average"]
COMBINERS: tuple[Combiner, ...] = get_args(Combiner)
USUAL_COMBINERS = COMBINERS[:3]
InformationSource = Literal["auto", "instances", "structure"]

CONTENT_MEASURES = ("resnik", "lin", "jiang-conrath", "simrel")
PATH_MEASURES = (
    *("rada", "wu-palmer", "leacock-chodorow", "li", "choi-kim"),
    *("al-mubaid-nguyen", "nguyen-al-mubaid"),
)
FORMULAS = (
    *CONTENT_MEASURES,
    "phenodigm",
    *PATH_MEASURES,
    *("al-mubaid-clusters", "al-mubaid-bridges", "tversky", "rodriguez-egenhofer", "wang"),
)
"""The measures of two classes that rest on the hierarchy."""
UNTRAINED = (*FORMULAS, "simgic", "context-vectors")
_WEIGHTED = ("tversky", "al-mubaid-nguyen")


class MeasureSettings(Options, frozen=True, kw_only=True):
    measure: str = "resnik"
    combine: Combiner = "best-match-average"
    information: InformationSource = "auto"
    part_of: bool | None = None
    """Whether parts lie below their wholes. None: in GO, and where memberships pass that way."""
    alpha: Annotated[float, msgspec.Meta(ge=0, le=100)] | None = None
    """Tversky's weight for what only the first class has, or Al-Mubaid's power of the path."""
    beta: Annotated[float, msgspec.Meta(ge=0, le=100)] | None = None

    def __post_init__(self) -> None:
        if (self.alpha, self.beta) != (None, None) and self.measure not in _WEIGHTED:
            raise SettingsError(f"only {' and '.join(_WEIGHTED)} use alpha and beta")
        if self.measure == "al-mubaid-nguyen" and 0 in (self.alpha, self.beta):
            raise SettingsError("for al-mubaid-nguyen, alpha and beta must be above 0")

    def weights(self, usual: float) -> tuple[float, float]:
        alpha, beta = (usual if given is None else given for given in (self.alpha, self.beta))
        return alpha, beta
