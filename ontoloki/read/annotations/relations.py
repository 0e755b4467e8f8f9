"""How a thing can be related to the term that it is annotated to, and how files spell that."""

import re

from ontoloki.base.vocabulary import OBO, PART_OF
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.curies import IDENTIFIER, Curies

ANNOTATED_TO = "urn:ontoloki:annotated_to"
_BY_ASPECT = {
    "F": {"enables": OBO + "RO_0002327", "contributes_to": OBO + "RO_0002326"},
    "P": {
        "involved_in": OBO + "RO_0002331",
        "acts_upstream_of": OBO + "RO_0002263",
        "acts_upstream_of_positive_effect": OBO + "RO_0004034",
        "acts_upstream_of_negative_effect": OBO + "RO_0004035",
        "acts_upstream_of_or_within": OBO + "RO_0002264",
        "acts_upstream_of_or_within_positive_effect": OBO + "RO_0004032",
        "acts_upstream_of_or_within_negative_effect": OBO + "RO_0004033",
    },
    "C": {
        "located_in": OBO + "RO_0001025",
        "is_active_in": OBO + "RO_0002432",
        "colocalizes_with": OBO + "RO_0002325",
        "part_of": PART_OF,
    },
    "": {"has_phenotype": OBO + "RO_0002200"},
}
RELATIONS = {name: iri for group in _BY_ASPECT.values() for name, iri in group.items()}
ASPECTS = {iri: aspect for aspect, group in _BY_ASPECT.items() for iri in group.values()}
DEFAULTS = {
    "F": RELATIONS["enables"],
    "P": RELATIONS["acts_upstream_of_or_within"],
    "C": RELATIONS["located_in"],
}
"""For a row that gives none, as the GPAD 2.0 specification has them. Complexes take part_of."""
NAMESPACES = {"biological_process": "P", "molecular_function": "F", "cellular_component": "C"}

_NAMES = {iri: name for name, iri in RELATIONS.items()}


class Qualifiers:
    def __init__(self, into: Collector, tally: Tally, curies: Curies) -> None:
        self._into, self._tally, self._curies = into, tally, curies

    def read(self, cell: str, default: str) -> tuple[str, bool]:
        """The relation, and whether it is negated."""
        words = re.findall(r"[\w:]+", re.sub(r"(?i)\bnot_", "not ", cell))
        stated = [word for word in words if word.lower() != "not"]
        relation = self._relation(stated) or default
        for iri in (relation, PART_OF) if ASPECTS.get(relation) == "C" else (relation,):
            if iri in _NAMES:
                self._into.fallback_labels[iri] = _NAMES[iri].replace("_", " ")
        return relation, len(stated) < len(words)

    def _relation(self, words: list[str]) -> str | None:
        if words and IDENTIFIER.fullmatch(words[0]):
            return self._curies.expand(words[0].upper())
        whole = "_".join(words).lower()
        known = [name for name in (whole, *map(str.lower, words)) if name in RELATIONS]
        if words and not known:
            self._tally.note("remapped", "unknown qualifiers, read as plain annotations", whole)
        return RELATIONS[known[0]] if known else None
