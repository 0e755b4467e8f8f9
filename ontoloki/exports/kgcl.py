"""Suspect links between classes as KGCL commands, which a curator reviews and a tool applies."""

import re
from collections.abc import Iterable

from ontoloki.exports.changes import Change, Edge
from ontoloki.results.document import Results

_CURIE = re.compile(r"[A-Za-z0-9_]+:(?!//)[^\s<>]+")


def kgcl_refusal(results: Results, edge: Edge) -> str | None:
    if results.summary.mode != "subclasses":
        return "changes to instances, which no KGCL engine applies; see --format sparql-update"
    curies = [results.names.curie(iri) for iri in edge]
    if not set(curies).isdisjoint(edge) or not all(map(_CURIE.fullmatch, curies)):
        return "links with no CURIE; evaluate with --prefix, or see --format sparql-update"
    return None


def kgcl_text(changes: Iterable[Change], results: Results) -> str:
    names, blocks, written = results.names, [], set()
    for comments, removed, added in changes:
        edits = (("delete", removed), ("create", added))
        commands = [f"{verb} edge {' '.join(map(names.curie, e))}" for verb, e in edits if e]
        if fresh := [command for command in commands if command not in written]:
            written.update(fresh)
            blocks.append("".join(f"{line}\n" for line in (*(f"# {c}" for c in comments), *fresh)))
    return "".join(blocks)
