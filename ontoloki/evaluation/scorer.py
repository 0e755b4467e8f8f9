"""The way of one class through a run: `ClassScorer.score`, and then its verdict in `judge`."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ontoloki.base.settings import Settings
from ontoloki.evaluation.records import ClassOutcome, ScoredClass, Unscored, compared, figure
from ontoloki.expressions.manchester import manchester
from ontoloki.features.branches import LEAST_BRANCHES
from ontoloki.features.subclasses import least_support, subclass_features
from ontoloki.features.table import flatten
from ontoloki.features.view import FeatureSource, TargetView
from ontoloki.kb.model import KnowledgeBase
from ontoloki.learners.packed import PackedRules
from ontoloki.learners.registry import learner_named
from ontoloki.negatives.by_similarity import Similarity
from ontoloki.negatives.context import Contexts
from ontoloki.numeric.problem import Problem, Samples
from ontoloki.results.records import Caveat, ClassResult, Verdict
from ontoloki.scoring.confusable import footprint_of
from ontoloki.scoring.folds import Split, Validation, split_of, training_samples, validate
from ontoloki.scoring.observations import shortage_of
from ontoloki.scoring.provenance import Caveats
from ontoloki.scoring.rules import RuleWriter
from ontoloki.scoring.statistics import q_values
from ontoloki.scoring.subclass_share import SubclassShares
from ontoloki.scoring.trial import Task, Trial, trial_of
from ontoloki.scoring.verdicts import FALSE_DISCOVERY_RATE, one_property_caveats, verdict_of

ROWS_AT_ONCE = 200_000


class Tested(NamedTuple):
    task: Task
    split: Split
    samples: Samples
    learned: list[Validation]
    """Each learner's rule, and how it fared on the rows held out."""


class _Context:
    """One context's rows and features, made once for the threads that work in it together."""

    number: int | None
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
        self.contexts = Contexts(kb, settings.seed)
        self._writer, self._caveats = RuleWriter(kb), Caveats(kb)
        self._shares = SubclassShares(kb)
        self._in_use: WeakValueDictionary[int | None, _Context] = WeakValueDictionary()
        self._held: list[_Context] = []
        self._learners = settings.rule_learners
        self._least = settings.min_members
        """The independent observations that a class needs, of members and of others."""
        if kb.mode == "subclasses":
            self._least = min(settings.min_members, LEAST_BRANCHES)
        self._similarity = None
        if settings.distance != "jaccard":
            from ontoloki.semantic.distance import BlindSimilarity

            self._similarity = BlindSimilarity(kb, settings.distance)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_in_use": None, "_held": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _in_use=WeakValueDictionary())

    def score(self, targets: list[int]) -> list[ClassOutcome]:
        """Learn the rules of these classes and test them. Verdicts need all classes: see `judge`.

        Each step is taken for many classes, since code that was just run runs a third faster.
        """
        # Held until the next batch has its own, which are often the same.
        self._held = contexts = list(map(self._context, map(self.context_of, targets)))
        step = max(1, ROWS_AT_ONCE // max(len(context.rows) for context in contexts))
        outcomes: list[ClassOutcome] = []
        for start in range(0, len(targets), step):
            posed = list(map(self._task, targets[start : start + step], contexts[start:]))
            outcomes += [each for each in posed if isinstance(each, Unscored)]
            tasks = [each for each in posed if isinstance(each, Task)]
            splits = list(map(self._split, tasks))
            samples = list(map(self._samples, tasks, splits))
            rules = list(map(self._rules, splits, samples))
            found = list(map(self._tested, tasks, splits, samples, rules))
            outcomes += [each for each in found if isinstance(each, Unscored)]
            tested = [each for each in found if isinstance(each, Tested)]
            outcomes += map(self._kept, tested, list(map(self._written, tested)))
        return outcomes

    def release(self) -> None:
        """Let go of the last batch's contexts."""
        self._held = []

    def _task(self, target: int, context: _Context) -> Task | Unscored:
        """The class among the rows of its context, with the features that it may see."""
        is_member, members = context.is_member_of(target), self.contexts.sizes[target]
        if len(context.rows) - members < self._settings.min_members:
            return Unscored(target, members, Verdict.NO_CONTRAST)
        view = context.view_of(target)
        if not np.count_nonzero(view.allowed):
            return Unscored(target, members, Verdict.NO_PROPERTIES)
        if view.dependence and (lack := shortage_of(view.dependence, is_member, self._least)):
            return Unscored(target, members, *lack)
        problem = Problem(view.matrix, view.allowed, is_member, self._support(is_member, view))
        return Task(target, context.number, context.rows, view, problem)

    def _split(self, task: Task) -> Split:
        return split_of(task.problem, task.view.dependence, self._settings.folds)

    def _samples(self, task: Task, split: Split) -> Samples:
        similarity = self._similarity_for(task.target, task.rows[split.exemplars])
        return training_samples(split, self._settings.negatives, similarity)

    def _rules(self, split: Split, samples: Samples) -> list[PackedRules]:
        """For each learner, the rule of each sample."""
        return [learner_named(name)(split.training, samples) for name in self._learners]

    def _tested(
        self, task: Task, split: Split, samples: Samples, rules: list[PackedRules]
    ) -> Tested | Unscored:
        learned = [validate(task.problem, split, each) for each in rules]
        if not len(learned[0].lone_flags) and not task.view.describes(task.problem.is_member):
            return Unscored(task.target, self.contexts.sizes[task.target], Verdict.NO_PROPERTIES)
        return Tested(task, split, samples, learned)

    def _written(self, tested: Tested) -> list[Trial]:
        """Each learner's figures, with its rule in words."""
        return [trial_of(tested.task, each, self._writer) for each in tested.learned]

    def _kept(self, tested: Tested, trials: list[Trial]) -> ScoredClass:
        """What is worth knowing of the class, without its matrices."""
        return ScoredClass.of(
            trials[0],
            caveats=self._caveats_of(trials[0]),
            weights=self._weights(tested),
            comparison=compared(self._settings.learner, trials),
            footprint=footprint_of(trials[0]),
        )

    def context_of(self, target: int) -> int | None:
        return None if self._settings.negatives == "all" else self.contexts.of(target)

    def size_of(self, context: int | None) -> int:
        return self._kb.instance_count if context is None else self.contexts.sizes[context]

    def _context(self, number: int | None) -> _Context:
        context = self._in_use.get(number) or self._in_use.setdefault(number, _Context())
        with context.lock:
            if not context.is_made:
                context.number, context.rows = number, self.contexts.rows(number)
                context.view_of = self.features.for_context(context.rows)
                context.is_member_of = self.contexts.labeller(context.rows)
                context.is_made = True
        return context

    def _support(self, is_member: NDArray[np.bool_], view: TargetView) -> int:
        """The members that a clause must rest on."""
        if self._kb.mode == "individuals":
            return self._settings.min_support
        heads = is_member[view.dependence.exemplars] if view.dependence else is_member
        return least_support(int(np.count_nonzero(heads)), self._settings.min_support)

    def _similarity_for(self, target: int, rows: NDArray[np.int32]) -> Similarity | None:
        if (blind := self._similarity) is None:
            return None
        return lambda members, others: blind.to_members(target, rows[members], rows[others])

    def _caveats_of(self, trial: Trial) -> tuple[Caveat, ...]:
        kb, rule = self._kb, trial.rule.tree
        caveats = self._caveats.of(trial.task.target, trial.task.context, rule)
        if kb.mode == "subclasses":
            return tuple(caveats)
        if len(kb.links) + len(kb.attributes) > 1:
            caveats = [*caveats, *one_property_caveats(trial.score, rule, kb.names)]
        return (*caveats, *self._shares.caveats(trial))

    def _weights(self, tested: Tested) -> tuple[tuple[str, float], ...]:
        if self._settings.learner[0] != "sparse":
            return ()
        from ontoloki.learners.sparse import weighted_conditions

        task, split, samples, _ = tested
        return tuple(
            (manchester(task.view.expression(condition), self._kb.names), figure(weight))
            for condition, weight in weighted_conditions(split.training, samples.unpacked()[-1])
        )


def judge(kb: KnowledgeBase, scored: Sequence[ScoredClass]) -> dict[int, ClassResult]:
    """The result of each class, with a verdict that allows for how many classes were tried."""
    results = {}
    for each, q_value in zip(scored, q_values([each.p_value for each in scored]), strict=True):
        significant = q_value < FALSE_DISCOVERY_RATE
        verdict = verdict_of(each.score, significant)
        results[each.target] = each.result(kb, verdict, q_value, significant=significant)
    return results
