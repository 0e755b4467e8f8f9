"""How annotations were made, as far as their evidence codes and with/from columns show it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoloki.base.memo import Memo
from ontoloki.kb.graph import Graph
from ontoloki.kb.relations import Numbers, distinct, gather, relation
from ontoloki.kb.taxonomy import Taxonomy
from ontoloki.read.statements import Annotations

_PREDICTIONS = ("IEA", "ISM", "ISS", "ISA", "ISO", "RCA", "IGC")
_SIGNATURE = re.compile(
    r"(?<![a-z])(interpro|pfam|prosite|smart|panther|prints|pirsf|cdd|hamap|tigrfams?|ncbifam"
    r"|gene3d|superfamily|prodom|sfld|unirule)[:/_]|\b(IPR\d{6}|P[FS]\d{5})\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Provenance:
    from_signatures: NDArray[np.integer]
    """For each class, how many members it has only by prediction from a protein signature."""
    accessions: Mapping[str, int]
    """A number for each identifier that a with/from column names, without its prefix."""
    citations: csr_array
    """Accessions by annotations."""
    classes: Numbers
    instances: Numbers
    """The class and the instance of each annotation."""
    codes: tuple[str, ...]
    """The evidence codes in use, in order. The empty one stands for a row that gives none."""
    evidence: Numbers
    """For each annotation, the position of its code among those."""

    def citing(self, accessions: Iterable[str], classes: Numbers) -> Numbers:
        """The instances that were annotated to one of these classes from one of these."""
        cited = [self.accessions[name] for name in accessions if name in self.accessions]
        if not cited:
            return self.instances[:0]
        _, rows = gather(self.citations, np.array(cited))
        return distinct(self.instances[rows[np.isin(self.classes[rows], classes)]])


def is_signature(identifier: str) -> bool:
    """Whether it names an entry of InterPro or of one of its member databases, such as Pfam."""
    return _SIGNATURE.search(identifier) is not None


@lru_cache(maxsize=1 << 16)
def accession(curie: str) -> str:
    return curie.rpartition(":")[2].rpartition("/")[2].strip()


def read_provenance(
    graph: Graph,
    rows: Annotations,
    kept: NDArray[np.bool_],
    memberships: tuple[Numbers, Numbers],
    typed: csr_array,
    taxonomy: Taxonomy,
) -> Provenance:
    """`memberships` are the instances and classes of the kept rows; `typed` holds all others."""
    instances, classes = memberships
    cells = distinct(rows.inferred_from[kept])
    texts, cell_of = graph.texts(cells), graph.positions(cells)[rows.inferred_from[kept]]
    lists = [text.replace(",", "|").split("|") for text in texts]
    numbers: dict[str, int] = {}
    by_curie: Memo[str, int] = Memo(
        lambda curie: numbers.setdefault(accession(curie), len(numbers))
    )
    by_curie[""] = -1
    cited = np.fromiter(map(by_curie.__getitem__, chain.from_iterable(lists)), np.int32)
    citing = np.repeat(np.arange(len(cells)), list(map(len, lists)))
    in_cells = relation(cited, citing, (len(numbers), len(cells)))
    in_rows = relation(cell_of, np.arange(len(cell_of)), (len(cells), len(cell_of)))

    codes = distinct(rows.evidence[kept])
    codes = codes[np.argsort(graph.texts(codes))]
    is_prediction = graph.flags(codes[np.isin(graph.texts(codes), _PREDICTIONS)])
    predicted = is_prediction[rows.evidence[kept]]
    candidates = distinct(cell_of[predicted])
    has_signature = np.zeros(len(cells), dtype=bool)
    has_signature[candidates] = [is_signature(texts[cell]) for cell in candidates.tolist()]
    predicted &= has_signature[cell_of]

    def members(chosen: NDArray[np.bool_]) -> csr_array:
        return relation(instances[chosen], classes[chosen], typed.shape)

    only = (members(predicted) @ taxonomy.ancestors) > (
        (typed + members(~predicted)) @ taxonomy.ancestors
    )
    return Provenance(
        from_signatures=np.bincount(only.indices, minlength=len(taxonomy)),
        accessions=numbers,
        citations=in_cells @ in_rows,
        classes=classes,
        instances=instances,
        codes=tuple(graph.texts(codes)),
        evidence=graph.positions(codes)[rows.evidence[kept]],
    )
