"""The outcome of one evaluation, and its file, `results.json`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath
from ontoloki.base.guard import were_read, will_read
from ontoloki.base.names import Names, Resolver
from ontoloki.base.notices import InputFile, Notice
from ontoloki.base.settings import Settings
from ontoloki.results.records import (
    ClassResult,
    Equivalence,
    LevelScore,
    Pattern,
    Proposal,
    Summary,
    Suspect,
    Trial,
    Unsatisfiable,
    Written,
)
from ontoloki.results.terms import Terms

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
DETAILS_NAME = "details.json.gz"
MODEL_NAME = "model.msgpack.gz"
METHOD = 2
"""Rises whenever the same input would score differently, so that a comparison can allow for it."""


class Results(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """Scores, rules and suspects, with enough of the input to explain and compare them."""

    format_version: int = FORMAT_VERSION
    ontoloki_version: str
    method: int = 1
    """The edition of the scoring method."""
    summary: Summary
    settings: Settings
    inputs: tuple[InputFile, ...]
    notices: tuple[Notice, ...]
    levels: tuple[LevelScore, ...] = ()
    classes: tuple[ClassResult, ...]
    """Every class in scope, in IRI order."""
    suspects: tuple[Suspect, ...]
    proposals: tuple[Proposal, ...] = ()
    """The most confident first."""
    patterns: tuple[Pattern, ...] = ()
    """The most used first."""
    parents: dict[str, tuple[str, ...]]
    """For each class that has any, in scope or not, the classes that its members pass up to."""
    stated: dict[str, tuple[str, ...]] = {}
    """The is_a links as written, for each class where they are not its `parents`."""
    unsatisfiable: tuple[Unsatisfiable, ...] = ()
    equivalent: tuple[Equivalence, ...] = ()
    trials: tuple[Trial, ...] | None = None
    """Those that showed harm or further links. None if no reasoner has tried anything."""
    written: Written | None = None
    obsolete: dict[str, str | None]
    """Identifiers that no longer name a class of their own, each with its replacement."""
    implied_by: dict[str, tuple[tuple[str, bool], ...]] = {}
    """For each property in a rule, the others that imply it, each with whether it is inverted."""
    transitive: tuple[str, ...] = ()
    instances: tuple[str, ...]
    asserted: dict[str, tuple[int, ...]]
    """For each class, its stated members as positions in `instances`."""
    fit: dict[str, tuple[int, ...]] = {}
    """Beside each entry of `asserted`, in thousandths: the share of this input's assertions that
    are no more plausible than it. -1 if there is nothing to judge it by."""
    terms: Terms | None = None
    """None in results that were made before reviews were."""
    labels: dict[str, str]
    prefixes: dict[str, str]

    def __repr__(self) -> str:
        return f"<Results: score {self.summary.score} over {self.summary.classes_scored} classes>"

    def __getitem__(self, name: str) -> ClassResult:
        """The class with this IRI, CURIE, label or local name."""
        return self.by_iri[self.names.resolve(name, self.by_iri, "class", self.obsolete)]

    def __contains__(self, name: str) -> bool:
        return bool(Resolver(self.names, self.by_iri, "class").find(name))

    def __iter__(self) -> Iterator[ClassResult]:
        return iter(self.classes)

    @cached_property
    def names(self) -> Names:
        return Names(self.labels, self.prefixes, classes=self.by_iri)

    @cached_property
    def companions(self) -> dict[str, bytes | Path]:
        """The files that go with these results, by name: the content of each, or where it lies."""
        return {}

    @cached_property
    def by_iri(self) -> dict[str, ClassResult]:
        return {result.iri: result for result in self.classes}

    @cached_property
    def scored(self) -> tuple[ClassResult, ...]:
        return tuple(result for result in self.classes if result.score is not None)

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {}
        for child, parents in self.parents.items():
            for parent in parents:
                children.setdefault(parent, []).append(child)
        return children

    @cached_property
    def former_names(self) -> dict[str, list[str]]:
        """For each class that has any, the other identifiers that stand for it."""
        former: dict[str, list[str]] = {}
        for old, new in self.obsolete.items():
            if new is not None:
                former.setdefault(new, []).append(old)
        return former

    def stated_parents(self, iri: str) -> tuple[str, ...]:
        return self.stated.get(iri, self.parents.get(iri, ()))

    def branch(self, iri: str) -> set[str]:
        """A class and all below it."""
        return reachable([iri], self.children)

    def members_of(self, iri: str) -> set[str]:
        return {
            self.instances[position]
            for below in self.branch(iri)
            for position in self.asserted.get(below, ())
        }

    def classes_frame(self) -> pd.DataFrame:
        """The rows of `classes.tsv`."""
        import pandas as pd

        from ontoloki.results.tables import class_table

        header, rows = class_table(self.classes, self.names)
        return pd.DataFrame(rows, columns=header)

    def suspects_frame(self) -> pd.DataFrame:
        """The suspects, most confident first."""
        import pandas as pd

        from ontoloki.results.tables import suspect_table

        header, rows = suspect_table(self.suspects, self.names)
        return pd.DataFrame(rows, columns=header)

    def to_json(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"


def reachable(starts: Iterable[str], links: Mapping[str, Sequence[str]]) -> set[str]:
    """These classes, and all that the links lead to from them."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        for iri in links.get(waiting.pop(), ()):
            if iri not in found:
                found.add(iri)
                waiting.append(iri)
    return found


class _Header(msgspec.Struct):
    format_version: int


def version_of(data: bytes) -> int:
    return msgspec.json.decode(data, type=_Header).format_version


def load_results(source: Results | StrPath) -> Results:
    """Read a `results.json`, or the one in a folder. Results in memory pass through."""
    results = source if isinstance(source, Results) else _read_results(Path(source))
    were_read(results.inputs)
    return results


def _read_results(path: Path) -> Results:
    if path.is_dir():
        path /= "results.json"
    elif path.name == "report.html":
        path = path.with_name("results.json")
    elif path.suffix == ".jsonl":
        raise InputError("a baseline file serves only `check`; give the results of evaluate", path)
    will_read(path)
    try:
        data = path.read_bytes()
        version = version_of(data)
        if version > FORMAT_VERSION:
            raise InputError(f"has format version {version}; upgrade ontoloki to read it", path)
        results = msgspec.json.decode(data, type=Results)
        require_whole(results, path)
        beside = (path.with_name(name) for name in (DETAILS_NAME, MODEL_NAME))
        results.companions.update((file.name, file) for file in beside if file.is_file())
        return results
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"not a results.json from ontoloki evaluate ({error})", path) from None


def require_whole(results: Results, path: Path) -> None:
    """Refuse a file whose parts do not agree, as after an edit by hand or a bad merge."""
    count = len(results.instances)
    for iri, members in results.asserted.items():
        is_fitted = not results.fit or len(results.fit.get(iri, ())) == len(members)
        if not is_fitted or (members and not 0 <= min(members) <= max(members) < count):
            raise InputError(f"is damaged: the members of {iri} are not all there", path)
    for result in results.scored:
        if not (result.interval and result.held_out and result.members > 0):
            raise InputError(f"is damaged: the score of {result.iri} lacks its figures", path)
