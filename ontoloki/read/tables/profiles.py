"""The tables that well-known databases and tools write, and the roles of their columns."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ontoloki.read.tables.roles import key_of
from ontoloki.read.tables.rows import Row

Cells = list[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    name: str
    roles: str
    """As a user would give them. A column that a file lacks is not missed."""
    signs: str = ""
    """The headings that show the format, with a bar between alternatives."""
    fits: Callable[[Path, list[Row]], bool] = lambda path, rows: True
    """A test of the first rows below the header; if the format has no header, the only test."""
    header: str = ""
    """For a format that has none: the headings of what `reshape` gives."""
    reshape: Callable[[Cells, Cells], Iterator[Cells]] | None = None
    """The rows that one stands for, given its cells and the header's."""
    evidence: str = ""
    """The code of all its annotations."""
    prefixes: dict[str, str] = field(default_factory=dict)

    def is_header(self, row: Row) -> bool:
        keys = set(map(key_of, row.cells))
        choices = (choice.split(",") for choice in self.signs.split("|"))
        return any(keys.issuperset(key_of(sign.strip()) for sign in signs) for signs in choices)


def _is_gmt(path: Path, rows: list[Row]) -> bool:
    if ".gmt" in map(str.lower, path.suffixes):
        return True
    are_sets = all(len(r.cells) > 2 and re.match(r"https?:|na$|$", r.cells[1]) for r in rows)
    return are_sets and len({len(row.cells) for row in rows}) > 1


def _gene_set(cells: Cells, _: Cells) -> Iterator[Cells]:
    name, description, *genes = [*cells, ""]
    description = "" if re.match(r"https?:|na$", description, re.IGNORECASE) else description
    # Enrichr puts a weight after each gene.
    for gene in filter(None, genes):
        yield [gene.partition(",")[0], name, description if ":" in name else ""]


def _is_interproscan(_: Path, rows: list[Row]) -> bool:
    return len(cells := rows[0].cells) >= 11 and bool(re.fullmatch(r"[\da-fA-F]{32}", cells[1]))


def _protein(name: str) -> str:
    """A FASTA header of UniProt's holds the accession."""
    return re.sub(r"^(?:sp|tr)\|([\w-]+)\|\S*$", r"UniProtKB:\1", name)


def _signature_match(cells: Cells, _: Cells) -> Iterator[Cells]:
    if len(cells) < 11 or not cells[4]:
        raise ValueError("expected 11 columns or more, with a signature in the fifth")
    cells = [*cells, *[""] * 3]
    signature = cells[4] if ":" in cells[4] else f"{cells[3]}:{cells[4]}"
    entry = f"InterPro:{cells[11]}" if cells[11].startswith("IPR") else ""
    yield [_protein(cells[0]), signature, cells[5], entry, cells[12], cells[13], entry or signature]


def _orthology(cells: Cells, header: Cells) -> Iterator[Cells]:
    # Version 2.0 names fewer columns than it writes.
    yield [_protein(cells[0]), *cells[1 : len(header)]]


def _is_biolink(_: Path, rows: list[Row]) -> bool:
    return bool(rows) and any(cell.startswith("biolink:") for cell in rows[0].cells)


_KGTK_TEXTS = {"alias": "skos:altLabel", "description": "skos:definition"}
_KGTK_SPELLINGS = (
    (re.compile(r"([QP]\d+)"), r"wd:\1"),
    (re.compile(r"'(.*)'@[\w-]+", re.DOTALL), r"\1"),
    (re.compile(r"\^\+?(\d{4}-\d\d-\d\d)T00:00:00Z?(?:/\d+)?"), r"\1"),
    (re.compile(r"\^\+?([^/]*)(?:/\d+)?"), r"\1"),
    (re.compile(r"\+?(-?[\d.]+(?:[eE][+-]?\d+)?)(?:\[.*\])?(?:Q\d+)?"), r"\1"),
)


def _kgtk_edge(cells: Cells, header: Cells) -> Iterator[Cells]:
    """KGTK writes Wikidata's identifiers bare, and marks the kind of each value."""
    edge = cells[:]
    for position, (heading, cell) in enumerate(zip(map(key_of, header), cells, strict=False)):
        if heading == "label":
            edge[position] = _KGTK_TEXTS.get(cell) or re.sub(r"^P\d+$", r"wdt:\g<0>", cell)
        elif heading in ("node1", "node2"):
            matches = ((pattern.fullmatch(cell), plain) for pattern, plain in _KGTK_SPELLINGS)
            cell = next((match.expand(plain) for match, plain in matches if match), cell)
            edge[position] = cell.replace("\\'", "'")
    yield edge


_BIOLINK = {"biolink": "https://w3id.org/biolink/vocab/"}
_GENES = "ncbi_gene_id=instance NCBIGene:, gene_symbol=label, hpo_id=term, hpo_name=ignore"
_GO_COLUMNS = tuple(
    f"Gene Ontology {part}"
    for part in (
        "IDs",
        "(GO)",
        "(biological process)",
        "(molecular function)",
        "(cellular component)",
    )
)

PROFILES = (
    Profile(
        name="HPO annotations",
        signs="database_id, hpo_id",
        roles="database_id=instance, disease_name=label, qualifier=qualifier, hpo_id=term, "
        "evidence=evidence, frequency=frequency",
    ),
    Profile(name="HPO genes", signs="ncbi_gene_id, hpo_id", roles=f"{_GENES}, frequency=frequency"),
    Profile(
        name="gene2go",
        signs="tax_id, GeneID, GO_ID",
        roles="GeneID=instance NCBIGene:, GO_ID=term, Evidence=evidence, Qualifier=qualifier",
    ),
    Profile(
        name="eggNOG-mapper",
        signs="query, seed_ortholog | query_name, seed_eggNOG_ortholog",
        reshape=_orthology,
        roles="query=instance, query_name=instance, GOs=class, GO_terms=class, PFAMs=list, "
        "EC=list, KEGG_ko=list, KEGG_KOs=list, CAZy=list, COG_category=fact, "
        "Preferred_name=synonym, Description=definition",
        evidence="IEA",
    ),
    Profile(
        name="UniProt",
        signs="|".join(f"Entry, {x}" for x in ("Entry Name", "Protein names", *_GO_COLUMNS)),
        roles="Entry=instance UniProtKB:, Entry Name=label, Protein names=definition, class=class, "
        "Gene Names=synonym, Gene Names (primary)=synonym, Sequence=ignore, From=ignore, *=fact, "
        + ", ".join(f"{heading}=class" for heading in _GO_COLUMNS),
    ),
    Profile(
        name="KGX edges",
        signs="subject, predicate, object",
        fits=_is_biolink,
        roles="subject=instance, predicate=property, object=value, negated=not",
        prefixes=_BIOLINK,
    ),
    Profile(
        name="KGX nodes",
        signs="id, category",
        fits=_is_biolink,
        roles="id=instance, category=class, name=label, synonym=synonym, description=definition",
        prefixes=_BIOLINK,
    ),
    Profile(
        name="KGTK edges",
        signs="node1, label, node2",
        reshape=_kgtk_edge,
        roles="node1=instance, label=property, node2=value",
    ),
    Profile(
        name="BioPortal",
        signs="Class ID, Preferred Label, Parents",
        roles="Class ID=class, Preferred Label=label, Synonyms=synonym, Definitions=definition, "
        "Obsolete=obsolete, Parents=parent",
    ),
    Profile(
        name="InterProScan",
        fits=_is_interproscan,
        header="protein, signature, signature name, entry, entry name, terms, source",
        reshape=_signature_match,
        roles="protein=instance, signature=fact has_domain, signature name=name signature, "
        "entry=fact has_domain, entry name=name entry, terms=class, source=source",
        evidence="IEA",
    ),
    Profile(
        name="GMT",
        fits=_is_gmt,
        header="gene, set, description",
        reshape=_gene_set,
        roles="gene=instance, set=class, description=name set",
    ),
)
