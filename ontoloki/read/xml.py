"""XML that is safe to hand to any parser.

Expat sees each block first, and refuses what is cut short or ill-formed. The prolog is written
anew, so that no other parser meets an encoding, an external DTD or a nested entity.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

import webencodings

from ontoloki.base.errors import InputError
from ontoloki.read.streams import MAX_DEPTH, MAX_LINE, opening, text_blocks, too_deep

MAX_ENTITY = 4096
_ENCODING = re.compile(r"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?(?:16|32|8))([^"']+)""", re.I)
_REFERENCE = re.compile(r"&([^#&;\s]+);")
_PREDEFINED = {"amp", "lt", "gt", "quot", "apos"}


def safe_xml(path: Path) -> Iterator[str]:
    """The document in blocks, each on the line that it had."""
    declared = _ENCODING.match(opening(path))
    encoding = declared[1] if declared else "utf-8"
    if not webencodings.lookup(encoding):
        raise InputError(f"unknown encoding {encoding!r}; save the file as UTF-8", path, 1)
    guard = _Guard(path)
    blocks = text_blocks(path, encoding)
    prolog = bytearray()
    for block in blocks:
        # Editors leave blank lines above the XML declaration, where they are not allowed.
        text = block if prolog else block.lstrip()
        guard.lines_above += block.count("\n", 0, len(block) - len(text))
        guard.feed(text)
        prolog += text.encode()
        if guard.root is not None:
            line_ends = "\n" * (guard.lines_above + prolog.count(b"\n", 0, guard.root))
            yield guard.doctype() + line_ends + prolog[guard.root :].decode()
            break
        if len(prolog) > MAX_LINE:
            raise InputError(f"has no XML element in its first {MAX_LINE >> 20} MB", path)
    for block in blocks:
        guard.feed(block)
        yield block
    guard.feed("", final=True)


class _Guard:
    def __init__(self, path: Path) -> None:
        self.root: int | None = None
        """The byte at which the first element starts."""
        self.lines_above = 0
        self._path, self._depth = path, 0
        self._entities: dict[str, str] = {}
        self._parser = expat.ParserCreate("utf-8")
        self._parser.ordered_attributes = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.EntityDeclHandler = self._entity

    def feed(self, text: str, final: bool = False) -> None:
        try:
            self._parser.Parse(text, final)
        except expat.ExpatError as error:
            if final:
                raise self._error("the XML ends before its last tag; it looks truncated") from None
            raise self._error(f"not valid XML: {expat.ErrorString(error.code)}") from None

    def doctype(self) -> str:
        entities = "".join(f'<!ENTITY {name} "{text}">' for name, text in self._entities.items())
        return f"<!DOCTYPE document [{entities}]>" if entities else ""

    def _start(self, name: str, attributes: object) -> None:
        if self.root is None:
            self.root = self._parser.CurrentByteIndex
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._error(too_deep(MAX_DEPTH))

    def _end(self, name: str) -> None:
        self._depth -= 1

    def _entity(self, name: str, is_parameter: bool, text: str | None, *_: object) -> None:
        if text is None:
            raise self._error(f"the entity {name!r} names another file, which is never opened")
        if is_parameter or name in _PREDEFINED:
            return
        if len(text) <= MAX_ENTITY:
            text = _REFERENCE.sub(self._expand, text)
        if len(text) > MAX_ENTITY:
            reason = f"the entity {name!r} expands past the limit of {MAX_ENTITY} characters"
            raise self._error(reason)
        if "<" in text:
            raise self._error(f"the entity {name!r} holds markup, and only text is supported")
        self._entities[name] = (
            text.replace('"', "&quot;").replace(">", "&gt;").replace("%", "&#37;")
        )

    def _expand(self, reference: re.Match[str]) -> str:
        if reference[1] in _PREDEFINED:
            return reference[0]
        if reference[1] not in self._entities:
            raise self._error(f"the entity {reference[1]!r} is used before it is declared")
        return self._entities[reference[1]]

    def _error(self, reason: str) -> InputError:
        return InputError(reason, self._path, self._parser.CurrentLineNumber + self.lines_above)
