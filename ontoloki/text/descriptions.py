"""The name, synonyms and definitions of each of some classes or instances."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from ontoloki.base.names import DC, DC_TERMS
from ontoloki.base.vocabulary import OBO, OBO_IN_OWL, RDFS, SKOS
from ontoloki.kb.model import KnowledgeBase
from ontoloki.text.words import spoken

EXACT_SYNONYMS = (OBO_IN_OWL + "hasExactSynonym", OBO + "IAO_0000118", SKOS + "altLabel")
LOOSE_SYNONYMS = tuple(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("Narrow", "Broad", "Related"))
DEFINITIONS = (
    OBO + "IAO_0000115",
    SKOS + "definition",
    DC_TERMS + "description",
    DC + "description",
)
COMMENTS = (RDFS + "comment",)


def names_of(kb: KnowledgeBase, iris: Sequence[str]) -> list[str]:
    """The label of each or, failing that, the words of its local name."""
    labels = kb.names.labels
    return [labels.get(iri) or spoken(iri) for iri in iris]


def texts_of(kb: KnowledgeBase, iris: Sequence[str], kinds: Sequence[str]) -> dict[int, list[str]]:
    """By position in `iris`, for those that have any: their texts of these kinds, sorted."""
    given = [kb.texts[kind] for kind in kinds if kind in kb.texts]
    if not given:
        return {}
    positions, found = dict(zip(iris, count())), defaultdict(list)
    for subjects, texts in given:
        for position, text in zip(map(positions.get, subjects), texts, strict=True):
            found[position].append(text)
    for texts in found.values():
        texts.sort()
    return {n: found[n] for n in sorted(n for n in found if n is not None)}
