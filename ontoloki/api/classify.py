"""`ontoloki.classify`: the likely classes of new instances."""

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
from ontoloki.expressions.model import Expression
from ontoloki.kb.build import build_knowledge_base
from ontoloki.kb.model import KnowledgeBase
from ontoloki.prediction.by_rules import clause_trees
from ontoloki.prediction.classification import classified
from ontoloki.prediction.found import Field, Prediction
from ontoloki.prediction.spellings import respelt
from ontoloki.prediction.stored import model_of
from ontoloki.read.sources import Source
from ontoloki.results.document import Results, load_results
from ontoloki.results.records import LIKELY

if TYPE_CHECKING:
    import pandas as pd

_SCHEMA_FILE = "~saved-rules.ttl"
_HEADER = (
    *("instance", "class", "confidence", "instance_label", "class_label"),
    *("clause", "rule_of", "asserted"),
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Classification:
    columns: Sequence[Field] = field(repr=False)
    """The fields of `Prediction`."""
    notices: tuple[Notice, ...]
    names: Names

    @cached_property
    def predictions(self) -> tuple[Prediction, ...]:
        """By instance, the most confident first."""
        return tuple(map(Prediction, *map(Field.cells, self.columns)))

    def frame(self) -> pd.DataFrame:
        """The rows of the TSV file."""
        import pandas as pd

        return pd.DataFrame(self._rows(), columns=_HEADER)

    def write(self, path: StrPath) -> None:
        write_files({Path(path): tsv_blocks(_HEADER, self._rows())})

    def _rows(self) -> Iterable[tuple[object, ...]]:
        cells, label = list(map(Field.cells, self.columns)), Memo(self.names.label).__getitem__
        labels = (map(label, column.cells()) for column in self.columns[:2])
        return zip(*cells[:3], *labels, *cells[3:], strict=True)


@seldom_collecting()
@spares_inputs
def classify(
    results: Results | StrPath,
    *sources: Source,
    out: StrPath | None = None,
    catalog: StrPath | None = None,
    top: int | None = None,
    min_confidence: float | None = None,
    all_rules: bool = False,
) -> Classification:
    """Give instances their likely classes, each with a calibrated probability.

    Args:
        results: What `evaluate` returned, or the folder or `results.json` that it wrote.
        *sources: The instances, typed or not. They need not include the ontology, unless they
            are a knowledge base from `load`.
        out: A TSV file for the predictions.
        catalog: The catalog-v001.xml that locates imports.
        top: Give only so many classes for each instance, the likeliest.
        min_confidence: Leave out less likely classes. The default is 0.5, or 0 with `top`.
        all_rules: Also apply the rules that did no better than chance.

    Example:
        >>> results = ontoloki.evaluate("fixtures/phosphatases.ttl")
        >>> ontoloki.classify(results, "fixtures/phosphatases.ttl", top=1).frame().shape[1]
        8
    """
    least = (LIKELY if top is None else 0) if min_confidence is None else min_confidence
    if not 0 <= least <= 1:
        raise SettingsError(f"min_confidence must lie between 0 and 1, not {min_confidence}")
    if top is not None and top < 1:
        raise SettingsError(f"top must be 1 or more, not {top}")
    sources = tuple(s for given in sources for s in (given if isinstance(given, list) else [given]))
    if not sources:
        raise OntolokiError("no input was given")
    loaded = load_results(results)
    stored = model_of(loaded)
    learned = [result for result in loaded.classes if has_rule(result, all_rules=True)]
    rules = [result for result in learned if result.significant or has_rule(result) or all_rules]
    known = [*clause_trees(rules), *(stored.facts() if stored else ())]
    kb, variants = respelt(_load(loaded, known, sources, catalog), known)
    columns, found = classified(kb, loaded, rules, stored, least, top)

    # A remark such as that the instances are unknown to the ontology is no news here.
    read = (*(notice for file in kb.files for notice in file.notices), *kb.notices)
    notices = [notice for notice in read if notice.kind != "info"]
    if not stored and (weak := len(learned) - len(rules)):
        message = "rules that did no better than chance; see --all-rules"
        notices.append(Notice(kind="skipped", count=weak, message=message))
    if variants:
        message, examples = "values read as they were spelt in training", tuple(variants[:5])
        notices += [
            Notice(kind="remapped", count=len(variants), message=message, examples=examples)
        ]
    classification = Classification(columns=columns, notices=(*notices, *found), names=kb.names)
    if out is not None:
        classification.write(out)
    return classification


def _load(
    results: Results,
    known: Iterable[Expression],
    sources: Sequence[Source],
    catalog: StrPath | None,
) -> KnowledgeBase:
    """Load as the evaluation did, beside its schema, so that names in tables join the same IRIs."""
    if any(isinstance(source, KnowledgeBase) for source in sources):
        return load_with(sources, LoadSettings(), catalog)
    with TemporaryDirectory() as folder:
        schema = Path(folder, _SCHEMA_FILE)
        schema.write_text(schema_turtle(results, known), encoding="utf-8")
        # A table of new instances rightly names nothing that the schema knows.
        statements = read_statements(
            [*sources, schema],
            results.settings,
            catalog,
            prefixes=results.prefixes,
            like=results.inputs,
            must_join=False,
        )
    return build_knowledge_base(
        statements, replace(results.settings, instances=results.summary.mode)
    )
