"""Results as rows, for TSV files and DataFrames alike."""

from collections.abc import Sequence
from operator import attrgetter

from ontoloki.base.names import Names
from ontoloki.results.brief import brief_rule
from ontoloki.results.records import ClassResult, Suspect

Table = tuple[list[str], list[list[object]]]

_CLASS_FIELDS = (
    *("precision", "recall", "f1", "accuracy", "baseline_accuracy"),
    *("p_value", "q_value", "significant", "conditions"),
)


def class_table(classes: Sequence[ClassResult], names: Names) -> Table:
    """One row a class, the best score first, with further columns for each learner compared."""
    learners = next(([c.learner for c in r.comparison] for r in classes if r.comparison), [])
    header = ["iri", "curie", "label", "members", "verdict", "score", "score_low", "score_high"]
    header += ["context", *_CLASS_FIELDS, "rule"]
    header += [f"{field}_{learner}" for learner in learners for field in ("score", "conditions")]
    rows: list[list[object]] = []
    fields_of = attrgetter(*_CLASS_FIELDS)
    for result in sorted(classes, key=lambda r: (r.score is None, -(r.score or 0), -r.members)):
        row: list[object] = [result.iri, names.curie(result.iri), result.label, result.members]
        row += [result.verdict.value, result.score, *(result.interval or (None, None))]
        row.append(result.context and names.label(result.context))
        row += *fields_of(result), brief_rule(result, names)
        for other in result.comparison:
            row += other.score, other.conditions
        rows.append(row + [None] * (len(header) - len(row)))
    return header, rows


def suspect_table(suspects: Sequence[Suspect], names: Names) -> Table:
    header = ["instance", "instance_label", "class", "class_label", "kind", "confidence"]
    return [*header, "reasons", "rule_of", "better_class", "why", "instead_of"], [
        [
            *(suspect.instance, names.label(suspect.instance)),
            *(suspect.class_, names.label(suspect.class_)),
            *(suspect.kind, suspect.confidence, "; ".join(suspect.reasons)),
            *(suspect.rule_of, suspect.better_class, "; ".join(suspect.why), suspect.instead_of),
        ]
        for suspect in suspects
    ]
