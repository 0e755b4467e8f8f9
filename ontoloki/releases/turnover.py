"""Which members each class gained and lost between two results."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from ontoloki.results.document import Results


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
    above_old, above_new = Ancestry(old.parents), Ancestry(new.parents)
    touched: set[str] = set()
    for iri in old.asserted.keys() | new.asserted.keys():
        before, after = stated_members(old, iri), stated_members(new, iri)
        touched |= before ^ after if above_old[iri] == above_new[iri] else before | after

    stated_old, stated_new = stated_classes(touched, old), stated_classes(touched, new)
    found: dict[str, Turnover] = defaultdict(Turnover)
    for instance in sorted(touched):
        was = above_old.of_all(stated_old.get(instance, ()))
        now = above_new.of_all(stated_new.get(instance, ()))
        for iri in now - was:
            (found[iri].gained if was else found[iri].arrived).append(instance)
        for iri in was - now:
            (found[iri].lost if now else found[iri].departed).append(instance)
    return dict(found)


class Ancestry(dict[str, set[str]]):
    """For each class that is asked for, itself and its ancestors."""

    def __init__(self, parents: Mapping[str, Sequence[str]]) -> None:
        self._parents = parents

    def __missing__(self, iri: str) -> set[str]:
        found, waiting = {iri}, [iri]
        while waiting:
            for parent in self._parents.get(waiting.pop(), ()):
                if parent in self:
                    found |= self[parent]
                elif parent not in found:
                    found.add(parent)
                    waiting.append(parent)
        self[iri] = found
        return found

    def of_all(self, classes: Iterable[str]) -> set[str]:
        return set().union(*(self[iri] for iri in classes))


def stated_members(results: Results, iri: str) -> set[str]:
    return {results.instances[position] for position in results.asserted.get(iri, ())}


def stated_classes(wanted: set[str], results: Results) -> dict[str, list[str]]:
    classes = defaultdict(list)
    positions = {at for at, instance in enumerate(results.instances) if instance in wanted}
    for iri, members in results.asserted.items():
        for position in positions.intersection(members):
            classes[results.instances[position]].append(iri)
    return classes
