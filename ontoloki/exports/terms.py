"""IRIs and literals in the spelling that Turtle and SPARQL share."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from ontoloki.base.names import Names
from ontoloki.base.vocabulary import OBO, STRING, Literal, Term

VOCABULARY = "urn:ontoloki:vocabulary#"

_PREFIX = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_LOCAL = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_ESCAPES = {code: f"\\U{code:08X}" for code in range(32)} | str.maketrans(
    {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def bracketed(iri: str) -> str:
    return "<" + _NOT_IN_IRI.sub(lambda match: quote(match[0]), iri) + ">"


def quoted(text: str) -> str:
    if text.isprintable() and "\\" not in text:
        return '"' + text.replace('"', '\\"') + '"'
    # SPARQL reads \u before it reads strings, so a u after a backslash must be hidden.
    escaped = re.sub(r"(?<=\\)[uU]", "\ud800\\g<0>", text).translate(_ESCAPES)
    return '"' + re.sub("\ud800(.)", lambda match: f"\\U{ord(match[1]):08X}", escaped) + '"'


def statement(subject: str, lines: Iterable[str]) -> str:
    return f"{subject} " + " ;\n    ".join(lines) + " ."


class Terms:
    """Spells terms, and remembers the prefixes that this took."""

    def __init__(self, names: Names) -> None:
        fixed = {"obo": OBO, "ontoloki": VOCABULARY, "sh": "http://www.w3.org/ns/shacl#"}
        self._stems = names.prefixes | Names({}, {}).prefixes | fixed
        ordered = sorted(self._stems.items(), key=lambda item: (item[0] in fixed, item))
        self._prefixes = {stem: prefix for prefix, stem in ordered if _PREFIX.fullmatch(prefix)}
        self._used: set[str] = set()
        self._spellings: dict[Term, str] = {}

    def __call__(self, term: Term) -> str:
        if term not in self._spellings:
            self._spellings[term] = self._spelled(term)
        return self._spellings[term]

    def _spelled(self, term: Term) -> str:
        if isinstance(term, Literal):
            if term.language:
                return f"{quoted(term.lexical)}@{term.language}"
            suffix = "" if term.datatype == STRING else f"^^{self(term.datatype)}"
            return quoted(term.lexical) + suffix
        cut = max(map(term.rfind, "#/:")) + 1
        prefix = self._prefixes.get(term[:cut])
        if prefix is None or not _LOCAL.fullmatch(term, cut):
            return bracketed(term)
        self._used.add(prefix)
        return f"{prefix}:{term[cut:]}"

    def declarations(self, *always: str, form: str = "@prefix {}: {} .") -> list[str]:
        prefixes = sorted(self._used.union(always))
        return [form.format(prefix, bracketed(self._stems[prefix])) for prefix in prefixes]
