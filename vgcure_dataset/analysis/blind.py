"""The baselines that stand under some runs' scores: chance, and the best fixed reply."""

from collections.abc import Callable, Sequence

import numpy as np

from .. import registry
from ..baselines import Baseline
from .scored import ScoredRun, TaskScores

BASELINES: dict[str, Callable[[TaskScores], Baseline]] = {
    "Chance": lambda scores: scores.chance,
    "Best fixed reply": lambda scores: scores.best_fixed,
}


def of_task(name: str, runs: Sequence[ScoredRun], config: str) -> Baseline:
    """On the rows of whichever run has the most."""
    answered = (run.tasks[config] for run in runs if config in run.tasks)
    return BASELINES[name](max(answered, key=lambda scores: len(scores.items)))


def of_group(name: str, runs: Sequence[ScoredRun], group: str) -> float | None:
    """The mean over its tasks' primary metrics. Each task has a fixed reply of its own."""
    suite = next(suite for suite in registry.suites().values() if group in suite.groups)
    answered = [task for task in suite.picked(suite.groups[group]) if any(task.config in run.tasks for run in runs)]
    values = [value for task in answered if (value := of_task(name, runs, task.config).values[0]) is not None]
    return float(np.mean(values)) if values else None
