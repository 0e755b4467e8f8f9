"""What cross-validating one class leaves behind, for the steps that explain it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.features.view import TargetView
from ontoloki.numeric.problem import Problem
from ontoloki.results.records import Confusion
from ontoloki.scoring import statistics
from ontoloki.scoring.folds import Validation
from ontoloki.scoring.observations import observations_of
from ontoloki.scoring.rules import RuleWriter, ShownRule


class Task(NamedTuple):
    """One class among the rows of its context."""

    target: int
    context: int | None
    """The class that the rows belong to; None for all instances."""
    rows: NDArray[np.int32]
    """The instance in each row."""
    view: TargetView
    problem: Problem


class Trial(NamedTuple):
    """One class under one learner."""

    task: Task
    predicted: NDArray[np.bool_]
    """For each row, the answer of the rule that was trained without its fold."""
    held_out: Confusion
    observations: Confusion
    """The same, with rows that depend on each other counted once."""
    score: float
    p_value: float
    """Before the correction across classes."""
    rule: ShownRule
    """The rule fitted to all rows."""


def trial_of(task: Task, validation: Validation, writer: RuleWriter) -> Trial:
    predicted, is_member = validation.predicted, task.problem.is_member
    counts = observations = validation.held_out
    if task.view.dependence is not None:
        observations = observations_of(predicted, is_member, task.view.dependence)
    score = statistics.kappa(counts)
    p_value = statistics.p_value(observations) if score > 0 else 1.0
    rule = writer.write(validation, task.view, is_member, task.context)
    return Trial(task, predicted, counts, observations, score, p_value, rule)
