"""The axioms that the reasoner takes."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ontoloki.base.vocabulary import OWL
from ontoloki.expressions.manchester import ManchesterWriter
from ontoloki.expressions.model import NO_INSTANCE, And, Expression, Named, Value, any_of

IDENTICAL = OWL + "sameAs"
_MAX_PAIRED = 30


class Axiom(NamedTuple):
    """`left SubClassOf right`, or `left EquivalentTo right`."""

    left: Expression
    right: Expression
    both_ways: bool = False

    def inclusions(self) -> tuple["Axiom", ...]:
        """The same, in axioms that each run one way."""
        if not self.both_ways:
            return (self,)
        return Axiom(self.left, self.right), Axiom(self.right, self.left)

    def text(self, writer: ManchesterWriter) -> str:
        match self:
            case Axiom(Value(property, str(individual)), kind) if property == IDENTICAL:
                return f"{writer.text(Named(individual))} Type {writer.text(kind)}"
            case Axiom(And((one, other)), right, False) if right == NO_INSTANCE:
                return f"{writer.text(one)} DisjointWith {writer.text(other)}"
        keyword = "EquivalentTo" if self.both_ways else "SubClassOf"
        return f"{writer.text(self.left)} {keyword} {writer.text(self.right)}"


class RoleAxiom(NamedTuple):
    """Following these properties in turn implies another. With none to follow, it is reflexive."""

    path: tuple[str, ...]
    implied: str

    def text(self, writer: ManchesterWriter) -> str:
        *path, implied = (writer.text(Named(iri)) for iri in (*self.path, self.implied))
        if self.path in ((), (self.implied, self.implied)):
            return f"{'Transitive' if path else 'Reflexive'}: {implied}"
        return f"{' o '.join(path)} SubPropertyOf {implied}"


def individual(iri: str) -> Value:
    """The class that holds this individual alone."""
    return Value(IDENTICAL, iri)


def disjointness(classes: Sequence[Expression]) -> Iterator[Axiom]:
    """That no two of these overlap. A large group is halved, as it has too many pairs."""
    if len(classes) <= _MAX_PAIRED:
        yield from (Axiom(And(pair), NO_INSTANCE) for pair in combinations(classes, 2))
        return
    halves = classes[: len(classes) // 2], classes[len(classes) // 2 :]
    yield Axiom(And(tuple(map(any_of, halves))), NO_INSTANCE)
    for half in halves:
        yield from disjointness(half)
