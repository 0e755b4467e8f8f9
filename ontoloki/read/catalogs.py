"""Find imports on the disk, through an XML catalog such as Protege and the ODK write."""

import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from ontoloki.base.errors import InputError
from ontoloki.read.xml import safe_xml

CATALOG_NAME = "catalog-v001.xml"
_BASE = "{http://www.w3.org/XML/1998/namespace}base"

Catalog = dict[str, Path]


def read_catalog(path: Path) -> Catalog:
    """The local file of each IRI. Entries that point at the web are of no use offline."""
    try:
        root = ElementTree.fromstringlist(list(safe_xml(path)))
    except ElementTree.ParseError as error:
        raise InputError(f"not valid XML: {error}", path) from None
    if root.tag.rpartition("}")[2] != "catalog":
        raise InputError("this is not an XML catalog", path)
    catalog: Catalog = {}
    _add_entries(root, _local(root.get(_BASE, ""), path.parent) or path.parent, catalog)
    return catalog


def locate(iri: str, importer: Path | None, catalog: Catalog) -> Path | None:
    """The file that the catalog names, or that a relative import names below its importer."""
    if iri in catalog:
        found = catalog[iri]
    elif importer and ":" not in (relative := iri.removeprefix("file:///")):
        found = importer.parent / unquote(relative)
        if "\0" in str(found) or not found.resolve().is_relative_to(importer.parent.resolve()):
            return None
    else:
        return None
    return found if found.is_file() else None


def _add_entries(parent: ElementTree.Element, folder: Path, catalog: Catalog) -> None:
    for element in parent:
        base = _local(element.get(_BASE, ""), folder) or folder
        if element.tag.rpartition("}")[2] != "uri":
            _add_entries(element, base, catalog)
        elif target := _local(element.get("uri", ""), base):
            catalog.setdefault(element.get("name", ""), target)


def _local(reference: str, folder: Path) -> Path | None:
    reference = re.sub(r"^file:(?://(?:localhost)?(?=/))?", "", reference)
    return None if ":" in reference else folder / unquote(reference).replace("\\", "/")
