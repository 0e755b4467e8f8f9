"""A review in words: a line or two for each term that changed, the worst first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ontoloki.base.outline import Item, shortened
from ontoloki.base.wording import confidence_text, counted
from ontoloki.gate.edit_wording import NAMED, EditWriter, kind_of, listed
from ontoloki.gate.findings import Finding
from ontoloki.gate.plausibility import UNUSUAL, fits_of
from ontoloki.gate.review import TermReview
from ontoloki.gate.rules import MILDER, Level
from ontoloki.releases.edits import Edit, Fate
from ontoloki.releases.method import have_same_inputs
from ontoloki.releases.turnover import Ancestry
from ontoloki.results.records import LIKELY

_FIT_LEGEND = (
    "“Plausible” means only that its {} resemble those of the others there; a closer class may"
    " exist. The percentile ranks that among all the {} here, and under 3 is unusual."
)

_ABOUT_A_TERM = {*MILDER, *MILDER.values(), "missing_member", "repeated_term", "name_disagrees"}
_OF_ITS_EDIT = {"members_lost", "score_dropped"}
_LOW_FIT = 1000 * UNUSUAL
_LEAD = 0.2
"""The confidence from which another parent is worth a look, for a term under review."""
_PROPOSALS, _ALIKE = 2, 3
_LINE, _BRIEF = 900, 250
_FEW = 8
"""More minor edits than this are folded away."""


class TermNotes:
    def __init__(self, review: TermReview, findings: Sequence[Finding]) -> None:
        old, new = self._old, self._new = review.old, review.new
        self._above_old, self._above_new = Ancestry(old.parents), Ancestry(new.parents)
        self._words = EditWriter(old, new)
        edits = {edit.iri: edit for edit in reversed(review.edits)}
        self._fits = fits_of(new, ((edit.iri, iri) for edit in review.edits for iri in edit.gained))
        self._reshaped = {edit.iri for edit in review.edits if edit.is_class and edit.is_logical}
        self._theirs = self._words.borrowed
        self._found: dict[str, list[Finding]] = defaultdict(list)
        for found in findings:
            term, is_grave = found.instance or found.class_, found.level is Level.ERROR
            is_told = found.rule in _ABOUT_A_TERM and found.level is not Level.INFO
            is_told |= found.rule in _OF_ITS_EDIT and term in self._reshaped
            if term and is_told and (is_grave or (term in edits and _is_own(edits[term]))):
                self._found[term].append(found)
                edits.setdefault(term, Edit(iri=term, is_class=True))
        self.told = {found for group in self._found.values() for found in group}
        """The findings that stand beside their terms."""
        self._advised = {
            (found.instance, review.ranking.doubts[claim].better_class)
            for found in self.told
            if (claim := (found.instance or "", found.class_ or "")) in review.ranking.doubts
        }
        self._blamed = {found.class_ for found in findings if found.level is Level.ERROR}
        self._bare = {iri for iri, edit in edits.items() if self._is_bare(edit)}
        self._by_parent = _consequences(edits)
        self.edits, self.minor, self.borrowed = self._sorted_out(edits)

    def summary(self) -> str:
        """As in ``Terms changed: 2 new, 1 relabelled.``"""
        parts = []
        for noun, is_class in (("Terms", True), ("Instances", False)):
            edits = (edit for edit in (*self.edits, *self.minor) if edit.is_class == is_class)
            if kinds := Counter(filter(None, map(kind_of, edits))):
                counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
                parts.append(f"{noun} changed: {counts}.")
        if parts and not any(map(_bears_on_hierarchy, (*self.edits, *self.minor, *self.borrowed))):
            parts.append("The hierarchy is as it was.")
        if parts or self.edits:
            return " ".join(parts) or "The logic of the ontology changed."
        if self.borrowed:
            return "No term of this ontology changed."
        if have_same_inputs(self._old, self._new):
            return "These results are of the baseline's own files. After an edit, evaluate again."
        if self._new.summary.mode == "individuals":
            return "No class or membership changed. Edits to facts show only in the scores."
        if not self._old.terms:
            return "No term is new, moved or relabelled. This baseline cannot show other edits."
        return (
            "No term's axioms or annotations changed. What did change is not reviewed: it may be"
            " the order of lines, an annotation on an axiom, or a property."
        )

    def item(self, edit: Edit) -> Item:
        details = [
            f"{found.level} {found.rule}: {found.value}"
            for found in self._found.get(edit.iri, ())
            if found.rule != "missing_member" or (edit.iri, found.class_) not in self._advised
        ]
        fit, inferred = list(self._fit(edit)), list(self._inferred(edit))
        if outcome := " ".join(fit + inferred if edit.claimed else inferred + fit):
            details.append(outcome)
        details += [*self._other_parents(edit), *self._proposals(edit)]
        return shortened(self._lead(edit), 2 * _LINE), [shortened(one, _LINE) for one in details]

    def items(self, edits: Sequence[Edit]) -> list[Item]:
        """In full, with the terms of which the same is to be said under one line."""
        alike = defaultdict(list)
        for edit in edits:
            alike[self._change(edit), *self.item(edit)[1]].append(edit)
        items: list[Item] = []
        for (change, *details), some in alike.items():
            if len(some) < _ALIKE:
                items += map(self.item, some)
            else:
                names = "; ".join(self._words.names.describe(edit.iri) for edit in some)
                items.append(
                    (shortened(f"Each of {len(some)}: {change}.", _LINE), [names, *details])
                )
        return items

    def unlabelled(self, edits: Sequence[Edit]) -> str | None:
        new, names = self._new, self._words.names
        named = {
            iri for edit in edits if edit.is_class and edit.iri in new.labels for iri in edit.named
        }
        if not (iris := sorted(named.intersection(new.by_iri).difference(names.labels))):
            return None
        return shortened(
            f"The files that were read have no label for {self._words.some(iris)}."
            " Check for a mistyped identifier, or refresh the imports.",
            _LINE,
        )

    def brief(self, edit: Edit) -> Item:
        flag = f"{self.level(edit)}: " if edit.iri in self._found else ""
        return shortened(flag + self._lead(edit), _BRIEF), ()

    def level(self, edit: Edit) -> Level:
        found = self._found.get(edit.iri)
        return found[0].level if found else Level.INFO

    def legend(self, edits: Sequence[Edit]) -> str | None:
        words = ("words and facts", "memberships")
        if self._new.summary.mode == "subclasses":
            words = ("name, definition and restrictions", "links")
        return _FIT_LEGEND.format(*words) if any(any(self._fit(edit)) for edit in edits) else None

    def grouped(self, edits: Sequence[Edit]) -> list[Item]:
        """Briefly, with the terms that changed in the same way under one line."""
        alike = defaultdict(list)
        for edit in edits:
            alike[self._change(edit)].append(self._words.names.describe(edit.iri))
        return [
            (shortened(f"{names[0]}: {change}.", _BRIEF), ())
            if len(names) == 1
            else (shortened(f"For {len(names):,}, {change}:", _BRIEF), ["; ".join(names)])
            for change, names in alike.items()
        ]

    def _lead(self, edit: Edit) -> str:
        return f"{self._words.names.describe(edit.iri)}: {self._change(edit)}."

    def _change(self, edit: Edit) -> str:
        if edit.iri in self._bare:
            return "newly mentioned, with no label or parent"
        if stated := "; ".join(self._words.stated(edit)):
            return stated
        above = self._above_old[edit.iri] | self._above_new[edit.iri]
        if causes := sorted(above & self._reshaped):
            return f"affected by the edit of {self._words.some(causes)}"
        return "not edited, but reclassified" if edit.gained or edit.lost else "affected"

    def _is_bare(self, edit: Edit) -> bool:
        """Whether it is only an identifier that something else mentions."""
        is_known = edit.iri in self._new.labels or edit.gained or edit.axioms_added
        is_new_term = edit.fate is Fate.NEW and self._new.summary.mode == "subclasses"
        return is_new_term and bool(self._new.labels) and not is_known

    def _sorted_out(self, edits: dict[str, Edit]) -> tuple[list[Edit], list[Edit], list[Edit]]:
        covered = self._covered(edits)
        main, minor, borrowed = [], [], []
        for edit in sorted(edits.values(), key=self._urgency):
            if edit.iri in self._found:
                main.append(edit)
            elif edit.iri in covered:
                continue
            elif edit.iri in self._theirs or edit.iri in self._bare:
                borrowed.append(edit)
            elif edit.is_logical or edit.former_label or edit.gained or edit.lost:
                main.append(edit)
            else:
                minor.append(edit)
        return (main + minor, [], borrowed) if len(minor) <= _FEW else (main, minor, borrowed)

    def _covered(self, edits: dict[str, Edit]) -> set[str]:
        """The terms that have their say in the lines of others."""
        merged = {found.class_ for found in self.told if found.rule == "newly_merged"}
        groups = (one.classes for one in self._new.equivalent if one.classes[0] in merged)
        covered = {iri for group in groups for iri in group}
        # Such a class keeps only its stated place, which is no news of its own.
        empty = {one.class_ for one in self._new.unsatisfiable}
        for edit in edits.values():
            keys = [*((iri, True) for iri in edit.gained), *((iri, False) for iri in edit.lost)]
            if not _is_own(edit) and (edit.iri in empty or set(keys) <= self._by_parent.keys()):
                covered.add(edit.iri)
            if edit.is_class and self._bare:
                covered |= self._bare & edit.named
        return covered

    def _urgency(self, edit: Edit) -> tuple[object, ...]:
        fit = min((self._fits.get((edit.iri, iri), 1000) for iri in edit.gained), default=1000)
        is_removal = edit.fate is Fate.REMOVED and edit.is_class
        is_blamed = edit.iri in self._blamed
        weights = (
            is_blamed,
            is_removal,
            edit.is_class,
            edit.is_logical,
            bool(edit.gained or edit.lost),
        )
        return self.level(edit).rank, *(not weight for weight in weights), fit, edit.iri

    def _fit(self, edit: Edit) -> Iterator[str]:
        doubted = {found.class_ for found in self._found.get(edit.iri, ())}
        places = edit.claimed or (edit.gained if edit.fate is Fate.NEW else ())
        judged = [iri for iri in places if (edit.iri, iri) in self._fits and iri not in doubted]
        fits = sorted((self._fits[edit.iri, iri], iri) for iri in judged)[:NAMED]
        label, under = self._words.names.label, "under" if edit.is_class else "in"
        for word, is_low in (("Unusual", True), ("Plausible", False)):
            some = [
                f"{label(i)} (percentile {n // 10})" for n, i in fits if (n < _LOW_FIT) == is_low
            ]
            if some:
                yield f"{word} {under} {listed(some)}."

    def _inferred(self, edit: Edit) -> Iterator[str]:
        if not edit.is_class:
            return
        some = self._words.some
        # An upper ontology's class, such as "material entity", follows from nearly anything.
        unsaid = {*edit.claimed, *(self._theirs.intersection(edit.gained) if edit.claimed else ())}
        if gained := [iri for iri in edit.gained if iri not in unsaid]:
            yield f"Inferred to be under {some(gained)}."
        if lost := [iri for iri in edit.lost if iri not in edit.unlinked]:
            yield f"No longer under {some(lost)}."
        if edit.fate is Fate.KEPT and self._old.terms:
            yield from self._without_effect(edit)
        if edit.fate is Fate.KEPT and (edit.gained or edit.lost):
            yield from self._followers(edit.iri)
        for is_gain, verb in ((True, "gains"), (False, "loses")):
            if children := self._by_parent.get((edit.iri, is_gain)):
                count = counted(len(children), "direct subclass")
                yield f"By inference it {verb} {count}: {some(children)}."

    def _without_effect(self, edit: Edit) -> Iterator[str]:
        if kept := [iri for iri in edit.unlinked if iri in self._above_new[edit.iri]]:
            yield f"Still under {self._words.some(kept)}, by its other axioms."
        if known := [iri for iri in edit.linked if iri in self._above_old[edit.iri]]:
            yield f"It was under {self._words.some(known)} already."
        if (edit.axioms_added or edit.axioms_removed) and not (edit.gained or edit.lost):
            yield "Its inferred parents are unchanged."

    def _followers(self, iri: str) -> Iterator[str]:
        counts = {"descendant": len(self._new.branch(iri)) - 1}
        if self._new.summary.mode == "individuals":
            counts["member"] = len(self._new.members_of(iri))
        if some := [counted(count, noun) for noun, count in counts.items() if count]:
            yield f"It takes {listed(some)} with it."

    def _other_parents(self, edit: Edit) -> list[str]:
        if not edit.gained or not _is_own(edit):
            return []
        leads = [s for s in self._new.suspects if s.kind == "missing" and s.confidence >= _LEAD]
        above = (self._above_new[edit.iri] & self._reshaped) - {edit.iri}
        inherited = {one.class_ for one in leads if one.instance in above}
        return [
            f"Might also be {'under' if edit.is_class else 'in'} {self._words.some([one.class_])}"
            + "".join(f": {why}" for why in one.why[:1])
            for one in leads
            if one.instance == edit.iri
            and one.class_ not in inherited
            and one.confidence < LIKELY
            and (edit.iri, one.class_) not in self._advised
        ][:1]

    def _proposals(self, edit: Edit) -> list[str]:
        if not (edit.is_class and (edit.is_logical or edit.former_label)):
            return []
        return [
            f"Could {'be defined as' if one.kind == 'definition' else 'have'} {one.text}"
            f" ({confidence_text(one.confidence)}){f': {one.why[0]}' if one.why else ''}"
            for one in self._new.proposals
            if one.class_ == edit.iri and one.confidence >= LIKELY
        ][:_PROPOSALS]


def _consequences(edits: dict[str, Edit]) -> dict[tuple[str, bool], list[str]]:
    """For an edited class: those that the reasoner put below it (True), or took away."""
    moved = defaultdict(list)
    for edit in (edit for edit in edits.values() if edit.is_class and not edit.is_logical):
        for is_gain, parents in ((True, edit.gained), (False, edit.lost)):
            for parent in parents:
                if parent in edits and (edits[parent].axioms_added or edits[parent].axioms_removed):
                    moved[parent, is_gain].append(edit.iri)
    return {key: sorted(children) for key, children in moved.items()}


def _bears_on_hierarchy(edit: Edit) -> bool:
    return edit.fate is not Fate.KEPT or bool(edit.gained or edit.lost or not edit.is_class)


def _is_own(edit: Edit) -> bool:
    """Whether the term itself was edited."""
    return edit.is_logical or bool(edit.former_iri or edit.former_label or edit.annotations)
