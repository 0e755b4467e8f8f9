"""The words, IRIs and literals that the functional and Manchester syntaxes share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontoloki.base.errors import InputError
from ontoloki.base.memo import Memo
from ontoloki.base.names import WELL_KNOWN_PREFIXES
from ontoloki.base.vocabulary import Literal
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.owl.axioms import MalformedError, literal, resolved
from ontoloki.read.streams import base_iri, whole_text

_TOKEN = re.compile(
    r"""(?:\s+|\#.*)*+
    ( (?:[^\s"<>()\[\]{},=^\\]+|\\.)++
    | "(?:[^"\\]+|\\[\s\S])*+"
    | <(?![=\d"+-])[^\s<>]*+>
    | [<>]=? | \^\^ | \S | \Z )""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\(["\\])')


class Tokens:
    """A cursor over a document. `next` is the token that is yet to be taken; "" at the end."""

    def __init__(self, path: Path, text: str, into: Collector) -> None:
        self.prefixes = dict(WELL_KNOWN_PREFIXES)
        self.iris = Memo(self._iri)
        self._into, self._base = into, base_iri(path)
        self._matches = _TOKEN.finditer(text)
        self.match = next(self._matches)
        self.next = self.match[1]

    def take(self) -> str:
        if not (token := self.next):
            raise MalformedError("the file ends in mid-statement; it looks truncated")
        self.match = next(self._matches)
        self.next = self.match[1]
        return token

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def expect(self, token: str) -> None:
        if (found := self.take()) != token:
            raise MalformedError(f"expected {token!r}, found {found[:60]!r}")

    def iri(self) -> str:
        return self.iris[self.take()]

    def declare(self, prefix: str) -> None:
        """Bind this prefix to the IRI that comes next."""
        prefix = prefix.removesuffix(":")
        self.prefixes[prefix] = self.iri()
        self._into.declare([(prefix, self.prefixes[prefix])])

    def literal(self, quoted: str) -> Literal:
        """The literal whose quoted part was just taken."""
        if len(quoted) < 2:
            raise MalformedError("a quotation mark is never closed; the file may be truncated")
        text = _ESCAPE.sub(r"\1", quoted[1:-1]) if "\\" in quoted else quoted[1:-1]
        datatype = self.iri() if self.accept("^^") else None
        return literal(text, datatype, self.take()[1:] if self.next.startswith("@") else None)

    def _iri(self, token: str) -> str:
        if token[0] == "<" and token[-1] == ">":
            return token[1:-1] if ":" in token else resolved(self._base, token[1:-1])
        if token.startswith("_:"):
            return self._into.blank()
        if token[0] in '"<>()[]{},=^':
            raise MalformedError(f"expected a name, found {token[:60]!r}")
        if token[0] == "'":
            raise MalformedError("a label in quotes stands for a name only on Protege's screen")
        prefix, _, name = token.partition(":") if ":" in token else ("", "", token)
        if prefix not in self.prefixes:
            raise MalformedError(f"the prefix of {token[:60]!r} is not declared")
        return self.prefixes[prefix] + name.replace("\\", "")


@contextmanager
def tokens_of(path: Path, into: Collector, tally: Tally) -> Iterator[Tokens]:
    """Tokens to parse, with a MalformedError placed at the line that the parser had reached."""
    text = whole_text(path)
    tokens = Tokens(path, text, into)
    try:
        yield tokens
    except MalformedError as error:
        line = text.count("\n", 0, tokens.match.start()) + 1
        raise InputError(f"not valid {tally.format}: {error}", path, line) from None
