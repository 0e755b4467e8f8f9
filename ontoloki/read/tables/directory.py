"""Join the bare names in a table, such as Q9Y217, to the IRIs that the other inputs use."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from urllib.parse import quote, unquote

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.names import LABELS, LOCAL, NAMES
from ontoloki.base.vocabulary import (
    OBO,
    OBO_IN_OWL,
    OWL,
    RDF,
    RDFS,
    SKOS,
    SUBCLASS_OF,
    TYPE,
    XSD,
    Literal,
    Term,
)
from ontoloki.read.collector import Collector
from ontoloki.read.obo.tags import SHORTHAND
from ontoloki.read.tables.cells import folded

_STANDARD = (RDF, RDFS, OWL, XSD, SKOS, OBO_IN_OWL, "_:")
_NOT_IN_NAME = re.compile(r"[^\w.~()+,@!*-]")
Mask = NDArray[np.bool_]
Fold = Callable[[str], str]
Found = dict[str, set[int]]


def local_iri(name: str) -> str:
    """The IRI of a name that no other input knows."""
    return LOCAL + _NOT_IN_NAME.sub(lambda match: quote(match[0], safe=""), name)


def loosely(name: str) -> str:
    """A spelling in which has_domain, hasDomain and "Has domain" are one."""
    return folded(re.sub(r"[\s_-]+", "", name))


class Directory:
    """The terms that have been read so far, by the part that they play."""

    def __init__(self, into: Collector) -> None:
        self._into, self._size = into, len(into.numbers)

    @cached_property
    def terms(self) -> list[Term]:
        return list(islice(self._into.numbers, self._size))

    @cached_property
    def individuals(self) -> Mask:
        subjects, kinds = self.pairs(TYPE)
        own = [kind for kind in np.unique(kinds) if not self._is_standard(kind)]
        annotated = (block[0] for block in self._into.annotations)
        typed = subjects[np.isin(kinds, own)]
        return self._mask(typed, *annotated) | self.declared(OWL + "NamedIndividual")

    @cached_property
    def classes(self) -> Mask:
        annotated = (block[1] for block in self._into.annotations)
        links = (SUBCLASS_OF, SKOS + "broader", SKOS + "narrower")
        linked = (end for link in links for end in self.pairs(link))
        used = self._mask(*linked, self.pairs(TYPE)[1], *annotated)
        return used | self.declared(OWL + "Class", RDFS + "Class", SKOS + "Concept")

    @cached_property
    def properties(self) -> Mask:
        kinds = OWL + "ObjectProperty", OWL + "DatatypeProperty", RDF + "Property"
        used = self._mask(self._into.rows()[:, 1]) | self.declared(*kinds)
        return used & ~self.declared(OWL + "AnnotationProperty")

    @cached_property
    def others(self) -> Mask:
        """Individuals, and the IRIs that play no other part."""
        return ~(self.classes | self.properties) | self.individuals

    @cached_property
    def everything(self) -> Mask:
        return ~self._mask()

    def by_identifier(self, names: set[str], pools: Sequence[Mask], fold: Fold | None) -> Found:
        """The terms whose IRIs end in each name. A name that fits none is left out."""
        return _find(names, map(self._identifiers, pools), fold)

    def by_label(self, names: set[str], pools: Sequence[Mask], fold: Fold) -> Found:
        return _find(names, map(self._labels, pools), fold)

    def labelled(self) -> Iterator[tuple[str, str]]:
        """Each label with its IRI. Of several that share a label, the first in order is last."""
        pairs = ((label, str(self.terms[n])) for label, n in self._labels(self.everything))
        return iter(sorted(pairs, reverse=True))

    def example(self, pool: Mask) -> str | None:
        return min((iri for iri, _ in self._iris(pool)), default=None)

    def _iris(self, pool: Mask) -> Iterator[tuple[str, int]]:
        for number in np.flatnonzero(pool).tolist():
            if type(iri := self.terms[number]) is str and not iri.startswith(_STANDARD):
                yield iri, number

    def _identifiers(self, pool: Mask) -> Iterator[tuple[str, int]]:
        for iri, number in self._iris(pool):
            name = iri[max(iri.rfind("/"), iri.rfind("#"), iri.rfind(":")) + 1 :]
            yield unquote(name) if "%" in name else name, number
            if iri.startswith(OBO) and "#" not in iri:
                yield name.partition("_")[2], number

    def _labels(self, pool: Mask) -> Iterator[tuple[str, int]]:
        for predicate in (*LABELS, *NAMES, SHORTHAND):
            subjects, labels = self.pairs(predicate)
            inside = pool[subjects]
            for number, label in zip(
                subjects[inside].tolist(), labels[inside].tolist(), strict=True
            ):
                if isinstance(text := self.terms[label], Literal) and not self._is_standard(number):
                    yield text.lexical, number

    def _is_standard(self, number: int) -> bool:
        return str(self.terms[number]).startswith(_STANDARD[:-1])

    def pairs(self, predicate: str) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        rows = self._into.rows()
        chosen = rows[rows[:, 1] == self._into.numbers.get(predicate, -1)]
        return chosen[:, 0], chosen[:, 2]

    def declared(self, *kinds: str) -> Mask:
        subjects, stated = self.pairs(TYPE)
        return self._mask(subjects[np.isin(stated, [self._into.numbers.get(k, -1) for k in kinds])])

    def _mask(self, *groups: NDArray[np.int32]) -> Mask:
        mask = np.zeros(self._size, dtype=bool)
        for numbers in groups:
            mask[numbers] = True
        return mask


def _find(names: set[str], pools: Iterable[Iterator[tuple[str, int]]], fold: Fold | None) -> Found:
    """An earlier pool beats a later one, and an exact spelling a folded one."""
    found: Found = {}
    for spellings in pools:
        if not (wanted := names - found.keys()):
            break
        keys = set(map(fold, wanted)) if fold else set()
        near: Found = {}
        for spelling, number in spellings:
            if spelling in wanted:
                found.setdefault(spelling, set()).add(number)
            if fold and (key := fold(spelling)) in keys:
                near.setdefault(key, set()).add(number)
        if fold:
            found |= {
                name: near[fold(name)] for name in wanted - found.keys() if fold(name) in near
            }
    return found
