"""Follow the classes and instances that have new identifiers, as after a change of namespace."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from ontoloki.base.names import local_name
from ontoloki.results.document import Results
from ontoloki.results.terms import DEFINITION, Terms, iris_in, with_successors

_Value = TypeVar("_Value")
_Key = Callable[[Results, str], Hashable]


def classes_of(results: Results) -> set[str]:
    """Those in scope or not."""
    found = {*results.by_iri, *results.parents, *results.children, *results.asserted}
    return found.union(results.instances) if results.summary.mode == "subclasses" else found


def find_successors(old: Results, new: Results) -> dict[str, str]:
    """What is gone without a trace, with the one newcomer that is named or defined as it was."""
    found = _paired(classes_of(old), classes_of(new), old, new)
    if found:
        found |= _paired(_properties(old), _properties(new), old, new)
    if new.summary.mode == "individuals" and old.instances != new.instances:
        found |= _paired(set(old.instances), set(new.instances), old, new)
    return found


def _properties(results: Results) -> set[str]:
    """And whatever else the axioms name that is no class."""
    axioms = set().union(*results.terms.axioms.values()) if results.terms else ()
    return {iri for axiom in axioms for iri in iris_in(axiom)} - classes_of(results)


def _paired(before: set[str], after: set[str], old: Results, new: Results) -> dict[str, str]:
    gone = before.difference(after, new.obsolete)
    come = after.difference(before, old.obsolete)
    found: dict[str, str] = {}
    for key in (_local_name, _label, _definition) if gone and come else ():
        was, now = _sole_holders(gone, old, key), _sole_holders(come, new, key)
        found |= {was[shared]: now[shared] for shared in was.keys() & now.keys()}
        gone, come = gone.difference(found), come.difference(found.values())
    return found


def _sole_holders(iris: Iterable[str], results: Results, key: _Key) -> dict[Hashable, str]:
    holders = defaultdict(list)
    for iri in iris:
        holders[key(results, iri)].append(iri)
    return {value: some[0] for value, some in holders.items() if value and len(some) == 1}


def _local_name(results: Results, iri: str) -> str:
    return local_name(iri)


def _label(results: Results, iri: str) -> str | None:
    return results.labels.get(iri)


def _definition(results: Results, iri: str) -> int | None:
    return results.terms.annotations.get(iri, {}).get(DEFINITION) if results.terms else None


def renamed(results: Results, successors: Mapping[str, str]) -> Results:
    """The results as if they had used the new identifiers, as far as a check reads them."""
    if not successors:
        return results

    def now(iri: str) -> str:
        return successors.get(iri, iri)

    def links(parents: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {now(child): tuple(map(now, above)) for child, above in parents.items()}

    return replace(
        results,
        classes=tuple(
            replace(one, iri=now(one.iri), context=one.context and now(one.context))
            for one in results.classes
        ),
        suspects=tuple(
            replace(one, instance=now(one.instance), class_=now(one.class_))
            for one in results.suspects
        ),
        unsatisfiable=tuple(replace(one, class_=now(one.class_)) for one in results.unsatisfiable),
        parents=links(results.parents),
        stated=links(results.stated),
        instances=tuple(map(now, results.instances)),
        asserted=_rekeyed(results.asserted, successors),
        fit=_rekeyed(results.fit, successors),
        labels=_rekeyed(results.labels, successors),
        terms=results.terms and _renamed_terms(results.terms, successors),
    )


def _rekeyed(values: Mapping[str, _Value], successors: Mapping[str, str]) -> dict[str, _Value]:
    return {successors.get(iri, iri): value for iri, value in values.items()}


def _renamed_terms(terms: Terms, successors: Mapping[str, str]) -> Terms:
    return replace(
        terms,
        axioms={
            iri: tuple(with_successors(axiom, successors) for axiom in axioms)
            for iri, axioms in _rekeyed(terms.axioms, successors).items()
        },
        annotations=_rekeyed(terms.annotations, successors),
        borrowed=tuple(successors.get(iri, iri) for iri in terms.borrowed),
    )
