"""The lines of a baseline file. A later release must still read every field here.

An OBO term goes by its CURIE, and anything else by its IRI.
"""

from msgspec import Struct

from ontoloki.base.settings import Settings
from ontoloki.results.records import Summary, Verdict

BASELINE_VERSION = 1


class Version(Struct):
    ontoloki_baseline: int


class Header(Version, kw_only=True):
    ontoloki_version: str
    method: int
    settings: Settings
    prefixes: dict[str, str]


class _Line(Struct, frozen=True, gc=False, omit_defaults=True, tag=str.lower, tag_field="is"):
    pass


class Input(_Line, frozen=True):
    name: str
    sha256: str


class Class(_Line, frozen=True):
    id: str
    label: str | None = None
    parents: tuple[str, ...] = ()
    stated: tuple[str, ...] | None = None
    """Where the stated links are not the parents."""
    axioms: tuple[str, ...] = ()
    annotations: dict[str, int] | None = None
    borrowed: bool = False
    in_scope: bool = True
    unsatisfiable: bool = False


class Obsolete(_Line, frozen=True):
    id: str
    replaced_by: str | None = None
    label: str | None = None
    annotations: dict[str, int] | None = None
    axioms: tuple[str, ...] = ()


class Name(_Line, frozen=True):
    """Something else that an axiom mentions."""

    id: str
    label: str


class Instance(_Line, frozen=True):
    id: str
    classes: tuple[str, ...] = ()
    label: str | None = None


class Score(_Line, frozen=True):
    """A class that had enough members to be tried."""

    id: str
    verdict: Verdict
    members: int
    score: float | None = None
    interval: tuple[float, float] | None = None
    significant: bool = False
    context: str | None = None
    held_out: tuple[int, int, int, int] | None = None
    """Members matched and missed, then others matched and rejected."""


class Known(_Line, frozen=True):
    """A finding that is not to count as new."""

    rule: str
    id: str | None = None
    about: str = ""
    """The instance, or else the property of the finding."""


class End(_Line, frozen=True):
    """Without it, the file was cut short."""

    summary: Summary


Line = Input | Class | Obsolete | Name | Instance | Score | Known | End
