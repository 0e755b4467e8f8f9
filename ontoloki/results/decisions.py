"""What curators made of suspects and proposals: the table that the report's review downloads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from ontoloki.base.errors import InputError
from ontoloki.base.files import StrPath, uninert
from ontoloki.base.names import Names, Resolver
from ontoloki.base.notices import Notice
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import canonical
from ontoloki.read.tables.rows import column_name, read_rows
from ontoloki.results.document import Results
from ontoloki.results.records import Proposal, Suspect

ACCEPT, REJECT = "accept", "reject"
_REQUIRED = ("instance", "class", "kind", "decision")
_KEYWORDS = {"definition": "EquivalentTo", "restriction": "SubClassOf"}
_KINDS = ("doubtful", "missing", *_KEYWORDS)
_ANSWERS = {"accept": ACCEPT, "accepted": ACCEPT, "reject": REJECT, "rejected": REJECT, "": ""}

Key = tuple[str, str, str, str]
"""Instance, class, kind and axiom. A suspect has no axiom, and a proposal no instance."""


class Decision(NamedTuple):
    """One row, with names as they were written."""

    path: StrPath
    line: int
    instance: str
    class_: str
    kind: str
    axiom: str
    """Which proposal; if empty, all of this kind about the class."""
    decision: str
    """Empty if the row only holds a note."""
    note: str
    move_to: str | None
    """The class that a doubtful member gets instead. None if the table has no such column."""


def key_of(claim: Suspect | Proposal, names: Names) -> Key:
    if isinstance(claim, Suspect):
        return claim.instance, claim.class_, claim.kind, ""
    # Without labels, which may change from one release to the next.
    text = manchester(canonical(claim.tree), Names({}, names.prefixes))
    return "", claim.class_, claim.kind, " ".join([_KEYWORDS[claim.kind], *text.split()])


def read_decisions(path: StrPath | None) -> tuple[Decision, ...]:
    if path is None:
        return ()
    table = read_rows(path, columns=_REQUIRED)
    header = list(map(column_name, table.header.cells))
    if lacking := [name for name in _REQUIRED if name not in header]:
        reason = f"a decisions file needs the columns {', '.join(_REQUIRED)}"
        raise InputError(f"{reason}, and this has no {lacking[0]!r}", path, table.header.line)
    return tuple(
        _decision(dict(zip(header, map(uninert, cells), strict=True)), path, line)
        for line, cells in table.rows
    )


def _decision(cells: Mapping[str, str], path: StrPath, line: int) -> Decision:
    kind, answer = cells["kind"].casefold(), cells["decision"].casefold()
    if kind not in _KINDS:
        raise InputError(f"the kind is {kind!r}; choose from {', '.join(_KINDS)}", path, line)
    if answer not in _ANSWERS:
        raise InputError(f"the decision is {answer!r}; write accept or reject", path, line)
    is_proposal = kind in _KEYWORDS
    for needed in ["class"] + ["instance"] * (not is_proposal):
        if not cells[needed]:
            raise InputError(f"the row names no {needed}", path, line)
    return Decision(
        path=path,
        line=line,
        instance="" if is_proposal else cells["instance"],
        class_=cells["class"],
        kind=kind,
        axiom=" ".join(cells.get("axiom", "").split()) if is_proposal else "",
        decision=_ANSWERS[answer],
        note=cells.get("note", ""),
        move_to=cells.get("move_to"),
    )


@dataclass(frozen=True)
class Review:
    """Decisions, matched to one result. Those about anything that it lacks are kept as written."""

    results: Results
    rows: Sequence[Decision] = ()

    @cached_property
    def decisions(self) -> dict[Key, Decision]:
        """Each with IRIs for names."""
        found: dict[Key, Decision] = {}
        for row in map(self._resolved, self.rows):
            key = row.instance, row.class_, row.kind, row.axiom
            earlier = found.setdefault(key, row)
            if {earlier.decision, row.decision} == {ACCEPT, REJECT}:
                reason = f"this row and line {earlier.line} decide one thing in opposite ways"
                raise InputError(reason, row.path, row.line)
            if row.decision:
                found[key] = row
        return found

    def on(self, claim: Suspect | Proposal) -> Decision | None:
        if not self.decisions:
            return None
        key = key_of(claim, self.results.names)
        return self.decisions.get(key) or self.decisions.get((*key[:3], ""))

    def says(self, answer: str, claim: Suspect | Proposal) -> bool:
        return (decision := self.on(claim)) is not None and decision.decision == answer

    def without_rejected(self) -> Results:
        results = self.results
        if not self.decisions:
            return results
        suspects = tuple(s for s in results.suspects if not self.says(REJECT, s))
        proposals = tuple(p for p in results.proposals if not self.says(REJECT, p))
        rejected = len(results.suspects + results.proposals) - len(suspects + proposals)
        lines = tuple(f"line {row.line}" for row in self.unmatched())
        counts = (
            ("suspects and proposals left out, as rejected in review", rejected, ()),
            ("decisions about nothing that this run suspects or proposes", len(lines), lines[:5]),
        )
        notices = (
            Notice(kind="info", count=count, message=message, examples=examples)
            for message, count, examples in counts
            if count
        )
        return replace(self._keeping(suspects, proposals), notices=(*results.notices, *notices))

    def only_accepted(self) -> Results:
        proposals = tuple(p for p in self.results.proposals if self.says(ACCEPT, p))
        return self._keeping(tuple(self._accepted_suspects()), proposals)

    def _keeping(self, suspects: tuple[Suspect, ...], proposals: tuple[Proposal, ...]) -> Results:
        defined = {proposal.class_ for proposal in proposals if proposal.kind == "definition"}
        patterns = tuple(
            replace(pattern, proposed={c: v for c, v in pattern.proposed.items() if c in defined})
            for pattern in self.results.patterns
        )
        return replace(self.results, suspects=suspects, proposals=proposals, patterns=patterns)

    def unmatched(self) -> list[Decision]:
        """The rows that are about no suspect or proposal of the results."""
        claims: list[Suspect | Proposal] = [*self.results.suspects, *self.results.proposals]
        used = set(map(self.on, claims))
        return [d for d in self.decisions.values() if d not in used]

    def _accepted_suspects(self) -> Iterator[Suspect]:
        for suspect in self.results.suspects:
            if (decision := self.on(suspect)) and decision.decision == ACCEPT:
                if suspect.kind == "doubtful" and decision.move_to is not None:
                    self._require_class(decision)
                    yield replace(suspect, better_class=decision.move_to or None)
                else:
                    yield suspect

    def _require_class(self, decision: Decision) -> None:
        if decision.move_to and decision.move_to not in self._classes:
            reason = f"move_to is {decision.move_to!r}, which names no class in the results"
            raise InputError(reason, decision.path, decision.line)

    @cached_property
    def _classes(self) -> set[str]:
        results = self.results
        return {*results.by_iri, *results.parents, *results.children, *results.asserted}

    @cached_property
    def _resolvers(self) -> dict[str, Resolver]:
        among = {"instance": set(self.results.instances), "class": self._classes}
        return {kind: Resolver(self.results.names, iris, kind) for kind, iris in among.items()}

    def _resolved(self, row: Decision) -> Decision:
        def iri(name: str, kind: str) -> str:
            results = self.results
            if not name or (successor := results.obsolete.get(results.names.expand(name))):
                return name and str(successor)
            if len(found := self._resolvers[kind].find(name)) > 1:
                reason = f"{name!r} names more than one {kind}; write its CURIE"
                raise InputError(reason, row.path, row.line)
            return found[0] if found else name

        return row._replace(
            instance=iri(row.instance, "instance"),
            class_=iri(row.class_, "class"),
            move_to=row.move_to and iri(row.move_to, "class"),
        )
