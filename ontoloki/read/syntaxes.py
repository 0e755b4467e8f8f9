"""Tell a file's syntax from its opening. Extensions mislead: .owl may be any of five."""

import re
from pathlib import Path

from pyoxigraph import RdfFormat, parse

from ontoloki.base.errors import InputError
from ontoloki.read.annotations.gene_ontology import annotation_format
from ontoloki.read.owl.templates import strings_position
from ontoloki.read.streams import opening
from ontoloki.read.tables.rows import openings_of

_COMMENTS = re.compile(r"(?:\s+|[#!].*)*+")
_XML_PROLOG = re.compile(
    r"""(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+""", re.DOTALL | re.I
)
_XML_ELEMENT = re.compile(r"<[\w.:-]+\s|<(?:html|head|body|h1|title|Error)>", re.I)
_OBO_START = re.compile(
    r"\[(?:term|typedef|instance)\]"
    r"|(?:format-version|data-version|default-namespace|subsetdef|idspace) *:"
    r"|(?-i:ontology|import): *\S+$",
    re.I | re.M,
)
_STANZA = re.compile(r"^\s*\[(?:Term|Typedef|Instance)\]\s+id *:", re.I | re.M)
_TURTLE_START = re.compile(
    r"@(?:prefix|base|version)\b|(?:prefix\s+\S*:|base)\s*<|<<|[\[(]\s|\[\]|\{\s*<", re.I
)
_TURTLE_FAMILY = (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS, RdfFormat.TURTLE, RdfFormat.TRIG)
_PACKED = {
    "(\ufffd/\ufffd": "packed with Zstandard; unpack it, or pipe it in with 'zstd -dc'",
    "7z\ufffd\ufffd": "a 7-Zip archive; unpack it",
    "\ufffd\ufffd\x11": "a workbook in the old Excel format; save it as .xlsx or CSV",
    "%PDF": "a PDF document",
    "version https://git-lfs": "a Git LFS pointer; run 'git lfs pull' to fetch the file",
}
_HTTP_ERROR = re.compile(r"(?:[45]\d\d:? [A-Za-z ]+|Not Found)\s*")


def syntax_of(path: Path) -> str:
    """The name of the syntax; "table" for anything that may be one."""
    head = opening(path).replace("\r", "\n")
    if head.startswith("PK\x03\x04"):
        return annotation_format(path) or "table"
    if what := _foreign(head):
        raise InputError(f"this is {what}", path)
    code = _after(_COMMENTS, head)
    if re.match(r"(?:Prefix|Ontology)\s*\(", code):
        return "OWL functional"
    if re.match(r"Prefix:\s|Ontology:\s*(?:<|$|[A-Z]\w+:\s)|Class:\s*<", code):
        return "Manchester"
    if _OBO_START.match(code) or (
        code[:1].isalpha() and _STANZA.search(code) and not _TURTLE_START.match(code)
    ):
        return "OBO"
    if re.match(r'\{\s*["}]|\[\s*(?:[\[{]|\]\s*$)', code):
        return "OBO Graphs" if re.search(r'"graphs"\s*:\s*\[', code) else "JSON-LD"
    if code.startswith(("<?", "<!")) or (code.startswith("<") and _XML_ELEMENT.match(code)):
        return _xml_syntax(code, path)
    if code.startswith(("<", "_:")) or _TURTLE_START.match(code):
        sample = code[: 1 << 15].encode()
        reach = {syntax.name: _reach(sample, syntax) for syntax in _TURTLE_FAMILY}
        # A parser of Turtle gives the statement of a bad line before it misses the full stop.
        if reach["N-Triples"] and reach["Turtle"] == reach["N-Triples"] + 1 > 3:
            return "N-Triples"
        return max(reach, key=reach.__getitem__) if any(reach.values()) else "Turtle"
    if ".ttl" in path.suffixes or (
        not code and head.lstrip().startswith("#") and head.count("\t") < 3
    ):
        return "Turtle"
    if {".json", ".jsonld"} & set(path.suffixes) and "{" in code:
        return "JSON-LD"
    if re.search(r"\b(?:ID|LABEL)\b", head) and strings_position(openings_of(path)[0].sample):
        return "ROBOT template"
    return annotation_format(path) or "table"


def is_recognised(path: Path) -> bool:
    """Whether the opening is that of a known syntax, or of a table."""
    try:
        if syntax_of(path) != "table":
            return True
        return any(len(one.table(()).header.cells) > 1 for one in openings_of(path))
    except InputError:
        return False


def _foreign(head: str) -> str | None:
    if not head:
        return "an empty file"
    if _HTTP_ERROR.fullmatch(head):
        return f"a web server's error message ({head.strip()}); download the file again"
    what = next((what for start, what in _PACKED.items() if head.startswith(start)), None)
    return what or ("not a text file in UTF-8" if "\0" in head[:1024] else None)


def _after(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.match(text)
    return text[match.end() :] if match else text


def _xml_syntax(code: str, path: Path) -> str:
    element = _after(_XML_PROLOG, code)
    root = re.match(r"<(?:[\w.-]+:)?([\w.-]+)([^>]*)", element)
    name, attributes = root.groups() if root else ("", "")
    if (
        name.lower() in ("html", "head", "body", "h1", "title")
        or code[:14].lower() == "<!doctype html"
    ):
        reason = "this is an HTML page, not an ontology; a download may have saved an error page"
        raise InputError(reason, path)
    if name == "catalog":
        raise InputError("this is an import catalog; give it with --catalog", path)
    if name == "Ontology" and not re.search(r":about\s*=", attributes):
        return "OWL/XML"
    if name not in ("RDF", "") and "rdf" not in attributes:
        raise InputError(f"this XML is neither RDF/XML nor OWL/XML: its root is <{name}>", path)
    return "RDF/XML"


def _reach(sample: bytes, syntax: RdfFormat) -> int:
    """How many statements parse before the first error."""
    count = 0
    try:
        # What precedes a quoted triple is enough, and its nesting has not been checked yet.
        for _ in parse(sample.partition(b"<<")[0], syntax, base_iri="file:///", lenient=True):
            count += 1
    except SyntaxError:
        pass
    return count
