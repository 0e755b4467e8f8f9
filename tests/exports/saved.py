"""Results made to order, so that an export can be tried on any rule."""

from ontoloki.base.settings import Settings
from ontoloki.evaluation.roles import role_fields
from ontoloki.expressions.model import Or
from ontoloki.results.document import Results
from ontoloki.results.records import ClassResult, Clause, Confusion, Summary, Verdict


def rule_result(iri, tree, context, *, counts=(20, 0, 0, 40), clauses=None, **fields):
    """`counts` are members matched and missed, and others matched and rejected."""
    fitted = Confusion(**dict(zip(Confusion.__struct_fields__, counts, strict=True)))
    parts = tree.operands if isinstance(tree, Or) else (tree,)
    clauses = clauses or [(fitted.members_matched, fitted.others_matched)] * len(parts)
    defaults = {
        "label": iri,
        "members": fitted.members,
        "verdict": Verdict.CONSISTENT,
        "score": 1.0,
        "f1": 1.0,
        "accuracy": 1.0,
        "significant": True,
        "interval": (0.9, 1.0),
        "rule": "the rule",
        "conditions": 1,
        "precision": fitted.precision,
        "recall": fitted.recall,
        "held_out": fitted,
        "fitted": fitted,
        "clauses": tuple(
            Clause(text=f"clause {n}", tree=part, members=hits, others=misses, new_members=hits)
            for n, (part, (hits, misses)) in enumerate(zip(parts, clauses, strict=True))
        ),
    }
    return ClassResult(iri=iri, tree=tree, context=context, **(defaults | fields))


def results_of(kb, *classes, suspects=(), **fields):
    iris = kb.taxonomy.iris
    parents = {}
    for child, parent in zip(*kb.taxonomy.parents.nonzero(), strict=True):
        parents[iris[child]] = (*parents.get(iris[child], ()), iris[parent])
    return Results(
        ontoloki_version="0",
        summary=Summary(
            score=1.0,
            instances=kb.instance_count,
            classes_scored=len(classes),
            classes=len(classes),
            instances_covered=kb.instance_count,
            mode=kb.mode,
            features=0,
        ),
        settings=Settings(),
        inputs=(),
        notices=(),
        classes=classes,
        suspects=suspects,
        parents=parents,
        obsolete={},
        instances=(),
        asserted={},
        labels=dict(kb.names.labels),
        prefixes=dict(kb.names.prefixes),
        **role_fields(kb, [result.tree for result in classes if result.tree], ()),
        **fields,
    )
