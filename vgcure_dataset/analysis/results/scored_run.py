"""Each reply of a run read and graded, and from those the score of any of its rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...answers import baselines
from ...answers.baselines import Baseline
from ...answers.scoring import as_if_right, score_reply
from ...core import Metric, Row, Score, Task, registry
from ...core.estimate import Estimate, GraphKeys, graph_keys, mean_of, without_failures
from ...core.metric import LOSSES, Sums, mean_score
from ...core.reply import Reply
from ...core.row import config_of
from ...core.subset import subset_group
from ...core.support.errors import VGCureError
from ...core.support.progress import progress
from ...core.task import STANDARD
from ...core.views import TaskFilter
from ..runs.reply_file import LONG_REPLY
from ..runs.run import Answered, Run
from .slices import slice_of
from .tidy import Slice

Mask = NDArray[np.bool_]

FEWEST_GRAPHS = 30  # of one suite, in a run that is more than a trial
MANY_ROWS = 50_000  # for which progress is shown
_SCORE = mean_score("mean score", "Score")


class Scored(NamedTuple):
    row: Row
    reply: Reply
    score: Score


def is_prose(item: Scored) -> bool:
    return item.score.parsed is not None and not item.score.is_strict


@dataclass
class TaskScores:
    """One run's scored replies to one task, with each repeat as an item of its own. A mask picks some of them."""

    task: Task
    metrics: tuple[Metric, ...]
    items: Sequence[Scored]
    _terms: dict[str, Sums] = field(default_factory=dict, init=False)
    _estimates: dict[str, Estimate | None] = field(default_factory=dict, init=False)

    @cached_property
    def graphs(self) -> GraphKeys:
        return graph_keys(item.row["graph_id"] for item in self.items)

    @cached_property
    def ids(self) -> list[str]:
        return [item.row["id"] for item in self.items]

    @cached_property
    def failed(self) -> Mask:
        """The requests that failed, which say nothing about the model."""
        return np.array([item.score.failed for item in self.items], bool)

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

    def slices(self, by: Sequence[str]) -> dict[Slice, Mask]:
        """A mask for each set of values that some columns take."""
        if self.items and not by:
            return {(): np.ones(len(self.items), bool)}
        numbers: dict[Slice, int] = {}
        each = np.array([numbers.setdefault(slice_of(by, item.row), len(numbers)) for item in self.items])
        return {part: each == number for part, number in numbers.items()}

    def terms(self, metric: Metric) -> Sums:
        if metric.name not in self._terms:
            self._terms[metric.name] = np.array([metric.terms(item.score, item.row) for item in self.items], float)
        return self._terms[metric.name]

    def terms_if_right(self, metric: Metric) -> Sums:
        """Had every failed request been answered rightly."""
        terms = self.terms(metric).copy()
        for place in self.failed.nonzero()[0].tolist():
            terms[place] = metric.terms(as_if_right(self.items[place].row), self.items[place].row)
        return terms

    def _estimate(self, metric: Metric, mask: Mask) -> Estimate | None:
        left_out = self.failed[mask] & (metric not in (*LOSSES, *self.task.tallies))
        terms, if_right = self.terms(metric)[mask], self.terms_if_right(metric)[mask]
        return without_failures(metric, terms, self.graphs[mask], left_out, if_right)

    def estimate(self, metric: Metric | None = None, mask: Mask | None = None) -> Estimate | None:
        """A metric (default: the primary one) of the rows that a mask picks (default: all)."""
        metric = metric or self.metrics[0]
        if mask is not None and not mask.all():
            return self._estimate(metric, mask)
        if metric.name not in self._estimates:
            self._estimates[metric.name] = self._estimate(metric, np.ones(len(self.items), bool))
        return self._estimates[metric.name]

    def strictly(self) -> "TaskScores":
        """The same replies, with those unread that only the rules for prose could read."""
        if not any(map(is_prose, self.items)):
            return self
        unread = (
            item._replace(score=score_reply(item.row, Reply(""))) if is_prose(item) else item for item in self.items
        )
        return replace(self, items=list(unread))


@dataclass(eq=False, kw_only=True)
class ScoredRun(Run):
    """A run with its scores. Its replies have moved from ``answered`` to ``tasks``. Suites see it as ``Scores``."""

    protocol: str
    tasks: dict[str, TaskScores]  # by config, in the standard order
    row_count: int = 0
    skipped: int = 0  # contradicted rows that were left out
    simulated: dict[str, dict[str, TaskScores]] = field(default_factory=dict)  # kept here by ``baseline_scores``

    @cached_property
    def ids(self) -> set[str]:
        return {item.row["id"] for item in self.items()}

    @cached_property
    def strict(self) -> "ScoredRun":
        """The run as it scores without the rules that read prose."""
        return replace(self, tasks={config: scores.strictly() for config, scores in self.tasks.items()})

    @cached_property
    def prose_share(self) -> float:
        """Of the replies that arrived, those that only the rules for prose could read."""
        return sum(map(is_prose, self.items())) / max(1, self.arrived(self.tasks))

    def wanted(self, configs: Iterable[str]) -> int:
        """How many replies it set out to get."""
        return sum(len(self.tasks[config].items) + self.missing.get(config, 0) for config in configs)

    def arrived(self, configs: Iterable[str]) -> int:
        return sum(int((~self.tasks[config].failed).sum()) for config in configs)

    def subset_of(self, configs: Iterable[str]) -> str:
        """The subset that its score on some configs is on; empty if it is on all of their rows."""
        return "+".join(subset for subset, rows in self.subsets.items() if rows.keys() & configs)

    def named_with_subset(self, name: str, configs: Iterable[str]) -> str:
        """A score's name where no note can say that it is on a subset, such as ``vgcure_all_on_mini``."""
        subset = self.subset_of(configs)
        return f"{name}_on_{subset}" if subset and name != subset_group(subset) else name

    def prompts_by(self, suite: str) -> str:
        return self.imported.get(suite, "")

    @property
    def saw_picture_only(self) -> bool:
        return self.condition.shows_picture and not self.condition.shows_text

    @property
    def mean_crops(self) -> float:
        return float(np.mean([item.reply.usage.crops or 0 for item in self.items()]))

    @cached_property
    def graph_counts(self) -> Counter[str]:
        """How many graphs of each suite it answered about."""
        graphs = {(own.task.suite, key) for own in self.tasks.values() for key in np.unique(own.graphs[~own.failed])}
        return Counter(suite for suite, _ in graphs)

    @property
    def is_trial(self) -> bool:
        return all(count < FEWEST_GRAPHS for count in self.graph_counts.values())

    def items(self) -> Iterator[Scored]:
        return (item for scores in self.tasks.values() for item in scores.items)

    def rows(self, suite: str) -> Iterator[Row]:
        return (item.row for scores in self.tasks.values() if scores.task.suite == suite for item in scores.items)

    def estimate(
        self, config: str, metric: Metric | None = None, where: Callable[[Row], bool] | None = None
    ) -> Estimate | None:
        scores = self.tasks.get(config)
        return scores.estimate(metric, scores.where(where) if where else None) if scores else None

    def covered(self, tasks: Iterable[Task]) -> list[str]:
        """The configs of those tasks that the run could be asked; none if it lacks any of them."""
        askable = [task.config for task in tasks if self.could_answer(task)]
        return askable if self.tasks.keys() >= set(askable) else []

    def mean_of(self, configs: Iterable[str], metric: Metric | None = None) -> Estimate | None:
        """None if any of the configs has no score, as when all of its requests failed."""
        estimates = [self.estimate(config, metric) for config in configs]
        return mean_of(list(filter(None, estimates))) if estimates and all(estimates) else None

    def mean(self, suite: str, picks: TaskFilter) -> Estimate | None:
        return self.mean_of(self.covered(registry.suites()[suite].picked(picks)))

    def mean_over_rows(self, suite: str, picks: TaskFilter) -> Estimate | None:
        each = [self.tasks[config] for config in self.covered(registry.suites()[suite].picked(picks))]
        if not each:
            return None
        parts = ((own.terms(_SCORE), own.graphs, own.failed, own.terms_if_right(_SCORE)) for own in each)
        return without_failures(_SCORE, *map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def groups(self) -> dict[str, list[str]]:
        """The configs of each group that the run covers."""
        groups = {subset_group(name): registry.subsets()[name] for name in self.subsets}
        for suite in registry.suites().values():
            groups |= {name: suite.picked(picks) for name, picks in suite.groups.items()}
        return {name: configs for name, tasks in groups.items() if (configs := self.covered(tasks))}


def present(runs: Iterable[ScoredRun], suite: str, picks: TaskFilter) -> list[Task]:
    """Those of the picked tasks that any run has, in the standard order."""
    scored = {config for run in runs for config in run.tasks}
    return [task for task in registry.suites()[suite].picked(picks) if task.config in scored]


def protocols() -> dict[str, str]:
    """Each ``--protocol``, with the warning that its tables carry."""
    return {STANDARD: ""} | {
        name: note for suite in registry.suites().values() for name, note in suite.protocols.items()
    }


def _scored(task: Task, answered: Iterable[Answered], known: dict[Hashable, Score]) -> Iterator[Scored]:
    """``known`` has the scores of short replies that were read before, which saves 40% of the time of full runs."""
    for row, replies in answered:
        for reply in replies:
            text = reply.text or ""
            # A plain reply scores alike for every row with one gold answer.
            rows = (row["answer"], row["variant"]) if task.answer_to(row).is_plain(text) else id(row)
            key = reply.text, reply.usage.finish_reason, rows
            score = known.get(key) or score_reply(row, reply)
            if len(text) < LONG_REPLY:
                known[key] = score
            yield Scored(row, reply, score)


def _taken_by_config(run: Run) -> dict[str, list[Answered]]:
    """A run's replies. It gives them up, as ten full runs would take 200 MB to hold them twice."""
    answered = defaultdict(list)
    for name, pair in run.answered.items():
        answered[config_of(name)].append(pair)
    run.answered.clear()
    return answered


def score_runs(runs: Sequence[Run], protocol: str = STANDARD, skip_contradicted: bool = False) -> list[ScoredRun]:
    """Task by task, so that the runs can share the work on replies that they have in common."""
    if protocol not in protocols():
        raise VGCureError(f"Unknown --protocol {protocol!r}; choose from {', '.join(protocols())}.")
    scored = [ScoredRun(**vars(run), protocol=protocol, tasks={}) for run in runs]
    total = sum(len(run.answered) for run in runs)
    by_config = list(map(_taken_by_config, runs))
    with progress("Scoring replies", total, total > MANY_ROWS) as advance:
        for config, task in registry.tasks().items():
            known: dict[Hashable, Score] = {}
            for run, answered in zip(scored, (each.pop(config, []) for each in by_config), strict=True):
                kept = [pair for pair in answered if not (skip_contradicted and pair.row["contradicted"])]
                run.row_count += len(kept)
                run.skipped += len(answered) - len(kept)
                if kept:
                    run.tasks[config] = TaskScores(task, task.metrics_under(protocol), list(_scored(task, kept, known)))
                advance(len(answered))
    return scored
