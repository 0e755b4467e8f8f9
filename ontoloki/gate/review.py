"""The findings about what a change did to single terms. Nothing that was there before can fail."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product

from msgspec.structs import replace

from ontoloki.base.wording import counted
from ontoloki.gate.families import Families, families_of
from ontoloki.gate.findings import Finding, finding, in_report_order, link_of
from ontoloki.gate.plausibility import UNUSUAL, Claim, Ranking, claims_of
from ontoloki.gate.rules import Level
from ontoloki.releases.edits import Fate, find_edits
from ontoloki.releases.successors import classes_of
from ontoloki.releases.turnover import Ancestry
from ontoloki.results.document import Results
from ontoloki.results.records import Equivalence

_REASONS = 3
_GOOD_FIT = 200
_FEW_FAMILIES = 4
"""About one sound family in 300 looks like strangers, so among many it is only a warning."""


class TermReview:
    """`old` must go by the successors already."""

    def __init__(self, old: Results, new: Results, successors: Mapping[str, str]) -> None:
        self.old, self.new = old, new
        self.edits = find_edits(old, new, successors)
        self._claims = list(claims_of(self.edits, new))
        self._families = Families(new)
        self.ranking = Ranking(new, self._claims)

    def findings(self, own: Sequence[Finding]) -> list[Finding]:
        """`own` are the findings of the new results alone."""
        links = in_report_order([*self._misfits(), *self._strangers()])
        return [*links, *self._unsatisfiable(own), *self._mergers(), *self._repeats()]

    def unrelated(self, own: Sequence[Finding]) -> list[Finding]:
        """Those about terms that the change left alone, which any edit can tip over a threshold.

        Instances' facts are not compared, so with instances nothing is known to be left alone.
        """
        if self.new.summary.mode != "subclasses":
            return []
        edited = {edit.iri for edit in self.edits}
        reshaped = [edit.iri for edit in self.edits if edit.is_logical]
        above = Ancestry(self.new.parents).of_all(reshaped)
        return [
            found
            for found in own
            if found.class_
            and found.rule not in ("unsatisfiable_class", "classes_merged")
            and edited.isdisjoint((found.class_, found.instance))
            and (found.instance or found.class_ not in above)
        ]

    def _misfits(self) -> Iterator[Finding]:
        ranking = self.ranking
        failing = set(ranking.implausible(self._claims))
        for claim in sorted(ranking.doubts, key=ranking.rarity):
            if claim in failing and not self._is_second_axis(*claim):
                yield self._misfit("implausible_member", claim)
            if claim in failing or ranking.rarity(claim) <= UNUSUAL:
                yield self._misfit("doubtful_member", claim)

    def _is_second_axis(self, term: str, parent: str) -> bool:
        """An enteric neuron may be a motor neuron too, though it is like no other of those."""
        if self.new.summary.mode != "subclasses":
            return False
        fits = (self.ranking.fits.get((term, iri), 0) for iri in self.new.stated_parents(term))
        return max(fits, default=0) >= _GOOD_FIT and self._families.are_of_a_kind(term, parent)

    def _misfit(self, rule: str, claim: Claim) -> Finding:
        """It has the rank of the assertion, and not a confidence, which is for old ones."""
        new, doubt = self.new, self.ranking.doubts[claim]
        describe, is_link = new.names.describe, new.summary.mode == "subclasses"
        place, noun = ("under", "links") if is_link else ("in", "memberships")
        share = f"{math.ceil(1000 * self.ranking.rarity(claim)) / 10:g}%"
        parts = [
            f"fits poorly {place} {describe(doubt.class_)}, among the worst {share} of {noun} here",
            *doubt.why[:_REASONS],
        ]
        if better := doubt.untold_better_class(_REASONS):
            parts.append(f"fits better {place} {describe(better)}")
        found = finding(rule, doubt.instance, "; ".join(parts), new.names, link_of(doubt, new))
        return replace(found, class_=doubt.class_, instance=doubt.instance)

    def _strangers(self) -> Iterator[Finding]:
        if self.new.summary.mode != "subclasses":
            return
        names, families = self.new.names, families_of(self.ranking.fits)
        rules = ["implausible_member"] * (len(families) <= _FEW_FAMILIES) + ["doubtful_member"]
        for parent, fits in families.items():
            if not (group := self._families.strangers(fits, parent)):
                continue
            value = (
                f"fits poorly under {names.describe(parent)}, where it arrives with"
                f" {counted(len(group.terms) - 1, 'other term')} named “{group.word}”;"
                f" nothing else there has that word, but {names.describe(group.elsewhere)} does"
            )
            for rule, term in product(rules, group.terms):
                found = finding(rule, term, value, names, "rdfs:subClassOf")
                yield replace(found, class_=parent, instance=term)

    def _unsatisfiable(self, own: Sequence[Finding]) -> Iterator[Finding]:
        """One finding for each fault, however many classes inherit it."""
        known = {empty.class_ for empty in self.old.unsatisfiable}
        through = {e.class_: e.through for e in self.new.unsatisfiable if e.class_ not in known}
        victims = Counter(_source(iri, through) for iri in through)
        if victims and not self.old.terms:
            # Results that were not classified cannot say which of their classes were so already.
            edited = {edit.iri for edit in self.edits if edit.linked or edit.fate is Fate.NEW}
            victims = Counter({iri: count for iri, count in victims.items() if iri in edited})
        for found in own:
            if found.rule == "unsatisfiable_class" and (count := victims[found.class_ or ""]):
                others = f"makes {counted(count - 1, 'other class')} unsatisfiable, and "
                value = others * (count > 1) + found.value
                yield replace(found, rule="newly_unsatisfiable", level=Level.ERROR, value=value)

    def _mergers(self) -> Iterator[Finding]:
        names = self.new.names
        for group in filter(self._is_harmful, self.new.equivalent):
            first, *others = group.classes
            how = "a stated equivalence" if group.stated else "definitions or a cycle of links"
            value = f"is now the same class as {', '.join(map(names.describe, others))}, by {how}"
            yield finding("newly_merged", first, value, names)

    def _is_harmful(self, group: Equivalence) -> bool:
        old, new = self.old, self.new
        formerly = {old.obsolete.get(iri) or iri for iri in group.classes}
        if len(formerly) == 1:
            return False
        if not group.stated:
            is_defined = new.terms and not new.terms.axioms.keys().isdisjoint(group.classes)
            return bool(old.terms or not is_defined or formerly - self._old_classes)
        # To state that a class has a second name is sound, if that leaves its members as they were.
        formerly &= self._old_classes
        if old.summary.mode == "subclasses":
            return sum(iri in old.parents or iri in old.children for iri in formerly) > 1
        return len({frozenset(old.members_of(iri)) for iri in formerly} - {frozenset()}) > 1

    def _repeats(self) -> Iterator[Finding]:
        names, repeats = self.new.names, self.new.terms.repeats if self.new.terms else {}
        for edit in self.edits:
            if (edit.fate is Fate.NEW or edit.former_label) and (twin := repeats.get(edit.iri)):
                value = f"may repeat {names.describe(twin.of)}: {twin.why}"
                yield finding("repeated_term", edit.iri, value, names)

    @cached_property
    def _old_classes(self) -> set[str]:
        return classes_of(self.old)


def _source(iri: str, through: Mapping[str, str | None]) -> str:
    seen = {iri}
    while (cause := through[iri]) and cause in through and cause not in seen:
        seen.add(iri := cause)
    return iri
