"""A control as files, written a batch at a time."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from ontoloki.base.files import StrPath, write_files
from ontoloki.base.names import Names
from ontoloki.base.vocabulary import OWL, RDFS, TYPE, XSD, Literal, Term
from ontoloki.synthetic.control import Control
from ontoloki.synthetic.patterns import BASE, PREFIX, Triple
from ontoloki.synthetic.scramble import Move

_PREFIXES = {PREFIX: BASE, "owl": OWL, "rdfs": RDFS, "xsd": XSD}
_NAMES = Names({}, _PREFIXES)


def write_control(control: Control, folder: StrPath) -> None:
    """Write `kb.ttl`, with the answers in `key.json` and `scrambled.tsv`."""
    key = msgspec.json.encode({"recipe": control.recipe, "rules": control.rules})
    contents = {
        "kb.ttl": turtle(control),
        "key.json": [msgspec.json.format(key).decode(), "\n"],
        "scrambled.tsv": ("\t".join(row) + "\n" for row in chain([Move._fields], control.moves())),
    }
    write_files({Path(folder, name): pieces for name, pieces in contents.items()})


def turtle(control: Control) -> Iterator[str]:
    """The knowledge base in pieces, one triple a line."""
    yield from (f"@prefix {prefix}: <{stem}> .\n" for prefix, stem in _PREFIXES.items())
    yield from map(_line, control.ontology())
    if control.recipe.dependence != "none":
        yield from map(_line, control.dependent_triples())
        return
    around = np.array(
        [
            (f"{_written(fact.value)} {_written(fact.property)} ", " .\n")
            if fact.inverse
            else ("", f" {_written(fact.property)} {_written(fact.value)} .\n")
            for fact in control.facts
        ],
        dtype=object,
    )
    name = f"{PREFIX}:{control.instance_name}".format
    for instances, holders, facts in control.batches():
        lines = np.empty((len(facts), 3), dtype=object)
        lines[:, ::2] = around[facts]
        lines[:, 1] = np.array(list(map(name, instances)), dtype=object)[holders]
        yield "".join(lines.ravel().tolist())


def _line(triple: Triple) -> str:
    return " ".join(map(_written, triple)) + " .\n"


def _written(term: Term) -> str:
    if isinstance(term, Literal):
        return f'"{term.lexical}"^^{_NAMES.curie(term.datatype)}'
    if term == TYPE:
        return "a"
    if term.startswith("_:"):
        return term
    curie = _NAMES.curie(term)
    return f"<{term}>" if curie == term else curie
