"""Lines of the tidy table for the baselines under runs' scores, on the same rows and slices as those."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress
from statistics import fmean

from ...answers import baselines
from ...answers.scoring import score
from ...core import Metric, Row, Stored, Task, registry
from ...core.reply import Reply
from ...core.row import config_of
from ...core.subset import Share
from ...core.views import MeansTable
from .measuring import Means, declared_means, size_bins
from .scored_run import Mask, Scored, ScoredRun, TaskScores
from .slices import in_order
from .tidy import PRIMARY, Measurement, Slice, unit_of

CHANCE, BEST_FIXED, BEST_PER_TASK, BEST_GUESS = "Chance", "Best fixed reply", "Best per task", "Best guess"
SLICE_DRAWS = 300  # for the chance score of a slice


def _largest(runs: Sequence[ScoredRun], config: str) -> ScoredRun:
    asked = [run for run in runs if config in run.tasks]
    return max(asked, key=lambda run: (run.arrived([config]) > 0, len(run.tasks[config].items), bool(run.dataset)))


@cache
def _shipped_rows(config: str) -> list[Row]:
    subsets = registry.suites()[registry.tasks()[config].suite].subsets
    rows = (row for subset in subsets if subset.shipped for row in Share.read(subset.shipped).rows)
    return [row for row in rows if config_of(row["id"]) == config]


def _with_geometry(run: ScoredRun, config: str) -> list[Row]:
    """A run's rows with their geometry, which a log lacks. Without its dataset, the package may have the pictures.

    Failing that, it has others of their kind, on which a baseline scores about the same.
    """
    rows = [item.row for item in run.tasks[config].items]
    if run.dataset and config in run.dataset.files:
        by_id = {row["id"]: row["geometry"] for row in run.dataset.rows(config, ["id", "geometry"])}
        return [row | {"geometry": by_id[row["id"]]} for row in rows]
    by_graph = {row["graph"]: row["geometry"] for row in _shipped_rows(config)}
    if all(row["graph"] in by_graph for row in rows):
        return [row | {"geometry": by_graph[row["graph"]]} for row in rows]
    variants = {row["variant"] for row in rows}
    return [row for row in _shipped_rows(config) if row["variant"] in variants]


def _simulated(run: ScoredRun, config: str) -> Mapping[str, TaskScores]:
    """The scores of each baseline that a task declares."""
    own = run.tasks[config]
    if config not in run.simulated:
        run.simulated[config] = {}
        rows = _with_geometry(run, config) if own.task.baselines else []
        for name, reply_to in own.task.baselines.items() if rows else ():
            replies = [reply_to(Stored(row, run.wording(config))) for row in rows]
            items = [Scored(row, Reply(reply), score(row, reply)) for row, reply in zip(rows, replies, strict=True)]
            run.simulated[config][name] = replace(own, items=items)
    return run.simulated[config]


def _blind(scores: TaskScores, mask: Mask) -> dict[str, Sequence[float | None]]:
    if mask.all():
        return {CHANCE: scores.chance.values, BEST_FIXED: scores.best_fixed.values}
    rows = [item.row for item in compress(scores.items, mask)]
    chance = baselines.chance(scores.task, scores.metrics, rows, SLICE_DRAWS)
    return {CHANCE: chance.values, BEST_FIXED: baselines.best_fixed(scores.task, scores.metrics, rows).values}


def _lines(name: str, scores: TaskScores, part: Slice, values: Iterable[float | None]) -> Iterator[Measurement]:
    for metric, value in zip(scores.metrics, values, strict=True):
        if value is not None:
            yield Measurement(name, scores.task.config, metric.name, value, unit_of(metric), part, source="chance")


def _blind_lines(scores: TaskScores, masks: Mapping[Slice, Mask]) -> Iterator[Measurement]:
    for part, mask in masks.items():
        for name, values in _blind(scores, mask).items():
            yield from _lines(name, scores, part, values)


def task_baselines(runs: Sequence[ScoredRun], configs: Sequence[str], by: Sequence[str] = ()) -> Iterator[Measurement]:
    """Each baseline in every metric of some configs, for each slice of the rows of whichever run has the most."""
    for config in configs:
        run = _largest(runs, config)
        yield from _blind_lines(run.tasks[config], run.tasks[config].slices(by))
        for name, scores in _simulated(run, config).items():
            for part, mask in scores.slices(by).items():
                estimates = (scores.estimate(metric, mask) for metric in scores.metrics)
                yield from _lines(name, scores, part, (one.value if one else None for one in estimates))


def size_baselines(runs: Sequence[ScoredRun], tasks: Sequence[Task], column: str) -> Iterator[Measurement]:
    """Chance and the best fixed reply in each bin of ``size_curves``."""
    for run, scores, masks in size_bins(runs, tasks, column):
        if run is _largest(runs, scores.task.config):
            yield from _blind_lines(scores, masks)


def best_guesses(runs: Sequence[ScoredRun], found: Iterable[Measurement]) -> list[Measurement]:
    """The best of some baselines in each task's first metric, for each slice."""
    rivals = defaultdict(list)
    for one in found:
        metric = registry.tasks()[one.task].metrics_under(runs[0].protocol)[0]
        if one.metric == metric.name:
            rivals[one.task, one.slice].append((one.value if metric.higher_is_better else -one.value, one))
    return [replace(max(each, key=lambda pair: pair[0])[1], run=BEST_GUESS) for each in rivals.values()]


def slice_guesses(runs: Sequence[ScoredRun], configs: Sequence[str], by: Sequence[str]) -> list[Measurement]:
    return best_guesses(runs, task_baselines(runs, configs, by))


def mean_guesses(guesses: Sequence[Measurement], means: Means) -> Iterator[Measurement]:
    """Each mean of the tasks' best guesses, for each slice."""
    for part in in_order(one.slice for one in guesses):
        for name, configs in means.items():
            if own := [one for one in guesses if one.slice == part and one.task in configs]:
                yield replace(own[0], task=name, metric=PRIMARY, value=fmean(one.value for one in own))


def slice_baselines(runs: Sequence[ScoredRun], by: Sequence[str]) -> Iterator[Measurement]:
    """The best guess for each slice, in each group and in each task."""
    guesses = slice_guesses(runs, list(dict.fromkeys(config for run in runs for config in run.tasks)), by)
    yield from mean_guesses(guesses, {group: configs for run in runs for group, configs in run.groups.items()})
    for part in in_order(one.slice for one in guesses):
        yield from (one for one in guesses if one.slice == part)


def mean_baselines(
    runs: Sequence[ScoredRun], name: str, configs: Iterable[str], metric: Metric | None = None
) -> Iterator[Measurement]:
    """Each baseline's mean of a metric (default: the first) over some configs. Each has a fixed reply of its own.

    A blind model can follow another baseline in each task. If that beats them all, it is given too.
    """
    wanted = {config: metric or registry.tasks()[config].metrics_under(runs[0].protocol)[0] for config in configs}
    found = [one for one in task_baselines(runs, list(wanted)) if one.metric == wanted[one.task].name]
    values: dict[str, dict[str, float]] = {CHANCE: {}, BEST_FIXED: {}}
    best: dict[str, float] = {}
    for one in found:
        values.setdefault(one.run, {})[one.task] = one.value
        better = max if wanted[one.task].higher_is_better else min
        best[one.task] = better(one.value, best.get(one.task, one.value))
    if best not in values.values():
        values[BEST_PER_TASK] = best
    for baseline, own in values.items():
        if own and len(own) == len(wanted):  # a mean of fewer tasks could not stand beside the runs' means
            yield Measurement(baseline, name, PRIMARY, fmean(own.values()), found[0].unit, source="chance")


def group_baselines(runs: Sequence[ScoredRun]) -> Iterator[Measurement]:
    for group in dict.fromkeys(group for run in runs for group in run.groups):
        yield from mean_baselines(runs, group, (config for run in runs for config in run.groups.get(group, ())))


def declared_baselines(runs: Sequence[ScoredRun], tasks: Iterable[Task], view: MeansTable) -> Iterator[Measurement]:
    """The figures of a suite's own table for each baseline that its tasks declare, as if that were a run."""
    simulated: dict[str, dict[str, TaskScores]] = defaultdict(dict)
    for task in tasks:
        for name, scores in _simulated(_largest(runs, task.config), task.config).items():
            simulated[name][task.config] = scores
    for name, scores_by_config in simulated.items():
        for one in declared_means(replace(runs[0], name=name, tasks=scores_by_config), view):
            yield replace(one, estimate=None, source="chance")
