"""Scores of runs, for any subset of their rows, with intervals from a bootstrap over graphs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import baselines, registry
from ..baselines import Baseline
from ..core import Metric, Row, Score, Task
from ..core.estimate import Bootstrap, Estimate, mean_of
from ..core.metric import Sums
from ..core.row import config_of
from ..core.task import STANDARD
from ..core.views import Picks
from ..errors import VGCureError
from ..scoring import score
from .logs import Attempt
from .runs import Run

Mask = NDArray[np.bool_]


class Scored(NamedTuple):
    row: Row
    reply: Attempt
    score: Score


@dataclass
class TaskScores:
    """One run's scored replies to one task, with each repeat as an item of its own. A mask picks some of them."""

    task: Task
    metrics: tuple[Metric, ...]
    items: Sequence[Scored]
    bootstrap: Bootstrap
    _terms: dict[str, Sums] = field(default_factory=dict, init=False)

    @cached_property
    def _places(self) -> NDArray[np.intp]:
        return self.bootstrap.places(item.row["graph_id"] for item in self.items)

    @cached_property
    def chance(self) -> Baseline:
        return baselines.chance(self.task, self.metrics, [item.row for item in self.items])

    @cached_property
    def best_fixed(self) -> Baseline:
        return baselines.best_fixed(self.task, self.metrics, [item.row for item in self.items])

    def where(self, picks: Callable[[Row], object]) -> Mask:
        return np.array([bool(picks(item.row)) for item in self.items], bool)

    def split_by(self, key: Callable[[Row], object]) -> dict[object, Mask]:
        """A mask for each value that ``key`` takes."""
        numbers: dict[object, int] = {}
        each = np.array([numbers.setdefault(key(item.row), len(numbers)) for item in self.items])
        return {value: each == number for value, number in numbers.items()}

    def terms(self, metric: Metric) -> Sums:
        if metric.name not in self._terms:
            self._terms[metric.name] = np.array([metric.terms(item.score, item.row) for item in self.items], float)
        return self._terms[metric.name]

    def value(self, metric: Metric | None = None, mask: Mask | None = None) -> float | None:
        """A metric (default: the primary one), without the cost of its interval."""
        metric, chosen = metric or self.metrics[0], slice(None) if mask is None else mask
        terms = self.terms(metric)[chosen]
        return metric.of(terms, self._places[chosen]) if len(terms) else None

    def estimate(self, metric: Metric | None = None, mask: Mask | None = None) -> Estimate | None:
        metric, chosen = metric or self.metrics[0], slice(None) if mask is None else mask
        return self.bootstrap.estimate(metric, self.terms(metric)[chosen], self._places[chosen])


@dataclass
class ScoredRun:
    """A run's scores. Suites see it as ``core.views.Scores``."""

    run: Run
    protocol: str
    tasks: dict[str, TaskScores]  # by config, in the standard order
    skipped: int  # contradicted rows that were left out

    @property
    def name(self) -> str:
        return self.run.name

    @property
    def on_release(self) -> bool:
        return self.run.on_release

    @property
    def saw_picture_only(self) -> bool:
        return self.run.condition.shows_picture and not self.run.condition.shows_text

    def rows(self, suite: str) -> Iterator[Row]:
        return (item.row for scores in self.tasks.values() if scores.task.suite == suite for item in scores.items)

    def estimate(
        self, config: str, metric: Metric | None = None, where: Callable[[Row], bool] | None = None
    ) -> Estimate | None:
        scores = self.tasks.get(config)
        return scores.estimate(metric, scores.where(where) if where else None) if scores else None

    def mean(self, suite: str, picks: Picks) -> Estimate | None:
        dataset = self.run.dataset
        askable = [
            task.config
            for task in registry.suites()[suite].picked(picks)
            if self.run.condition.can_ask(task) and (dataset is None or task.config in dataset.files)
        ]
        if not self.tasks.keys() >= set(askable):
            return None
        estimates = [estimate for config in askable if (estimate := self.estimate(config))]
        return mean_of(estimates) if estimates else None


def present(runs: Iterable[ScoredRun], suite: str, picks: Picks) -> list[Task]:
    """Those of the picked tasks that any run has, in the standard order."""
    scored = {config for run in runs for config in run.tasks}
    return [task for task in registry.suites()[suite].picked(picks) if task.config in scored]


def protocols() -> dict[str, str]:
    """Each ``--protocol``, with the warning that its tables carry."""
    return {STANDARD: ""} | {
        name: note for suite in registry.suites().values() for name, note in suite.protocols.items()
    }


def score_runs(runs: Sequence[Run], protocol: str = STANDARD, skip_contradicted: bool = False) -> list[ScoredRun]:
    if protocol not in protocols():
        raise VGCureError(f"Unknown --protocol {protocol!r}; choose from {', '.join(protocols())}.")
    bootstrap = Bootstrap(row["graph_id"] for run in runs for row, _ in run.rows.values())
    scored = []
    for run in runs:
        found, skipped = defaultdict(list), 0
        for name, (row, reply) in run.rows.items():
            if skip_contradicted and row["contradicted"]:
                skipped += 1
                continue
            for attempt in reply.attempts:
                found[config_of(name)].append(Scored(row, attempt, score(row, attempt.text, attempt.usage.cut_off)))
        tasks = {
            config: TaskScores(task, task.metrics_under(protocol), found[config], bootstrap)
            for config, task in registry.tasks().items()
            if config in found
        }
        scored.append(ScoredRun(run, protocol, tasks, skipped))
    return scored
