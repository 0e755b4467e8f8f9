"""The part of an ontology that the reasoner takes: what ELK would."""

from collections.abc import Iterator
from dataclasses import dataclass

from ontoloki.base.vocabulary import NOTHING, OWL, RDFS, SUBCLASS_OF, THING, TYPE
from ontoloki.expressions.model import (
    EVERYTHING,
    And,
    Expression,
    Named,
    Not,
    Or,
    Some,
    Value,
    canonical,
    conjuncts,
    mentioned_iris,
)
from ontoloki.kb.axioms import UNREADABLE, ClassAxioms, ExpressionReader
from ontoloki.kb.builtins import is_built_in
from ontoloki.kb.graph import BLANK, IRI, Graph
from ontoloki.kb.relations import distinct
from ontoloki.reasoning.axioms import Axiom, RoleAxiom, disjointness, individual

_TRAITS = ("Functional", "InverseFunctional", "Symmetric", "Asymmetric", "Irreflexive")
_UNUSED = (
    RDFS + "range",
    *(OWL + name for name in ("inverseOf", "propertyDisjointWith", "hasKey")),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Logic:
    axioms: list[Axiom]
    """All but the links between two classes."""
    role_axioms: list[RoleAxiom]
    ranges: list[tuple[str, Expression]]
    """These infer nothing, but an axiom that is tried must respect them."""
    classes_left_out: list[str]
    """For each axiom about classes that is outside EL, a class that it is about."""
    properties_left_out: int


def read_logic(graph: Graph, reader: ExpressionReader, stated: ClassAxioms) -> Logic:
    axioms, left_out = [], set()
    for axiom in _class_axioms(graph, reader, stated):
        if _is_el(axiom.left) and _is_el(axiom.right):
            axioms.append(axiom)
        else:
            axioms += _between_names(axiom)
            left_out.add((canonical(axiom.left), canonical(axiom.right), axiom.both_ways))
    role_axioms, unread = _role_axioms(graph, reader)
    unread += sum(len(distinct(graph.typed(f"{OWL}{trait}Property"))) for trait in _TRAITS)
    for subjects, _ in map(graph.pairs, _UNUSED):
        unread += int((graph.kinds[distinct(subjects)] == IRI).sum())
    return Logic(
        axioms=axioms,
        role_axioms=role_axioms,
        ranges=[(graph.text(p), reader.read(kind)) for p, kind in graph.term_pairs(RDFS + "range")],
        classes_left_out=[min(mentioned_iris(left)) for left, _, _ in left_out],
        properties_left_out=unread,
    )


def disjoint_groups(graph: Graph, reader: ExpressionReader) -> list[list[int]]:
    """The terms of each group of classes that are stated to be disjoint."""
    owners, lists = graph.pairs(OWL + "members")
    heads = lists[graph.flags(graph.typed(OWL + "AllDisjointClasses"))[owners]].tolist()
    heads += graph.pairs(OWL + "disjointUnionOf")[1].tolist()
    return [*map(list, graph.term_pairs(OWL + "disjointWith")), *map(reader.items, heads)]


def _class_axioms(graph: Graph, reader: ExpressionReader, stated: ClassAxioms) -> Iterator[Axiom]:
    yield from (Axiom(Named(iri), right, True) for iri, right in stated.definitions)
    yield from (Axiom(Named(iri), right) for iri, right in stated.superclasses)
    is_blank = graph.kinds == BLANK
    is_extreme = graph.flags(graph.find((THING, NOTHING)))
    for predicate in (SUBCLASS_OF, OWL + "equivalentClass"):
        lefts, rights = graph.pairs(predicate)
        if both_ways := predicate != SUBCLASS_OF:
            is_general = (
                (is_blank[lefts] & is_blank[rights]) | is_extreme[lefts] | is_extreme[rights]
            )
        else:
            is_empty = rights == graph.numbers.get(NOTHING, -1)
            is_general = is_blank[lefts] | is_extreme[lefts] | is_empty
        for left, right in zip(
            lefts[is_general].tolist(), rights[is_general].tolist(), strict=True
        ):
            yield Axiom(reader.read(left), reader.read(right), both_ways)
    for group in disjoint_groups(graph, reader):
        terms = group if len(group) == 2 else set(group)
        yield from disjointness(sorted(map(canonical, map(reader.read, terms)), key=repr))
    for node, domain in graph.term_pairs(RDFS + "domain"):
        property, inverse = reader.role(node)
        yield Axiom(Some(property, EVERYTHING, inverse), reader.read(domain))
    # What a class is said to have as a value passes on its types.
    members, types = graph.pairs(TYPE)
    is_value = graph.flags(graph.pairs(OWL + "hasValue")[1])[members]
    for member, kind in zip(graph.texts(members[is_value]), types[is_value].tolist(), strict=True):
        if not is_built_in(graph.text(kind)):
            yield Axiom(individual(member), reader.read(kind))


def _is_el(expression: Expression) -> bool:
    """ELK also takes `or` and `not`, though it draws only some conclusions from them."""
    match expression:
        case Named():
            return expression != UNREADABLE
        case Some(_, filler, False, 1):
            return _is_el(filler)
        case And(operands) | Or(operands):
            return all(map(_is_el, operands))
        case Not(Some(_, Not())):
            return False
        case Not(operand):
            return _is_el(operand)
    return isinstance(expression, Value) and not expression.inverse


def _between_names(axiom: Axiom) -> Iterator[Axiom]:
    """What is plain even in an axiom outside EL, such as that a class is below its genus."""
    for left, right, _ in axiom.inclusions():
        for lower in left.operands if isinstance(left, Or) else (left,):
            for upper in conjuncts(right):
                if type(lower) is type(upper) is Named and UNREADABLE not in (lower, upper):
                    yield Axiom(lower, upper)


def _role_axioms(graph: Graph, reader: ExpressionReader) -> tuple[list[RoleAxiom], int]:
    """Those with no inverse in them, and the number of the others."""
    same = graph.term_pairs(OWL + "equivalentProperty")
    below = [*graph.term_pairs(RDFS + "subPropertyOf"), *same, *(pair[::-1] for pair in same)]
    chains = graph.term_pairs(OWL + "propertyChainAxiom")
    stated: list[tuple[int, ...]] = [*below]
    stated += [(*steps, implied) for implied, head in chains if (steps := reader.items(head))]
    stated += [(node,) * 3 for node in graph.typed(OWL + "TransitiveProperty").tolist()]
    stated += [(node,) for node in graph.typed(OWL + "ReflexiveProperty").tolist()]
    plain = [nodes for nodes in stated if all(graph.kinds[node] == IRI for node in nodes)]
    axioms = {RoleAxiom(tuple(map(graph.text, path)), graph.text(last)) for *path, last in plain}
    return sorted(axioms), len(stated) - len(plain)
