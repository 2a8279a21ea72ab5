"""Lines of the tidy table for runs' scores, and for their counts of rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...core import Metric, Task
from ...core.estimate import mean_of
from ...core.metric import LOSSES
from ...core.views import MeansTable, Published
from .scored_run import Mask, ScoredRun, TaskScores
from .slices import in_order
from .tidy import PRIMARY, Measurement, Slice, unit_of

CURVE_POINTS = 6

Means = Mapping[str, Sequence[str]]  # the name of each mean, with the configs that it is of


def _measured(
    run: ScoredRun, scores: TaskScores, metrics: Iterable[Metric], masks: Mapping[Slice, Mask]
) -> Iterator[Measurement]:
    for part, mask in masks.items():
        for metric in metrics:
            if estimate := scores.estimate(metric, mask):
                replies = int((mask if metric in LOSSES else mask & ~scores.failed).sum())
                yield Measurement.of(
                    run.name, scores.task.config, metric.name, estimate, unit_of(metric), part, replies
                )


def task_scores(
    run: ScoredRun, configs: Iterable[str], by: Sequence[str] = (), with_losses: bool = False
) -> list[Measurement]:
    """Every metric of those configs that the run has, for each slice by some columns, a slice at a time."""
    by_slice = defaultdict(list)
    for scores in (run.tasks[config] for config in configs if config in run.tasks):
        metrics = (*scores.metrics, *scores.task.tallies, *LOSSES) if with_losses else scores.metrics
        for one in _measured(run, scores, metrics, scores.slices(by)):
            by_slice[one.slice].append(one)
    return [one for part in in_order(by_slice) for one in by_slice[part]]


def primary(run: ScoredRun, of_tasks: Iterable[Measurement]) -> list[Measurement]:
    """Those that are of their task's first metric."""
    return [one for one in of_tasks if one.metric == run.tasks[one.task].metrics[0].name]


def mean(name: str, parts: Sequence[Measurement]) -> Measurement:
    """The unweighted mean of one run's measurements of one slice."""
    first, estimate = parts[0], mean_of([part.estimate for part in parts if part.estimate])
    return Measurement.of(first.run, name, PRIMARY, estimate, first.unit, first.slice, sum(part.n for part in parts))


def mean_scores(run: ScoredRun, means: Means, of_tasks: Sequence[Measurement]) -> Iterator[Measurement]:
    """Each mean for each slice, over those of its tasks that have such rows. A mean of all rows needs every task."""
    primaries = primary(run, of_tasks)
    for part in in_order(one.slice for one in primaries):
        for name, configs in means.items():
            parts = [one for one in primaries if one.slice == part and one.task in configs]
            if parts and (part or len(parts) == len(configs)):
                yield mean(name, parts)


def group_scores(run: ScoredRun) -> Iterator[Measurement]:
    return mean_scores(run, run.groups, task_scores(run, run.tasks))


def all_scores(runs: Sequence[ScoredRun], by: Sequence[str] = ()) -> Iterator[Measurement]:
    """For each run and slice: its groups' means, and then every metric of its tasks."""
    for run in runs:
        of_tasks = task_scores(run, run.tasks, by)
        found = [*mean_scores(run, run.groups, of_tasks), *of_tasks]
        for part in in_order(one.slice for one in found):
            yield from (one for one in found if one.slice == part)


def declared_means(run: ScoredRun, view: MeansTable) -> Iterator[Measurement]:
    for name, estimate in view.columns(run).items():
        yield Measurement.of(run.name, name, PRIMARY, estimate, "number" if (estimate.top or 1) > 1 else "percent")


def _sizes(scores: TaskScores, column: str) -> NDArray[np.float64]:
    """Each row's value of a column; NaN where an imported row has none."""
    return np.array([item.row.get(column) for item in scores.items], float)


def size_bins(
    runs: Sequence[ScoredRun], tasks: Sequence[Task], column: str
) -> Iterator[tuple[ScoredRun, TaskScores, dict[Slice, Mask]]]:
    """Each run's rows of each task in bins of about as many rows each. A bin's slice is its mean size."""
    answered = [(run, run.tasks[task.config]) for run in runs for task in tasks if task.config in run.tasks]
    known = [size for _, scores in answered for size in _sizes(scores, column) if not np.isnan(size)]
    if len(set(known)) < 2:
        return
    limits = np.unique(np.quantile(known, np.linspace(0, 1, CURVE_POINTS + 1)[1:-1], method="lower"))
    for run, scores in answered:
        sizes = _sizes(scores, column)
        bins = [(low < sizes) & (sizes <= high) for low, high in pairwise([-np.inf, *limits, np.inf])]
        yield run, scores, {((column, sizes[mask].mean()),): mask for mask in bins if mask.any()}


def size_curves(runs: Sequence[ScoredRun], tasks: Sequence[Task], column: str) -> Iterator[Measurement]:
    for run, scores, masks in size_bins(runs, tasks, column):
        yield from _measured(run, scores, scores.metrics[:1], masks)


def published_scores(published: Published, shown: Sequence[tuple[Task, Metric]]) -> Iterator[Measurement]:
    for model, configs in published.figures.items():
        for task, metric in shown:
            if (value := configs.get(task.config, {}).get(metric.name)) is not None:
                name = f"{model} (published)"
                yield Measurement(name, task.config, metric.name, value, unit_of(metric), source="published")


def row_counts(run: ScoredRun) -> dict[str, int]:
    tallies: Counter[str] = Counter()
    for scores in run.tasks.values():
        for metric in scores.task.tallies:
            tallies[metric.name] += int(estimate.value) if (estimate := scores.estimate(metric)) else 0
    return {
        "scored": sum(len(scores.items) for scores in run.tasks.values()),
        **{loss.name: sum(scores.statuses[loss.name] for scores in run.tasks.values()) for loss in LOSSES},
        "missing": sum(run.missing.values()),
        "duplicate": run.duplicates,
        "unknown": len(run.unknown),
        "skipped": run.skipped,
        **tallies,
    }


def token_counts(run: ScoredRun) -> dict[str, int]:
    """The totals of those kinds that the backend counted. Reasoning is a part of output."""
    usages = Counter(item.reply.usage for item in run.items())
    kinds = ("input", "output", "reasoning")
    totals = {kind: sum(n * (getattr(usage, f"{kind}_tokens") or 0) for usage, n in usages.items()) for kind in kinds}
    return {kind: total for kind, total in totals.items() if total}


def counts(run: ScoredRun) -> Iterator[Measurement]:
    found = row_counts(run) | {f"{kind}_tokens": total for kind, total in token_counts(run).items()}
    return (Measurement(run.name, "", name, count, "count") for name, count in found.items())
