"""From the names that users type to the items that measures score, and back."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

import numpy as np

from ontoloki.base.errors import OntolokiError
from ontoloki.base.memo import Memo
from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice, NoticeKind
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.taxonomy import row_of
from ontoloki.semantic.information import is_populated
from ontoloki.semantic.measure import Items
from ontoloki.semantic.ontologies import namespace_of

Kind = Literal["classes", "instances"]

UNKNOWN = -1


class _Known(dict[str, int]):
    """Looks each name up once."""

    def __init__(self, resolver: Resolver, items: dict[str, int]) -> None:
        self.resolver, self.item_of = resolver, items

    def __missing__(self, name: str) -> int:
        found = {self.item_of[iri] for iri in self.resolver.find(name)}
        item = self[name] = found.pop() if len(found) == 1 else UNKNOWN
        return item


class ItemNames:
    """An obsolete class goes by its replacement. A name of both kinds means the class."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.class_count = len(kb.taxonomy)
        # Where subclasses stand in for instances, they are compared as the classes they are.
        self.instance_count = kb.instance_count if kb.mode == "individuals" else 0
        numbers = kb.taxonomy.numbers
        items = dict(zip(kb.nodes, self.all_of("instances").tolist(), strict=False))
        items |= {alias: items[iri] for alias, iri in kb.aliases.items() if iri in items}
        items |= {old: numbers[new] for old, new in kb.obsolete.items() if new and new in numbers}
        items |= numbers
        self._known = _Known(Resolver(kb.names, items, "class or instance"), items)
        classes = {iri: item for iri, item in items.items() if item < self.class_count}
        self._classes = _Known(Resolver(kb.names, classes, "class"), classes)
        self._selected = Memo(self._select)

    def all_of(self, kind: Kind) -> Items:
        if kind == "classes":
            return np.arange(self.class_count, dtype=np.int32)
        return np.arange(self.instance_count, dtype=np.int32) + self.class_count

    def usual_kind(self) -> Kind:
        return "instances" if is_populated(self._kb) else "classes"

    def number(self, name: str) -> int:
        """The item, or an error that says why there is none."""
        item = self._known[name]
        return item if item != UNKNOWN else self._refuse(name, self._known)

    def class_of(self, name: str) -> int:
        """Only classes are tried, since a disease may have the name of a finding."""
        return self._classes[name]

    def class_set(self, names: Iterable[str]) -> Items:
        found = {
            self._refuse(name, self._classes)
            if self._classes[name] == UNKNOWN
            else self._classes[name]
            for name in names
        }
        return np.array(sorted(found), np.int32)

    def classes_of(self, item: int) -> Items:
        if item < self.class_count:
            return np.array([item], np.int32)
        return row_of(self._kb.asserted, item - self.class_count)

    def selected(self, name: str) -> Items:
        """The items that have this CURIE prefix, or else lie in or below this class."""
        return self._selected[name]

    def _select(self, name: str) -> Items:
        prefix, everything = name.rstrip(":").casefold(), self.class_count + self.instance_count
        prefixes = [namespace_of(self.curie(item)) for item in range(everything)]
        if found := [item for item, own in enumerate(prefixes) if own.casefold() == prefix]:
            return np.array(found, np.int32)
        if not self._classes.resolver.find(name):
            usual = ", ".join(own for own, _ in Counter(prefixes).most_common(5))
            raise OntolokiError(f"{name!r} is no class, nor a prefix such as {usual}")
        (top,) = self.class_set([name])
        members = row_of(self._kb.members, top) if self.instance_count else np.zeros(0, np.int32)
        return np.r_[row_of(self._kb.taxonomy.descendants, top), members + self.class_count]

    def _refuse(self, name: str, known: _Known) -> int:
        if (iri := self._kb.names.expand(name)) in self._kb.obsolete:
            raise OntolokiError(f"the class {self._kb.names.describe(iri)} is obsolete")
        return known.item_of[known.resolver.resolve(name)]

    def numbers(self, names: Collection[str]) -> Items:
        """UNKNOWN for a name that fits no item, or several."""
        return np.fromiter(map(self._known.__getitem__, names), np.int32, len(names))

    def is_exact(self, name: str) -> bool:
        """Whether this is how an item is spelled, in the same letter case."""
        resolver = self._known.resolver
        return any(name in resolver.spellings(iri) for iri in resolver.find(name))

    def iri(self, item: int) -> str:
        if item < self.class_count:
            return self._kb.taxonomy.iris[item]
        return self._kb.nodes[item - self.class_count]

    def curie(self, item: int) -> str:
        return self._kb.names.curie(self.iri(item))

    def label(self, item: int) -> str:
        return self._kb.names.label(self.iri(item))

    def notices(self, names: Collection[str], *, classes: bool = False) -> list[Notice]:
        """The names among these that gave no item, or another than the one they spell."""
        groups: dict[tuple[NoticeKind, str], list[str]] = defaultdict(list)
        known = self._classes if classes else self._known
        for name in dict.fromkeys(filter(None, names)):
            is_retired = self._kb.names.expand(name) in self._kb.obsolete
            if known[name] != UNKNOWN:
                if is_retired:
                    groups["remapped", "obsolete or alternative identifiers"].append(name)
            elif is_retired:
                groups["skipped", "obsolete terms with no replacement"].append(name)
            elif known.resolver.find(name):
                groups["skipped", "names that fit several terms, and need a CURIE"].append(name)
            else:
                groups["skipped", "unknown terms"].append(name)
        return [
            Notice(kind=kind, message=message, count=len(found), examples=tuple(found[:3]))
            for (kind, message), found in groups.items()
        ]
