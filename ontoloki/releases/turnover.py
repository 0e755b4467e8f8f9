"""Which members each class gained and lost between two results."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from ontoloki.results.document import Results, reachable

_REMEMBERED = 2**14


class Turnover(Struct):
    """The IRIs of the instances that came and went, in order."""

    gained: list[str] = []
    """In both releases, and a member only in the newer."""
    lost: list[str] = []
    """In both releases, and a member only in the older."""
    arrived: list[str] = []
    """Members that the older release did not have as instances at all."""
    departed: list[str] = []
    """Former members that the newer release does not have as instances."""

    @property
    def reassigned(self) -> int:
        return len(self.gained) + len(self.lost)

    @property
    def total(self) -> int:
        return self.reassigned + len(self.arrived) + len(self.departed)


def turnovers(old: Results, new: Results) -> dict[str, Turnover]:
    """The turnover of each class that has any. Only instances that an edit touched are followed."""
    classes = old.parents.keys() | new.parents.keys()
    rehung = (iri for iri in classes if old.parents.get(iri) != new.parents.get(iri))
    moved = reachable(rehung, old.children)
    touched: set[str] = set()
    for iri in old.asserted.keys() | new.asserted.keys():
        before, after = stated_members(old, iri), stated_members(new, iri)
        touched |= before | after if iri in moved else before ^ after

    @lru_cache(_REMEMBERED)
    def difference(stated: tuple[str, ...], restated: tuple[str, ...]) -> tuple[list[str], ...]:
        was, now = reachable(stated, old.parents), reachable(restated, new.parents)
        return list(now - was), list(was - now)

    stated_old, stated_new = stated_classes(touched, old), stated_classes(touched, new)
    found: dict[str, Turnover] = defaultdict(Turnover)
    for instance in sorted(touched):
        was, now = tuple(stated_old.get(instance, ())), tuple(stated_new.get(instance, ()))
        entered, left = difference(was, now)
        for iri in entered:
            (found[iri].gained if was else found[iri].arrived).append(instance)
        for iri in left:
            (found[iri].lost if now else found[iri].departed).append(instance)
    return dict(found)


class Ancestry(dict[str, set[str]]):
    """For each class that is asked for, itself and its ancestors."""

    def __init__(self, parents: Mapping[str, Sequence[str]]) -> None:
        self._parents = parents

    def __missing__(self, iri: str) -> set[str]:
        found = self[iri] = reachable([iri], self._parents)
        return found

    def of_all(self, classes: Iterable[str]) -> set[str]:
        return reachable(classes, self._parents)


def stated_members(results: Results, iri: str) -> set[str]:
    return {results.instances[position] for position in results.asserted.get(iri, ())}


def stated_classes(wanted: set[str], results: Results) -> dict[str, list[str]]:
    classes = defaultdict(list)
    positions = {at for at, instance in enumerate(results.instances) if instance in wanted}
    for iri, members in results.asserted.items():
        for position in positions.intersection(members):
            classes[results.instances[position]].append(iri)
    return classes
