"""What an export must know of how the input is written, beyond what it means."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from ontoloki.base.names import local_name
from ontoloki.base.vocabulary import SUBCLASS_OF, TYPE
from ontoloki.exports.axioms import context_of
from ontoloki.exports.graph_terms import TIME_ZONE
from ontoloki.expressions.model import Expression, Range, Value, mentioned_iris, walk
from ontoloki.kb.literals import DATE_TYPES
from ontoloki.kb.model import KnowledgeBase
from ontoloki.results.document import Results
from ontoloki.results.records import Written


def how_written(results: Results, kb: KnowledgeBase) -> Written:
    types, subclasses = (
        tuple(sorted(property for property, meaning in kb.restated.items() if meaning == wanted))
        for wanted in (TYPE, SUBCLASS_OF)
    )
    ruled = [result for result in results.scored if result.tree and kb.mode != "subclasses"]
    in_templates = [proposal.tree for proposal in results.proposals]
    for result in (result for result in ruled if not result.relation):
        in_templates += filter(None, (result.tree, context_of(result)))
    dated = {
        part.property
        for result in ruled
        for part in (walk(result.tree) if result.tree and kb.attributes else ())
        if type(part) is Range and part.datatype in DATE_TYPES
    }
    return Written(
        types=types,
        subclasses=subclasses,
        by_restriction=kb.by_restriction,
        mixed_zones=tuple(sorted(property for property in dated if _has_mixed_zones(kb, property))),
        shared_names=_shared_names(in_templates, kb),
    )


def _has_mixed_zones(kb: KnowledgeBase, property: str) -> bool:
    literals = kb.attributes[property].literals if property in kb.attributes else ()
    dates = (literal.lexical for literal in literals if literal.datatype in DATE_TYPES)
    return len({bool(TIME_ZONE.search(text)) for text in dates}) > 1


def _shared_names(trees: Iterable[Expression], kb: KnowledgeBase) -> tuple[str, ...]:
    """Of the labels and local names in these expressions, those that something else has too."""
    trees, labels = set(trees), kb.names.labels
    if not (mentioned := {iri for tree in trees for iri in mentioned_iris(tree)}):
        return ()
    wanted = {*map(local_name, mentioned), *(labels[iri] for iri in mentioned if iri in labels)}
    values = (part.value for tree in trees for part in walk(tree) if type(part) is Value)
    individuals = kb.nodes if any(isinstance(value, str) for value in values) else ()
    things = chain(
        mentioned, kb.taxonomy.numbers, kb.obsolete, kb.links, kb.attributes, labels, individuals
    )
    bearers = {(name, iri) for iri in things if (name := local_name(iri)) in wanted}
    bearers.update((label, iri) for iri, label in labels.items() if label in wanted)
    return tuple(sorted(name for name, n in Counter(name for name, _ in bearers).items() if n > 1))
