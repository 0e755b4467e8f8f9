"""Classify by the model or, where there is none, by the rules alone; and say what was left."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from ontoloki.base.errors import OntolokiError
from ontoloki.base.notices import Notice
from ontoloki.expressions.model import Expression, Not, properties_of, walk
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.relations import distinct
from ontoloki.prediction.by_model import rank_classes, unrecorded, without
from ontoloki.prediction.by_rules import apply_rules, clause_trees, untyped_subjects
from ontoloki.prediction.found import Cut, Field
from ontoloki.prediction.stored import StoredModel
from ontoloki.results.document import MODEL_NAME, Results
from ontoloki.results.records import ClassResult


def classified(
    kb: KnowledgeBase,
    results: Results,
    rules: Sequence[ClassResult],
    stored: StoredModel | None,
    least: float,
    top: int | None,
) -> tuple[list[Field], list[Notice]]:
    """The fields of the predictions, and the notices. `kb` holds the hierarchy of the results."""
    usable = [r for r in rules if {r.iri, r.context or r.iri} <= kb.taxonomy.numbers.keys()]
    tested = set(stored.recipe.properties if stored else _properties(clause_trees(usable)))
    absent = sorted(tested - {*kb.links, *kb.attributes, *kb.relations.values()})
    absent = [] if kb.mode == "subclasses" else absent
    fired, clauses, unplaced = apply_rules(kb, results, [_sound(r, absent) for r in usable])
    counts = {
        "rules of classes that the input lacks or has made obsolete": len(rules) - len(usable)
    }
    notices, cut = [], Cut(least, top)
    if stored is None:
        found, counts[_UNPLACED] = fired, unplaced
        if kb.mode == "individuals":
            notices.append(Notice(kind="info", message=_NO_MODEL))
    else:
        untyped = untyped_subjects(kb, stored.roles())
        nodes = np.append(np.arange(kb.instance_count), untyped).astype(np.int32)
        model = stored.model(kb.taxonomy)
        if unknown := unrecorded(model, kb, len(nodes)):
            model = without(model, unknown)
        found, counts[_UNKNOWN] = rank_classes(kb, model, results, nodes, cut)
        found = found.with_clauses_of(fired)
        counts[_BARE] = _only_labelled(kb, results)
    if absent and len(absent) == len(tested) and not len(found.nodes):
        example = kb.names.describe(absent[0])
        raise OntolokiError(
            f"nothing to classify: the input has no fact that a rule tests, such as {example}"
        )

    fields = found.fields(kb, clauses, cut)
    unsure = len(distinct(found.nodes)) - len(distinct(fields[0].positions))
    counts[f"instances with no class of confidence {least:g} or more; see --top"] = unsure
    notices += [Notice(kind="skipped", count=n, message=text) for text, n in counts.items() if n]
    if absent:
        message = "properties that were learned from do not occur in the input"
        examples = tuple(map(kb.names.describe, absent[:5]))
        notices.append(Notice(kind="info", count=len(absent), message=message, examples=examples))
    return fields, notices


_NO_MODEL = (
    f"The results have no {MODEL_NAME} beside them, so only their rules are applied,"
    " and the confidences are the rules' precisions."
)
_UNPLACED = "untyped instances that fit no top-level rule; give them a class to start from"
_UNKNOWN = "instances of which nothing is said that was seen in training"
_BARE = "things with a label but no fact; say something more of them"


def _only_labelled(kb: KnowledgeBase, results: Results) -> int:
    """A label alone does not make a thing an instance."""
    known = kb.nodes, kb.taxonomy.numbers, kb.obsolete, kb.links, kb.attributes, results.labels
    return len(set(kb.names.labels).difference(*known))


def _properties(trees: Iterable[Expression]) -> set[str]:
    return {property for tree in trees for property in properties_of(tree)}


def _sound(rule: ClassResult, absent: Sequence[str]) -> ClassResult:
    """Without the clauses that would hold merely because the input leaves a property out."""

    def is_sound(clause: Expression) -> bool:
        return _properties(p for p in walk(clause) if isinstance(p, Not)).isdisjoint(absent)

    if not absent:
        return rule
    return replace(rule, clauses=tuple(each for each in rule.clauses if is_sound(each.tree)))
