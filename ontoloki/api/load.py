"""`ontoloki.load`: files, graphs or ontologies to one knowledge base."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec.structs import asdict

from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.base.files import StrPath
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.settings import LoadSettings
from ontoloki.kb.build import build_knowledge_base
from ontoloki.kb.dialects import in_standard_terms
from ontoloki.kb.model import KnowledgeBase
from ontoloki.read.sources import Source, read_sources
from ontoloki.read.statements import Statements

_PREFIX = re.compile(r"\s*([\w.-]+)\s*[:=]\s*<?([A-Za-z][\w+.-]*:[^\s<>]*)>?\s*")


def load(*sources: Source, catalog: StrPath | None = None, **options: Any) -> KnowledgeBase:
    """Merge paths, rdflib graphs and owlready2 ontologies into a knowledge base.

    The options are the fields of `LoadSettings`. Every other verb takes the result in place of
    files, so a large input need be read only once.
    """
    return load_with(sources, LoadSettings.from_options(**options), catalog)


@seldom_collecting()
def load_with(
    sources: Iterable[Source], settings: LoadSettings, catalog: StrPath | None = None
) -> KnowledgeBase:
    """As `load`, with settings that are validated already. A knowledge base passes through."""
    flat = [s for given in sources for s in (given if isinstance(given, list | tuple) else [given])]
    if not flat:
        raise OntolokiError("no input was given")
    if len(flat) == 1 and isinstance(flat[0], KnowledgeBase):
        _refuse_other_settings(flat[0], settings)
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
    must_join: bool = True,
) -> Statements:
    """What the sources say, read as the settings ask. Their prefixes beat these."""
    prefixes = {**prefixes, **dict(map(_prefix, settings.prefixes))}
    statements = read_sources(sources, catalog=catalog, prefixes=prefixes, must_join=must_join)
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
