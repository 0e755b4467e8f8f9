"""Score classes: the context of each, its features, cross-validation, and the record of it all."""

import math
import threading
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ontoloki.base.settings import Settings
from ontoloki.expressions.manchester import manchester
from ontoloki.expressions.model import count_conditions
from ontoloki.features.subclasses import subclass_features
from ontoloki.features.table import flatten
from ontoloki.features.view import FeatureSource, TargetView
from ontoloki.kb.model import KnowledgeBase
from ontoloki.negatives.by_similarity import Similarity
from ontoloki.negatives.context import Contexts
from ontoloki.numeric.problem import Problem, Samples
from ontoloki.results.records import ClassResult, LearnerScore, Verdict
from ontoloki.scoring import statistics
from ontoloki.scoring.confusable import Footprint, footprint_of
from ontoloki.scoring.folds import Validation, cross_validate, split
from ontoloki.scoring.provenance import Caveats
from ontoloki.scoring.rules import RuleWriter
from ontoloki.scoring.trial import Task, Trial, trial_of
from ontoloki.scoring.verdicts import one_property_caveats
from ontoloki.suspects import Examination, examine

MOST_CLAUSES_IN_DEFINITION = 10
ROWS_AT_ONCE = 200_000

_Weights = tuple[tuple[str, float], ...]


class ScoredClass(NamedTuple):
    """A class's result, still without the correction across classes."""

    target: int
    result: ClassResult
    examination: Examination | None = None
    footprint: Footprint | None = None


def unscored(kb: KnowledgeBase, target: int, members: int, verdict: Verdict) -> ClassResult:
    iri = kb.taxonomy.iris[target]
    return ClassResult(
        iri=iri,
        label=kb.names.label(iri),
        members=members,
        verdict=verdict,
        score=None,
        f1=None,
        accuracy=None,
        significant=False,
        rule=None,
        conditions=None,
        relation=kb.relations.get(target),
    )


class _Slice:
    """One context's rows and features, made once for the threads that work in it together."""

    rows: NDArray[np.int32]
    view_of: Callable[[int], TargetView]
    is_member_of: Callable[[int], NDArray[np.bool_]]

    def __init__(self) -> None:
        self.lock, self.is_made = threading.Lock(), False


class ClassScorer:
    """All that scoring needs. Threads share one, and a cluster's workers each get a copy."""

    def __init__(self, kb: KnowledgeBase, settings: Settings) -> None:
        self._kb, self._settings = kb, settings
        features_of = flatten if kb.mode == "individuals" else subclass_features
        self.features: FeatureSource = features_of(kb, settings)
        self._contexts = Contexts(kb, settings.seed)
        self._writer, self._caveats = RuleWriter(kb), Caveats(kb)
        self._slices: WeakValueDictionary[int | None, _Slice] = WeakValueDictionary()
        self._similarity = None
        if settings.distance != "jaccard":
            from ontoloki.semantic.distance import BlindSimilarity

            self._similarity = BlindSimilarity(kb, settings.distance)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_slices"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _slices=WeakValueDictionary())

    def context_of(self, target: int) -> int | None:
        return None if self._settings.negatives == "all" else self._contexts.of(target)

    def size_of(self, context: int | None) -> int:
        return self._kb.instance_count if context is None else self._contexts.sizes[context]

    def score(self, targets: list[int]) -> list[ScoredClass]:
        """Classes of one context should stand together, since they then share its slice."""
        outcomes: list[ScoredClass] = []
        tasks, rows = [], 0
        for context, together in groupby(targets, self.context_of):
            shared = self._slice(context)
            for target in together:
                task = self._pose(target, context, shared)
                if isinstance(task, Verdict):
                    outcomes.append(self._unscored(target, task))
                    continue
                tasks.append(task)
                if (rows := rows + len(task.rows)) > ROWS_AT_ONCE:
                    outcomes += self._try(tasks)
                    tasks, rows = [], 0
        return outcomes + self._try(tasks)

    def _slice(self, context: int | None) -> _Slice:
        shared = self._slices.setdefault(context, _Slice())
        with shared.lock:
            if not shared.is_made:
                shared.rows = self._contexts.rows(context)
                shared.view_of = self.features.for_context(shared.rows)
                shared.is_member_of = self._contexts.labeller(shared.rows)
                shared.is_made = True
        return shared

    def _pose(self, target: int, context: int | None, shared: _Slice) -> Task | Verdict:
        members, support = self._contexts.sizes[target], self._settings.min_support
        if len(shared.rows) - members < self._settings.min_members:
            return Verdict.NO_CONTRAST
        view = shared.view_of(target)
        if not np.count_nonzero(view.allowed):
            return Verdict.NO_PROPERTIES
        if self._kb.mode == "subclasses":
            # There a rule is a proposed definition, which a clause for a few exceptions spoils.
            support = max(support, math.ceil(members / MOST_CLAUSES_IN_DEFINITION))
        problem = Problem(view.matrix, view.allowed, shared.is_member_of(target), support)
        return Task(target, context, shared.rows, view, problem)

    def _try(self, tasks: list[Task]) -> list[ScoredClass]:
        """A step at a time: Python runs a third slower when the learner has just had the cache."""
        outcomes, learned = [], []
        for task, (validations, weights) in zip(tasks, list(map(self._learn, tasks)), strict=True):
            if validations[0].clauses or task.view.described()[task.problem.is_member].any():
                learned.append((task, validations, weights))
            else:
                outcomes.append(self._unscored(task.target, Verdict.NO_PROPERTIES))
        trials = [
            [trial_of(task, validation, self._writer) for validation in validations]
            for task, validations, _ in learned
        ]
        results = [
            self._result(each, weights) for each, (*_, weights) in zip(trials, learned, strict=True)
        ]
        return outcomes + [
            ScoredClass(first.task.target, result, examine(self._kb, first), footprint_of(first))
            for (first, *_), result in zip(trials, results, strict=True)
        ]

    def _learn(self, task: Task) -> tuple[list[Validation], _Weights]:
        settings, problem = self._settings, task.problem
        similarity = self._similarity_for(task.target, task.rows)
        folds, samples = split(problem, settings.negatives, settings.folds, similarity)
        validations = [cross_validate(problem, folds, samples, name) for name in settings.learner]
        return validations, self._weights(problem, samples, task.view)

    def _unscored(self, target: int, verdict: Verdict) -> ScoredClass:
        return ScoredClass(
            target, unscored(self._kb, target, self._contexts.sizes[target], verdict)
        )

    def _result(self, trials: list[Trial], weights: _Weights) -> ClassResult:
        kb, (task, _, counts, score, p_value, rule) = self._kb, trials[0]
        low, high = statistics.kappa_interval(counts)
        caveats = self._caveats.of(task.target, task.context, rule.tree)
        if kb.mode == "individuals" and len(kb.links) + len(kb.attributes) > 1:
            caveats = [*caveats, *one_property_caveats(score, rule.tree, kb.names)]
        precision = counts.precision
        return replace(
            unscored(kb, task.target, counts.members, Verdict.NO_PATTERN),
            score=_figure(score),
            f1=_figure(statistics.f1(counts)),
            accuracy=_figure(statistics.accuracy(counts)),
            rule=rule.text,
            conditions=count_conditions(rule.tree),
            interval=(_figure(low), _figure(high)),
            precision=None if precision is None else _figure(precision),
            recall=_figure(counts.recall),
            baseline_accuracy=_figure(max(counts.members, counts.others) / len(task.rows)),
            p_value=float(f"{p_value:.3g}"),
            context=None if task.context is None else kb.taxonomy.iris[task.context],
            held_out=counts,
            fitted=rule.fitted,
            tree=rule.tree,
            clauses=rule.clauses,
            weights=weights,
            caveats=tuple(caveats),
            comparison=self._comparison(trials) if len(trials) > 1 else (),
        )

    def _similarity_for(self, target: int, rows: NDArray[np.int32]) -> Similarity | None:
        if (blind := self._similarity) is None:
            return None
        return lambda members, others: blind.to_members(target, rows[members], rows[others])

    def _weights(self, problem: Problem, samples: Samples, view: TargetView) -> _Weights:
        if self._settings.learner[0] != "sparse":
            return ()
        from ontoloki.learners.sparse import weighted_conditions

        return tuple(
            (manchester(view.expression(condition), self._kb.names), _figure(weight))
            for condition, weight in weighted_conditions(problem, samples.unpacked()[-1])
        )

    def _comparison(self, trials: list[Trial]) -> tuple[LearnerScore, ...]:
        return tuple(
            LearnerScore(
                learner=name,
                score=_figure(trial.score),
                f1=_figure(statistics.f1(trial.held_out)),
                accuracy=_figure(statistics.accuracy(trial.held_out)),
                conditions=count_conditions(trial.rule.tree),
                rule=trial.rule.text,
            )
            for name, trial in zip(self._settings.learner, trials, strict=True)
        )


def _figure(value: float) -> float:
    """Rounded, so that files do not differ in the last bits from one processor to another."""
    return round(value, 4) + 0.0
