"""Refuse absurdly nested Turtle and JSON before a native parser overflows its stack on them."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ontoloki.base.errors import InputError
from ontoloki.read.streams import MAX_DEPTH, line_blocks, too_deep

_STEPS = bytes.maketrans(b"[({])}", b"\x01\x01\x01\xff\xff\xff")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[({])}"))
_TEXT = re.compile(
    r"""("{3}|'{3})(?:[^"'\\]+|\\[\s\S]|(?!\1)["'])*+\1
    | (?P<unclosed>"{3}|'{3})[\s\S]*
    | "(?:[^"\\\n]+|\\.)*+"? | '(?:[^'\\\n]+|\\.)*+'?
    | (?P<kept><<) | <[^\s<>]*+> | \#.* | \\.""",
    re.VERBOSE,
)


def check_nesting(path: Path, limit: int) -> None:
    depth, unclosed = 0, ""
    for block in line_blocks(path):
        code = _TEXT.sub(r"\g<kept>\g<unclosed>", unclosed + "\n".join(block) + "\n")
        unclosed = code[-3:] if code.endswith(('"""', "'''")) else ""
        depth, deepest = _walk(code.replace("<<", "[").replace(">>", "]"), depth)
        if deepest > limit:
            raise InputError(too_deep(limit), path)


def watch_nesting(path: Path, blocks: Iterable[str]) -> Iterator[str]:
    """Pass the blocks on, and pay for the full check only if a glance gives cause.

    The glance also counts brackets inside strings. Only quoted triples, which always give
    cause, make the Turtle parser recurse.
    """
    blocks, depth = iter(blocks), 0
    for block in blocks:
        depth, deepest = _walk(block, depth)
        if deepest > MAX_DEPTH or "<<" in block:
            check_nesting(path, MAX_DEPTH)
            yield block
            break
        yield block
    yield from blocks


def _walk(text: str, depth: int) -> tuple[int, int]:
    """The depth at the end of the text, and the greatest on the way."""
    steps = np.frombuffer(text.encode().translate(_STEPS, _NOT_BRACKETS), dtype=np.int8)
    depths = depth + np.cumsum(steps, dtype=np.int32)
    return max(0, depth + int(steps.sum())), int(depths.max(initial=0))
