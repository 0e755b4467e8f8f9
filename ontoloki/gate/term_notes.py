"""A review in words: a line or two for each term that changed, the worst first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ontoloki.base.outline import Item, shortened
from ontoloki.base.wording import counted
from ontoloki.gate.edit_wording import NAMED, EditWriter, kind_of, listed
from ontoloki.gate.findings import Finding
from ontoloki.gate.review import TermReview
from ontoloki.gate.rules import Level
from ontoloki.releases.edits import Edit, Fate
from ontoloki.releases.method import have_same_inputs
from ontoloki.releases.turnover import Ancestry
from ontoloki.results.records import LIKELY

FIT_LEGEND = (
    "Fit ranks a link or membership among all those of this ontology, from 0 to 100, by how well"
    " the term's words and facts agree with the others there. 50 is typical. It is no proof."
)

_ABOUT_A_TERM = frozenset(
    {"implausible_member", "doubtful_member", "missing_member", "repeated_term"}
    | {"newly_unsatisfiable", "newly_merged", "unsatisfiable_class", "classes_merged"}
    | {"name_disagrees"}
)
_GOOD_FIT, _LOW_FIT = 200, 50
_PROPOSALS = 2
_LINE, _BRIEF = 900, 250
_MOST_RENAMED = 20


class TermNotes:
    def __init__(self, review: TermReview, findings: Sequence[Finding]) -> None:
        old, new = self._old, self._new = review.old, review.new
        self._fits = review.ranking.fits
        self._above_old, self._above_new = Ancestry(old.parents), Ancestry(new.parents)
        self._words = EditWriter(old, new)
        self._names = self._words.names
        edits = {edit.iri: edit for edit in reversed(review.edits)}
        self._found: dict[str, list[Finding]] = defaultdict(list)
        for found in findings:
            term, is_grave = found.instance or found.class_, found.level is Level.ERROR
            is_told = found.rule in _ABOUT_A_TERM and found.level is not Level.INFO
            if term and is_told and (is_grave or (term in edits and _is_own(edits[term]))):
                self._found[term].append(found)
                edits.setdefault(term, Edit(iri=term, is_class=True))
        self.told = {found for group in self._found.values() for found in group}
        """The findings that stand beside their terms."""
        self._by_parent = self._consequences(edits)
        self.borrowed, self.renamed, self.edits = self._sorted_out(edits)

    def summary(self) -> str:
        """As in ``Terms changed: 2 new, 1 relabelled.``"""
        parts = []
        for noun, is_class in (("Terms", True), ("Instances", False)):
            edits = (edit for edit in (*self.edits, *self.renamed) if edit.is_class == is_class)
            if kinds := Counter(filter(None, map(kind_of, edits))):
                counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
                parts.append(f"{noun} changed: {counts}.")
        if parts or self.edits:
            return " ".join(parts) or "The logic of the ontology changed."
        if self.borrowed:
            return "Only terms of other ontologies changed."
        if have_same_inputs(self._old, self._new):
            return "The inputs are the same as the baseline's."
        if self._new.summary.mode == "individuals":
            return "No class or membership changed. Edits to facts show only in the scores."
        if not self._old.terms:
            return "No term is new, moved or relabelled. This baseline cannot show other edits."
        return (
            "No term's axioms or annotations changed. The order of lines, annotations on axioms,"
            " and edits to properties are not reviewed."
        )

    def item(self, edit: Edit) -> Item:
        stated = "; ".join(self._words.stated(edit)) or "affected by the change"
        details = [f"{f.level} {f.rule}: {f.value}" for f in self._found.get(edit.iri, ())]
        if outcome := " ".join([*self._fit(edit), *self._inferred(edit)]):
            details.append(outcome)
        details += self._proposals(edit)
        lead = f"{self._names.describe(edit.iri)}: {stated}."
        return shortened(lead, 2 * _LINE), [shortened(detail, _LINE) for detail in details]

    def brief(self, edit: Edit) -> Item:
        kind = kind_of(edit) or "affected"
        if edit.fate is Fate.NEW and not (edit.iri in self._new.labels or edit.gained):
            kind = "newly mentioned, and no input gives it a label or a parent"
        return shortened(f"{self._names.describe(edit.iri)}: {kind}", _BRIEF), ()

    def level(self, edit: Edit) -> Level:
        found = self._found.get(edit.iri)
        return found[0].level if found else Level.INFO

    def shows_fit(self, edits: Sequence[Edit]) -> bool:
        return any(True for edit in edits for _ in self._fit(edit))

    def _consequences(self, edits: dict[str, Edit]) -> dict[tuple[str, bool], list[str]]:
        """For an edited class: those that the reasoner put below it (True), or took away."""
        moved = defaultdict(list)
        for edit in (edit for edit in edits.values() if edit.is_class and not edit.is_logical):
            for is_gain, parents in ((True, edit.gained), (False, edit.lost)):
                for parent in parents:
                    if parent in edits and edits[parent].is_logical:
                        moved[parent, is_gain].append(edit.iri)
        return {key: sorted(children) for key, children in moved.items()}

    def _sorted_out(self, edits: dict[str, Edit]) -> tuple[list[Edit], list[Edit], list[Edit]]:
        theirs = {iri for one in (self._old, self._new) if one.terms for iri in one.terms.borrowed}
        merged = {found.class_ for found in self.told if found.rule == "newly_merged"}
        live = {
            iri for one in self._new.equivalent if one.classes[0] in merged for iri in one.classes
        }
        borrowed, renamed, own = [], [], []
        for edit in sorted(edits.values(), key=self._urgency):
            if edit.iri in self._found:
                own.append(edit)
            elif edit.fate is Fate.MERGED and edit.iri in live:
                continue  # The class that it became one with has the finding.
            elif edit.iri in theirs:
                borrowed.append(edit)
            elif edit.former_iri and not (edit.is_logical or edit.former_label):
                renamed.append(edit)
            elif _is_own(edit) or not self._is_told_by_parents(edit):
                own.append(edit)
        if len(renamed) <= _MOST_RENAMED:
            return borrowed, [], sorted(own + renamed, key=self._urgency)
        return borrowed, renamed, own

    def _is_told_by_parents(self, edit: Edit) -> bool:
        keys = [*((iri, True) for iri in edit.gained), *((iri, False) for iri in edit.lost)]
        return all(0 < len(self._by_parent.get(key, ())) <= NAMED for key in keys)

    def _urgency(self, edit: Edit) -> tuple[object, ...]:
        fit = min((self._fits.get((edit.iri, iri), 1000) for iri in edit.gained), default=1000)
        is_removal = edit.fate is Fate.REMOVED and edit.is_class
        weights = is_removal, edit.is_class, edit.is_logical, bool(edit.gained or edit.lost)
        return self.level(edit).rank, *(not weight for weight in weights), fit, edit.iri

    def _fit(self, edit: Edit) -> Iterator[str]:
        doubted = {found.class_ for found in self._found.get(edit.iri, ())}
        judged = [iri for iri in edit.claimed if (edit.iri, iri) in self._fits]
        for iri in sorted(judged, key=lambda iri: self._fits[edit.iri, iri])[:NAMED]:
            fit = self._fits[edit.iri, iri]
            word = "Good" if fit >= _GOOD_FIT else "Fair" if fit >= _LOW_FIT else "Low"
            if iri not in doubted:
                place = f"{'under' if edit.is_class else 'in'} {self._names.label(iri)}"
                yield f"{word} fit {place} ({fit // 10})."

    def _inferred(self, edit: Edit) -> Iterator[str]:
        if not edit.is_class:
            return
        if gained := [iri for iri in edit.gained if iri not in edit.claimed]:
            yield f"Inferred to be under {self._words.some(gained)}."
        if lost := [iri for iri in edit.lost if iri not in edit.unlinked]:
            yield f"No longer under {self._words.some(lost)}."
        if edit.fate is Fate.KEPT and self._old.terms:
            yield from self._without_effect(edit)
        for is_gain, words in ((True, "Now inferred to be"), (False, "No longer")):
            if children := self._by_parent.get((edit.iri, is_gain)):
                yield f"{words} under it: {self._words.some(children)}."
        if edit.fate is Fate.KEPT and (edit.gained or edit.lost):
            yield from self._followers(edit.iri)

    def _without_effect(self, edit: Edit) -> Iterator[str]:
        above = self._above_new[edit.iri]
        if kept := [iri for iri in edit.unlinked if iri in above]:
            yield f"Still under {self._words.some(kept)}, by inference."
        if known := [iri for iri in edit.linked if iri in self._above_old[edit.iri]]:
            yield f"It was under {self._words.some(known)} already."
        if (edit.axioms_added or edit.axioms_removed) and not (edit.gained or edit.lost):
            yield "Its place in the hierarchy is unchanged."

    def _followers(self, iri: str) -> Iterator[str]:
        counts = {"descendant": len(self._new.branch(iri)) - 1}
        if self._new.summary.mode == "individuals":
            counts["member"] = len(self._new.members_of(iri))
        if some := [counted(count, noun) for noun, count in counts.items() if count]:
            yield f"This also moves its {listed(some)}."

    def _proposals(self, edit: Edit) -> list[str]:
        if not (edit.is_class and (edit.is_logical or edit.former_label)):
            return []
        return [
            f"Could {'be defined as' if one.kind == 'definition' else 'have'} {one.text}"
            f" (confidence {one.confidence:.2f}){f': {one.why[0]}' if one.why else ''}"
            for one in self._new.proposals
            if one.class_ == edit.iri and one.confidence >= LIKELY
        ][:_PROPOSALS]


def _is_own(edit: Edit) -> bool:
    """Whether the term itself was edited."""
    return edit.is_logical or bool(edit.former_iri or edit.former_label or edit.annotations)
