"""What is kept of a class once its matrices are let go, and the record that is written of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from ontoloki.expressions.model import Expression, count_conditions
from ontoloki.kb.model import KnowledgeBase
from ontoloki.results.records import Caveat, ClassResult, Clause, Confusion, LearnerScore, Verdict
from ontoloki.scoring import statistics
from ontoloki.scoring.confusable import Footprint
from ontoloki.scoring.trial import Trial
from ontoloki.scoring.verdicts import PARTLY_CONSISTENT_FROM

EXCEPTIONS_KEPT = 25


class Unscored(NamedTuple):
    target: int
    members: int
    verdict: Verdict
    caveats: tuple[Caveat, ...] = ()

    def result(self, kb: KnowledgeBase) -> ClassResult:
        iri = kb.taxonomy.iris[self.target]
        return ClassResult(
            iri=iri,
            label=kb.names.label(iri),
            members=self.members,
            verdict=self.verdict,
            score=None,
            f1=None,
            accuracy=None,
            significant=False,
            rule=None,
            conditions=None,
            relation=kb.relations.get(self.target),
            caveats=self.caveats,
        )


class ScoredClass(NamedTuple):
    """A class's rule and figures. It has no verdict until it is weighed with the others."""

    target: int
    context: int | None
    held_out: Confusion
    observations: Confusion
    score: float
    p_value: float
    rule: str
    tree: Expression
    clauses: tuple[Clause, ...]
    fitted: Confusion
    missed: tuple[int, ...]
    extra: tuple[int, ...]
    caveats: tuple[Caveat, ...]
    weights: tuple[tuple[str, float], ...]
    comparison: tuple[LearnerScore, ...]
    footprint: Footprint

    @classmethod
    def of(cls, trial: Trial, **remarks: Any) -> Self:
        missed, extra = _exceptions(trial)
        return cls(
            target=trial.task.target,
            context=trial.task.context,
            held_out=trial.held_out,
            observations=trial.observations,
            score=figure(trial.score),
            p_value=_three_digits(trial.p_value),
            rule=trial.rule.text,
            tree=trial.rule.tree,
            clauses=trial.rule.clauses,
            fitted=trial.rule.fitted,
            missed=missed,
            extra=extra,
            **remarks,
        )

    def result(
        self, kb: KnowledgeBase, verdict: Verdict, q_value: float, *, significant: bool
    ) -> ClassResult:
        iri, counts = kb.taxonomy.iris[self.target], self.held_out
        low, high = statistics.kappa_interval(counts, self.observations)
        commoner = max(counts.members, counts.others) / (counts.members + counts.others)
        return ClassResult(
            iri=iri,
            label=kb.names.label(iri),
            members=counts.members,
            verdict=verdict,
            score=self.score,
            f1=figure(statistics.f1(counts)),
            accuracy=figure(statistics.accuracy(counts)),
            significant=significant,
            rule=self.rule,
            conditions=count_conditions(self.tree),
            interval=(figure(low), figure(high)),
            precision=None if counts.precision is None else figure(counts.precision),
            recall=figure(counts.recall),
            baseline_accuracy=figure(commoner),
            p_value=self.p_value,
            q_value=_three_digits(q_value),
            context=None if self.context is None else kb.taxonomy.iris[self.context],
            held_out=counts,
            observations=None if self.observations == counts else self.observations,
            fitted=self.fitted,
            missed=self.missed if verdict.has_pattern else (),
            extra=self.extra if verdict.has_pattern else (),
            tree=self.tree,
            clauses=self.clauses,
            relation=kb.relations.get(self.target),
            weights=self.weights,
            caveats=self.caveats,
            comparison=self.comparison,
        )


ClassOutcome = ScoredClass | Unscored


def compared(learners: Sequence[str], trials: Sequence[Trial]) -> tuple[LearnerScore, ...]:
    """How each learner did, if there are several."""
    if len(trials) == 1:
        return ()
    return tuple(
        learner_score(name, trial.held_out, trial.rule.tree, trial.rule.text)
        for name, trial in zip(learners, trials, strict=True)
    )


def learner_score(
    name: str, held_out: Confusion, tree: Expression | None = None, rule: str = ""
) -> LearnerScore:
    return LearnerScore(
        learner=name,
        score=figure(statistics.kappa(held_out)),
        f1=figure(statistics.f1(held_out)),
        accuracy=figure(statistics.accuracy(held_out)),
        conditions=None if tree is None else count_conditions(tree),
        rule=rule,
    )


def figure(value: float) -> float:
    """Rounded, so that files do not differ in the last bits from one processor to another."""
    return round(value, 4) + 0.0


def _exceptions(trial: Trial) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The first members that the rule shown misses, and the first non-members that it matches."""
    if trial.score < PARTLY_CONSISTENT_FROM:
        return (), ()
    wrong = (trial.task.problem.is_member != trial.rule.matched).nonzero()[0]
    rows, is_extra = trial.task.rows[wrong], trial.rule.matched[wrong]
    missed, extra = rows[~is_extra], rows[is_extra]
    missed.sort()
    extra.sort()
    return tuple(missed[:EXCEPTIONS_KEPT].tolist()), tuple(extra[:EXCEPTIONS_KEPT].tolist())


def _three_digits(chance: float) -> float:
    return float(f"{chance:.3g}")
