"""Any mix of inputs, with what they import, to one set of statements.

Inputs are read in the order of their names and hashes, never in the order given. Those that
declare prefixes come before those that use them, and tables last, so that they can join.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ontoloki.base.errors import InputError, SettingsError
from ontoloki.base.files import StrPath
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.guard import digest_of, will_read
from ontoloki.base.notices import ColumnType, InputFile
from ontoloki.base.vocabulary import OWL, TYPE, Literal
from ontoloki.read.annotations.gene_ontology import read_annotations, read_products
from ontoloki.read.bundles import Bundles
from ontoloki.read.catalogs import CATALOG_NAME, Catalog, locate, read_catalog
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.curies import Curies
from ontoloki.read.obo.flat import OboFile, Relations
from ontoloki.read.obo.obographs import read_obographs
from ontoloki.read.owl.functional import read_functional
from ontoloki.read.owl.manchester import read_manchester
from ontoloki.read.owl.owl_xml import read_owl_xml
from ontoloki.read.owl.templates import read_templates
from ontoloki.read.rdf.in_memory import MemoryGraph
from ontoloki.read.rdf.json_ld import read_json_ld
from ontoloki.read.rdf.streamed import read_rdf_xml, read_turtle_family
from ontoloki.read.statements import Statements
from ontoloki.read.streams import check_packing
from ontoloki.read.syntaxes import syntax_of
from ontoloki.read.tables.facts import read_tables
from ontoloki.read.tables.roles import Assignment, parse_assignment

Source = StrPath | Any
"""A path, an rdflib graph or an owlready2 ontology."""

_ONTOLOGY_READERS: dict[str, Callable[[Path, Collector, Tally], None]] = {
    "RDF/XML": read_rdf_xml,
    "JSON-LD": read_json_ld,
    "OWL functional": read_functional,
    "OWL/XML": read_owl_xml,
    "Manchester": read_manchester,
    **dict.fromkeys(("Turtle", "TriG", "N-Triples", "N-Quads"), read_turtle_family),
}


@dataclass(eq=False)
class _Input:
    content: Path | MemoryGraph
    tally: Tally
    catalog: Catalog
    """For its imports. An imported file inherits its importer's."""
    imports: list[str] = field(default_factory=list)
    is_import: bool = False

    def order(self) -> tuple[str, str]:
        return self.tally.name, self.tally.sha256


@seldom_collecting()
def read_sources(
    sources: Iterable[Source],
    *,
    catalog: StrPath | None = None,
    prefixes: Mapping[str, str] = {},
    columns: Iterable[str] = (),
    like: Iterable[InputFile] = (),
    must_join: bool = True,
) -> Statements:
    """Read every source. These prefixes take precedence over those that the files declare.

    Without `must_join`, a table may be about things that no other input knows. A property
    that a table among `like` had is typed as it was there.
    """
    assignments = list(map(parse_assignment, columns))
    types = {property: kind for file in like for property, kind in file.columns.items()}
    with Bundles() as bundles:
        try:
            return _Reading(catalog, prefixes, bundles).read(sources, assignments, types, must_join)
        except MemoryError:
            raise InputError("there is not enough memory to read the input") from None
        except InputError as error:
            raise InputError(error.reason, bundles.as_given(error.path), error.line) from None


class _Reading:
    def __init__(
        self, catalog: StrPath | None, prefixes: Mapping[str, str], bundles: Bundles
    ) -> None:
        self._bundles, self._prefixes = bundles, dict(prefixes)
        self._wrappers: dict[tuple[str, str], Tally] = {}
        """Archives and catalogs, which are inputs too, though they state nothing."""
        self._catalog = None if catalog is None else self._read_catalog(Path(catalog))
        self._into = Collector()
        self._into.declare(prefixes.items())
        self._inputs: dict[tuple[str, str], _Input] = {}
        self._ontologies: set[str] = set()
        self._obo_files: list[tuple[OboFile, bool]] = []

    def read(
        self,
        sources: Iterable[Source],
        assignments: list[Assignment],
        like: Mapping[str, ColumnType],
        must_join: bool,
    ) -> Statements:
        into = self._into
        opened = [one for source in sources for one in self._open_all(source)]
        _heed(assignments, opened, must_join)
        self._read_ontologies(opened)
        idspaces = [pair for file, _ in self._obo_files for pair in file.idspaces.items()]
        relations = Relations(prefixes=dict(reversed(idspaces)) | self._prefixes)
        for file, is_import in self._obo_files:
            with into.noting_import(is_import):
                file.read_stanzas(relations)
        for file, _ in self._obo_files:
            file.read_relations()
        inputs = [self._inputs[key] for key in sorted(self._inputs)]
        files = [(one.content, one.tally) for one in inputs if isinstance(one.content, Path)]

        def having(*formats: str) -> list[tuple[Path, Tally]]:
            return [(path, tally) for path, tally in files if tally.format.startswith(formats)]

        for path, tally in having("OBO Graphs"):
            start = len(into.triples)
            read_obographs(path, into, tally)
            into.end_document(start)
        curies, parents = Curies(into), dict[str, str]()
        for path, tally in having("GPI"):
            parents |= read_products(path, into, tally, curies)
        for path, tally in having("GAF", "GPAD"):
            read_annotations(path, into, tally, curies, parents)
        if templates := having("ROBOT template"):
            read_templates(templates, into, curies)
        if tables := having("table"):
            read_tables(tables, into, curies, assignments, like, must_join)
        wrappers = (self._wrappers[key] for key in sorted(self._wrappers))
        return into.finish([tally.close() for tally in (*(i.tally for i in inputs), *wrappers)])

    def _open_all(self, source: Source) -> list[_Input]:
        if not isinstance(source, str | os.PathLike):
            graph = MemoryGraph(source)
            return [_Input(graph, graph.tally, self._catalog or {})]
        bundle = self._bundles.open(source)
        opened = [self._open(path) for path in bundle.files]
        tally = opened[0].tally
        if bundle.archive:
            tally = self._note_wrapper(bundle.archive, "archive", {"files": len(opened)})
        message = f"other files in the folder or archive, {bundle.why}"
        tally.note("skipped", message, *bundle.others, count=len(bundle.others))
        return opened

    def _open(self, path: Path, catalog: Catalog | None = None) -> _Input:
        check_packing(path)
        return _Input(path, _tally(path, syntax_of(path)), catalog or {})

    def _read_catalog(self, path: Path) -> Catalog:
        catalog = read_catalog(path)
        self._note_wrapper(path, "XML catalog", {"locations": len(catalog)})
        return catalog

    def _note_wrapper(self, path: Path, kind: str, read: dict[str, int]) -> Tally:
        tally = replace(_tally(path, kind), read=read)
        return self._wrappers.setdefault((tally.name, tally.sha256), tally)

    def _read_ontologies(self, fresh: list[_Input]) -> None:
        """Read these, then what they import, a layer at a time."""
        missing = []
        while fresh:
            layer = [
                i
                for i in sorted(fresh, key=_Input.order)
                if self._inputs.setdefault(i.order(), i) is i
            ]
            for one in layer:
                with self._into.noting_import(one.is_import):
                    self._read_ontology(one)
            fresh = []
            for one in layer:
                path = one.content if isinstance(one.content, Path) else None
                for iri in sorted(set(one.imports) - self._ontologies):
                    found = locate(iri, path, one.catalog)
                    # The ODK creates a component as an empty file, to be filled later.
                    if found and not found.stat().st_size:
                        will_read(found)
                        one.tally.note("skipped", "imports that are empty files", found.name)
                    elif found:
                        fresh.append(replace(self._open(found, one.catalog), is_import=True))
                        one.tally.read["imports"] = one.tally.read.get("imports", 0) + 1
                    else:
                        missing.append((one.tally, iri))
        for tally, iri in missing:
            if iri not in self._ontologies:
                tally.note("skipped", "imports that were not found on disk", iri, keep_all=True)

    def _read_ontology(self, one: _Input) -> None:
        into, tally, start = self._into, one.tally, len(self._into.triples)
        if isinstance(one.content, MemoryGraph):
            one.content.read(into)
        elif tally.format == "OBO":
            self._obo_files.append((OboFile(one.content, into, tally), one.is_import))
        elif tally.format in _ONTOLOGY_READERS:
            _ONTOLOGY_READERS[tally.format](one.content, into, tally)
        else:
            return
        into.end_document(start)
        self._read_header(one, start)
        if one.imports and isinstance(one.content, Path):
            beside = one.content.parent / CATALOG_NAME
            if self._catalog is not None:
                one.catalog = self._catalog
            elif beside.is_file():
                one.catalog = self._read_catalog(beside) | one.catalog

    def _read_header(self, one: _Input, start: int) -> None:
        """Note the names, the version and the imports of the ontology that was just read."""
        numbers, rows = self._into.numbers, self._into.rows(start)
        typed = rows[rows[:, 1] == numbers.get(TYPE, -1)]
        names = typed[typed[:, 2] == numbers.get(OWL + "Ontology", -1), 0].tolist()
        if not names and OWL + "imports" not in numbers:
            return
        terms = list(numbers)

        def values(predicate: str, of: list[int] | None = None) -> list[str]:
            stated = rows[rows[:, 1] == numbers.get(OWL + predicate, -1)].tolist()
            found = (terms[value] for subject, _, value in stated if of is None or subject in of)
            return sorted(v.lexical if isinstance(v, Literal) else v for v in found)

        one.imports = values("imports")
        # Protege declares each import as an ontology too, so only an importer is surely here.
        here = {str(terms[name]) for name in names} - set(one.imports)
        self._ontologies |= here | set(values("versionIRI"))
        versions = values("versionInfo", names) + values("versionIRI")
        one.tally.version = one.tally.version or next(iter(versions), None)


def _heed(assignments: list[Assignment], inputs: list[_Input], must_fit: bool) -> None:
    """A file whose columns have roles is a table, whatever it looks like."""
    for assignment in assignments:
        of_file = assignment._replace(pattern=assignment.pattern.partition("#")[0])
        tallies = [one.tally for one in inputs if of_file.fits(one.tally.name)]
        if must_fit and not tallies:
            raise SettingsError(f"--columns is for {assignment.pattern!r}, which is not an input")
        for tally in tallies:
            if tally.name == assignment.pattern:
                tally.format = "table"


def _tally(path: Path, syntax: str) -> Tally:
    name = path.name.encode(errors="replace").decode()
    return Tally(name=name, format=syntax, sha256=digest_of(path))
