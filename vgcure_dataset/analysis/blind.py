"""The baselines that stand under some runs' scores: chance, and the best fixed reply."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from .. import registry
from ..baselines import Baseline
from ..core import Metric
from .scored import ScoredRun, TaskScores

BASELINES: dict[str, Callable[[TaskScores], Baseline]] = {
    "Chance": lambda scores: scores.chance,
    "Best fixed reply": lambda scores: scores.best_fixed,
}


def of_task(name: str, runs: Sequence[ScoredRun], config: str) -> Baseline:
    """On the rows of whichever run has the most."""
    answered = (run.tasks[config] for run in runs if config in run.tasks)
    return BASELINES[name](max(answered, key=lambda scores: len(scores.items)))


def of_mean(name: str, runs: Sequence[ScoredRun], configs: Iterable[str], metric: Metric | None = None) -> float | None:
    """The mean over some tasks of a metric (default: the primary one). Each task has a fixed reply of its own."""

    def value(config: str) -> float | None:
        metrics = registry.tasks()[config].metrics_under(runs[0].protocol)
        return of_task(name, runs, config).values[metrics.index(metric) if metric else 0]

    values = [found for found in map(value, dict.fromkeys(configs)) if found is not None]
    return float(np.mean(values)) if values else None


def of_group(name: str, runs: Sequence[ScoredRun], group: str) -> float | None:
    return of_mean(name, runs, (config for run in runs for config in run.groups.get(group, ())))
