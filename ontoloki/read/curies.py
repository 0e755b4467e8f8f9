"""IRIs for the CURIEs in tables and annotation files, which declare no prefixes of their own."""

import re
from functools import cached_property
from urllib.parse import quote

from ontoloki.base.memo import Memo
from ontoloki.base.names import Names
from ontoloki.base.vocabulary import OBO
from ontoloki.read.collector import Collector

IDENTIFIER = re.compile(r"<[^\s<>]+:[^\s<>]*>|[^\W\d_][\w.+-]*:[^\s:]\S*")
"""A CURIE or an IRI, as opposed to a bare name."""
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`]')


def escaped(iri: str) -> str:
    return _NOT_IN_IRI.sub(lambda match: quote(match[0]), iri)


class Curies:
    """Expands as `Names.expand` does, but forgives a prefix's letter case, and a full stop."""

    def __init__(self, into: Collector) -> None:
        self._into, self._names = into, Names({}, into.prefixes)
        self._stems = Memo(self._stem)

    def learn_prefixes(self) -> None:
        """Take in those that have been declared since."""
        self._names = Names({}, self._into.prefixes)

    def expand(self, curie: str) -> str:
        prefix, _, reference = curie.strip("<>").partition(":")
        prefix = prefix.rstrip(".")
        # GAF spells a mouse gene MGI:MGI:97490, and everything else MGI:97490.
        reference = reference.removeprefix(prefix + ":")
        whole = curie[0] == "<" or reference.startswith("//") or prefix in ("urn", "mailto")
        if "_" in reference and (released := f"{OBO}{prefix}#_{reference}") in self._into.numbers:
            return released
        if whole:
            return escaped(f"{prefix}:{reference}")
        iri, known = escaped(self._stems[prefix] + reference), self._into.numbers
        # A full stop may be part of a name, as in dbr:Apple_Inc., but seldom after a number.
        if iri[-1] == "." and iri[-2].isdecimal() and iri not in known:
            return iri[:-1]
        return iri

    def _stem(self, prefix: str) -> str:
        stem = self._names.expand(prefix + ":")
        if prefix in self._names.prefixes or prefix in self._in_use:
            return stem
        for other in (*self._in_use, *self._names.prefixes):
            if other.casefold() == prefix.casefold():
                return self._names.expand(other + ":")
        self._in_use.append(prefix)
        return stem

    @cached_property
    def _in_use(self) -> list[str]:
        """The prefixes that follow the OBO convention."""
        iris = (term for term in self._into.numbers if type(term) is str and term.startswith(OBO))
        return sorted({iri[len(OBO) :].partition("_")[0] for iri in iris})
