"""Labels and CURIEs for IRIs, and IRIs for the names that users type."""

import difflib
import re
from collections import Counter
from collections.abc import Collection, Container, Mapping
from functools import cached_property
from urllib.parse import unquote

from ontoloki.base.errors import OntolokiError, UnknownNameError
from ontoloki.base.vocabulary import OBO, OWL, RDF, RDFS, SKOS, XSD

WIKIDATA_DIRECT = "http://www.wikidata.org/prop/direct/"
WELL_KNOWN_PREFIXES = {
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "skos": SKOS,
    "xsd": XSD,
    "UniProtKB": "http://purl.uniprot.org/uniprot/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": WIKIDATA_DIRECT,
    "dbo": "http://dbpedia.org/ontology/",
    "dbr": "http://dbpedia.org/resource/",
}

DC = "http://purl.org/dc/elements/1.1/"
DC_TERMS = "http://purl.org/dc/terms/"
FOAF = "http://xmlns.com/foaf/0.1/"
SCHEMA_ORG = ("http://schema.org/", "https://schema.org/")
LOCAL = "urn:ontoloki:"
"""The stem of the IRIs that are made up for a table's bare names."""

LABELS = (RDFS + "label", SKOS + "prefLabel")
NAMES = (FOAF + "name", *(stem + "name" for stem in SCHEMA_ORG), DC_TERMS + "title", DC + "title")
"""What stands in for a label."""

_OBO_IRI = re.compile(re.escape(OBO) + r"([A-Za-z][A-Za-z0-9.-]*)#?_([^/#]+)")


def local_name(iri: str) -> str:
    return iri.rstrip("#/").rpartition("/")[2].rpartition("#")[2].rpartition(":")[2]


class Names:
    """The labels and prefixes of one knowledge base."""

    def __init__(
        self,
        labels: Mapping[str, str],
        prefixes: Mapping[str, str],
        *,
        classes: Container[str] = (),
        properties: Container[str] = (),
    ) -> None:
        self.labels, self._classes, self._properties = labels, classes, properties
        self.prefixes = WELL_KNOWN_PREFIXES | dict(prefixes)
        self._curies: dict[str, str] = {}

    def curie(self, iri: str) -> str:
        """The CURIE, or the IRI itself where no prefix fits."""
        if iri not in self._curies:
            self._curies[iri] = self._compressed(iri)
        return self._curies[iri]

    def _compressed(self, iri: str) -> str:
        if obo := _OBO_IRI.fullmatch(iri):
            return f"{obo[1]}:{obo[2]}"
        for prefix, stem in self._longest_first:
            if iri.startswith(stem) and iri != stem:
                return f"{prefix}:{iri[len(stem) :]}"
        return iri

    def expand(self, curie: str) -> str:
        """The IRI of a CURIE. A prefix that nobody declared follows the OBO convention."""
        prefix, colon, reference = curie.partition(":")
        if not colon or reference.startswith("//") or prefix == "urn":
            return curie
        return self.prefixes.get(prefix, f"{OBO}{prefix}_") + reference

    def label(self, iri: str) -> str:
        """The label, or else the part of the identifier that a person would say."""
        if iri in self.labels:
            return self.labels[iri]
        return self.curie(iri) if _OBO_IRI.fullmatch(iri) else local_name(iri)

    def distinct_label(self, iri: str) -> str:
        """The label, unless something else of its kind has it too; then the CURIE.

        In a rule, position tells a class from a property, and either from an individual.
        """
        label = self.label(iri)
        namesakes = self._label_counts[self._kind(iri)][label]
        return self.curie(iri) if namesakes > (iri in self.labels) else label

    def describe(self, iri: str) -> str:
        """Label and CURIE together, as in messages: ``nucleus (GO:0005634)``."""
        label, curie = self.label(iri), self.curie(iri)
        if curie.startswith(LOCAL):
            # The user knows the thing by its name in the table, and not by the IRI made from that.
            curie = unquote(curie.removeprefix(LOCAL))
            return label if label.casefold() == curie.casefold() else f"{label} ({curie})"
        is_code = curie != iri and curie.endswith(f":{label}") and label[-1:].isdecimal()
        return curie if label == curie or is_code else f"{label} ({curie})"

    def resolve(
        self,
        name: str,
        among: Collection[str],
        kind: str,
        successors: Mapping[str, str | None] = {},
    ) -> str:
        """The one of these IRIs that has this IRI, CURIE, label or local name."""
        return Resolver(self, among, kind, successors).resolve(name)

    @cached_property
    def _longest_first(self) -> list[tuple[str, str]]:
        named = [(prefix, stem) for prefix, stem in self.prefixes.items() if prefix]
        return sorted(named, key=lambda item: (-len(item[1]), item[0]))

    @cached_property
    def _label_counts(self) -> dict[str, Counter[str]]:
        labels: dict[str, list[str]] = {"class": [], "property": [], "other": []}
        for iri, label in self.labels.items():
            labels[self._kind(iri)].append(label)
        return {kind: Counter(listed) for kind, listed in labels.items()}

    def _kind(self, iri: str) -> str:
        return (
            "class" if iri in self._classes else "property" if iri in self._properties else "other"
        )


class Resolver:
    """Looks up any number of names among the same IRIs.

    `successors` has, for each IRI that was merged or replaced, the one that its names lead to.
    """

    def __init__(
        self,
        names: Names,
        among: Collection[str],
        kind: str,
        successors: Mapping[str, str | None] = {},
    ) -> None:
        self._names, self._among, self._kind = names, among, kind
        self._successors = {old: new for old, new in successors.items() if new and new in among}
        self._former = Resolver(names, self._successors, kind) if self._successors else None

    def find(self, name: str) -> list[str]:
        """Every IRI that goes by this name. An exact spelling beats one in another case."""
        name = name.strip()
        if name[:1] + name[-1:] in ("<>", "''"):
            name = name[1:-1]
        for iri in (name, self._names.expand(name)):
            if iri in self._among:
                return [iri]
        loose = sorted(set(self._by_spelling.get(name.casefold(), ())))
        if loose or not self._former:
            return [iri for iri in loose if name in self.spellings(iri)] or loose
        return sorted({self._successors[old] for old in self._former.find(name)})

    def resolve(self, name: str) -> str:
        return self.one_of(self.find(name), name)

    def one_of(self, found: list[str], name: str) -> str:
        """The only IRI that was found for the name, or an error that says why there is none."""
        if len(found) == 1:
            return found[0]
        if found:
            choices = ", ".join(map(self._names.describe, found[:5]))
            raise OntolokiError(f"{name!r} names more than one {self._kind}: {choices}")
        closest = difflib.get_close_matches(name.casefold(), self._by_spelling, cutoff=0.75)
        labels = (self._names.label(min(self._by_spelling[spelling])) for spelling in closest)
        raise UnknownNameError(self._kind, name, list(dict.fromkeys(labels)))

    def spellings(self, iri: str) -> tuple[str, ...]:
        curie = self._names.curie(iri)
        return curie, self._names.label(iri), local_name(iri), local_name(curie)

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for iri in self._among:
            for spelling in set(map(str.casefold, self.spellings(iri))):
                index.setdefault(spelling, []).append(iri)
        return index
