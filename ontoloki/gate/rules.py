"""The named rules that findings come from, with their default levels."""

from enum import StrEnum
from typing import NamedTuple

from ontoloki.base.errors import SettingsError


class Level(StrEnum):
    """ROBOT's levels, the gravest first."""

    ERROR = "ERROR"
    WARN = "WARN"
    INFO = "INFO"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {level: rank for rank, level in enumerate(Level)}


class Rule(NamedTuple):
    level: Level
    title: str


# Only a threshold that the user set, or a change for the worse, is an ERROR.
RULES = {
    "below_threshold": Rule(Level.ERROR, "Below the threshold"),
    "implausible_member": Rule(Level.ERROR, "Implausible new link or membership"),
    "newly_unsatisfiable": Rule(Level.ERROR, "Can no longer have an instance"),
    "newly_merged": Rule(Level.ERROR, "Became the same class as another"),
    "score_dropped": Rule(Level.ERROR, "Score dropped"),
    "ontology_score_dropped": Rule(Level.ERROR, "Scores dropped throughout"),
    "members_misplaced": Rule(Level.ERROR, "Members misplaced"),
    "members_lost": Rule(Level.ERROR, "Lost its members"),
    "instances_lost": Rule(Level.ERROR, "Much of the data is gone"),
    "class_vanished": Rule(Level.ERROR, "Gone, but not obsolete"),
    "context_changed": Rule(Level.WARN, "Lower, against other neighbours"),
    "no_longer_scored": Rule(Level.WARN, "No longer scored"),
    "obsolete_class_used": Rule(Level.WARN, "Obsolete, but still in use"),
    "undefined_class_used": Rule(Level.WARN, "In use, but not defined"),
    "input_doubtful": Rule(Level.WARN, "Input that may be misread"),
    "doubtful_member": Rule(Level.WARN, "Doubtful member"),
    "missing_member": Rule(Level.WARN, "Possibly missing member"),
    "repeated_term": Rule(Level.WARN, "May repeat another term"),
    "odd_class_out": Rule(Level.WARN, "No pattern, unlike its siblings"),
    "decided_by_one_property": Rule(Level.WARN, "One property decides it"),
    "inferred_from_features": Rule(Level.WARN, "The rule may be circular"),
    "definition_differs": Rule(Level.WARN, "Differs from its definition"),
    "unsatisfiable_class": Rule(Level.WARN, "Can have no instance"),
    "classes_merged": Rule(Level.WARN, "The same class as another"),
    "missing_link": Rule(Level.WARN, "May lack a subclass link"),
    "name_disagrees": Rule(Level.WARN, "Name and definition disagree"),
    "proposed_definition": Rule(Level.INFO, "Could be defined"),
    "proposed_restriction": Rule(Level.INFO, "May lack a restriction"),
    "members_from_definition": Rule(Level.INFO, "Members follow from its definition"),
    "same_members": Rule(Level.INFO, "Same members as another class"),
    "confusable_siblings": Rule(Level.INFO, "Hard to tell from a sibling"),
    "no_pattern": Rule(Level.INFO, "No pattern found"),
    "suspects_unlisted": Rule(Level.INFO, "Further, unlikely suspects"),
    "method_changed": Rule(Level.INFO, "The baseline is of an earlier method"),
    "input_skipped": Rule(Level.INFO, "Input left out"),
    "unused_exception": Rule(Level.INFO, "Exception no longer needed"),
}

MILDER = {
    "implausible_member": "doubtful_member",
    "newly_unsatisfiable": "unsatisfiable_class",
    "newly_merged": "classes_merged",
}
"""For a rule about a change, the one that finds the same thing in a single release."""


def failing_level(name: str) -> Level | None:
    """The level that `--fail-on` names, in any letter case; None for "none"."""
    if name.upper() not in (*Level, "NONE"):
        raise SettingsError(f"fail_on is {name!r}; choose from ERROR, WARN, INFO, none")
    return Level.__members__.get(name.upper())
