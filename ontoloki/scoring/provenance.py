"""Say when a rule may only repeat how memberships were made, and how it fits a definition."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np

from ontoloki.base.memo import Memo
from ontoloki.base.wording import counted
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import (
    EVERYTHING,
    NO_INSTANCE,
    Expression,
    Named,
    Or,
    Range,
    Some,
    Value,
    all_of,
    canonical,
    conjuncts,
    walk,
)
from ontoloki.kb.extension import Extensions, node_number
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.provenance import Provenance, accession, is_signature
from ontoloki.kb.taxonomy import row_of
from ontoloki.results.records import Caveat

TELLING_SHARE = 0.25
"""Below this share of the members, inferred annotations cannot account for a good score."""

_EXAMPLES = 3


class Caveats:
    """Finds the caveats of many rules over one knowledge base."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._cited = kb, Memo(partial(_cited_values, kb))
        self._signatures = Memo(partial(_signature_properties, kb))

    def of(self, target: int, context: int | None, rule: Expression) -> list[Caveat]:
        """What the source of a class's members, and its definition, say about this rule."""
        kb = self._kb
        members = len(row_of(kb.members, target))
        caveats = list(_from_definition(kb, target, members))
        if rule not in (EVERYTHING, NO_INSTANCE):
            if kb.provenance:
                caveats += self._from_features(kb.provenance, target, members, rule)
            # What is annotated to a class need not satisfy its definition: a protein is no process.
            if target in kb.definitions and target not in kb.relations:
                caveats += _against_definition(kb, target, context, rule)
        return caveats

    def _from_features(
        self, provenance: Provenance, target: int, members: int, rule: Expression
    ) -> Iterator[Caveat]:
        parts, citing = rule.operands if isinstance(rule, Or) else (rule,), 0
        if cited := list(chain.from_iterable(map(self._cited.__getitem__, parts))):
            below = row_of(self._kb.taxonomy.descendants, target)
            citing = len(provenance.citing([name for _, name in cited], below))
        predicted = int(provenance.from_signatures[target])
        if citing >= TELLING_SHARE * members:
            about = {property for property, _ in cited}
            how = f"{citing:,} of the {members:,} members were annotated from a value in the rule"
        elif predicted >= TELLING_SHARE * members and (
            about := set().union(*map(self._signatures.__getitem__, parts))
        ):
            how = (
                f"{predicted:,} of the {members:,} members were annotated only by prediction from"
                " protein signatures, such as InterPro's, and the rule tests such signatures"
            )
        else:
            return
        message = (
            f"According to the with/from column, {how}. It may only rediscover how the annotations"
            " were made; to find out, evaluate again with --evidence-code experimental."
        )
        yield Caveat(kind="inferred_from_features", message=message, about=tuple(sorted(about)))


def _from_definition(kb: KnowledgeBase, target: int, members: int) -> Iterator[Caveat]:
    if target in kb.inferred:
        message = (
            f"The reasoner inferred {kb.inferred[target]:,} of the {members:,} members from the"
            " class's own definition, so the score shows only that the definition can be found"
            " again."
        )
        yield Caveat(kind="members_from_definition", message=message)


def _cited_values(kb: KnowledgeBase, rule: Expression) -> tuple[tuple[str, str], ...]:
    """Each property with an accession that it is tested for, and that some annotation cites."""
    cited = kb.provenance.accessions if kb.provenance else {}
    named = ((property, accession(value)) for property, value in _tested_values(kb, rule))
    return tuple(pair for pair in named if pair[1] in cited)


def _signature_properties(kb: KnowledgeBase, rule: Expression) -> set[str]:
    return {property for property, value in _tested_values(kb, rule) if is_signature(value)}


def _tested_values(kb: KnowledgeBase, rule: Expression) -> Iterator[tuple[str, str]]:
    """Each property with the CURIE or text that it is tested for; a type stands for itself."""
    for part in walk(rule):
        match part:
            case Value():
                value = part.value
                yield part.property, kb.names.curie(value) if isinstance(value, str) else value[0]
            case Some(property, Named(iri)):
                yield property, kb.names.curie(iri)
            case Named(iri) if kb.taxonomy.numbers.get(iri) in kb.relations:
                yield iri, kb.names.curie(iri)


def _against_definition(
    kb: KnowledgeBase, target: int, context: int | None, rule: Expression
) -> Iterator[Caveat]:
    definition = kb.definitions[target]
    # A union or intersection of named classes says nothing that a rule is allowed to say.
    if not any(isinstance(part, Some | Value | Range) for part in walk(definition)):
        return
    shown = manchester(definition, kb.names)
    differentia = all_of(part for part in conjuncts(definition) if not isinstance(part, Named))
    if canonical(rule) == canonical(differentia):
        message = f"The rule agrees with the ontology's definition: {shown}."
        yield Caveat(kind="definition_agrees", message=message)
    elif not len(disputed := _disputed(kb, target, context, rule)):
        message = f"The rule is worded differently but selects the same as the definition: {shown}."
        yield Caveat(kind="definition_agrees", message=message)
    else:
        examples = ", ".join(kb.names.distinct_label(kb.nodes[row]) for row in disputed[:_EXAMPLES])
        disputes = counted(len(disputed), "class" if kb.mode == "subclasses" else "instance")
        message = (
            f"The ontology's definition is {shown}. It and the rule disagree on {disputes}"
            f"{', such as' if len(disputed) > _EXAMPLES else ':'} {examples}."
        )
        yield Caveat(kind="definition_differs", message=message)


def _disputed(kb: KnowledgeBase, target: int, context: int | None, rule: Expression) -> np.ndarray:
    """The instances of the context that satisfy the rule or the definition, but not both."""
    rows = np.arange(kb.instance_count) if context is None else row_of(kb.members, context)
    if kb.mode == "subclasses":
        rows = rows[rows != node_number(kb, kb.taxonomy.iris[target])]
    extensions = Extensions(kb)
    return rows[extensions.of(rule)[rows] != extensions.of(kb.definitions[target])[rows]]
