"""Every choice that can change a result. Results record them, and `check` compares them."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Protocol, Self, TypedDict, cast, get_args

import msgspec

from ontoloki.base.errors import SettingsError
from ontoloki.base.wording import suggestion

InstanceMode = Literal["auto", "individuals", "subclasses"]
Sampler = Literal["nearest", "random", "all"]
LearnerName = Literal["rules", "tree", "oner", "majority", "sparse"]
ClassifierName = Literal["logistic", "forest"]
"""From scikit-learn. They give no rule, and so are only compared."""
AnyLearner = LearnerName | ClassifierName
FeatureKind = Literal["value", "existential", "type", "inverse", "count", "range", "negation"]
FEATURE_KINDS: tuple[FeatureKind, ...] = get_args(FeatureKind)
_CLASSIFIERS = get_args(ClassifierName)
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
}


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A group of validated choices, each with a default."""

    @classmethod
    def from_options(cls, **options: Any) -> Self:
        """Validate options as users give them: None is the default, one name a list of one."""
        defaults = msgspec.structs.asdict(cls())
        for key in options:
            if key not in defaults and options[key] is not None:
                raise SettingsError(f"no setting named {key!r}{suggestion(key, defaults)}")
        given = {
            key: (value,)
            if isinstance(value, str) and isinstance(defaults.get(key), tuple)
            else value
            for key, value in options.items()
            if value is not None
        }
        try:
            return msgspec.convert(given, cls)
        except msgspec.ValidationError as error:
            raise SettingsError(_in_plain_words(str(error), options)) from None


def _in_plain_words(fault: str, options: dict[str, Any]) -> str:
    """What msgspec found, as in ``scrambled is 5, but must be a number <= 1.0``."""
    if not (found := re.fullmatch(r"(.*?)(?:, got .*)? - at `\$\.(\w+).*", fault)):
        return fault
    fault, key = found.groups()
    if wanted := re.fullmatch(r"Expected `(\w+)[^`]*`(.*)", fault):
        kind = _KINDS.get(wanted[1], wanted[1])
        return f"{key} is {options[key]!r}, but must be {kind}{wanted[2]}"
    return f"{key} cannot be {options[key]!r}"


class LoadSettings(Options, frozen=True, kw_only=True):
    """How files become a knowledge base."""

    instances: InstanceMode = "auto"
    language: str = "en"
    prefixes: tuple[str, ...] = ()
    """Further CURIE prefixes, each as ``"ex: http://example.org/"``."""
    type_properties: tuple[str, ...] = ()
    """Properties that state a membership, besides rdf:type."""
    subclass_properties: tuple[str, ...] = ()
    """Properties that lead from a class to its parent, besides rdfs:subClassOf."""
    columns: tuple[str, ...] = ()
    """The roles of a table's columns, each as ``"genes.tsv: instance=gene, class=term"``."""
    evidence_codes: tuple[str, ...] = ()
    """Keep only annotations with these codes; empty keeps every code but ND."""
    exclude_evidence_codes: tuple[str, ...] = ()
    aspects: tuple[str, ...] = ()
    qualifiers: tuple[str, ...] = ()
    """Further relations that count as memberships, such as contributes_to; or "all"."""
    annotation_features: bool = False
    """Let rules read memberships that came from an annotation file."""
    reason: bool = False


class Settings(LoadSettings, frozen=True, kw_only=True):
    """How a knowledge base is loaded and scored."""

    classes: tuple[str, ...] = ()
    root: str | None = None
    base_iris: tuple[str, ...] = ()
    learner: Annotated[tuple[AnyLearner, ...], msgspec.Meta(min_length=1)] = ("rules",)
    """The first gives the score and the rule; the others are compared with it."""
    negatives: Sampler = "nearest"
    distance: str = "jaccard"
    """What `nearest` means: Jaccard over features, or the name of a similarity measure."""
    min_members: Annotated[int, msgspec.Meta(ge=2)] = 5
    min_support: Annotated[int, msgspec.Meta(ge=1)] = 2
    folds: Annotated[int, msgspec.Meta(ge=2, le=100)] = 10
    depth: Annotated[int, msgspec.Meta(ge=1, le=4)] = 2
    features: tuple[FeatureKind, ...] = FEATURE_KINDS
    exclude_properties: tuple[str, ...] = ()
    keep_properties: tuple[str, ...] = ()
    """Numbers that look like row numbers or identifiers, but measure something."""
    group_by: str | None = None
    """Instances that share a value of this property stay in one fold."""
    count_copies: bool = False
    """Take each instance as an observation, even one that repeats another beyond chance."""
    level: Annotated[int, msgspec.Meta(ge=0)] = 0
    """Layers of the hierarchy to peel off before scoring."""
    slim: str | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0

    @classmethod
    def from_options(cls, **options: Any) -> Self:
        """The score is always that of a rule, so the learners that give one come first."""
        settings = super().from_options(**options)
        ordered = (*(settings.rule_learners or ("rules",)), *settings.classifiers)
        return msgspec.structs.replace(settings, learner=ordered)

    @property
    def rule_learners(self) -> tuple[LearnerName, ...]:
        return tuple(cast(LearnerName, n) for n in self.learner if n not in _CLASSIFIERS)

    @property
    def classifiers(self) -> tuple[str, ...]:
        return tuple(name for name in self.learner if name in _CLASSIFIERS)


# The same settings as the Python verbs take them. A test holds each to its group's fields.

OneOrMore = str | Sequence[str]


class Classifier(Protocol):
    """Any scikit-learn classifier."""

    def fit(self, X: Any, y: Any) -> Any: ...


class LoadKeywords(TypedDict, total=False):
    instances: InstanceMode
    language: str
    prefixes: OneOrMore
    type_properties: OneOrMore
    subclass_properties: OneOrMore
    columns: OneOrMore
    evidence_codes: OneOrMore
    exclude_evidence_codes: OneOrMore
    aspects: OneOrMore
    qualifiers: OneOrMore
    annotation_features: bool
    reason: bool


class TableKeywords(LoadKeywords, total=False):
    min_support: int
    depth: int
    features: FeatureKind | Sequence[FeatureKind]
    exclude_properties: OneOrMore
    keep_properties: OneOrMore


class StudyKeywords(TableKeywords, total=False):
    classes: OneOrMore
    root: str | None
    base_iris: OneOrMore
    learner: AnyLearner | Classifier | Sequence[AnyLearner | Classifier]
    distance: str
    min_members: int
    folds: int
    group_by: str | None
    count_copies: bool
    level: int
    slim: str | None
    seed: int


class ScoreKeywords(StudyKeywords, total=False):
    negatives: Sampler
