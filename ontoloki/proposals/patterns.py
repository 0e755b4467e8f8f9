"""Group definitions, existing and proposed, by how they are made and how their class is named."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ontoloki.base.names import Names
from ontoloki.expressions.model import Named, Some, Value, all_of, substituted, walk
from ontoloki.kb.relations import gather
from ontoloki.proposals.stock import HOLE, Stock
from ontoloki.results.records import Pattern
from ontoloki.text.words import unhumped

_LEAST_CLASSES = 3
_LEAST_UNNAMED = 10
_VARIABLE = -1
_GENUS = -1
_Parts = tuple[tuple[int, int], ...]


class Definition(NamedTuple):
    owner: int
    parts: _Parts
    """Shapes with their fillers, in order. The genus is the filler of the shape -1."""
    is_proposed: bool


def definition(stock: Stock, genus: int, keys: Sequence[int], is_proposed: bool) -> Definition:
    differentiae = sorted(divmod(key % stock.span, stock.size) for key in keys)
    return Definition(keys[0] // stock.span, ((_GENUS, genus), *differentiae), is_proposed)


def existing_definitions(stock: Stock, wanted: np.ndarray) -> list[Definition]:
    """Those that are a genus and differentiae of our kind."""
    keys: dict[int, list[int]] = {}
    for key in stock.defining[wanted[stock.defining // stock.span]].tolist():
        keys.setdefault(key // stock.span, []).append(key)
    genera, counts = stock.genus.tolist(), stock.differentia_count.tolist()
    return [
        definition(stock, genera[owner], own, is_proposed=False)
        for owner, own in keys.items()
        if genera[owner] >= 0 and len(own) == counts[owner]
    ]


def find_patterns(
    stock: Stock, names: Names, labels: Sequence[str], definitions: Iterable[Definition]
) -> tuple[Pattern, ...]:
    """A class is a variable where its label stands in the name, and else a constant.

    Definitions whose naming is rare are grouped by their shapes alone, in patterns with no label.
    """
    has_value = [any(type(part) is Value for part in walk(shape)) for shape in stock.shapes]
    named: dict[tuple, list[Definition]] = {}
    for one in definitions:
        if not any(has_value[shape] for shape, _ in one.parts[1:]):
            named.setdefault(_naming(one, labels), []).append(one)
    groups: dict[tuple, list[Definition]] = {}
    for (label, parts), members in named.items():
        if len(members) >= _LEAST_CLASSES:
            label, parts = _with_constants(label, parts, members, labels)
        if len(members) < _LEAST_CLASSES or all(filler != _VARIABLE for _, filler in parts):
            free = ((s, f if f == stock.thing else _VARIABLE) for s, f in parts)
            label, parts = "", tuple(free)
        groups.setdefault((label, parts), []).extend(members)
    ordered = sorted(groups.items(), key=lambda item: (-len(item[1]), item[0]))
    return tuple(
        _pattern(stock, names, label, parts, sorted(members))
        for (label, parts), members in ordered
        if label or len(members) >= _LEAST_UNNAMED or any(member.is_proposed for member in members)
    )


def _naming(one: Definition, labels: Sequence[str]) -> tuple[str, _Parts]:
    """The label with a numbered gap for each part that it spells out, and the other parts."""
    label, parts = f" {_escaped(labels[one.owner])} ", list(one.parts)
    for place in sorted(range(len(parts)), key=lambda place: -len(labels[parts[place][1]])):
        shape, filler = parts[place]
        before, found, after = label.partition(f" {_escaped(labels[filler])} ")
        if found and labels[filler]:
            label, parts[place] = f"{before} {{{place}}} {after}", (shape, _VARIABLE)
    return label.strip(), tuple(parts)


def _with_constants(
    label: str, parts: _Parts, members: Sequence[Definition], labels: Sequence[str]
) -> tuple[str, _Parts]:
    """A variable that always has the same value is none."""
    fixed = list(parts)
    for place, first in enumerate(members[0].parts):
        if all(member.parts[place] == first for member in members):
            spelled, fixed[place] = _escaped(labels[first[1]]), first
            label = f" {label} ".replace(f" {{{place}}} ", f" {spelled} ").strip()
    return label, tuple(fixed)


def _escaped(label: str) -> str:
    return label.replace("{", "{{").replace("}", "}}")


def _pattern(
    stock: Stock,
    names: Names,
    label: str,
    parts: Sequence[tuple[int, int]],
    members: Sequence[Definition],
) -> Pattern:
    variables = _variable_names(stock, names, [shape for shape, _ in parts])
    free = [place for place, (_, filler) in enumerate(parts) if filler == _VARIABLE]
    operands = []
    for variable, (shape, filler) in zip(variables, parts, strict=True):
        named = Named(f"?{variable}") if filler == _VARIABLE else stock.named(filler)
        operands.append(
            named if shape == _GENUS else substituted(stock.shapes[shape], {HOLE: named})
        )
    iris = stock.taxonomy.iris
    tables: tuple[dict[str, tuple[str, ...]], ...] = {}, {}
    for owner, own, is_proposed in members:
        tables[is_proposed][iris[owner]] = tuple([iris[own[place][1]] for place in free])
    return Pattern(
        label=re.sub(r"(?<!\S)\{(\d+)\}(?!\S)", lambda gap: f"{{{variables[int(gap[1])]}}}", label),
        tree=all_of(operands),
        variables={
            variables[place]: _lowest_above(stock, {one.parts[place][1] for one in members})
            for place in free
        },
        defined=tables[False],
        proposed=tables[True],
    )


def _variable_names(stock: Stock, names: Names, shapes: Sequence[int]) -> list[str]:
    """Each is called after the property that leads to it."""
    found = ["genus"]
    for shape in shapes[1:]:
        leading = [p for p in walk(stock.shapes[shape]) if type(p) is Some and HOLE in walk(p)]
        label = names.label(leading[-1].property)
        spelled = "" if label == names.curie(leading[-1].property) else unhumped(label)
        name = "_".join(re.findall("[a-z]+", spelled.lower())) or "filler"
        found.append(f"{name}_{len(found)}" if name in (*found, "status", "confidence") else name)
    return found


def _lowest_above(stock: Stock, classes: set[int]) -> str:
    _, ancestors = gather(stock.ancestors, np.fromiter(classes, np.int64))
    ancestors, counts = np.unique(ancestors, return_counts=True)
    common = ancestors[counts == len(classes)]
    lowest = common[stock.descendant_counts[common].argmin()] if len(common) else stock.thing
    return stock.named(lowest).iri
