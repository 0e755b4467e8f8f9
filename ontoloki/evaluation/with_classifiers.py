"""Score classes as usual, and then let classifiers that give no rule try the same folds."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from ontoloki.base.settings import Settings
from ontoloki.evaluation.records import ScoredClass, learner_score
from ontoloki.evaluation.scorer import ClassScorer, Tested
from ontoloki.kb.model import KnowledgeBase
from ontoloki.scoring.folds import confusion_of
from ontoloki.scoring.trial import Trial


class ComparingScorer(ClassScorer):
    def __init__(
        self, kb: KnowledgeBase, settings: Settings, classifiers: Mapping[str, Any]
    ) -> None:
        super().__init__(kb, replace(settings, learner=settings.rule_learners))
        self._classifiers = classifiers

    def _kept(self, tested: Tested, trials: list[Trial]) -> ScoredClass:
        from ontoloki.learners.classifiers import held_out_predictions

        scored = super()._kept(tested, trials)
        first, problem, split = self._settings.learner[0], tested.task.problem, tested.split
        scores = [*scored.comparison] or [
            learner_score(first, scored.held_out, scored.tree, scored.rule)
        ]
        for name, estimator in self._classifiers.items():
            predicted = held_out_predictions(
                estimator, problem, split.folds, split.exemplars, tested.samples
            )
            scores.append(learner_score(name, confusion_of(predicted, problem.is_member)))
        return scored._replace(comparison=tuple(scores))
