"""From the names that users type to the items that measures score, and back."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

import numpy as np

from ontoloki.base.errors import OntolokiError
from ontoloki.base.names import Resolver
from ontoloki.base.notices import Notice, NoticeKind
from ontoloki.kb.model import KnowledgeBase
from ontoloki.semantic.information import is_populated
from ontoloki.semantic.measure import Items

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

    def all_of(self, kind: Kind) -> Items:
        if kind == "classes":
            return np.arange(self.class_count, dtype=np.int32)
        return np.arange(self.instance_count, dtype=np.int32) + self.class_count

    def usual_kind(self) -> Kind:
        return "instances" if is_populated(self._kb) else "classes"

    def number(self, name: str) -> int:
        """The item, or an error that says why there is none."""
        if self._known[name] == UNKNOWN:
            if (iri := self._kb.names.expand(name)) in self._kb.obsolete:
                raise OntolokiError(f"the class {self._kb.names.describe(iri)} is obsolete")
            self._known.resolver.resolve(name)
        return self._known[name]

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

    def notices(self, names: Collection[str]) -> list[Notice]:
        """The names among these that gave no item, or another than the one they spell."""
        groups: dict[tuple[NoticeKind, str], list[str]] = defaultdict(list)
        for name in dict.fromkeys(filter(None, names)):
            is_retired = self._kb.names.expand(name) in self._kb.obsolete
            if self._known[name] != UNKNOWN:
                if is_retired:
                    groups["remapped", "obsolete or alternative identifiers"].append(name)
            elif is_retired:
                groups["skipped", "obsolete terms with no replacement"].append(name)
            elif self._known.resolver.find(name):
                groups["skipped", "names that fit several terms, and need a CURIE"].append(name)
            else:
                groups["skipped", "unknown terms"].append(name)
        return [
            Notice(kind=kind, message=message, count=len(found), examples=tuple(found[:3]))
            for (kind, message), found in groups.items()
        ]
