"""What the ontology says about its properties, and which of them a rule may read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ontoloki.base.names import LABELS
from ontoloki.base.vocabulary import OWL, RDFS, SKOS
from ontoloki.kb.axioms import ExpressionReader
from ontoloki.kb.builtins import TEXTS, is_built_in, usually_annotates
from ontoloki.kb.graph import Graph

Role = tuple[str, bool]
"""A property, and whether it is inverted."""

_DESCRIBING = (*LABELS, *TEXTS, RDFS + "seeAlso", SKOS + "notation", SKOS + "note")
_ORDINARY = ("Object", "Datatype", "Transitive", "Symmetric")


@dataclass(frozen=True, slots=True, kw_only=True)
class Properties:
    implied: Mapping[Role, frozenset[Role]]
    """For each role that an axiom mentions: all that it implies, itself included."""
    transitive: frozenset[str]
    chains: tuple[tuple[tuple[str, ...], str], ...]
    """Each a path of properties, and the property that the path implies."""
    annotating: frozenset[str]
    """Properties in use that are labels, identifiers and the like."""
    stated: Mapping[str, int]
    """For each property in use, the number of triples that name it."""

    def above(self, property: str, inverse: bool = False) -> frozenset[Role]:
        """The roles that hold wherever this one does, itself included."""
        return self.implied.get((property, inverse)) or frozenset({(property, inverse)})

    def is_feature(self, property: str) -> bool:
        return not (property in self.annotating or is_built_in(property))


def read_properties(graph: Graph, reader: ExpressionReader) -> Properties:
    direct: dict[Role, set[Role]] = {}

    def implies(lower: Role, upper: Role, *, and_back: bool = False) -> None:
        if not (lower[0].startswith("_:") or upper[0].startswith("_:")):
            for below, above in [(lower, upper), (upper, lower)][: 1 + and_back]:
                direct.setdefault(below, set()).add(above)
                direct.setdefault(_inverse(below), set()).add(_inverse(above))

    for lower, upper in graph.term_pairs(RDFS + "subPropertyOf"):
        implies(reader.role(lower), reader.role(upper))
    for one, other in graph.term_pairs(OWL + "equivalentProperty"):
        implies(reader.role(one), reader.role(other), and_back=True)
    for one, other in graph.term_pairs(OWL + "inverseOf"):
        implies(reader.role(one), _inverse(reader.role(other)), and_back=True)
    for node in graph.typed(OWL + "SymmetricProperty").tolist():
        implies(reader.role(node), _inverse(reader.role(node)))
    implied = {role: _reachable(role, direct) for role in sorted(direct)}

    chains = set()
    for result, head in graph.term_pairs(OWL + "propertyChainAxiom"):
        roles = [reader.role(node) for node in (*reader.items(head), result)]
        if len(roles) > 2 and not any(inverse for _, inverse in roles):
            chains.add((tuple(name for name, _ in roles[:-1]), roles[-1][0]))
    transitive = graph.typed(OWL + "TransitiveProperty").tolist()
    return Properties(
        implied=implied,
        transitive=frozenset(reader.role(node)[0] for node in transitive),
        chains=tuple(sorted(chains)),
        annotating=_annotating(graph, implied),
        stated={name: len(graph.pairs(name)[0]) for name in graph.predicates},
    )


def _inverse(role: Role) -> Role:
    return role[0], not role[1]


def _reachable(start: Role, direct: Mapping[Role, Iterable[Role]]) -> frozenset[Role]:
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(direct.get(waiting.pop(), ())) - found
        found |= fresh
        waiting.extend(fresh)
    return frozenset(found)


def _annotating(graph: Graph, implied: Mapping[Role, frozenset[Role]]) -> frozenset[str]:
    """A declaration decides; failing that, the vocabulary of the property or of one above it."""
    ordinary = set(graph.texts(graph.typed(*(f"{OWL}{kind}Property" for kind in _ORDINARY))))
    declared = {*graph.texts(graph.typed(OWL + "AnnotationProperty")), *_DESCRIBING}

    def annotates(property: str) -> bool:
        above = (name for name, _ in implied.get((property, False), ()))
        return usually_annotates(property) or not declared.isdisjoint((property, *above))

    in_use = {*graph.predicates, *(name for name, _ in implied)}
    return frozenset(filter(annotates, in_use - ordinary))
