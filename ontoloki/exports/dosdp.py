"""Design patterns as DOSDP files: for each a YAML pattern, and a table of its classes."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from string import Formatter

from ontoloki.base.files import tsv_text
from ontoloki.base.names import LOCAL, Names
from ontoloki.base.vocabulary import OBO, THING
from ontoloki.base.wording import counted
from ontoloki.expressions.model import And, Expression, Named, Some, walk
from ontoloki.results.document import Results
from ontoloki.results.records import Pattern

_Row = tuple[str, tuple[str, ...], float | None]
"""A class, its values of the variables, and its confidence unless it is defined already."""

_LONGEST_NAME = 80
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def pattern_files(
    results: Results, classes: Collection[str], min_confidence: float, *, with_existing: bool
) -> dict[str, str]:
    """File names and their texts, for these classes or, if none is given, for all."""
    confidences = {p.class_: p.confidence for p in results.proposals if p.kind == "definition"}
    files: dict[str, str] = {}
    taken: Counter[str] = Counter()
    for pattern in results.patterns:
        # Numbered before any is left out, so that a pattern keeps its name whatever the options.
        taken[name := _file_name(pattern, results.names)] += 1
        name += f"-{taken[name]}" if taken[name] > 1 else ""
        rows: list[_Row] = [
            (iri, values, confidences[iri])
            for iri, values in pattern.proposed.items()
            if confidences.get(iri, -1) >= min_confidence
        ]
        rows += [(iri, values, None) for iri, values in pattern.defined.items() if with_existing]
        if rows := [row for row in rows if not classes or row[0] in classes]:
            files[f"{name}.yaml"] = "".join(_yaml(_document(name, pattern, results.names)))
            files[f"{name}.tsv"] = _table(pattern, rows, results.names)
    return files


def _file_name(pattern: Pattern, names: Names) -> str:
    properties = (names.label(part.property) for part in walk(pattern.tree) if type(part) is Some)
    words = re.findall("[a-z0-9]+", (pattern.label or " ".join(["genus", *properties])).lower())
    return "_".join(words)[:_LONGEST_NAME].rstrip("_") or "pattern"


def _document(name: str, pattern: Pattern, names: Names) -> dict[str, object]:
    entities = _Entities(names)
    used: list[str] = []

    def text(part: Expression, *, nested: bool) -> str:
        match part:
            case Named(iri) if iri.startswith("?"):
                used.append(iri[1:])
                return "%s"
            case Named(iri):
                return entities.quoted(iri, "classes")
            case Some(property, filler):
                written = f"{entities.quoted(property, 'relations')} some "
                written += text(filler, nested=True)
            case And(operands):
                written = " and ".join([text(operand, nested=True) for operand in operands])
        return f"({written})" if nested else written

    definition = text(pattern.tree, nested=False)
    ranges = {name: entities.quoted(iri, "classes") for name, iri in pattern.variables.items()}
    document: dict[str, object] = {
        "pattern_name": name,
        "pattern_iri": f"{LOCAL}pattern:{name}",
        "description": f"Found by ontoloki in {counted(len(pattern.defined), 'definition')}.",
        "status": "development",
        **entities.listed,
        "vars": ranges,
    }
    if pattern.label:
        pieces = list(Formatter().parse(pattern.label))
        form = "".join(s.replace("%", "%%") + ("%s" if gap else "") for s, gap, *_ in pieces)
        document["name"] = {"text": form, "vars": [gap for _, gap, *_ in pieces if gap]}
    return document | {"equivalentTo": {"text": definition, "vars": used}}


class _Entities:
    """The dictionaries of a pattern, under keys that are safe between quotes and in printf."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._keys: dict[str, str] = {}
        self.listed: dict[str, dict[str, str]] = {"classes": {}, "relations": {}}

    def quoted(self, iri: str, kind: str) -> str:
        if iri not in self._keys:
            key = " ".join(re.findall(r"[\w-]+", self._names.label(iri))) or "term"
            # dosdp-tools takes a name that starts with "http" for an IRI.
            key = f"the {key}" if key.startswith("http") else key
            while key in self._keys.values():
                key += " 2"
            self._keys[iri] = key
        self.listed[kind][self._keys[iri]] = _identifier(iri, self._names)
        return f"'{self._keys[iri]}'"


def _identifier(iri: str, names: Names) -> str:
    """A CURIE where `--obo-prefixes` would expand it rightly, and else the IRI."""
    curie = names.curie(iri)
    return curie if iri in (THING, OBO + curie.replace(":", "_", 1)) else iri


def _table(pattern: Pattern, rows: list[_Row], names: Names) -> str:
    def cells(iris: tuple[str, ...]) -> Iterator[str]:
        for iri in iris:
            yield from (_identifier(iri, names), names.label(iri))

    columns = [f"{variable}{end}" for variable in pattern.variables for end in ("", "_label")]
    return tsv_text(
        ("defined_class", "defined_class_label", *columns, "status", "confidence"),
        (
            (*cells((iri, *values)), "existing" if confidence is None else "proposed", confidence)
            for iri, values, confidence in rows
        ),
    )


def _yaml(document: dict[str, object], indent: str = "") -> Iterator[str]:
    """Nested mappings in block style. Their keys and values are JSON, which YAML includes."""
    for key, value in document.items():
        is_own_word = not indent or key in ("text", "vars")
        line = f"{indent}{key if is_own_word else _scalar(key)}:"
        if isinstance(value, dict) and value:
            yield f"{line}\n"
            yield from _yaml(value, indent + "  ")
        else:
            yield f"{line} {_scalar(value)}\n"


def _scalar(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
