"""`ontoloki.load`: files, graphs or ontologies to one knowledge base."""

import re
from collections.abc import Iterable, Mapping
from typing import Unpack

from msgspec.structs import asdict

from ontoloki.api.keywords import spelled_out
from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.base.files import StrPath
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.guard import were_read
from ontoloki.base.notices import InputFile
from ontoloki.base.settings import LoadKeywords, LoadSettings
from ontoloki.kb.build import build_knowledge_base
from ontoloki.kb.dialects import in_standard_terms
from ontoloki.kb.model import KnowledgeBase
from ontoloki.read.sources import Source, read_sources
from ontoloki.read.statements import Statements
from ontoloki.synthetic.control import Control

_PREFIX = re.compile(r"\s*([\w.-]+)\s*[:=]\s*<?([A-Za-z][\w+.-]*:[^\s<>]*)>?\s*")


@spelled_out(LoadSettings)
def load(
    *sources: Source, catalog: StrPath | None = None, **options: Unpack[LoadKeywords]
) -> KnowledgeBase:
    """Merge files into a knowledge base, which other verbs take in their place.

    Args:
        *sources: Paths, rdflib graphs and owlready2 ontologies.
        catalog: The catalog-v001.xml that locates imports.
        instances: What counts as an instance. By default subclasses do, if individuals are lacking.
        language: The language of labels.
        prefixes: Further CURIE prefixes, each as ``"ex: http://example.org/"``.
        type_properties: Properties that state a membership, as rdf:type does.
        subclass_properties: Properties that lead from a class to its parent.
        columns: The roles of a table's columns, as ``"genes.tsv: gene=instance, term=class"``.
        evidence_codes, exclude_evidence_codes: Keep only, or leave out, such annotations.
        aspects: Keep only annotations of these aspects: P, F or C.
        qualifiers: Further relations that count as memberships, such as contributes_to.
        annotation_features: Let rules read an instance's annotations in other trees.
        reason: Run HermiT first, which needs Java.

    Raises:
        OntolokiError: If an input or an option is at fault.

    Example:
        >>> kb = ontoloki.load("fixtures/phosphatases.ttl")
        >>> kb.instance_count
        279
    """
    return load_with(sources, LoadSettings.from_options(**options), catalog)


@seldom_collecting()
def load_with(
    sources: Iterable[Source], settings: LoadSettings, catalog: StrPath | None = None
) -> KnowledgeBase:
    """As `load`, with settings that are validated already. A knowledge base passes through."""
    flat = [s for given in sources for s in (given if isinstance(given, list | tuple) else [given])]
    flat = [s.knowledge_base() if isinstance(s, Control) else s for s in flat]
    if not flat:
        raise OntolokiError("no input was given")
    if len(flat) == 1 and isinstance(flat[0], KnowledgeBase):
        _refuse_other_settings(flat[0], settings)
        were_read(flat[0].files, by_name=False)
        return flat[0]
    if any(isinstance(source, KnowledgeBase) for source in flat):
        raise OntolokiError("a loaded knowledge base cannot be merged; load all files at once")
    return build_knowledge_base(read_statements(flat, settings, catalog), settings)


def read_statements(
    sources: Iterable[Source],
    settings: LoadSettings,
    catalog: StrPath | None = None,
    *,
    prefixes: Mapping[str, str] = {},
    like: Iterable[InputFile] = (),
    must_join: bool = True,
) -> Statements:
    """What the sources say, read as the settings ask. Their prefixes beat these.

    Tables are typed as those among `like` were.
    """
    prefixes = {**prefixes, **dict(map(_prefix, settings.prefixes))}
    statements = read_sources(
        sources,
        catalog=catalog,
        prefixes=prefixes,
        columns=settings.columns,
        like=like,
        must_join=must_join,
    )
    return in_standard_terms(statements, settings, strict=must_join)


def _refuse_other_settings(kb: KnowledgeBase, settings: LoadSettings) -> None:
    """An option that comes too late to have any effect must not seem to have had one."""
    for name, default in asdict(LoadSettings()).items():
        # Verbs that have no use for subclasses as instances ask for individuals by default.
        harmless = ("individuals", kb.mode) if name == "instances" else ()
        if getattr(settings, name) not in (default, getattr(kb.settings, name), *harmless):
            raise SettingsError(f"the knowledge base is loaded already; give {name} to `load`")


def _prefix(text: str) -> tuple[str, str]:
    match = _PREFIX.fullmatch(text)
    if not match:
        raise SettingsError(f"bad prefix {text!r}; write it as 'ex: http://example.org/'")
    return match[1], match[2]
