"""JSON-LD, checked for what would send its parser to the network or overflow its stack."""

import json
from pathlib import Path
from typing import Any

from pyoxigraph import RdfFormat

from ontoloki.base.errors import InputError
from ontoloki.read.collector import Collector, Tally
from ontoloki.read.nesting import check_nesting
from ontoloki.read.rdf.streamed import read_quads, refusal
from ontoloki.read.streams import MAX_EXPRESSION_DEPTH, base_iri, too_deep, whole_text


def read_json_ld(path: Path, into: Collector, tally: Tally) -> None:
    check_nesting(path, MAX_EXPRESSION_DEPTH)
    text = whole_text(path)
    try:
        json.loads(text, object_hook=lambda node: _check_node(node, path), parse_int=str)
        read_quads([text], RdfFormat.JSON_LD, base_iri(path), into, tally)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        reason = "the file looks truncated" if cut else error.msg
        raise InputError(f"not valid JSON: {reason}", path, error.lineno) from None
    except SyntaxError as error:
        raise refusal(error, path, tally) from None
    if not tally.read["triples"]:
        raise InputError("this JSON is neither JSON-LD nor OBO Graphs: it holds no triple", path)


def _check_node(node: dict[str, Any], path: Path) -> dict[str, Any]:
    stated = node.get("@context")
    for context in stated if isinstance(stated, list) else [stated]:
        if link := context.get("@import") if isinstance(context, dict) else context:
            reason = f"the @context {link!r} is never fetched; copy its content into the file"
            raise InputError(reason, path)
        if context and _defined_too_deeply(context):
            raise InputError(f"the terms of a @context are {too_deep(MAX_EXPRESSION_DEPTH)}", path)
    return node


def _defined_too_deeply(context: dict[str, Any]) -> bool:
    """Whether a term rests on a term that rests on a term, and so on past the limit."""
    heights: dict[str, int] = {}

    def height(term: str, above: int) -> int:
        if term not in heights and above <= MAX_EXPRESSION_DEPTH:
            definition = (
                context[term] if isinstance(context[term], dict) else {"@id": context[term]}
            )
            names = {term, *(str(definition.get(key)) for key in ("@id", "@type", "@reverse"))}
            names |= {name.partition(":")[0] for name in names}
            below = (height(name, above + 1) for name in names - {term} if name in context)
            heights[term] = 1 + max(below, default=0)
        return heights.get(term, above)

    return any(height(term, 0) > MAX_EXPRESSION_DEPTH for term in context)
