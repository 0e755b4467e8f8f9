"""`ontoloki.classify`: apply saved rules to new instances."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ontoloki.api.load import load_with, read_statements
from ontoloki.base.errors import OntolokiError, SettingsError
from ontoloki.base.files import StrPath, spares_inputs, tsv_blocks, write_files
from ontoloki.base.garbage import seldom_collecting
from ontoloki.base.memo import Memo
from ontoloki.base.names import Names
from ontoloki.base.notices import Notice
from ontoloki.base.settings import LoadSettings
from ontoloki.exports.axioms import has_rule
from ontoloki.exports.owl import schema_turtle
from ontoloki.expressions.model import Range, Some, Value, walk
from ontoloki.kb.build import build_knowledge_base
from ontoloki.kb.model import KnowledgeBase
from ontoloki.prediction.by_rules import Prediction, RuleColumn, clause_trees, predict
from ontoloki.prediction.spellings import respelt
from ontoloki.read.sources import Source
from ontoloki.results.document import Results, load_results
from ontoloki.results.records import ClassResult

if TYPE_CHECKING:
    import pandas as pd

_SCHEMA_FILE = "~saved-rules.ttl"
_HEADER = (
    *("instance", "class", "confidence", "instance_label", "class_label"),
    *("clause", "rule_of", "asserted"),
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Classification:
    columns: Sequence[RuleColumn] = field(repr=False)
    """The fields of `Prediction`."""
    notices: tuple[Notice, ...]
    names: Names

    @cached_property
    def predictions(self) -> tuple[Prediction, ...]:
        """By instance, the most confident first."""
        return tuple(map(Prediction, *map(RuleColumn.cells, self.columns)))

    def frame(self) -> pd.DataFrame:
        """The rows of the TSV file."""
        import pandas as pd

        return pd.DataFrame(self._rows(), columns=_HEADER)

    def write(self, path: StrPath) -> None:
        write_files({Path(path): tsv_blocks(_HEADER, self._rows())})

    def _rows(self) -> Iterable[tuple[object, ...]]:
        cells, label = list(map(RuleColumn.cells, self.columns)), Memo(self.names.label).__getitem__
        labels = (map(label, column.cells()) for column in self.columns[:2])
        return zip(*cells[:3], *labels, *cells[3:], strict=True)


@seldom_collecting()
@spares_inputs
def classify(
    results: Results | StrPath,
    *sources: Source,
    out: StrPath | None = None,
    catalog: StrPath | None = None,
    all_rules: bool = False,
    min_confidence: float = 0.5,
) -> Classification:
    """Predict the classes of the instances in the sources, which need not include the ontology.

    A knowledge base that is loaded already must include it. Rules that did no better than chance
    are not used, unless `all_rules` is set.
    """
    if not 0 <= min_confidence <= 1:
        raise SettingsError(f"min_confidence must lie between 0 and 1, not {min_confidence}")
    sources = tuple(s for given in sources for s in (given if isinstance(given, list) else [given]))
    if not sources:
        raise OntolokiError("no input was given")
    loaded = load_results(results)
    learned = [result for result in loaded.classes if has_rule(result, all_rules=True)]
    rules = [result for result in learned if result.significant or has_rule(result) or all_rules]
    kb = _load(loaded, rules, sources, catalog)
    usable = [r for r in rules if {r.iri, r.context or r.iri} <= kb.taxonomy.numbers.keys()]
    kb, variants = respelt(kb, clause_trees(usable))
    columns, unsure, unplaced = predict(kb, loaded, usable, min_confidence)

    counts = {
        "rules that did no better than chance; see --all-rules": len(learned) - len(rules),
        "rules of classes that the input lacks or has made obsolete": len(rules) - len(usable),
        f"predictions with a confidence below {min_confidence:g}; see --min-confidence": unsure,
        "untyped instances that fit no top-level rule; give them a class to start from": unplaced,
    }
    # A remark such as that the instances are unknown to the ontology is no news here.
    read = (*(notice for file in kb.files for notice in file.notices), *kb.notices)
    notices = [notice for notice in read if notice.kind != "info"]
    notices += [Notice(kind="skipped", count=n, message=text) for text, n in counts.items() if n]
    if variants:
        message, examples = "values read as the rules spell them", tuple(variants[:5])
        notices += [
            Notice(kind="remapped", count=len(variants), message=message, examples=examples)
        ]
    notices += _absent_properties(kb, usable, is_fatal=not (len(columns[0].positions) or unsure))
    classification = Classification(columns=columns, notices=tuple(notices), names=kb.names)
    if out is not None:
        classification.write(out)
    return classification


def _load(
    results: Results,
    rules: Sequence[ClassResult],
    sources: Sequence[Source],
    catalog: StrPath | None,
) -> KnowledgeBase:
    """Load as the evaluation did, beside its schema, so that names in tables join the same IRIs."""
    if any(isinstance(source, KnowledgeBase) for source in sources):
        return load_with(sources, LoadSettings(), catalog)
    with TemporaryDirectory() as folder:
        schema = Path(folder, _SCHEMA_FILE)
        schema.write_text(schema_turtle(results, rules), encoding="utf-8")
        # A table of new instances rightly names nothing that the schema knows.
        statements = read_statements(
            [*sources, schema],
            results.settings,
            catalog,
            prefixes=results.prefixes,
            must_join=False,
        )
    return build_knowledge_base(
        statements, replace(results.settings, instances=results.summary.mode)
    )


def _absent_properties(
    kb: KnowledgeBase, rules: Sequence[ClassResult], *, is_fatal: bool
) -> list[Notice]:
    if kb.mode == "subclasses":
        return []
    parts = (part for tree in clause_trees(rules) for part in walk(tree))
    tested = {part.property for part in parts if isinstance(part, Value | Some | Range)}
    absent = sorted(tested - {*kb.links, *kb.attributes, *kb.relations.values()})
    examples = tuple(map(kb.names.describe, absent[:5]))
    if absent and is_fatal and len(absent) == len(tested):
        raise OntolokiError(
            f"nothing to classify: the input has no fact that a rule tests, such as {examples[0]}"
        )
    message = "properties that rules test do not occur in the input"
    return [Notice(kind="info", count=len(absent), message=message, examples=examples)][
        : len(absent)
    ]
