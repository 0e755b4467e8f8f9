"""The stated change to one term, in words."""

from collections.abc import Iterator, Sequence

from ontoloki.base.names import Names
from ontoloki.gate.findings import borrowed_in
from ontoloki.releases.edits import Edit, Fate
from ontoloki.results.document import Results
from ontoloki.results.terms import in_full, with_labels

NAMED = 4
_CONDITIONS = 12


class EditWriter:
    def __init__(self, old: Results, new: Results) -> None:
        self._old, self._new = old, new
        others = {iri: name for r in (old, new) if r.terms for iri, name in r.terms.labels.items()}
        labels, classes = old.labels | others | new.labels, old.by_iri.keys() | new.by_iri.keys()
        self.borrowed = borrowed_in(old) | borrowed_in(new)
        self.names = Names(labels, old.prefixes | new.prefixes, classes=classes)

    def some(self, iris: Sequence[str]) -> str:
        rest = [f"{len(iris) - NAMED:,} more"] * (len(iris) > NAMED)
        return listed([*map(self.names.describe, iris[:NAMED]), *rest])

    def stated(self, edit: Edit) -> Iterator[str]:
        if place := self._place(edit):
            yield place
        if edit.former_iri:
            alone = "" if edit.is_logical or not self._old.terms else ", with the same axioms"
            yield f"has a new identifier, in place of {self.names.curie(edit.former_iri)}{alone}"
        if edit.former_label:
            yield f"relabelled from “{edit.former_label}”"
        yield from self._axioms(edit)
        for is_gone, verb in ((False, "changed"), (True, "removed")):
            kinds = [kind for kind, gone in edit.annotations if gone == is_gone]
            if labels := [f"“{self.names.labels.get(in_full(kind), kind)}”" for kind in kinds]:
                yield f"{verb} the {listed(labels)} annotations"

    def _place(self, edit: Edit) -> str | None:
        under = "under" if edit.is_class else "in"
        match edit.fate:
            case Fate.MERGED:
                return f"merged into {self.names.describe(self._new.obsolete[edit.iri] or '')}"
            case Fate.REMOVED if edit.is_class and not self._was_ours(edit.iri):
                return "no longer mentioned"
            case Fate.REMOVED if edit.is_class:
                return "removed, and not made obsolete"
            case Fate.NEW if edit.linked:
                return f"new, {under} {self.some(edit.linked)}"
            case Fate.NEW if edit.is_class and not edit.gained:
                return "new, with no parent"
            case Fate.NEW | Fate.REMOVED | Fate.OBSOLETE:
                return edit.fate.value
        if edit.linked and edit.unlinked:
            return f"moved from {self.some(edit.unlinked)} to {self.some(edit.linked)}"
        if edit.linked or edit.unlinked:
            when = "now" if edit.linked else "no longer"
            return f"{when} stated to be {under} {self.some(edit.linked or edit.unlinked)}"
        return None

    def _was_ours(self, iri: str) -> bool:
        old = self._old
        is_described = iri in old.labels or iri in old.parents or iri in old.asserted
        return is_described and iri not in self.borrowed

    def _axioms(self, edit: Edit) -> Iterator[str]:
        dropped, added = (
            {keyword: _of_kind(axioms, keyword) for keyword in _KEYWORDS}
            for axioms in (edit.axioms_removed, edit.axioms_added)
        )
        before, after = dropped["EquivalentTo"], added["EquivalentTo"]
        if len(before) == len(after) == 1 and (parts := _reworded(*before, *after)):
            verbs = zip(("drops", "adds"), parts, strict=True)
            changes = (f"{verb} {self._text(' and '.join(some))}" for verb, some in verbs if some)
            yield f"its logical definition {', and '.join(changes)}"
            before.clear()
            after.clear()
        for keyword, (gone, come, new) in _KEYWORDS.items():
            if dropped[keyword]:
                yield f"{gone} {self._texts(dropped[keyword])}"
            if added[keyword]:
                yield f"{new if edit.fate is Fate.NEW else come} {self._texts(added[keyword])}"

    def _texts(self, expressions: Sequence[str]) -> str:
        rest = [f"and {len(expressions) - _CONDITIONS} more"] * (len(expressions) > _CONDITIONS)
        return ", ".join([*map(self._text, expressions[:_CONDITIONS]), *rest])

    def _text(self, expression: str) -> str:
        return with_labels(expression, self.names)


_KEYWORDS = {
    "EquivalentTo": ("no longer defined as", "now defined as", "defined as"),
    "SubClassOf": ("drops", "adds", "with"),
    "DisjointWith": ("no longer disjoint with", "now disjoint with", "disjoint with"),
}


def kind_of(edit: Edit) -> str | None:
    """The weightiest thing that happened to the term."""
    kinds = {
        edit.fate.value: edit.fate is not Fate.KEPT,
        "with a changed parent link" if edit.is_class else "retyped": edit.linked or edit.unlinked,
        "with edited axioms": edit.axioms_added or edit.axioms_removed,
        "relabelled": edit.former_label,
        "with a new identifier": edit.former_iri,
        "reclassified by inference": edit.gained or edit.lost,
        "with edited annotations": edit.annotations,
    }
    return next((kind for kind, holds in kinds.items() if holds), None)


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else words[0]


def _of_kind(axioms: Sequence[str], keyword: str) -> list[str]:
    return [axiom.partition(" ")[2] for axiom in axioms if axiom.startswith(keyword)]


def _reworded(before: str, after: str) -> tuple[list[str], list[str]] | None:
    """The conditions that a definition drops and adds, if it keeps some and none is nested."""
    was, now = before.split(" and "), after.split(" and ")
    is_flat = all(part.count("(") == part.count(")") and '"' not in part for part in was + now)
    if not is_flat or set(was).isdisjoint(now):
        return None
    return [part for part in was if part not in now], [part for part in now if part not in was]
