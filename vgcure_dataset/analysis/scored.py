"""Scores of runs, for any subset of their rows, with intervals from a bootstrap over graphs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import baselines, registry
from ..baselines import Baseline
from ..core import Metric, Row, Score, Task
from ..core.estimate import Bootstrap, Estimate, mean_of
from ..core.metric import Sums, mean_score
from ..core.row import config_of
from ..core.task import STANDARD
from ..core.views import Picks, every_task
from ..errors import VGCureError
from ..progress import Advance, progress
from ..scoring import score
from .logs import Attempt
from .run import Run
from .sources import Reply

Mask = NDArray[np.bool_]
K = TypeVar("K")

MANY_ROWS = 50_000  # for which progress is shown
_SCORE = mean_score("mean score", "Score")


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
    _estimates: dict[str, Estimate | None] = field(default_factory=dict, init=False)

    @cached_property
    def places(self) -> NDArray[np.intp]:
        return self.bootstrap.places(item.row["graph_id"] for item in self.items)

    @cached_property
    def ids(self) -> list[str]:
        return [item.row["id"] for item in self.items]

    @cached_property
    def statuses(self) -> Counter[str]:
        return Counter(item.score.status for item in self.items)

    @cached_property
    def chance(self) -> Baseline:
        return baselines.chance(self.task, self.metrics, [item.row for item in self.items])

    @cached_property
    def best_fixed(self) -> Baseline:
        return baselines.best_fixed(self.task, self.metrics, [item.row for item in self.items])

    def where(self, picks: Callable[[Row], object]) -> Mask:
        return np.array([bool(picks(item.row)) for item in self.items], bool)

    def split_by(self, key: Callable[[Row], K]) -> dict[K, Mask]:
        """A mask for each value that ``key`` takes."""
        numbers: dict[K, int] = {}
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
        return metric.of(terms, self.places[chosen]) if len(terms) else None

    def estimate(self, metric: Metric | None = None, mask: Mask | None = None) -> Estimate | None:
        metric = metric or self.metrics[0]
        if mask is not None and not mask.all():
            return self.bootstrap.estimate(metric, self.terms(metric)[mask], self.places[mask])
        if metric.name not in self._estimates:
            self._estimates[metric.name] = self.bootstrap.estimate(metric, self.terms(metric), self.places)
        return self._estimates[metric.name]


@dataclass(eq=False)
class ScoredRun:
    """A run's scores. Suites see it as ``core.views.Scores``."""

    run: Run
    protocol: str
    tasks: dict[str, TaskScores]  # by config, in the standard order
    skipped: int  # contradicted rows that were left out

    @property
    def name(self) -> str:
        return self.run.name

    def prompts_by(self, suite: str) -> str:
        return self.run.prompts_by.get(suite, "")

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

    def covered(self, suite: str, picks: Picks) -> list[str]:
        """The configs of those picked tasks that the run could be asked; none if it lacks any of them."""
        askable = [task.config for task in registry.suites()[suite].picked(picks) if self.run.could_answer(task)]
        return askable if self.tasks.keys() >= set(askable) else []

    def mean_of(self, configs: Iterable[str], metric: Metric | None = None) -> Estimate | None:
        estimates = [estimate for config in configs if (estimate := self.estimate(config, metric))]
        return mean_of(estimates) if estimates else None

    def mean(self, suite: str, picks: Picks) -> Estimate | None:
        return self.mean_of(self.covered(suite, picks))

    def mean_over_rows(self, suite: str, picks: Picks) -> Estimate | None:
        each = [self.tasks[config] for config in self.covered(suite, picks)]
        if not each:
            return None
        terms = np.concatenate([scores.terms(_SCORE) for scores in each])
        return each[0].bootstrap.estimate(_SCORE, terms, np.concatenate([scores.places for scores in each]))

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The configs of each lmms-eval group that the run covers."""
        found: dict[str, list[str]] = {}
        for suite in registry.suites().values():
            small = {suite.mini_group: every_task} if suite.mini and self.run.mini else {}
            found |= {name: self.covered(suite.name, picks) for name, picks in (small | dict(suite.groups)).items()}
        return {name: configs for name, configs in found.items() if configs}


def present(runs: Iterable[ScoredRun], suite: str, picks: Picks) -> list[Task]:
    """Those of the picked tasks that any run has, in the standard order."""
    scored = {config for run in runs for config in run.tasks}
    return [task for task in registry.suites()[suite].picked(picks) if task.config in scored]


def protocols() -> dict[str, str]:
    """Each ``--protocol``, with the warning that its tables carry."""
    return {STANDARD: ""} | {
        name: note for suite in registry.suites().values() for name, note in suite.protocols.items()
    }


def _scored(task: Task, answered: Iterable[tuple[Row, Reply]]) -> Iterator[Scored]:
    known: dict[Hashable, Score] = {}  # of plain replies, which are most of a large run
    for row, reply in answered:
        for attempt in reply.attempts:
            key = (attempt.text, attempt.usage.finish_reason, row["answer"], row["variant"])
            if (result := known.get(key)) is None:
                result = score(row, attempt.text, attempt.usage.cut_off)
                if attempt.text and task.answer_to(row).is_plain(attempt.text):
                    known[key] = result
            yield Scored(row, attempt, result)


def _scored_run(run: Run, protocol: str, skip_contradicted: bool, bootstrap: Bootstrap, advance: Advance) -> ScoredRun:
    answered = defaultdict(list)
    for name, pair in run.rows.items():
        answered[config_of(name)].append(pair)
    tasks, skipped = {}, 0
    for config, task in registry.tasks().items():
        kept = [pair for pair in answered[config] if not (skip_contradicted and pair[0]["contradicted"])]
        skipped += len(answered[config]) - len(kept)
        if kept:
            tasks[config] = TaskScores(task, task.metrics_under(protocol), list(_scored(task, kept)), bootstrap)
        advance(len(answered[config]))
    return ScoredRun(run, protocol, tasks, skipped)


def score_runs(runs: Sequence[Run], protocol: str = STANDARD, skip_contradicted: bool = False) -> list[ScoredRun]:
    if protocol not in protocols():
        raise VGCureError(f"Unknown --protocol {protocol!r}; choose from {', '.join(protocols())}.")
    bootstrap = Bootstrap(row["graph_id"] for run in runs for row, _ in run.rows.values())
    total = sum(len(run.rows) for run in runs)
    with progress("Scoring replies", total, total > MANY_ROWS) as advance:
        return [_scored_run(run, protocol, skip_contradicted, bootstrap, advance) for run in runs]
