"""A project's own demands: score thresholds, a profile of levels, and exceptions."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from msgspec.structs import replace

from ontoloki.base.errors import InputError, OntolokiError
from ontoloki.base.names import Resolver
from ontoloki.base.wording import suggestion
from ontoloki.gate.config import Exemption, Threshold, read_text
from ontoloki.gate.findings import Finding, finding
from ontoloki.gate.rules import RULES, Level
from ontoloki.results.document import Results


def read_profile(path: Path) -> dict[str, Level]:
    """ROBOT's format: a level and a rule on each line. A rule left out is not run."""
    profile: dict[str, Level] = {}
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        words = re.findall(r"[^\s,;\"]+", line.partition("#")[0])
        if not words:
            continue
        if len(words) != 2:
            raise InputError("expected a level, a tab and a rule name", path, number)
        level, rule = words[0].upper(), words[1].lower()
        if level not in Level.__members__:
            raise InputError(f"no level named {words[0]!r}; use ERROR, WARN or INFO", path, number)
        if rule not in RULES:
            raise InputError(f"no rule named {words[1]!r}{suggestion(rule, RULES)}", path, number)
        if profile.setdefault(rule, Level(level)) != level:
            raise InputError(f"{rule} already has the level {profile[rule]}", path, number)
    if not profile:
        raise InputError("names no rule, so nothing would be checked", path)
    return profile


def resolved(thresholds: Sequence[Threshold], results: Results) -> list[Threshold]:
    """The thresholds with IRIs for names, so that they apply to the baseline too."""
    classes = Resolver(
        results.names, results.by_iri.keys() | results.children.keys(), "class", results.obsolete
    )
    return [
        replace(
            threshold,
            class_=None if threshold.class_ is None else classes.resolve(threshold.class_),
            branch=None if threshold.branch is None else classes.resolve(threshold.branch),
        )
        for threshold in thresholds
    ]


def shortfalls(results: Results, thresholds: Sequence[Threshold]) -> Iterator[Finding]:
    for threshold in thresholds:
        iri = threshold.class_ or threshold.branch
        if threshold.branch:
            what, among = "mean score of the branch", results.branch(threshold.branch)
        else:
            what, among = ("score", {iri}) if iri else ("mean score", set(results.by_iri))
        scores = [result.score or 0 for result in results.scored if result.iri in among]
        if not scores or fmean(scores) < threshold.min_score - 1e-9:
            found = f"{fmean(scores):.3f}" if scores else "not scored"
            value = f"{found}, where at least {threshold.min_score:g} is required"
            yield finding("below_threshold", iri, value, results.names, what)


class Exemptions:
    """Matches findings to exceptions, and remembers which exceptions matched nothing."""

    def __init__(self, exemptions: Sequence[Exemption], releases: Sequence[Results]) -> None:
        self._unused = dict.fromkeys(exemptions, "it matches no finding")
        self._by_target: dict[tuple[str, str | None, str | None], Exemption] = {}
        self._names = releases[0].names
        if not exemptions:
            return
        classes = [Resolver(one.names, one.by_iri, "class", one.obsolete) for one in releases]
        instances = [Resolver(one.names, set(one.instances), "instance") for one in releases]
        for exemption in exemptions:
            try:
                target = _iri(exemption.class_, classes), _iri(exemption.instance, instances)
                self._by_target[exemption.rule, *target] = exemption
            except OntolokiError as error:
                # Its class may have gone. It excuses nothing, so the check can safely go on.
                self._unused[exemption] = str(error)

    def reason_for(self, found: Finding) -> str | None:
        targets = [(found.class_, found.instance)]
        if found.instance:
            targets += [(found.class_, None), (None, found.instance)]
        for target in targets:
            if exemption := self._by_target.get((found.rule, *target)):
                self._unused.pop(exemption, None)
                return exemption.reason
        return None

    def unused(self) -> Iterator[Finding]:
        for exemption, why in self._unused.items():
            subject = ", ".join(filter(None, (exemption.instance, exemption.class_)))
            found = finding("unused_exception", None, why, self._names, exemption.rule)
            yield replace(found, subject=subject or found.subject)


def _iri(name: str | None, resolvers: Sequence[Resolver]) -> str | None:
    if name is None:
        return None
    return next((one for one in resolvers if one.find(name)), resolvers[0]).resolve(name)
