"""The choices that define a measure. The command line reads them without loading any maths."""

from typing import Annotated, Literal, get_args

import msgspec

from ontoloki.base.settings import Options

Combiner = Literal["best-match-average", "average", "maximum"]
COMBINERS: tuple[Combiner, ...] = get_args(Combiner)
InformationSource = Literal["auto", "instances", "structure"]

CONTENT_MEASURES = ("resnik", "lin", "jiang-conrath", "simrel")
PATH_MEASURES = (
    *("rada", "wu-palmer", "leacock-chodorow", "li", "choi-kim"),
    *("al-mubaid-nguyen", "nguyen-al-mubaid"),
)
FORMULAS = (
    *CONTENT_MEASURES,
    *PATH_MEASURES,
    *("al-mubaid-clusters", "al-mubaid-bridges", "tversky", "rodriguez-egenhofer", "wang"),
)


class MeasureSettings(Options, frozen=True, kw_only=True):
    measure: str = "resnik"
    combine: Combiner = "best-match-average"
    information: InformationSource = "auto"
    part_of: bool | None = None
    """Whether parts lie below their wholes. None: in GO, and where memberships pass that way."""
    alpha: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0.5
    """Tversky's weight for what only the first class has."""
    beta: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0.5
