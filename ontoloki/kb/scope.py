"""Which classes the user wants results for."""

from collections.abc import Sequence

import numpy as np

from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.base.names import Resolver
from ontoloki.base.settings import Settings
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import Numbers
from ontoloki.kb.taxonomy import row_of


def classes_in_scope(kb: KnowledgeBase, settings: Settings) -> Numbers:
    """The classes, in order, that pass every one of `classes`, `root` and `base_iris` given."""
    wanted = np.ones(len(kb.taxonomy), dtype=bool)
    if settings.root is not None:
        (root,) = find_classes(kb, [settings.root])
        wanted &= np.isin(np.arange(len(wanted)), row_of(kb.taxonomy.descendants, root))
    if settings.base_iris:
        wanted &= _under_base(kb, settings.base_iris)
        if not wanted.any():
            raise SettingsError(f"no class below {settings.root!r} has one of those base IRIs")
    if not settings.classes:
        return np.flatnonzero(wanted).astype(np.int32)
    named = find_classes(kb, settings.classes)
    for name, number in zip(settings.classes, named, strict=True):
        if not wanted[number]:
            raise SettingsError(f"the class {name!r} is outside the root or base IRIs given")
    return np.unique(np.array(named, dtype=np.int32))


def own_classes(kb: KnowledgeBase, settings: Settings) -> np.ndarray:
    """Flag the classes to give advice on: those in scope, less those of other ontologies.

    Classes that are asked for by name or by base IRI count, and so do all if none would be left.
    """
    wanted = np.zeros(len(kb.taxonomy), dtype=bool)
    wanted[classes_in_scope(kb, settings)] = True
    if settings.classes or settings.base_iris:
        return wanted
    own = np.zeros_like(wanted)
    own[[number for iri, number in kb.taxonomy.numbers.items() if iri not in kb.borrowed]] = True
    return wanted & own if (wanted & own).any() else wanted


def find_classes(kb: KnowledgeBase, names: Sequence[str]) -> list[int]:
    """The class that goes by each name. A retired identifier leads to its replacement."""
    numbers = kb.taxonomy.numbers
    live, retired = Resolver(kb.names, numbers, "class"), Resolver(kb.names, kb.obsolete, "class")

    def find(name: str) -> int:
        found = {numbers[iri] for iri in live.find(name)}
        if len(found) == 1:
            return found.pop()
        if not found and retired.find(name):
            old = retired.resolve(name)
            if (new := kb.obsolete[old]) is None:
                raise OntolokiError(f"the class {kb.names.describe(old)} is obsolete")
            return numbers[new]
        return numbers[live.resolve(name)]

    return list(map(find, names))


def _under_base(kb: KnowledgeBase, bases: tuple[str, ...]) -> np.ndarray:
    """Flag the classes with an IRI that starts with one of these; `GO` and `GO:` will do."""
    flags = np.zeros(len(kb.taxonomy), dtype=bool)
    for base in bases:
        given = base.strip().strip("<>")
        stem = kb.names.expand(given if ":" in given else given + ":")
        found = [number for iri, number in kb.taxonomy.numbers.items() if iri.startswith(stem)]
        if not found:
            example = f", and the first is {kb.taxonomy.iris[0]}" if len(flags) else ""
            raise SettingsError(f"no class has an IRI that starts with {stem}{example}")
        flags[found] = True
    return flags
