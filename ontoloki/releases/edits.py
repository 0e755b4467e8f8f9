"""What a release did to each class and instance: what it states, and what follows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum

from msgspec import Struct

from ontoloki.releases.successors import classes_of
from ontoloki.releases.turnover import Ancestry, stated_classes, stated_members
from ontoloki.results.document import Results
from ontoloki.results.terms import iris_in


class Fate(StrEnum):
    NEW = "new"
    KEPT = "kept"
    MERGED = "merged"
    OBSOLETE = "made obsolete"
    REMOVED = "removed"


class Edit(Struct, frozen=True, kw_only=True, gc=False):
    """The changes to one class or instance. An instance's parents are its classes."""

    iri: str
    is_class: bool
    fate: Fate = Fate.KEPT
    former_iri: str | None = None
    former_label: str | None = None
    linked: tuple[str, ...] = ()
    """The stated parents that it gained."""
    unlinked: tuple[str, ...] = ()
    axioms_added: tuple[str, ...] = ()
    axioms_removed: tuple[str, ...] = ()
    annotations: tuple[tuple[str, bool], ...] = ()
    """Each kind of annotation that differs, and whether the term has none of it left."""
    gained: tuple[str, ...] = ()
    """The direct parents, stated or inferred, that it was not below before."""
    lost: tuple[str, ...] = ()
    """The former direct parents that it is no longer below."""

    @property
    def is_logical(self) -> bool:
        """Whether it changes what the ontology states, and not only how things are described."""
        stated = self.linked or self.unlinked or self.axioms_added or self.axioms_removed
        return bool(stated) or self.fate is not Fate.KEPT

    @property
    def named(self) -> set[str]:
        """All that its new links and axioms mention."""
        return {*self.linked, *(iri for axiom in self.axioms_added for iri in iris_in(axiom))}

    @property
    def claimed(self) -> tuple[str, ...]:
        """Those of `gained` that the edit itself names."""
        named = self.named
        return tuple(parent for parent in self.gained if parent in named)


def find_edits(old: Results, new: Results, successors: Mapping[str, str]) -> list[Edit]:
    """In IRI order, classes first. `old` must go by the successors already."""
    comparison = _Comparison(old, new, successors)
    edits = [*comparison.of_classes(), *comparison.of_instances()]
    return [edit for edit in edits if edit != Edit(iri=edit.iri, is_class=edit.is_class)]


class _Comparison:
    def __init__(self, old: Results, new: Results, successors: Mapping[str, str]) -> None:
        self._old, self._new = old, new
        self._former = {after: before for before, after in successors.items()}
        self._above_old, self._above_new = Ancestry(old.parents), Ancestry(new.parents)
        self._absorbed = defaultdict(list)
        for iri, survivor in new.obsolete.items():
            if survivor and iri not in old.obsolete:
                self._absorbed[survivor].append(iri)

    def of_classes(self) -> Iterator[Edit]:
        old, new = self._old, self._new
        before, after = classes_of(old), classes_of(new)
        touched = (before ^ after) | (self._former.keys() & after)
        sides: list[tuple[Mapping[str, object], Mapping[str, object]]]
        sides = [(old.parents, new.parents), (old.stated, new.stated), (old.labels, new.labels)]
        if old.terms and new.terms:
            sides += [(old.terms.axioms, new.terms.axioms)]
            sides += [(old.terms.annotations, new.terms.annotations)]
        retired = old.obsolete.keys() & new.obsolete.keys()
        newcomers, present = after - before, after | retired
        for was, now in sides:
            touched.update(iri for iri in present if was.get(iri) != now.get(iri))
        for iri in sorted(touched):
            if iri in present:
                yield self._of_class(iri, Fate.NEW if iri in newcomers else Fate.KEPT)
            elif iri not in new.obsolete:
                yield Edit(iri=iri, is_class=True, fate=Fate.REMOVED)
            else:
                fate = Fate.MERGED if new.obsolete[iri] else Fate.OBSOLETE
                yield Edit(iri=iri, is_class=True, fate=fate)

    def _of_class(self, iri: str, fate: Fate) -> Edit:
        old, new = self._old, self._new
        selves = (iri, *self._absorbed.get(iri, ()))
        was = self._live(parent for one in selves for parent in old.stated_parents(one)) - {iri}
        now, above = set(new.stated_parents(iri)), self._live(self._above_old.of_all(selves))
        gained = set(new.parents.get(iri, ())) - above
        lost = self._live(old.parents.get(iri, ())) - self._above_new[iri]
        linked, unlinked = now - was, was - now
        if not old.terms:
            # Such results have not been classified, and do not tell what was stated.
            linked, unlinked = linked - above, lost
            gained = gained if fate is Fate.NEW else gained & linked
        added, removed = self._axioms(iri, fate)
        return Edit(
            iri=iri,
            is_class=True,
            fate=fate,
            former_iri=self._former.get(iri),
            former_label=self._former_label(iri),
            linked=tuple(sorted(linked)),
            unlinked=tuple(sorted(unlinked)),
            axioms_added=added,
            axioms_removed=removed,
            annotations=() if fate is Fate.NEW else self._annotations(iri),
            gained=tuple(sorted(gained)),
            lost=tuple(sorted(lost)),
        )

    def _axioms(self, iri: str, fate: Fate) -> tuple[tuple[str, ...], tuple[str, ...]]:
        old, new = self._old.terms, self._new.terms
        if not new or not (old or fate is Fate.NEW):
            return (), ()
        before, after = old.axioms.get(iri, ()) if old else (), new.axioms.get(iri, ())
        was, now = ({self._meaning(axiom): axiom for axiom in side} for side in (before, after))
        added = tuple(axiom for meaning, axiom in now.items() if meaning not in was)
        return added, tuple(axiom for meaning, axiom in was.items() if meaning not in now)

    def _meaning(self, axiom: str) -> object:
        """New identifiers can put the same operands in another order."""
        if self._former.keys().isdisjoint(iris_in(axiom)):
            return axiom
        return frozenset(axiom.partition(" ")[2].split(" and ")), axiom.partition(" ")[0]

    def _annotations(self, iri: str) -> tuple[tuple[str, bool], ...]:
        if not (self._old.terms and self._new.terms):
            return ()
        was, now = (terms.annotations.get(iri, {}) for terms in (self._old.terms, self._new.terms))
        return tuple(
            (kind, kind not in now)
            for kind in sorted(was.keys() | now.keys())
            if was.get(kind) != now.get(kind)
        )

    def of_instances(self) -> Iterator[Edit]:
        old, new = self._old, self._new
        if new.summary.mode != "individuals":
            return
        before, after = set(old.instances), set(new.instances)
        touched = (before ^ after) | (self._former.keys() & after)
        for iri in old.asserted.keys() | new.asserted.keys():
            touched |= stated_members(old, iri) ^ stated_members(new, iri)
        if old.labels != new.labels:
            touched.update(iri for iri in after if self._former_label(iri))
        stated_old, stated_new = stated_classes(touched, old), stated_classes(touched, new)
        for iri in sorted(touched):
            was, now = self._live(stated_old.get(iri, ())), set(stated_new.get(iri, ()))
            fate = Fate.REMOVED if iri not in after else Fate.KEPT if iri in before else Fate.NEW
            above = self._above_old.of_all(stated_old.get(iri, ()))
            yield Edit(
                iri=iri,
                is_class=False,
                fate=fate,
                former_iri=self._former.get(iri),
                former_label=self._former_label(iri),
                linked=tuple(sorted(now - was)),
                unlinked=tuple(sorted(was - now)),
                gained=tuple(sorted(now - was - above)),
            )

    def _live(self, iris: Iterable[str]) -> set[str]:
        """A link to a class that has since been merged is a link to what it became."""
        return {self._new.obsolete.get(iri) or iri for iri in iris}

    def _former_label(self, iri: str) -> str | None:
        if self._old.settings.language != self._new.settings.language:
            return None
        label = self._old.labels.get(iri)
        is_real = label != self._old.names.curie(self._former.get(iri, iri))
        return label if label and is_real and label != self._new.labels.get(iri) else None
