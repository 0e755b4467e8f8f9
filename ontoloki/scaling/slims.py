"""The classes of a slim: a subset that the ontology tags, another ontology file, or a list."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.files import StrPath
from ontoloki.base.guard import digest_of
from ontoloki.base.names import local_name
from ontoloki.base.notices import InputFile
from ontoloki.base.vocabulary import OWL, RDFS, SUBCLASS_OF, THING, TYPE
from ontoloki.kb.model import KnowledgeBase
from ontoloki.read.sources import read_sources
from ontoloki.scaling.levels import at_level, keeping
from ontoloki.semantic.items import UNKNOWN, ItemNames
from ontoloki.semantic.measure import Items
from ontoloki.semantic.pairs import read_terms

_LISTS = {".txt", ".tsv", ".csv", ".xlsx"}


class Slim(NamedTuple):
    name: str
    classes: Items
    """Sorted."""
    files: tuple[InputFile, ...] = ()


def scaled(
    kb: KnowledgeBase, level: int = 0, slim: StrPath | None = None, part_of: bool | None = None
) -> KnowledgeBase:
    """The knowledge base cut down to the slim, if any, and then peeled to the level."""
    if slim is not None:
        kb = on_slim(kb, find_slim(kb, slim))
    return at_level(kb, level, part_of)


def on_slim(kb: KnowledgeBase, slim: Slim) -> KnowledgeBase:
    return replace(keeping(kb, slim.classes, f"outside {slim.name}"), files=kb.files + slim.files)


def find_slim(kb: KnowledgeBase, slim: StrPath) -> Slim:
    """A subset of this name comes before a file of this name."""
    for name, classes in kb.subsets.items():
        if isinstance(slim, str) and name.casefold() in (slim.casefold(), local_name(slim)):
            return Slim(name, np.unique(classes))
    path = Path(slim)
    if not path.is_file():
        tagged = ", ".join(sorted(kb.subsets)) or "none"
        raise SettingsError(f"the slim '{slim}' is neither a file nor a subset (tagged: {tagged})")
    names = ItemNames(kb)
    if _LISTS.intersection(suffix.lower() for suffix in path.suffixes[-2:]):
        items, notices = read_terms(path, names)
    else:
        iris = _classes_in(path)
        items, notices = names.numbers(iris), names.notices(list(map(kb.names.curie, iris)))
    classes = np.unique(items[(items != UNKNOWN) & (items < names.class_count)])
    if not len(classes):
        raise InputError("none of the slim's classes is in the ontology", path)
    digest, read = digest_of(path), {"classes": len(classes)}
    file = InputFile(name=path.name, format="slim", sha256=digest, read=read, notices=(*notices,))
    return Slim(Path(path.name.removesuffix(".gz")).stem, classes, (file,))


def _classes_in(path: Path) -> list[str]:
    statements = read_sources([path], prefixes={})

    def numbers(*iris: str) -> list[int]:
        return [statements.numbers.get(iri, -1) for iri in iris]

    declared = np.isin(statements.predicates, numbers(TYPE))
    declared &= np.isin(statements.objects, numbers(OWL + "Class", RDFS + "Class"))
    linked = np.isin(statements.predicates, numbers(SUBCLASS_OF))
    found = np.union1d(statements.subjects[declared | linked], statements.objects[linked])
    terms = (statements.terms[number] for number in found)
    return sorted({t for t in terms if isinstance(t, str) and not t.startswith("_:")} - {THING})
