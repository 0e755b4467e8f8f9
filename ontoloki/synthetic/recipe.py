"""What a control knowledge base is to be like."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypedDict, get_args

from msgspec import Meta

from ontoloki.base.errors import SettingsError
from ontoloki.base.settings import Options

RuleKind = Literal[
    "value",
    "conjunction",
    "disjunction",
    "existential",
    "nested",
    "inverse",
    "count",
    "number",
    "date",
    "negation",
]
RULE_KINDS: tuple[RuleKind, ...] = get_args(RuleKind)
DependenceKind = Literal["none", "replicates", "batches", "cliques", "inheritance"]
MAX_CLASSES = 100_000

_Share = Annotated[float, Meta(ge=0, le=1)]


class Recipe(Options, frozen=True, kw_only=True):
    """Any two of `classes`, `depth` and `branching` fix the third."""

    instances: Annotated[int, Meta(ge=1, le=10**9)] = 500
    classes: Annotated[int, Meta(ge=3, le=MAX_CLASSES)] | None = None
    """With the root. 25, unless depth and branching are both given."""
    depth: Annotated[int, Meta(ge=1, le=30)] | None = None
    """Levels below the root."""
    branching: Annotated[int, Meta(ge=2, le=MAX_CLASSES)] | None = None
    rules: Annotated[tuple[RuleKind, ...], Meta(min_length=1)] = RULE_KINDS[:3]
    imbalance: Annotated[float, Meta(ge=1, le=1e9)] = 1.0
    """How many times more instances are assigned to the largest class than to the smallest."""
    outside: _Share = 0.0
    """The share of instances kept for the root alone, which makes all other classes rare."""
    multiple: _Share = 0.0
    """The share of instances that draw a second class."""
    noise_features: Annotated[int, Meta(ge=0, le=1000)] = 5
    """Facts on each instance that have nothing to do with its class."""
    missing: _Share = 0.0
    """The share of facts left out."""
    scrambled: _Share = 0.0
    """The share of assignments that are dealt out again at random."""
    dependence: DependenceKind = "none"
    """How rows depend on each other. With `inheritance` there are classes and no individuals."""
    group_size: Annotated[int, Meta(ge=1, le=1000)] = 5
    """The rows that each instance then becomes, or the instances in a clique."""
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    draw: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    """Another number gives other instances of the same classes and rules."""

    def __post_init__(self) -> None:
        if self.dependence == "inheritance" and not set(self.rules) <= set(RULE_KINDS[:3]):
            raise SettingsError("with inheritance, rules can be value, conjunction or disjunction")


class RecipeKeywords(TypedDict, total=False):
    instances: int
    classes: int | None
    depth: int | None
    branching: int | None
    rules: RuleKind | Sequence[RuleKind]
    imbalance: float
    outside: float
    multiple: float
    noise_features: int
    missing: float
    scrambled: float
    dependence: DependenceKind
    group_size: int
    seed: int
    draw: int
