"""The records in `results.json`. A later release must still read every field here."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from ontoloki.expressions.model import Expression


class _Record(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    pass


class Verdict(StrEnum):
    CONSISTENT = "consistent"
    PARTLY_CONSISTENT = "partly consistent"
    TOO_WEAK = "too weak to use"
    NO_PATTERN = "no pattern found"
    TOO_FEW_MEMBERS = "too few members"
    NO_PROPERTIES = "no informative properties"
    NO_CONTRAST = "nothing to compare against"

    @property
    def has_pattern(self) -> bool:
        """Whether the class has a rule worth reading."""
        return self in (Verdict.CONSISTENT, Verdict.PARTLY_CONSISTENT)


class Confusion(_Record, frozen=True, kw_only=True):
    """How a rule fared on the instances of a context."""

    members_matched: int
    members_missed: int
    others_matched: int
    others_rejected: int

    @property
    def members(self) -> int:
        return self.members_matched + self.members_missed

    @property
    def others(self) -> int:
        return self.others_matched + self.others_rejected

    @property
    def precision(self) -> float | None:
        """Share of matches that are members; None if nothing matched."""
        matched = self.members_matched + self.others_matched
        return self.members_matched / matched if matched else None

    @property
    def recall(self) -> float:
        return self.members_matched / self.members


class Clause(_Record, frozen=True):
    """One way to satisfy a rule, with the instances of the context that it matches."""

    text: str
    tree: Expression
    members: int
    others: int
    new_members: int
    """Members that no earlier clause matches."""


class Caveat(_Record, frozen=True, kw_only=True):
    """Something to know about a class before trusting, or acting on, its score."""

    kind: Literal[
        "decided_by_one_property",
        "inferred_from_features",
        "members_from_definition",
        "definition_agrees",
        "definition_differs",
        "name_disagrees",
        "same_members",
        "confusable_siblings",
        "missing_link",
        "mostly_one_subclass",
        "few_observations",
    ]
    message: str
    about: tuple[str, ...] = ()
    """The IRIs of the properties or other classes concerned."""


class LearnerScore(_Record, frozen=True, kw_only=True):
    """How one of several learners did on the same folds."""

    learner: str
    score: float
    f1: float
    accuracy: float
    conditions: int | None
    """None for a classifier, whose `rule` is empty."""
    rule: str


class Support(_Record, frozen=True, kw_only=True):
    """How far related instances back memberships: partners in the class, against chance."""

    partners: int
    in_class: int
    expected: float
    p_value: float


class ClassResult(_Record, frozen=True, kw_only=True):
    """One class. Every figure but those in `fitted` and `clauses` is held out."""

    iri: str
    label: str
    members: int
    verdict: Verdict
    score: float | None
    """Cohen's kappa; None if the class was not scored."""
    f1: float | None
    accuracy: float | None
    significant: bool
    rule: str | None
    """Manchester syntax with labels, the context first."""
    conditions: int | None
    interval: tuple[float, float] | None = None
    precision: float | None = None
    recall: float | None = None
    baseline_accuracy: float | None = None
    """The accuracy of always giving the commoner answer."""
    p_value: float | None = None
    q_value: float | None = None
    context: str | None = None
    """The ancestor within which the class was compared; None for all instances."""
    held_out: Confusion | None = None
    observations: Confusion | None = None
    """`held_out` with instances that depend on each other counted once, if any do. The interval
    and the p-value then rest on these counts."""
    fitted: Confusion | None = None
    """The rule shown, on the data that it was fitted to."""
    missed: tuple[int, ...] = ()
    """If it has a pattern, up to 25 members that this rule misses, as positions in `instances`."""
    extra: tuple[int, ...] = ()
    """Likewise, non-members that it matches."""
    tree: Expression | None = None
    """The rule without its context."""
    clauses: tuple[Clause, ...] = ()
    """The same rule as alternatives, those that carry most members first."""
    clauses_left_out: int = 0
    """The narrowest clauses of a rule too long to store. The figures include them."""
    relation: str | None = None
    """Set if members are annotated to the class by this relation, not instances of it."""
    weights: tuple[tuple[str, float], ...] = ()
    """From the sparse learner: the features that mark the class, each with its weight."""
    caveats: tuple[Caveat, ...] = ()
    comparison: tuple[LearnerScore, ...] = ()
    support: Support | None = None
    similar: tuple[tuple[str, float], ...] = ()
    """The most similar classes, each with its similarity."""


LIKELY = 0.5
"""The confidence from which a suspect is shown as a likely error."""


class Suspect(_Record, frozen=True, kw_only=True, rename={"class_": "class"}):
    """A member that does not fit its class, or a non-member that does."""

    instance: str
    class_: str
    kind: Literal["doubtful", "missing"]
    confidence: float
    reasons: tuple[str, ...] = ()
    """In Manchester syntax: what a doubtful member lacks, or a missing one has.

    Where there is no `why`, they are conditions of the class's rule.
    """
    rule_of: str | None = None
    """The class that the reasons are about, where that is an ancestor of `class_`."""
    better_class: str | None = None
    support: Support | None = None
    why: tuple[str, ...] = ()
    """In plain words, the weightiest first. Each reads on from the instance's name."""
    instead_of: str | None = None
    """For a missing class that is only more specific: the stated class above it."""

    def untold_better_class(self, reasons_shown: int | None = None) -> str | None:
        """The better class, unless one of the first so many reasons says that it fits."""
        is_told = any(reason.startswith("fits ") for reason in self.why[:reasons_shown])
        return None if is_told else self.better_class


class Proposal(_Record, frozen=True, kw_only=True, rename={"class_": "class"}):
    """An axiom that a class lacks."""

    class_: str
    kind: Literal["definition", "restriction"]
    tree: Expression
    """The whole of a definition, genus included, or one restriction."""
    confidence: float
    text: str = ""
    """The tree in Manchester syntax, with labels."""
    why: tuple[str, ...] = ()
    """In plain words, the weightiest first."""
    entails: tuple[tuple[str, str], ...] = ()
    """The direct is_a links, as child and parent, that follow once it is added."""


class Unsatisfiable(_Record, frozen=True, kw_only=True, rename={"class_": "class"}):
    """A class that can have no instance."""

    class_: str
    why: tuple[str, ...] = ()
    """Stated axioms that make it so, in Manchester syntax."""
    through: str | None = None
    """Given in place of `why`, if it only inherits the fault of this other class."""


class Equivalence(_Record, frozen=True, kw_only=True):
    """Live classes that are one class. Results know it by the first."""

    classes: tuple[str, ...]
    stated: bool
    """Whether equivalences between the names say so, rather than a cycle or their definitions."""


class Trial(_Record, frozen=True, kw_only=True):
    """What `left SubClassOf right` would do to the ontology. A rule or a suspect suggests it."""

    left: Expression
    right: Expression
    harm: str | None = None
    """Reads on from "It would". No export writes such an axiom."""
    entails: tuple[tuple[str, str], ...] = ()
    """The other direct is_a links, as child and parent, that follow once it is added."""
    is_known: bool = False
    """Whether it follows already. Only the parts of proposed definitions are listed for that."""


class Written(_Record, frozen=True, kw_only=True):
    """How the input is written, as far as the tools that run an export can tell."""

    types: tuple[str, ...] = ()
    """The properties that it has for rdf:type."""
    subclasses: tuple[str, ...] = ()
    """Likewise for rdfs:subClassOf."""
    by_restriction: tuple[str, ...] = ()
    """The properties of which an individual has a value by being typed with a restriction."""
    mixed_zones: tuple[str, ...] = ()
    """The properties in rules that have times both with and without a zone."""
    shared_names: tuple[str, ...] = ()
    """The labels and local names in rules and proposals that more than one thing goes by."""


class Pattern(_Record, frozen=True, kw_only=True):
    """A way in which names and definitions go together."""

    label: str
    """How its classes are named, with each variable in braces: `regulation of {filler}`."""
    tree: Expression
    """The definition, in which the variable `filler` is the class `?filler`."""
    variables: dict[str, str]
    """For each, the lowest class above all its values."""
    defined: dict[str, tuple[str, ...]] = {}
    """The classes that are defined in this way, each with its values of the variables."""
    proposed: dict[str, tuple[str, ...]] = {}
    """The same for the classes with such a definition among the proposals."""


class Summary(_Record, frozen=True, kw_only=True):
    score: float | None
    """The mean score of the classes that were scored; None if there are none."""
    instances: int
    classes_scored: int
    classes: int
    instances_covered: int
    """Instances that are members of at least one scored class."""
    mode: Literal["individuals", "subclasses"]
    features: int
    classes_examined: int = 0
    """Classes in which suspects were looked for."""
    instances_examined: int = 0


class LevelScore(_Record, frozen=True, kw_only=True):
    """The ontology's score once `level` layers of the hierarchy are peeled off."""

    level: int
    classes_scored: int
    score: float | None
