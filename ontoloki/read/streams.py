"""A file's content in blocks: unpacked, decoded, and within the limits."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

import webencodings

from ontoloki.base.errors import InputError
from ontoloki.base.guard import will_read

BLOCK = 1 << 18
MAX_EXPANSION = 200
"""Real ontologies pack 10 to 50 times; deflate can reach 1,000."""
FREE_EXPANSION = 16 << 20
"""Content smaller than this may be packed as tightly as it likes."""
MAX_LINE = 256 << 20
MAX_DOCUMENT = 1 << 30
"""For the syntaxes that are parsed in one piece."""
MAX_DEPTH = 1000
"""Of brackets or elements. Some RDF writers nest a level for each item of a list."""
MAX_EXPRESSION_DEPTH = 100
"""In the OWL syntaxes and JSON, whose parsers recurse."""

_PACKINGS: dict[str, tuple[bytes, Callable[[Any], Any]]] = {
    "gzip": (b"\x1f\x8b", gzip.open),
    "bzip2": (b"BZh[1-9](?:1AY&SY|\x17rE8P)", bz2.open),
    "xz": (b"\xfd7zXZ", lzma.open),
}


def plain_name(path: Path) -> str:
    """The name that the file would have if it were unpacked."""
    return re.sub(r"\.(?:gz|bz2|xz)$", "", path.name)


def too_deep(limit: int) -> str:
    return f"nested more than {limit} levels deep, which is past the limit"


def base_iri(path: Path) -> str:
    """What relative IRIs resolve against. It has no folder, so that results can move."""
    return "file:///" + quote(plain_name(path), errors="replace")


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed):
        reason = f"unpacks to more than {MAX_EXPANSION} times its size, which is past the limit"
        raise InputError(f"{reason}; if it is no decompression bomb, unpack it first", path)


def byte_blocks(path: Path) -> Iterator[bytes]:
    will_read(path)
    packing = ""
    try:
        # Each reading would take another part of it. The inputs proper are copied first.
        if path.is_fifo():
            raise InputError("this option cannot take a pipe; save it to a file first", path)
        with path.open("rb") as file:
            start, content = file.peek(10), cast(io.BufferedIOBase, file)
            for name, (magic, unpacker) in _PACKINGS.items():
                if re.match(magic, start, re.DOTALL):
                    packing, content = name, unpacker(file)
            size = 0
            while block := content.read(BLOCK):
                size += len(block)
                check_expansion(path, file.tell(), size)
                yield block
    except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"cannot be read: {error.strerror}", path) from None
        raise InputError(f"the {packing} data is truncated or damaged ({error})", path) from None


def check_packing(path: Path) -> None:
    """Unpack enough to know a bomb, which is much quicker than parsing that much."""
    for _ in islice(byte_blocks(path), FREE_EXPANSION // BLOCK + 1):
        pass


def text_blocks(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """The text, with every kind of line end as a line feed."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    try:
        for block in webencodings.iter_decode(byte_blocks(path), encoding, errors="strict")[0]:
            text = line_ends.decode(block)
            line += text.count("\n")
            yield text
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        reason = (
            f"the text is not {error.encoding.upper()}; save it as UTF-8 (in Excel, 'CSV UTF-8')"
        )
        raise InputError(reason, path, line) from None
    yield line_ends.decode("", final=True)


def opening(path: Path) -> str:
    """The first block of text, whatever its encoding turns out to be."""
    return webencodings.decode(next(byte_blocks(path), b""), "utf-8")[0]


def whole_text(path: Path) -> str:
    blocks, size = [], 0
    for block in text_blocks(path):
        blocks.append(block)
        if (size := size + len(block)) > MAX_DOCUMENT:
            limit = f"the limit of {MAX_DOCUMENT >> 30} GB for this syntax"
            raise InputError(f"is larger than {limit}; convert it to Turtle", path)
    return "".join(blocks)


def lines(path: Path) -> Iterator[str]:
    """The lines, without their ends."""
    return chain.from_iterable(line_blocks(path))


def line_blocks(path: Path) -> Iterator[list[str]]:
    rest: list[str] = []
    for block in text_blocks(path):
        *whole, last = block.split("\n")
        if whole:
            whole[0], rest = "".join([*rest, whole[0]]), []
            yield whole
        rest.append(last)
        if len(rest) > MAX_LINE // BLOCK:
            raise InputError(f"has a line longer than the limit of {MAX_LINE >> 20} MB", path)
    yield ["".join(rest)]


class BlockFile:
    """Blocks as the file that a parser wants; text in UTF-8."""

    def __init__(self, blocks: Iterable[str] | Iterable[bytes]) -> None:
        self._blocks: Iterator[str | bytes] = filter(None, blocks)
        self._current = io.BytesIO()

    def read(self, size: int = -1) -> Any:
        if not (data := self._current.read(size)):
            block = next(self._blocks, b"")
            self._current = io.BytesIO(block.encode() if isinstance(block, str) else block)
            data = self._current.read(size)
        return data
