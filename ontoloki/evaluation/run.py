"""Score every class in scope, then draw the conclusions that need all the scores."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array

from ontoloki.base.errors import NothingToScoreError
from ontoloki.base.outline import one_line
from ontoloki.base.settings import Settings
from ontoloki.base.wording import counted
from ontoloki.evaluation.bounds import within_bound
from ontoloki.evaluation.reasoned import with_reasoning
from ontoloki.evaluation.records import ScoredClass, Unscored
from ontoloki.evaluation.roles import role_fields
from ontoloki.evaluation.scorer import ClassScorer, judge
from ontoloki.evaluation.with_classifiers import ComparingScorer
from ontoloki.evaluation.workers import Progress, score_all
from ontoloki.expressions.model import mentioned_iris
from ontoloki.features.table import FeatureTable
from ontoloki.kb.model import KnowledgeBase
from ontoloki.kb.scope import classes_in_scope
from ontoloki.kb.taxonomy import row_of
from ontoloki.proposals.advice import advise
from ontoloki.results.document import METHOD, Results
from ontoloki.results.records import ClassResult, LevelScore, Summary, Verdict
from ontoloki.scaling.levels import class_layers
from ontoloki.scoring.confusable import confusable_caveats
from ontoloki.scoring.missing_links import missing_link_caveats
from ontoloki.semantic.similar import most_similar
from ontoloki.suspects.audit import UNJUDGED, Audit
from ontoloki.suspects.evidence import Evidence
from ontoloki.suspects.links import audit_links
from ontoloki.suspects.members.audit import audit_members
from ontoloki.suspects.members.batches import Learners, scenes_of
from ontoloki.version import __version__

_Cell = TypeVar("_Cell")
_FITS = (*range(1001), UNJUDGED)
"""Each figure once, so that millions of assertions share them."""


def evaluate_kb(
    kb: KnowledgeBase,
    settings: Settings,
    *,
    classifiers: Mapping[str, Any] = {},
    jobs: int = 1,
    scheduler: str | None = None,
    evidence: Evidence | None = None,
    progress: Progress | None = None,
    on_audit: Callable[[Audit], None] = lambda audit: None,
) -> Results:
    """Results for the knowledge base as it is: cutting it to a level or slim comes before."""
    targets = classes_in_scope(kb, settings).tolist()
    sizes = np.diff(kb.members.indptr).tolist()
    results = {
        target: Unscored(target, sizes[target], Verdict.TOO_FEW_MEMBERS).result(kb)
        for target in targets
        if sizes[target] < settings.min_members
    }
    scorer = (
        ComparingScorer(kb, settings, classifiers) if classifiers else ClassScorer(kb, settings)
    )
    candidates = [target for target in targets if target not in results]
    # Subclasses make tables so small that threads would only take turns at Python's lock.
    threads = jobs if kb.mode == "individuals" else 1
    outcomes = score_all(scorer, candidates, threads, scheduler, progress)
    results |= {each.target: each.result(kb) for each in outcomes if isinstance(each, Unscored)}
    scored = [outcome for outcome in outcomes if isinstance(outcome, ScoredClass)]
    if scored:
        results |= _concluded(kb, scored, evidence)
    classes, bounded = within_bound(kb, [results[target] for target in targets])

    if isinstance(scorer.features, FeatureTable):
        learners = Learners(scorer.contexts.rows(None), scorer.features.groups)
        audit = audit_members(kb, scenes_of(kb, settings, learners, classes, evidence))
    else:
        audit = audit_links(kb, settings)
    on_audit(audit)
    advice = advise(kb, settings, classes)
    if not (scored or audit.instances_examined or advice.proposals or advice.caveats):
        # What was left out of the input, such as an import, is often the real cause.
        notices = [*(notice for file in kb.files for notice in file.notices), *kb.notices]
        why = _why_nothing(kb, settings, list(results.values()))
        raise NothingToScoreError("\n".join([why, *(one_line(str(n)) for n in notices)]))
    scores = {outcome.target: outcome.score for outcome in scored}
    covered = np.zeros(kb.instance_count, dtype=bool)
    for target in scores:
        covered[row_of(kb.members, target)] = True

    iris, parents, asserted = kb.taxonomy.iris, kb.taxonomy.parents, kb.asserted
    stated = csr_array((audit.fit, asserted.indices, asserted.indptr), asserted.shape).T.tocsr()
    instances = tuple(kb.nodes[: kb.instance_count])
    merged = {iri: iris[n] for iri, n in kb.taxonomy.numbers.items() if iri != iris[n]}
    retired = {**kb.obsolete, **merged}
    # In a list, the classes and the instances stay in order, and so sort quickly.
    named, labels = [*iris, *instances, *retired, *set(kb.relations.values())], kb.names.labels
    clauses = {clause.tree for result in classes for clause in result.clauses}
    advised = [each.tree for each in advice.proposals] + [each.tree for each in advice.patterns]
    for tree in {*clauses, *advised}:
        named += mentioned_iris(tree)
    document = Results(
        ontoloki_version=__version__,
        method=METHOD,
        summary=Summary(
            score=round(fmean(scores.values()), 4) if scores else None,
            instances=kb.instance_count,
            classes_scored=len(scored),
            classes=len(targets),
            instances_covered=int(covered.sum()),
            mode=kb.mode,
            features=len(scorer.features),
            classes_examined=audit.classes_examined,
            instances_examined=audit.instances_examined,
        ),
        settings=settings,
        inputs=kb.files + ((evidence.file,) if evidence else ()),
        notices=kb.notices + scorer.features.notices + bounded + advice.notices,
        levels=_levels(kb, scores),
        classes=advice.noted_in(classes),
        suspects=audit.suspects,
        proposals=advice.proposals,
        patterns=advice.patterns,
        parents=_filled_rows(parents, iris, map(iris.__getitem__, parents.indices.data)),
        obsolete=dict(sorted(retired.items())),
        **role_fields(kb, clauses, audit.model.recipe.properties if audit.model else ()),
        instances=instances,
        asserted=_filled_rows(stated, iris, stated.indices.data),
        fit=_filled_rows(stated, iris, map(_FITS.__getitem__, stated.data.data)),
        labels={iri: labels[iri] for iri in sorted(filter(labels.__contains__, named))},
        prefixes=dict(sorted(kb.names.prefixes.items())),
    )
    return with_reasoning(document, kb)


def _concluded(
    kb: KnowledgeBase, scored: list[ScoredClass], evidence: Evidence | None
) -> dict[int, ClassResult]:
    """The results with what depends on the other classes: significance, and neighbours."""
    confusable = confusable_caveats(kb, [outcome.footprint for outcome in scored])
    links = missing_link_caveats(kb)
    similar = most_similar(kb, np.array([outcome.target for outcome in scored], dtype=np.int32))
    return {
        target: replace(
            result,
            caveats=(*result.caveats, *confusable.get(target, ()), *links.get(target, ())),
            support=evidence.class_support(target) if evidence else None,
            similar=similar[target],
        )
        for target, result in judge(kb, scored).items()
    }


def _levels(kb: KnowledgeBase, scores: dict[int, float]) -> tuple[LevelScore, ...]:
    """Peeling leaves the members and contexts of the other classes alone, and so their scores."""
    if not scores:
        return ()
    layers = class_layers(kb)[list(scores)]
    left = np.bincount(layers)[::-1].cumsum()[::-1]
    totals = np.bincount(layers, list(scores.values()))[::-1].cumsum()[::-1]
    return tuple(
        LevelScore(level=level, classes_scored=count, score=round(total / count, 4))
        for level, (count, total) in enumerate(zip(left.tolist(), totals.tolist(), strict=True))
    )


def _filled_rows(
    matrix: csr_array, iris: Sequence[str], values: Iterable[_Cell]
) -> dict[str, tuple[_Cell, ...]]:
    cells, spans = tuple(values), pairwise(matrix.indptr.tolist())
    return {iri: cells[a:b] for iri, (a, b) in zip(iris, spans, strict=True) if a < b}


def _why_nothing(kb: KnowledgeBase, settings: Settings, results: list[ClassResult]) -> str:
    if not results:
        return "nothing to score: the input has no classes"
    if not kb.instance_count:
        return "nothing to score: no class has an instance; add a file that gives some"
    if grouped := next((result for result in results if result.caveats), None):
        name, why = kb.names.describe(grouped.iri), grouped.caveats[0].message
        return f"nothing to score: too few instances are independent; of {name}, {why}"
    small = [result.members for result in results if result.verdict == Verdict.TOO_FEW_MEMBERS]
    reasons = {
        Verdict.TOO_FEW_MEMBERS: f"fewer than {settings.min_members} members"
        f" (at most {max(small, default=0)}; see --min-members)",
        Verdict.NO_CONTRAST: f"fewer than {settings.min_members} non-members to compare against",
        Verdict.NO_PROPERTIES: "no informative properties (add a file of facts about the members)",
    }
    return "nothing to score: " + "; ".join(
        f"{kb.names.describe(results[0].iri) if len(results) == 1 else counted(count, 'class')}"
        f" {'has' if count == 1 else 'have'} {reasons[verdict]}"
        for verdict, count in Counter(result.verdict for result in results).most_common()
    )
