"""What cross-validating one class leaves behind, for the steps that explain it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloki.features.view import TargetView
from ontoloki.numeric.problem import Problem
from ontoloki.results.records import Confusion
from ontoloki.scoring import statistics
from ontoloki.scoring.folds import Validation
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
    score: float
    p_value: float
    """Before the correction across classes."""
    rule: ShownRule
    """The rule fitted to all rows."""


def trial_of(task: Task, validation: Validation, writer: RuleWriter) -> Trial:
    counts = validation.held_out
    rule = writer.write(validation, task.view, task.problem.is_member, task.context)
    score, p_value = statistics.kappa(counts), statistics.p_value(counts)
    return Trial(task, validation.predicted, counts, score, p_value, rule)
